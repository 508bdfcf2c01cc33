package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"forage/ui/internal/installer"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// help lists the keys that worked when it was opened, from the same bindings that dispatch them.
type help struct {
	title    string
	bindings []keymap.Binding
	// typing says that it was opened from a text box, where letters are text.
	typing bool
	top    widgets.Cursor
	// hidden is how many rows did not fit when it was last drawn.
	hidden int
}

func (h *help) scroll(msg tea.Msg) bool { return h.top.Move(msg, h.hidden+1, 10) }

func (h *help) render(width, height int) string {
	const narrowestColumn, gap = 36, 2
	everywhere := slices.Concat([]keymap.Binding{keymap.Switcher}, pane.TabHints(),
		[]keymap.Binding{
			helpKey.When(!h.typing), typingHelpKey.Described("help").When(h.typing), quitKey.When(!h.typing),
			alwaysQuitKey, suspendKey, installer.Key.Described("install the model"),
		})
	entries := func(width int) []string {
		return slices.Concat(widgets.KeyTable(keymap.Enabled(h.bindings), width),
			[]string{"", theme.Bold.Render("In every pane")}, widgets.KeyTable(keymap.Enabled(everywhere), width))
	}

	innerWidth, innerHeight := widgets.Inside(width, height)
	lines := entries(innerWidth)
	columns := max(min((innerWidth+gap)/(narrowestColumn+gap), (len(lines)-1)/max(innerHeight, 1)+1), 1)
	columnWidth := min((innerWidth+gap)/columns-gap, lipgloss.Width(strings.Join(lines, "\n"))+gap)
	lines = entries(columnWidth)
	rows := make([]string, (len(lines)-1)/columns+1)
	for i, line := range lines {
		if i/len(rows) < columns-1 {
			line = widgets.Pad(line, columnWidth+gap)
		}
		rows[i%len(rows)] += line
	}
	box := widgets.Box{Title: "Keys · " + h.title, Width: width, Height: height, Focused: true}
	h.hidden = max(len(rows)-innerHeight, 0)
	if h.top.Index < h.hidden {
		box.Note = "↓ more"
	}
	return box.Render(strings.Join(rows[min(h.top.Index, h.hidden):], "\n"))
}
