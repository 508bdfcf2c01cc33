package reader

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
	"forage/ui/internal/widgets"
)

// outline is the mode that lists the headings, defined terms or definitions to jump to.
type outline struct {
	list
	box widgets.Input
	// entries are those that pass the filter.
	entries []outlineEntry
	// exact says that the cursor has been put on an entry whose name has the filter's words whole.
	exact bool
}

// outlineEntry is the index's nth piece or, if it has a page, that page of a PDF.
type outlineEntry struct{ nth, page int }

func openOutline(m *Model) tea.Cmd {
	o := &outline{box: widgets.NewInput("type to filter the outline")}
	o.box.Focus()
	o.extend(m, 0)
	if len(o.entries) == 0 && m.index.complete() {
		return pane.Notice("This page has no headings. Press %s to find text.", keys.find.Label())
	}
	m.mode = o
	o.cursor.Centre(len(o.entries), m.height-listTop)
	return nil
}

// extend lists the entries again from the nth piece on. Without a filter it selects the section in view.
func (o *outline) extend(m *Model, nth int) {
	x := m.index
	inView, _ := m.focusInView()
	// A PDF without headings lists its pages.
	byPage := len(x.pieces) > 0 && x.pieces[len(x.pieces)-1].section == nil
	if len(o.entries) > 0 && o.entries[0].page > 0 {
		nth = 0
	}
	o.entries, o.exact = slices.DeleteFunc(o.entries, func(e outlineEntry) bool { return e.nth >= nth }),
		o.exact && nth > 0
	words := strings.Fields(typeset.Fold(o.box.Value()))
	add := func(entry outlineEntry, exact bool) {
		if len(o.entries) == 0 || len(words) == 0 && entry.nth <= inView || exact && !o.exact {
			o.cursor.Index, o.exact = len(o.entries), exact
		}
		o.entries = append(o.entries, entry)
	}
	for ; nth < len(x.pieces); nth++ {
		p, pageBefore := x.pieces[nth], 0
		if nth > 0 {
			pageBefore = x.pieces[nth-1].Page
		}
		if byPage && len(words) == 0 && p.Page > pageBefore {
			add(outlineEntry{nth, p.Page}, false)
		}
		if p.section == p && !slices.ContainsFunc(words,
			func(word string) bool { return !strings.Contains(p.foldedTitle(), word) }) {
			add(outlineEntry{nth: nth}, len(words) > 0 && p.isNamed(words))
		}
	}
	o.cursor.Index = max(min(o.cursor.Index, len(o.entries)-1), 0)
}

func (*outline) typing() bool { return true }

func (o *outline) press(m *Model, msg tea.KeyMsg) (tea.Cmd, Event) {
	switch {
	case pressed(msg, keys.cancel):
		m.mode = reading{}
	case pressed(msg, keys.jump):
		o.jump(m)
	default:
		isText := msg.Type == tea.KeyRunes || msg.Type == tea.KeySpace || msg.Type == tea.KeyCtrlU
		if !isText && o.cursor.Move(msg, len(o.entries), m.height-listTop) {
			break
		}
		before := o.box.Value()
		o.box.Type(msg)
		if o.box.Value() != before {
			o.extend(m, 0)
		}
	}
	return nil, nil
}

func (o *outline) mouse(m *Model, msg tea.MouseMsg) (tea.Cmd, Event) {
	if o.clicked(msg, len(o.entries), m.height) {
		o.jump(m)
	}
	return nil, nil
}

func (o *outline) jump(m *Model) {
	if len(o.entries) > 0 {
		m.setMode(reading{})
		m.revealed = blockAt(m.index.pieces[o.entries[o.cursor.Index].nth].Offset)
		m.goTo(viewTop{offset: m.revealed.Start})
	}
}

func (o *outline) lines(m *Model) []string {
	top := 0
	for i, entry := range o.entries {
		if level := m.index.pieces[entry.nth].outlineLevel; i == 0 || entry.page == 0 && level < top {
			top = level
		}
	}
	return o.draw(m, o.box.Render(max(m.width-14, 8)), "No heading matches.", len(o.entries), func(i int) string {
		return o.entries[i].line(m, top, i == o.cursor.Index)
	})
}

func (entry outlineEntry) line(m *Model, topLevel int, selected bool) string {
	p, style := m.index.pieces[entry.nth], theme.Plain
	indent, name := strings.Repeat("  ", max(p.outlineLevel-topLevel, 0)), p.shortTitle()
	var detail, page string
	if p.Entry == nil {
		detail = p.Text[len(name):]
	}
	switch {
	case entry.page > 0:
		indent, name, detail = "", "Page "+m.doc().PrintedPage(entry.page), "  "+p.Text[:min(len(p.Text), 4*m.width)]
	case p.Term:
		style = theme.Code
	case p.outlineLevel == topLevel:
		style = theme.Bold
	case p.outlineLevel > topLevel+1:
		style = theme.Muted
	}
	if selected {
		style = theme.Selected
	}
	if p.Page > 0 && entry.page == 0 {
		page = theme.Muted.Render(m.doc().PrintedPage(p.Page))
	}
	detail = strings.ToValidUTF8(strings.ReplaceAll(detail, "\n", " "), "")
	return strings.TrimRight(widgets.Spread(indent+style.Render(name)+theme.Muted.Render(detail), page, m.width-2), " ")
}
