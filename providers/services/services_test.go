package services_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"forage/providers"
	"forage/providers/wire"
	"forage/teatest/fake"
)

func manyHits(count int) (hits []fake.Hit) {
	for n := range count {
		hits = append(hits, fake.Hit{Title: "Tides", URL: fmt.Sprintf("https://example.org/%d", n)})
	}
	return hits
}

func TestPagingAsksForNoMoreThanTheCountNeeds(t *testing.T) {
	eachService(t, "search", func(t *testing.T, s subject) {
		pages := map[string]int{"serper": 2, "serpapi": 2, "tinyfish": 2, "searxng": 2, "duckduckgo": 2}[s.Service.Name]
		s.SetHits(manyHits(40)...)
		for _, row := range []struct{ count, requests int }{{10, 1}, {17, max(pages, 1)}} {
			before, want := len(s.Requests()), row.count
			if s.Service.Name == "anysearch" {
				want = 10
			}
			results, err := s.Search(t.Context(), s.access, providers.Query{Text: "tides", Count: row.count})
			if err != nil || len(results.Hits) != want || results.Hits[want-1].URL != manyHits(want)[want-1].URL {
				t.Fatalf("count %d: got %+v, %v", row.count, results, err)
			}
			if got := len(s.Requests()) - before; got != row.requests {
				t.Errorf("count %d took %d requests, want %d", row.count, got, row.requests)
			}
		}
	})
}

