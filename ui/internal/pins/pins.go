// Package pins keeps what the user pins or notes, in any pane.
package pins

import (
	"cmp"
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/export"
	"forage/engine/library"
	"forage/providers/wire"
	"forage/ui/internal/pane"
	"forage/ui/internal/writequeue"
)

// Service writes pins to the library. What was typed is offered again if it cannot be saved.
type Service struct {
	engine *engine.Engine
	writes *writequeue.Queue
	// kept lists the pins made or changed since the app started.
	kept []int64
}

// ChangedMsg says that pins were made, changed, deleted or restored.
type ChangedMsg struct {
	// Pin is the one that was made or changed, or zero.
	Pin int64
}

func New(e *engine.Engine, writes *writequeue.Queue) *Service {
	return &Service{engine: e, writes: writes}
}

func (s *Service) Pin(msg pane.PinMsg) tea.Cmd {
	pin := library.Item{
		Pinned: library.PinKind(msg.Kind), URL: msg.URL, Title: msg.Title, Audience: msg.Audience, SourceCopy: msg.Stored,
		Offset: msg.Offset,
	}
	pin.Text = msg.Text
	return s.keep(pin, func(pin *library.Item) {
		pin.Parent = msg.Answer.ItemID(context.Background())
		if msg.Locate != nil {
			pin.Place = msg.Locate()
		}
	}, msg.WithNote)
}

// Keep pins an item, first asking for a note if one is wanted.
func (s *Service) Keep(pin library.Item, withNote bool) tea.Cmd {
	return s.keep(pin, func(*library.Item) {}, withNote)
}

// keep takes complete, which fills in off the update loop what is slow to find.
func (s *Service) keep(pin library.Item, complete func(*library.Item), withNote bool) tea.Cmd {
	if !withNote {
		return s.save(pin, complete)
	}
	return askForNote(pin.Note, func(note string) tea.Cmd {
		pin.Note = note
		return s.save(pin, complete)
	})
}

func askForNote(draft string, submit func(string) tea.Cmd) tea.Cmd {
	return pane.Send(pane.PromptMsg{Label: "Note", Value: draft, Multiline: true, SubmitOnQuit: true, Submit: submit})
}

func (s *Service) save(pin library.Item, complete func(*library.Item)) tea.Cmd {
	e, again := s.engine, func() tea.Cmd { return s.keep(pin, complete, true) }
	if pin.Note == "" {
		again = nil
	}
	return s.writes.Add(func() writequeue.Result {
		pin := pin
		complete(&pin)
		entry, err := e.Pin(pin)
		if err != nil {
			return writequeue.Result{Err: fmt.Errorf("Not kept. %w", err), Otherwise: again}
		}
		what := "Pinned the " + string(pin.Pinned)
		if pin.Pinned == library.PinnedNote {
			what = "Kept the note"
		} else if pin.Note != "" {
			what += " and your note"
		}
		return writequeue.Result{Notice: what + " in " + entry.Session.Name + ".", Then: s.changed(entry.Item.ID)}
	})
}

// EditNote asks for a pin's new note, starting from a draft. An edit that another process makes meanwhile is kept too.
func (s *Service) EditNote(pin library.Item, draft string) tea.Cmd {
	store := s.engine.Library()
	return askForNote(draft, func(note string) tea.Cmd {
		if cmp.Or(note, pin.URL, pin.Title) == "" {
			return pane.Notice("A note cannot be empty. Delete it instead.")
		}
		again := func() tea.Cmd { return s.EditNote(pin, note) }
		return s.writes.Add(func() writequeue.Result {
			merged, err := store.Pins.EditNote(context.Background(), pin.ID, pin.Note, note)
			notice, id := "Saved the note.", pin.ID
			if merged && err == nil {
				notice = "The note was changed elsewhere meanwhile, so it now has both texts."
			} else if err != nil && wire.AsError(err).Kind == wire.NotFound && note != "" {
				var kept library.Entry
				kept, err = s.engine.Pin(library.Item{Pinned: library.PinnedNote, Note: note})
				notice, id = "That was deleted elsewhere meanwhile, so your text is kept as a new note.", kept.Item.ID
			}
			return writequeue.Result{Notice: notice, Err: err, Then: s.changed(id), Otherwise: again}
		})
	})
}

func (s *Service) changed(id int64) func() tea.Cmd {
	return func() tea.Cmd {
		s.kept = append(s.kept, id)
		return pane.Send(ChangedMsg{id})
	}
}

// Brief is a cited brief of what was pinned since the app started, or "". The queue must have drained.
func (s *Service) Brief() (brief string) {
	if len(s.kept) > 0 {
		brief, _ = export.Message(context.Background(), s.engine.Library().History, s.kept)
	}
	return brief
}
