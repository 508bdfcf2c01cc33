package library

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

// Copies lists the latest items under key, newest first, those that wait to be written among them.
// A page is also found by the URL that it redirected to. Load gives one's Body.
func (s *Store) Copies(ctx context.Context, kind Kind, key string) (copies []Item) {
	s.backlog.Lock()
	for _, waiting := range slices.Backward(s.backlog.records) {
		if item := waiting.entry.Item; item.Kind == kind && (item.Key == key || waiting.urlKey == key) {
			copies = append(copies, item)
		}
	}
	s.backlog.Unlock()
	s.readBestEffort(ctx, func(w *txn) { copies = append(copies, w.copies(kind, key)...) })
	slices.SortStableFunc(copies, newestFirst)
	return copies
}

func newestFirst(a, b Item) int { return b.StoredAt.Compare(a.StoredAt) }

// Load gives one of Copies whole, unless it has been deleted since.
func (s *Store) Load(ctx context.Context, item Item) (_ Item, found bool) {
	if item.ID == 0 { // it is not written yet, and has its Body
		return item, true
	}
	s.readBestEffort(ctx, func(w *txn) { found = w.load(&item) })
	return item, found
}

// Recall gives the newest of Copies that accept takes.
func (s History) Recall(ctx context.Context, kind Kind, key string, accept func(Item) bool) (Item, bool) {
	copies := s.store.Copies(ctx, kind, key)
	if at := slices.IndexFunc(copies, accept); at >= 0 {
		return s.store.Load(ctx, copies[at])
	}
	return Item{}, false
}

// MarkGone notes that the page under these keys is no longer there.
// Of its copies, those that accept takes stay only as history.
func (s *Store) MarkGone(ctx context.Context, keys []string, accept func(Item) bool) error {
	ids, err := read(ctx, s, func(w *txn) (ids []int64) {
		for _, key := range keys {
			for _, page := range w.copies(Page, key) {
				if !page.Gone && accept(page) {
					ids = append(ids, page.ID)
				}
			}
		}
		return ids
	})
	if len(ids) == 0 {
		return err
	}
	return s.write(ctx, func(w *txn) {
		w.exec(`UPDATE items SET gone = 1 WHERE id IN (SELECT value FROM json_each(?))`, w.jsonOf(ids))
	})
}

// SearchResultsOn lists the URLs that stored searches returned and that have a host's name in them.
// A search of the library itself keeps no results.
func (s *Store) SearchResultsOn(ctx context.Context, host string) (urls []string) {
	s.awaitBacklog(ctx)
	s.readBestEffort(ctx, func(w *txn) {
		urls = list(w, scalar[string], `SELECT DISTINCT result.value ->> 'url' FROM items i
			CROSS JOIN bodies ON item = i.id, json_each(extra, '$.results') result
			WHERE kind = 'search' AND extra LIKE ?1 AND result.value ->> 'url' LIKE ?1`, "%"+host+"%")
	})
	return urls
}

// condition spells the kind out. As a parameter it might decide whether the index of pins applies,
// so SQLite would plan the statement again at every use.
func (k Kind) condition() string { return "kind = '" + string(k) + "'" }

// inUse leaves out the pages that only another version of a collection has.
const inUse = `(i.collection IS NOT NULL OR EXISTS (SELECT 1 FROM entries WHERE item = i.id)
	OR EXISTS (SELECT 1 FROM items WHERE source = i.id))`

// items lists the items, without their Body, that the clauses select from "items i".
func (w *txn) items(clauses string, args ...any) []Item {
	return list(w, (*Item).fields, `SELECT `+itemColumns+` FROM items i `+clauses, args...)
}

// copies lists the latest items under key, newest first.
func (w *txn) copies(kind Kind, key string) []Item {
	const latest = ` ORDER BY stored_at DESC LIMIT 32`
	if kind != Page {
		return w.items(`WHERE key = ? AND `+kind.condition()+latest, key)
	}
	items := slices.Concat(
		w.items(`WHERE key = ? AND kind = 'page' AND `+inUse+latest, key),
		w.items(`WHERE url_key = ?1 AND kind = 'page' AND key != ?1 AND `+inUse+latest, key))
	slices.SortStableFunc(items, newestFirst)
	return items
}

// load fills in the Body, and reports whether the item is still there.
func (w *txn) load(item *Item) bool {
	var extra []byte
	if !w.row([]any{&extra, &item.Text}, `SELECT extra, text FROM bodies WHERE item = ?`, item.ID) {
		return false
	}
	w.fail(json.Unmarshal(extra, &item.Body))
	item.clean()
	return w.err == nil
}

