package library

import (
	"context"
	"slices"

	"forage/providers/wire"
)

// Conversation is a chain of answers, each the Parent of the next.
type Conversation struct {
	// Turns are whole, and oldest first.
	Turns []Item
	// Cached says that the last turn was last used from the cache, and so began a conversation of its own.
	Cached bool
}

// Conversations lists a session's latest conversations, the one with the newest turn first.
func (s *Store) Conversations(ctx context.Context, session int64, limit int) ([]Conversation, error) {
	return read(ctx, s, func(w *txn) (all []Conversation) {
		seen := map[int64]bool{}
		for _, entry := range list(w, (*Entry).fields, selectEntries+`WHERE e.session = ? AND i.kind = 'answer' ORDER BY e.at DESC`, session) {
			if len(all) == limit {
				break
			}
			if seen[entry.Item.ID] {
				continue
			}
			turns := w.turnsUpTo(entry.Item.ID)
			for _, turn := range turns {
				seen[turn.ID] = true
			}
			if len(turns) > 0 {
				all = append(all, Conversation{turns, entry.Cached})
			}
		}
		return all
	})
}

// Conversation is the one that an answer is a turn of, as far as it has gone.
func (s *Store) Conversation(ctx context.Context, answer int64) (Conversation, error) {
	return read(ctx, s, func(w *txn) Conversation {
		last := answer
		for next := answer; next != 0; next = w.number(`SELECT max(id) FROM items WHERE parent = ? AND kind = 'answer'`, last) {
			last = next
		}
		turns := w.turnsUpTo(last)
		if len(turns) == 0 {
			w.fail(wire.Fail(wire.NotFound, "That conversation is no longer in the library: it was deleted, or made room for newer pages."))
		}
		return Conversation{Turns: turns}
	})
}

// turnsUpTo loads an answer and those that it follows up on, oldest first. A parent is always older, so the chain ends.
func (w *txn) turnsUpTo(answer int64) (turns []Item) {
	for turn, found := w.head(answer); found && turn.Kind == Answer && w.load(&turn); turn, found = w.head(turn.Parent) {
		turns = append(turns, turn)
	}
	slices.Reverse(turns)
	return turns
}
