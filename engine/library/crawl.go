package library

import (
	"context"
	"sync"
	"time"

	"forage/providers/wire"
)

// A CrawlURL is an address that a collection's crawl has met.
// The pending ones are its queue, so a crawl resumes where it was stopped.
type CrawlURL struct {
	// Key is the same for every spelling of the address.
	Key, URL string
	Pending  bool
	// FromRepeat says that it was found on a page with nothing new, such as a calendar's.
	FromRepeat bool
	// Kept says that there is a page for it. Item was that page when the crawl started,
	// and Extractor the version that read it.
	Kept      bool
	Item      int64
	Extractor int
	// SameAs is the key that it redirects to, or whose text it repeats.
	SameAs string
	// ETag and Modified make the next request conditional.
	ETag, Modified string
	// Fingerprint is the same for pages with the same text.
	Fingerprint string
	// Problem is why it could not be read last time.
	Problem string
}

func (u *CrawlURL) fields() []any {
	return []any{
		&u.Key, &u.URL, &u.Pending, &u.FromRepeat, &u.Kept, &u.Item, &u.Extractor, &u.SameAs, &u.ETag, &u.Modified,
		&u.Fingerprint, &u.Problem,
	}
}

// A CrawlResult is an address's new state. If it is no longer Kept, its page is removed.
type CrawlResult struct {
	CrawlURL
	// Page, if not nil, takes the place of the one kept.
	Page *Item
	// Unchanged says that the one kept is still current.
	Unchanged bool
}

// Crawl is one run's lease on a collection. A later run revokes it.
type Crawl struct {
	// URLs are the addresses met so far, in that order.
	URLs []CrawlURL
	// Staged says that what is saved changes nothing until Commit. It is false only for a run that can only add pages.
	Staged bool
	// Before is the current version's addresses.
	Before []CrawlURL
	// Reread says that the rules have changed, so that every page's links must be seen again.
	Reread bool

	store           *Store
	collection, run int64
}

// StartCrawl goes on with a run that was stopped, and tries again what failed in it.
// If there is none, it queues every address.
func (s Collections) StartCrawl(ctx context.Context, collection int64, rules Rules) (*Crawl, error) {
	c := &Crawl{store: s.store, collection: collection, run: NewCall()}
	err := s.store.write(ctx, func(w *txn) {
		if !w.collection(collection).Rules.takesSameLinks(rules) {
			w.deleteVersion(collection, stagedVersion)
		}
		var current Rules
		var onlyAdds bool
		w.row([]any{jsonColumn{&current}, &onlyAdds}, `SELECT rules, unfinished
			AND NOT EXISTS (SELECT 1 FROM collection_urls WHERE collection = c.id
			AND (version != 0 OR item IS NOT NULL AND (pending OR problem != ''))) FROM collections c WHERE id = ?`, collection)
		c.Reread = !current.takesSameLinks(rules)
		c.Staged = c.Reread || !onlyAdds
		if c.Staged {
			w.stage(collection, rules)
		} else {
			w.exec(`UPDATE collections SET rules = ?, staged_rules = NULL WHERE id = ?`, w.jsonOf(rules), collection)
		}
		w.exec(`UPDATE collections SET run = ? WHERE id = ?`, c.run, collection)
		w.exec(`UPDATE collection_urls SET pending = 1
			WHERE collection = ? AND version = ? AND problem != ''`, collection, c.version())
		c.Before, c.URLs = w.crawlURLs(collection, currentVersion, `TRUE`), w.crawlURLs(collection, c.version(), `TRUE`)
	})
	return c, err
}

func (c *Crawl) version() int {
	if c.Staged {
		return stagedVersion
	}
	return currentVersion
}

// Problems lists the addresses of a collection that could not be read when last tried.
func (s Collections) Problems(ctx context.Context, collection int64) ([]CrawlURL, error) {
	return read(ctx, s.store, func(w *txn) []CrawlURL { return w.crawlURLs(collection, currentVersion, `problem != ''`) })
}

