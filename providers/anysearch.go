package providers

import (
	"context"
	"net/http"
	"strings"

	"forage/providers/wire"
)

type anysearchAPI struct{ service }

func anysearch() Provider {
	api := anysearchAPI{service{
		name: "anysearch", label: "AnySearch", origin: "https://api.anysearch.com", keyHeader: "Authorization", explain: explainAnySearch,
	}}
	return api.record(api, Provider{
		KeyURL: "https://anysearch.com/console/api-keys", Keyless: true, CheckIsBilled: true,
		SearchHint: "general, also Chinese", FetchHint: "HTML, no PDF",
	})
}

func explainAnySearch(r refusal) *wire.Error {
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

func (a anysearchAPI) Search(ctx context.Context, access Access, query Query) (Results, error) {
	const most = 10
	count := min(query.Count, most)
	if query.hasDomains() {
		count = most // it has no filters, so give ours more to choose from
	}
	var answer struct{ Data struct{ Results []hit } }
	err := a.post(ctx, access, "/v1/search", fields{"query": query.Text, "max_results": count}, &answer)
	results := found(answer.Data.Results).shorten()
	results.RecencyApplied = false
	return results, err
}

func (a anysearchAPI) Fetch(ctx context.Context, access Access, target Target) (Page, error) {
	var answer struct {
		Data struct {
			URL, Title text
			Content    string
		}
	}
	err := a.post(ctx, access, "/v1/extract", fields{"url": target.URL.String()}, &answer)
	return Page{URL: string(answer.Data.URL), Title: string(answer.Data.Title), Text: answer.Data.Content}, err
}

func (a anysearchAPI) Check(ctx context.Context, access Access) (string, error) {
	return checkBySearch(ctx, a, access)
}
