package ui

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/ui/internal/browser"
	"forage/ui/internal/intent"
	"forage/ui/internal/keymap"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
	"forage/ui/internal/switcher"
	"forage/ui/internal/widgets"
)

const (
	// recentEntries is how far back in the library the switcher looks for pages.
	recentEntries  = 1000
	listedSymbols  = 12
	listedSessions = 100
)

// scopes says where the actions of each scope work.
var scopes = map[string]string{
	"reader": "while you read", "page": "while you read a page", "pages": "while pages are open", "list": "in a list",
	"search": "in Search", "results": "on a search's results", "fetch": "in Fetch", "codex": "in Codex",
	"library": "in the Library's lists",
}

func (a *App) openSwitcher() tea.Cmd {
	a.help = nil
	a.switcher = switcher.New(slices.Concat(a.openPageRows(), a.commandRows()), a.lookUp)
	store, known := a.engine.Library(), a.symbols
	return a.places.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		entries, _ := store.History.RecentPages(ctx, recentEntries) // the Library pane says why, if it cannot be read
		send(entries)
		sessions, _ := store.Sessions.List(ctx, listedSessions)
		send(sessions)
		symbols, _ := store.Collections.Symbols(ctx, known)
		return symbols
	})
}

// takePlaces gives the switcher what the library has, as it comes.
func (a *App) takePlaces(msg tea.Msg) tea.Cmd {
	reply, next := a.places.Receive(msg)
	entries, _ := reply.([]library.Entry)
	sessions, _ := reply.([]library.Session)
	if symbols, ok := reply.(*library.Symbols); ok {
		a.symbols = symbols
	}
	if reply != nil && a.switcher != nil {
		a.switcher.Add(append(a.recentPageRows(entries), a.sessionRows(sessions)...))
	}
	return next
}

// lookUp gives the rows for a typed address, or for the symbols that words may be and a search for them.
func (a *App) lookUp(typed string) (rows []switcher.Row) {
	meant := intent.Of(a.engine, typed)
	if meant.Opens() {
		return []switcher.Row{{Kind: switcher.Address, Title: meant.Does(""), Choose: meant.Open}}
	}
	for _, symbol := range a.symbols.Match(meant.Text, listedSymbols) {
		rows = append(rows, a.symbolRow(symbol))
	}
	return append(rows, switcher.Row{Kind: switcher.Words, Title: "search the web for “" + meant.Text + "”",
		Choose: func() tea.Cmd { return pane.Send(pane.GoToMsg{Pane: pane.Search, Input: typed}) }})
}

// symbolRow jumps as a link does from the page being read, so that going back returns there.
func (a *App) symbolRow(symbol library.Symbol) switcher.Row {
	to := browser.Destination{URL: symbol.URL, Offset: symbol.Offset, Marked: true}
	row := a.pageRow(switcher.Symbol, symbol.Name, to)
	// A page in Codex would follow the link through Codex, and no link leads to a file.
	if window, reading := a.window(); reading && a.front != pane.Codex && !providers.IsFileURL(to.URL) &&
		strings.HasPrefix(window.Page().Address(), "http") {
		row.Choose = func() tea.Cmd { return window.Page().Go(to) }
	}
	return row
}

func (a *App) sessionRows(sessions []library.Session) (rows []switcher.Row) {
	for _, session := range sessions {
		if name := clean.Line(session.Name); !session.Agent && name != a.session {
			rows = append(rows, switcher.Row{
				Kind: switcher.Session, Title: name, Synonyms: "switch resume session", Choose: func() tea.Cmd {
					return tea.Batch(a.show(pane.Library), a.library.Update(pane.ResumeMsg{Session: session.Name}))
				},
			})
		}
	}
	return rows
}

func (a *App) pageRow(kind switcher.Kind, title string, to browser.Destination) switcher.Row {
	page := providers.WithoutPlace(to.URL)
	return switcher.Row{Kind: kind, Title: clean.Line(title), Detail: widgets.Address(page), Choose: func() tea.Cmd {
		window, shown := a.readingWindow()
		return tea.Batch(shown, window.Open(to, nil))
	}}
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
		rows = append(rows, a.pageRow(switcher.RecentPage, item.Label(),
			browser.Destination{URL: item.URL, Title: item.Title}))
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
					Kind: kind, Title: b.Does(), Detail: b.Name(), Key: b.Label(), Synonyms: synonyms[b.Name()],
					Choose: func() tea.Cmd { return choose(b) },
				})
			}
		}
	}
	add(switcher.Command, a.panes[a.front].Keys(), func(b keymap.Binding) tea.Cmd {
		return a.panes[a.front].Update(b.Press())
	})
	add(switcher.Command, appKeys(), a.run)
	var idle []keymap.Binding
	for _, b := range keymap.Actions() {
		idle = append(idle, b.Described(b.Does()+" ("+scopes[b.Scope()]+")"))
	}
	add(switcher.IdleCommand, idle, func(b keymap.Binding) tea.Cmd {
		return pane.Notice("That does nothing here. It works %s.", scopes[b.Scope()])
	})
	return rows
}
