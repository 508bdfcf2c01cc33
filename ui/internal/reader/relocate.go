package reader

import (
	"strings"

	"forage/providers/markdown"
)

// relocate finds an offset of one version of a text in another: at the same words, as near as can be
// to where it was, which in a PDF is counted from the start of its page.
func relocate(before, after string, offset int) int {
	const context = 240
	if offset >= len(before) {
		return offset
	}
	words := before[offset:min(offset+context, len(before))]
	line, _, _ := strings.Cut(words, "\n")
	if strings.HasPrefix(after, before[:offset+len(line)]) {
		return offset
	}
	expected := offset
	if at, number := markdown.PageMarkBefore(before, offset); number > 0 {
		if moved := strings.Index(after, markdown.MarkPage(number)); moved >= 0 {
			expected += moved - at
		}
	}
	for _, wanted := range []string{words, line} {
		if at := Nearest(after, wanted, min(expected, len(after))); at >= 0 {
			return at
		}
	}
	return expected
}

func relocateRanges(before, after string, ranges []Range) {
	for i, r := range ranges {
		start := relocate(before, after, max(r.Start, 0))
		ranges[i] = Range{Start: start, End: start + r.End - r.Start}
	}
}

// Nearest returns the occurrence of part that starts closest to an offset, or -1.
func Nearest(text, part string, offset int) int {
	above := strings.LastIndex(text[:min(offset+len(part), len(text))], part)
	if distance := strings.Index(text[offset:], part); distance >= 0 && (above < 0 || distance < offset-above) {
		return offset + distance
	}
	return above
}

// relocateAll moves what points into the document in view to a new version of its text,
// and reports whether the view moved.
func (m *Model) relocateAll(after string) bool {
	doc := m.history[m.current].doc
	before := doc.Text
	if strings.HasPrefix(after, before) {
		return false
	}
	relocateRanges(before, after, m.query.passages)
	for _, ranges := range doc.marks {
		relocateRanges(before, after, ranges)
	}
	for i, entry := range m.history {
		if entry.doc == doc && entry.place.offset > 0 {
			m.history[i].place.offset = relocate(before, after, entry.place.offset)
		}
	}
	if m.revealed != nowhere {
		start := relocate(before, after, m.revealed.Start)
		m.revealed = Range{Start: start, End: start + m.revealed.Len()}
	}
	here := m.currentPlace()
	// The top of a page stays the top, but a PDF may gain the pages before the first that it had.
	_, firstPage := markdown.PageMarkBefore(before, 0)
	if atTop := here.offset == 0 && here.at <= 0; atTop && firstPage == 0 || m.following && m.target == theEnd {
		return false
	}
	offset := relocate(before, after, here.offset)
	if offset == here.offset {
		return false
	}
	here.offset = offset
	m.goTo(here)
	return true
}
