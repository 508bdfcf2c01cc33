package searchpane

import (
	"context"
	"maps"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/wire"
	"forage/settings"
	"forage/ui/internal/pane"
)

// progress is a search's report so far.
type progress struct {
	report engine.SearchReport
	done   bool
	err    error
}

// remembered is what the library knows that the pane shows.
type remembered struct {
	queries []string
	visited map[string]bool
}

// submit searches for what the box holds. A whole URL is a page to read, and no provider's business.
func (p *Pane) submit() tea.Cmd {
	query := p.box.Text()
	switch {
	case query == "":
		return nil
	case strings.Contains(query, "://") && wire.LooksLikeURL(query):
		return pane.Send(pane.GoToMsg{Pane: pane.Fetch, Input: query})
	}
	p.recall.add(query)
	return p.start(query, false)
}

func (p *Pane) start(query string, fresh bool) tea.Cmd {
	p.box.Set(query)
	p.box.Blur()
	p.reading = false
	p.results.begin(query)
	e, caller, request := p.engine, p.caller, p.picker.Request(query)
	request.Fresh = fresh
	return p.search.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		report, err := e.Search(settings.AllowPrompt(ctx), caller, request, func(report engine.SearchReport) { send(progress{report: report}) })
		report.Query = query // a search refused early has none
		return progress{report: report, done: true, err: err}
	})
}

func (p *Pane) askLibrary() tea.Cmd {
	e, urls := p.engine, p.results.urls()
	return p.lookup.Start(func(context.Context, func(tea.Msg)) tea.Msg {
		return remembered{queries: e.Library().Recent(library.Search), visited: e.Library().Visited(urls)}
	})
}

func (p *Pane) receive(msg tea.Msg) tea.Cmd {
	if reply, _ := p.lookup.Receive(msg); reply != nil {
		known := reply.(remembered)
		p.recall.addOlder(known.queries)
		maps.Copy(p.results.visited, known.visited)
		return nil
	}
	reply, next := p.search.Receive(msg)
	if reply == nil {
		return nil
	}
	update := reply.(progress)
	p.results.update(update.report, update.err)
	if !update.done {
		return next
	}
	var notice tea.Cmd
	if notes := slices.Concat(engine.Notes(update.report.Outcomes.Statuses()), update.report.Warnings); len(notes) > 0 {
		notice = pane.Notice("%s", strings.Join(notes, " "))
	}
	return tea.Batch(notice, p.askLibrary())
}

// recall steps through earlier queries as a shell does, keeping what was being typed.
type recall struct {
	// queries has the newest first.
	queries []string
	// back is how many steps back the box is; zero is the draft.
	back  int
	draft string
}

func (r *recall) add(query string) {
	r.queries = slices.Insert(slices.DeleteFunc(r.queries, func(q string) bool { return q == query }), 0, query)
	r.back = 0
}

func (r *recall) addOlder(queries []string) {
	for _, query := range queries {
		if !slices.Contains(r.queries, query) {
			r.queries = append(r.queries, query)
		}
	}
}

// step moves by one, passing over a query that the box already shows.
func (r *recall) step(by int, shown string) string {
	if r.back == 0 {
		r.draft = shown
	}
	for {
		next := r.back + by
		if next < 0 || next > len(r.queries) {
			return shown
		}
		if r.back = next; next == 0 {
			return r.draft
		}
		if query := r.queries[next-1]; query != shown {
			return query
		}
	}
}
