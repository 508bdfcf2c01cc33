package searchpane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/pane"
	"forage/ui/internal/widgets"
)

// nextPage is the reply to loadMore.
type nextPage struct {
	report engine.SearchReport
	err    error
}

func (p *Pane) loadMore() tea.Cmd {
	if p.search.Running() || p.more.Running() {
		return nil
	}
	previous := p.results.lastPage()
	if p.results.restored {
		return pane.Notice("These results are from your library. Press %s to search again, then %s for more.",
			againKey.Label(), moreKey.Label())
	}
	if !previous.HasMore() {
		return pane.Notice("There are no more results. Other words or providers may find some.")
	}
	e, caller := p.engine, p.caller
	p.results.moreFrom = p.results.cursor.Index
	return p.more.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		report, err := e.MoreResults(settings.AllowPrompt(ctx), caller, previous, nil)
		return nextPage{report, err}
	})
}

func (p *Pane) receiveMore(next nextPage) tea.Cmd {
	if next.err != nil {
		return pane.Fail("No more results were loaded. %w Press %s to try again.", next.err, moreKey.Label())
	}
	r := &p.results
	before, index := len(r.hits), r.cursor.Index
	r.later, r.touched = append(r.later, next.report), true
	r.relist()
	switch {
	case len(r.hits) == before && next.report.HasMore():
		return pane.Notice("The next page had nothing new. Press %s to look further.", moreKey.Label())
	case len(r.hits) == before:
		return pane.Notice("There are no more results.")
	case !p.reading && index == r.moreFrom: // unless the user has moved on meanwhile
		r.cursor.Index = before
	}
	return p.askLibrary()
}

// move takes a key or the wheel for the list. Going past the last result loads more.
func (p *Pane) move(msg tea.Msg) (cmd tea.Cmd, moved bool) {
	r := &p.results
	if widgets.PushesDown(msg) && r.cursor.Index == len(r.hits)-1 && r.lastPage().HasMore() {
		return p.loadMore(), true
	}
	moved = r.cursor.Move(msg, len(r.hits), r.visible)
	r.touched = r.touched || moved
	return nil, moved
}
