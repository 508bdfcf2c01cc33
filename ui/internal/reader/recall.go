package reader

import (
	"slices"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
)

// What was typed in one page is offered in all.
var findHistory, commandHistory inputHistory

// inputHistory is what was submitted in a kind of box, newest first.
type inputHistory struct {
	mu      sync.Mutex
	entries []string
}

func (h *inputHistory) add(text string) {
	const most = 100
	h.mu.Lock()
	defer h.mu.Unlock()
	h.entries = slices.Insert(slices.DeleteFunc(h.entries, func(entry string) bool { return entry == text }), 0, text)
	h.entries = h.entries[:min(len(h.entries), most)]
}

// recallBox is a query box whose earlier entries are those of every reader.
type recallBox struct {
	*pane.QueryBox
	history *inputHistory
}

func (b *recallBox) open(placeholder string) {
	b.QueryBox = pane.NewQueryBox(placeholder)
	b.history.mu.Lock()
	defer b.history.mu.Unlock()
	for _, entry := range slices.Backward(b.history.entries) {
		b.Remember(entry)
	}
}

// edit applies a key, and reports whether the text changed.
func (b *recallBox) edit(msg tea.KeyMsg) bool {
	before := b.Value()
	if msg.Type == tea.KeyRunes {
		b.Type(msg) // a burst such as "up" is text, and not the name of a key
	} else {
		b.Press(msg)
	}
	return b.Value() != before
}
