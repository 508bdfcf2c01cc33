package library

import (
	"context"
	"sync"
	"time"
)

// A CrawlURL is an address that a collection's crawl has met. The pending ones are its queue, so a crawl resumes where it was stopped.
type CrawlURL struct {
	// Key is the same for every spelling of the address.
	Key, URL string
	Pending  bool
	// Repeats counts the links in a row that led here from one generated page, such as a calendar's, to the next.
	Repeats int
	// Kept says that there is a page for it, and Extractor which version read that.
	Kept      bool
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
	return []any{&u.Key, &u.URL, &u.Pending, &u.Repeats, &u.Kept, &u.Extractor, &u.SameAs, &u.ETag, &u.Modified, &u.Fingerprint, &u.Problem}
}

// A CrawlResult is an address's new state. If it is no longer Kept, its page is removed.
type CrawlResult struct {
	CrawlURL
	// Page, if not nil, takes the place of the one kept.
	Page *Item
	// Unchanged says that the one kept is still current.
	Unchanged bool
}

// StartCrawl gives a collection's addresses, in the order that they were met. It queues them all
// again, unless the last crawl was stopped midway: then only those that failed join the ones that it left.
func (s *Store) StartCrawl(ctx context.Context, collection int64) (urls []CrawlURL, err error) {
	err = s.write(ctx, func(w *txn) {
		w.exec(`UPDATE collection_urls SET pending = 1 WHERE collection = ? AND (problem != '' OR NOT ?)`, collection, w.collection(collection).Unfinished)
		w.exec(`UPDATE collections SET unfinished = 1 WHERE id = ?`, collection)
	})
	if err != nil {
		return nil, err
	}
	return s.crawlURLs(ctx, collection, `TRUE`)
}

// CrawlProblems lists the addresses of a collection that could not be read when last tried.
func (s *Store) CrawlProblems(ctx context.Context, collection int64) ([]CrawlURL, error) {
	return s.crawlURLs(ctx, collection, `problem != ''`)
}

func (s *Store) crawlURLs(ctx context.Context, collection int64, condition string) ([]CrawlURL, error) {
	return read(ctx, s, func(w *txn) []CrawlURL {
		return list(w, (*CrawlURL).fields, `SELECT u.key, u.url, pending, repeats, i.id IS NOT NULL, coalesce(extractor, 0), same_as, etag, modified, fingerprint, problem
			FROM collection_urls u LEFT JOIN items i ON i.id = u.item WHERE u.collection = ? AND `+condition+` ORDER BY u.id`, collection)
	})
}

// SaveCrawl commits some results at once, and returns when they are safe from a crash.
func (s *Store) SaveCrawl(ctx context.Context, collection int64, results []CrawlResult) (saved Collection, err error) {
	// Analysing is a third of the work, and needs no lock.
	rows := make([][]indexRow, len(results))
	var analysing sync.WaitGroup
	for i, result := range results {
		if result.Page != nil {
			analysing.Go(func() { rows[i] = indexRowsOf(*result.Page) })
		}
	}
	analysing.Wait()
	err = s.write(ctx, func(w *txn) {
		w.collection(collection)
		added := make([]int64, len(results))
		for i, result := range results {
			added[i] = w.saveResult(collection, result)
		}
		// FTS5 writes out a segment at any statement that has a trigger, so the pages are indexed together.
		for i, item := range added {
			if item != 0 {
				w.insertIndexRows(item, rows[i])
			}
		}
		w.exec(`UPDATE collections SET updated_at = ? WHERE id = ?`, now(), collection)
		saved = w.collection(collection)
	})
	return saved, err
}

// saveResult gives the id of the page that it added, which has yet to be indexed, or zero.
func (w *txn) saveResult(collection int64, r CrawlResult) (added int64) {
	old := w.number(`SELECT item FROM collection_urls WHERE key = ? AND collection = ?`, r.Key, collection)
	item := old
	switch {
	case r.Page != nil:
		page := *r.Page
		page.StoredAt = time.Now()
		var isNew bool
		if item, isNew = w.insertUnindexed(collection, page, page.StoredAt); isNew {
			added = item
		}
		w.exec(`UPDATE items SET collection = ? WHERE id = ?`, collection, item)
		w.exec(`UPDATE collections SET private = max(private, ?) WHERE id = ?`, page.Private, collection)
	case r.Unchanged:
		w.exec(`UPDATE items SET stored_at = ? WHERE id = ?`, now(), item)
	case !r.Kept:
		item = 0
	}
	if old != 0 && old != item {
		w.remove(w.unkeep(old))
	}
	w.exec(`INSERT INTO collection_urls (collection, key, url, pending, repeats, item, same_as, etag, modified, fingerprint, problem)
		VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, 0), ?7, ?8, ?9, ?10, ?11) ON CONFLICT DO UPDATE
		SET url = ?3, pending = ?4, item = nullif(?6, 0), same_as = ?7, etag = ?8, modified = ?9, fingerprint = ?10, problem = ?11`,
		collection, r.Key, r.URL, r.Pending, r.Repeats, item, r.SameAs, r.ETag, r.Modified, r.Fingerprint, r.Problem)
	return added
}

// FinishCrawl notes that a crawl has run to its end, so that the next one checks every page.
func (s *Store) FinishCrawl(ctx context.Context, collection int64) (saved Collection, err error) {
	err = s.writeThrough(ctx, func(w *txn) {
		w.exec(`UPDATE collections SET unfinished = 0, updated_at = ? WHERE id = ?`, now(), collection)
		saved = w.collection(collection)
	})
	s.keepReserve()
	return saved, err
}
