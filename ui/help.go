package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// help shows the keys of daily work, and below them the others that worked when it was opened.
type help struct {
	title    string
	bindings []keymap.Binding
	// typing says that it was opened from a text box.
	typing bool
	top    widgets.Cursor
	// hidden is how many rows did not fit when it was last drawn.
	hidden int
}

type keyGroup struct {
	title string
	keys  []keymap.Binding
}

// dailyKeys has two columns of groups, which fit a window of 80×24 whole.
func dailyKeys() [2][]keyGroup {
	named := func(name, does string) keymap.Binding { return keymap.Named(name).Described(does) }
	pair := func(first, second, does string) keymap.Binding {
		return keymap.Pair(keymap.Named(first), keymap.Named(second), does)
	}
	return [2][]keyGroup{{
		{"Ask", []keymap.Binding{
			named("search.new", "type words, a URL or a path"),
			named("results.best_passages", "the results' best passages"),
			named("reader.ask", "ask Codex about this"),
		}},
		{"Read", []keymap.Binding{
			pair("reader.down", "reader.up", "down, up"),
			pair("reader.page_down", "reader.page_up", "a page down, up"),
			named("reader.find", "find words, or ask the page"),
			named("reader.outline", "outline"),
			named("reader.next_link", "next link or figure"),
			named("reader.back", "back to the page before"),
			named("reader.pictures", "show the pictures"),
			pair("pages.next", "pages.previous", "next, previous open page"),
		}},
	}, {
		{"Keep", []keymap.Binding{
			named("reader.select", "select a passage"),
			pair("reader.pin", "reader.pin_with_note", "pin it; pin with a note"),
			briefKey.Described("the brief of your pins"),
			named("reader.copy", "copy"),
		}},
		{"Get around", slices.Concat([]keymap.Binding{
			keymap.Key("enter", "open what is chosen", "enter"),
			keymap.Key("esc", "cancel, or step back"),
			keymap.Switcher.Described("any page, symbol or command"),
		}, pane.TabHints(), []keymap.Binding{quitKey.Described("quit (ctrl+c in a box)")})},
	}}
}

func (h *help) scroll(msg tea.Msg) bool { return h.top.Move(msg, h.hidden+1, 10) }

func (h *help) render(width, height int) string {
	const narrowestColumn, widestColumn, gap = 34, 48, 2
	innerWidth, innerHeight := widgets.Inside(width, height)
	columnWidth := min((innerWidth-gap)/2, widestColumn)
	arrange := func(left, right []string) []string { return sideBySide(left, right, columnWidth+gap) }
	if columnWidth < narrowestColumn {
		columnWidth, arrange = innerWidth, func(left, right []string) []string { return append(left, right...) }
	}
	daily := dailyKeys()
	rows := arrange(groupLines(daily[0], columnWidth), groupLines(daily[1], columnWidth))
	rows = append(rows, theme.Bold.Render("More keys here, in "+h.title))
	more := h.moreKeys(slices.Concat(daily[0], daily[1]))
	half := (len(more) + 1) / 2
	rows = append(rows, arrange(widgets.KeyTable(more[:half], columnWidth), widgets.KeyTable(more[half:], columnWidth))...)

	box := widgets.Box{Title: "Keys", Width: width, Height: height, Focused: true}
	if h.typing {
		box.Title += " · in a text box, letters are text"
	}
	h.hidden = max(len(rows)-innerHeight, 0)
	if h.top.Index < h.hidden {
		box.Note = "↓ more"
	}
	return box.Render(strings.Join(rows[min(h.top.Index, h.hidden):], "\n"))
}

// moreKeys are the pane's, less the actions whose keys are daily ones.
func (h *help) moreKeys(groups []keyGroup) []keymap.Binding {
	var daily []string
	for _, b := range keysOf(groups) {
		daily = append(daily, b.Keys()...)
	}
	return slices.DeleteFunc(keymap.Enabled(append(slices.Clone(h.bindings), suspendKey)), func(b keymap.Binding) bool {
		return b.Name() != "" && slices.Contains(daily, b.Keys()[0])
	})
}

func keysOf(groups []keyGroup) (all []keymap.Binding) {
	for _, group := range groups {
		all = append(all, group.keys...)
	}
	return all
}

func groupLines(groups []keyGroup, width int) (lines []string) {
	indent := widgets.KeyIndent(keysOf(groups))
	for _, group := range groups {
		lines = append(lines, theme.Bold.Render(group.title))
		lines = append(lines, widgets.KeyRows(keymap.Enabled(group.keys), indent, width)...)
		lines = append(lines, "")
	}
	return lines
}

func sideBySide(left, right []string, leftWidth int) []string {
	rows := make([]string, max(len(left), len(right)))
	copy(rows, left)
	for i, line := range right {
		rows[i] = widgets.Pad(rows[i], leftWidth) + line
	}
	return rows
}
