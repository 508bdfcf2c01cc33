package library

import (
	"context"
	"slices"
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

// OpenPages is the pages that one run of the app had open.
type OpenPages struct {
	// App tells the run from others, which may be under way at the same time.
	App string
	// Pages are in the order of opening, without their Body. Shown is the index of the one that was read last.
	Pages []Item
	Shown int
	At    time.Time
}

// keptRuns is how many runs of the app have their open pages remembered.
const keptRuns = 5

// Save stores bookmarks, and replaces what is stored of one run's open pages. A page that is not kept leaves no trace.
func (s Bookmarks) Save(ctx context.Context, marks []Bookmark, open OpenPages) error {
	return s.store.write(ctx, func(w *txn) {
		at := now()
		for _, mark := range marks {
			w.exec(`INSERT INTO places SELECT id, ?2, ?3, ?4 FROM items WHERE id = ?1
				ON CONFLICT DO UPDATE SET offset = ?2, query = iif(?3 = 0, query, ?3), at = ?4`, w.copyInUse(mark.Page),
				mark.Offset, mark.Query, at)
		}
		w.exec(`DELETE FROM open_pages WHERE app = ?`, open.App)
		for i, page := range open.Pages {
			w.exec(`INSERT INTO open_pages SELECT ?2, ?3, id, ?4, ?5 FROM items
				WHERE id = ?1`, w.copyInUse(page), open.App, i, i == open.Shown, at)
		}
		w.exec(`DELETE FROM open_pages
			WHERE app IN (SELECT app FROM open_pages GROUP BY app ORDER BY max(at) DESC LIMIT -1 OFFSET ?)`, keptRuns)
	})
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

// LeftOpen lists what the latest runs of the app had open, the latest first.
func (s Bookmarks) LeftOpen(ctx context.Context) ([]OpenPages, error) {
	type row struct {
		page  Item
		app   string
		shown bool
		at    int64
	}
	rows, err := read(ctx, s.store, func(w *txn) []row {
		return list(w, func(r *row) []any { return append(r.page.fields(), &r.app, &r.shown, &r.at) },
			`SELECT `+itemColumns+`, o.app, o.shown, o.at FROM open_pages o JOIN items i ON i.id = o.item
				ORDER BY o.at DESC, o.app, o.position`)
	})
	var runs []OpenPages
	for _, r := range rows {
		if !slices.ContainsFunc(runs, func(run OpenPages) bool { return run.App == r.app }) {
			runs = append(runs, OpenPages{App: r.app, At: time.UnixMicro(r.at)})
		}
		run := &runs[len(runs)-1]
		if r.shown {
			run.Shown = len(run.Pages)
		}
		run.Pages = append(run.Pages, r.page)
	}
	return runs, err
}
