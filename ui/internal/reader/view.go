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
)

func (m *Model) textLines() []string {
	lines := m.gutters()
	link, chosen := m.chosen()
	var matches []Range
	for i, l := range m.frame.lines {
		if i == 0 || l.piece != m.frame.lines[i-1].piece {
			matches = m.highlights(l.piece)
		}
		row := m.highlight(m.visible(l).row, l.nth, matches)
		if chosen && l.nth == m.link.nth {
			row = m.highlightLink(row, l.piece, link)
		}
		lines[i] += row.String()
		if lines[i] == " " {
			lines[i] = ""
		}
	}
	return lines
}

// highlights are the matches of the find in a piece's text or, while there are none, the words of the query in
// its passages. A query's words may be on every line of a page.
func (m *Model) highlights(p *piece) []Range {
	if m.onPassages() && slices.ContainsFunc(m.query.passages,
		func(r Range) bool { return r.Start < p.End && p.Offset < r.End }) {
		return m.query.terms(p.Text)
	}
	return m.find.matches(p)
}

func (m *Model) highlightLink(row typeset.Row, p *piece, link typeset.Link) (highlighted typeset.Row) {
	for _, span := range row {
		if span.Link > 0 && p.Links[span.Link-1].At == link.At {
			span.Style = m.look.Highlight(theme.LinkColor, reversed)
		}
		highlighted = append(highlighted, span)
	}
	return highlighted
}

// highlight cuts the spans of a row of the nth piece at the edges of matches.
func (m *Model) highlight(row typeset.Row, nth int, matches []Range) (highlighted typeset.Row) {
	if len(matches) == 0 {
		return row
	}
	other, current := m.look.Highlight(theme.WarnColor, reversed), m.look.Highlight(theme.AccentColor, reversedLoud)
	for _, span := range row {
		take := func(n int, style string) {
			for n = max(min(n, len(span.Text)), 0); n < len(span.Text) && !utf8.RuneStart(span.Text[n]); {
				n++ // a style that changes case may shift the bytes
			}
			if n > 0 {
				highlighted = append(highlighted, typeset.Span{Text: span.Text[:n], Style: style, Link: span.Link})
				span = span.From(n)
			}
		}
		for _, match := range matches[sort.Search(len(matches), func(i int) bool { return matches[i].End > span.At }):] {
			if span.At < 0 || match.Start >= span.At+len(span.Text) {
				break
			}
			style := other
			if m.find.found && m.find.match.position == (position{nth, match.Start}) {
				style = current
			}
			take(match.Start-span.At, span.Style)
			take(match.End-span.At, style)
		}
		take(len(span.Text), span.Style)
	}
	return highlighted
}
