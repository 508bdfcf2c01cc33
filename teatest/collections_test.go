package teatest

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"forage/engine"
	"forage/engine/library"
	"forage/settings"
	"forage/teatest/fake"
)

// handbook is a small manual under /handbook/. While held, it answers for no chapter past the third.
type handbook struct {
	*httptest.Server
	root string
	held atomic.Bool
	// closed has every berth give a notice.
	closed atomic.Bool
}

func startHandbook(t testing.TB) *handbook {
	h := &handbook{}
	pages := map[string]string{
		"": `<h1>Handbook</h1><p>All about running a harbour. Start with <a href="locks.html#deadlocks">the locks</a>.</p>
			<nav><a href="1">1</a><a href="2">2</a><a href="3">3</a><a href="4">4</a><a href="5">5</a></nav>`,
		"locks.html": `<h1>Locks</h1><p>A lock lifts a boat.</p><h2 id="deadlocks">Deadlocks</h2><p>A deadlock ends when ` +
			`the younger boat backs out.</p>`,
	}
	for n := 1; n <= 5; n++ {
		pages[strconv.Itoa(n)] = fmt.Sprintf("<h1>Berth %d</h1><p>Berth %[1]d has a crane and fresh water.</p>", n)
	}
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/handbook/")
		for n, _ := strconv.Atoi(name); n > 3 && h.held.Load() && r.Context().Err() == nil; {
			time.Sleep(10 * time.Millisecond)
		}
		if n, _ := strconv.Atoi(name); n > 0 && h.closed.Load() {
			fmt.Fprintf(w, "<!doctype html><title>Maintenance</title><p>We will be back soon. Request %d.</p>", 7919*n)
		} else if body, found := pages[name]; found {
			title, _, _ := strings.Cut(body[len("<h1>"):], "<")
			fmt.Fprintf(w, "<!doctype html><title>%s</title><main>%s</main>", title, body)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(h.Close)
	h.root = h.URL + "/handbook/"
	return h
}

const backsOut = "the younger boat backs out"

func TestKeptManualAnswersWithItsServerStopped(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startHandbook(t)
	w.write(w.configPath(), `{"library":{"pageCacheMinutes":0}}`)
	contains(t, w.succeed("library", "keep", site.root, "--exclude", "5"), "handbook has 6 pages")
	contains(t, w.succeed("library", "update"), "0 added, 0 changed, 0 removed")
	contains(t, w.succeed("library", "update", "handbook", "--exclude", ""), "added    "+site.root+"5")
	excludes(t, w.tool("fetch", object{"url": site.root, "providers": []string{"direct"}, "full": true}).text(), "Kept in")
	site.Close()
	contains(t, w.succeed("library", "list"), "handbook", "KiB")

	contains(t, w.succeed("search", "-p", "library", "what ends a deadlock", "--find", "what ends a deadlock"), backsOut,
		site.root+"locks.html#deadlocks")
	contains(t, w.run("search", "-p", "library", "dedlock").stderr, `these are for "deadlock`)
	contains(t, w.tool("fetch", object{"url": site.root + "index.html", "providers": []string{"auto"}}).text(),
		"running a harbour", "Kept in handbook")
	contains(t, w.succeed("--tool", "list"), "domains): handbook")
	for domain, want := range map[string]string{
		"handbook": "Kept in handbook", "127.0.0.1": "Kept in handbook", "-handbook": "No results",
		"handbk": "There are: handbook",
	} {
		contains(t, w.tool("search", object{"query": "crane", "providers": []string{"library"}, "domains": []string{domain}}).
			text(), want)
	}

	failed := w.run("library", "update", "handbook")
	if failed.code != 1 || !strings.Contains(failed.stderr, "handbook is unchanged, with 7 pages") {
		t.Errorf("an update offline gave %+v", failed)
	}
	contains(t, w.succeed("library", "drop", "handbook"), "Deleted the collection handbook")
	excludes(t, w.succeed("--tool", "list"), "handbook")
}

func TestAgentGetsNothingOfAPrivateOrLocalCollection(t *testing.T) {
	t.Parallel()
	w, site := newWorld(t), startHandbook(t)
	w.write(filepath.Join(w.dir, "notes", "plan.md"), "# Plan\n\nThe deadlock of the zqxsecret merger.\n")
	w.succeed("library", "keep", site.root)
	w.succeed("library", "keep", "./notes")
	site.Close()
	contains(t, w.succeed("search", "-p", "library", "deadlock", "--find", "deadlock"), backsOut, "zqxsecret")

	agentSees := func() (all string) {
		for _, query := range []string{"deadlock", "zqxsecrt"} {
			all += w.tool("search", object{"query": query, "find": query, "providers": []string{"library"}}).text()
		}
		return all + w.succeed("--tool", "list") + w.tool("fetch", fetchOf(site.root+"locks.html")).text()
	}
	excludes(t, agentSees(), backsOut, "zqxsecret", "manuals")
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	allowed := agentSees()
	contains(t, allowed, backsOut, `domains): handbook`)
	excludes(t, allowed, "zqxsecret", "handbook, notes")
}

func TestKeepExplainsBadInput(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startHandbook(t)
	w.succeed("library", "keep", site.root, "--max-pages", "1")
	for want, args := range map[string][]string{
		"one word":            {"keep", site.root, "--name", "my docs"},
		"1 or more":           {"keep", site.root, "--max-pages", "0"},
		"already the name":    {"keep", ".", "--name", "Handbook"},
		"no such page":        {"keep", site.URL + "/missing/"},
		"No page to keep":     {"keep", site.root, "--name", "none", "--include", "nothing"},
		"cannot be read":      {"keep", "./missing"},
		"There are: handbook": {"drop", "handbk"},
	} {
		if got := w.run(append([]string{"library"}, args...)...); got.code == 0 || !strings.Contains(got.stderr, want) {
			t.Errorf("%q gave %+v", args, got)
		}
	}
}

func TestKilledKeepLosesNoCountedPageAndResumes(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startHandbook(t)
	site.held.Store(true)
	keep := w.command("library", "keep", site.root)
	progress, err := keep.StderrPipe()
	if err != nil || keep.Start() != nil {
		t.Fatal("keep did not start")
	}
	counted, _ := regexp.MatchReader(`handbook: 5 pages`, bufio.NewReader(progress))
	_, _ = keep.Process.Kill(), keep.Wait()
	listed := w.succeed("library", "list")
	if !counted || !regexp.MustCompile(`handbook +5 .* unfinished`).MatchString(listed) {
		t.Errorf("counted: %v; listed:\n%s", counted, listed)
	}
	site.held.Store(false)
	contains(t, w.succeed("library", "keep", site.root), "handbook has 7 pages")
}

func TestUpdateDuringMaintenanceIsRefusedUntilAcceptedAndCanBeUndone(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startHandbook(t)
	w.succeed("library", "keep", site.root)
	contains(t, w.run("library", "undo", "handbook").stderr, "changed handbook, so there is nothing to undo")
	site.closed.Store(true)
	refused := w.run("library", "update")
	contains(t, refused.stderr, "5 of 7 pages", "back soon", "handbook is unchanged",
		"forage library update handbook --accept")
	if refused.code != 1 {
		t.Errorf("exit code %d", refused.code)
	}
	contains(t, w.succeed("fetch", site.root+"5"), "a crane")
	excludes(t, w.succeed("search", "-p", "library", "back soon"), "Maintenance")
	contains(t, w.succeed("library", "update", "handbook", "--accept"), "5 changed", "forage library undo handbook")
	contains(t, w.succeed("fetch", site.root+"4"), "back soon")
	contains(t, w.succeed("library", "undo", "handbook"), "7 pages")
	contains(t, w.succeed("fetch", site.root+"4"), "a crane")
}

func TestKilledUpdateChangesNothingAndResumes(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startHandbook(t)
	w.succeed("library", "keep", site.root)
	site.held.Store(true)
	site.closed.Store(true)
	update := w.command("library", "update", "handbook", "--accept")
	progress, err := update.StderrPipe()
	if err != nil || update.Start() != nil {
		t.Fatal("update did not start")
	}
	counted, _ := regexp.MatchReader(`2 to go`, bufio.NewReader(progress))
	_, _ = update.Process.Kill(), update.Wait()
	contains(t, w.succeed("fetch", site.root+"1"), "a crane")
	if !counted {
		t.Error("the update showed no progress")
	}
	site.held.Store(false)
	contains(t, w.run("library", "update").stderr, "5 of 7 pages") // what the killed run read is judged too
	site.closed.Store(false)
	contains(t, w.succeed("library", "update"), "0 changed")
}

func TestPiAnswersFromAKeptManualOffline(t *testing.T) {
	t.Parallel()
	p, site := libraryWorld(t).pi(), startHandbook(t)
	p.succeed("library", "keep", site.root)
	site.Close()
	run := p.prompt(
		fake.Call("search", `{"query":"deadlock","find":"deadlock","providers":["library"],"domains":["handbook"]}`),
		fake.Call("fetch", fmt.Sprintf(`{"url":%q,"providers":["auto"]}`, site.root+"2")))
	contains(t, run.result(0).text(), backsOut)
	contains(t, run.result(1).text(), "Berth 2 has a crane", "Kept in handbook")
	contains(t, marshal(t, p.lastRequest()), "domains): handbook")
}

func TestPageOfAnOlderExtractorIsLoadedAgainButServesOffline(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startAlmanac(t)
	site.URL = w.public(site.URL)
	store := library.New(w.dataDir())
	for _, path := range []string{"/a", "/b"} {
		store.Append(library.Who{}, library.Entry{Item: library.Item{
			Kind: library.Page, Provider: "direct", Key: site.URL + path, URL: site.URL + path,
			Body: library.Body{Text: "Poorly read."},
		}})
	}
	if err := store.Close(context.Background(), nil); err != nil {
		t.Fatal(err)
	}
	contains(t, w.tool("fetch", fetchOf(site.URL+"/a")).text(), "twenty minutes")
	contains(t, w.tool("fetch", fetchOf(site.URL+"/a")).text(), "twenty minutes", "Cached")
	site.Close()
	contains(t, w.tool("fetch", fetchOf(site.URL+"/b")).text(), "Poorly read.", "older copy")
}

// BenchmarkKeepingTheManuals sets keeping both manuals against only fetching and extracting their pages,
// four at a time.
func BenchmarkKeepingTheManuals(b *testing.B) {
	need(b, pythonLibrary, postgresManual)
	var roots, pages []string
	for _, folder := range []string{pythonLibrary, postgresManual} {
		server := httptest.NewServer(http.FileServer(http.Dir(folder)))
		b.Cleanup(server.Close)
		roots = append(roots, server.URL+"/")
		files, _ := filepath.Glob(filepath.Join(folder, "*.html"))
		for _, file := range files {
			pages = append(pages, server.URL+"/"+filepath.Base(file))
		}
	}
	b.Run("read", func(b *testing.B) {
		w := newWorld(b)
		w.write(w.configPath(), `{"library":{"history":false}}`)
		e := engine.New(settings.NewEnv(w.env))
		defer e.Close()
		for b.Loop() {
			var group errgroup.Group
			group.SetLimit(4)
			for _, page := range pages {
				group.Go(func() error {
					_, err := e.Fetch(b.Context(), engine.Caller{}, engine.FetchRequest{URL: page, Providers: []string{"direct"}}, nil)
					return err
				})
			}
			if err := group.Wait(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("keep", func(b *testing.B) {
		for b.Loop() {
			e, kept := engine.New(settings.NewEnv(newWorld(b).env)), 0
			for _, root := range roots {
				report, err := e.Keep(b.Context(), engine.KeepRequest{Address: root}, nil)
				kept += report.Collection.Pages
				if err != nil {
					b.Fatal(err)
				}
			}
			if err := e.Close(); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(kept), "pages")
		}
	})
}
