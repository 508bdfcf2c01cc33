package library

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"forage/providers"
)

// Bookmarks and open pages hold no text, and go with the items that they point at.

// Bookmark is where the person stopped reading a page.
type Bookmark struct {
	// Page is known by its ID, or else its URL.
	Page   Item
	Offset int
	// Query is a hash of the search that led there, or zero to keep the one stored.
	Query int64
}

// OpenPages is the pages that one of the person's sessions has open.
type OpenPages struct {
	// Session is zero for the current one.
	Session int64
	// Pages are in the order of opening, without their Body. Shown is the index of the one that was read last.
	Pages []Item
	Shown int
	At    time.Time
}

// sessionPrefix and a session's ID name its rows of open_pages. Earlier formats named them by a run of the app.
const sessionPrefix = "session:"

// Save stores bookmarks. A page that is not kept leaves no trace.
func (s Bookmarks) Save(ctx context.Context, marks []Bookmark) error {
	return s.store.write(ctx, func(w *txn) {
		for _, mark := range marks {
			w.exec(`INSERT INTO places SELECT id, ?2, ?3, ?4 FROM items WHERE id = ?1
				ON CONFLICT DO UPDATE SET offset = ?2, query = iif(?3 = 0, query, ?3), at = ?4`, w.copyInUse(mark.Page),
				mark.Offset, mark.Query, now())
		}
	})
}

// SaveOpen stores a session's open pages, and returns its ID. Before is what the caller last loaded or saved:
// any other stored page was opened by another run of the app, and stays.
func (s Bookmarks) SaveOpen(ctx context.Context, open OpenPages, before []Item) (session int64, err error) {
	err = s.store.write(ctx, func(w *txn) {
		if session = open.Session; session == 0 {
			session = w.sessionOf(Who{})
		}
		known := map[string]bool{}
		for _, page := range slices.Concat(before, open.Pages) {
			known[providers.URLKey(page.URL)] = true
		}
		others := slices.DeleteFunc(w.openPages(session).Pages, func(page Item) bool {
			return known[providers.URLKey(page.URL)]
		})
		name, at := fmt.Sprint(sessionPrefix, session), now()
		w.exec(`DELETE FROM open_pages WHERE app = ? OR app NOT IN (SELECT ? || id FROM sessions)`, name, sessionPrefix)
		for i, page := range slices.Concat(open.Pages, others) {
			w.exec(`INSERT INTO open_pages SELECT ?2, ?3, id, ?4, ?5 FROM items
				WHERE id = ?1`, w.copyInUse(page), name, i, i == open.Shown, at)
		}
	})
	return session, err
}

// copyInUse is the ID of a page, else that of its newest copy, else zero.
func (w *txn) copyInUse(page Item) int64 {
	if page.ID != 0 {
		return page.ID
	}
	if copies := w.copies(Page, providers.URLKey(page.URL)); len(copies) > 0 {
		return copies[0].ID
	}
	return 0
}

// In is the latest bookmark in any copy of a page. Its Page is that copy, whole.
func (s Bookmarks) In(ctx context.Context, url string) (mark Bookmark, found bool) {
	s.store.readBestEffort(ctx, func(w *txn) {
		var latest int64
		for _, page := range w.copies(Page, providers.URLKey(url)) {
			other, at := Bookmark{Page: page}, int64(0)
			if w.row([]any{&other.Offset, &other.Query, &at}, `SELECT offset, query, at FROM places
				WHERE item = ?`, page.ID) && at > latest {
				mark, latest = other, at
			}
		}
		found = latest > 0 && w.load(&mark.Page)
	})
	return mark, found
}

// LeftOpen is what a session has open, or with zero the current one.
func (s Bookmarks) LeftOpen(ctx context.Context, session int64) (OpenPages, error) {
	return read(ctx, s.store, func(w *txn) OpenPages { return w.openPages(cmp.Or(session, w.number(currentSession))) })
}

// openPages falls back on the latest run's pages, until the first save gives them to a session.
func (w *txn) openPages(session int64) OpenPages {
	type row struct {
		page  Item
		shown bool
		at    int64
	}
	open := OpenPages{Session: session}
	for i, r := range list(w, func(r *row) []any { return append(r.page.fields(), &r.shown, &r.at) },
		`SELECT `+itemColumns+`, o.shown, o.at FROM open_pages o JOIN items i ON i.id = o.item
			WHERE o.app = (SELECT app FROM open_pages WHERE app = ? OR app NOT LIKE ? ORDER BY at DESC LIMIT 1)
			ORDER BY o.position`, fmt.Sprint(sessionPrefix, session), sessionPrefix+"%") {
		if r.shown {
			open.Shown = i
		}
		open.Pages, open.At = append(open.Pages, r.page), time.UnixMicro(r.at)
	}
	return open
}

// LastSearch is the current session's latest search: each provider's first page of results, whole.
func (s Bookmarks) LastSearch(ctx context.Context) (answers []Item) {
	const scanned = 200
	s.store.readBestEffort(ctx, func(w *txn) {
		entries := list(w, (*Entry).fields, selectEntries+`WHERE e.session = (`+currentSession+`) AND i.kind = 'search'
			ORDER BY e.at DESC LIMIT ?`, scanned)
		if len(entries) == 0 {
			return
		}
		// The key of a later page of results extends that of the first.
		first := entries[0]
		for _, entry := range entries {
			if entry.Item.Key != first.Item.Key && strings.HasPrefix(first.Item.Key, entry.Item.Key) {
				first = entry
			}
		}
		for _, entry := range slices.Backward(entries) {
			if entry.Call == first.Call && w.load(&entry.Item) {
				answers = append(answers, entry.Item)
			}
		}
	})
	return answers
}
