package reader

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
	"forage/ui/internal/widgets"
)

// View draws the reader in at most its size.
func (m *Model) View() string {
	if m.index == nil || m.width == 0 || m.height == 0 {
		return ""
	}
	lines := m.mode.lines(m)
	lines = lines[:min(len(lines), m.height)]
	for i, line := range lines {
		lines[i] = widgets.Clip(line, m.width) // a frame that is kept while it waits may be from another size
	}
	return strings.Join(lines, "\n")
}

// Status is the find box, the count of matches, the chosen link's target, the selection or a command; else "".
func (m *Model) Status() string {
	if m.index == nil {
		return ""
	}
	return m.mode.status(m)
}

// Without colour, highlights are these attributes.
const (
	reversed     = "7"
	reversedLoud = "1;4;7"
	underlined   = "\x1b[4m"
)

func (m *Model) matchStyle() string     { return m.look.Highlight(theme.WarnColor, reversed) }
func (m *Model) queryWordStyle() string { return m.look.Emphasis(theme.WarnColor, reversed) }

func (m *Model) textLines() []string {
	marked, _ := m.marked()
	lines, isMarked := m.gutters(marked), m.frame.linesIn(marked)
	var numbers []numberedLink
	if m.link.showsNumbers {
		numbers = m.numberLinks()
	}
	var matches, words []Range
	for i, l := range m.frame.lines {
		if i == 0 || l.piece != m.frame.lines[i-1].piece {
			matches, words = m.find.matches(l.piece), nil
		}
		row := m.styleLinks(m.visible(l))
		// A query's words may be on every line of a page.
		if isMarked[i] && m.onPassages() && !is[*selection](m.mode) {
			if words == nil {
				words = m.queryWords(l.piece)
			}
			row = restyle(row, words, m.queryWordStyle())
		}
		row = m.highlightSentences(m.highlightMatches(row, l.nth, matches), l.nth)
		row = m.noteHiddenRows(row, i)
		// A link that starts the line has its number in the gutter.
		margin := 0
		if slices.ContainsFunc(numbers, func(link numberedLink) bool { return link.y == i && link.x == 0 }) {
			margin, lines[i] = m.gutter(), ""
			row = slices.Concat(typeset.Row{{Text: strings.Repeat(" ", margin), At: -1}}, row)
		}
		row = m.drawNumbers(row, i, margin, numbers)
		lines[i] += row.String()
		if lines[i] == " " {
			lines[i] = ""
		}
	}
	return lines
}

// queryWords finds the query's words in a piece. Code repeats its names, so there only the first of each counts.
func (m *Model) queryWords(p *piece) []Range {
	seen := map[string]bool{}
	return slices.DeleteFunc(m.query.terms(p.Text), func(r Range) bool {
		word := r.Of(p.Folded)
		repeated := seen[word]
		seen[word] = true
		return repeated && p.IsCodeBlock()
	})
}

func (m *Model) highlightMatches(row typeset.Row, nth int, matches []Range) typeset.Row {
	if len(matches) == 0 {
		return row
	}
	row = restyle(row, matches, m.matchStyle())
	if current := m.find.match; m.find.found && current.nth == nth {
		row = restyle(row, []Range{{Start: current.at, End: current.end}}, m.look.Highlight(theme.AccentColor, reversedLoud))
	}
	return row
}

// styleLinks highlights the chosen link, and underlines the others where they have no colour.
func (m *Model) styleLinks(l line) typeset.Row {
	if len(l.piece.Links) == 0 {
		return l.row
	}
	row := slices.Clone(l.row)
	for i, span := range row {
		switch {
		case span.Link == 0:
		case m.link.chosen && m.link.position == position{l.nth, l.piece.Links[span.Link-1].At}:
			row[i].Style = m.look.Highlight(theme.LinkColor, reversed)
		case span.Style == "":
			row[i].Style = underlined
		}
	}
	return row
}

// restyle gives a style to the stretches of a row that show some ranges of its piece's text, which are in order.
func restyle(row typeset.Row, ranges []Range, style string) (styled typeset.Row) {
	for _, span := range row {
		take := func(n int, style string) {
			for n = max(min(n, len(span.Text)), 0); n < len(span.Text) && !utf8.RuneStart(span.Text[n]); {
				n++ // a style that changes case may shift the bytes
			}
			if n > 0 {
				part := span
				part.Text, part.Style = span.Text[:n], style
				styled, span = append(styled, part), span.From(n)
			}
		}
		for _, r := range ranges[sort.Search(len(ranges), func(i int) bool { return ranges[i].End > span.At }):] {
			if span.At < 0 || r.Start >= span.At+len(span.Text) {
				break
			}
			take(r.Start-span.At, span.Style)
			take(r.End-span.At, style)
		}
		take(len(span.Text), span.Style)
	}
	return styled
}
