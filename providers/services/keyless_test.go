package services_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"forage/providers"
	"forage/providers/wire"
	"forage/teatest/fake"
)

func startKeyless(t *testing.T, name string) subject {
	s := start(t, name)
	s.access.Key = ""
	return s
}

func TestKeylessTiersSearchAndFetch(t *testing.T) {
	for _, name := range []string{"exa", "firecrawl", "duckduckgo", "stackexchange"} {
		s := startKeyless(t, name)
		results, err := s.search(t.Context())
		want := (providers.Result{Title: tidesHit.Title, URL: tidesURL, Snippet: tidesHit.Snippet})
		if err != nil || len(results.Hits) != 1 || results.Hits[0] != want {
			t.Errorf("%s found %+v, %v", name, results.Hits, err)
		}
		if s.Fetcher != nil {
			long := fake.HostedPage{Title: "Tides", Text: strings.Repeat("High water. ", 400) + "The end."}
			s.SetPage(tidesURL, long)
			if page, err := s.fetch(t.Context()); err != nil || page.Title != long.Title || page.Text != long.Text ||
				page.URL != tidesURL {
				t.Errorf("%s read %.200v, %v", name, page, err)
			}
		}
		s.Behave(fake.Empty)
		if results, err := s.search(t.Context()); err != nil || len(results.Hits) > 0 {
			t.Errorf("%s with nothing to find: %+v, %v", name, results.Hits, err)
		}
	}
}

func TestASpentKeylessAllowanceSaysHowToRaiseIt(t *testing.T) {
	for _, row := range []struct {
		name  string
		reply fake.Behaviour
		says  string
	}{
		{
			"exa", fake.Reply(429, `{"jsonrpc":"2.0","error":{"code":-32000,"message":"$RAW"}}`, "Retry-After", "7200"),
			"resets in 2 hours",
		},
		{
			"exa", fake.Reply(200,
				`{"result":{"isError":true,"content":[{"type":"text","text":"You've hit the free rate limit. $RAW"}]}}`), "used up",
		},
		{"firecrawl", fake.Reply(429, `{"success":false,"error":"$RAW"}`), "used up"},
		{"firecrawl", fake.OutOfQuota, "resets in 2 hours"},
		{"stackexchange", fake.OutOfQuota, "renews in 2 hours"},
	} {
		s := startKeyless(t, row.name)
		s.Behave(row.reply)
		_, err := s.search(t.Context())
		m := wantFailure(t, err, wire.Quota).Message
		if !strings.Contains(m, row.says) || !strings.Contains(m, "keys set "+row.name) || len(s.Requests()) != 1 {
			t.Errorf("%s said %q after %d requests", row.name, m, len(s.Requests()))
		}
	}
}

func TestFirecrawlTellsARefusedAddressFromARefusedSite(t *testing.T) {
	s := startKeyless(t, "firecrawl")
	s.Next(fake.BadKey, fake.Reply(403, `{"success":false,"error":"We do not support this site. $RAW"}`))
	_, err := s.fetch(t.Context())
	m := wantFailure(t, err, wire.Auth).Message
	if !strings.Contains(m, "this network") || !strings.Contains(m, "keys set firecrawl") {
		t.Errorf("said %q", m)
	}
	_, err = s.fetch(t.Context())
	wantFailure(t, err, wire.Unknown)

	s = start(t, "firecrawl")
	s.Next(fake.Reply(403, `{"success":false,"error":"$RAW"}`))
	_, err = s.fetch(t.Context())
	wantFailure(t, err, wire.Unknown)
}

func TestKeylessFirecrawlWaitsForACapThatIsAboutToReset(t *testing.T) {
	s := startKeyless(t, "firecrawl")
	s.Next(fake.Reply(429, `{"success":false,"error":"$RAW","retry_after_seconds":0.02}`))
	if results, err := s.search(t.Context()); err != nil || len(results.Hits) != 1 || len(s.Requests()) != 2 {
		t.Errorf("got %+v, %v after %d requests", results, err, len(s.Requests()))
	}
}

func TestKeylessExaFallsBackToItsBasicSearch(t *testing.T) {
	s := startKeyless(t, "exa")
	s.SetHits(fake.Hit{URL: "https://other.org/", Snippet: "One.\n\n---\n\nTwo."}, tidesHit)
	query := providers.Query{Text: "tides", Count: 5, Include: []string{"example.org"}}
	for _, first := range []fake.Behaviour{
		fake.Normal, fake.Reply(200, `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"Tool not found $RAW"}}`),
	} {
		s.Next(first)
		if results, err := s.Search(t.Context(), s.access, query); err != nil || len(results.Hits) != 1 ||
			results.Hits[0].Snippet != tidesHit.Snippet {
			t.Errorf("got %+v, %v", results, err)
		}
	}
	var tools []any
	for _, request := range s.Requests() {
		tools = append(tools, request.Fields["tool"])
	}
	if got := fmt.Sprint(tools); got != "[web_search_advanced_exa web_search_advanced_exa web_search_exa]" {
		t.Errorf("called %s", got)
	}
	if results, _ := s.search(t.Context()); len(results.Hits) != 2 || results.Hits[0].Snippet != "One. --- Two." {
		t.Errorf("a rule in a page's text gave %+v", results.Hits)
	}
}

