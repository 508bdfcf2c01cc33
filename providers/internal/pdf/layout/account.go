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

// dropWatermarks leaves on its first page the sideways text that all pages have, or very many. On a few
// it is said of those alone, as "void" is.
func dropWatermarks(sheets []*sheet) {
	const many = 10
	placeOf := func(s Span) Span { return Span{Text: s.Text, X0: roundTo(s.X0, 4), Y: roundTo(s.Y, 4)} }
	pages, said := map[Span]int{}, map[Span]bool{}
	for _, s := range sheets {
		for _, span := range s.Sideways {
			pages[placeOf(span)]++
		}
	}
	for _, s := range sheets {
		s.Sideways = slices.DeleteFunc(s.Sideways, func(span Span) bool {
			place := placeOf(span)
			isRepeat := said[place] && (pages[place] >= len(sheets) || pages[place] > many)
			said[place] = true
			return isRepeat
		})
	}
}

// openingAsides is what comes before a page's text.
func (s *sheet) openingAsides() []*block {
	if s.OCR {
		return asides(append([]*line{textLine(unread.OCRMark(s.Number))}, s.heads...))
	}
	return asides(s.heads)
}

// closingAsides is what follows a page's footnotes.
func (s *sheet) closingAsides() (blocks []*block) {
	sideways := &block{aside: true}
	for i := range s.Sideways {
		sideways.lines = append(sideways.lines, newLine(s.Sideways[i:i+1], 0))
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
		if s.OCR {
			account.Recognise(s.Number)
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
