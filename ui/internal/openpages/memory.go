package openpages

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/providers"
	"forage/ui/internal/browser"
	"forage/ui/internal/writequeue"
)

// saveInterval is how often what is being read is saved while it changes.
const saveInterval = time.Second

// memory remembers the places in pages and which pages are open: for this run always,
// and for later runs while history is on.
type memory struct {
	engine *engine.Engine
	writes *writequeue.Queue
	// run names this run of the app in the library, so that two at once keep their own pages.
	run string

	// unsaved is the places that have changed, by URL, and latest the one that is being read.
	unsaved map[string]library.Bookmark
	latest  library.Bookmark
	// open is the open pages as last seen.
	open library.OpenPages
	// due says that a save is scheduled.
	due bool

	// mu guards places, which jobs read.
	mu     sync.Mutex
	places map[string]browser.Bookmark
}

type saveMsg struct{}

func (m *memory) historyIsOn() bool {
	config, err := m.engine.Env().Load()
	return err == nil && config.History
}

func (m *memory) find(ctx context.Context, url string) (browser.Bookmark, bool) {
	m.mu.Lock()
	place, found := m.places[providers.URLKey(url)]
	m.mu.Unlock()
	if found || !m.historyIsOn() {
		return place, found
	}
	stored, found := m.engine.Library().Bookmarks.In(ctx, url)
	return browser.BookmarkAt(stored.Page.Text, stored.Offset, stored.Query), found
}

func (m *memory) notePlace(page *browser.Browser) tea.Cmd {
	place, ok := page.Place()
	if !ok {
		return nil
	}
	shown := page.Page()
	url := shown.Content.URL
	was := m.latest
	if was.Page.URL == url && was.Page.ID == shown.Item && was.Offset == place.Offset && was.Query == place.Query {
		return nil
	}
	m.latest = library.Bookmark{Page: library.Item{ID: shown.Item, URL: url}, Offset: place.Offset, Query: place.Query}
	m.unsaved[url] = m.latest
	m.mu.Lock()
	defer m.mu.Unlock()
	key := providers.URLKey(url)
	if place.Query == 0 {
		place.Query = m.places[key].Query
	}
	m.places[key] = place
	return m.schedule()
}

// noteOpen leaves out a page that is on its way: the library has no copy to point at until it has come.
func (m *memory) noteOpen(pages []*browser.Browser, shown *browser.Browser) tea.Cmd {
	now := library.OpenPages{App: m.run}
	for _, page := range pages {
		if page == shown {
			now.Shown = len(now.Pages)
		}
		if url := page.Address(); url != "" {
			now.Pages = append(now.Pages, library.Item{URL: url})
		}
	}
	if now.Shown == m.open.Shown &&
		slices.EqualFunc(now.Pages, m.open.Pages, func(a, b library.Item) bool { return a.URL == b.URL }) {
		return nil
	}
	m.open = now
	return m.schedule()
}

func (m *memory) schedule() tea.Cmd {
	if m.due {
		return nil
	}
	m.due = true
	return tea.Tick(saveInterval, func(time.Time) tea.Msg { return saveMsg{} })
}

func (m *memory) save() tea.Cmd {
	if !m.due {
		return nil
	}
	places, latest, open := slices.Collect(maps.Values(m.unsaved)), m.latest, m.open
	m.due, open.App = false, m.run
	clear(m.unsaved)
	return m.write(func(ctx context.Context, store library.Services) error {
		if len(places) == 0 {
			return store.Bookmarks.Save(ctx, nil, open)
		}
		return errors.Join(store.Bookmarks.Save(ctx, places, open), store.Bookmarks.SetPlace(ctx, latest.Page, latest.Offset))
	})
}

// takeOver forgets an earlier run's pages, once this run has saved them as its own.
func (m *memory) takeOver(run string) tea.Cmd {
	return tea.Batch(m.save(), m.write(func(ctx context.Context, store library.Services) error {
		return store.Bookmarks.Save(ctx, nil, library.OpenPages{App: run})
	}))
}

func (m *memory) write(do func(context.Context, library.Services) error) tea.Cmd {
	return m.writes.Add(func() writequeue.Result {
		if m.historyIsOn() {
			_ = do(context.Background(), m.engine.Library()) // the fetch has already warned of a library in trouble
		}
		return writequeue.Result{}
	})
}
