package engine_test

import (
	"slices"
	"testing"

	"forage/engine"
	"forage/settings"
	"forage/teatest/fake"
)

func engineWithFakes(t *testing.T) (*engine.Engine, *fake.Services) {
	web, home := fake.Start(t), t.TempDir()
	e := engine.New(settings.NewEnv(append(web.Env(), "HOME="+home, "FORAGE_DATA_DIR="+home, "FORAGE_KEYRING=off")))
	t.Cleanup(func() { _ = e.Close() })
	return e, web
}

func TestMoreResultsRepeatNothingAndSurviveAFailure(t *testing.T) {
	e, web := engineWithFakes(t)
	hits := web.Site.Hits()
	reversed := slices.Clone(hits)
	slices.Reverse(reversed)
	web.Service("brave").SetHits(reversed...)
	request := engine.SearchRequest{Query: "tides", Providers: []string{"serper", "brave"}}
	// The second round starts from the cache, which holds no cursor.
	for round := range 2 {
		report, err := e.Search(t.Context(), engine.Caller{}, request, nil)
		var urls []string
		for page := 0; err == nil && page < 20; page++ {
			for _, hit := range report.Hits() {
				urls = append(urls, hit.URL)
			}
			if !report.HasMore() {
				break
			}
			if page == 1 {
				web.Service("brave").Next(fake.BadKey)
			}
			report, err = e.MoreResults(t.Context(), engine.Caller{}, report, nil)
		}
		given := len(urls)
		slices.Sort(urls)
		if err != nil || report.HasMore() || given != len(hits) || len(slices.Compact(urls)) != given {
			t.Errorf("round %d: got %v, %v", round, urls, err)
		}
	}
}
