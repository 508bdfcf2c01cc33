package typeset

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// point is a byte of a list of spans.
type point struct{ span, at int }

// wrap breaks spans into at least one row of at most width cells. Prose breaks at spaces and around
// wide characters, and inside a word only if that fills a row. Verbatim text keeps every space,
// and breaks after one if that is in the second half of the row.
func wrap(spans []Span, width int, verbatim bool) (rows []Row) {
	// The row began at start. If it overflows it ends at lineEnd, and the next one begins at resume.
	var start, lineEnd, resume point
	used, usedAtResume, afterWide := 0, 0, false
	breakAt := func(end, next point) {
		rows = append(rows, between(spans, start, end))
		start, lineEnd, resume = next, next, next
	}
	for i, span := range spans {
		for at := 0; at < len(span.Text); {
			glyph, cells := firstGlyph(span.Text[at:])
			here, next := point{i, at}, point{i, at + len(glyph)}
			at = next.at
			switch {
			case glyph == "\n" || glyph == " " && !verbatim && used >= width:
				breakAt(here, next)
				used, afterWide = 0, false
				continue
			case glyph == " " && !verbatim && used > 0:
				lineEnd, resume, usedAtResume = here, next, used+1
			case glyph == " " && used >= width:
				lineEnd, resume, usedAtResume = here, here, used
			case glyph == " " && used > width/2:
				lineEnd, resume, usedAtResume = next, next, used+1
			case (cells > 1 || afterWide) && !verbatim && used > 0 && resume != here && span.At >= 0 &&
				!strings.Contains(closers, glyph):
				lineEnd, resume, usedAtResume = here, here, used
			}
			if used+cells > width && lineEnd != start {
				breakAt(lineEnd, resume)
				used -= usedAtResume
			}
			if used+cells > width && used > 0 {
				breakAt(here, here)
				used = 0
			}
			used, afterWide = used+cells, cells > 1
		}
	}
	return append(rows, between(spans, start, point{span: len(spans)}))
}

// closers may not start a row.
const closers = "、。，．！？：；）」』】》,.!?:;)"

func firstGlyph(text string) (string, int) {
	if text[0] == '\n' || text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1], 1
	}
	return ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
}

func between(spans []Span, from, to point) (row Row) {
	for i := from.span; i <= to.span && i < len(spans); i++ {
		span := spans[i]
		if i == to.span {
			span.Text = span.Text[:to.at]
		}
		if i == from.span {
			span = span.From(from.at)
		}
		if span.Text != "" {
			row = append(row, span)
		}
	}
	return row
}

// From returns the span without its first n bytes.
func (s Span) From(n int) Span {
	s.Text = s.Text[n:]
	if s.At >= 0 {
		s.At += n
	}
	return s
}
