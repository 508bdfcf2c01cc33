package teatest

import (
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

func TestNoResultsIsNoSuccessWhileAProviderIsLeft(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.web.Service("searxng").Behave(fake.Reply(200, `{"results":[],"unresponsive_engines":[["google","CAPTCHA"]]}`))
	result := w.tool("search", object{"query": "tides", "providers": []string{"auto"}, "recency": "week", "domains": []string{"127.0.0.1"}})
	contains(t, result.text(), "5 results via tavily")
	w.wantRequests("searxng", 1)
	w.wantRequests("anysearch", 0)

	w.web.Service("tavily").Behave(fake.Empty)
	w.web.Service("anysearch").Behave(fake.BadKey)
	result = w.tool("search", searchFor("barges", "auto"))
	if contains(t, result.text(), "No results found", "Not tried", "duckduckgo"); result.IsError {
		t.Errorf("finding nothing anywhere is an error: %+v", result)
	}
}

func TestWhenAutoFailsItNamesTheKeylessProvidersNotTried(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.web.Behave(fake.NotJSON)
	contains(t, w.tool("search", searchFor("tides", "auto")).text(), "needing no key: exa, firecrawl, duckduckgo, stackexchange.")
	w.app(80, 24, ui.Options{Pane: "search", Input: "tides"}).see("Not tried", "duckduckgo")
	for _, name := range []string{"exa", "firecrawl", "duckduckgo", "stackexchange"} {
		w.wantRequests(name, 0)
	}
	excludes(t, w.tool("search", searchFor("tides", "tavily")).text(), "Not tried")
}
