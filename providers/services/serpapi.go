package services

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"forage/providers"
	"forage/providers/wire"
)

// SerpApi takes its key in the URL only.
type serpapiAPI struct{ service }

func SerpAPI() providers.Provider {
	api := serpapiAPI{service{name: "serpapi", label: "SerpApi", origin: "https://serpapi.com", classify: classifySerpApi}}
	return api.provider(api, providers.Provider{
		KeyURL: "https://serpapi.com/manage-api-key", SearchHint: "Google results",
	})
}

func classifySerpApi(r errorReply) *wire.Error {
	switch {
	case strings.Contains(r.message, "run out of searches"):
		return r.outOfQuota()
	case strings.Contains(r.message, "invalid api key"), r.status == http.StatusForbidden:
		return r.badKey()
	}
	return nil
}

func (s serpapiAPI) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	parameters := fields{"engine": "google", "q": withOperators(query), "api_key": access.Key}.optional("tbs",
		abbreviate(query.Recency, "qdr:"))
	return readPages(query, billedPages(query), func(at providers.Position) ([]rawHit, *providers.Position, error) {
		if at.Offset > 0 {
			parameters["start"] = strconv.Itoa(at.Offset)
		}
		var answer struct {
			Search  struct{ Status looseString } `json:"search_metadata"`
			Organic []rawHit                     `json:"organic_results"`
			Paging  struct{ Next looseString }   `json:"serpapi_pagination"`
		}
		err := s.get(ctx, access, "/search.json", parameters, &answer)
		if err != nil && answer.Search.Status == "Success" && wire.AsError(err).Kind == wire.Unknown {
			return nil, nil, nil // finding nothing is reported as an error of a search that succeeded
		}
		next := following(at, answer.Organic)
		if next == nil || answer.Paging.Next == "" {
			return answer.Organic, nil, err
		}
		// Only the offset is taken from the URL: the key must not go wherever a reply points.
		if link, err := url.Parse(string(answer.Paging.Next)); err == nil {
			next.Offset = cmp.Or(number(looseString(link.Query().Get("start"))), next.Offset)
		}
		return answer.Organic, next, err
	})
}

func (s serpapiAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	var answer struct {
		Left *float64 `json:"total_searches_left"`
	}
	err := s.get(ctx, access, "/account.json", fields{"api_key": access.Key}, &answer)
	return quotaLeft(answer.Left, "searches"), err
}
