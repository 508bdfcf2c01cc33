package direct

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

func headerOf(lines string) http.Header {
	header := http.Header{}
	for line := range strings.SplitSeq(lines, "\n") {
		name, value, _ := strings.Cut(line, ": ")
		header.Add(name, value)
	}
	return header
}

func TestLifetimeFollowsTheSite(t *testing.T) {
	const bound = 24 * time.Hour
	// The site's clock is ahead, so that no time seems to have passed.
	in := func(d time.Duration) string {
		return time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC).Add(d).Format(http.TimeFormat)
	}
	for lines, want := range map[string]time.Duration{
		"Server: x":                                          bound,
		"Cache-Control: private, s-maxage=5":                 bound,
		"Cache-Control: max-age=31536000":                    bound,
		"Cache-Control: public, Max-Age=\"3600\"":            time.Hour,
		"Cache-Control: max-age=3600\nAge: 3000":             10 * time.Minute,
		"Cache-Control: max-age=60\nAge: 3000":               0,
		"Cache-Control: max-age=soon":                        0,
		"Cache-Control: max-age=60\nCache-Control: no-cache": 0,
		"Cache-Control: no-store, max-age=60":                0,
		"Cache-Control: max-age=60\nExpires: 0":              time.Minute,
		"Cache-Control: max-age=60\nPragma: no-cache":        time.Minute,
		"Cache-Control: max-age=60\nVary: *":                 0,
		"Pragma: no-cache":                                   0,
		"Expires: -1":                                        0,
		"Expires: " + in(time.Hour):                          time.Hour,
	} {
		response := &wire.Response{Header: headerOf(lines + "\nDate: " + in(0))}
		if got := cachingOf(response, providers.Access{}).LifetimeUpTo(bound); got != want {
			t.Errorf("%q: %v, want %v", lines, got, want)
		}
	}
}

func TestARedirectsRulesHoldForItsPage(t *testing.T) {
	page, err := fetchDirect(t, person(), func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/start" {
			w.Header().Set("Cache-Control", "no-cache")
			w.Header().Set("Vary", "Cookie, accept-language")
			http.Redirect(w, r, "/en/v2", http.StatusFound)
			return
		}
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = io.WriteString(w, tidePage)
	})
	caching := page.Caching
	if err != nil || caching.LifetimeUpTo(time.Hour) != 0 || !caching.Suits(providers.Access{}) ||
		caching.Suits(providers.Access{Languages: "de"}) {
		t.Errorf("got %+v, %v", caching, err)
	}
}

func TestAStoredPageIsCheckedAndOnlyItsOwn304Counts(t *testing.T) {
	past := time.Now().Add(-time.Hour)
	var sent int
	files, moved := map[string]time.Time{"/old": past, "/older": past.Add(-time.Hour)}, false
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if moved && r.URL.Path == "/old" {
			http.Redirect(w, r, "/older", http.StatusFound)
			return
		}
		if r.Header.Get("If-Modified-Since") == "" {
			sent++
		}
		http.ServeContent(w, r, "a.txt", files[r.URL.Path], strings.NewReader("Text of "+r.URL.Path))
	}))
	defer server.Close()
	address, _ := wire.ParseURL(server.URL + "/old")
	fetch := func(stored *providers.Page) providers.Page {
		page, err := Provider().Fetch(t.Context(), providers.Access{},
			providers.Target{URL: address, Policy: person(), Stored: stored})
		if err != nil {
			t.Fatal(err)
		}
		return page
	}
	first := fetch(nil)
	if again := fetch(&first); again.Text != "Text of /old" || again.Caching.Modified == "" || sent != 1 {
		t.Errorf("sent %d times: %+v", sent, again)
	}
	moved = true
	if other := fetch(&first); other.Text != "Text of /older" {
		t.Errorf("got %+v", other)
	}
	files["/older"] = time.Now().Add(time.Second)
	if fresh := fetch(nil); fresh.Caching.Modified != "" {
		t.Errorf("a page of this very second has the validator %q", fresh.Caching.Modified)
	}
}
