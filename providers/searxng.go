package providers

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"forage/providers/clean"
	"forage/providers/wire"
)

type searxngAPI struct{ service }

func searxng() Provider {
	api := searxngAPI{service{name: "searxng", label: "SearXNG", classify: classifySearXNG}}
	return Provider{
		Name: api.name, Label: api.label, Keyless: true, Address: RequiredAddress,
		SearchHint: "self-hosted metasearch", Searcher: api, Checker: api,
	}
}

func classifySearXNG(r errorReply) *wire.Error {
	switch r.status {
	case http.StatusForbidden:
		return wire.Fail(wire.Auth, "This SearXNG instance does not serve JSON. Its owner must add json to search.formats in settings.yml.")
	case http.StatusUnauthorized:
		return wire.Fail(wire.Auth, "This SearXNG instance asks for a sign-in, which forage cannot give. Use another instance or provider.")
	case http.StatusTooManyRequests:
		return wire.Fail(wire.RateLimit, "This SearXNG instance is limiting requests. Its owner can turn its limiter off; or use another provider.").Retryable(r.wait)
	}
	return nil
}

// A word such as !g, :fr, ?news or <3 would choose an engine, a language or a timeout, or leave for
// another site. In quotes it is searched for.
var searxngCommand = regexp.MustCompile(`(^| )([!:]\S*|\?\S+|<\d+\b)`)

func (s searxngAPI) Search(ctx context.Context, access Access, query Query) (Results, error) {
	query.Text = searxngCommand.ReplaceAllString(query.Text, `$1"$2"`)
	results, failedEngines, err := s.search(ctx, access, query)
	// While its engines are failing, a looser query would only spend the limiter's few requests.
	worthLoosening := func() bool {
		return err == nil && len(results.Hits) == 0 && len(failedEngines) == 0 && query.from.page == 0
	}
	if worthLoosening() && query.hasDomains() {
		query.from.withoutOperators = true // some engines look for site: as a word, and find nothing
		results, failedEngines, err = s.search(ctx, access, query)
	}
	if worthLoosening() && query.Recency != "" {
		query.from.withoutRecency = true // a time range silences the engines that have none, which may be all
		results, failedEngines, err = s.search(ctx, access, query)
	}
	if err == nil && len(results.Hits) == 0 && len(failedEngines) > 0 {
		results.Notes = append(results.Notes, "Some of SearXNG's engines did not answer ("+clean.Cut(strings.Join(failedEngines, ", "), 80)+
			"), so there may be results after all. Try again later, or use another provider.")
	}
	return results, err
}

func (s searxngAPI) search(ctx context.Context, access Access, query Query) (results Results, failedEngines []string, err error) {
	const mostPages = 3
	parameters := fields{"q": query.textAt(query.from), "format": "json"}
	if !query.from.withoutRecency {
		parameters.optional("time_range", string(query.Recency))
	}
	results, err = query.readPages(mostPages, func(at position) ([]rawHit, *position, error) {
		if at.page > 0 {
			parameters["pageno"] = strconv.Itoa(at.page + 1)
		}
		var answer struct {
			Results []rawHit
			// Each is a pair of engine and reason, of which looseString keeps the engine.
			Unresponsive []looseString `json:"unresponsive_engines"`
		}
		err := s.withLimiterHeaders(access).get(ctx, access, "/search", parameters, &answer)
		if at.page == 0 {
			for _, engine := range answer.Unresponsive {
				failedEngines = append(failedEngines, string(engine))
			}
		}
		return answer.Results, at.following(answer.Results), err
	})
	results.RecencyApplied = !query.from.withoutRecency
	return results, failedEngines, err
}

// withLimiterHeaders adds the headers without which an instance's limiter answers 429 at once.
func (s searxngAPI) withLimiterHeaders(access Access) service {
	s.extraHeader = http.Header{
		"Accept": {"application/json, text/html;q=0.9"}, "Accept-Language": {access.acceptLanguage()}, "Accept-Encoding": {"gzip, deflate"},
	}
	return s.service
}

func (s searxngAPI) Check(ctx context.Context, access Access) (string, error) {
	return "", s.withLimiterHeaders(access).get(ctx, access, "/search", fields{"q": "example", "format": "json"}, &struct{}{})
}
