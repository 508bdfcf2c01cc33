package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

const (
	maxQueryLength = 4000
	maxDomains     = 100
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
	// Find, if set, has the top results read and their passages ranked for it: Count of them, or else DefaultReadCount.
	Find string
}

// SearchReport is what a search has found so far.
type SearchReport struct {
	Query, Find string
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
func (e *Engine) Search(ctx context.Context, caller Caller, request SearchRequest, observe func(SearchReport)) (SearchReport, error) {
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
	if report.Find = clean.Line(request.Find); err != nil || report.Find == "" || len(hits) == 0 {
		return report, err
	}
	reading, err := e.readResults(ctx, caller, setup, hits, ReadRequest{Find: report.Find, Count: request.Count, Fresh: request.Fresh}, func(reading ReadReport) {
		if report.Reading = &reading; observe != nil {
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
func (e *Engine) searchPage(ctx context.Context, caller Caller, setup Setup, request SearchRequest, paging searchPaging, observe func(SearchReport)) (SearchReport, error) {
	plan, err := setup.plan(SearchMethod, request.Providers)
	report := SearchReport{Query: paging.query.Text, Fallback: plan.fallback, Warnings: slices.Concat(setup.Warnings, plan.warnings), untriedHint: plan.untriedHint()}
	if err != nil {
		return report, err
	}
	scoped := e.libraryFor(caller, setup.Config)
	outcomes, err := e.searchCall(scoped, paging, request.Fresh).run(ctx, setup, plan, func(outcomes Outcomes[providers.Results]) {
		if report.Outcomes = paging.withoutSeen(outcomes); observe != nil {
			observe(report)
		}
	})
	report.Outcomes, report.paging = paging.withoutSeen(outcomes), paging.after(outcomes)
	report.Warnings = append(report.Warnings, scoped.warnings()...)
	if err != nil && outcomes != nil {
		err = wire.AsError(err).WithAdvice(report.untriedHint)
	}
	return report, err
}

func (e *Engine) searchCall(scoped scopedLibrary, paging searchPaging, fresh bool) call[providers.Results] {
	query := paging.query
	key := fmt.Sprintf("%s\n%d %s %q %q", query.Text, query.Count, query.Recency, slices.Sorted(slices.Values(query.Include)), slices.Sorted(slices.Values(query.Exclude)))
	if len(paging.seen) > 0 {
		key += fmt.Sprintf(" after %d", len(paging.seen))
	}
	searches := searchCache(scoped, key, query)
	searches.fresh = fresh
	return call[providers.Results]{
		cache: searches,
		ask: func(ctx context.Context, service Service, access providers.Access, _ func(string)) (providers.Results, error) {
			query := query
			if query.After = paging.cursorOf(service.Name); service.isLibrary() {
				return scoped.searchAfter(ctx, query)
			}
			results, err := service.Search(ctx, access, query)
			e.found.add(results.Hits)
			return results, err
		},
		standIn: func(ctx context.Context, services []Service, _ bool) (library.Item, bool) {
			recent := searches.recent(ctx)
			for _, service := range services {
				// No results is often a passing fault, so it is asked again.
				if item, found := searches.first(ctx, recent, service.produced); found && len(item.Results) > 0 {
					return item, true
				}
			}
			return library.Item{}, false
		},
		older: func(ctx context.Context, accept func(library.Item) bool) (library.Item, bool) {
			return searches.first(ctx, searches.copies(ctx), accept)
		},
		empty: func(results providers.Results) bool { return len(results.Hits) == 0 },
	}
}

func searchCache(scoped scopedLibrary, key string, query providers.Query) cache[providers.Results] {
	return cache[providers.Results]{
		scopedLibrary: scoped, kind: library.Search, key: key,
		pack: func(results providers.Results) library.Item {
			return library.Item{Kind: library.Search, Key: key, Title: query.Text, Body: library.Body{Results: results.Hits, Notes: results.Notes}}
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

func (r SearchRequest) query(config settings.Config) (providers.Query, error) {
	query := providers.Query{
		Text:    clean.Line(r.Query),
		Count:   cmp.Or(r.Count, config.MaxResults),
		Recency: providers.Recency(strings.ToLower(strings.TrimSpace(r.Recency))),
	}
	switch {
	case query.Text == "":
		return query, Invalidf("The query is empty. Give some words to search for.")
	case utf8.RuneCountInString(query.Text) > maxQueryLength:
		return query, Invalidf("The query is over the limit of %d characters. Shorten it to its key words.", maxQueryLength)
	case query.Count < 1 || query.Count > settings.MaxResults:
		return query, Invalidf("The number of results must be from 1 to %d, not %d.", settings.MaxResults, r.Count)
	case query.Recency != "" && !slices.Contains(providers.Recencies, query.Recency):
		return query, Invalidf("The recency must be day, week, month or year, not %q.", clean.Cut(r.Recency, 40))
	}
	var err error
	query.Include, query.Exclude, err = ParseDomains(r.Domains)
	return query, err
}

// ParseDomains reads domain filters as people write them: example.org, -example.org,
// site:example.org, *.example.org, a site's URL, or several of these in one string.
func ParseDomains(filters []string) (include, exclude []string, err error) {
	entries := settings.SplitList(strings.Join(filters, " "))
	if len(entries) > maxDomains {
		return nil, nil, Invalidf("There are more than %d domains. Give fewer.", maxDomains)
	}
	for _, entry := range entries {
		site, excluded := strings.CutPrefix(strings.ToLower(entry), "-")
		u, err := wire.ParseURL(strings.TrimLeft(strings.TrimPrefix(site, "site:"), "*."))
		if err != nil {
			return nil, nil, Invalidf("%q is not a domain. Give one such as example.org, or -example.org to exclude it.", clean.Cut(entry, 80))
		}
		host := strings.TrimSuffix(u.Hostname(), ".")
		if u.Path != "/" {
			return nil, nil, Invalidf("A domain filter covers a whole site, so %q cannot have a path. Use %s.", clean.Cut(entry, 80), host)
		}
		list := &include
		if excluded {
			list = &exclude
		}
		if !slices.Contains(*list, host) {
			*list = append(*list, host)
		}
	}
	return include, exclude, nil
}
