package teatest

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"forage/engine/library"
	"forage/teatest/fake"
)

// almanac is a site that a test can rewrite and stop.
type almanac struct {
	*httptest.Server
	text   atomic.Pointer[string]
	visits atomic.Int32
}

const almanacText = "# Almanac\n\nThe moon pulls the sea.\n\nSlack water lasts twenty minutes.\n"

func startAlmanac(t testing.TB) *almanac {
	a := &almanac{}
	a.text.Store(new(almanacText))
	a.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		a.visits.Add(1)
		w.Header().Set("Content-Type", "text/markdown")
		fmt.Fprint(w, *a.text.Load())
	}))
	t.Cleanup(a.Close)
	return a
}

func libraryWorld(t testing.TB) *world {
	w := newWorld(t)
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	return w
}

func (w *world) libraryPath() string { return filepath.Join(w.dataDir(), "library.db") }

// pinNow pins as the person would, in another process.
func (w *world) pinNow(pin library.Item) {
	w.t.Helper()
	store := library.New(w.dataDir())
	defer store.Close(context.Background(), nil)
	if _, err := store.Pin(context.Background(), pin); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) libraryBytes() (all string) {
	files, _ := filepath.Glob(w.libraryPath() + "*")
	for _, file := range files {
		all += w.read(file)
	}
	return all
}

func fetchOf(url string, more ...any) object {
	arguments := object{"url": url, "providers": []string{"auto"}}
	for i := 0; i < len(more); i += 2 {
		arguments[more[i].(string)] = more[i+1]
	}
	return arguments
}

func (w *world) wantRequests(provider string, want int) {
	w.t.Helper()
	if got := len(w.web.Service(provider).Requests()); got != want {
		w.t.Errorf("%s had %d requests, not %d", provider, got, want)
	}
}

func TestRepeatedSearchCostsNoRequestAndSaysSo(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	first := w.tool("search", searchFor("tides", "brave"))
	again := w.tool("search", searchFor(" tides ", "brave"))
	contains(t, again.text(), first.text(), "Cached ")
	if first.detail("providers", 0, "cached") != nil || again.detail("providers", 0, "cached") != true {
		t.Errorf("details: %v, then %v", first.Details, again.Details)
	}
	contains(t, w.run("search", "-p", "brave", "tides").stderr, "Cached ")
	w.wantRequests("brave", 1)
	for _, different := range []object{
		{"fresh": true}, {"max_results": 2}, {"recency": "week"}, {"domains": []string{"-example.org"}},
	} {
		different["query"], different["providers"] = "tides", []string{"brave"}
		excludes(t, w.tool("search", different).text(), "Cached")
	}
	w.write(w.configPath(), `{"library":{"searchCacheMinutes":0}}`)
	excludes(t, w.tool("search", searchFor("tides", "brave")).text(), "Cached")
}

func TestFailuresAndEmptyResultsAreNotServedAgain(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.web.Service("exa").Next(fake.BadKey, fake.Empty)
	for _, want := range []string{"FAILED", "0 results", "Tide tables 1"} {
		contains(t, w.tool("search", searchFor("tides", "exa")).text(), want)
	}
	w.wantRequests("exa", 3)
}

func TestAutoRepeatDoesNotAskTheProviderThatFailed(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.write(w.configPath(), `{"auto":{"search":["exa","brave"]}}`)
	w.web.Service("exa").Behave(fake.BadKey)
	w.tool("search", searchFor("tides", "auto"))
	contains(t, w.tool("search", searchFor("tides", "auto")).text(), "via brave", "Cached")
	w.wantRequests("exa", 1)
}

func TestPagingReadsTheCopyThatTheAgentBegan(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startAlmanac(t)
	site.URL = w.public(site.URL)
	w.tool("fetch", fetchOf(site.URL), "--session", "one")
	contains(t, w.tool("fetch", fetchOf(site.URL+"/?utm_source=x", "find", "slack"), "--session", "one").text(),
		"twenty minutes", "Cached")
	site.text.Store(new("# Rewritten\n\nAll of it is different from before, and longer too.\n"))
	contains(t, w.succeed("fetch", "--fresh", site.URL), "Rewritten")
	visits := site.visits.Load()
	contains(t, w.tool("fetch", fetchOf(site.URL, "offset", 11), "--session", "one").unfenced(), "\n\nThe moon pulls")
	contains(t, w.tool("fetch", fetchOf(site.URL), "--session", "one").text(), "Rewritten")
	if site.visits.Load() != visits {
		t.Errorf("%d more visits", site.visits.Load()-visits)
	}
}

func TestOlderCopyIsOfferedOnlyWhenTheNetworkFails(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startAlmanac(t)
	w.write(w.configPath(), `{"library":{"pageCacheMinutes":0}}`)
	gone := w.web.Site.Serve("/gone", "text/plain", "Here for now.")
	w.succeed("fetch", site.URL)
	w.succeed("fetch", gone)
	site.Close()
	w.web.Site.Handle("/gone", http.NotFound)
	for _, providers := range [][]string{{"auto"}, {"direct"}} {
		contains(t, w.tool("fetch", fetchOf(site.URL, "providers", providers)).text(), "twenty minutes",
			"This is an older copy, cached ", "because direct failed")
		if result := w.tool("fetch", fetchOf(gone, "providers", providers)); result.kind() != "not_found" {
			t.Errorf("a page that is gone gave: %s", result.text())
		}
	}
}

