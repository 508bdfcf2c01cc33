package teatest

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"forage/engine/library"
	"forage/teatest/fake"
)

// editions is a page whose text is "Edition N.", and whose ETag follows it.
type editions struct {
	url string
	// number is zero once the page is gone.
	number, requests, sent atomic.Int32
}

func (w *world) editions(header ...string) *editions {
	page := &editions{}
	page.number.Store(1)
	page.url = w.web.Site.Handle("/news", func(w http.ResponseWriter, r *http.Request) {
		page.requests.Add(1)
		tag := fmt.Sprintf(`"%d"`, page.number.Load())
		w.Header().Set("ETag", tag)
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		switch {
		case page.number.Load() == 0:
			w.WriteHeader(http.StatusGone)
		case r.Header.Get("If-None-Match") == tag:
			w.WriteHeader(http.StatusNotModified)
		default:
			page.sent.Add(1)
			fmt.Fprintf(w, "Edition %d.\n%s", page.number.Load(),
				strings.Repeat(fmt.Sprint("Line of edition ", page.number.Load(), ".\n"), 100))
		}
	})
	return page
}

func TestSitesRulesDecideWhetherACopyIsFresh(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		header         []string
		config         string
		private, fresh bool
	}{
		"no sign": {fresh: true},
		"max-age": {header: []string{"Cache-Control", "max-age=3600"}, fresh: true},
		"over the bound": {
			header: []string{"Cache-Control", "max-age=3600"}, config: `{"library":{"pageCacheMinutes":0}}`,
		},
		"aged on the way":     {header: []string{"Cache-Control", "max-age=3600", "Age", "3600"}},
		"no-store":            {header: []string{"Cache-Control", "no-store"}},
		"no-cache":            {header: []string{"Cache-Control", "max-age=3600, no-cache"}},
		"expired":             {header: []string{"Expires", "0"}},
		"varies on anything":  {header: []string{"Vary", "*"}},
		"development server":  {private: true},
		"private and max-age": {header: []string{"Cache-Control", "max-age=3600"}, private: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := libraryWorld(t)
			if c.config != "" {
				w.write(w.configPath(), c.config)
			}
			page := w.editions(c.header...)
			if !c.private {
				page.url = w.public(page.url)
			}
			w.succeed("fetch", page.url)
			page.number.Store(2)
			want, requests := "Edition 2.", int32(2)
			if c.fresh {
				want, requests = "Edition 1.", 1
			}
			contains(t, w.tool("fetch", fetchOf(page.url)).text(), want)
			if page.requests.Load() != requests {
				t.Errorf("%d requests, want %d", page.requests.Load(), requests)
			}
		})
	}
}

func TestUnchangedPageIsNotSentAgain(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	page := w.editions("Cache-Control", "no-cache")
	url, agent := w.public(page.url), w.resident()
	for range 3 {
		result := agent.call("fetch", fetchOf(url))
		contains(t, result.text(), "Edition 1.")
		excludes(t, result.text(), "Cached")
	}
	agent.call("fetch", fetchOf(url, "fresh", true))
	if page.requests.Load() != 4 || page.sent.Load() != 2 {
		t.Errorf("%d requests were answered with %d pages", page.requests.Load(), page.sent.Load())
	}
}

func TestPageFoundGoneIsOnlyHistoryUntilItIsBack(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	page := w.editions()
	url, agent := w.public(page.url), w.resident()
	w.web.SetHits(fake.Hit{Title: "News", URL: url})
	w.web.SetPage(url, fake.HostedPage{Text: "A hosted reader's old copy."})
	agent.call("search", searchFor("news", "auto"))
	agent.call("fetch", fetchOf(url))
	agent.call("fetch", fetchOf(url, "full", true))
	page.number.Store(0)
	for _, more := range [][]any{{"fresh", true}, {}, {"full", true}, {"offset", 20}} {
		if result := agent.call("fetch", fetchOf(url, more...)); result.kind() != "not_found" {
			t.Errorf("with %v:\n%s", more, result.text())
		}
	}
	contains(t, agent.call("search", searchFor("edition", "library")).text(), url, "since found gone")
	page.number.Store(1)
	contains(t, agent.call("fetch", fetchOf(url)).text(), "Edition 1.")
	contains(t, agent.call("fetch", fetchOf(url)).text(), "Cached")
}

func TestHostedCopyStandsInForAutoOnlyBriefly(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	url, store := w.public(w.editions().url), library.New(w.dataDir())
	store.Append(library.Who{}, library.Entry{Item: library.Item{
		Kind: library.Page, Provider: "jina", Origin: w.web.Service("jina").URL, Key: url, URL: url,
		StoredAt: time.Now().Add(-time.Hour), Body: library.Body{Text: "Read from afar."},
	}})
	if err := store.Close(context.Background(), nil); err != nil {
		t.Fatal(err)
	}
	contains(t, w.succeed("fetch", "-p", "jina", url), "Read from afar.")
	contains(t, w.succeed("fetch", url), "Edition 1.")
}

func TestKeptPageStandsInUntilItIsSeenToChangeOrGo(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	page := w.editions("Cache-Control", "no-store")
	w.succeed("library", "keep", page.url)
	page.number.Store(2)
	contains(t, w.succeed("fetch", page.url), "Edition 1.")
	contains(t, w.succeed("fetch", "--fresh", page.url), "Edition 2.")
	contains(t, w.succeed("fetch", page.url), "Edition 2.")
	page.number.Store(0)
	w.run("fetch", page.url)
	if out := w.run("fetch", page.url); out.code != 1 {
		t.Errorf("a page that is gone gave %+v", out)
	}
}

func TestEachLanguageHasItsOwnCopy(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	url := w.public(w.web.Site.Handle("/hello", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Vary", "Accept-Language")
		fmt.Fprint(w, "Written in ", r.Header.Get("Accept-Language"))
	}))
	for _, language := range []string{"de", "fr", "de", "fr"} {
		w.setenv("LANGUAGE="+language, "LANG="+language+"_CH.UTF-8")
		contains(t, w.succeed("fetch", url), "Written in "+language)
	}
	if visits := w.web.Site.Visits(); len(visits) != 2 {
		t.Errorf("visits: %v", visits)
	}
}

func TestPartsOfAPageThatIsNeverFreshStillJoin(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	page := w.editions("Cache-Control", "no-store")
	first := w.tool("fetch", fetchOf(page.url, "max_bytes", 800), "--session", "one")
	w.succeed("fetch", page.url, "--max-bytes", "800")
	page.number.Store(2)
	w.tool("fetch", fetchOf(page.url), "--session", "two")
	contains(t, w.tool("fetch", fetchOf(page.url, "offset", first.detail("nextOffset")), "--session", "one").text(),
		"edition 1")
	contains(t, w.succeed("fetch", page.url, "--offset", "700"), "edition 1")
}

func TestPageThatIsNeverFreshStandsInOffline(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	url := w.public(w.editions("Cache-Control", "no-store").url)
	w.succeed("fetch", url)
	w.web.Site.Handle("/news", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	contains(t, w.tool("fetch", fetchOf(url)).text(), "Edition 1.", "older copy")
}
