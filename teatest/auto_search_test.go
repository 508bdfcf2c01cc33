package teatest

import (
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

func TestWhenAutoFailsItNamesTheKeylessProvidersNotTried(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.web.Behave(fake.NotJSON)
	contains(t, w.tool("search", searchFor("tides", "auto")).text(),
		"needing no key: exa, firecrawl, duckduckgo, stackexchange.")
	w.app(80, 24, ui.Options{Pane: "search", Input: "tides"}).see("Not tried", "duckduckgo")
	for _, name := range []string{"exa", "firecrawl", "duckduckgo", "stackexchange"} {
		w.wantRequests(name, 0)
	}
	excludes(t, w.tool("search", searchFor("tides", "tavily")).text(), "Not tried")
}