// clean takes out the invisible characters that an earlier forage let in.
func (i *Item) clean() {
	page := i.Page().WithText(clean.Text)
	i.Title, i.Text, i.Anchors, i.Definitions = clean.Text(i.Title), page.Text, page.Anchors, page.Definitions
	for n, result := range i.Results {
		i.Results[n].Title, i.Results[n].Snippet = clean.Text(result.Title), clean.Text(result.Snippet)
	}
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

// Item loads an item whole.
func (s History) Item(ctx context.Context, id int64) (Item, error) {
	return read(ctx, s.store, func(w *txn) Item { return w.item(id) })
}

// Visited says which of the URLs someone has read.
func (s History) Visited(ctx context.Context, urls []string) map[string]bool {
	visited, _ := read(ctx, s.store, func(w *txn) map[string]bool {
		visited := map[string]bool{}
		for _, url := range urls {
			const query = `SELECT 1 FROM items i
				WHERE (key = ?1 OR url_key = ?1) AND kind = 'page' AND EXISTS (SELECT 1 FROM entries WHERE item = i.id)`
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
	item.ID, isNew = w.insertUnindexed(0, item, now)
	if isNew {
		w.index(item)
	}
	return item.ID
}

// insertUnindexed does not reuse a copy that another collection has, since a page belongs to only one.
func (w *txn) insertUnindexed(into int64, item Item, now time.Time) (id int64, isNew bool) {
	var extra string
	if item.digest == nil {
		extra = w.jsonOf(item.Body)
		hashed := extra
		if item.Kind == Pin { // the same passage is the same pin, with its place or without
			hashed = w.jsonOf(Body{Results: item.Results})
		}
		hash := sha256.New()
		_ = json.NewEncoder(hash).Encode([]any{
			item.Pinned, item.Provider, item.Origin, item.URL, item.Title, item.Audience, item.Offset,
		})
		if item.Kind == Answer && item.Parent != 0 {
			_ = json.NewEncoder(hash).Encode(item.Parent)
		}
		hash.Write([]byte(hashed))
		hash.Write([]byte(item.Text))
		item.digest = hash.Sum(nil)[:16]
	}
	var caching string
	if item.Kind == Page {
		caching = w.jsonOf(item.Caching)
	}
	const same = `SELECT id FROM items i WHERE key = ?1 AND digest = ?2
		AND (?3 = 0 OR NOT EXISTS (SELECT 1 FROM collection_urls u WHERE item = i.id AND u.collection != ?3)) AND `
	if id := w.number(same+item.Kind.condition(), item.Key, item.digest, into); id != 0 {
		w.exec(`UPDATE items
			SET caching = iif(?2 > stored_at, ?3, caching), gone = iif(?2 > stored_at, 0, gone), stored_at = max(stored_at, ?2),
			used_at = ?4, extractor = max(extractor, ?5) WHERE id = ?1`, id, item.StoredAt.UnixMicro(), caching, now.UnixMicro(),
			item.Extractor)
		return id, false
	}
	if extra == "" {
		extra = w.jsonOf(item.Body)
	}
	urlKey := item.urlKey()
	if !item.restoring {
		item.ID = 0
	}
	item.ID = w.exec(`INSERT INTO items (id, kind, pinned, provider, origin, key, url, url_key, title, note, private,
		source, position, digest, bytes, stored_at, used_at, parent, extractor, caching, gone)
		VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, (SELECT id
		FROM items WHERE id = ?), ?, ?, ?)`,
		item.ID, string(item.Kind), string(item.Pinned), item.Provider, item.Origin, item.Key, item.URL, urlKey, item.Title,
		item.Note, item.Audience, item.Source, item.Offset,
		item.digest, item.size(), item.StoredAt.UnixMicro(), now.UnixMicro(), item.Parent, item.Extractor, caching, item.Gone)
	w.exec(`INSERT INTO bodies (item, extra, text) VALUES (?, ?, ?)`, item.ID, extra, item.Text)
	if item.Kind == Page {
		// A result pinned before it was read now has its page.
		for _, pin := range list(w, scalar[int64], `SELECT id FROM items
			WHERE url_key IN (?, ?) AND kind = 'pin' AND source IS NULL`, urlKey, item.Key) {
			w.exec(`UPDATE items SET source = ?, private = max(private, ?) WHERE id = ?`, item.ID, item.Audience, pin)
		}
	}
	return item.ID, true
}

// Entry loads an item whole, with its latest use if it has one.
func (s History) Entry(ctx context.Context, id int64) (Entry, error) {
	return read(ctx, s.store, func(w *txn) Entry {
		entry := w.latestEntry(id)
		entry.Item = w.item(id)
		if entry.Session.ID == 0 {
			entry.At = entry.Item.StoredAt
		}
		w.locate(&entry.Item)
		return entry
	})
}
