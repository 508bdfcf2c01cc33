package settingspane

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

const (
	maxLabelWidth = 36
	pickerRows    = 10
	aboutLines    = 3
	// maxProseWidth keeps prose readable in a wide window.
	maxProseWidth = 100
)

// Letters belong to the search box, so the list has none of the standard j and k.
var (
	changeKey = keymap.Key("enter/space", "change", "enter", " ")
	upKey     = keymap.Key("↑", "up", "up", "ctrl+p", "shift+tab")
	downKey   = keymap.Key("↓", "down", "down", "ctrl+n", "tab")
	pageKeys  = keymap.Key("pgup/pgdn", "page", "pgup", "pgdown")
)

// row is one line of a list. Its label is unique there.
type row struct {
	label, value string
	style        lipgloss.Style
	// aside follows the value, in its own style.
	aside      string
	asideStyle lipgloss.Style
	about      string
	activate   func() tea.Cmd
	// paste, if set, takes pasted text, which might be a secret, in place of the search box.
	paste func(tea.KeyMsg) tea.Cmd
}

// note is a remark beside a list: a paragraph or, with a key, one line.
type note struct {
	text  string
	style lipgloss.Style
	key   *keymap.Binding
}

// action is a key of one list.
type action struct {
	keymap.Binding
	do func() tea.Cmd
}

// list is the one component of every section, menu and picker: rows, a search box, and a description
// of the selected row. Its content is computed from the pane's state each time, so it is never stale.
type list struct {
	title string
	// verb says what enter does, if not "change".
	verb         string
	picker       bool
	rows         func() []row
	above, below func() []note
	actions      []action

	search widgets.Input
	// selected is a label, so that the selection survives rows arriving and moving.
	selected string
	// home is the row that is selected until the user chooses or searches.
	home int
	// The rows last drawn: from firstRow on, height of them, starting at line top.
	top, firstRow, height int
}

func newList(l list) *list {
	l.search = widgets.NewInput("Type to search")
	l.search.CharLimit = 80
	l.search.Focus()
	return &l
}

func (l *list) name() string { return l.title }

func (l *list) shown() (rows []row, at int) {
	rows = filterRows(l.rows(), l.search.Value())
	if l.selected == "" && l.search.Value() == "" && l.home < len(rows) {
		return rows, l.home
	}
	return rows, max(slices.IndexFunc(rows, func(r row) bool { return r.label == l.selected }), 0)
}

func (l *list) keys() []keymap.Binding {
	change := changeKey
	if l.verb != "" {
		change = keymap.Key("enter", l.verb, change.Keys()...)
	}
	var bindings []keymap.Binding
	if rows, at := l.shown(); len(rows) > 0 && rows[at].activate != nil {
		bindings = append(bindings, change)
	}
	for _, action := range l.actions {
		bindings = append(bindings, action.Binding)
	}
	return bindings
}

func (l *list) update(msg tea.Msg) tea.Cmd {
	rows, at := l.shown()
	choose := func(index int) row {
		if len(rows) == 0 {
			return row{}
		}
		chosen := rows[max(min(index, len(rows)-1), 0)]
		l.selected = chosen.label
		return chosen
	}
	activate := func(index int) tea.Cmd {
		if chosen := choose(index); chosen.activate != nil {
			return chosen.activate()
		}
		return nil
	}
	switch msg := msg.(type) {
	case tea.MouseMsg:
		switch line := msg.Y - l.top; {
		case msg.Button == tea.MouseButtonWheelUp:
			choose(at - 1)
		case msg.Button == tea.MouseButtonWheelDown:
			choose(at + 1)
		case widgets.Clicked(msg) && line >= 0 && line < l.height:
			return activate(l.firstRow + line)
		}
	case tea.KeyMsg:
		if msg.Paste {
			if chosen := choose(at); chosen.paste != nil {
				return chosen.paste(msg)
			}
		}
		for _, action := range l.actions {
			if keymap.Matches(msg, action.Binding) {
				choose(at)
				return action.do()
			}
		}
		switch {
		case keymap.Matches(msg, changeKey) && (msg.Type == tea.KeyEnter || l.search.Value() == ""):
			return activate(at)
		case keymap.Matches(msg, upKey):
			choose((at + len(rows) - 1) % max(len(rows), 1))
		case keymap.Matches(msg, downKey):
			choose((at + 1) % max(len(rows), 1))
		case keymap.Matches(msg, pageKeys) && msg.Type == tea.KeyPgUp:
			choose(at - max(l.height, 1))
		case keymap.Matches(msg, pageKeys):
			choose(at + max(l.height, 1))
		default:
			before := l.search.Value()
			l.search.Type(msg)
			if l.search.Value() != before {
				l.selected = ""
			}
		}
	}
	return nil
}

