package widgets

import (
	"slices"

	"forage/ui/internal/keymap"

	tea "github.com/charmbracelet/bubbletea"
)

// The keys of every list.
var (
	up       = keymap.Action("list.up", "↑/k", "up", "up", "k", "ctrl+p")
	down     = keymap.Action("list.down", "↓/j", "down", "down", "j", "ctrl+n")
	pageUp   = keymap.Action("list.page_up", "b", "page up", "b", "pgup", "ctrl+b")
	pageDown = keymap.Action("list.page_down", "space/f", "page down", " ", "f", "pgdown", "ctrl+f")
	halfUp   = keymap.Action("list.half_page_up", "u", "half page up", "u", "ctrl+u")
	halfDown = keymap.Action("list.half_page_down", "d", "half page down", "d", "ctrl+d")
	first    = keymap.Action("list.first", "g", "first", "home", "g")
	last     = keymap.Action("list.last", "G", "last", "end", "G")
)

// Cursor is the selection and scroll position of a list.
type Cursor struct {
	Index int
	top   int
}

// CursorKeys lists the keys that Move handles.
func CursorKeys() []keymap.Binding {
	return []keymap.Binding{up, down, pageUp, pageDown, halfUp, halfDown, first, last}
}

// Move applies a key or the wheel to a list of count items, visible at a time,
// and reports whether it was one of its own.
func (c *Cursor) Move(msg tea.Msg, count, visible int) bool {
	step := 0
	switch msg := msg.(type) {
	case tea.MouseMsg:
		switch msg.Button {
		case tea.MouseButtonWheelUp:
			step = -1
		case tea.MouseButtonWheelDown:
			step = 1
		}
	case tea.KeyMsg:
		switch {
		case keymap.Matches(msg, up):
			step = -1
		case keymap.Matches(msg, down):
			step = 1
		case keymap.Matches(msg, pageUp):
			step = -max(visible, 1)
		case keymap.Matches(msg, pageDown):
			step = max(visible, 1)
		case keymap.Matches(msg, halfUp):
			step = -max(visible/2, 1)
		case keymap.Matches(msg, halfDown):
			step = max(visible/2, 1)
		case keymap.Matches(msg, first):
			step = -count
		case keymap.Matches(msg, last):
			step = count
		}
	}
	c.step(step, count)
	return step != 0
}

// MoveInBox is Move for a list under a text box, whose keys are fixed and never letters.
func (c *Cursor) MoveInBox(msg tea.KeyMsg, count, visible int) {
	switch msg.Type {
	case tea.KeyUp, tea.KeyCtrlP:
		c.step(-1, count)
	case tea.KeyDown, tea.KeyCtrlN:
		c.step(1, count)
	case tea.KeyPgUp:
		c.step(-visible, count)
	case tea.KeyPgDown:
		c.step(visible, count)
	}
}

func (c *Cursor) step(by, count int) { c.Index = max(min(c.Index+by, count-1), 0) }

// PushesDown reports whether a key or the wheel moves a list down by a row or a page.
func PushesDown(msg tea.Msg) bool {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		return mouse.Button == tea.MouseButtonWheelDown
	}
	press, ok := msg.(tea.KeyMsg)
	return ok && keymap.Matches(press, down, pageDown, halfDown)
}

// Window scrolls just enough to show the selection, and returns the range of items in view.
func (c *Cursor) Window(count, visible int) (from, to int) {
	visible = max(visible, 1)
	c.Index = max(min(c.Index, count-1), 0)
	c.top = max(min(c.top, c.Index, count-visible), c.Index-visible+1, 0)
	return c.top, min(c.top+visible, count)
}

// Centre scrolls the selection to the middle of the view, as far as the list reaches.
func (c *Cursor) Centre(count, visible int) { c.top = max(min(c.Index-visible/2, count-visible), 0) }

// Cycle returns the value that is step places from current, going round.
// From one not among them, a step forward gives the first.
func Cycle[T comparable](values []T, current T, step int) T {
	return values[(slices.Index(values, current)+step+len(values))%len(values)]
}

// Clicked reports whether msg is a press of the left button.
func Clicked(msg tea.MouseMsg) bool {
	return msg.Action == tea.MouseActionPress && msg.Button == tea.MouseButtonLeft
}
