package librarypane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/ui/internal/pane"
)

// indexer has the model read the library in the background.
type indexer struct {
	task pane.Task
	// latest is zero while there is nothing to read.
	latest library.Indexing
}

func (x *indexer) isReading() bool { return x.latest.Total > 0 }

// timeLeftFrom is the width from which the tab bar has room for the time left.
const timeLeftFrom = 90

func (x *indexer) activity(width int) string {
	switch {
	case !x.isReading():
		return ""
	case width < timeLeftFrom:
		return "indexing " + x.latest.Share()
	}
	return "indexing " + x.latest.String()
}

// startIndexing begins anew, with the openings of any new pages.
func (p *Pane) startIndexing() tea.Cmd {
	e := p.engine
	p.indexer.latest = library.Indexing{}
	return p.indexer.task.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		e.IndexInBackground(ctx, func(progress library.Indexing) { send(progress) })
		return nil
	})
}

// takeIndexing searches again as more is read, but leaves good matches still until the end.
func (p *Pane) takeIndexing(progress library.Indexing) tea.Cmd {
	p.indexer.latest = progress
	rows := p.list.rows
	hasGoodMatch := len(rows) > 0 && (!rows[0].Partial || rows[0].Closest && !rows[0].Weak)
	if p.wanted.query == "" || p.indexer.isReading() && hasGoodMatch {
		return nil
	}
	return p.watch()
}
