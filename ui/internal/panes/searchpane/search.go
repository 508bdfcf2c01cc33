package searchpane

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/intent"
	"forage/ui/internal/pane"
)

// progress is a search's report so far.
type progress struct {
	report engine.SearchReport
	done   bool
	err    error
}

func (p *Pane) typed() intent.Intent { return intent.Of(p.engine, p.box.Text()) }

// submit searches for the words in the box. An address is opened in Fetch, and is not sent to a search provider.
func (p *Pane) submit() tea.Cmd {
	typed := p.typed()
	switch {
	case typed.Kind == intent.Nothing:
		return nil
	case typed.Err != nil:
		return typed.Open()
	case typed.Opens():
		p.box.Edit(intent.AsWords(p.engine, p.results.report.Query))
		return typed.Open()
	}
	p.box.Remember(p.box.Text())
	return p.startSearch(p.picker.Request(typed.Text))
}

// begin clears the way for a search's results.
func (p *Pane) begin(query string) {
	p.box.Set(intent.AsWords(p.engine, query))
	p.box.Blur()
	p.reading = false
	p.results.begin(query)
	p.search.Cancel()
	p.more.Cancel()
	p.ahead.Cancel()
}

func (p *Pane) searchAgain() tea.Cmd {
	request := p.picker.Request(p.results.report.Query)
	request.Fresh = true
	return p.startSearch(request)
}

func (p *Pane) startSearch(request engine.SearchRequest) tea.Cmd {
	e, caller, query := p.engine, p.caller, request.Query
	p.begin(query)
	return p.search.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		report, err := e.Search(settings.AllowPrompt(ctx), caller, request, func(report engine.SearchReport) {
			send(progress{report: report})
		})
		report, err = withLibraryMatches(ctx, e, caller, request, report, err)
		report.Query = query // a search refused early has none
		return progress{report: report, done: true, err: err}
	})
}

// inLibrary says of each URL whether the library has its page, and whether that is because someone read it.
type inLibrary struct{ stored, read map[string]bool }

func (p *Pane) askLibrary() tea.Cmd {
	e, urls := p.engine, p.results.urls()
	return p.lookup.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		found := inLibrary{stored: map[string]bool{}, read: e.Library().History.Visited(ctx, urls)}
		for _, url := range urls {
			if found.read[url] {
				found.stored[url] = true
			} else {
				_, found.stored[url] = storedPage(ctx, e.Library(), url) // a collection may have it
			}
		}
		return found
	})
}

func (p *Pane) receive(msg tea.Msg) tea.Cmd {
	if reply, _ := p.lookup.Receive(msg); reply != nil {
		p.results.takeStored(reply.(inLibrary))
		return p.readAhead()
	}
	if reply, _ := p.ahead.Receive(msg); reply != nil {
		return p.askLibrary()
	}
	if reply, _ := p.more.Receive(msg); reply != nil {
		return p.receiveMore(reply.(nextPage))
	}
	reply, next := p.search.Receive(msg)
	if reply == nil {
		return nil
	}
	update := reply.(progress)
	p.results.report, p.results.err = update.report, update.err
	p.results.relist()
	if !update.done {
		return next
	}
	var notice tea.Cmd
	notes := update.report.Warnings
	if !p.reading { // under a page, they would seem to be about it
		notes = slices.Concat(engine.Notes(update.report.Outcomes.Statuses()), notes)
	}
	if len(notes) > 0 {
		notice = pane.Notice("%s", strings.Join(notes, " "))
	}
	return tea.Batch(notice, p.askLibrary())
}
