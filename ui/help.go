package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
)

// help lists the keys that worked when it was opened, from the same bindings that dispatch them.
type help struct {
	title    string
	bindings []pane.Binding
	// typing says that it was opened from a text box, where letters are text.
	typing bool
	top    pane.Cursor
	// hidden is how many rows did not fit when it was last drawn.
	hidden int
}

func (h *help) scroll(msg tea.Msg) bool { return h.top.Move(msg, h.hidden+1, 10) }

func (h *help) render(width, height int) string {
	enabled := pane.Enabled(h.bindings)
	everywhere := []pane.Binding{paneKeys, helpKey, quitKey, alwaysQuitKey, suspendKey}
	if h.typing {
		everywhere = []pane.Binding{paneKeys, typingHelpKey, alwaysQuitKey, suspendKey}
	}
	table := pane.KeyTable(slices.Concat(enabled, everywhere))
	entries := slices.Concat(table[:len(enabled)], []string{"", theme.Bold.Render("In every pane")}, table[len(enabled):])

	innerWidth, innerHeight := pane.Inside(width, height)
	columnWidth := min(lipgloss.Width(strings.Join(entries, "\n"))+3, max(innerWidth/2, 38))
	columns := max(min(innerWidth/columnWidth, (len(entries)-1)/max(innerHeight, 1)+1), 1)
	rows := make([]string, (len(entries)-1)/columns+1)
	for i, entry := range entries {
		if i/len(rows) < columns-1 {
			entry = pane.Pad(entry, columnWidth-1) + " "
		}
		rows[i%len(rows)] += entry
	}
	box := pane.Box{Title: "Keys · " + h.title, Width: width, Height: height, Focused: true}
	if h.hidden = max(len(rows)-innerHeight, 0); h.top.Index < h.hidden {
		box.Note = "↓ more"
	}
	return box.Render(strings.Join(rows[min(h.top.Index, h.hidden):], "\n"))
}
