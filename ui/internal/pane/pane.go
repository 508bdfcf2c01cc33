// Package pane is the contract between the app's root model and its panes, with the messages that pass between them.
package pane

import (
	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/keymap"
)

// Pane is one screen of the app. Keys and the mouse go to the pane in front; every other message
// goes to all panes, so a pane tags its own messages and ignores the rest.
type Pane interface {
	// Show is called each time the pane comes to the front. Nothing is loaded before the first.
	Show() tea.Cmd
	// Resize gives the pane its area, between the tab bar and the footer. Neither figure is negative.
	Resize(width, height int) tea.Cmd
	// Update handles a message. Mouse positions are relative to the pane's area.
	Update(msg tea.Msg) tea.Cmd
	// View draws the pane. The root clips and pads it to the area.
	View() string
	// Keys lists what works right now, the most useful first. The footer and the help come from it.
	Keys() []keymap.Binding
	// Typing reports whether a text box has the focus, so that printable keys are text.
	Typing() bool
	// Status is one line that replaces the footer's key hints while it is not empty.
	Status() string
	// Busy keeps the spinner turning. While no pane is busy the app does nothing at all.
	Busy() bool
}
