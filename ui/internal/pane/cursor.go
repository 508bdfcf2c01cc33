package pane

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

// The keys of every list.
var (
	up       = Action("list.up", "↑/k", "up", "up", "k", "ctrl+p")
	down     = Action("list.down", "↓/j", "down", "down", "j", "ctrl+n")
	pageUp   = Action("list.page_up", "pgup", "page up", "pgup", "ctrl+b")
	pageDown = Action("list.page_down", "pgdn", "page down", "pgdown", "ctrl+f")
	first    = Action("list.first", "g", "first", "home", "g")
	last     = Action("list.last", "G", "last", "end", "G")
)

// Cursor is the selection and scroll position of a list.
type Cursor struct {
	Index int
	top   int
}

// CursorKeys lists the keys that Move handles.
func CursorKeys() []Binding { return []Binding{up, down, pageUp, pageDown, first, last} }

// Move applies a key or the wheel to a list of count items, visible at a time, and reports whether it was one of its own.
func (c *Cursor) Move(msg tea.Msg, count, visible int) bool {
	step := 0
	switch msg := msg.(type) {
	case tea.MouseMsg:
		step = map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[msg.Button]
	case tea.KeyMsg:
		switch {
		case Matches(msg, up):
			step = -1
		case Matches(msg, down):
			step = 1
		case Matches(msg, pageUp):
			step = -max(visible, 1)
		case Matches(msg, pageDown):
			step = max(visible, 1)
		case Matches(msg, first):
			step = -count
		case Matches(msg, last):
			step = count
		}
	}
	c.Index = max(min(c.Index+step, count-1), 0)
	return step != 0
}

// Window scrolls just enough to show the selection, and gives the range of items in view.
func (c *Cursor) Window(count, visible int) (from, to int) {
	visible = max(visible, 1)
	c.Index = max(min(c.Index, count-1), 0)
	c.top = max(min(c.top, c.Index, count-visible), c.Index-visible+1, 0)
	return c.top, min(c.top+visible, count)
}

// Cycle gives the value that is step places from current, going round. From one not among them, a step forward gives the first.
func Cycle[T comparable](values []T, current T, step int) T {
	return values[(slices.Index(values, current)+step+len(values))%len(values)]
}
