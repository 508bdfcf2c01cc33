package reader

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// mode is what the reader is doing. It has its own state, keys and view. One that shows the text embeds reading.
type mode interface {
	// keys lists what works, the most useful first.
	keys(m *Model) []keymap.Binding
	press(m *Model, msg tea.KeyMsg) (tea.Cmd, Event)
	mouse(m *Model, msg tea.MouseMsg) (tea.Cmd, Event)
	lines(m *Model) []string
	status(m *Model) string
	// typing reports whether a text box has the focus.
	typing() bool
}

func is[T mode](current mode) bool {
	_, ok := current.(T)
	return ok
}

// setMode also clears the chosen link, which only reading has keys for.
func (m *Model) setMode(next mode) { m.mode, m.link = next, chosenLink{} }

// listTop is the rows above the entries of a list.
const listTop = 2

// list is what the outline and the list of matches share. It covers the text.
type list struct{ cursor widgets.Cursor }

func (*list) keys(*Model) []keymap.Binding {
	return []keymap.Binding{keys.jump, keys.choose, keys.cancel}
}
func (*list) status(*Model) string { return "" }

// clicked moves the cursor, and reports a click on an entry.
func (l *list) clicked(msg tea.MouseMsg, count, height int) bool {
	from, to := l.cursor.Window(count, height-listTop)
	if i := from + msg.Y - listTop; widgets.Clicked(msg) && from <= i && i < to {
		l.cursor.Index = i
		return true
	}
	l.cursor.Move(msg, count, height-listTop)
	return false
}

// draw puts a header over the entries in view, or over what there is to say about none.
func (l *list) draw(m *Model, header, none string, count int, entry func(i int) string) []string {
	if count == 0 {
		return []string{widgets.Spread(header, "", m.width), "", theme.Muted.Render("  " + none + " Press esc to go back.")}
	}
	position := theme.Muted.Render(fmt.Sprintf("%d of %d", l.cursor.Index+1, count))
	lines := []string{widgets.Spread(header, position, m.width), ""}
	from, to := l.cursor.Window(count, m.height-listTop)
	for i := from; i < to; i++ {
		lines = append(lines, widgets.Gutter(i == l.cursor.Index)+entry(i))
	}
	return lines
}
