package library

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
)

// upkeep is the slow work that follows a write: trimming to the size bound, scrubbing and indexing.
// What is left of it is on record in the file, so any process can stop it and another go on.
type upkeep struct {
	sync.Mutex
	// cancel and stopped belong to the goroutine that does it, and are nil while there is none.
	cancel  context.CancelFunc
	stopped chan struct{}
	again   bool
	// owed says that this process caused some, and so finishes it before it closes.
	owed bool
}

func (s *Store) startUpkeep(owed bool) {
	u := &s.upkeep
	u.Lock()
	defer u.Unlock()
	u.again, u.owed = true, u.owed || owed
	if u.cancel != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	u.cancel, u.stopped = cancel, make(chan struct{})
	go func() {
		defer cancel()
		u.Lock()
		defer u.Unlock()
		for u.again && ctx.Err() == nil {
			u.again = false
			u.Unlock()
			// After a failure the next write starts it again.
			if s.tidy(ctx, nil) == nil {
				_ = s.finishIndexing(ctx)
			}
			u.Lock()
		}
		close(u.stopped)
		u.cancel, u.stopped = nil, nil
	}()
}

// stopUpkeep ends the background work, and reports whether this process ever owed any.
func (s *Store) stopUpkeep() (owed bool) {
	u := &s.upkeep
	u.Lock()
	cancel, stopped, owed := u.cancel, u.stopped, u.owed
	u.Unlock()
	if cancel != nil {
		cancel()
		<-stopped
	}
	return owed
}

// needsUpkeep reports work that a migration or an interrupted deletion left.
func (w *txn) needsUpkeep() bool {
	return w.number(`SELECT unindexed > 0 OR EXISTS (SELECT 1 FROM unscrubbed) FROM state`) == 1
}

func (s *Store) tidy(ctx context.Context, progress func(Progress)) error {
	var oversize, unscrubbed bool
	err := s.readNow(ctx, func(w *txn) {
		oversize, unscrubbed = w.excess(s.maxBytes.Load()) > 0, w.number(`SELECT 1 FROM unscrubbed`) == 1
	})
	if err == nil && oversize {
		err = s.writeInSteps(ctx, tally(progress, "Trimming the library to its size bound", 0), func(w *txn) int {
			return w.trim(s.maxBytes.Load())
		})
	}
	if err == nil && unscrubbed {
		err = s.scrub(ctx, progress)
	}
	return err
}

func (w *txn) markUnscrubbed(kind Kind) {
	for _, index := range indexesOf[kind] {
		w.exec(`INSERT INTO unscrubbed (name) VALUES (?) ON CONFLICT DO UPDATE SET started = 0`, index.name)
	}
}

// scrub purges deleted words from the indexes, which they drop only as they are rewritten,
// and returns the free pages to the disk.
func (s *Store) scrub(ctx context.Context, progress func(Progress)) error {
	return s.writeInSteps(ctx, tally(progress, "Rewriting the search index", 0), func(w *txn) int {
		var name string
		var started bool
		if !w.row([]any{&name, &started}, `SELECT name, started FROM unscrubbed`) {
			return w.vacuum()
		}
		if w.merge(name, !started) {
			w.exec(`UPDATE unscrubbed SET started = 1 WHERE name = ?`, name)
		} else {
			w.exec(`DELETE FROM unscrubbed WHERE name = ?`, name)
		}
		return 1
	})
}

// stepPages is a step's budget in the database's pages.
func (w *txn) stepPages() int { return w.budget >> 12 }

// merge rewrites some pages of an index, and reports whether there were any.
// With whole, it sets out to rewrite them all.
func (w *txn) merge(index string, whole bool) bool {
	pages, before := w.stepPages(), w.number(`SELECT total_changes()`)
	if whole {
		pages = -pages
	}
	w.exec(`INSERT INTO `+index+` (`+index+`, rank) VALUES ('merge', ?)`, pages)
	return w.number(`SELECT total_changes()`)-before >= 2
}

// vacuum returns some free pages to the disk, and says how many.
func (w *txn) vacuum() int {
	before := w.number(`PRAGMA freelist_count`)
	w.exec(fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, 4*w.stepPages()))
	return int(before - w.number(`PRAGMA freelist_count`))
}

// excess is how many bytes of items must go for the history to fit in maxBytes. Collections do not count.
func (w *txn) excess(maxBytes int64) int64 {
	// The indexes grow only at the commit, so some room is left for them.
	maxBytes -= min(maxBytes/12, 4<<20)
	used := (w.number(`PRAGMA page_count`) - w.number(`PRAGMA freelist_count`)) * w.number(`PRAGMA page_size`)
	kept := w.number(`SELECT sum(bytes) FROM collections`)
	if maxBytes == 0 || used-kept <= maxBytes {
		return 0
	}
	// Every item is taken to have the same share of the indexes and tables.
	otherVersions := w.number(`SELECT sum(bytes) FROM items WHERE collection IS NULL AND id IN (
		SELECT item FROM collections c CROSS JOIN collection_urls ON collection = c.id AND version IN (?, ?))`, stagedVersion,
		previousVersion)
	history := w.number(`SELECT sum(bytes) FROM items WHERE collection IS NULL`) - otherVersions
	kept += otherVersions
	return history - int64(float64(maxBytes)/float64(used)*float64(history+kept))
}

// trim takes one step towards the size bound, and says how much it did. Pages go first, least recently used
// first, then searches and answers, then the item in use. Pins, notes, pinned pages and collections never go.
func (w *txn) trim(maxBytes int64) int {
	excess := w.excess(maxBytes)
	if excess <= 0 {
		return min(w.vacuum(), 1)
	}
	const spare = `INDEXED BY items_history
		WHERE collection IS NULL AND NOT EXISTS (SELECT 1 FROM items WHERE source = i.id) AND NOT ` + inSomeVersion + ` AND `
	const idle = `used_at < (SELECT max(used_at) FROM items WHERE collection IS NULL) AND `
	for _, condition := range []string{idle + `kind = 'page'`, idle + `kind != 'pin'`, `kind != 'pin'`} {
		items := w.batch(spare + condition + ` ORDER BY used_at`)
		if len(items) == 0 {
			continue
		}
		// Going further under than needed makes trimming rare.
		count := 0
		for excess += min(maxBytes/24, 2<<20); count < len(items) && excess > 0; count++ {
			excess -= int64(items[count].bytes)
		}
		w.remove(items[:count])
		w.merge(textWords.name, false)
		w.exec(`DELETE FROM sessions WHERE entries = 0 AND name IS NULL`)
		w.vacuum()
		return count
	}
	return 0
}

// Size is the room that the library takes on disk.
func (s History) Size() (bytes int64) {
	for _, suffix := range []string{"", "-wal"} {
		if file, err := os.Stat(s.store.path + suffix); err == nil {
			bytes += file.Size()
		}
	}
	return bytes
}

// finishUpkeep completes the upkeep that this process caused. Cancellation is not an error.
func (s *Store) finishUpkeep(ctx context.Context, progress func(Progress)) error {
	if !s.stopUpkeep() {
		return nil
	}
	if err := s.tidy(ctx, progress); ctx.Err() == nil && !errors.Is(err, errClosed) {
		return s.explain(err)
	}
	return nil
}