func TestAgentGetsNothingFromAPrivateAddressUnlessAllowed(t *testing.T) {
	t.Parallel()
	w, site := newWorld(t), startAlmanac(t)
	w.setenv("FORAGE_ALLOW_HOSTS=")
	w.succeed("fetch", site.URL)
	w.pinNow(library.Item{
		Pinned: library.PinnedPassage, URL: site.URL, Note: "slack secret",
		Body: library.Body{Text: "Slack water lasts twenty minutes."},
	})
	site.Close()
	attempts := func() (text string) {
		for _, arguments := range []object{
			fetchOf(site.URL), fetchOf(site.URL, "offset", 5), fetchOf(library.Address(1)), fetchOf(library.Address(2)),
		} {
			text += w.tool("fetch", arguments).text()
		}
		return text + w.tool("search", searchFor("slack", "library")).text()
	}
	excludes(t, attempts(), "twenty", "secret")
	contains(t, w.succeed("search", "-p", "library", "slack"), "twenty", "secret")
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.0/8")
	contains(t, attempts(), "The moon pulls", "secret")
}

func TestLibraryProviderRanksPinsAndNotesWithThePages(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.web.Service("jina").SetPage("https://example.org/slack",
		fake.HostedPage{Title: "Slack", Text: "Slack water, slack water."})
	w.succeed("fetch", "-p", "jina", "https://example.org/slack")
	w.pinNow(library.Item{Pinned: library.PinnedNote, Note: "dive at slack only"})
	for _, passage := range []string{"Slack comes first.", "Slack comes second."} {
		w.pinNow(library.Item{
			Pinned: library.PinnedPassage, URL: "https://example.com/dive", Title: "Diving", Body: library.Body{Text: passage},
		})
	}
	result := w.tool("search", searchFor("slack", "library"))
	contains(t, result.text(), "3 results", "comes first", "comes second", "dive at slack only")
	if result.detail("results", 1, "title") != "Slack" {
		t.Errorf("the title is not between the note and the quotes:\n%s", result.text())
	}
	note := w.tool("search", searchFor("when do we dive safely only", "library")).detail("results", 0, "url")
	contains(t, w.tool("fetch", fetchOf(fmt.Sprint(note))).text(), "dive at slack only")
	filtered := w.tool("search", object{
		"query": "slack", "providers": []string{"library"}, "domains": []string{"example.org"},
	})
	contains(t, filtered.text(), "1 result ", "example.org/slack")
}

func TestAutoSkipsASpentProviderUntilItsKeyChanges(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.write(w.configPath(), `{"auto":{"search":["tavily","brave"]}}`)
	tavily := w.web.Service("tavily")
	tavily.Next(fake.OutOfQuota)
	w.tool("search", searchFor("one", "auto"))
	contains(t, w.tool("search", searchFor("two", "auto")).text(), "via brave")
	w.wantRequests("tavily", 1)

	tavily.SetKey("tvly-renewed-key")
	w.setenv("TAVILY_API_KEY=tvly-renewed-key")
	contains(t, w.tool("search", searchFor("three", "auto")).text(), "via tavily")

	tavily.Next(fake.OutOfQuota)
	w.tool("search", searchFor("four", "auto"))
	contains(t, w.tool("search", searchFor("five", "tavily")).text(), "via tavily")
	contains(t, w.tool("search", searchFor("six tvly-renewed-key", "auto")).text(), "via tavily")
	excludes(t, w.libraryBytes(), "tvly-renewed-key")
}

func TestProcessesShareOneRateLimit(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.web.Service("brave").Behave(fake.OnePer(time.Second))
	var calls sync.WaitGroup
	for n := range 3 {
		calls.Go(func() { contains(t, w.tool("search", searchFor(fmt.Sprint("tides ", n), "brave")).text(), "via brave") })
	}
	calls.Wait()
	// Having learnt the rate, a later process waits for its turn and is not refused.
	before := len(w.web.Service("brave").Requests())
	contains(t, w.tool("search", searchFor("later", "brave")).text(), "via brave")
	w.wantRequests("brave", before+1)
}

func TestHistoryOffKeepsNothingButPins(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startAlmanac(t)
	w.write(w.configPath(), `{"library":{"history":false}}`)
	for range 2 {
		w.tool("search", searchFor("unrecorded", "brave"), "--session", "nameless")
		w.succeed("fetch", site.URL)
	}
	w.pinNow(library.Item{Pinned: library.PinnedNote, Note: "still kept"})
	w.wantRequests("brave", 2)
	excludes(t, w.libraryBytes(), "unrecorded", "nameless", "moon")
	contains(t, w.tool("search", searchFor("kept", "library")).text(), "still kept")
}

