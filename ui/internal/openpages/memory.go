package openpages

import (
	"cmp"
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
	// session is the one that the open pages belong to, or zero while the library has none.
	session int64

	// unsaved is the places that have changed, by URL, and latest the one that is being read.
	unsaved map[string]library.Bookmark
	latest  library.Bookmark
	// open is the open pages as last seen, and saved those that the library is known to have.
	open  library.OpenPages
	saved []library.Item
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

// addresses leaves out a page that is on its way: the library has no copy to point at until it has come.
func addresses(pages []*browser.Browser, shown *browser.Browser) (now library.OpenPages) {
	for _, page := range pages {
		if page == shown {
			now.Shown = len(now.Pages)
		}
		if url := page.Address(); url != "" {
			now.Pages = append(now.Pages, library.Item{URL: url})
		}
	}
	return now
}

func (m *memory) noteOpen(now library.OpenPages) tea.Cmd {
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
	places, latest, open, before := slices.Collect(maps.Values(m.unsaved)), m.latest, m.open, m.saved
	m.due, m.saved, open.Session = false, open.Pages, m.session
	clear(m.unsaved)
	return m.writes.Add(func() writequeue.Result {
		if !m.historyIsOn() {
			return writequeue.Result{}
		}
		// The fetch has already warned of a library in trouble.
		ctx, store := context.Background(), m.engine.Library().Bookmarks
		session, _ := store.SaveOpen(ctx, open, before)
		if len(places) > 0 {
			_ = errors.Join(store.Save(ctx, places), store.SetPlace(ctx, latest.Page, latest.Offset))
		}
		return writequeue.Result{Then: func() tea.Cmd {
			m.session = cmp.Or(m.session, session)
			return nil
		}}
	})
}