func TestAFailedSecondPageKeepsTheFirst(t *testing.T) {
	s := start(t, "serper")
	s.SetHits(manyHits(20)...)
	s.Next(fake.Normal, fake.OutOfQuota)
	results, err := s.Search(t.Context(), s.access, providers.Query{Text: "tides", Count: 20})
	if err != nil || len(results.Hits) != 10 || !strings.Contains(fmt.Sprint(results.Notes), "out of quota") {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestFiltersAreSentInEachServicesForm(t *testing.T) {
	const operators = "tides (site:a.org OR site:b.org) -site:ads.a.org"
	want := map[string][]string{
		"tavily":        {"time_range:week", "include_domains:[a.org b.org]", "exclude_domains:[ads.a.org]"},
		"anysearch":     {"max_results:10"},
		"exa":           {"startPublishedDate:2", "includeDomains:[a.org b.org]", "excludeDomains:[ads.a.org]"},
		"serper":        {"tbs:qdr:w", operators},
		"firecrawl":     {"tbs:qdr:w", "includeDomains:[a.org b.org]"},
		"brave":         {"freshness:pw", operators},
		"tinyfish":      {"recency_minutes:10080", "include_domains:a.org,b.org", "exclude_domains:ads.a.org"},
		"serpapi":       {"tbs:qdr:w", operators},
		"searxng":       {"time_range:week", operators},
		"duckduckgo":    {"df:w", operators},
		"stackexchange": {"fromdate:1", "site:stackoverflow"},
	}
	eachService(t, "search", func(t *testing.T, s subject) {
		s.SetHits(fake.Hit{URL: "https://nota.org/"}, fake.Hit{URL: "https://ads.a.org/"},
			fake.Hit{URL: "https://WWW.A.org/"})
		query := providers.Query{
			Text: "tides", Count: 5, Recency: "week", Include: []string{"a.org", "b.org"}, Exclude: []string{"ads.a.org"},
		}
		results, err := s.Search(t.Context(), s.access, query)
		if err != nil || len(results.Hits) != 1 || results.Hits[0].URL != "https://WWW.A.org/" {
			t.Fatalf("got %+v, %v", results, err)
		}
		said := strings.Contains(fmt.Sprint(results.Notes), "recency filter was not applied")
		if said != (s.Service.Name == "anysearch") {
			t.Errorf("notes: %q", results.Notes)
		}
		sent := fmt.Sprint(s.Requests()[0].Fields)
		for _, field := range want[s.Service.Name] {
			if !strings.Contains(sent, field) {
				t.Errorf("%s lacks %s", sent, field)
			}
		}
	})
}

func TestOperatorsAreDroppedWhereTheyFail(t *testing.T) {
	for name, first := range map[string]fake.Behaviour{
		"serper":  fake.Reply(400, `{"message":"Query pattern not allowed for free accounts","statusCode":400}`),
		"searxng": fake.Empty,
	} {
		s := start(t, name)
		s.SetHits(fake.Hit{URL: "https://other.org/"}, tidesHit)
		s.Next(first)
		results, err := s.Search(t.Context(), s.access,
			providers.Query{Text: "tides", Count: 5, Include: []string{"example.org"}})
		if err != nil || len(results.Hits) != 1 || s.Requests()[1].Query != "tides" {
			t.Errorf("%s: got %+v, %v", name, results, err)
		}
	}
}

func TestSearXNGWithNoDatedEngineSaysSo(t *testing.T) {
	s := start(t, "searxng")
	s.SetHits(fake.Hit{URL: "https://old.org/", Date: "2020-03-01T08:00:00"}, tidesHit)
	s.Next(fake.Empty)
	results, err := s.Search(t.Context(), s.access, providers.Query{Text: "tides", Count: 5, Recency: "week"})
	if err != nil || len(results.Hits) != 1 || !strings.Contains(fmt.Sprint(results.Notes), "not applied") ||
		s.Requests()[1].Fields["time_range"] != nil {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestALongQueryIsCutAndSaysSo(t *testing.T) {
	eachService(t, "search", func(t *testing.T, s subject) {
		long := strings.TrimSpace(strings.Repeat("潮汐 ", 600))
		results, err := s.Search(t.Context(), s.access,
			providers.Query{Text: long, Count: 5, Include: []string{"example.org"}})
		if err != nil || strings.HasPrefix(s.Requests()[0].Query,
			long) == strings.Contains(fmt.Sprint(results.Notes), "too long") {
			t.Errorf("got notes %q, %v", results.Notes, err)
		}
	})
}

func TestSearXNGCommandsStayText(t *testing.T) {
	s := start(t, "searxng")
	for typed, want := range map[string]string{
		"css !important":       `css "!important"`,
		"!!g\u00a0:fr\t<3 ?go": `"!!g" ":fr" "<3" "?go"`,
		"a != b! std::vec <T>": `a "!=" b! std::vec <T>`,
	} {
		if _, err := s.Search(t.Context(), s.access, providers.Query{Text: typed, Count: 1}); err != nil {
			t.Fatal(err)
		}
		if requests := s.Requests(); requests[len(requests)-1].Query != want {
			t.Errorf("%q was sent as %q, want %q", typed, requests[len(requests)-1].Query, want)
		}
	}
}

func TestSparseRepliesAreRead(t *testing.T) {
	for _, row := range []struct{ name, body, want string }{
		{"anysearch", `{"code":0,"data":{"results":[{"url":"https://a.org/","title":"A"},{"url":"https://b.org/",` +
			`"title":"","content":null}]}}`,
			"[{A https://a.org/  } {https://b.org/ https://b.org/  }] []"},
		{
			"anysearch", `{"code":0,"data":{"results":[{"url":"https://a.org/","title":1984,"snippet":null,` +
				`"content":"Body."}]}}`, "[{1984 https://a.org/ Body. }] []",
		},
		{"brave", `{"type":"search","query":{"original":"x"}}`, "[] []"},
		{"brave", `{"web":{"results":[{"url":"https://a.org/","title":"<strong>Vec</strong>&lt;b&gt;",` +
			`"description":"Vec<String>","age":"3 days ago"}]}}`,
			"[{Vec<b> https://a.org/ Vec<String> 3 days ago}] []"},
		{
			"exa", `{"results":[{"url":"https://a.org/","title":null,"highlights":["One.","Two."]},null]}`,
			"[{https://a.org/ https://a.org/ One. … Two. }] []",
		},
		{"serper", `{"searchParameters":{}}`, "[] []"},
		{
			"searxng", `{"results":[],"unresponsive_engines":[["google","CAPTCHA"]]}`,
			"[] [Some of SearXNG's engines did not answer (google)",
		},
	} {
		s := start(t, row.name)
		s.Behave(fake.Reply(200, row.body))
		results, err := s.search(t.Context())
		if got := fmt.Sprint(results.Hits, results.Notes); err != nil || !strings.HasPrefix(got, row.want) {
			t.Errorf("%s: got %s, %v; want %s", row.body, got, err, row.want)
		}
	}
}

func TestAPagesFailureIsNotBlamedOnTheService(t *testing.T) {
	for _, row := range []struct {
		name   string
		status int
		body   string
		want   wire.Kind
	}{
		{
			"jina", 200, `{"code":200,"data":{"content":"Gone","warning":"This is a cached snapshot.\nTarget URL returned ` +
				`error 404: Not Found"}}`, wire.NotFound,
		},
		{"jina", 200, `{"code":200,"data":{"content":"No","httpStatus":403}}`, wire.Transport},
		{"jina", 422, `{"code":422,"name":"AssertionFailureError","message":"$RAW"}`, wire.Transport},
		{"jina", 451, `{"code":451,"message":"$RAW"}`, wire.Unknown},
		{
			"exa", 200, `{"results":[],"statuses":[{"status":"error","error":{"tag":"CRAWL_NOT_FOUND","httpStatusCode":null}}]}`,
			wire.NotFound,
		},
		{"exa", 403, `{"error":"$RAW"}`, wire.Unknown},
		{"firecrawl", 500, `{"success":false,"code":"SCRAPE_DNS_RESOLUTION_ERROR","error":"$RAW"}`, wire.Transport},
		{"firecrawl", 408, `{"success":false,"code":"SCRAPE_TIMEOUT","error":"$RAW"}`, wire.Timeout},
		{"firecrawl", 200, `{"success":true,"data":{"markdown":"Gone","metadata":{"statusCode":410}}}`, wire.NotFound},
		{"anysearch", 504, `{"code":-1,"error_code":"extract_timeout"}`, wire.Timeout},
		{"anysearch", 415, `{"code":-1,"error_code":"extract_unsupported_content"}`, wire.Unknown},
		{"tinyfish", 200, `{"results":[],"errors":[{"error":"target_http_error","status":401}]}`, wire.Transport},
		{"tavily", 200, `{"results":[],"failed_results":[{"error":"$RAW"}]}`, wire.Transport},
	} {
		s := start(t, row.name)
		s.Behave(fake.Reply(row.status, row.body))
		_, err := s.fetch(t.Context())
		wantFailure(t, err, row.want)
		if len(s.Requests()) != 1 {
			t.Errorf("%s was retried", row.body)
		}
	}
}

func TestFreshBypassesTheServicesCache(t *testing.T) {
	for name, want := range map[string]string{
		"jina": "X-No-Cache:[true]", "exa": "maxAgeHours:0", "firecrawl": "maxAge:0", "tinyfish": "ttl:0",
	} {
		s := start(t, name)
		for i, fresh := range []bool{true, false} {
			_, err := s.Fetch(t.Context(), s.access, providers.Target{URL: parse(tidesURL), Fresh: fresh})
			if sent := fmt.Sprint(s.Requests()[i]); err != nil || strings.Contains(sent, want) != fresh {
				t.Errorf("%s with fresh %v sent %s, %v", name, fresh, sent, err)
			}
		}
	}
}

func TestAQuotaFailureSaysWhenItResets(t *testing.T) {
	for name, want := range map[string]time.Duration{
		"tavily": time.Hour, "brave": 1419704 * time.Second, "exa": 0,
		"tinyfish": time.Until(time.Now().UTC().Truncate(24 * time.Hour).Add(24 * time.Hour)),
	} {
		s := start(t, name)
		if name == "tavily" {
			s.access.Key = ""
		}
		s.Behave(fake.OutOfQuota)
		_, err := s.search(t.Context())
		failure := wantFailure(t, err, wire.Quota)
		if (failure.Wait-want).Abs() > time.Minute || strings.Contains(failure.Message, "resets in") != (want > 0) {
			t.Errorf("%s: got %v, %q; want %v", name, failure.Wait, failure.Message, want)
		}
	}
}

func TestCallsQueueForOneRequestASecond(t *testing.T) {
	t.Parallel()
	s := start(t, "brave")
	s.Behave(fake.OnePer(time.Second))
	var calls sync.WaitGroup
	for range 3 {
		calls.Go(func() {
			if results, err := s.search(t.Context()); err != nil || len(results.Hits) != 1 {
				t.Errorf("got %+v, %v", results, err)
			}
		})
	}
	calls.Wait()
}

// pacer gives every request the same wait, and reports each limit.
type pacer struct {
	wait    time.Duration
	limited func(time.Duration)
}

func (p pacer) Reserve(context.Context) time.Duration         { return p.wait }
func (p pacer) Limited(_ context.Context, wait time.Duration) { p.limited(wait) }

func TestACancelEndsTheWaitForATurn(t *testing.T) {
	s := start(t, "brave")
	s.Behave(fake.Reply(429, `{"error":{"code":"RATE_LIMITED"}}`, "X-RateLimit-Reset", "14, 1419704"))
	ctx, cancel := context.WithCancel(t.Context())
	var told time.Duration
	s.access.Pacer = pacer{limited: func(wait time.Duration) { told = wait; cancel() }}
	started := time.Now()
	_, err := s.search(ctx)
	if !errors.Is(err, context.Canceled) || told != 14*time.Second || time.Since(started) >= told {
		t.Errorf("got %v after %v; the pacer was told %v", err, time.Since(started), told)
	}
}

func TestATurnPastTheDeadlineFailsAtOnce(t *testing.T) {
	s := start(t, "brave")
	s.access.Pacer = pacer{wait: time.Hour}
	_, err := s.search(t.Context())
	wantFailure(t, err, wire.RateLimit)
	if len(s.Requests()) > 0 {
		t.Error("a request jumped the queue")
	}
}

func TestAKeyInTheURLStaysOutOfFailures(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"CANARY-77", "CANARY+77/="} {
		for want, second := range map[wire.Kind]fake.Behaviour{wire.Auth: fake.BadKey, wire.Transport: fake.Cut} {
			s := start(t, "serpapi")
			s.SetKey(key)
			s.access.Key = key
			s.Next(fake.Drop)
			s.Behave(second)
			_, err := s.search(t.Context())
			if failure := wantFailure(t, err, want); strings.Contains(failure.Message, "CANARY") {
				t.Errorf("got %q", failure.Message)
			}
			if got := wire.Redact(key + url.QueryEscape(key)); strings.Contains(got, "CANARY") {
				t.Errorf("the key is not known as a secret: %q", got)
			}
		}
	}
}

func TestPrivateURLsAreNotSentToHostedProviders(t *testing.T) {
	eachService(t, "fetch", func(t *testing.T, s subject) {
		for _, address := range []string{"http://localhost/", "http://10.0.0.8/", "https://wiki.internal/", "http://[::1]/"} {
			_, err := s.Fetch(t.Context(), s.access, providers.Target{URL: parse(address)})
			wantFailure(t, err, wire.Refused)
		}
		if len(s.Requests()) > 0 {
			t.Errorf("sent %+v", s.Requests())
		}
	})
}
