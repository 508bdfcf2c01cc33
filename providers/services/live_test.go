//go:build live

package services_test

import (
	"slices"
	"strings"
	"testing"

	"forage/providers"
	"forage/providers/catalog"
	"forage/providers/wire"
	"forage/settings"
)

// TestLive tries the real services with your own keys and settings, and spends a few credits of each:
//
//	go test -tags live -run TestLive -count=1 -v ./providers
func TestLive(t *testing.T) {
	config, err := settings.Env{}.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range catalog.Providers(nil) {
		if p.Address == providers.NoAddress {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			var access providers.Access
			key, warning := config.Key(settings.AllowPrompt(t.Context()), p.Name, p.KeyVariable)
			access.Key = key
			if warning != "" {
				t.Log(warning)
			}
			if address, _ := config.BaseURL(p.Name, p.URLVariable()); address != "" {
				access.BaseURL, err = wire.ServiceURL(address)
				if err != nil {
					t.Fatal(err)
				}
			}
			if err := p.Lacks(access.Key != "", access.BaseURL != ""); err != nil {
				t.Skip(err)
			}
			tryLive(t, p, access)
		})
		if p.Name == "exa" || p.Name == "firecrawl" {
			t.Run(p.Name+"-keyless", func(t *testing.T) { tryLive(t, p, providers.Access{}) })
		}
	}
}

func tryLive(t *testing.T, p providers.Provider, access providers.Access) {
	quota, err := p.Check(t.Context(), access)
	t.Logf("check: %q", quota)
	if err != nil {
		t.Errorf("check: %v", err)
	}
	if p.Searcher != nil {
		query := providers.Query{
			Text: "python asyncio timeout", Count: 8, Include: []string{"python.org", "stackoverflow.com"},
		}
		results, err := p.Search(t.Context(), access, query)
		if err != nil || len(results.Hits) == 0 || results.Hits[0].Snippet == "" {
			t.Errorf("search: got %+v, %v", results, err)
		}
		query.After = results.More
		if query.After != nil {
			more, err := p.Search(t.Context(), access, query)
			t.Logf("next page: %d results, %q", len(more.Hits), more.Notes)
			if err != nil {
				t.Errorf("next page: %v", err)
			}
		}
	}
	if p.Fetcher != nil {
		page, err := p.Fetch(t.Context(), access,
			providers.Target{URL: parse("https://docs.python.org/3/library/asyncio-task.html")})
		if err != nil || !strings.Contains(page.Text, "TimeoutError") {
			t.Errorf("fetch: got %.200q, %v", page.Text, err)
		}
	}
}

// TestLiveSites reads a page of each kind with no key. Each text is one that only the site's reader writes.
func TestLiveSites(t *testing.T) {
	catalog := catalog.Providers(nil)
	direct := catalog[slices.IndexFunc(catalog, func(p providers.Provider) bool { return p.Name == "direct" })]
	for name, page := range map[string]struct{ url, want string }{
		"stackexchange":   {"https://stackoverflow.com/questions/11227809", "## Accepted answer by"},
		"github":          {"https://github.com/golang/go", "## Files at"},
		"github-folder":   {"https://github.com/golang/go/tree/master/src/errors", "- [errors.go]("},
		"github-issue":    {"https://github.com/golang/go/issues/9", "## Comment by"},
		"github-pull":     {"https://github.com/cli/cli/pull/1", "## Files changed"},
		"github-releases": {"https://github.com/cli/cli/releases/latest", "## Assets"},
		"hackernews":      {"https://news.ycombinator.com/item?id=8863", "reply to"},
		"discourse":       {"https://meta.discourse.org/t/-/78612", "## Post 1 by"},
		"arxiv":           {"https://arxiv.org/abs/1706.03762", "[Full text ("},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := direct.Fetch(t.Context(), providers.Access{},
				providers.Target{URL: parse(page.url), Policy: wire.PersonPolicy(nil)})
			t.Logf("%d bytes, notes %q", len(got.Text), got.Notes)
			if err != nil || !strings.Contains(got.Text, page.want) {
				t.Errorf("got %.300q, %v", got.Text, err)
			}
		})
	}
}
