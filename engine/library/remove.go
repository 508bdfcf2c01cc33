package library

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"forage/providers/wire"
)

// DeleteContext removes an item from every timeline. For a page that means every copy; its pins stay.
func (s *Store) DeleteContext(ctx context.Context, id int64) error {
	return s.erase(ctx, func(w *txn) []string {
		item, found := w.head(id)
		if !found {
			return nil
		}
		if item.Kind != Page {
			return w.remove([]Item{item})
		}
		return w.remove(list(w, (*Item).fields, `SELECT `+itemColumns+` FROM items i WHERE kind = 'page' AND (id = ? OR key = ? OR url_key = ?)`, id, item.Key, item.urlKey()))
	})
}

// DeleteSessionContext removes a session with its pins and notes, and whatever no other session used or pinned.
func (s *Store) DeleteSessionContext(ctx context.Context, id int64) error {
	return s.erase(ctx, func(w *txn) []string {
		w.exec(`DELETE FROM sessions WHERE id = ?`, id)
		const unused = `SELECT ` + itemColumns + ` FROM items i WHERE NOT EXISTS (SELECT 1 FROM entries WHERE item = i.id) AND NOT EXISTS (SELECT 1 FROM items WHERE source = i.id)`
		// The pins go first, which frees their pages.
		indexes := w.remove(list(w, (*Item).fields, unused))
		return append(indexes, w.remove(list(w, (*Item).fields, unused))...)
	})
}

// ClearContext removes everything.
func (s *Store) ClearContext(ctx context.Context) error {
	return s.erase(ctx, func(w *txn) []string {
		for _, table := range []string{"entries", "sessions", "bodies", "items", "limits"} {
			w.exec(`DELETE FROM ` + table)
		}
		for _, index := range allIndexes {
			w.exec(`INSERT INTO ` + index + ` (` + index + `) VALUES ('delete-all')`)
		}
		return nil
	})
}

// remove deletes items, and gives the indexes that still hold their words.
func (w *txn) remove(items []Item) (indexes []string) {
	for _, item := range items {
		w.exec(`UPDATE sessions SET entries = entries - (SELECT count(*) FROM entries WHERE item = ?1 AND session = sessions.id)
			WHERE id IN (SELECT session FROM entries WHERE item = ?1)`, item.ID)
		w.exec(`DELETE FROM items WHERE id = ?`, item.ID)
		w.unindex(item)
		indexes = append(indexes, indexesOf[item.Kind]...)
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// removeShorter deletes the copies that are only the start of page, unless pinned or seen in another session.
func (w *txn) removeShorter(page Item, session int64) {
	const needed = `SELECT 1 FROM entries WHERE item = ?1 AND session != ?2 UNION ALL SELECT 1 FROM items WHERE source = ?1 LIMIT 1`
	w.remove(slices.DeleteFunc(w.copies(Page, page.Key), func(other Item) bool {
		return other.ID == page.ID || other.Provider != page.Provider || w.number(needed, other.ID, session) == 1 ||
			!w.load(&other) || !strings.HasPrefix(page.Text, other.Text)
	}))
}

// erase commits a deletion, then rids the indexes, the free pages and the write-ahead log of its text.
func (s *Store) erase(ctx context.Context, do func(*txn) (indexes []string)) error {
	s.deleting.Lock()
	defer s.deleting.Unlock()
	var indexes []string
	if err := s.write(ctx, func(w *txn) { indexes = do(w) }); err != nil {
		return err
	}
	for _, index := range indexes {
		// An index drops words only as it is rewritten. Steps let other processes write in between.
		for pages, more := -mergeStep, true; more; pages = mergeStep {
			if err := s.write(ctx, func(w *txn) { more = w.merge(index, pages) }); err != nil {
				return err
			}
			jitter()
		}
	}
	if err := s.write(ctx, func(w *txn) { w.exec(`PRAGMA incremental_vacuum`) }); err != nil {
		return err
	}
	err := s.retryWhileLocked(ctx, func() error {
		return s.readNow(ctx, func(w *txn) {
			var busy, frames int
			if w.row([]any{&busy, &frames, &frames}, `PRAGMA wal_checkpoint(TRUNCATE)`); busy != 0 {
				w.fail(errLocked)
			}
		})
	})
	if errors.Is(err, errLocked) {
		return wire.Fail(wire.Unknown, "Deleted, but the text stays in %s until another program that is reading it has closed.", s.path)
	}
	return s.explain(err)
}

const mergeStep = 500

// merge rewrites some pages of an index, and reports whether there were any. A negative count starts on the whole.
func (w *txn) merge(index string, pages int) bool {
	before := w.number(`SELECT total_changes()`)
	w.exec(`INSERT INTO `+index+` (`+index+`, rank) VALUES ('merge', ?)`, pages)
	return w.number(`SELECT total_changes()`)-before >= 2
}

func (w *txn) usedBytes() int64 {
	return (w.number(`PRAGMA page_count`) - w.number(`PRAGMA freelist_count`)) * w.number(`PRAGMA page_size`)
}

// trim makes one short round of keeping the file within maxBytes, and reports whether another is
// needed. Pages go first, least recently used first, then searches and answers, then the item in
// use. Pins, notes and pinned pages never go.
func (w *txn) trim(maxBytes int64) (more bool) {
	// The indexes grow only at the commit, so some room is left for them.
	room := min(maxBytes/12, 4<<20)
	if maxBytes -= room; maxBytes == 0 || w.usedBytes() <= maxBytes {
		return false
	}
	// An item takes about half its size again in the indexes.
	const oldest = `SELECT ` + itemColumns + ` FROM (
		SELECT id, sum(bytes) OVER (ORDER BY used_at = (SELECT max(used_at) FROM items), kind != 'page', used_at, id) - bytes AS before
		FROM items spare WHERE kind != 'pin' AND NOT EXISTS (SELECT 1 FROM items WHERE source = spare.id)
	) ranked CROSS JOIN items i ON i.id = ranked.id WHERE before * 3 / 2 < ? ORDER BY before LIMIT 1000`
	// Going further under than needed makes trimming rare.
	indexes := w.remove(list(w, (*Item).fields, oldest, w.usedBytes()-maxBytes+room))
	for _, index := range indexes {
		w.merge(index, mergeStep)
	}
	w.exec(`DELETE FROM sessions WHERE entries = 0 AND name IS NULL`)
	w.exec(`PRAGMA incremental_vacuum`)
	return len(indexes) > 0 && w.usedBytes() > maxBytes
}

// Size is the room that the library takes on disk.
func (s *Store) Size() (bytes int64) {
	for _, suffix := range []string{"", "-wal"} {
		if file, err := os.Stat(s.path + suffix); err == nil {
			bytes += file.Size()
		}
	}
	return bytes
}
