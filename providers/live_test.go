//go:build live

package providers_test

import (
	"strings"
	"testing"

	"forage/providers"
	"forage/providers/wire"
	"forage/settings"
)

// TestLive tries the real services with your own keys and settings, and spends a few credits of each:
//
//	go test -tags live -run TestLive -count=1 -v ./providers
func TestLive(t *testing.T) {
	config, err := settings.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range providers.Catalog() {
		if p.Address == providers.NoAddress {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			var access providers.Access
			key, warning := config.Key(settings.AllowPrompt(t.Context()), p.Name, p.KeyVariable)
			if access.Key = key; warning != "" {
				t.Log(warning)
			}
			if address, _ := config.BaseURL(p.Name, p.URLVariable()); address != "" {
				if access.BaseURL, err = wire.ServiceURL(address); err != nil {
					t.Fatal(err)
				}
			}
			if err := p.Lacks(access.Key != "", access.BaseURL != ""); err != nil {
				t.Skip(err)
			}
			quota, err := p.Check(t.Context(), access)
			if t.Logf("check: %q", quota); err != nil {
				t.Errorf("check: %v", err)
			}
			if p.Searcher != nil {
				query := providers.Query{Text: "python asyncio timeout", Count: 3, Include: []string{"python.org"}}
				if results, err := p.Search(t.Context(), access, query); err != nil || len(results.Hits) == 0 || results.Hits[0].Snippet == "" {
					t.Errorf("search: got %+v, %v", results, err)
				}
			}
			if p.Fetcher != nil {
				page, err := p.Fetch(t.Context(), access, providers.Target{URL: parse("https://docs.python.org/3/library/asyncio-task.html")})
				if err != nil || !strings.Contains(page.Text, "TimeoutError") {
					t.Errorf("fetch: got %.200q, %v", page.Text, err)
				}
			}
		})
	}
}
