package library

import (
	"context"

	"forage/providers/wire"
)

// The versions of a collection. They share the pages that did not change, so going from one to another moves no text.
const (
	previousVersion = -1
	currentVersion  = 0
	stagedVersion   = 1
)

// stage starts an update as a copy of the current version with every address queued,
// or goes on with one that was stopped.
func (w *txn) stage(collection int64, rules Rules) {
	w.exec(`UPDATE collections SET staged_rules = ? WHERE id = ?`, w.jsonOf(rules), collection)
	if w.number(`SELECT 1 FROM collection_urls WHERE collection = ? AND version = ?`, collection, stagedVersion) == 0 {
		w.exec(`INSERT INTO collection_urls
			(collection, key, url, repeats, item, same_as, etag, modified, fingerprint, problem, version)
			SELECT collection, key, url, repeats, item, same_as, etag, modified, fingerprint, problem, ?
			FROM collection_urls WHERE collection = ? AND version = ? ORDER BY id`, stagedVersion, collection, currentVersion)
		return
	}
	// The run may have been stopped by an outage, so a page that it found gone or far shorter is asked for again.
	w.exec(`UPDATE collection_urls AS staged SET pending = 1, item = was.item, same_as = was.same_as, etag = was.etag,
			modified = was.modified, fingerprint = was.fingerprint
		FROM collection_urls was JOIN items kept ON kept.id = was.item
		WHERE staged.collection = ?1 AND staged.version = ?2 AND was.collection = ?1 AND was.version = ?3
		AND was.key = staged.key
			AND NOT EXISTS (SELECT 1 FROM items WHERE id = staged.item AND 2 * bytes > kept.bytes)`, collection, stagedVersion,
		currentVersion)
}

// Commit ends a run, and makes all that it staged current at once. If that changed any page,
// the version that it replaces is the one that UndoUpdate brings back.
func (c *Crawl) Commit(ctx context.Context, changed bool) (Collection, error) {
	return c.store.changeVersions(ctx, c.collection, func(w *txn) {
		c.check(w)
		if c.Staged && changed {
			w.deleteVersion(c.collection, previousVersion)
			w.renumber(c.collection, currentVersion, previousVersion)
			w.exec(`UPDATE collections SET previous_rules = rules, previous_at = updated_at WHERE id = ?`, c.collection)
		}
		if c.Staged {
			w.deleteVersion(c.collection, currentVersion)
			w.renumber(c.collection, stagedVersion, currentVersion)
		}
		w.exec(`UPDATE collections SET rules = coalesce(staged_rules, rules), staged_rules = NULL, unfinished = 0,
			updated_at = ? WHERE id = ?`, now(), c.collection)
	})
}

// Discard ends a run and forgets what it staged, but for its rules.
func (c *Crawl) Discard(ctx context.Context) (Collection, error) {
	return c.store.changeVersions(ctx, c.collection, func(w *txn) {
		c.check(w)
		w.deleteVersion(c.collection, stagedVersion)
	})
}

// UndoUpdate exchanges a collection's current version with the one before, so that a second undo restores the update.
func (s Collections) UndoUpdate(ctx context.Context, collection int64) (Collection, error) {
	return s.store.changeVersions(ctx, collection, func(w *txn) {
		if c := w.collection(collection); c.PreviousAt.IsZero() {
			w.fail(wire.Fail(wire.NotFound, "No update has changed %s, so there is nothing to undo.", c.Name))
		}
		w.deleteVersion(collection, stagedVersion)
		// A page that is taken back may stay as history. Like one of an older forage, it then no longer counts as cached.
		w.exec(`UPDATE items SET extractor = 0 WHERE collection = ?1 AND id NOT IN
			(SELECT item FROM collection_urls WHERE collection = ?1 AND version = ?2 AND item IS NOT NULL)`, collection,
			previousVersion)
		w.renumber(collection, previousVersion, stagedVersion)
		w.renumber(collection, currentVersion, previousVersion)
		w.renumber(collection, stagedVersion, currentVersion)
		w.exec(`UPDATE collections SET rules = previous_rules, previous_rules = rules, staged_rules = NULL,
			updated_at = previous_at, previous_at = updated_at WHERE id = ?`, collection)
	})
}

// changeVersions commits a change with the pages that follow from it, and then deletes those that no version has.
func (s *Store) changeVersions(
	ctx context.Context, collection int64, change func(*txn),
) (changed Collection, err error) {
	err = s.writeThrough(ctx, func(w *txn) {
		change(w)
		const current = `(SELECT item FROM collection_urls WHERE collection = ?1 AND version = 0 AND item IS NOT NULL)`
		w.exec(`UPDATE items SET collection = NULL WHERE collection = ?1 AND id NOT IN `+current, collection)
		w.exec(`UPDATE items SET collection = ?1 WHERE collection IS NULL AND id IN `+current, collection)
		w.exec(`UPDATE collections SET run = 0 WHERE id = ?`, collection)
		changed = w.collection(collection)
	})
	if err != nil {
		return changed, err
	}
	// Nothing shows a page that this leaves behind, and trimming takes it.
	_ = s.writeInSteps(ctx, nil, (*txn).eraseUnused)
	s.keepReserve()
	return changed, nil
}

func (w *txn) deleteVersion(collection int64, version int) {
	w.exec(`DELETE FROM collection_urls WHERE collection = ? AND version = ?`, collection, version)
}

func (w *txn) renumber(collection int64, from, to int) {
	w.exec(`UPDATE collection_urls SET version = ? WHERE collection = ? AND version = ?`, to, collection, from)
}
