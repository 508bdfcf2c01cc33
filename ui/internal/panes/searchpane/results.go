package searchpane

import (
	"context"
	"slices"

	"forage/engine"
	"forage/providers"
	"forage/ui/internal/sources"
	"forage/ui/internal/widgets"
)

// results is the latest search, seen as one merged list or as one provider's.
type results struct {
	started bool
	report  engine.SearchReport
	// later is the pages of results after the first, and moreFrom the selection when the last was asked for.
	later    []engine.SearchReport
	moreFrom int
	err      error
	// list is 0 for the merged one, else one more than a provider's place in the report.
	list int
	hits []engine.Hit

	cursor widgets.Cursor
	// touched is set once the user has chosen a result, which then stays selected as more arrive.
	touched bool
	// restored says that the results are from an earlier run, or from before a change of session.
	restored bool
	// readAhead is set once the top results have had their chance to be fetched unasked.
	readAhead bool
	// visited is the URLs that someone has read, and stored those that the library has, read or not.
	visited, stored map[string]bool
	// rows is how tall each result was, and visible how many fitted, when last drawn.
	rows, visible int
}

func (r *results) begin(query string) {
	*r = results{started: true, report: engine.SearchReport{Query: query}, visited: r.visited, stored: r.stored}
}

// cancel keeps what the providers that had finished said.
func (r *results) cancel() {
	for i := range r.report.Outcomes {
		if status := &r.report.Outcomes[i].Status; !status.Done {
			status.Done, status.Err = true, sources.Cancelled
		}
	}
	r.err = context.Canceled
	r.relist()
}

func (r *results) listCount() int {
	if r.report.Fallback || len(r.report.Outcomes) < 2 {
		return 1
	}
	return 1 + len(r.report.Outcomes)
}

func (r *results) nextList(forward bool) {
	step := r.listCount() - 1
	if forward {
		step = 1
	}
	r.list, r.cursor, r.touched = (r.list+step)%r.listCount(), widgets.Cursor{}, false
	r.relist()
}

// shown is the part of the report that the present list covers.
func (r *results) shown() engine.SearchReport {
	report := r.report
	if r.list > 0 {
		report.Outcomes = report.Outcomes[r.list-1 : r.list]
	}
	return report
}

func (r *results) relist() {
	before, _ := r.selected()
	if r.list >= r.listCount() {
		r.list = 0
	}
	r.hits, r.cursor.Index = r.shown().Merged(), 0
	for _, report := range r.later {
		if r.list > 0 {
			provider := r.shown().Outcomes[0].Provider
			report.Outcomes = slices.DeleteFunc(slices.Clone(report.Outcomes), func(o engine.Outcome[providers.Results]) bool {
				return o.Provider != provider
			})
		}
		r.hits = append(r.hits, report.Merged()...)
	}
	if r.touched {
		wanted := providers.URLKey(before.URL)
		r.cursor.Index = max(slices.IndexFunc(r.hits, func(hit engine.Hit) bool {
			return providers.URLKey(hit.URL) == wanted
		}), 0)
	}
}

func (r *results) selected() (engine.Hit, bool) {
	if r.cursor.Index >= len(r.hits) {
		return engine.Hit{}, false
	}
	return r.hits[r.cursor.Index], true
}

// selectAt selects the result drawn on a line of the list.
func (r *results) selectAt(line int) (engine.Hit, bool) {
	from, to := r.cursor.Window(len(r.hits), r.visible)
	index := from + line/max(r.rows, 1)
	if line < 0 || index >= to {
		return engine.Hit{}, false
	}
	r.cursor.Index = index
	return r.selected()
}

func (r *results) urls() (urls []string) {
	for _, report := range append([]engine.SearchReport{r.report}, r.later...) {
		for _, hit := range report.Hits() {
			urls = append(urls, hit.URL)
		}
	}
	return urls
}

func (r *results) lastPage() engine.SearchReport {
	if len(r.later) > 0 {
		return r.later[len(r.later)-1]
	}
	return r.report
}

// takeStored notes which of the URLs the library has.
// One that arrives there later was fetched for the user, not read by them.
func (r *results) takeStored(found inLibrary) {
	for url, has := range found.stored {
		if _, known := r.stored[url]; !known && found.read[url] {
			r.visited[url] = true
		}
		r.stored[url] = has
	}
}
