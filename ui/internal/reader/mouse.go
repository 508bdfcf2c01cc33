package reader

import (
	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
)

func (m *Model) mouse(msg tea.MouseMsg) (tea.Cmd, Event) {
	const rows = 3
	direction := map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelLeft: -1, tea.MouseButtonWheelDown: 1, tea.MouseButtonWheelRight: 1}[msg.Button]
	switch {
	case m.mode == outlining:
		if m.mouseInList(msg, &m.outline.cursor, len(m.outline.entries)) {
			m.jumpToOutlineEntry()
		}
	case m.mode == listing:
		if m.mouseInList(msg, &m.matchList, m.matchCount()) {
			m.jumpToListedMatch()
		}
	case pane.Clicked(msg):
		return m.click(msg.X-m.gutter(), msg.Y)
	case direction == 0:
	case msg.Shift || msg.Button == tea.MouseButtonWheelLeft || msg.Button == tea.MouseButtonWheelRight:
		m.scrollSideways(direction)
	default:
		m.scroll(direction * rows)
		m.link = chosenLink{}
	}
	return nil, nil
}

// mouseInList moves a list's cursor, and reports a click on an entry.
func (m *Model) mouseInList(msg tea.MouseMsg, cursor *pane.Cursor, count int) bool {
	from, to := cursor.Window(count, m.height-listTop)
	if i := from + msg.Y - listTop; pane.Clicked(msg) && from <= i && i < to {
		cursor.Index = i
		return true
	}
	cursor.Move(msg, count, m.height-listTop)
	return false
}

// click follows the link under the pointer, if there is one.
func (m *Model) click(x, y int) (tea.Cmd, Event) {
	if y < 0 || y >= len(m.frame.lines) || m.Typing() {
		return nil, nil
	}
	l := m.visible(m.frame.lines[y])
	span, _ := l.row.SpanAt(x)
	if span.Link == 0 {
		return nil, nil
	}
	link := l.piece.Links[span.Link-1]
	m.mode, m.link = reading, chosenLink{position: position{l.nth, link.At}, chosen: true}
	return m.follow(link)
}
