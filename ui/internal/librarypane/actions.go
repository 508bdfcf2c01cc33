package librarypane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/natefinch/atomic"

	"forage/engine/library"
	"forage/providers/clean"
	"forage/settings"
	"forage/ui/internal/browser"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
)

// act carries out the list's letter keys.
func (p *Pane) act(msg tea.KeyMsg) tea.Cmd {
	selected, some := p.selected()
	entry := some && !selected.isSession()
	switch {
	case pane.Matches(msg, keys.newSession):
		return pane.Send(pane.PromptMsg{Label: "Session name", Submit: p.resume})
	case pane.Matches(msg, keys.resume) && p.session().Agent:
		return pane.Notice("An agent's session is resumed in the agent. Press n to start one of your own.")
	case pane.Matches(msg, keys.resume):
		return p.resume(p.session().Name)
	case pane.Matches(msg, keys.rename):
		return p.rename(p.session())
	case pane.Matches(msg, keys.export):
		return p.export(p.session())
	case pane.Matches(msg, keys.newNote):
		return p.pins.Keep(library.Item{Pinned: library.PinnedNote}, true)
	case pane.Matches(msg, keys.removeAll):
		return p.erase("Delete everything in the library, pins and notes too?", p.engine.ClearLibraryContext)
	case pane.Matches(msg, keys.remove) && some:
		return p.remove(selected)
	case pane.Matches(msg, keys.pin, keys.note) && entry:
		return p.pinRow(selected.Item, pane.Matches(msg, keys.note))
	case pane.Matches(msg, keys.copy, keys.browse) && entry && selected.Item.URL == "":
		return pane.Notice("That has no address. Press enter, then Y, to copy its text.")
	case pane.Matches(msg, keys.copy) && entry:
		return reader.Copy(selected.Item.URL, "the address")
	case pane.Matches(msg, keys.browse) && entry:
		return reader.Browse(selected.Item.URL)
	}
	return nil
}

// pinRow pins the selected page or answer, or edits the note of what is a pin already.
func (p *Pane) pinRow(item library.Item, withNote bool) tea.Cmd {
	switch {
	case item.Kind == library.Page:
		return p.pins.Keep(library.Item{Pinned: library.PinnedPage, URL: item.URL, Title: item.Title, Source: item.ID}, withNote)
	case item.Kind == library.Answer:
		return p.pins.Keep(library.Item{Pinned: library.PinnedAnswer, Parent: item.ID, Title: item.Title}, withNote)
	case item.Kind != library.Pin:
		return pane.Notice("A search cannot be pinned. Press enter to open it and pin a part, or %s to add a note.", keys.newNote.Label())
	case !withNote:
		return pane.Notice("That is pinned. Press %s to change its note, or %s to remove it.", keys.note.Label(), keys.remove.Label())
	}
	return p.pins.EditNote(item, item.Note)
}

// session is the one that a key acts on: the selected one, the one whose timeline is shown, or the person's own.
func (p *Pane) session() library.Session {
	if selected, some := p.selected(); some && selected.isSession() {
		return selected.Session
	}
	if p.wanted.session != 0 {
		return p.viewed
	}
	return p.current
}

func (p *Pane) setCurrent(session library.Session) tea.Cmd {
	if p.current = session; session.ID == p.viewed.ID {
		p.viewed = session
	}
	return pane.Send(pane.SessionMsg{Name: session.Name})
}

// resume switches to a session, starting it if it is new, and opens the page where it was left.
func (p *Pane) resume(name string) tea.Cmd {
	store := p.store
	return tea.Batch(p.pages.Save(), p.writes.Add(func() pane.Written {
		session, err := store.SwitchContext(context.Background(), name)
		notice := "Resumed " + session.Name + "."
		if session.Entries == 0 {
			notice = "What you search, read and pin now goes into " + session.Name + "."
		}
		return pane.Written{Notice: notice, Err: err, Then: func() tea.Cmd {
			p.viewed = session
			p.box.Set("")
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
	return p.show(session.Name, func(ctx context.Context) (browser.Page, error) {
		item, err := store.ItemContext(ctx, session.Place)
		if err != nil {
			return browser.Page{}, err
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
		return p.writes.Add(func() pane.Written {
			return pane.Written{Notice: "Renamed.", Err: store.RenameContext(context.Background(), session.ID, name), Then: func() tea.Cmd {
				if p.viewed.ID == session.ID {
					p.viewed.Name = name
				}
				return nil
			}}
		})
	}})
}

func (p *Pane) remove(r row) tea.Cmd {
	store := p.store
	if r.isSession() {
		return p.erase(fmt.Sprintf("Delete the session “%s”, with its pins and notes?", r.Session.Name), func(ctx context.Context, progress func(library.Progress)) error {
			return store.DeleteSessionContext(ctx, r.Session.ID, progress)
		})
	}
	what := "the " + r.kind()
	if r.Item.Kind == library.Page {
		what = "every copy of the page"
	}
	return p.erase(fmt.Sprintf("Delete %s “%s”?", what, clean.Cut(r.Item.Label(), 40)), func(ctx context.Context, _ func(library.Progress)) (err error) {
		for _, id := range r.items() {
			err = errors.Join(err, store.DeleteContext(ctx, id))
		}
		return err
	})
}

func (p *Pane) export(session library.Session) tea.Cmd {
	store := p.store
	suggested := strings.NewReplacer(" ", "-", "/", "-", `\`, "-", ":", "-").Replace(session.Name) + ".md"
	return pane.Send(pane.PromptMsg{Label: "Export as (.md or .json)", Value: suggested, Submit: func(typed string) tea.Cmd {
		return func() tea.Msg {
			path := settings.ExpandHome(strings.Trim(typed, `"'`))
			if file, err := os.Stat(path); path == "" || err == nil && file.IsDir() {
				path = filepath.Join(path, suggested)
			}
			save := func() tea.Msg { return exportTo(store, session, path) }
			if _, err := os.Stat(path); err != nil {
				return save()
			}
			return pane.ConfirmMsg{Question: filepath.Base(path) + " exists. Replace it?", Yes: func() tea.Cmd { return save }}
		}
	}})
}

func exportTo(store *library.Store, session library.Session, path string) pane.NoticeMsg {
	export := store.WriteMarkdown
	if strings.EqualFold(filepath.Ext(path), ".json") {
		export = store.WriteJSON
	}
	if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, os.ErrNotExist) {
		return pane.Failure(fmt.Errorf("Not exported: there is no folder %s. Press e to try another path.", filepath.Dir(path)))
	}
	text, out := io.Pipe()
	defer text.Close()
	go func() { out.CloseWithError(export(context.Background(), out, session)) }()
	if err := atomic.WriteFile(path, text); err != nil {
		return pane.Failure(fmt.Errorf("Not exported (%w). Press e to try another path.", err))
	}
	absolute, _ := filepath.Abs(path)
	return pane.NoticeMsg{Text: "Exported " + session.Name + " to " + settings.ShortPath(absolute)}
}
