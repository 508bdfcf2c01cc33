package services_test

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"forage/providers"
	"forage/providers/catalog"
	"forage/providers/wire"
	"forage/teatest/fake"
)

const tidesURL = "https://example.org/tides?port=a%26b"

var (
	tidesHit  = fake.Hit{Title: "Tides & <times>", URL: tidesURL, Snippet: "High water is at six."}
	tidesPage = fake.HostedPage{Title: "Tides", Text: "# Tides\n\nHigh water is at six."}
)

// subject is a provider wired to its fake.
type subject struct {
	providers.Provider
	*fake.Service
	access providers.Access
}

func start(t *testing.T, name string) subject {
	t.Helper()
	service := fake.Start(t).Service(name)
	service.SetHits(tidesHit)
	service.SetPage(tidesURL, tidesPage)
	catalog := catalog.Providers(nil)
	provider := catalog[slices.IndexFunc(catalog, func(p providers.Provider) bool { return p.Name == name })]
	return subject{provider, service, providers.Access{Key: service.Key(), BaseURL: service.URL}}
}

func (s subject) search(ctx context.Context) (providers.Results, error) {
	return s.Search(ctx, s.access, providers.Query{Text: "tide tables", Count: 5})
}

func (s subject) fetch(ctx context.Context) (providers.Page, error) {
	return s.Fetch(ctx, s.access, providers.Target{URL: parse(tidesURL)})
}

func parse(address string) *url.URL {
	u, _ := wire.ParseURL(address)
	return u
}

// eachService runs test for every provider that calls a service and has the method.
func eachService(t *testing.T, method string, test func(*testing.T, subject)) {
	for _, p := range catalog.Providers(nil) {
		if p.Address != providers.NoAddress && (method != "search" || p.Searcher != nil) &&
			(method != "fetch" || p.Fetcher != nil) {
			t.Run(p.Name, func(t *testing.T) {
				t.Parallel()
				test(t, start(t, p.Name))
			})
		}
	}
}

// wantFailure checks the kind (any, if empty), and that the message is ours and safe to show.
func wantFailure(t *testing.T, err error, kind wire.Kind) wire.Error {
	t.Helper()
	var failure *wire.Error
	if !errors.As(err, &failure) || kind != "" && failure.Kind != kind {
		t.Fatalf("got %#v, want a failure of kind %q", err, kind)
	}
	m := failure.Message
	if strings.Contains(m, fake.RawText) || strings.Contains(m, "-key ") || strings.Count(m, ". ") == 0 {
		t.Errorf("the message should be our own, with a next step: %q", m)
	}
	return *failure
}

func TestContract(t *testing.T) {
	const succeeds, anyKind = wire.Kind("none"), wire.Kind("")
	rows := []struct {
		name      string
		behaviour fake.Behaviour
		once      bool
		want      wire.Kind
		calls     int
	}{
		{name: "success", behaviour: fake.Normal, want: succeeds, calls: 1},
		{name: "drip", behaviour: fake.Drip, want: succeeds, calls: 1},
		{name: "bad key", behaviour: fake.BadKey, want: wire.Auth, calls: 1},
		{name: "quota", behaviour: fake.OutOfQuota, want: wire.Quota, calls: 1},
		{name: "rate limit", behaviour: fake.RateLimited, want: wire.RateLimit, calls: 9},
		{name: "passing rate limit", behaviour: fake.RateLimited, once: true, want: succeeds, calls: 2},
		{name: "outage", behaviour: fake.Outage, want: wire.Transport, calls: 3},
		{name: "passing outage", behaviour: fake.Outage, once: true, want: succeeds, calls: 2},
		{name: "failure inside a 200", behaviour: fake.FailInside200, want: anyKind, calls: 1},
		{name: "not JSON", behaviour: fake.NotJSON, want: wire.Schema, calls: 1},
		{name: "other JSON", behaviour: fake.Reply(200, `["$RAW"]`), want: wire.Schema, calls: 1},
		{name: "garbled", behaviour: fake.Garble, want: wire.Schema, calls: 1},
		{name: "oversized", behaviour: fake.Oversized, want: wire.Refused, calls: 1},
	}
	for _, method := range []string{"search", "fetch"} {
		call := func(ctx context.Context, t *testing.T, s subject) error {
			if method == "fetch" {
				page, err := s.fetch(ctx)
				if err == nil && (page.Title != tidesPage.Title || page.Text != tidesPage.Text || page.URL != tidesURL) {
					t.Errorf("got %+v", page)
				}
				return err
			}
			results, err := s.search(ctx)
			want := []providers.Result{{Title: tidesHit.Title, URL: tidesURL, Snippet: tidesHit.Snippet}}
			if err == nil && (!slices.Equal(results.Hits, want) || results.Notes != nil) {
				t.Errorf("got %+v", results)
			}
			return err
		}
		run := func(name string, test func(*testing.T, subject)) {
			t.Run(method+"/"+name, func(t *testing.T) {
				t.Parallel()
				eachService(t, method, test)
			})
		}
		for _, row := range rows {
			run(row.name, func(t *testing.T, s subject) {
				if s.Service.Name == "duckduckgo" &&
					slices.Contains([]string{"bad key", "rate limit", "passing rate limit", "garbled"}, row.name) {
					t.Skip("it has no key, blocks in place of limiting, and sends HTML")
				}
				calls := row.calls
				if s.Service.Name == "stackexchange" {
					calls = min(calls, 2) // it shares the site readers' short backoff
				}
				if row.once {
					s.Next(row.behaviour)
				} else {
					s.Behave(row.behaviour)
				}
				want := row.want
				if want == wire.Quota && s.KeyVariable == "" {
					want = wire.RateLimit // an instance has a limiter, not a plan
				}
				if err := call(t.Context(), t, s); want != succeeds {
					wantFailure(t, err, want)
				} else if err != nil {
					t.Fatal(err)
				}
				if got := len(s.Requests()); got != calls {
					t.Errorf("made %d requests, want %d", got, calls)
				}
			})
		}
		run("empty", func(t *testing.T, s subject) {
			s.Behave(fake.Empty)
			if method == "fetch" {
				wantFailure(t, call(t.Context(), t, s), wire.Unknown)
			} else if results, err := s.search(t.Context()); err != nil || len(results.Hits) > 0 {
				t.Errorf("got %+v, %v; want no results and no error", results, err)
			}
		})
		run("stall", func(t *testing.T, s subject) {
			s.Behave(fake.Stall)
			ctx, cancel := context.WithTimeout(t.Context(), 40*time.Millisecond)
			defer cancel()
			wantFailure(t, call(ctx, t, s), wire.Timeout)
		})
		run("cancel", func(t *testing.T, s subject) {
			s.Behave(fake.Stall)
			if err := call(cancelledAfterRequest(t, s), t, s); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want a cancel", err)
			}
		})
	}
}

