package openpages

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/ui/internal/browser"
	"forage/ui/internal/pane"
)

// saveInterval is how often a reader's place is saved while it moves.
const saveInterval = time.Second

// places saves where the person is reading.
type places struct {
	store  *library.Store
	writes *pane.WriteQueue
	latest place
	dirty  bool
}

type place struct {
	item   int64
	url    string
	offset int
}

type saveMsg struct{}

func (p *places) note(page *browser.Browser) tea.Cmd {
	shown := page.Page()
	if shown.Document == nil || shown.Document.URL == "" || shown.Excerpt {
		return nil
	}
	now, waiting := place{shown.Item, shown.Document.URL, page.Reader().Offset()}, p.dirty
	if now == p.latest {
		return nil
	}
	if p.latest, p.dirty = now, true; waiting {
		return nil
	}
	return tea.Tick(saveInterval, func(time.Time) tea.Msg { return saveMsg{} })
}

func (p *places) update(msg tea.Msg) tea.Cmd {
	if _, due := msg.(saveMsg); due {
		return p.save()
	}
	return nil
}

func (p *places) save() tea.Cmd {
	if !p.dirty {
		return nil
	}
	at, store := p.latest, p.store
	p.dirty = false
	return p.writes.Add(func() pane.Written {
		_ = store.SetPlace(library.Item{ID: at.item, URL: at.url}, at.offset) // the fetch has already warned of a library in trouble
		return pane.Written{}
	})
}
