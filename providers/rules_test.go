package providers

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"forage/providers/wire"
)

// canned answers every call alike, as a careless adapter might.
type canned struct {
	hits []Result
	page Page
	err  error
}

func (c canned) Search(context.Context, Access, Query) (Results, error) {
	return Results{Hits: c.hits}, c.err
}
func (c canned) Fetch(context.Context, Access, Target) (Page, error) { return c.page, c.err }

func TestURLKeyTellsPagesApart(t *testing.T) {
	for _, row := range []struct {
		a, b string
		same bool
	}{
		{"https://a.org/Guide", "https://a.org/guide", false},
		{"https://a.org/a?utm_source=x#top", "https://a.org/a", true},
		{"HTTPS://A.org:443", "https://a.org/", true},
		{"https://a.org/a?id=1&fbclid=x", "https://a.org/a?id=1", true},
		{"https://a.org/a?id=1", "https://a.org/a?id=2", false},
		{"https://a.org/caf%c3%a9_(x)", "https://a.org/café_%28x%29", true},
		{"https://a.org/a%2Fb", "https://a.org/a/b", false},
		{"https://a.org/#/one", "https://a.org/#/two", false},
		{"https://a.org:8443/", "https://a.org/", false},
	} {
		if a, b := URLKey(row.a), URLKey(row.b); (a == b) != row.same {
			t.Errorf("%s gives %s, and %s gives %s", row.a, a, row.b, b)
		}
	}
}

func TestHitsAreCleanedAndKeptOnce(t *testing.T) {
	p := Provider{Searcher: canned{hits: []Result{
		{URL: "javascript:alert(1)"}, {URL: "a.org/bare"}, {URL: "https://user:pass@a.org/"},
		{URL: " https://a.org/a?utm_source=x#top", Title: "A\x1b[2J\r\n\u202etitle", Snippet: " with secret-\x00key-1 \n"},
		{URL: "https://a.org/a"}, {URL: "https://a.org/Guide"}, {URL: "https://a.org/guide"}, {URL: "https://a.org/extra"},
	}}}
	results, err := p.Search(t.Context(), Access{Key: "secret-key-1"}, Query{Text: "a", Count: 3})
	want := "[{A title https://a.org/a?utm_source=x#top with [redacted] } {https://a.org/Guide https://a.org/Guide  } " +
		"{https://a.org/guide https://a.org/guide  }]"
	if got := fmt.Sprint(results.Hits); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestHitsWithNoURLAreNotTakenForNoResults(t *testing.T) {
	results, err := Provider{Searcher: canned{hits: []Result{{Title: "a", URL: "/wiki/a"}}}}.Search(t.Context(), Access{},
		Query{Text: "a", Count: 3})
	notes := fmt.Sprint(results.Notes)
	if err != nil || notes != "[The results with no http or https url were dropped (1).]" {
		t.Errorf("got %s, %v", notes, err)
	}
}

func TestRecencyIsAppliedToDatedHits(t *testing.T) {
	var hits []Result
	for i, date := range []string{
		"2 days ago", "3 weeks ago", time.Now().Format(time.DateOnly), "Mar 1, 2020", "2020-03-01T08:00:00", "lately",
	} {
		hits = append(hits, Result{URL: fmt.Sprint("https://a.org/", i), Title: fmt.Sprint(i), PublishedAt: date})
	}
	results, _ := Provider{Searcher: canned{hits: hits}}.Search(t.Context(), Access{}, Query{Count: 9, Recency: "week"})
	var kept string
	for _, hit := range results.Hits {
		kept += hit.Title
	}
	if kept != "025" || !strings.Contains(fmt.Sprint(results.Notes), "no date (1)") {
		t.Errorf("kept %s, with notes %q", kept, results.Notes)
	}
}

func TestAnchorsFollowTheCleanedText(t *testing.T) {
	const dirty = "One\x1b[31m\r\n\r\n## Two\r\n\r\n## Three"
	p := Provider{
		Fetcher: canned{page: Page{
			Text: dirty, Anchors: map[string]int{
				"Two": strings.Index(dirty, "## Two"), "Three": strings.Index(dirty, "## Three"),
			},
		}},
	}
	page, err := p.Fetch(t.Context(), Access{}, Target{URL: &url.URL{Scheme: "https", Host: "a.org"}})
	if err != nil || page.URL != "https://a.org" || len(page.Anchors) != 2 {
		t.Fatalf("got %+v, %v", page, err)
	}
	for id, offset := range page.Anchors {
		if !strings.HasPrefix(page.Text[offset:], "## "+id) {
			t.Errorf("%s points at %q", id, page.Text[offset:])
		}
	}
}

func TestAnyErrorGetsAKindAndLosesTheKey(t *testing.T) {
	_, err := Provider{Searcher: canned{err: errors.New("bad secret-key-2\x07")}}.Search(t.Context(),
		Access{Key: "secret-key-2"}, Query{})
	failure := new(wire.Error)
	if !errors.As(err, &failure) || failure.Kind != wire.Unknown || failure.Message != "bad [redacted]" {
		t.Errorf("got %#v", err)
	}
}