func TestTroubledLibraryWarnsAndTheCallGoesOn(t *testing.T) {
	t.Parallel()
	holdWith := func(statement string) func(*world) {
		return func(w *world) {
			db, err := sql.Open("sqlite", w.libraryPath())
			if err == nil {
				w.t.Cleanup(func() { db.Close() })
				_, err = db.Exec(statement)
			}
			if err != nil {
				w.t.Fatal(err)
			}
		}
	}
	for want, spoil := range map[string]func(*world){
		"damaged":      func(w *world) { w.write(w.libraryPath(), strings.Repeat("not a database ", 99)) },
		"newer forage": holdWith(`PRAGMA user_version = 99`),
		"locked":       holdWith(`BEGIN EXCLUSIVE`),
		"cannot be used": func(w *world) {
			w.setenv("FORAGE_DATA_DIR=" + filepath.Join(w.libraryPath(), "under-a-file"))
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			w := libraryWorld(t)
			w.succeed("search", "-p", "brave", "before")
			spoil(w)
			out := w.run("search", "-p", "brave", "tides")
			contains(t, out.stdout, "Tide tables 1")
			contains(t, out.stderr, "library.db", want)
			if out.code != 0 || strings.Count(out.stderr, "The library ") != 1 {
				t.Errorf("exit %d, saying: %s", out.code, out.stderr)
			}
			contains(t, w.tool("fetch", fetchOf(w.web.Site.URL+"/articles/1")).text(), "High water")
		})
	}
}

func TestCodexAnswersAndPagesAreKeptUntilCleared(t *testing.T) {
	t.Parallel()
	w, codex := libraryWorld(t), fake.NewCodex(t)
	codex.SignIn(w.agentDir())
	codex.AddPages(fake.CodexPage{
		URL: "https://example.org/zqx", Title: "Tides", Lines: []string{"High water is at six."},
	})
	w.setenv(codex.Env()...)
	w.write(filepath.Join(w.home, ".pi", "pi-codex-search.json"), `{"standaloneEnabled":true}`)
	w.succeed("ask", "when is high water")
	w.tool("codex_standalone_web", object{"urls": []string{"https://example.org/zqx"}})
	contains(t, w.tool("search", searchFor("high water", "library")).text(), "Answered by Codex", "example.org/zqx")
	contains(t, w.succeed("library", "export", "--pins"), "# when is high water", "[[1]](")
	w.succeed("library", "clear", "--yes")
	if left, _ := filepath.Glob(filepath.Join(w.dataDir(), "codex*")); len(left) > 0 {
		t.Errorf("left: %q", left)
	}
	excludes(t, w.libraryBytes(), "zqx", "water")
}

func TestLibraryCommandsListExportAndClear(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startAlmanac(t)
	contains(t, w.succeed("library"), "empty")
	w.tool("search", searchFor("agents words", "brave"), "--session", "0199")
	w.succeed("fetch", site.URL)
	w.pinNow(library.Item{Pinned: library.PinnedPage, URL: site.URL, Note: "my remark"})
	contains(t, w.succeed("library", "list"), "general", "yours, current", "agent-1", "agents words", "library.db")
	contains(t, w.succeed("library", "list", "0199"), "search  agents words")
	contains(t, w.succeed("library", "export", "General", "--pins"), "Note: my remark", "1. [Almanac]("+site.URL)
	var exported object
	if err := json.Unmarshal([]byte(w.succeed("library", "export", "--json")), &exported); err != nil {
		t.Fatal(err)
	}
	contains(t, fmt.Sprint(dig(exported, "entries", 0, "text")), "twenty minutes")
	for want, args := range map[string][]string{
		"forage library list": {"library", "export", "nonesuch"}, "--yes": {"library", "clear"},
	} {
		if out := w.run(args...); out.code != 2 || !strings.Contains(out.stderr, want) {
			t.Errorf("%q: %+v", args, out)
		}
	}
	w.succeed("library", "clear", "agent-1", "--yes")
	excludes(t, w.libraryBytes(), "agents")
	contains(t, w.libraryBytes(), "remark")
	w.succeed("library", "clear", "--yes")
	excludes(t, w.libraryBytes(), "remark", "moon")
	if file, err := os.Stat(w.libraryPath()); err != nil || file.Mode().Perm() != 0o600 {
		t.Errorf("the file: %v, %v", file, err)
	}
}

func TestClearingRemovesTheTemporaryFilesOfPageText(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	url := w.web.Site.Serve("/long", "text/plain", strings.Repeat("A line.\n", 9000))
	for _, clear := range [][]string{{"library", "clear", "--yes", "one"}, {"library", "clear", "--yes"}} {
		path, _ := w.tool("fetch", fetchOf(url), "--session", "one").detail("fullOutputPath").(string)
		contains(t, w.read(path), "A line.")
		w.succeed(clear...)
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%v left %s", clear, path)
		}
	}
}
