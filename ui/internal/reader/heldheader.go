package reader

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
)

// heldRows is the height of a piece's header if it is a table whose header may stay in view, else 0.
func (m *Model) heldRows(p *piece) int {
	if p.layout.HeaderRows > m.height/4 {
		return 0
	}
	return p.layout.HeaderRows
}

// holdHeader draws a table's header over the top of a frame that starts below it,
// while some rows remain to be seen under it.
func (m *Model) holdHeader(f *frame) {
	if len(f.lines) == 0 || f.lines[0].gap {
		return
	}
	p := f.lines[0].piece
	held := m.heldRows(p)
	if held >= len(f.lines) || f.lines[held].piece != p || f.lines[held].row.Figure() > 0 {
		return
	}
	// A row of the header that is in its place is drawn over with itself.
	for i, row := range p.layout.Rows[p.Gap():][:held] {
		f.lines[i].row = row
	}
	if next := &f.lines[held]; held > 0 && next.row.Start() < 0 {
		next.row = nil // a second rule
	}
	f.held = held
}

// noteHiddenRows says, on the rule under a held header, that the rows below it are not the table's first.
func (m *Model) noteHiddenRows(row typeset.Row, y int) typeset.Row {
	if f := &m.frame; y != f.held-1 || f.skipped <= f.lines[0].piece.Gap() {
		return row
	}
	margin := 0
	for _, span := range row {
		if strings.HasPrefix(span.Text, "─") {
			break
		}
		margin += ansi.StringWidth(span.Text)
	}
	return row.Overlay(margin, typeset.Span{Text: "↑ more ", Style: m.look.Ink(theme.AccentColor), At: -1})
}

// headerAtBottom is how many rows a table at the bottom of the view will cover once it is at the top.
func (m *Model) headerAtBottom() int {
	if len(m.frame.lines) == 0 {
		return 0
	}
	return m.heldRows(m.frame.lines[len(m.frame.lines)-1].piece)
}
