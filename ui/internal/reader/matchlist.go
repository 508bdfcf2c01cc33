package reader

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
)

// listsPassages reports that the list is of a query's passages, as no find is on.
func (m *Model) listsPassages() bool { return m.find.needle == "" && m.query.active() }

func (m *Model) matchCount() int {
	if m.listsPassages() {
		return len(m.query.passages)
	}
	return m.find.total()
}

func (m *Model) openMatchList() tea.Cmd {
	f := &m.find
	m.matchList = pane.Cursor{}
	switch {
	case m.listsPassages():
		m.matchList.Index = max(m.query.current, 0)
	case f.text == "":
		return pane.Notice("Press %s to find text in this page.", keys.find.Label())
	case f.needle == "":
		f.start(f.text, m.frame.start())
	case f.found:
		m.matchList.Index = m.rank(f.match.position)
	}
	m.mode, m.link = listing, chosenLink{}
	m.matchList.Centre(m.matchCount(), m.height-listTop)
	return nil
}

func (m *Model) pressInMatchList(msg tea.KeyMsg) {
	switch {
	case pressed(msg, keys.cancel), pressed(msg, keys.listMatches):
		m.mode = reading
	case pressed(msg, keys.jump):
		m.jumpToListedMatch()
	default:
		m.matchList.Move(msg, m.matchCount(), m.height-listTop)
	}
}

func (m *Model) jumpToListedMatch() {
	m.mode = reading
	switch i := m.matchList.Index; {
	case i >= m.matchCount():
	case m.listsPassages():
		m.goToPassage(i)
	default:
		m.find.match, m.find.found, m.find.seeking = m.matchAt(i), true, 0
		m.scrollIntoView(m.find.match)
	}
}

func (m *Model) matchListLines() []string {
	title, count := "Matches of "+m.find.text, m.matchCount()
	if m.listsPassages() {
		title = "Passages for " + m.query.text + ", best first"
	}
	from, to := m.matchList.Window(count, m.height-listTop)
	lines := []string{pane.Spread("  "+theme.Bold.Render(clean.Line(title)), listPosition(m.matchList, count), m.width), ""}
	if count == 0 {
		return append(lines, theme.Muted.Render("  Nothing matches. Press esc to go back."))
	}
	for i := from; i < to; i++ {
		lines = append(lines, pane.Gutter(i == m.matchList.Index)+m.matchLine(i))
	}
	return lines
}

// matchLine shows a match among the words around it, and the section or page that it is in.
func (m *Model) matchLine(i int) string {
	var at position
	if !m.listsPassages() {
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
		where = strings.TrimSuffix(fmt.Sprintf("p. %d · %s", p.Page, where), " · ")
	}
	where = pane.Clip(where, m.width/4)
	room := max(m.width-4-m.width/4, 0)
	after, _, _ := strings.Cut(p.Text[at.at:], "\n")
	before := max(room/3, room-1-len(after))
	start := max(strings.LastIndexByte(p.Text[:at.at], '\n')+1, markdown.RuneStart(p.Text, max(at.at-before, 0)))
	if m.listsPassages() {
		start = max(start, markdown.RuneStart(p.Text, p.PositionAt(m.query.passages[i].Start)))
	}
	lead := ""
	if start > 0 && p.Text[start-1] != '\n' {
		start, lead = start+max(strings.IndexByte(p.Text[start-1:at.at], ' '), 0), "…"
	}
	text, _, _ := strings.Cut(p.Text[start:], "\n")
	start += len(text) - len(strings.TrimLeft(text, " "))
	row := typeset.Row{{Text: ansi.Truncate(strings.TrimLeft(text, " "), room+1, ""), At: start}}
	return pane.Spread(pane.Clip(lead+m.highlight(row, -1, m.highlights(p)).String(), room), theme.Muted.Render(where), m.width-2)
}

func listPosition(cursor pane.Cursor, count int) string {
	if count == 0 {
		return ""
	}
	return theme.Muted.Render(fmt.Sprintf("%d of %d", cursor.Index+1, count))
}
