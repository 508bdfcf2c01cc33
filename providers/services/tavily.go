package services

import (
	"cmp"
	"context"
	"math"
	"net/http"

	"forage/providers"
	"forage/providers/wire"
)

type tavilyAPI struct{ service }

func Tavily() providers.Provider {
	api := tavilyAPI{service{
		name: "tavily", label: "Tavily", origin: "https://api.tavily.com", keyHeader: "Authorization",
		keylessHeader: http.Header{"X-Tavily-Access-Mode": {"keyless"}}, classify: classifyTavily,
	}}
	return api.provider(api, providers.Provider{
		KeyURL: "https://app.tavily.com", Keyless: true, MostResults: 20,
		SearchHint: "general, long snippets", FetchHint: "clean article text",
	})
}

func classifyTavily(r errorReply) *wire.Error {
	keylessLimit := r.code != "" && number(looseString(r.code)) == 0 // no other failure has a code in words
	if r.status == 432 || r.status == 433 || keylessLimit {
		return r.outOfQuota()
	}
	return nil
}

func (t tavilyAPI) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	words, notes := truncateQuery(query.Text, 1500, math.MaxInt)
	body := fields{"query": words, "max_results": query.Count}.
		optional("time_range", string(query.Recency)).
		optional("include_domains", query.Include).
		optional("exclude_domains", query.Exclude)
	var answer struct{ Results []rawHit }
	err := t.post(ctx, access, "/search", body, &answer)
	results := toResults(answer.Results)
	results.Notes = notes
	return results, err
}

func (t tavilyAPI) Fetch(
	ctx context.Context, access providers.Access, target providers.Target,
) (providers.Page, error) {
	var answer struct {
		Results []struct {
			URL, Title looseString
			Text       string `json:"raw_content"`
		}
		Failed []struct{ Error looseString } `json:"failed_results"`
	}
	err := t.post(ctx, access, "/extract", fields{"urls": []string{target.URL.String()}, "format": "markdown"}, &answer)
	switch {
	case err == nil && len(answer.Results) > 0:
		page := answer.Results[0]
		return providers.Page{URL: string(page.URL), Title: string(page.Title), Text: page.Text}, nil
	case err == nil && len(answer.Failed) > 0:
		return providers.Page{}, t.pageProblem(string(answer.Failed[0].Error), 0)
	}
	return providers.Page{}, err
}

func (t tavilyAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	if access.Key == "" {
		return checkBySearch(ctx, t, access)
	}
	var answer struct {
		Key struct {
			Usage float64
			Limit *float64
		}
		Account struct {
			Usage float64  `json:"plan_usage"`
			Limit *float64 `json:"plan_limit"`
		}
	}
	err := t.get(ctx, access, "/usage", nil, &answer)
	key, plan := answer.Key, answer.Account
	if key.Limit != nil {
		*key.Limit -= key.Usage
	}
	if plan.Limit != nil {
		*plan.Limit -= plan.Usage
	}
	if key.Limit != nil && plan.Limit != nil {
		*key.Limit = min(*key.Limit, *plan.Limit)
	}
	return quotaLeft(cmp.Or(key.Limit, plan.Limit), "credits"), err
}
