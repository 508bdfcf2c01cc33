package librarypane

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/export"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/ui/internal/intent"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
	"forage/ui/internal/writequeue"
)

var (
	earlierKey = keymap.Action("library.move_up", "alt+↑", "move up", "alt+up")
	laterKey   = keymap.Action("library.move_down", "alt+↓", "move down", "alt+down")
)

// showBrief remembers what was on the screen, for esc.
func (p *Pane) showBrief(from pane.ID) tea.Cmd {
	wanted, query, focus := p.wanted, p.box.Value(), p.focus
	if from == pane.Library && wanted.isBrief() {
		return nil
	}
	shown := p.showView(briefList)
	p.leaveBrief = func() tea.Cmd {
		p.leaveBrief = nil
		p.box.Set(query)
		p.typed = intent.Of(p.engine, query)
		p.setFocus(focus)
		return tea.Batch(p.want(wanted), pane.Send(pane.GoToMsg{Pane: from}))
	}
	return shown
}

func (p *Pane) briefKeys() []keymap.Binding {
	k, part := &keys, p.brief.selected()
	item, movable := part.Item, part.Group != export.Fixed
	edit := "note"
	if item.Pinned.IsNote() {
		edit = "edit the " + string(item.Pinned)
	}
	return []keymap.Binding{
		k.read.Described(edit).When(item.Kind != ""), k.save.Described("save"), k.copy.Described("copy"),
		k.remove.Described("remove").When(item.ID != 0), earlierKey.When(movable), laterKey.When(movable),
		addNoteKey().When(!isAnnotated(item)), followKey.When(answerOf(item) != 0), k.browse.When(item.URL != ""),
		moveKey.When(item.Kind == library.Pin && item.ID != 0), k.views, k.search, k.filters, k.back,
	}
}

// isAnnotated reports what takes a note of its own: a quote, a page or an answer.
func isAnnotated(item library.Item) bool { return item.ID != 0 && !item.Pinned.IsNote() }

// actOnBrief handles the keys that act on the selected part, ahead of act.
func (p *Pane) actOnBrief(msg tea.KeyMsg) (cmd tea.Cmd, handled bool) {
	part := p.brief.selected()
	item := part.Item
	switch {
	case p.moveInBrief(msg):
		return nil, true
	case keymap.Matches(msg, keys.note) && isAnnotated(item):
		return p.editPart(), true
	case keymap.Matches(msg, earlierKey):
		return p.reorder(part, -1), true
	case keymap.Matches(msg, laterKey):
		return p.reorder(part, 1), true
	case item.ID == 0:
		return nil, false
	case keymap.Matches(msg, keys.remove):
		return p.removePart(part), true
	case keymap.Matches(msg, keys.browse) && item.URL != "":
		return reader.Browse(item.URL), true
	case keymap.Matches(msg, followKey, moveKey, keys.pin):
		return p.actOnItem(msg, item), true
	}
	return nil, false
}

// moveInBrief takes a list's keys: a step is a part, and any longer move is so many rows.
func (p *Pane) moveInBrief(msg tea.Msg) bool {
	b := &p.brief
	_, height := p.briefRoom()
	rows := widgets.Cursor{Index: b.rows()}
	if !rows.Move(msg, 2*b.rows()+1, height) {
		return false
	}
	by := rows.Index - b.rows()
	step, goal := max(min(by, 1), -1), b.top+by
	for before := (briefPlace{-1, 0}); before != b.place(); {
		before = b.place()
		b.move(step, height)
		if by == step || step*(b.top-goal) >= 0 {
			break
		}
	}
	return true
}

type briefPlace struct{ at, top int }

func (b *briefView) place() briefPlace { return briefPlace{b.at, b.top} }

func (p *Pane) mouseOnBrief(msg tea.MouseMsg) tea.Cmd {
	b := &p.brief
	if !widgets.Clicked(msg) {
		p.moveInBrief(msg)
		return nil
	}
	row := b.top + msg.Y - 2
	at := slices.IndexFunc(b.parts, func(part briefPart) bool { return part.top <= row && row < part.end() })
	if at < 0 || b.parts[at].isHeading() {
		return nil
	}
	again := at == b.at && p.focus == onList
	p.setFocus(onList)
	b.at = at
	if again {
		return p.editPart()
	}
	return nil
}

// editPart asks for the question, the conclusion, or the note of the selected part.
func (p *Pane) editPart() tea.Cmd {
	switch item := p.brief.selected().Item; {
	case item.Pinned == library.PinnedQuestion, item.Pinned == library.PinnedConclusion:
		return p.editOpening(item, item.Note)
	case item.ID != 0:
		return p.pinRow(item, true)
	}
	return nil
}

// editOpening asks for the question or the conclusion, starting from a draft. With no text it is removed,
// and the question is the session's first again.
func (p *Pane) editOpening(pin library.Item, draft string) tea.Cmd {
	e, ctx := p.engine, context.Background()
	label := "Question"
	if pin.Pinned == library.PinnedConclusion {
		label = "Conclusion"
	}
	submit := func(text string) tea.Cmd {
		return p.writes.Add(func() writequeue.Result {
			var err error
			_, missing := e.Library().History.Item(ctx, pin.ID)
			switch empty := strings.TrimSpace(text) == ""; {
			case empty:
				err = e.Library().History.Delete(ctx, pin.ID)
			case missing != nil:
				_, err = e.Pin(library.Item{Pinned: pin.Pinned, Note: text})
			default:
				_, err = e.Library().Pins.EditNote(ctx, pin.ID, pin.Note, text)
			}
			return writequeue.Result{Err: err, Then: p.watch, Otherwise: func() tea.Cmd { return p.editOpening(pin, text) }}
		})
	}
	return pane.Send(pane.PromptMsg{
		Label: label, Value: draft, Multiline: pin.Pinned == library.PinnedConclusion, SubmitOnQuit: true, Submit: submit,
	})
}

func (p *Pane) removePart(part briefPart) tea.Cmd {
	item, was := part.Item, rowID{item: part.Item.ID}
	switch {
	case len(part.Turns) > 0:
		question := fmt.Sprintf("Delete the conversation “%s” from the brief and the library?", clean.Cut(item.Label(), 40))
		return p.removeItems(question, was, part.Turns)
	case item.Pinned.IsNote():
		return p.removeItems("Remove the "+string(item.Pinned)+"?", was, []int64{item.ID})
	case item.Note != "":
		return p.removeItems("Remove this pin and your note on it?", was, []int64{item.ID})
	}
	return p.removeItems("Remove this pin?", was, []int64{item.ID})
}

func (p *Pane) reorder(part briefPart, step int) tea.Cmd {
	switch {
	case part.Item.Kind == library.Answer:
		return pane.Notice("A conversation follows the pins. Press %s to pin it, and then it can be moved.", keys.pin.How())
	case part.Group == export.Fixed:
		return pane.Notice("That keeps its place. Quotes, notes and answers can be moved.")
	}
	var among []int64
	for _, other := range p.brief.parts {
		if other.Group == part.Group {
			among = append(among, other.Item.ID)
		}
	}
	store := p.store
	return p.writes.Add(func() writequeue.Result {
		moved, err := store.Pins.Reorder(context.Background(), part.Item.ID, step, among)
		written := writequeue.Result{Err: err, Then: p.watch}
		if !moved {
			written.Notice = "It goes no further."
		}
		return written
	})
}
