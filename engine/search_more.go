package engine

import (
	"context"
	"maps"
	"slices"

	"forage/providers"
)

// searchPaging is what a search's next page needs to know of the pages so far.
type searchPaging struct {
	query providers.Query
	// next lists the providers that have more, in the call's order.
	next []providerCursor
	// seen holds the URLKey of every hit given so far.
	seen map[string]bool
}

type providerCursor struct {
	provider string
	cursor   *providers.Cursor
}

// cursorOf is nil for the first page.
func (p searchPaging) cursorOf(provider string) *providers.Cursor {
	if at := slices.IndexFunc(p.next, func(n providerCursor) bool { return n.provider == provider }); at >= 0 {
		return p.next[at].cursor
	}
	return nil
}

// after is the paging that follows these outcomes. A provider that failed on a later page stays where it was.
func (p searchPaging) after(outcomes Outcomes[providers.Results]) searchPaging {
	following := searchPaging{query: p.query, seen: map[string]bool{}}
	maps.Copy(following.seen, p.seen)
	for _, outcome := range outcomes {
		cursor := p.cursorOf(outcome.Provider)
		if outcome.OK() {
			cursor = outcome.Value.More
		}
		if cursor != nil {
			following.next = append(following.next, providerCursor{outcome.Provider, cursor})
		}
		for _, hit := range outcome.Value.Hits {
			following.seen[providers.URLKey(hit.URL)] = true
		}
	}
	return following
}

// withoutSeen drops the hits that an earlier page had, from any provider.
func (p searchPaging) withoutSeen(outcomes Outcomes[providers.Results]) Outcomes[providers.Results] {
	outcomes = slices.Clone(outcomes)
	for i, outcome := range outcomes {
		outcomes[i].Value.Hits = slices.DeleteFunc(slices.Clone(outcome.Value.Hits), func(hit providers.Result) bool {
			return p.seen[providers.URLKey(hit.URL)]
		})
	}
	return outcomes
}

// HasMore reports whether a finished search may have a next page.
func (r SearchReport) HasMore() bool { return len(r.paging.next) > 0 }

// MoreResults asks the providers that answered a search for their next page. previous is what Search
// or the latest MoreResults returned. The report holds only hits that no earlier page had, which may
// be none. After an error, previous can be given again.
func (e *Engine) MoreResults(
	ctx context.Context, caller Caller, previous SearchReport, observe func(SearchReport),
) (SearchReport, error) {
	if !previous.HasMore() {
		return SearchReport{Query: previous.Query}, nil
	}
	setup, err := e.Setup()
	if err != nil {
		return SearchReport{}, err
	}
	var names []string
	for _, next := range previous.paging.next {
		names = append(names, next.provider)
	}
	return e.searchPage(ctx, caller, setup, SearchRequest{Providers: names, Fresh: true}, previous.paging, observe)
}

// searchAfter pages the library as a provider with no pages: by asking for more from the start.
func (s scopedLibrary) searchAfter(ctx context.Context, query providers.Query) (providers.Results, error) {
	query.Count += query.After.Len()
	results, err := s.search(ctx, query)
	if len(results.Hits) == query.Count {
		results.More = providers.CursorAfter(results.Hits)
	}
	return results, err
}
