package providers

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"forage/providers/wire"
)

// SerpApi takes its key in the URL only.
type serpapiAPI struct{ service }

func serpapi() Provider {
	api := serpapiAPI{service{name: "serpapi", label: "SerpApi", origin: "https://serpapi.com", explain: explainSerpApi}}
	return api.record(api, Provider{KeyURL: "https://serpapi.com/manage-api-key", SearchHint: "Google results"})
}

func explainSerpApi(r refusal) *wire.Error {
	switch {
	case strings.Contains(r.message, "run out of searches"):
		return r.outOfQuota()
	case strings.Contains(r.message, "invalid api key"), r.status == http.StatusForbidden:
		return r.badKey()
	}
	return nil
}

func (s serpapiAPI) Search(ctx context.Context, access Access, query Query) (Results, error) {
	parameters := fields{"engine": "google", "q": query.withOperators(), "api_key": access.Key}.optional("tbs", query.Recency.spell("qdr:"))
	return query.paged(query.billedPages(), func(page int) ([]hit, error) {
		if page > 0 {
			parameters["start"] = strconv.Itoa(page * pageSize)
		}
		var answer struct {
			Search  struct{ Status text } `json:"search_metadata"`
			Organic []hit                 `json:"organic_results"`
		}
		err := s.get(ctx, access, "/search.json", parameters, &answer)
		if err != nil && answer.Search.Status == "Success" && wire.AsError(err).Kind == wire.Unknown {
			return nil, nil // finding nothing is reported as an error of a search that succeeded
		}
		return answer.Organic, err
	})
}

func (s serpapiAPI) Check(ctx context.Context, access Access) (string, error) {
	var answer struct {
		Left *float64 `json:"total_searches_left"`
	}
	err := s.get(ctx, access, "/account.json", fields{"api_key": access.Key}, &answer)
	return remaining(answer.Left, "searches"), err
}
