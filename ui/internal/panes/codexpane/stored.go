package codexpane

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/ui/internal/pane"
)

// maxStored is how many of the session's earlier conversations the list has. The Library pane has the rest.
const maxStored = 20

// storedMsg is conversations from the library, each with the id of its last turn.
type storedMsg struct {
	entries []*entry
	// own has the ids of the turns that the list held already.
	own map[*entry]int64
	ids []int64
	// asking has the questions that were running. The library may have an answer before the list does.
	asking []string
}

// wantedMsg is the one conversation that was asked for, and what to ask it about.
type wantedMsg struct {
	entry *entry
	ask   pane.AskMsg
}

// loadStored reads the session's conversations, and which of them were asked in this run.
func (t *thread) loadStored() tea.Cmd {
	e, receipts, asking := t.engine, map[*entry]library.Receipt{}, t.runningQuestions()
	for _, entry := range t.entries {
		if last := entry.lastTurn(); last != nil {
			receipts[entry] = last.Receipt
		}
	}
	return func() tea.Msg {
		ctx, msg := context.Background(), storedMsg{own: map[*entry]int64{}, asking: asking}
		for entry, receipt := range receipts {
			msg.own[entry] = receipt.ItemID(ctx)
		}
		conversations, _ := e.Conversations(ctx, maxStored) // the Library pane says what is wrong with the library
		for _, last := range conversations {
			msg.entries, msg.ids = append(msg.entries, storedEntry(last)), append(msg.ids, last.Receipt.ItemID(ctx))
		}
		return msg
	}
}

func (t *thread) runningQuestions() (questions []string) {
	for _, e := range t.entries {
		if e.running() {
			questions = append(questions, e.text)
		}
	}
	return questions
}

// takeStored lists the stored conversations after this run's own. The selected one stays, whatever became of it.
func (t *thread) takeStored(msg storedMsg) tea.Cmd {
	var selected *entry
	if t.shown && len(t.entries) > 0 {
		selected = t.selected()
	}
	listed := map[int64]bool{}
	t.entries = slices.DeleteFunc(t.entries, func(e *entry) bool { return e.stored() && e != selected })
	for _, e := range t.entries {
		id, known := msg.own[e]
		if !known && e.lastTurn() != nil {
			return t.loadStored() // it was answered meanwhile, and may be among them
		}
		listed[id] = true
	}
	asking := append(msg.asking, t.runningQuestions()...)
	for i, e := range msg.entries {
		if !listed[msg.ids[i]] && !slices.Contains(asking, e.text) {
			t.entries = append(t.entries, e)
		}
	}
	t.cursor.Index = max(slices.Index(t.entries, selected), 0)
	if len(t.entries) == 0 {
		return nil
	}
	t.expanded = t.expanded && selected != nil || !t.listed()
	return tea.Batch(t.resize(t.width, t.height), t.showSelected())
}

// loadWanted reads the conversation that a question from another pane is to follow up on.
func (t *thread) loadWanted(ask pane.AskMsg) tea.Cmd {
	e := t.engine
	return func() tea.Msg {
		ctx := context.Background()
		last, err := e.Conversation(ctx, ask.FollowUp.ItemID(ctx))
		if err != nil {
			return pane.Failure(err)
		}
		return wantedMsg{storedEntry(last), ask}
	}
}

// takeWanted selects a conversation, in place of an earlier state of it if the list has one.
func (t *thread) takeWanted(wanted *entry) tea.Cmd {
	t.entries = slices.DeleteFunc(t.entries, func(e *entry) bool {
		return !e.running() && e.lastTurn().SameConversation(wanted.outcome)
	})
	return tea.Batch(t.insert([]*entry{wanted}), t.showSelected())
}