func cancelledAfterRequest(t *testing.T, s subject) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for len(s.Requests()) == 0 && wire.Sleep(ctx, time.Millisecond) == nil {
		}
	}()
	return ctx
}

func TestChecksTellTheRemainingQuota(t *testing.T) {
	want := map[string]string{
		"tavily": "900 credits left", "serper": "2,400 credits left", "firecrawl": "900 credits left",
		"brave": "1,200 searches left", "serpapi": "240 searches left", "stackexchange": "298 requests left",
	}
	eachService(t, "check", func(t *testing.T, s subject) {
		quota, err := s.Check(t.Context(), s.access)
		if err != nil || quota != want[s.Service.Name] {
			t.Errorf("got %q, %v; want %q", quota, err, want[s.Service.Name])
		}
		if s.Service.Name == "duckduckgo" || s.Service.Name == "stackexchange" {
			return // neither bills
		}
		if call := s.Requests()[0]; s.Hosted && s.CheckIsBilled != (call.Query != "" || call.URL != "") {
			t.Errorf("CheckIsBilled is %v, but the check was %+v", s.CheckIsBilled, call)
		}
		s.Behave(fake.BadKey)
		_, err = s.Check(t.Context(), s.access)
		wantFailure(t, err, wire.Auth)
	})
}

func TestOnlyKeylessProvidersAreCalledWithoutAKey(t *testing.T) {
	eachService(t, "check", func(t *testing.T, s subject) {
		s.access.Key = ""
		_, err := s.Check(t.Context(), s.access)
		if slices.Contains([]string{
			"tavily", "anysearch", "jina", "exa", "firecrawl", "searxng", "duckduckgo", "stackexchange",
		}, s.Service.Name) {
			if err != nil {
				t.Error(err)
			}
		} else if failure := wantFailure(t, err, wire.Auth); !strings.Contains(failure.Message,
			"forage keys set "+s.Service.Name) || len(s.Requests()) > 0 {
			t.Errorf("got %q after %d requests", failure.Message, len(s.Requests()))
		}
	})
}

func TestKeysDoNotFollowARedirect(t *testing.T) {
	eachService(t, "check", func(t *testing.T, s subject) {
		elsewhere := fake.Start(t).Site
		s.Behave(fake.Reply(307, "", "Location", elsewhere.URL+"/articles/1"))
		_, err := s.Check(t.Context(), s.access)
		failure := wantFailure(t, err, wire.Transport)
		if !strings.Contains(failure.Message, s.URLVariable()) || len(elsewhere.Visits()) > 0 {
			t.Errorf("got %q, and visits to %v", failure.Message, elsewhere.Visits())
		}
	})
}
