package reader

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
	"forage/ui/internal/widgets"
)

// matchList is the mode that lists the matches of a find or, while there are none, the passages of a query.
type matchList struct{ list }

func openMatchList(m *Model) tea.Cmd {
	f := &m.find
	l := &matchList{}
	switch {
	case m.onPassages():
		l.cursor.Index = max(m.query.current, 0)
	case f.text == "":
		return pane.Notice("Press %s to find text in this page.", keys.find.Label())
	case f.needle == "":
		f.start(f.text, m.frame.start())
	case f.found:
		l.cursor.Index = m.rank(f.match.position)
	}
	l.cursor.Centre(l.count(m), m.height-listTop)
	m.setMode(l)
	return nil
}

func (l *matchList) count(m *Model) int {
	if m.onPassages() {
		return len(m.query.passages)
	}
	return m.find.total()
}

func (*matchList) typing() bool { return false }

func (l *matchList) press(m *Model, msg tea.KeyMsg) (tea.Cmd, Event) {
	switch {
	case msg.Paste:
	case pressed(msg, keys.cancel), pressed(msg, keys.listMatches):
		m.mode = reading{}
	case pressed(msg, keys.jump):
		l.jump(m)
	default:
		l.cursor.Move(msg, l.count(m), m.height-listTop)
	}
	return nil, nil
}

func (l *matchList) mouse(m *Model, msg tea.MouseMsg) (tea.Cmd, Event) {
	if l.clicked(msg, l.count(m), m.height) {
		l.jump(m)
	}
	return nil, nil
}

func (l *matchList) jump(m *Model) {
	m.mode = reading{}
	switch i := l.cursor.Index; {
	case i >= l.count(m):
	case m.onPassages():
		m.goToPassage(i)
	default:
		m.goToMatch(i)
	}
}

func (l *matchList) lines(m *Model) []string {
	title, none := theme.Bold.Render(clean.Line("Matches of "+m.find.text)), "Nothing matches."
	switch {
	case m.onPassages():
		title = theme.Bold.Render("Passages for "+widgets.Clip(clean.Line(m.query.text), m.width/3)) +
			theme.Muted.Render(" · "+m.query.verdict)
	case m.query.ofFind && m.query.ranking != nil:
		none = "Looking for the closest passages…"
	}
	return l.draw(m, "  "+title, none, l.count(m), func(i int) string { return l.line(m, i) })
}

// line shows a match among the words around it, and the section or page that it is in.
func (l *matchList) line(m *Model, i int) string {
	var at position
	if !m.onPassages() {
		at = m.matchAt(i).position
	} else if start := m.query.passages[i].Start; m.index.at(start) < len(m.index.pieces) {
		at = m.firstTerm(m.query.passages[i])
	} else {
		return theme.Muted.Render("…")
	}
	p, where := m.index.pieces[at.nth], ""
	if p.section != nil {
		where = p.section.name()
	}
	if p.Page > 0 {
		where = strings.TrimSuffix("p. "+m.doc().PrintedPage(p.Page)+" · "+where, " · ")
	}
	where = widgets.Clip(where, m.width/4)
	room := max(m.width-4-m.width/4, 0)
	after, _, _ := strings.Cut(p.Text[at.at:], "\n")
	before := max(room/3, room-1-len(after))
	start := max(strings.LastIndexByte(p.Text[:at.at], '\n')+1, markdown.RuneStart(p.Text, max(at.at-before, 0)))
	if m.onPassages() {
		start = max(start, markdown.RuneStart(p.Text, p.PositionAt(m.query.passages[i].Start)))
	}
	lead := ""
	if start > 0 && p.Text[start-1] != '\n' {
		start, lead = start+max(strings.IndexByte(p.Text[start-1:at.at], ' '), 0), "…"
	}
	text, _, _ := strings.Cut(p.Text[start:], "\n")
	start += len(text) - len(strings.TrimLeft(text, " "))
	row := typeset.Row{{Text: ansi.Truncate(strings.TrimLeft(text, " "), room+1, ""), At: start}}
	if m.onPassages() {
		row = restyle(row, m.queryWords(p), m.queryWordStyle())
	} else {
		row = restyle(row, m.find.matches(p), m.matchStyle())
	}
	return widgets.Spread(widgets.Clip(lead+row.String(), room),
		theme.Muted.Render(where), m.width-2)
}
