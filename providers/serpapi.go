package providers

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"forage/providers/wire"
)

// SerpApi takes its key in the URL only.
type serpapiAPI struct{ service }

func serpapi() Provider {
	api := serpapiAPI{service{name: "serpapi", label: "SerpApi", origin: "https://serpapi.com", classify: classifySerpApi}}
	return api.provider(api, Provider{KeyURL: "https://serpapi.com/manage-api-key", SearchHint: "Google results"})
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

func (s serpapiAPI) Search(ctx context.Context, access Access, query Query) (Results, error) {
	parameters := fields{"engine": "google", "q": query.withOperators(), "api_key": access.Key}.optional("tbs", query.Recency.abbreviate("qdr:"))
	return query.readPages(query.billedPages(), func(at position) ([]rawHit, *position, error) {
		if at.offset > 0 {
			parameters["start"] = strconv.Itoa(at.offset)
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
		next := at.following(answer.Organic)
		if next == nil || answer.Paging.Next == "" {
			return answer.Organic, nil, err
		}
		// Only the offset is taken from the URL: the key must not go wherever a reply points.
		if link, err := url.Parse(string(answer.Paging.Next)); err == nil {
			next.offset = cmp.Or(number(looseString(link.Query().Get("start"))), next.offset)
		}
		return answer.Organic, next, err
	})
}

func (s serpapiAPI) Check(ctx context.Context, access Access) (string, error) {
	var answer struct {
		Left *float64 `json:"total_searches_left"`
	}
	err := s.get(ctx, access, "/account.json", fields{"api_key": access.Key}, &answer)
	return quotaLeft(answer.Left, "searches"), err
}
