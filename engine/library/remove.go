package library

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"forage/providers/wire"
)

// unused is the condition for an item that no timeline, pin or collection needs.
const unused = `NOT ` + inUse + ` AND NOT ` + inSomeVersion

// inSomeVersion is the condition for a page that a collection has now, has staged, or had before its last update.
const inSomeVersion = `EXISTS (SELECT 1 FROM collection_urls WHERE item = i.id)`

// Delete removes an item from every timeline. For a page that means every copy but a
// collection's; its pins stay. It returns at once, and the text leaves the file soon after.
func (s History) Delete(ctx context.Context, id int64) error {
	return s.store.writeAndScrub(ctx, func(w *txn) {
		items := w.everyCopy(id)
		for _, item := range items {
			w.removeEntries(item.ID, 0)
			// Follow-ups of a deleted turn move to its parent.
			w.exec(`UPDATE items SET parent = nullif(?, 0) WHERE parent = ? AND kind = 'answer'`, item.Parent, item.ID)
		}
		w.erase(slices.DeleteFunc(items, func(item Item) bool {
			return w.number(`SELECT 1 FROM items i WHERE id = ? AND `+inSomeVersion, item.ID) == 1
		}))
	})
}

// everyCopy is an item, and for a page its other copies too.
func (w *txn) everyCopy(id int64) []Item {
	item, found := w.head(id)
	switch {
	case !found:
		return nil
	case item.Kind != Page:
		return []Item{item}
	}
	return w.items(`WHERE kind = 'page' AND (id = ? OR key = ? OR url_key = ?)`, id, item.Key, item.urlKey())
}

// DeleteSession removes a session with its pins and notes, and whatever no other session
// used or pinned. What is added to it meanwhile stays. progress may be nil.
func (s *Store) DeleteSession(ctx context.Context, id int64, progress func(Progress)) error {
	start := now()
	const its = `WHERE id IN (SELECT item FROM entries WHERE session = ? AND at <= ? LIMIT 500)`
	return s.explain(s.eraseInSteps(ctx, progress, func(w *txn) int64 {
		return w.number(`SELECT entries FROM sessions WHERE id = ?`, id)
	}, func(w *txn) int {
		items := w.batch(its, id, start)
		for _, item := range items {
			w.removeEntries(item.ID, id)
			w.eraseIfUnused(item.ID)
			w.eraseIfUnused(item.Source)
		}
		if len(items) == 0 {
			w.exec(`DELETE FROM sessions WHERE id = ? AND entries = 0`, id)
			return w.eraseUnused()
		}
		return len(items)
	}))
}

// Clear removes everything that is there when it starts, collections too. progress may be nil.
func (s *Store) Clear(ctx context.Context, progress func(Progress)) error {
	start := now()
	defer func() { _ = os.Remove(s.path + reserveSuffix) }() // the next write makes one of the right size
	err := s.eraseInSteps(ctx, progress, func(w *txn) int64 {
		return w.number(`SELECT count(*) FROM items`)
	}, func(w *txn) int {
		items := w.batch(`WHERE used_at <= ?`, start)
		w.erase(items)
		if len(items) > 0 {
			return len(items)
		}
		if urls := w.deleteURLs(`collection IN (SELECT id FROM collections WHERE pages = 0)`); urls > 0 {
			return urls
		}
		w.exec(`DELETE FROM collections WHERE pages = 0`)
		w.exec(`DELETE FROM sessions WHERE entries = 0`)
		w.exec(`DELETE FROM limits`)
		return 0
	})
	if diskFull(err) {
		err = s.discard()
	}
	return s.explain(err)
}

// deleteURLs removes one step's worth of a crawl's addresses, and says how many.
func (w *txn) deleteURLs(condition string, args ...any) int {
	w.exec(`DELETE FROM collection_urls
		WHERE id IN (SELECT id FROM collection_urls WHERE `+condition+` LIMIT ?)`, append(args, w.budget>>10)...)
	return int(w.number(`SELECT changes()`))
}

// removeEntries takes an item off a session's timeline, or with session zero off all.
func (w *txn) removeEntries(item, session int64) {
	w.exec(`UPDATE sessions SET entries = entries - (SELECT count(*) FROM entries
		WHERE item = ?1 AND session = sessions.id)
		WHERE id IN (SELECT session FROM entries WHERE item = ?1 AND ?2 IN (0, session))`, item, session)
	w.exec(`DELETE FROM entries WHERE item = ?1 AND ?2 IN (0, session)`, item, session)
}

// remove deletes items. Their words stay in the indexes until those are next rewritten.
func (w *txn) remove(items []Item) {
	for _, item := range items {
		w.removeEntries(item.ID, 0)
		if item.Collection != 0 {
			w.exec(`UPDATE items SET collection = NULL WHERE id = ?`, item.ID)
		}
		w.exec(`DELETE FROM items WHERE id = ?`, item.ID)
		w.unindex(item)
	}
}

// erase deletes items, and marks their indexes to be scrubbed.
func (w *txn) erase(items []Item) {
	w.remove(items)
	for _, item := range items {
		w.markUnscrubbed(item.Kind)
	}
}

// eraseUnused deletes one step's worth of the items that nothing needs, and says how many.
func (w *txn) eraseUnused() int {
	items := w.batch(`WHERE collection IS NULL AND ` + unused)
	w.erase(items)
	return len(items)
}

func (w *txn) eraseIfUnused(id int64) { w.erase(w.items(`WHERE id = ? AND `+unused, id)) }

// removeShorter deletes the copies that are only the start of page, unless pinned or seen in another session.
func (w *txn) removeShorter(page Item, session int64) {
	const needed = `SELECT 1 FROM entries WHERE item = ?1 AND session != ?2 UNION ALL SELECT 1 FROM items
		WHERE source = ?1 LIMIT 1`
	w.remove(slices.DeleteFunc(w.copies(Page, page.Key), func(other Item) bool {
		return other.ID == page.ID || other.Provider != page.Provider || other.Collection != 0 ||
			w.number(needed, other.ID, session) == 1 ||
			!w.load(&other) || !strings.HasPrefix(page.Text, other.Text)
	}))
}

// writeAndScrub commits a small deletion, and leaves the scrubbing to the background.
func (s *Store) writeAndScrub(ctx context.Context, do func(*txn)) error {
	_ = s.Flush() // what stopped it will stop this too
	err := s.writeInSteps(ctx, nil, func(w *txn) int { do(w); return 0 })
	if err == nil {
		_ = s.checkpoint(ctx, "FULL") // if a reader is in the way, the idle checkpoint follows
		s.startUpkeep(true)
	}
	return s.explain(err)
}

// eraseInSteps runs a long deletion, and returns when its text has left the file.
// If it is stopped, what it deleted stays so.
func (s *Store) eraseInSteps(
	ctx context.Context, progress func(Progress), count func(*txn) int64, step func(*txn) int,
) error {
	total, err := read(ctx, s, count)
	if err != nil {
		return err
	}
	deleted := tally(progress, "Deleting", int(total))
	if err := s.writeInSteps(ctx, deleted, func(w *txn) int { n := step(w); w.vacuum(); return n }); err != nil {
		return err
	}
	s.stopUpkeep()
	err = s.scrub(ctx, progress)
	if err == nil {
		err = s.retryWhileLocked(ctx, func() error { return s.checkpoint(ctx, "TRUNCATE") })
	}
	if errors.Is(err, errLogInUse) {
		return wire.Fail(wire.Unknown,
			"Deleted, but the text stays in %s until another program that is reading it has closed.", s.path)
	}
	return err
}
