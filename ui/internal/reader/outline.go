package reader

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
	"forage/ui/internal/reader/internal/typeset"
	"forage/ui/internal/theme"
)

// outline lists the headings to jump to.
type outline struct {
	box pane.Input
	// headings are the numbers of the pieces that pass the filter.
	headings []int
	cursor   pane.Cursor
}

// outlineTop is the rows above the list.
const outlineTop = 2

func (m *Model) openOutline() tea.Cmd {
	o := &m.outline
	o.box.Set("")
	o.box.Focus()
	o.extend(m.index, 0, m.frame.first())
	if len(o.headings) == 0 && m.index.complete() {
		return pane.Notice("This page has no headings. Press / to find text.")
	}
	m.mode = outlining
	return nil
}

// extend lists the headings anew from the nth piece on. Without a filter it selects the section in view.
func (o *outline) extend(x *index, nth, inView int) {
	kept, _ := slices.BinarySearch(o.headings, nth)
	o.headings = o.headings[:kept]
	words := strings.Fields(typeset.Fold(o.box.Value()))
	for ; nth < len(x.pieces); nth++ {
		p := x.pieces[nth]
		if p.Level == 0 || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(p.Folded, word) }) {
			continue
		}
		if len(o.headings) == 0 || len(words) == 0 && nth <= inView {
			o.cursor.Index = len(o.headings)
		}
		o.headings = append(o.headings, nth)
	}
	o.cursor.Index = max(min(o.cursor.Index, len(o.headings)-1), 0)
}

func (m *Model) pressInOutline(msg tea.KeyMsg) {
	o := &m.outline
	switch {
	case pressed(msg, keys.cancel):
		m.mode = reading
	case pressed(msg, keys.jump):
		if len(o.headings) > 0 {
			m.mode, m.link = reading, chosenLink{}
			m.revealed = m.index.pieces[o.headings[o.cursor.Index]].Offset
			m.goTo(place{offset: m.revealed})
		}
	case msg.Type != tea.KeyRunes && o.cursor.Move(msg, len(o.headings), m.height-outlineTop):
	default:
		before := o.box.Value()
		if o.box.Type(msg); o.box.Value() != before {
			o.extend(m.index, 0, m.frame.first())
		}
	}
}

// nextHeading brings the nearest heading below or above the top of the view to the top.
func (m *Model) nextHeading(direction int) {
	here := m.currentPlace()
	nth := m.index.at(here.offset)
	if below := here.at > 0 || here.down > 0; direction > 0 && here.down >= 0 || direction < 0 && !below {
		nth += direction
	}
	for ; nth >= 0 && nth < len(m.index.pieces); nth += direction {
		if p := m.index.pieces[nth]; p.Level > 0 {
			m.goTo(place{offset: p.Offset})
			return
		}
	}
	if direction < 0 {
		m.goTo(place{})
	}
}

func (m *Model) outlineLines() []string {
	o := &m.outline
	count := ""
	if len(o.headings) > 0 {
		count = theme.Muted.Render(fmt.Sprintf("%d of %d", o.cursor.Index+1, len(o.headings)))
	}
	lines := []string{pane.Spread(o.box.Render(max(m.width-14, 8)), count, m.width), ""}
	if len(o.headings) == 0 {
		return append(lines, theme.Muted.Render("  No heading matches. Press esc to go back."))
	}
	top := 6
	for _, nth := range o.headings {
		top = min(top, m.index.pieces[nth].Level)
	}
	from, to := o.cursor.Window(len(o.headings), m.height-outlineTop)
	for i := from; i < to; i++ {
		p := m.index.pieces[o.headings[i]]
		mark, style := "  ", theme.Plain
		switch {
		case i == o.cursor.Index:
			mark, style = theme.Accent.Render("▌ "), theme.Selected
		case p.Level == top:
			style = theme.Bold
		case p.Level > top+1:
			style = theme.Muted
		}
		title := strings.Repeat("  ", p.Level-top) + strings.ReplaceAll(p.Text, "\n", " ")
		lines = append(lines, mark+style.Render(pane.Clip(title, m.width-2)))
	}
	return lines
}
