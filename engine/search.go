package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/wire"
)

// SearchRequest is a search as a person or a model gives it; Search checks and tidies it.
type SearchRequest struct {
	Query string
	// Providers is a list of names, or Auto. Empty means Auto.
	Providers []string
	// Count is the results wanted from each provider; zero for the user's default.
	Count   int
	Recency string
	// Domains keeps results to these sites; one with a leading "-" is excluded instead.
	Domains []string
	// Fresh skips the cache.
	Fresh bool
	// Find, if set, has the top results read and their passages ranked for each question:
	// Count of them, or else DefaultReadCount.
	Find []string
}

// SearchReport is what a search has found so far.
type SearchReport struct {
	Query string
	Find  []string
	// Fallback says that the providers were the Auto order, so that at most one answered.
	Fallback bool
	Outcomes Outcomes[providers.Results]
	// Reading is set once the results are being read for Find. It follows the order of Merged.
	Reading *ReadReport
	// Warnings are about the setup, not about these results.
	Warnings []string

	paging      searchPaging
	untriedHint string
}

// Search runs a search. observe, if not nil, sees the report as it grows. One provider's
// success is enough; when all fail, the report comes with the error.
func (e *Engine) Search(
	ctx context.Context, caller Caller, request SearchRequest, observe func(SearchReport),
) (SearchReport, error) {
	setup, err := e.Setup()
	if err != nil {
		return SearchReport{}, err
	}
	query, err := request.query(setup.Config)
	if err != nil {
		return SearchReport{}, err
	}
	report, err := e.searchPage(ctx, caller, setup, request, searchPaging{query: query}, observe)
	hits := report.Merged()
	report.Find = request.Find
	if err != nil || len(report.Find) == 0 || len(hits) == 0 {
		return report, err
	}
	reading, err := e.readResults(ctx, caller, setup, hits,
		ReadRequest{Find: report.Find, Count: request.Count, Fresh: request.Fresh}, func(reading ReadReport) {
			report.Reading = &reading
			if observe != nil {
				observe(report)
			}
		})
	report.Reading, report.Warnings = &reading, addWarnings(report.Warnings, reading.Warnings)
	return report, err
}

// NextStep suggests what to try after a search that found nothing.
func (r SearchReport) NextStep() string {
	if query := r.paging.query; query.Recency != "" || len(query.Include)+len(query.Exclude) > 0 {
		return "Try it without the recency or domain filter, or with fewer words."
	}
	return strings.TrimSpace("Try fewer or more general words, or another provider. " + r.untriedHint)
}

// searchPage gets the page of results that follows paging.
func (e *Engine) searchPage(
	ctx context.Context, caller Caller, setup Setup, request SearchRequest, paging searchPaging,
	observe func(SearchReport),
) (SearchReport, error) {
	plan, err := setup.plan(SearchMethod, request.Providers)
	report := SearchReport{
		Query: paging.query.Text, Fallback: plan.fallback, Warnings: slices.Concat(setup.Warnings, plan.warnings),
		untriedHint: plan.untriedHint(),
	}
	if err != nil {
		return report, err
	}
	s := resultSearch{call: call{setup, e.libraryFor(caller, setup.Config), plan}, found: &e.found, paging: paging}
	s.cache = newSearchCache(s.library, paging, request.Fresh)
	outcomes, err := s.ask(ctx, func(outcomes Outcomes[providers.Results]) {
		report.Outcomes = paging.withoutSeen(outcomes)
		if observe != nil {
			observe(report)
		}
	})
	report.Outcomes, report.paging = paging.withoutSeen(outcomes), paging.after(outcomes)
	report.Warnings = append(report.Warnings, s.library.warnings()...)
	if err != nil && outcomes != nil {
		err = wire.AsError(err).WithAdvice(report.untriedHint)
	}
	return report, err
}

// resultSearch is the call for one page of a search's results.
type resultSearch struct {
	call
	cache  cache[providers.Results]
	found  *foundURLs
	paging searchPaging
}

// ErrNoResults is the failure of a provider in the fallback order that found nothing,
// when another answers for the call.
var ErrNoResults = wire.Fail(wire.NotFound, "It found no results.")

// ask asks the cache, and then the providers.
func (s resultSearch) ask(
	ctx context.Context, observe func(Outcomes[providers.Results]),
) (Outcomes[providers.Results], error) {
	if s.plan.fallback {
		if item, found := s.standIn(ctx, s.plan.services...); found {
			return Outcomes[providers.Results]{s.cache.hit(ctx, item)}, nil
		}
	}
	outcomes, err := fanOut(ctx, s.plan.schedule(), s.askProvider, observe)
	if outcomes == nil {
		return nil, err
	}
	// With no provider left, finding nothing is an answer after all.
	empty := slices.IndexFunc(outcomes, func(o Outcome[providers.Results]) bool { return o.Err == ErrNoResults })
	if empty >= 0 && err != nil {
		outcomes[empty].Err = nil
	}
	return s.cache.withOlderCopies(ctx, s.plan, outcomes)
}

// askProvider gets one provider's results, from the cache or the network, and stores them.
func (s resultSearch) askProvider(ctx context.Context, i int, step func(string)) Outcome[providers.Results] {
	service, query := s.plan.services[i], s.paging.query
	if !s.plan.fallback {
		if item, found := s.standIn(ctx, service); found {
			return s.cache.hit(ctx, item)
		}
	}
	query.After = s.paging.cursorOf(service.Name)
	outcome := withinLimits(ctx, s.call, service, func(access providers.Access) (providers.Results, error) {
		if service.isLibrary() {
			// It is never silent, only slow: a race would send out a query that the library can answer.
			step("Searching the library")
			return s.library.searchAfter(ctx, query)
		}
		results, err := service.Search(ctx, access, query)
		s.found.add(results.Hits)
		return results, err
	})
	outcome = s.cache.keepAnswer(ctx, service, outcome)
	if s.plan.fallback && outcome.Err == nil && (len(outcome.Value.Hits) == 0 || outcome.Value.Weak) {
		outcome.Err = ErrNoResults
	}
	return outcome
}

// standIn finds a recent copy of the earliest service that has one.
// An empty result is often transient, so it is not reused.
func (s resultSearch) standIn(ctx context.Context, services ...Service) (library.Item, bool) {
	recent := s.cache.recent(ctx)
	for _, service := range services {
		if item, found := s.cache.first(ctx, recent, service.produced); found && len(item.Results) > 0 {
			return item, true
		}
	}
	return library.Item{}, false
}

func newSearchCache(scoped scopedLibrary, paging searchPaging, fresh bool) cache[providers.Results] {
	query := paging.query
	include, exclude := slices.Sorted(slices.Values(query.Include)), slices.Sorted(slices.Values(query.Exclude))
	key := fmt.Sprintf("%s\n%d %s %q %q", query.Text, query.Count, query.Recency, include, exclude)
	if len(paging.seen) > 0 {
		key += fmt.Sprintf(" after %d", len(paging.seen))
	}
	return cache[providers.Results]{
		scopedLibrary: scoped, kind: library.Search, key: key, fresh: fresh,
		pack: func(results providers.Results) library.Item {
			return library.Item{
				Kind: library.Search, Key: key, Title: query.Text, Body: library.Body{Results: results.Hits, Notes: results.Notes},
			}
		},
		unpack: func(item library.Item) providers.Results {
			results := providers.Results{Hits: item.Results, Notes: item.Notes}
			if len(results.Hits) > 0 {
				results.More = providers.CursorAfter(results.Hits)
			}
			return results
		},
	}
}
