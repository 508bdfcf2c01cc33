package codexpane

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/codex"
	"forage/engine"
	"forage/engine/library"
	"forage/providers/wire"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
)

// Older entries leave the list; their answers stay in the library.
const maxEntries = 100

// thread is what was asked since the app started and then the session's earlier conversations, newest first,
// and a reader on the selected entry.
type thread struct {
	*backend
	entries []*entry
	batches []*batch
	cursor  widgets.Cursor
	// shown is set once the user has asked something or gone to the list. Until then the pane shows its welcome.
	shown bool
	// expanded focuses the reader rather than the list.
	expanded bool
	// bare says that the reader is zoomed: it has no list beside it, and only a top edge.
	bare bool

	reader *reader.Model
	// inReader is the entry whose text the reader has.
	inReader *entry
	// model and allowance are the latest that Codex has reported.
	model, allowance string

	width, height int
}

// batch is the entries that one running call will fill in.
type batch struct {
	task    pane.Task
	entries []*entry
}

// batchEnd is a call's final message. Its error may come from before any query was sent.
type batchEnd struct {
	warnings []string
	err      error
}

func (t *thread) selected() *entry { return t.entries[t.cursor.Index] }

func (t *thread) listed() bool { return len(t.entries) > 1 }

// layout returns the list's width and the reader's. One entry needs no list.
func (t *thread) layout() (list, reading int, sideBySide bool) {
	if !t.listed() || t.bare {
		return 0, t.width, false
	}
	return widgets.Split(t.width)
}

func (t *thread) resize(width, height int) tea.Cmd {
	t.width, t.height = width, height
	_, reading, _ := t.layout()
	return t.reader.SetSize(widgets.Box{Width: reading, Height: height, Bare: t.bare}.Inside())
}

// ask starts a conversation with each text, or with one follows up on an entry, which it then replaces.
func (t *thread) ask(texts []string, about *library.Quote, followed *entry) tea.Cmd {
	var previous *engine.CodexOutcome
	if followed != nil {
		previous = followed.lastTurn()
		t.entries = slices.DeleteFunc(t.entries, func(e *entry) bool { return e == followed })
	}
	var entries []*entry
	for _, text := range texts {
		entries = append(entries, newEntry(question{text: text, previous: previous, about: about}))
	}
	return tea.Batch(t.insert(entries), t.run(entries, false))
}

func (t *thread) lookUp(action codex.Action) tea.Cmd {
	label := action.Label()
	if shot, ok := action.(codex.Screenshot); ok {
		label = "screenshot: " + shot.URL // its label counts pages from 0
	}
	entries := []*entry{newEntry(question{text: label, lookup: action})}
	return tea.Batch(t.insert(entries), t.run(entries, false))
}

// insert puts entries at the top of the list, and selects the first.
func (t *thread) insert(entries []*entry) tea.Cmd {
	t.entries = slices.Concat(entries, t.entries)
	t.entries = t.entries[:min(len(t.entries), maxEntries)]
	t.cursor, t.expanded, t.shown = widgets.Cursor{}, len(entries) == 1, true
	return t.resize(t.width, t.height)
}

// run asks for entries, which are questions or else one lookup. Earlier batches go on.
func (t *thread) run(entries []*entry, fresh bool) tea.Cmd {
	b, call, lookup := &batch{entries: entries}, *t.backend, entries[0].lookup
	request := engine.AskRequest{
		CodexChoices: call.choices, Fresh: fresh, FollowUp: entries[0].previous, About: entries[0].about,
	}
	for _, e := range entries {
		request.Queries = append(request.Queries, e.text)
	}
	t.batches = append(t.batches, b)
	return tea.Batch(t.showSelected(), b.task.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		if lookup == nil {
			report, err := call.engine.Ask(ctx, call.caller, request, func(event engine.AskEvent) { send(event) })
			return batchEnd{report.Warnings, err}
		}
		report, err := call.engine.Act(ctx, call.caller, lookup, call.actionChoices())
		for _, outcome := range report.Outcomes {
			send(engine.AskEvent{Outcome: &outcome})
		}
		return batchEnd{report.Warnings, err}
	}))
}

// cancel ends every running entry. Finished answers stay.
func (t *thread) cancel() {
	for _, b := range t.batches {
		b.task.Cancel()
		for _, e := range b.entries {
			if e.running() {
				e.cancel()
			}
		}
	}
	t.batches = nil
}

// cancellable is false on a finished entry that was opened from the list: there esc only goes back.
func (t *thread) cancellable() bool {
	return len(t.batches) > 0 && (!t.expanded || t.selected().running())
}

func (t *thread) receive(msg tea.Msg) tea.Cmd {
	for i, b := range t.batches {
		reply, next := b.task.Receive(msg)
		switch reply := reply.(type) {
		case engine.AskEvent:
			return tea.Batch(next, t.apply(b.entries[reply.Index], reply))
		case batchEnd:
			t.batches = slices.Delete(t.batches, i, i+1)
			for _, e := range b.entries {
				if e.running() && reply.err != nil {
					e.finish(engine.CodexOutcome{Err: wire.AsError(reply.err)})
				}
			}
			if len(reply.warnings) > 0 {
				return tea.Batch(t.showSelected(), pane.Notice("%s", strings.Join(reply.warnings, " ")))
			}
			return t.showSelected()
		}
	}
	return nil
}

func (t *thread) apply(e *entry, event engine.AskEvent) tea.Cmd {
	if event.Start != nil {
		t.model = event.Start.Model
	}
	e.progress(event.Progress)
	if event.Outcome != nil {
		e.finish(*event.Outcome)
		t.model = event.Outcome.Model
		if event.Outcome.Allowance.String() != "" {
			t.allowance = event.Outcome.Allowance.String()
		}
	}
	if e != t.selected() {
		return nil
	}
	return t.showSelected()
}

// showSelected brings the reader up to date with the selected entry.
func (t *thread) showSelected() tea.Cmd {
	if len(t.entries) == 0 {
		return nil
	}
	e := t.selected()
	if t.inReader == e && e.readable() {
		replaced := t.reader.Replace(e.document())
		if e.running() {
			return replaced
		}
		return tea.Batch(replaced, t.reader.StopFollowing(e.turnStart()))
	}
	if t.inReader != nil && t.inReader.readable() {
		t.inReader.offset = t.reader.Offset()
	}
	t.inReader = nil
	if !e.readable() {
		return nil
	}
	t.inReader = e
	cmd := t.reader.Reset(e.document(), e.offset)
	t.reader.Follow(e.running())
	return cmd
}
