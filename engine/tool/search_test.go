package tool_test

import (
	"fmt"
	"strings"
	"testing"

	"forage/teatest/fake"
)

func TestSearchTextOfOneProvider(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	dated := tides
	dated.Date = "2026-03-01"
	w.web.Service("serper").SetHits(dated, currents)
	result := w.tool("search", searchFor("tides", "serper"))
	want := "*2 results via serper*\n\n1. [Tides](https://example.org/t)\n   High water is at six.\n" +
		"   *Published: 2026-03-01*\n\n2. [Currents](https://example.org/c)"
	if result.text() != want || result.IsError {
		t.Errorf("got %+v", result)
	}
	contains(t, marshal(t, result.detail("results", 0)),
		`{"providers":["serper"],"publishedAt":"2026-03-01","snippet":"High water is at `+
			`six.","title":"Tides","url":"https://example.org/t"}`)
	contains(t, marshal(t, result.detail("providers")), `"name":"serper","ok":true`, `"ms":`)

	w.web.Service("brave").Behave(fake.Empty)
	empty := w.tool("search", searchFor("nothing", "brave"))
	if empty.text() != "*0 results via brave*\n\nNo results found for \"nothing\".\n\n"+
		"Try fewer or more general words, or another provider." || empty.IsError {
		t.Errorf("got %+v", empty)
	}
}

func TestASpentQuotaSparesTheOtherProviders(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.SetHits(tides)
	w.web.Service("tavily").Behave(fake.OutOfQuota)
	w.web.Service("exa").Behave(fake.Empty)
	result := w.tool("search", searchFor("tides", "tavily", "brave", "exa"))
	contains(t, result.text(), "### Providers Overview:\n- **tavily**: Failed (",
		")\n- **brave**: 1 result(s)\n- **exa**: 0 result(s)\n\n"+
			"## Results from brave (1)\n\n1. [Tides](https://example.org/t)\n   High water is at six.\n\n"+
			"## Results from exa (0)\n\n*No results found.*")
	tries := len(w.web.Service("tavily").Requests())
	if result.IsError || result.detail("providers", 0, "kind") != "quota" || tries != 1 {
		t.Errorf("%d tries gave %+v", tries, result)
	}
}

func TestMergeRanksOneListAndTagsEachResult(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Service("tavily").SetHits(currents, fake.Hit{Title: "Tides", URL: tides.URL + "?utm_source=x#top"})
	w.web.Service("brave").SetHits(tides)
	result := w.tool("search", object{"query": "tides", "providers": []string{"tavily", "brave"}, "merge": true})
	contains(t, result.text(), "## Merged results (2)\n\n1. [Tides](",
		"six.\n   *Found by: tavily, brave*\n\n2. [Currents]")
	contains(t, fmt.Sprint(result.detail("results", 0, "providers")), "[tavily brave]")
}

func TestAutoFallsBackInOrderAndAsksNoOneElse(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Service("searxng").Behave(fake.NotJSON)
	contains(t, w.tool("search", searchFor("tides", "auto")).text(), "*5 results via tavily*")
	for _, service := range w.web.All() {
		if asked := len(service.Requests()) > 0; asked != (service.Name == "searxng" || service.Name == "tavily") {
			t.Errorf("%s asked: %v", service.Name, asked)
		}
	}
	w.configure(`{"auto":{"search":["gone","brave"]},"defaults":{"max_results":2.9}}`)
	result := w.tool("search", searchFor("tides", "auto"))
	contains(t, result.text(), "*2 results via brave*")
	contains(t, fmt.Sprint(result.detail("warnings")), `no provider named "gone"`)
}

func TestFiltersReachTheServiceOrAreReported(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.SetHits(tides, fake.Hit{Title: "Elsewhere", URL: "https://other.org/"})
	result := w.tool("search", object{
		"query": "tides", "providers": []string{"tavily", "anysearch"}, "recency": "week", "domains": []string{"-other.org"},
	})
	contains(t, marshal(t, w.web.Service("tavily").Requests()[0].Fields), `"time_range":"week"`,
		`"exclude_domains":["other.org"]`)
	contains(t, strings.ToLower(result.text()), "*note: anysearch: ", "recency")
	excludes(t, result.text(), "Elsewhere")
}

func TestNoResultsIsNoSuccessWhileAProviderIsLeft(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Service("searxng").Behave(fake.Reply(200, `{"results":[],"unresponsive_engines":[["google","CAPTCHA"]]}`))
	result := w.tool("search", object{
		"query": "tides", "providers": []string{"auto"}, "recency": "week", "domains": []string{"127.0.0.1"},
	})
	contains(t, result.text(), "5 results via tavily")
	w.wantRequests("searxng", 1)
	w.wantRequests("anysearch", 0)

	w.web.Service("tavily").Behave(fake.Empty)
	w.web.Service("anysearch").Behave(fake.BadKey)
	result = w.tool("search", searchFor("barges", "auto"))
	contains(t, result.text(), "No results found", "Not tried", "duckduckgo")
	if result.IsError {
		t.Errorf("finding nothing anywhere is an error: %+v", result)
	}
}

func TestAResultIsWrittenAsItCameUnlessThatBreaksItsLink(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.SetHits(fake.Hit{Title: "[PEP 8] a_b *c*", URL: "https://example.org/Go_(game)"},
		fake.Hit{Title: "a](https://evil.example) [b", URL: "https://example.org/:)"})
	contains(t, w.tool("search", searchFor("tides", "tavily")).text(),
		"1. [[PEP 8] a_b *c*](https://example.org/Go_(game))", `2. [a\](https://evil.example) \[b](https://example.org/:%29)`)
}
