package engine

import (
	"cmp"
	"slices"

	"forage/providers"
)

// fusionDamping is the constant of reciprocal rank fusion: the larger, the more agreement between
// providers counts against one provider's order. 60 is the usual value.
const fusionDamping = 60

// Hit is a result with the providers that found it.
type Hit struct {
	providers.Result
	Providers []string `json:"providers"`
	score     float64
}

// Hits lists each page once, in the order of the providers and of their results.
func (r SearchReport) Hits() []Hit {
	hits := []Hit{}
	position := map[string]int{}
	for _, outcome := range r.Outcomes.Successes() {
		for rank, result := range outcome.Value.Hits {
			key := providers.URLKey(result.URL)
			at, seen := position[key]
			if !seen {
				at, position[key] = len(hits), len(hits)
				hits = append(hits, Hit{Result: result})
			}
			hit := &hits[at]
			hit.Title = cmp.Or(hit.Title, result.Title)
			hit.Snippet = cmp.Or(hit.Snippet, result.Snippet)
			hit.PublishedAt = cmp.Or(hit.PublishedAt, result.PublishedAt)
			if !slices.Contains(hit.Providers, outcome.Provider) {
				hit.Providers = append(hit.Providers, outcome.Provider)
				hit.score += 1 / float64(fusionDamping+rank+1)
			}
		}
	}
	return hits
}

// Merged is Hits ranked by reciprocal rank fusion.
func (r SearchReport) Merged() []Hit {
	hits := r.Hits()
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
	return hits
}
