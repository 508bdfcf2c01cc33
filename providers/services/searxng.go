package services

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

type searxngAPI struct{ service }

func SearXNG() providers.Provider {
	api := searxngAPI{service{name: "searxng", label: "SearXNG", classify: classifySearXNG}}
	return providers.Provider{
		Name: api.name, Label: api.label, Keyless: true, Address: providers.RequiredAddress,
		SearchHint: "self-hosted metasearch", Searcher: api, Checker: api,
	}
}

func classifySearXNG(r errorReply) *wire.Error {
	switch r.status {
	case http.StatusForbidden:
		return wire.Fail(wire.Auth,
			"This SearXNG instance does not serve JSON. Its owner must add json to search.formats in settings.yml.")
	case http.StatusUnauthorized:
		return wire.Fail(wire.Auth,
			"This SearXNG instance asks for a sign-in, which forage cannot give. Use another instance or provider.")
	case http.StatusTooManyRequests:
		return wire.Fail(wire.RateLimit, "This SearXNG instance is limiting requests. "+
			"Its owner can turn its limiter off; or use another provider.").Retryable(r.wait)
	}
	return nil
}

// A word such as !g, :fr, ?news or <3 would choose an engine, a language or a timeout, or leave for
// another site. In quotes it is searched for.
var searxngCommand = regexp.MustCompile(`(^| )([!:]\S*|\?\S+|<\d+\b)`)

func (s searxngAPI) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	query.Text = searxngCommand.ReplaceAllString(query.Text, `$1"$2"`)
	results, failedEngines, err := s.search(ctx, access, query)
	// While its engines are failing, a looser query would only spend the limiter's few requests.
	worthLoosening := func() bool {
		return err == nil && len(results.Hits) == 0 && len(failedEngines) == 0 && query.From.Page == 0
	}
	if worthLoosening() && query.HasDomains() {
		query.From.WithoutOperators = true // some engines look for site: as a word, and find nothing
		results, failedEngines, err = s.search(ctx, access, query)
	}
	if worthLoosening() && query.Recency != "" {
		query.From.WithoutRecency = true // a time range disables the engines that lack one, which may be all
		results, failedEngines, err = s.search(ctx, access, query)
	}
	if err == nil && len(results.Hits) == 0 && len(failedEngines) > 0 {
		results.Notes = append(results.Notes,
			"Some of SearXNG's engines did not answer ("+clean.Cut(strings.Join(failedEngines, ", "), 80)+
				"), so there may be results after all. Try again later, or use another provider.")
	}
	return results, err
}

func (s searxngAPI) search(
	ctx context.Context, access providers.Access, query providers.Query,
) (results providers.Results, failedEngines []string, err error) {
	const mostPages = 3
	parameters := fields{"q": textAt(query, query.From), "format": "json"}
	if !query.From.WithoutRecency {
		parameters.optional("time_range", string(query.Recency))
	}
	results, err = readPages(query, mostPages, func(at providers.Position) ([]rawHit, *providers.Position, error) {
		if at.Page > 0 {
			parameters["pageno"] = strconv.Itoa(at.Page + 1)
		}
		var answer struct {
			Results []rawHit
			// Each is a pair of engine and reason, of which looseString keeps the engine.
			Unresponsive []looseString `json:"unresponsive_engines"`
		}
		err := s.withLimiterHeaders(access).get(ctx, access, "/search", parameters, &answer)
		if at.Page == 0 {
			for _, engine := range answer.Unresponsive {
				failedEngines = append(failedEngines, string(engine))
			}
		}
		return answer.Results, following(at, answer.Results), err
	})
	results.RecencyApplied = !query.From.WithoutRecency
	return results, failedEngines, err
}

// withLimiterHeaders adds the headers without which an instance's limiter answers 429 at once.
func (s searxngAPI) withLimiterHeaders(access providers.Access) service {
	s.extraHeader = http.Header{
		"Accept": {"application/json, text/html;q=0.9"}, "Accept-Language": {access.AcceptLanguage()},
		"Accept-Encoding": {"gzip, deflate"},
	}
	return s.service
}

func (s searxngAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	return "", s.withLimiterHeaders(access).get(ctx, access, "/search",
		fields{"q": "example", "format": "json"}, &struct{}{})
}
