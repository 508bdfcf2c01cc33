package librarypane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/writequeue"
)

var (
	earlierKey = keymap.Action("library.move_up", "K", "move the pin up", "K", "shift+up")
	laterKey   = keymap.Action("library.move_down", "J", "move the pin down", "J", "shift+down")
	moveKey    = keymap.Action("library.move_to_session", "m", "move to a session", "m")
	followKey  = keymap.Action("library.follow_up", "c", "continue in Codex", "c")
)

// inPinOrder reports whether the list is the one whose order is the brief's.
func (p *Pane) inPinOrder() bool {
	return p.list.view == pinsView && p.list.query == "" && p.list.session == 0
}

// itemKeys are those that depend on what an entry is.
func (p *Pane) itemKeys(item library.Item) []keymap.Binding {
	ordered := item.Kind == library.Pin && p.inPinOrder()
	return []keymap.Binding{
		followKey.When(answerOf(item) != 0), laterKey.When(ordered), earlierKey.When(ordered),
		moveKey.When(item.Kind == library.Pin),
	}
}

// answerOf is the stored answer that an item is or was pinned from, or zero.
func answerOf(item library.Item) int64 {
	switch {
	case item.Kind == library.Answer:
		return item.ID
	case item.Pinned == library.PinnedAnswer:
		return item.Parent
	}
	return 0
}

// actOnItem handles itemKeys, and the keys that pin.
func (p *Pane) actOnItem(msg tea.KeyMsg, item library.Item) tea.Cmd {
	switch {
	case keymap.Matches(msg, keys.pin, keys.note):
		return p.pinRow(item, keymap.Matches(msg, keys.note))
	case keymap.Matches(msg, followKey) && answerOf(item) != 0:
		return pane.Send(pane.AskMsg{FollowUp: p.store.History.ReceiptOf(answerOf(item))})
	case !keymap.Matches(msg, earlierKey, laterKey, moveKey):
		return nil
	case item.Kind != library.Pin:
		return pane.Notice("Only a pin or a note can be moved. Press %s to pin this.", keys.pin.Label())
	case keymap.Matches(msg, moveKey):
		return p.moveToSession(item)
	case !p.inPinOrder():
		return pane.Notice("Pins are put in order in the Pins list. Press %s to get there.", keys.views.Label())
	case keymap.Matches(msg, earlierKey):
		return p.reorder(item, -1)
	}
	return p.reorder(item, 1)
}

// pinRow pins the selected page or answer, or edits the note of what is a pin already.
func (p *Pane) pinRow(item library.Item, withNote bool) tea.Cmd {
	switch {
	case item.Kind == library.Page:
		return p.pins.Keep(library.Item{Pinned: library.PinnedPage, URL: item.URL, Title: item.Title, Source: item.ID},
			withNote)
	case item.Kind == library.Answer:
		return p.pins.Keep(library.Item{Pinned: library.PinnedAnswer, Parent: item.ID, Title: item.Title}, withNote)
	case item.Kind != library.Pin:
		return pane.Notice("A search cannot be pinned. Press enter to open it and pin a part, or %s to add a note.",
			keys.newNote.Label())
	case !withNote:
		return pane.Notice("That is pinned. Press %s to change its note, or %s to remove it.", keys.note.Label(),
			keys.remove.Label())
	}
	return p.pins.EditNote(item, item.Note)
}

func (p *Pane) reorder(pin library.Item, step int) tea.Cmd {
	store := p.store
	return p.writes.Add(func() writequeue.Result {
		moved, err := store.Pins.Reorder(context.Background(), pin.ID, step)
		written := writequeue.Result{Err: err, Then: p.watch}
		if !moved {
			written.Notice = "It goes no further in its session. Press " + moveKey.Label() + " to move it to another."
		}
		return written
	})
}

func (p *Pane) moveToSession(pin library.Item) tea.Cmd {
	store := p.store
	return pane.Send(pane.PromptMsg{Label: "Move to the session", Submit: func(name string) tea.Cmd {
		return p.writes.Add(func() writequeue.Result {
			moved, err := store.Pins.Move(context.Background(), pin.ID, name)
			return writequeue.Result{Notice: "Moved to " + moved.Session.Name + ".", Err: err, Then: p.watch}
		})
	}})
}
