package library

import (
	"cmp"
	"context"
	"slices"
)

// Snapshot reads the library for a caller that needs several things of it, such as an export.
// It is good only within History.Read, which reports the first failure.
type Snapshot struct{ w *txn }

// Read calls do, again if the library was locked.
func (s History) Read(ctx context.Context, do func(Snapshot)) error {
	s.store.awaitBacklog(ctx)
	return s.store.readWithRetries(ctx, func(w *txn) { do(Snapshot{w}) })
}

// Head is an item without its Body.
func (s Snapshot) Head(id int64) (Item, bool) { return s.w.head(id) }

// Whole is an item with its Body, and for a pin its place. found is false if it has been deleted.
func (s Snapshot) Whole(item Item) (_ Item, found bool) {
	found = s.w.load(&item)
	s.w.locate(&item)
	return item, found
}

// Pins lists a session's pins and notes in the person's order or, with session zero, everyone's.
func (s Snapshot) Pins(session int64) []Entry {
	if session == 0 {
		return list(s.w, (*Entry).fields, selectPins+`ORDER BY s.id, i.rank, i.id`)
	}
	return s.w.pinsOf(session)
}

// Entries is a session's entries, oldest first, with each item once and without its Body.
func (s Snapshot) Entries(session Session) (entries []Entry) {
	taken := map[int64]bool{}
	for _, entry := range slices.Backward(s.w.timeline(cmp.Or(session.ID, -1), Everything)) {
		if !taken[entry.Item.ID] {
			entries, taken[entry.Item.ID] = append(entries, entry), true
		}
	}
	return entries
}

// FirstQuery is the first search or question of a session, or empty.
func (s Snapshot) FirstQuery(session int64) (query string) {
	s.w.row([]any{&query}, `SELECT i.title FROM entries e CROSS JOIN items i ON i.id = e.item
		WHERE e.session = ? AND i.kind IN ('search', 'answer') ORDER BY e.id LIMIT 1`, session)
	return query
}

// Answers lists a session's answers, newest first.
func (s Snapshot) Answers(session int64) []Entry {
	return list(s.w, (*Entry).fields, selectEntries+`WHERE e.session = ? AND i.kind = 'answer'
		ORDER BY e.at DESC`, session)
}

// Ancestry loads an answer and its parents, oldest first. A parent is always older, so the chain ends.
func (s Snapshot) Ancestry(answer int64) (chain []Item) {
	item, found := s.w.head(answer)
	for found && item.Kind == Answer && s.w.load(&item) {
		chain = append(chain, item)
		item, found = s.w.head(item.Parent)
	}
	slices.Reverse(chain)
	return chain
}

// LatestDescendant follows an answer's newest children to the end.
func (s Snapshot) LatestDescendant(answer int64) int64 {
	for {
		child := s.w.number(`SELECT max(id) FROM items WHERE parent = ? AND kind = 'answer'`, answer)
		if child == 0 {
			return answer
		}
		answer = child
	}
}