func (l *list) view(width, height int, problem string) []string {
	rows, at := l.shown()
	above, below := []note{{text: problem, style: theme.Bad}}, []note(nil)
	if l.above != nil {
		// A save that fails on a bad file would only repeat what is said of that file.
		above = slices.CompactFunc(append(above, l.above()...), func(a, b note) bool { return a.text == b.text })
	}
	if l.below != nil {
		below = l.below()
	}
	head, foot := renderNotes(above, width), renderNotes(below, width)
	if len(head) > 0 {
		head = append(head[:min(len(head), height/2)], "")
	}
	head = append(head, l.search.Render(width), "")
	if len(rows) == 0 {
		l.height = 0
		return append(head, theme.Muted.Render("  No matching settings"))
	}

	about := paragraph(rows[at].about, width, theme.Muted)
	about = append(about, make([]string, max(aboutLines-len(about), 0))...)
	room := max(height-len(head)-1-aboutLines-len(foot), min(height-len(head), 3), 1)
	if l.picker {
		room = min(room, pickerRows)
	}
	l.top, l.height = len(head), min(room, len(rows))
	l.firstRow = max(min(at-l.height/2, len(rows)-l.height), 0)
	position := ""
	if l.height < len(rows) {
		position = theme.Muted.Render(fmt.Sprintf("  (%d/%d)", at+1, len(rows)))
	}
	return slices.Concat(head, l.renderRows(rows, at), []string{position}, about, foot)
}

func (l *list) renderRows(rows []row, at int) (lines []string) {
	// Columns come from all the rows, so that they hold still while the search narrows them.
	var labels, values int
	for _, r := range l.rows() {
		labels = min(max(labels, ansi.StringWidth(clean.Line(r.label))), maxLabelWidth)
		if r.aside != "" {
			values = max(values, ansi.StringWidth(clean.Line(r.value)))
		}
	}
	for i, r := range rows[l.firstRow : l.firstRow+l.height] {
		mark, labelStyle, valueStyle := "  ", theme.Plain, r.style
		if l.firstRow+i == at {
			mark, labelStyle, valueStyle = "> ", theme.Accent, r.style.Inherit(theme.Accent).Bold(true)
			if l.picker {
				mark = "→ "
			}
		}
		line := labelStyle.Render(mark+widgets.Pad(clean.Line(r.label), labels)) + "  "
		if r.aside == "" {
			line += valueStyle.Render(clean.Line(r.value))
		} else {
			line += valueStyle.Render(widgets.Pad(clean.Line(r.value), values)) + "  " +
				r.asideStyle.Inherit(theme.Muted).Render(strings.TrimRight(clean.Text(r.aside), " "))
		}
		lines = append(lines, line)
	}
	return lines
}

func renderNotes(notes []note, width int) (lines []string) {
	for _, n := range notes {
		if n.key != nil {
			lines = append(lines, widgets.Spread("  "+n.style.Render(clean.Line(n.text)), widgets.Hints(*n.key),
				min(width, maxProseWidth)))
		} else {
			lines = append(lines, paragraph(n.text, width, n.style)...)
		}
	}
	return lines
}

func paragraph(text string, width int, style lipgloss.Style) []string {
	if text == "" {
		return nil
	}
	return widgets.Paragraph(onScreen(clean.Line(text)), min(width, maxProseWidth)-2, "  ", style)
}

func filterRows(rows []row, typed string) []row {
	return widgets.FuzzyFilter(rows, typed, func(r row) string { return r.label })
}
