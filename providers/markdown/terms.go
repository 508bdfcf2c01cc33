package markdown

import (
	"slices"
	"sort"
	"strings"
)

// IsTerm reports whether a top-level block is a defined term. Where the page has Definitions, they decide:
// a term starts one, follows another term, or has an anchor in place of a description.
// Other Markdown has no way to show a term but a line of bold type.
func (d *Document) IsTerm(block Block, afterTerm bool) bool {
	if !block.IsBoldLine() || strings.HasSuffix(block.Text, ":**") { // a label, such as "Returns:"
		return false
	}
	if len(d.Definitions) == 0 || afterTerm || d.startsDefinition(block.Offset) {
		return true
	}
	anchors := d.sortedAnchors()
	return anchors.upTo(block.Offset) > anchors.upTo(block.Offset-1)
}

// endDefinitions ends each term where the page says that its description does, so that the text after it
// belongs to the section again.
func (c *Contents) endDefinitions() {
	text := c.document.Text
	for _, definition := range c.document.Definitions {
		first := c.entriesUpTo(definition[0]) - 1
		if first < 0 || c.Entries[first].Offset != definition[0] || !c.Entries[first].IsTerm() {
			continue
		}
		last := first
		for last+1 < len(c.Entries) && c.sharesDefinition(text, last) &&
			!c.document.startsDefinition(c.Entries[last+1].Offset) {
			last++
		}
		end := max(RuneStart(text, definition[1]), c.Entries[last].Body)
		for i := first; i <= last; i++ {
			c.Entries[i].description = c.Entries[last].Body
			c.Entries[i].End = len(text) - len(strings.TrimLeft(text[end:], "\n"))
		}
	}
}

func (d *Document) startsDefinition(offset int) bool {
	at := sort.Search(len(d.Definitions), func(i int) bool { return d.Definitions[i][0] >= offset })
	return at < len(d.Definitions) && d.Definitions[at][0] == offset
}

// IsBoldLine reports a paragraph of one line that is all bold.
func (b Block) IsBoldLine() bool {
	line, opens := strings.CutPrefix(b.Text, "**")
	line, closes := strings.CutSuffix(line, "**")
	if b.Kind != Paragraph || !opens || !closes || line == "" || len(line) > maxTitle || strings.Contains(line, "\n") {
		return false
	}
	return line[0] == '`' || !strings.Contains(line, "**") // code may have **kwargs
}

// SectionEnd is where the section that holds an offset ends. From a PDF's page mark, it is the end of that page.
// The page's own record of a definition comes first, since it covers the terms that are nested in it.
func (d *Document) SectionEnd(offset int) int {
	c := d.Contents()
	if i := c.EntryAt(offset); i >= 0 && c.Entries[i].Offset == offset && !c.Entries[i].IsTerm() {
		return c.sectionEnd(offset)
	}
	for _, definition := range slices.Backward(d.Definitions) {
		if end := RuneStart(d.Text, definition[1]); definition[0] <= offset && offset < end {
			return len(d.Text) - len(strings.TrimLeft(d.Text[end:], "\n"))
		}
	}
	return c.sectionEnd(offset)
}
