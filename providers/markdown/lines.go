package markdown

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"forage/providers/internal/lazy"
)

var lineFragment = lazy.Regexp(`^L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?$`)

// lineIndex numbers the lines of a text. Where lines of the served file were left out, an anchor such as L12 says
// which comes next.
type lineIndex struct {
	// starts has each line's offset, and then one past the last line's end.
	starts []int
	jumps  []jump
}

// jump gives the number of the line at an index.
type jump struct{ index, number int }

func (d *Document) lines() *lineIndex {
	return d.lineIndex.get(func() *lineIndex {
		body := d.Whole()
		if file := d.File(); file != nil {
			body = file.Body
		}
		x := &lineIndex{jumps: []jump{{0, 1}}}
		for line := range body.Lines(d.Text) {
			x.starts = append(x.starts, line.Start)
		}
		x.starts = append(x.starts, body.End+1)
		for id, offset := range d.Anchors {
			if number := lineOfAnchor(id); number > 0 {
				x.jumps = append(x.jumps, jump{x.indexAt(offset), number})
			}
		}
		slices.SortFunc(x.jumps, func(a, b jump) int { return cmp.Or(a.index-b.index, a.number-b.number) })
		return x
	})
}

func lineOfAnchor(id string) int {
	digits, isLine := strings.CutPrefix(id, "L")
	if !isLine {
		return 0
	}
	number, _ := strconv.ParseInt(digits, 10, 32)
	return int(number)
}

func (x *lineIndex) indexAt(offset int) int {
	return max(sort.SearchInts(x.starts[:len(x.starts)-1], offset+1)-1, 0)
}

func (x *lineIndex) numberAt(offset int) int {
	index := x.indexAt(offset)
	from := x.jumps[sort.Search(len(x.jumps), func(i int) bool { return x.jumps[i].index > index })-1]
	return from.number + index - from.index
}

// startOf is the offset of a line, or of the next if that one was left out.
func (x *lineIndex) startOf(number int) int {
	index := 0
	for _, from := range x.jumps {
		if from.number > number {
			index = min(index, from.index)
			break
		}
		index = from.index + number - from.number
	}
	return x.starts[min(index, len(x.starts)-1)]
}

// Line is the number of the line that holds an offset, or 0 if the page is not a File.
func (d *Document) Line(offset int) int {
	if d.File() == nil {
		return 0
	}
	return d.lines().numberAt(offset)
}

// LineSpan gives the numbers of a range's first and last lines, as Line does.
func (d *Document) LineSpan(r Range) [2]int {
	return [2]int{d.Line(r.Start), d.Line(max(r.End-1, r.Start))}
}

// LineFragment opens the lines from a first to a last.
func LineFragment(lines [2]int) string {
	return "L" + strconv.Itoa(lines[0]) + "-L" + strconv.Itoa(lines[1])
}

// LineRange finds the lines that a fragment such as L10-L20 names, in any text, or the value that a JSON Pointer does.
// A single line has no end, since nobody means it without what follows.
func (d *Document) LineRange(fragment string) (lines Range, found bool) {
	match := lineFragment().FindStringSubmatch(fragment)
	if match == nil {
		return d.File().valueAt(fragment)
	}
	first, _ := strconv.Atoi(match[1])
	last, err := strconv.Atoi(match[2])
	if err == nil && last < first {
		first, last = last, first
	}
	x := d.lines()
	past := x.starts[len(x.starts)-1]
	lines = Range{x.startOf(first), past}
	if err == nil {
		lines.End = x.startOf(last + 1)
	}
	if lines.Len() <= 0 {
		return Range{}, false
	}
	lines.End = min(lines.End, len(d.Text))
	return lines, true
}

// LineAnchors finds where the lines of a text stop being those of the file that it was made from, by leaving lines
// out or changing them. start is the offset of the text in its page.
func LineAnchors(file, text string, start int) map[string]int {
	missing := strings.Count(file, "\n") - strings.Count(text, "\n")
	if missing <= 0 {
		return nil
	}
	// A line is known by what comes before its first link, whose target may have changed.
	keyOf := func(line string) string {
		key, _, _ := strings.Cut(line, "](")
		return strings.TrimSpace(key)
	}
	numbers, number := map[string][]int{}, 0
	for line := range strings.Lines(file) {
		number++
		numbers[keyOf(line)] = append(numbers[keyOf(line)], number)
	}
	anchors := map[string]int{}
	number = 0
	for line := range strings.Lines(text) {
		number++
		same := numbers[keyOf(line)]
		at := sort.SearchInts(same, number)
		if keyOf(line) != "" && at < len(same) && same[at] > number && same[at]-number <= missing {
			missing, number = missing-(same[at]-number), same[at]
			anchors["L"+strconv.Itoa(number)] = start
		}
		start += len(line)
	}
	return anchors
}
