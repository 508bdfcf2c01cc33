package library

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

// RecallContext gives the newest item under key that accept takes. A page is also found by the URL that
// it redirected to. Accept is not shown the Body.
func (s *Store) RecallContext(ctx context.Context, kind Kind, key string, accept func(Item) bool) (item Item, found bool) {
	s.backlog.Lock()
	for i := range s.backlog.records {
		waiting := &s.backlog.records[i].entry.Item
		if waiting.Kind == kind && (waiting.Key == key || s.backlog.records[i].urlKey == key) && !waiting.StoredAt.Before(item.StoredAt) && accept(*waiting) {
			item, found = *waiting, true
		}
	}
	s.backlog.Unlock()
	s.readBestEffort(ctx, func(w *txn) {
		for _, stored := range w.copies(kind, key) {
			if stored.StoredAt.After(item.StoredAt) && accept(stored) && w.load(&stored) {
				item, found = stored, true
			}
		}
	})
	return item, found
}

// condition spells the kind out. As a parameter it might decide whether the index of pins applies,
// so SQLite would plan the statement again at every use.
func (k Kind) condition() string { return "kind = '" + string(k) + "'" }

// copies lists the latest items under key, newest first.
func (w *txn) copies(kind Kind, key string) []Item {
	const from, latest = `SELECT ` + itemColumns + ` FROM items i WHERE `, ` ORDER BY stored_at DESC LIMIT 32`
	items := list(w, (*Item).fields, from+`key = ? AND `+kind.condition()+latest, key)
	if kind == Page {
		items = append(items, list(w, (*Item).fields, from+`url_key = ?1 AND kind = 'page' AND key != ?1`+latest, key)...)
		slices.SortStableFunc(items, func(a, b Item) int { return b.StoredAt.Compare(a.StoredAt) })
	}
	return items
}

// load fills in the Body, and reports whether the item is still there.
func (w *txn) load(item *Item) bool {
	var extra []byte
	if !w.row([]any{&extra, &item.Text}, `SELECT extra, text FROM bodies WHERE item = ?`, item.ID) {
		return false
	}
	w.fail(json.Unmarshal(extra, &item.Body))
	return w.err == nil
}

func (w *txn) head(id int64) (item Item, found bool) {
	found = w.row(item.fields(), `SELECT `+itemColumns+` FROM items i WHERE id = ?`, id)
	return item, found
}

func (w *txn) item(id int64) Item {
	item, found := w.head(id)
	if !found || !w.load(&item) {
		w.fail(wire.Fail(wire.NotFound, "That is no longer in the library: it was deleted, or made room for newer pages."))
	}
	return item
}

// ItemContext loads an item whole.
func (s *Store) ItemContext(ctx context.Context, id int64) (Item, error) {
	return read(ctx, s, func(w *txn) Item { return w.item(id) })
}

// VisitedContext says which of the URLs someone has read.
func (s *Store) VisitedContext(ctx context.Context, urls []string) map[string]bool {
	visited, _ := read(ctx, s, func(w *txn) map[string]bool {
		visited := map[string]bool{}
		for _, url := range urls {
			const query = `SELECT 1 FROM items i WHERE (key = ?1 OR url_key = ?1) AND kind = 'page' AND (collection IS NULL OR EXISTS (SELECT 1 FROM entries WHERE item = i.id))`
			if w.number(query, providers.URLKey(url)) == 1 {
				visited[url] = true
			}
		}
		return visited
	})
	return visited
}

// insertItem stores an item unless the very same is there already, and gives its id.
func (w *txn) insertItem(item Item, now time.Time) int64 {
	var isNew bool
	if item.ID, isNew = w.insertUnindexed(0, item, now); isNew {
		w.index(item)
	}
	return item.ID
}

// insertUnindexed, when it stores into a collection, does not take another's copy for the same, since a page belongs to only one.
func (w *txn) insertUnindexed(into int64, item Item, now time.Time) (id int64, isNew bool) {
	var extra []byte
	if item.digest == nil {
		extra = w.encode(item.Body)
		hashed := extra
		if item.Kind == Pin { // the same passage is the same pin, with its place or without
			hashed = w.encode(Body{Results: item.Results})
		}
		hash := sha256.New()
		_ = json.NewEncoder(hash).Encode([]any{item.Pinned, item.Provider, item.Origin, item.URL, item.Title, item.Private, item.Offset})
		if item.Kind == Answer && item.Parent != 0 {
			_ = json.NewEncoder(hash).Encode(item.Parent)
		}
		hash.Write(hashed)
		hash.Write([]byte(item.Text))
		item.digest = hash.Sum(nil)[:16]
	}
	const same = `SELECT id FROM items WHERE key = ?1 AND digest = ?2 AND (?3 = 0 OR coalesce(collection, ?3) = ?3) AND `
	if id := w.number(same+item.Kind.condition(), item.Key, item.digest, into); id != 0 {
		w.exec(`UPDATE items SET stored_at = max(stored_at, ?), used_at = ?, extractor = max(extractor, ?) WHERE id = ?`, item.StoredAt.UnixMicro(), now.UnixMicro(), item.Extractor, id)
		return id, false
	}
	if extra == nil {
		extra = w.encode(item.Body)
	}
	urlKey := item.urlKey()
	if !item.restoring {
		item.ID = 0
	}
	item.ID = w.exec(`INSERT INTO items (id, kind, pinned, provider, origin, key, url, url_key, title, note, private, source, position, digest, bytes, stored_at, used_at, parent, extractor)
		VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, (SELECT id FROM items WHERE id = ?), ?)`,
		item.ID, string(item.Kind), string(item.Pinned), item.Provider, item.Origin, item.Key, item.URL, urlKey, item.Title, item.Note, item.Private, item.Source, item.Offset,
		item.digest, item.size(), item.StoredAt.UnixMicro(), now.UnixMicro(), item.Parent, item.Extractor)
	w.exec(`INSERT INTO bodies (item, extra, text) VALUES (?, ?, ?)`, item.ID, string(extra), item.Text)
	if item.Kind == Page {
		// A result pinned before it was read now has its page.
		for _, pin := range list(w, scalar[int64], `SELECT id FROM items WHERE url_key IN (?, ?) AND kind = 'pin' AND source IS NULL`, urlKey, item.Key) {
			w.exec(`UPDATE items SET source = ?, private = max(private, ?) WHERE id = ?`, item.ID, item.Private, pin)
		}
	}
	return item.ID, true
}

func (w *txn) encode(body Body) []byte {
	extra, err := json.Marshal(body)
	w.fail(err)
	return extra
}
