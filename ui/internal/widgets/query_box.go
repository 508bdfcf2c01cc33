package widgets

import (
	"slices"

	"forage/ui/internal/keymap"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// The keys of a QueryBox.
var (
	SubmitKey  = keymap.Key("enter", "submit", "enter")
	EarlierKey = keymap.Key("↑", "earlier", "up", "ctrl+p")
	LaterKey   = keymap.Key("↓", "later", "down", "ctrl+n")
	LeaveKey   = keymap.Key("esc", "leave the box", "esc", "tab")
)

// BoxEvent is what a key in a QueryBox asks of its pane.
type BoxEvent int

const (
	Edited BoxEvent = iota
	Submitted
	Left
)

// QueryBox is the box at the top of a pane. It steps through earlier queries as a shell does,
// keeping what was being typed.
type QueryBox struct {
	Input
	// queries has the newest first.
	queries []string
	// back is how many steps back the box is; zero is the draft.
	back  int
	draft string
}

// NewQueryBox returns a box with the focus.
func NewQueryBox(placeholder string) *QueryBox {
	box := &QueryBox{Input: NewInput(placeholder)}
	box.Focus()
	return box
}

type storedQueriesMsg struct {
	box     *QueryBox
	queries []string
}

// LoadStored gets the queries of earlier runs, newest first, off the update loop. Receive takes them.
func (b *QueryBox) LoadStored(read func() []string) tea.Cmd {
	return func() tea.Msg { return storedQueriesMsg{b, read()} }
}

// Receive takes the reply to LoadStored.
func (b *QueryBox) Receive(msg tea.Msg) {
	if stored, ok := msg.(storedQueriesMsg); ok && stored.box == b {
		for _, query := range stored.queries {
			if !slices.Contains(b.queries, query) {
				b.queries = append(b.queries, query)
			}
		}
	}
}

// Remember makes a query the newest.
func (b *QueryBox) Remember(query string) {
	b.queries = slices.Insert(slices.DeleteFunc(b.queries, func(q string) bool { return q == query }), 0, query)
	b.back = 0
}

// Press handles a key while the box has the focus.
func (b *QueryBox) Press(msg tea.KeyMsg) BoxEvent {
	switch {
	case keymap.Matches(msg, SubmitKey):
		return Submitted
	case keymap.Matches(msg, EarlierKey):
		b.Set(b.step(1))
	case keymap.Matches(msg, LaterKey) && b.back > 0:
		b.Set(b.step(-1))
	case keymap.Matches(msg, LeaveKey, LaterKey):
		return Left
	default:
		b.Type(msg)
	}
	return Edited
}

// step moves back (1) or forward (-1), skipping a query that the box already shows.
func (b *QueryBox) step(by int) string {
	shown := b.Value()
	if b.back == 0 {
		b.draft = shown
	}
	for {
		next := b.back + by
		if next < 0 || next > len(b.queries) {
			return shown
		}
		b.back = next
		if next == 0 {
			return b.draft
		}
		if query := b.queries[next-1]; query != shown {
			return query
		}
	}
}

// Paste starts a new query with a paste that came while the box did not have the focus.
func (b *QueryBox) Paste(msg tea.KeyMsg) {
	b.Edit("")
	b.Type(msg)
}

// EditAgain focuses the box with its text selected.
func (b *QueryBox) EditAgain() { b.Edit(b.Value()) }

// Lead is the row under a box: what enter will do and, if there is room for it, the box's options.
func Lead(does, options string, width int) string {
	if ansi.StringWidth(does+options)+2 > width {
		options = ""
	}
	return Spread(does, options, width)
}
