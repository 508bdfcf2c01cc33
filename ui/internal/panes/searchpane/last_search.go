package searchpane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/providers"
)

// lastSearch is the session's latest search as the library has it, or nil if that found nothing.
// A report with no outcome is a search of the library itself, whose results are never stored.
func lastSearch(ctx context.Context, e *engine.Engine) *engine.SearchReport {
	var report engine.SearchReport
	for _, item := range e.Library().Bookmarks.LastSearch(ctx) {
		if len(item.Results) > 0 || item.Provider == libraryProvider {
			report.Query = item.Title
		}
		if len(item.Results) > 0 {
			report.Outcomes = append(report.Outcomes, engine.Outcome[providers.Results]{
				Status: engine.Status{Provider: item.Provider, Done: true, StoredAt: item.StoredAt},
				Value:  providers.Results{Hits: item.Results},
			})
		}
	}
	if report.Query == "" {
		return nil
	}
	return &report
}

// restoreResults lists the last search's results, if there was one. Nothing leaves this machine.
func (p *Pane) restoreResults() (cmd tea.Cmd) {
	last := p.start.last
	switch {
	case last == nil:
		return nil
	case len(last.Outcomes) == 0:
		cmd = p.startSearch(engine.SearchRequest{Query: last.Query, Providers: []string{libraryProvider}})
	default:
		p.begin(last.Query)
		p.results.report, p.results.restored = *last, true
		p.results.relist()
		cmd = p.askLibrary()
	}
	p.results.readAhead = true
	return cmd
}

// carryOn reads the page in the window, with the last search's results behind it.
func (p *Pane) carryOn() (cmd tea.Cmd) {
	if !p.results.started {
		cmd = p.restoreResults()
	}
	p.box.Blur()
	p.reading = true
	return cmd
}

// leaveSession drops the results, which belong to the session that was left.
func (p *Pane) leaveSession() {
	p.begin("")
	p.results.started = false
	p.start.offers, p.start.last, p.start.switched = nil, nil, true
	p.box.Focus()
}