func TestKeylessExaIsGivenTheQueryAsItsObjective(t *testing.T) {
	for query, want := range map[string]string{
		"tide tables": "tide tables", strings.Repeat("🌊", 5000): strings.Repeat("🌊", 2048),
	} {
		s := startKeyless(t, "exa")
		_, err := s.Search(t.Context(), s.access, providers.Query{Text: query, Count: 5})
		if err != nil {
			t.Fatal(err)
		}
		if sent := s.Requests()[0]; sent.Fields["objective"] != want || sent.Query != query {
			t.Errorf("sent %.40q for %.40q", sent.Fields["objective"], sent.Query)
		}
	}
}

func TestExasNoticesArePassedOnInOurWords(t *testing.T) {
	s := start(t, "exa")
	s.Behave(fake.Reply(200, `{"results":[{"url":"https://a.org/"}],"notices":[{"code":"RESTRICTIONS_RELAXED",`+
		`"message":"$RAW"},{"code":"NEW_THING","message":"$RAW"},{"code":"$RAW"}]}`))
	results, err := s.search(t.Context())
	notes := fmt.Sprint(results.Notes)
	if err != nil || !strings.Contains(notes, "dropped") || !strings.Contains(notes, "NEW_THING") ||
		strings.Contains(notes, fake.RawText) {
		t.Errorf("got %s, %v", notes, err)
	}
}

func TestABlockAtDuckDuckGoRestsItForAnHour(t *testing.T) {
	for _, block := range []fake.Behaviour{fake.RateLimited, fake.FailInside200, fake.Reply(403, "")} {
		s := start(t, "duckduckgo")
		s.Behave(block)
		var rest time.Duration
		s.access.Pacer = pacer{limited: func(wait time.Duration) { rest = wait }}
		_, err := s.search(t.Context())
		m := wantFailure(t, err, wire.RateLimit).Message
		if !strings.Contains(m, "blocked") || rest != time.Hour || len(s.Requests()) != 1 {
			t.Errorf("said %q, rested %v, after %d requests", m, rest, len(s.Requests()))
		}
	}
}

func TestDuckDuckGosOtherAnswers(t *testing.T) {
	s := start(t, "duckduckgo")
	s.Next(fake.Reply(303, "", "Location", "/elsewhere"), fake.NotJSON)
	if results, err := s.Search(t.Context(), s.access, providers.Query{Text: "css !important", Count: 5}); err != nil ||
		len(results.Hits) > 0 {
		t.Errorf("a 303 gave %+v, %v", results, err)
	}
	_, err := s.search(t.Context())
	wantFailure(t, err, wire.Schema)
	if s.Requests()[0].Query != `css "!important"` {
		t.Errorf("asked for %s", s.Requests()[0].Query)
	}
}

func TestADomainChoosesTheStackExchangeSite(t *testing.T) {
	s := startKeyless(t, "stackexchange")
	s.Behave(fake.Reply(200, `{"items":[{"link":"https://unix.stackexchange.com/q/1","title":"What&#39;s a `+
		`tide?","body":"<p>Why <code>a &lt; b</code>?</p>",
		"score":3,"answer_count":2,"accepted_answer_id":9,"creation_date":1772352000}]}`))
	results, err := s.Search(t.Context(), s.access,
		providers.Query{Text: "tide", Count: 5, Include: []string{"unix.stackexchange.com"}})
	const want = "[{What's a tide? https://unix.stackexchange.com/q/1 3 votes · 2 answers, " +
		"one accepted · Why a < b? 2026-03-01}]"
	if got := fmt.Sprint(results.Hits); err != nil || got != want || s.Requests()[0].Fields["site"] != "unix" {
		t.Errorf("got %s, %v from %v", got, err, s.Requests()[0].Fields)
	}
}

func TestADuckDuckGoResultMayLackItsParts(t *testing.T) {
	s := start(t, "duckduckgo")
	s.Behave(fake.Reply(200, `<div id="links"><div class="web-result"></div><div class="web-result"><h2><a `+
		`href="https://a.org/">A</a></h2></div></div>`))
	results, err := s.search(t.Context())
	if err != nil || fmt.Sprint(results.Hits) != "[{A https://a.org/  }]" || results.More != nil {
		t.Errorf("got %+v, %v", results, err)
	}
}
