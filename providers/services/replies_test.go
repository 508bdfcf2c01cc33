package services

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

type canned providers.Results

func (c canned) Search(context.Context, providers.Access, providers.Query) (providers.Results, error) {
	return providers.Results(c), nil
}

func FuzzReplies(f *testing.F) {
	f.Add(200, `{"results":[{"url":"https://a.org/%zz?utm_x#!","title":["\u001b[2J"],"date":"3 days ago"}]}`)
	f.Add(429, `{"error":{"code":"daily_cap_reached","retry_after_seconds":1e99}}`)
	f.Add(200, `{"code":40101,"detail":{},"success":false}`)
	f.Fuzz(func(t *testing.T, status int, body string) {
		for _, classify := range []func(errorReply) *wire.Error{
			classifyTavily, classifyAnySearch, classifyJina, classifyExa, classifySerper, classifyFirecrawl, classifyBrave,
			classifyTinyFish, classifySerpApi, classifySearXNG,
		} {
			var answer struct{ Results []rawHit }
			failure := service{classify: classify}.read(&wire.Response{Status: status, Body: []byte(body)},
				providers.Access{}, &answer)
			if failure == nil && status/100 != 2 || failure != nil && failure.Wait < 0 {
				t.Fatalf("status %d gave %#v", status, failure)
			}
			results := toResults(answer.Results)
			results.RecencyApplied = false
			query := providers.Query{Count: 5, Recency: "year", Exclude: []string{"b.org"}}
			results, _ = providers.Provider{Searcher: canned(results)}.Search(t.Context(), providers.Access{}, query)
			for _, hit := range results.Hits {
				if strings.ContainsFunc(fmt.Sprint(hit), clean.Unsafe) || !strings.HasPrefix(providers.URLKey(hit.URL), "http") {
					t.Fatalf("kept %q", hit)
				}
			}
		}
	})
}
