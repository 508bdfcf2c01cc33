package librarypane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/pins"
	"forage/ui/internal/writequeue"
)

// maxUndo is how many deletions can be undone, the latest first, until the app is quit.
const maxUndo = 10

var undoKey = keymap.Action("library.undo", "U", "undo the deletion", "U")

// deletion is what can be restored, and the row that it was.
type deletion struct {
	backup *library.Backup
	row    rowID
}

func (d deletion) was(r row) bool { return r.Item.ID == d.row.item && r.id().session == d.row.session }

func (p *Pane) remember(d deletion) {
	p.deleted = append(p.deleted[max(len(p.deleted)+1-maxUndo, 0):], d)
}

func (p *Pane) undo() tea.Cmd {
	if len(p.deleted) == 0 {
		return pane.Notice("There is no deletion to undo.")
	}
	store, last := p.store, p.deleted[len(p.deleted)-1]
	p.deleted = p.deleted[:len(p.deleted)-1]
	notice := "Restored."
	if last.backup.Partial {
		notice = "Restored, but for the oldest pages, which were too many to hold."
	}
	return p.writes.Add(func() writequeue.Result {
		return writequeue.Result{
			Notice: notice, Err: store.History.Restore(context.Background(), last.backup),
			Then: func() tea.Cmd {
				p.toSelect = last.was
				return pane.Send(pins.ChangedMsg{Pin: last.row.item})
			},
			Otherwise: func() tea.Cmd {
				p.remember(last)
				return nil
			},
		}
	})
}