func (w *txn) crawlURLs(collection int64, version int, condition string) []CrawlURL {
	return list(w, (*CrawlURL).fields,
		`SELECT u.key, u.url, pending, repeats > 0, i.id IS NOT NULL, coalesce(i.id, 0), coalesce(extractor, 0),
		same_as, etag, modified, fingerprint, problem FROM collection_urls u LEFT JOIN items i ON i.id = u.item
		WHERE u.collection = ? AND version = ? AND `+condition+` ORDER BY u.id`, collection, version)
}

// Page is the one that this run has saved for a key.
func (c *Crawl) Page(ctx context.Context, key string) (Item, error) {
	return read(ctx, c.store, func(w *txn) Item {
		c.check(w)
		return w.item(w.number(`SELECT item FROM collection_urls
			WHERE key = ? AND collection = ? AND version = ?`, key, c.collection, c.version()))
	})
}

// check fails a transaction of a run that has lost its collection.
func (c *Crawl) check(w *txn) {
	name := w.collection(c.collection).Name
	if w.number(`SELECT run FROM collections WHERE id = ?`, c.collection) != c.run {
		w.fail(wire.Fail(wire.Unknown,
			"Another forage has begun to update, undo or drop %s. Wait for that one to end.", name))
	}
}

// Save commits some results at once, and returns when they are safe from a crash.
func (c *Crawl) Save(ctx context.Context, results []CrawlResult) (saved Collection, err error) {
	// Analysing is a third of the work, and needs no lock.
	rows := make([][]indexRow, len(results))
	var analysing sync.WaitGroup
	for i, result := range results {
		if result.Page != nil {
			analysing.Go(func() { rows[i] = indexRowsOf(*result.Page) })
		}
	}
	analysing.Wait()
	err = c.store.write(ctx, func(w *txn) {
		c.check(w)
		added := make([]int64, len(results))
		for i, result := range results {
			added[i] = c.saveResult(w, result)
		}
		// FTS5 writes out a segment at any statement that has a trigger, so the pages are indexed together.
		for i, item := range added {
			if item != 0 {
				w.insertIndexRows(item, rows[i])
			}
		}
		if !c.Staged {
			w.exec(`UPDATE collections SET updated_at = ? WHERE id = ?`, now(), c.collection)
		}
		saved = w.collection(c.collection)
	})
	return saved, err
}

// saveResult gives the id of the page that it added, which has yet to be indexed, or zero.
func (c *Crawl) saveResult(w *txn, r CrawlResult) (added int64) {
	item := r.Item
	switch {
	case r.Page != nil:
		page := *r.Page
		page.StoredAt = time.Now()
		var isNew bool
		item, isNew = w.insertUnindexed(c.collection, page, page.StoredAt)
		if isNew {
			added = item
		}
		if !c.Staged {
			w.exec(`UPDATE items SET collection = ? WHERE id = ?`, c.collection, item)
		}
		w.exec(`UPDATE collections SET private = max(private, ?) WHERE id = ?`, page.Audience, c.collection)
	case r.Unchanged:
		w.exec(`UPDATE items SET stored_at = ?, gone = 0 WHERE id = ?`, now(), item)
	case !r.Kept:
		item = 0
	}
	w.exec(`INSERT INTO collection_urls
		(collection, key, url, pending, repeats, item, same_as, etag, modified, fingerprint, problem, version)
		VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, 0), ?7, ?8, ?9, ?10, ?11, ?12) ON CONFLICT DO UPDATE
		SET url = ?3, pending = ?4, item = nullif(?6, 0), same_as = ?7, etag = ?8, modified = ?9,
		fingerprint = ?10, problem = ?11`,
		c.collection, r.Key, r.URL, r.Pending, r.FromRepeat, item, r.SameAs, r.ETag, r.Modified, r.Fingerprint,
		r.Problem, c.version())
	return added
}
