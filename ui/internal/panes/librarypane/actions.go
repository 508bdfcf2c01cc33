package librarypane

import (
	"context"
	"errors"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/providers/clean"
	"forage/ui/internal/browser"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/writequeue"
)

// act handles a list's letter keys, and the commands that have none.
func (p *Pane) act(msg tea.KeyMsg) tea.Cmd {
	selected, some := p.selected()
	entry := some && !selected.isSession()
	switch {
	case keymap.Matches(msg, keys.newSession):
		return pane.Send(pane.PromptMsg{Label: "Session name", Submit: p.resume})
	case keymap.Matches(msg, keys.resume) && p.session().Agent:
		return pane.Notice("An agent's session is resumed in the agent. Press %s to start one of your own.",
			keys.newSession.How())
	case keymap.Matches(msg, keys.resume):
		return p.resume(p.session().Name)
	case keymap.Matches(msg, keys.rename):
		return p.rename(p.session())
	case keymap.Matches(msg, keys.export, keys.save):
		return p.export(p.session(), keymap.Matches(msg, keys.save))
	case keymap.Matches(msg, keys.copy) && !entry:
		return p.copyBrief(p.session())
	case keymap.Matches(msg, undoKey):
		return p.undo()
	case keymap.Matches(msg, keys.newNote), keymap.Matches(msg, keys.note) && !entry:
		return p.pins.Keep(library.Item{Pinned: library.PinnedNote}, true)
	case keymap.Matches(msg, keys.removeAll):
		return p.erase("Delete everything in the library, pins, notes and collections too? This cannot be undone.",
			rowID{}, nil, p.engine.ClearLibrary)
	case keymap.Matches(msg, keys.remove) && some:
		return p.remove(selected)
	case keymap.Matches(msg, keys.copy, keys.browse) && entry && selected.Item.URL == "":
		return pane.Notice("That has no address. Press enter, then %s, to copy its text.", reader.CopyAllKey.How())
	case keymap.Matches(msg, keys.copy) && entry:
		return reader.Copy(selected.Item.URL, "the address")
	case keymap.Matches(msg, keys.browse) && entry:
		return reader.Browse(selected.Item.URL)
	case entry:
		return p.actOnItem(msg, selected.Item)
	}
	return nil
}

// session is the one that a key acts on: the selected one, the one whose timeline or pin is shown, or the user's own.
func (p *Pane) session() library.Session {
	selected, some := p.selected()
	switch {
	case some && selected.isSession():
		return selected.Session
	case p.wanted.session != 0:
		return p.viewed
	case some && p.list.isPins():
		return selected.Session
	}
	return p.current
}

func (p *Pane) setCurrent(session library.Session) tea.Cmd {
	p.current = session
	if session.ID == p.viewed.ID {
		p.viewed = session
	}
	return tea.Batch(p.pages.UseSession(session.ID), pane.Send(pane.SessionMsg{Name: session.Name}))
}

// resume switches to a session, starting it if it is new, and opens the page where it was left.
func (p *Pane) resume(name string) tea.Cmd {
	store := p.store
	return tea.Batch(p.pages.Save(), p.writes.Add(func() writequeue.Result {
		session, err := store.Sessions.Switch(context.Background(), name)
		notice := "Resumed " + session.Name + "."
		if session.Entries == 0 {
			notice = "What you search, read and pin now goes into " + session.Name + "."
		}
		return writequeue.Result{Notice: notice, Err: err, Then: func() tea.Cmd {
			p.viewed = session
			p.clearBox()
			p.setFocus(onList)
			return tea.Batch(p.setCurrent(session), p.want(scope{view: sessionsView, session: session.ID}), p.openPlace(session))
		}}
	}))
}

func (p *Pane) openPlace(session library.Session) tea.Cmd {
	if session.Place == 0 {
		return nil
	}
	store := p.store
	p.setFocus(onReader)
	p.shown = rowID{}
	return p.show(session.Name, func(ctx context.Context) (browser.Result, error) {
		item, err := store.History.Item(ctx, session.Place)
		if err != nil {
			return browser.Result{}, err
		}
		left := pageOf(item, "Where you left "+session.Name+" · "+copyCaption(item))
		left.Offset = session.PlaceOffset
		return left, nil
	})
}

func (p *Pane) rename(session library.Session) tea.Cmd {
	if session.ID == 0 {
		return pane.Send(pane.PromptMsg{Label: "Session name", Submit: p.resume})
	}
	store := p.store
	return pane.Send(pane.PromptMsg{Label: "Rename to", Value: session.Name, Submit: func(name string) tea.Cmd {
		return p.writes.Add(func() writequeue.Result {
			return writequeue.Result{Notice: "Renamed.", Err: store.Sessions.Rename(context.Background(), session.ID, name),
				Then: func() tea.Cmd {
					if p.viewed.ID == session.ID {
						p.viewed.Name = name
					}
					return nil
				}}
		})
	}})
}

func (p *Pane) remove(r row) tea.Cmd {
	e, store := p.engine, p.store
	if r.isSession() {
		backUp := func(ctx context.Context) (*library.Backup, error) {
			return store.History.BackUpSession(ctx, r.Session.ID)
		}
		return p.erase(fmt.Sprintf("Delete the session “%s”, with its pins and notes?", r.Session.Name), r.id(), backUp,
			func(ctx context.Context, progress func(library.Progress)) error {
				return e.DeleteSession(ctx, r.Session.ID, progress)
			})
	}
	if r.onlyKept() {
		return pane.Notice("That page belongs to a collection, which is dropped whole, under Collections.")
	}
	what := "the " + r.kind()
	if r.Item.Kind == library.Page {
		what = "every copy of the page"
	}
	if r.Item.Collection != 0 {
		what = "from the timelines, though not from its collection,"
	}
	return p.removeItems(fmt.Sprintf("Delete %s “%s”?", what, clean.Cut(r.Item.Label(), 40)), r.id(), r.items())
}

func (p *Pane) removeItems(question string, was rowID, items []int64) tea.Cmd {
	store := p.store
	backUp := func(ctx context.Context) (*library.Backup, error) { return store.History.BackUp(ctx, items...) }
	return p.erase(question, was, backUp, func(ctx context.Context, _ func(library.Progress)) (err error) {
		for _, id := range items {
			err = errors.Join(err, store.History.Delete(ctx, id))
		}
		return err
	})
}
