package searchpane

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"forage/engine"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/ui/internal/browser"
	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// readAheadCount is how many results are fetched unasked, if the settings allow it.
const readAheadCount = 3

// previewed says which result the window was last given, and for which search.
type previewed struct {
	url, query string
	// stored says that the library was known to have the page.
	stored bool
}

// preview puts the selected result beside the list if it is open or in the library. It never fetches.
func (p *Pane) preview() tea.Cmd {
	hit, selected := p.results.selected()
	if _, _, sideBySide := widgets.Split(p.width); !sideBySide || !selected || p.reading {
		p.previewed = previewed{}
		return nil
	}
	wanted := previewed{hit.URL, p.results.report.Query, p.results.stored[hit.URL]}
	if wanted == p.previewed {
		return nil
	}
	p.previewed = wanted
	if p.window.ShowOpen(hit.URL) || !wanted.stored {
		return nil
	}
	to, store := browser.Destination{URL: hit.URL, Title: hit.Title, Query: wanted.query, Quiet: true}, p.engine.Library()
	to.Job = func(ctx context.Context, _ func(browser.Result)) (browser.Result, error) {
		item, found := storedPage(ctx, store, to.URL)
		if !found {
			return browser.Result{}, nil
		}
		stored := browser.StoredPage(item, to.Title, "From your library · copy made "+widgets.Age(item.StoredAt))
		stored.Locate(to)
		return stored, nil
	}
	return p.window.Preview(to, nil)
}

func storedPage(ctx context.Context, store library.Services, url string) (library.Item, bool) {
	return store.History.Recall(ctx, library.Page, providers.URLKey(url), func(library.Item) bool { return true })
}

// showsPage reports whether the reader's side has the window, not what the providers said of the selected result.
func (p *Pane) showsPage() bool {
	hit, _ := p.results.selected()
	return p.reading || p.window.IsAt(hit.URL)
}

type readAheadMsg struct{}

// readAhead puts the top results in the library, once for each search, if the settings say so.
func (p *Pane) readAhead() tea.Cmd {
	if p.results.readAhead || p.search.Running() || len(p.results.hits) == 0 {
		return nil
	}
	p.results.readAhead = true
	e, caller, hits := p.engine, p.caller, slices.Clone(p.results.hits)
	return p.ahead.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		// Without history there is nowhere to keep them.
		if config, err := e.Env().Load(); err == nil && config.ReadAhead && config.History {
			// a page says why it fails when it is chosen
			_, _ = e.ReadResults(ctx, caller, hits, engine.ReadRequest{Count: readAheadCount}, nil)
		}
		return readAheadMsg{}
	})
}

// summary is all that the providers said of the selected result.
func (p *Pane) summary(width int) string {
	hit, _ := p.results.selected()
	innerWidth, _ := widgets.Inside(width, p.height)
	measure := min(innerWidth-2, 90)
	lines := []string{""}
	add := func(text string, style lipgloss.Style) {
		lines = append(lines, widgets.Paragraph(clean.Cut(text, 4000), measure, " ", style)...)
	}
	add(hit.Title, theme.Selected)
	add(hit.URL, theme.Link)
	add(widgets.Joined("Found by "+strings.Join(hit.Providers, ", "), shortDate(hit.PublishedAt)), theme.Muted)
	if hit.Snippet != "" {
		add("\n"+strings.ReplaceAll(hit.Snippet, "\t", " "), theme.Plain)
	}
	lines = append(lines, "")
	next := keymap.Enabled([]keymap.Binding{
		readKey, passagesKey.Described("read the top results for their best passages"), pinKey, outsideKey,
	})
	for _, line := range widgets.KeyTable(next, measure) {
		lines = append(lines, " "+line)
	}
	return widgets.Box{Title: "Preview", Width: width, Height: p.underStrip()}.Render(strings.Join(lines, "\n"))
}
