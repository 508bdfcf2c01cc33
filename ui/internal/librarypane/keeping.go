package librarypane

import (
	"cmp"
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/providers/wire"
	"forage/ui/internal/pane"
)

// placeRest is how often a reader's place is saved while it moves.
const placeRest = time.Second

// keeper runs the pane's writes in the order that they were asked for, and sees them through even if the app is quit.
type keeper struct {
	// last is closed when the latest write is over.
	last    chan struct{}
	erasing int

	place *place
	// pinned belongs to the writes, which run one at a time.
	pinned []int64
}

type place struct {
	page   library.Item
	offset int
}

type placeRestedMsg struct{}

// doneMsg is the end of a write.
type doneMsg struct {
	notice string
	err    error
	erased bool
	// then, if set, runs in the update loop after a success.
	then func() tea.Cmd
	// again, if set, follows a failure, so that what was typed is not lost.
	again tea.Cmd
}

func (k *keeper) write(do func() doneMsg) tea.Cmd {
	before, over := k.last, make(chan struct{})
	k.last = over
	var result doneMsg
	// A command might never be run, if the next key quits.
	go func() {
		defer close(over)
		defer func() {
			if cause := recover(); cause != nil {
				result.err = fmt.Errorf("Not saved. %w", wire.Bug(cause))
			}
		}()
		if before != nil {
			<-before
		}
		result = do()
	}()
	return func() tea.Msg {
		<-over
		return result
	}
}

func (p *Pane) done(msg doneMsg) tea.Cmd {
	var cmds []tea.Cmd
	if msg.erased {
		p.keeper.erasing--
		p.shown = rowID{}
		cmds = append(cmds, p.watch())
	}
	if msg.err != nil {
		return tea.Batch(append(cmds, pane.Send(pane.Failure(msg.err)), msg.again)...)
	}
	if msg.notice != "" {
		cmds = append(cmds, pane.Send(pane.NoticeMsg{Text: msg.notice}))
	}
	if msg.then != nil {
		cmds = append(cmds, msg.then())
	}
	return tea.Batch(cmds...)
}

// Finish runs after the app has closed. It saves what is pending, and returns a cited brief of
// what was pinned in this visit.
func (p *Pane) Finish() (brief string) {
	p.watching.Cancel()
	if p.savePlace(); p.keeper.last != nil {
		<-p.keeper.last
	}
	if len(p.keeper.pinned) > 0 {
		brief, _ = p.store.Message(p.keeper.pinned)
	}
	return brief
}

func (p *Pane) notePlace(page library.Item, offset int) tea.Cmd {
	waiting := p.keeper.place != nil
	if p.keeper.place = (&place{page, offset}); waiting {
		return nil
	}
	return tea.Tick(placeRest, func(time.Time) tea.Msg { return placeRestedMsg{} })
}

func (p *Pane) savePlace() tea.Cmd {
	at, store := p.keeper.place, p.store
	if p.keeper.place = nil; at == nil {
		return nil
	}
	return p.keeper.write(func() doneMsg {
		_ = store.SetPlace(at.page, at.offset) // the fetch has already warned of a library in trouble
		return doneMsg{}
	})
}

// pin takes a request from any pane.
func (p *Pane) pin(msg pane.PinMsg) tea.Cmd {
	pin := library.Item{Pinned: library.PinKind(msg.Kind), URL: msg.URL, Title: msg.Title, Offset: msg.Offset, Body: library.Body{Text: msg.Text}}
	// The reader here may hold an older copy than the latest.
	if page := p.source().page; p.front && page.URL == msg.URL {
		pin.Source = page.ID
	}
	return p.askToKeep(pin, msg.WithNote)
}

func (p *Pane) askToKeep(pin library.Item, withNote bool) tea.Cmd {
	if !withNote {
		return p.keep(pin)
	}
	return askForNote(pin.Note, func(note string) tea.Cmd {
		pin.Note = note
		return p.keep(pin)
	})
}

func askForNote(draft string, submit func(string) tea.Cmd) tea.Cmd {
	return pane.Send(pane.PromptMsg{Label: "Note", Value: draft, Precious: true, Submit: submit})
}

func (p *Pane) keep(pin library.Item) tea.Cmd {
	e, k := p.engine, &p.keeper
	var again tea.Cmd
	if pin.Note != "" {
		again = p.askToKeep(pin, true)
	}
	return k.write(func() doneMsg {
		if pin.Pinned == library.PinnedAnswer && pin.ID != 0 {
			answer, err := e.Library().Item(pin.ID)
			if err != nil {
				return doneMsg{err: err, again: again}
			}
			pin.Text, pin.Results = answer.Text, answer.Results
		}
		entry, err := e.Pin(pin)
		if err != nil {
			return doneMsg{err: fmt.Errorf("Not kept. %w", err), again: again}
		}
		k.pinned = append(k.pinned, entry.Item.ID)
		what := "Pinned the " + string(pin.Pinned)
		if pin.Pinned == library.PinnedNote {
			what = "Kept the note"
		} else if pin.Note != "" {
			what += " and your note"
		}
		return doneMsg{notice: what + " in " + entry.Session.Name + "."}
	})
}

// pinRow pins the selected page or answer, or edits the note of what is a pin already.
func (p *Pane) pinRow(item library.Item, withNote bool) tea.Cmd {
	switch {
	case item.Kind == library.Page:
		return p.askToKeep(library.Item{Pinned: library.PinnedPage, URL: item.URL, Title: item.Title, Source: item.ID}, withNote)
	case item.Kind == library.Answer:
		return p.askToKeep(library.Item{Pinned: library.PinnedAnswer, ID: item.ID, Title: item.Title}, withNote)
	case item.Kind != library.Pin:
		return pane.Notice("A search cannot be pinned. Press enter to open it and pin a part, or a to add a note.")
	case !withNote:
		return pane.Notice("That is pinned. Press P to change its note, or d to remove it.")
	}
	return p.editNote(item, item.Note)
}

func (p *Pane) editNote(item library.Item, draft string) tea.Cmd {
	store, k := p.store, &p.keeper
	return askForNote(draft, func(note string) tea.Cmd {
		if cmp.Or(note, item.URL, item.Title) == "" {
			return pane.Notice("A note cannot be empty. Press d to delete it.")
		}
		again := p.editNote(item, note)
		return k.write(func() doneMsg {
			k.pinned = append(k.pinned, item.ID)
			return doneMsg{notice: "Saved the note.", err: store.Annotate(item.ID, note), again: again, then: func() tea.Cmd {
				p.shown = rowID{}
				return p.watch()
			}}
		})
	})
}
