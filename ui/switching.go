package ui

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/ui/internal/browser"
	"forage/ui/internal/keymap"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
	"forage/ui/internal/switcher"
	"forage/ui/internal/widgets"
)

// recentEntries is how far back in the library the switcher looks for pages.
const recentEntries = 1000

// scopes says where the actions of each scope work.
var scopes = map[string]string{
	"reader": "while you read", "page": "while you read a page", "pages": "while pages are open", "list": "in a list",
	"search": "in Search", "results": "on a search's results", "fetch": "in Fetch", "codex": "in Codex",
	"library": "in the Library's lists",
}

func (a *App) openSwitcher() tea.Cmd {
	a.help = nil
	a.switcher = switcher.New(slices.Concat(a.openPageRows(), a.commandRows()))
	store := a.engine.Library()
	return a.recent.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		entries, _ := store.History.Timeline(ctx, 0, recentEntries) // the Library pane says why, if it cannot be read
		return entries
	})
}

func (a *App) toSwitcher(msg tea.Msg) tea.Cmd {
	chosen, closed := a.switcher.Update(msg)
	if closed {
		a.switcher = nil
	}
	if chosen == nil {
		return nil
	}
	return chosen.Choose()
}

// openPageRows has the page in view last, so that enter alone goes to the one before.
func (a *App) openPageRows() (rows []switcher.Row) {
	pages := a.pages.Recent()
	if window, reading := a.window(); reading && len(pages) > 0 && pages[0] == window.Page() {
		pages = append(pages[1:], pages[0])
	}
	for _, page := range pages {
		rows = append(rows, switcher.Row{Kind: switcher.OpenPage, Title: page.Title(), Detail: widgets.Address(page.URL()),
			Choose: func() tea.Cmd {
				window, shown := a.readingWindow()
				window.Show(page)
				return shown
			}})
	}
	return rows
}

func (a *App) recentPageRows(entries []library.Entry) (rows []switcher.Row) {
	listed := map[string]bool{}
	for _, page := range a.pages.Recent() {
		listed[providers.URLKey(page.URL())] = true
	}
	for _, entry := range entries {
		item, key := entry.Item, providers.URLKey(entry.Item.URL)
		if item.Kind != library.Page || listed[key] || listed[item.Key] {
			continue
		}
		listed[key] = true
		rows = append(rows, switcher.Row{Kind: switcher.RecentPage, Title: clean.Line(item.Label()),
			Detail: widgets.Address(item.URL), Choose: func() tea.Cmd {
				window, shown := a.readingWindow()
				return tea.Batch(shown, window.Open(browser.Destination{URL: item.URL, Title: item.Title}, nil))
			}})
	}
	return rows
}

// readingWindow is the window that is being read. Failing that it brings Fetch's to the front.
func (a *App) readingWindow() (*openpages.Window, tea.Cmd) {
	if window, reading := a.window(); reading {
		return window, nil
	}
	shown := a.show(pane.Fetch)
	a.fetch.Read()
	window, _ := a.window()
	return window, shown
}

// commandRows lists every action: first those that work now, in the words of the pane in front.
func (a *App) commandRows() (rows []switcher.Row) {
	listed := map[string]bool{keymap.Switcher.Name(): true, "": true}
	add := func(kind switcher.Kind, bindings []keymap.Binding, choose func(keymap.Binding) tea.Cmd) {
		for _, b := range bindings {
			if b.Works() && !listed[b.Name()] {
				listed[b.Name()] = true
				rows = append(rows, switcher.Row{
					Kind: kind, Title: b.Does(), Detail: b.Name(), Key: b.Label(), Choose: func() tea.Cmd { return choose(b) },
				})
			}
		}
	}
	add(switcher.Command, a.panes[a.front].Keys(), func(b keymap.Binding) tea.Cmd {
		return a.panes[a.front].Update(b.Press())
	})
	add(switcher.Command, appKeys(), a.run)
	add(switcher.IdleCommand, keymap.Actions(), func(b keymap.Binding) tea.Cmd {
		return pane.Notice("That does nothing here. The key for “%s” is %s, %s.", b.Does(), b.Label(), scopes[b.Scope()])
	})
	return rows
}
