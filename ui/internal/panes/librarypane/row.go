package librarypane

import (
	"context"
	"slices"

	"forage/engine"
	"forage/engine/library"
	"forage/providers"
)

// row is an entry, a hit, or with no item a session or a collection.
type row struct {
	library.Hit
	// alongside are the other providers' parts of the same search.
	alongside  []int64
	collection library.Collection
}

type rowID struct {
	item, session, collection int64
	find                      string
	offset, match             int
}

func (r row) id() rowID {
	if r.Snippet != "" { // a match stays the same when another session uses it
		return rowID{item: r.Item.ID, match: r.MatchOffset}
	}
	return rowID{r.Item.ID, r.Session.ID, r.collection.ID, r.Find, r.Offset, r.MatchOffset}
}
func (r row) isSession() bool    { return r.Item.ID == 0 && !r.isCollection() }
func (r row) isCollection() bool { return r.collection.ID != 0 }

// onlyKept reports whether the row is a collection's page that is in no timeline.
func (r row) onlyKept() bool { return r.Item.Collection != 0 && r.Session.ID == 0 }

func (r row) searchedLibrary() bool {
	return r.Item.Kind == library.Search && r.Item.Provider == "library"
}

// rowsOf gives one row to a search that several providers answered, which the library keeps apart.
func rowsOf(entries []library.Entry) (rows []row) {
	for _, entry := range entries {
		if last := len(rows) - 1; last >= 0 && rows[last].sameSearch(entry) {
			rows[last].alongside = append(rows[last].alongside, entry.Item.ID)
			rows[last].Item.Provider += " " + entry.Item.Provider
		} else {
			rows = append(rows, row{Hit: library.Hit{Entry: entry}})
		}
	}
	return rows
}

func (r row) sameSearch(earlier library.Entry) bool {
	return r.Item.Kind == library.Search && earlier.Item.Kind == library.Search && r.Call == earlier.Call &&
		!r.searchedLibrary() && earlier.Item.Provider != "library"
}

func (r row) items() []int64 { return append([]int64{r.Item.ID}, r.alongside...) }

// mergedResults ranks the parts of a search as the Search pane does.
func (r row) mergedResults(ctx context.Context, store library.Services) (results []providers.Result) {
	var report engine.SearchReport
	for _, id := range slices.Backward(r.items()) {
		if part, err := store.History.Item(ctx, id); err == nil {
			status := engine.Status{Provider: part.Provider, Done: true}
			report.Outcomes = append(report.Outcomes,
				engine.Outcome[providers.Results]{Status: status, Value: providers.Results{Hits: part.Results}})
		}
	}
	for _, hit := range report.Merged() {
		results = append(results, hit.Result)
	}
	return results
}
