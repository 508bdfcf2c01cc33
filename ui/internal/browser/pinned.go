package browser

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/markdown"
	"forage/ui/internal/pins"
	"forage/ui/internal/reader"
)

// pinnedMsg says where the pinned passages are in a document.
type pinnedMsg struct {
	document *reader.Content
	ranges   []markdown.Range
}

// markPinned looks up the pins of the page in view, unless it has done so for this text since they last changed.
func (b *Browser) markPinned() tea.Cmd {
	doc := b.Page().Content
	if doc == nil || doc.URL == "" || doc == b.marked {
		return nil
	}
	b.marked = doc
	store := b.web.Engine.Library()
	return func() tea.Msg {
		msg := pinnedMsg{document: doc}
		for _, pin := range store.Pins.Passages(context.Background(), doc.URL) {
			// The page may have changed since, or be another provider's extraction.
			if at, found := doc.FindExcerpt(pin.Text, pin.Offset); found {
				msg.ranges = append(msg.ranges, at)
			}
		}
		return msg
	}
}

func (b *Browser) updatePinned(msg tea.Msg) {
	switch msg := msg.(type) {
	case pins.ChangedMsg:
		b.marked = nil
	case pinnedMsg:
		if msg.document == b.Page().Content {
			b.reader.SetMarks(reader.Pinned, msg.ranges)
		} else if msg.document == b.marked {
			b.marked = nil // a message came in between
		}
	}
}
