package reader

import (
	"slices"
	"sync"

	"forage/ui/internal/widgets"

	tea "github.com/charmbracelet/bubbletea"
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
type recallBox struct{ *widgets.QueryBox }

func (h *inputHistory) newBox(placeholder string) recallBox {
	box := widgets.NewQueryBox(placeholder)
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, entry := range slices.Backward(h.entries) {
		box.Remember(entry)
	}
	return recallBox{box}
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
