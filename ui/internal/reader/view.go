package reader

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"forage/ui/internal/pane"
	"forage/ui/internal/reader/internal/typeset"
	"forage/ui/internal/theme"
)

// View draws the reader in at most its size.
func (m *Model) View() string {
	if m.index == nil || m.width == 0 || m.height == 0 {
		return ""
	}
	var lines []string
	switch {
	case m.mode == outlining:
		lines = m.outlineLines()
	case m.frame.upToDate && len(m.frame.lines) == 0 && !m.following:
		lines = []string{theme.Muted.Render(" There is no text to show.")}
	default:
		lines = m.textLines()
	}
	lines = lines[:min(len(lines), m.height)]
	for i, line := range lines {
		lines[i] = pane.Clip(line, m.width) // a frame that is kept while it waits may be from another size
	}
	return strings.Join(lines, "\n")
}

// Status is the find box, the count of matches, the chosen link's target or the selection; else "".
func (m *Model) Status() string {
	const slowToParse = 256 << 10
	switch {
	case m.index == nil || m.mode == outlining:
		return ""
	case m.mode == selecting:
		return m.passageStatus()
	case m.link.chosen || m.link.typed != "":
		return m.linkStatus()
	case m.mode == finding || m.find.needle != "":
		return m.findStatus()
	}
	if x := m.index; !m.frame.upToDate && !x.whole && len(x.pieces) > 0 {
		if done := x.pieces[len(x.pieces)-1].End; done > slowToParse {
			return theme.Muted.Render(fmt.Sprintf("Laying out the page… %d%%", done*100/len(x.parsed)))
		}
	}
	return ""
}

// Without colour, highlights are these attributes.
const (
	reversed     = "7"
	reversedLoud = "1;4;7"
)

func (m *Model) textLines() []string {
	lines := make([]string, len(m.frame.lines))
	first, last := m.marked()
	margin, bar := strings.Repeat(" ", m.gutter()), theme.Accent.Render(strings.Repeat("▌", m.gutter()))
	link, chosen := m.chosen()
	var matches []int
	for i, l := range m.frame.lines {
		if i == 0 || l.piece != m.frame.lines[i-1].piece {
			matches = m.find.matches(l.piece)
		}
		row := m.highlight(l, matches)
		if chosen && l.nth == m.link.nth {
			row = m.highlightLink(row, l.piece, link)
		}
		if lines[i] = row.String(); first <= l.nth && l.nth <= last && (l.nth > first || !l.gap) {
			lines[i] = bar + lines[i]
		} else if lines[i] != "" {
			lines[i] = margin + lines[i]
		}
	}
	return lines
}

// marked gives the pieces that have a bar beside them.
func (m *Model) marked() (first, last int) {
	switch {
	case m.mode == selecting:
		return m.passage.bounds()
	case m.revealed >= 0:
		nth := m.index.at(m.revealed)
		return nth, nth
	}
	return -1, -1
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

// highlight cuts the spans of a line at the edges of the matches in its piece.
func (m *Model) highlight(l line, matches []int) (highlighted typeset.Row) {
	if len(matches) == 0 {
		return l.row
	}
	size := len(m.find.needle)
	other, current := m.look.Highlight(theme.WarnColor, reversed), m.look.Highlight(theme.AccentColor, reversedLoud)
	for _, span := range l.row {
		take := func(n int, style string) {
			for n = max(min(n, len(span.Text)), 0); n < len(span.Text) && !utf8.RuneStart(span.Text[n]); {
				n++ // a style that changes case may shift the bytes
			}
			if n > 0 {
				highlighted, span = append(highlighted, typeset.Span{Text: span.Text[:n], Style: style, Link: span.Link}), span.From(n)
			}
		}
		for _, at := range matches[sort.SearchInts(matches, span.At-size+1):] {
			if span.At < 0 || at >= span.At+len(span.Text) {
				break
			}
			style := other
			if m.find.found && m.find.match == (position{l.nth, at}) {
				style = current
			}
			take(at-span.At, span.Style)
			take(at+size-span.At, style)
		}
		take(len(span.Text), span.Style)
	}
	return highlighted
}
