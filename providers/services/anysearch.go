package services

import (
	"context"
	"net/http"
	"strings"

	"forage/providers"
	"forage/providers/wire"
)

const anysearchMost = 10

type anysearchAPI struct{ service }

func AnySearch() providers.Provider {
	api := anysearchAPI{service{
		name: "anysearch", label: "AnySearch", origin: "https://api.anysearch.com", keyHeader: "Authorization",
		classify: classifyAnySearch,
	}}
	return api.provider(api, providers.Provider{
		KeyURL: "https://anysearch.com/console/api-keys", Keyless: true, CheckIsBilled: true, MostResults: anysearchMost,
		SearchHint: "general, also Chinese", FetchHint: "HTML, no PDF",
	})
}

func classifyAnySearch(r errorReply) *wire.Error {
	switch {
	case strings.HasSuffix(r.code, "quota_exhausted"):
		return r.outOfQuota()
	case strings.Contains(r.code, "extract_"):
		return r.pageProblem(r.code, 0)
	case r.code == "invalid_api_key", r.status == http.StatusForbidden:
		return r.badKey()
	}
	return nil
}

func (a anysearchAPI) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	count := query.Count
	if query.HasDomains() {
		count = anysearchMost // it has no filters, so give ours more to choose from
	}
	var answer struct{ Data struct{ Results []rawHit } }
	err := a.post(ctx, access, "/v1/search", fields{"query": query.Text, "max_results": count}, &answer)
	results := truncateSnippets(toResults(answer.Data.Results))
	results.RecencyApplied = false
	return results, err
}

func (a anysearchAPI) Fetch(
	ctx context.Context, access providers.Access, target providers.Target,
) (providers.Page, error) {
	var answer struct {
		Data struct {
			URL, Title looseString
			Content    string
		}
	}
	err := a.post(ctx, access, "/v1/extract", fields{"url": target.URL.String()}, &answer)
	return providers.Page{URL: string(answer.Data.URL), Title: string(answer.Data.Title), Text: answer.Data.Content}, err
}

func (a anysearchAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	return checkBySearch(ctx, a, access)
}
