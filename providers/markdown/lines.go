package markdown

import (
	"strconv"
	"strings"

	"forage/providers/internal/lazy"
)

var lineFragment = lazy.Regexp(`^L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?$`)

// LineRange finds the lines that a fragment such as L10-L20 names, in a file whose lines have anchors.
// A single line has no end, since nobody means it without what follows.
func (d *Document) LineRange(fragment string) (lines Range, found bool) {
	text, anchors := d.Text, d.Anchors
	match := lineFragment().FindStringSubmatch(fragment)
	if match == nil {
		return Range{}, false
	}
	first, _ := strconv.Atoi(match[1])
	last, err := strconv.Atoi(match[2])
	if err == nil && last < first {
		first, last = last, first
	}
	start, found := anchors["L"+strconv.Itoa(first)]
	lines = Range{Start: RuneStart(text, start), End: len(text)}
	if end, hasEnd := anchors["L"+strconv.Itoa(last)]; hasEnd && end < len(text) {
		if length := strings.IndexByte(text[end:], '\n'); length >= 0 {
			lines.End = end + length + 1
		}
	}
	return lines, found
}
