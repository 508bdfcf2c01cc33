package librarypane

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/ui/internal/pane"
	"forage/ui/internal/pins"
	"forage/ui/internal/widgets"
	"forage/ui/internal/writequeue"
)

// erasure is a deletion under way.
type erasure struct {
	stop     context.CancelFunc
	progress atomic.Pointer[library.Progress]
}

func (e *erasure) status() string {
	text := "Erasing the text from the file…"
	if progress := e.progress.Load(); progress != nil {
		text = progress.String() + " · esc stops"
	}
	return widgets.Spinner() + " " + text
}

// erase asks, then deletes. What backUp saves first can be restored; it is nil for a deletion that is final.
func (p *Pane) erase(
	question string, was rowID, backUp func(context.Context) (*library.Backup, error),
	do func(context.Context, func(library.Progress)) error,
) tea.Cmd {
	return pane.Send(pane.ConfirmMsg{Question: question, Yes: func() tea.Cmd {
		ctx, stop := context.WithCancel(context.Background())
		e := &erasure{stop: stop}
		p.erasing = append(p.erasing, e)
		var backup *library.Backup
		over := func() tea.Cmd {
			stop()
			p.erasing = p.erasing[1:]
			if backup != nil {
				p.remember(deletion{backup, was})
			} else if backUp == nil {
				p.deleted = nil
			}
			return pane.Send(pins.ChangedMsg{})
		}
		undo := ""
		if backUp != nil {
			undo = " Press " + undoKey.How() + " to undo."
		}
		return p.writes.Add(func() writequeue.Result {
			if backUp != nil {
				saved, err := backUp(ctx)
				if err != nil {
					return writequeue.Result{Err: err, Otherwise: over}
				}
				backup = saved
			}
			err := do(ctx, func(progress library.Progress) { e.progress.Store(&progress) })
			if errors.Is(err, context.Canceled) {
				return writequeue.Result{Notice: "Stopped. What was deleted so far stays deleted." + undo, Then: over}
			}
			return writequeue.Result{Notice: "Deleted." + undo, Err: err, Then: over, Otherwise: over}
		})
	}})
}

// canStopErasing reports whether a deletion has run long enough to show its progress.
func (p *Pane) canStopErasing() bool {
	return len(p.erasing) > 0 && p.erasing[0].progress.Load() != nil
}

// Quit is called when the app has closed. A deletion that was just confirmed gets a moment to finish.
func (p *Pane) Quit() {
	p.crawls.task.Cancel()
	p.crawls.queue = nil
	p.indexer.task.Cancel()
	for _, e := range p.erasing {
		time.AfterFunc(3*time.Second, e.stop)
	}
}
