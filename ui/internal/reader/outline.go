package reader

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
)

// outline lists the headings and defined terms to jump to.
type outline struct {
	box pane.Input
	// entries are those that pass the filter.
	entries []outlineEntry
	cursor  pane.Cursor
	// exact says that the cursor has been put on an entry whose name has the filter's words whole.
	exact bool
}

// outlineEntry is the index's nth piece or, if it has a page, that page of a PDF.
type outlineEntry struct{ nth, page int }

// listTop is the rows above the outline or the list of matches.
const listTop = 2

func (m *Model) openOutline() tea.Cmd {
	o := &m.outline
	o.box.Set("")
	o.box.Focus()
	o.extend(m.index, 0, m.sectionInView())
	if len(o.entries) == 0 && m.index.complete() {
		return pane.Notice("This page has no headings. Press %s to find text.", keys.find.Label())
	}
	m.mode = outlining
	o.cursor.Centre(len(o.entries), m.height-listTop)
	return nil
}

// Section names the heading or the term that is being read, unless that is itself at the top of the view.
// The first level is the page's title, except in a PDF.
func (m *Model) Section() string {
	top := slices.IndexFunc(m.frame.lines, func(l line) bool { return !l.gap })
	if top < 0 {
		return ""
	}
	section := m.frame.lines[top].piece.section
	if nth, shows := m.focusInView(); shows {
		section = m.index.pieces[nth].section
	}
	if section == nil || section == m.frame.lines[top].piece || section.Level == 1 && section.Page == 0 {
		return ""
	}
	return section.name()
}

// focusInView is the piece that was selected or jumped to, if it shows; else the first that does.
// A jump leaves a few rows above its target, which may be the end of another section or page.
func (m *Model) focusInView() (nth int, shows bool) {
	for _, focus := range m.focused() {
		if nth = m.index.at(focus.Start); m.frame.first() <= nth && nth <= m.frame.last() && nth < len(m.index.pieces) {
			return nth, true
		}
	}
	return m.frame.first(), false
}

// sectionInView is the piece whose section the outline opens at.
func (m *Model) sectionInView() int {
	nth, _ := m.focusInView()
	return nth
}

// extend lists the entries anew from the nth piece on. Without a filter it selects the section in view.
func (o *outline) extend(x *index, nth, inView int) {
	// A PDF without headings lists its pages.
	byPage := len(x.pieces) > 0 && x.pieces[len(x.pieces)-1].section == nil
	if len(o.entries) > 0 && o.entries[0].page > 0 {
		nth = 0
	}
	o.entries, o.exact = slices.DeleteFunc(o.entries, func(e outlineEntry) bool { return e.nth >= nth }), o.exact && nth > 0
	words := strings.Fields(typeset.Fold(o.box.Value()))
	wantedPage, _ := strconv.Atoi(strings.TrimLeft(strings.Join(words, ""), "page."))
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
		if pageBefore < wantedPage && wantedPage <= p.Page {
			add(outlineEntry{nth, wantedPage}, true)
		} else if byPage && len(words) == 0 && p.Page > pageBefore {
			add(outlineEntry{nth, p.Page}, false)
		}
		if p.section == p && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(p.Folded, word) }) {
			add(outlineEntry{nth: nth}, len(words) > 0 && p.isNamed(words))
		}
	}
	o.cursor.Index = max(min(o.cursor.Index, len(o.entries)-1), 0)
}

// isNamed reports that each of some folded words is whole in a heading or a term, before any parameters.
func (p *piece) isNamed(words []string) bool {
	spaced := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }), " ") + " "
	}
	name := spaced(typeset.Fold(p.shortTitle()))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, spaced(word)) })
}

// shortTitle is a heading, or a term without its parameters, on one line.
func (p *piece) shortTitle() string {
	title := strings.ReplaceAll(p.Text, "\n", " ")
	if i := strings.IndexByte(title, '('); p.Term && i > 0 && title[i-1] != ' ' {
		return title[:i]
	}
	return title
}

// name is the short title, less what a signature has before its function's name.
func (p *piece) name() string {
	title := p.shortTitle()
	if len(title) < len(p.Text) {
		return title[strings.LastIndexByte(title, ' ')+1:]
	}
	return title
}

func (m *Model) pressInOutline(msg tea.KeyMsg) {
	o := &m.outline
	switch {
	case pressed(msg, keys.cancel):
		m.mode = reading
	case pressed(msg, keys.jump):
		m.jumpToOutlineEntry()
	case msg.Type != tea.KeyRunes && o.cursor.Move(msg, len(o.entries), m.height-listTop):
	default:
		before := o.box.Value()
		if o.box.Type(msg); o.box.Value() != before {
			o.extend(m.index, 0, m.sectionInView())
		}
	}
}

func (m *Model) jumpToOutlineEntry() {
	if o := &m.outline; len(o.entries) > 0 {
		m.mode, m.link = reading, chosenLink{}
		m.revealed = m.index.pieces[o.entries[o.cursor.Index].nth].Offset
		m.goTo(place{offset: m.revealed})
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
	lines := []string{pane.Spread(o.box.Render(max(m.width-14, 8)), listPosition(o.cursor, len(o.entries)), m.width), ""}
	if len(o.entries) == 0 {
		return append(lines, theme.Muted.Render("  No heading matches. Press esc to go back."))
	}
	top := m.index.pieces[o.entries[0].nth].outlineLevel
	for _, entry := range o.entries {
		if entry.page == 0 {
			top = min(top, m.index.pieces[entry.nth].outlineLevel)
		}
	}
	from, to := o.cursor.Window(len(o.entries), m.height-listTop)
	for i := from; i < to; i++ {
		lines = append(lines, pane.Gutter(i == o.cursor.Index)+m.outlineLine(o.entries[i], top, i == o.cursor.Index))
	}
	return lines
}

func (m *Model) outlineLine(entry outlineEntry, topLevel int, selected bool) string {
	p, style := m.index.pieces[entry.nth], theme.Plain
	indent, name := strings.Repeat("  ", max(p.outlineLevel-topLevel, 0)), p.shortTitle()
	detail, page := p.Text[len(name):], ""
	switch {
	case entry.page > 0:
		indent, name, detail = "", "Page "+strconv.Itoa(entry.page), "  "+p.Text[:min(len(p.Text), 4*m.width)]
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
		page = theme.Muted.Render(strconv.Itoa(p.Page))
	}
	detail = strings.ToValidUTF8(strings.ReplaceAll(detail, "\n", " "), "")
	return strings.TrimRight(pane.Spread(indent+style.Render(name)+theme.Muted.Render(detail), page, m.width-2), " ")
}
