package pane

import "slices"

// Recall steps through earlier queries as a shell does, keeping what was being typed.
type Recall struct {
	// queries has the newest first.
	queries []string
	// back is how many steps back the box is; zero is the draft.
	back  int
	draft string
}

// Add makes a query the newest.
func (r *Recall) Add(query string) {
	r.queries = slices.Insert(slices.DeleteFunc(r.queries, func(q string) bool { return q == query }), 0, query)
	r.back = 0
}

// AddOlder puts stored queries, newest first, behind those already here.
func (r *Recall) AddOlder(queries []string) {
	for _, query := range queries {
		if !slices.Contains(r.queries, query) {
			r.queries = append(r.queries, query)
		}
	}
}

// Stepped reports that the box shows an earlier query, not the draft.
func (r *Recall) Stepped() bool { return r.back > 0 }

// Step moves back (1) or forward (-1), passing over a query that the box already shows.
func (r *Recall) Step(by int, shown string) string {
	if r.back == 0 {
		r.draft = shown
	}
	for {
		next := r.back + by
		if next < 0 || next > len(r.queries) {
			return shown
		}
		if r.back = next; next == 0 {
			return r.draft
		}
		if query := r.queries[next-1]; query != shown {
			return query
		}
	}
}
