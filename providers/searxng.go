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
	api := searxngAPI{service{name: "searxng", label: "SearXNG", explain: explainSearXNG}}
	return Provider{
		Name: api.name, Label: api.label, Keyless: true, Address: RequiredAddress,
		SearchHint: "self-hosted metasearch", Searcher: api, Checker: api,
	}
}

func explainSearXNG(r refusal) *wire.Error {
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
	results, err := s.search(ctx, access, query, query.withOperators())
	if err == nil && len(results.Hits) == 0 && query.hasDomains() {
		// Some engines look for site: as a word, and find nothing.
		results, err = s.search(ctx, access, query, query.Text)
	}
	if err == nil && len(results.Hits) == 0 && query.Recency != "" {
		// A time range silences the engines that have none, which may be all of them.
		query.Recency = ""
		results, err = s.search(ctx, access, query, query.Text)
		results.RecencyApplied = false
	}
	return results, err
}

func (s searxngAPI) search(ctx context.Context, access Access, query Query, words string) (Results, error) {
	const mostPages = 3
	parameters := fields{"q": words, "format": "json"}.optional("time_range", string(query.Recency))
	var silent []string
	results, err := query.paged(mostPages, func(page int) ([]hit, error) {
		if page > 0 {
			parameters["pageno"] = strconv.Itoa(page + 1)
		}
		var answer struct {
			Results []hit
			// Each is a pair of engine and reason, of which text keeps the engine.
			Unresponsive []text `json:"unresponsive_engines"`
		}
		err := s.get(ctx, access, "/search", parameters, &answer)
		if page == 0 {
			for _, engine := range answer.Unresponsive {
				silent = append(silent, string(engine))
			}
		}
		return answer.Results, err
	})
	if err == nil && len(results.Hits) == 0 && len(silent) > 0 {
		results.Notes = append(results.Notes, "Some of SearXNG's engines did not answer ("+clean.Cut(strings.Join(silent, ", "), 80)+
			"), so there may be results after all. Try again later, or use another provider.")
	}
	return results, err
}

func (s searxngAPI) Check(ctx context.Context, access Access) (string, error) {
	return "", s.get(ctx, access, "/search", fields{"q": "example", "format": "json"}, &struct{}{})
}
