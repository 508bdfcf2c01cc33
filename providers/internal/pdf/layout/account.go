package layout

import (
	"fmt"
	"slices"

	"forage/providers/internal/unread"
)

// mark counts something on the page that could not be read, and gives the text that stands in its place.
func (s *sheet) mark(noun string) string {
	s.marked = append(s.marked, noun)
	return unread.Mark(noun, s.Number)
}

func (s *sheet) doubt(noun string) string {
	s.doubted = append(s.doubted, noun)
	return unread.Doubt(noun, s.Number)
}

// textLine is a line of text that is in no place on the page.
func textLine(text string) *line { return newLine([]Span{{Text: text, Size: 1}}, 0) }

// asides makes a block of each line.
func asides(lines []*line) (blocks []*block) {
	for _, l := range lines {
		blocks = append(blocks, &block{aside: true, lines: []*line{l}})
	}
	return blocks
}

// closingAsides is what follows a page's footnotes. Sideways text that an earlier page had in the same place is
// not said again.
func (s *sheet) closingAsides(seen map[Span]bool) (blocks []*block) {
	sideways := &block{aside: true}
	for i, span := range s.Sideways {
		place := Span{Text: span.Text, X0: roundTo(span.X0, 4), Y: roundTo(span.Y, 4)}
		if !seen[place] || s.full {
			sideways.lines = append(sideways.lines, newLine(s.Sideways[i:i+1], 0))
		}
		seen[place] = true
	}
	if len(sideways.lines) > 0 {
		blocks = append(blocks, sideways)
	}
	lines := slices.Clone(s.feet)
	for _, noun := range s.Unread {
		lines = append(lines, textLine(s.mark(noun)))
	}
	for _, omitted := range s.Omitted {
		if s.full {
			lines = append(lines, textLine(fmt.Sprintf("[%s] %s", omitted.Noun, omitted.Text)))
		}
	}
	return append(blocks, asides(lines)...)
}

func accountOf(sheets []*sheet) (account unread.Account) {
	for _, s := range sheets {
		for _, spans := range [][]Span{s.Spans, s.Sideways} {
			for i := range spans {
				account.CountUnknown(spans[i].Text, s.Number)
			}
		}
		for _, noun := range s.marked {
			account.Mark(noun, s.Number)
		}
		for _, noun := range s.doubted {
			account.Guess(noun, s.Number)
		}
		for _, omitted := range s.Omitted {
			if !s.full {
				account.Omit(omitted.Noun, s.Number)
			}
		}
	}
	return account
}
