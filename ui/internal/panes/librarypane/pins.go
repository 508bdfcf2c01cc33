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
	moveKey   = keymap.Command("library.move_to_session", "move the pin to another session")
	followKey = keymap.Action("library.follow_up", "a", "follow up", "a")
)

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

// actOnItem handles the keys that depend on what an item is.
func (p *Pane) actOnItem(msg tea.KeyMsg, item library.Item) tea.Cmd {
	switch {
	case keymap.Matches(msg, keys.pin, keys.note):
		return p.pinRow(item, keymap.Matches(msg, keys.note))
	case keymap.Matches(msg, followKey) && answerOf(item) != 0:
		return pane.Send(pane.AskMsg{FollowUp: p.store.History.ReceiptOf(answerOf(item))})
	case keymap.Matches(msg, earlierKey, laterKey):
		return pane.Notice("Pins are put in order in the brief.")
	case keymap.Matches(msg, moveKey) && item.Kind == library.Pin:
		return p.moveToSession(item)
	}
	return nil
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
			keys.newNote.How())
	case !withNote:
		return pane.Notice("That is pinned. Press %s to change its note, or %s to remove it.", keys.note.Label(),
			keys.remove.Label())
	}
	return p.pins.EditNote(item, item.Note)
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
