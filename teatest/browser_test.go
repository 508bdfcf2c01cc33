package teatest

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const (
	docsifyScript = "../ui/internal/pi/node_modules/docsify/dist/docsify.min.js"
	redocScript   = "../ui/internal/pi/node_modules/redoc/bundles/redoc.standalone.js"
	tidesIntro    = "The tide turns twice a day in this harbour, and each page of this manual says what to do about that."
)

func (w *world) useBrowser() {
	need(w.t, "chromium")
	w.write(w.configPath(), `{"browser":{"noSandbox":true}}`)
}

// scriptedSite serves a docsify manual, a Redoc reference, and a page that is partly built by scripts.
func scriptedSite(t testing.TB) (*http.ServeMux, string) {
	need(t, docsifyScript, redocScript)
	mux := http.NewServeMux()
	for path, body := range map[string]string{
		"/docs/{$}": `<!doctype html><meta charset=utf-8><div id="app"></div>` +
			`<script>$docsify = {loadSidebar: true, subMaxLevel: 2}</script><script src="/docsify.js"></script>`,
		"/docs/_sidebar.md":   "- [Home](/)\n- [Mooring](mooring.md)\n- [Neaps](more/neaps.md)\n",
		"/docs/README.md":     "# Harbour manual\n\n" + tidesIntro + "\n\n## Hours\n\nThe office opens at dawn.\n",
		"/docs/mooring.md":    "# Mooring\n\nTie up with a bowline, and leave slack.\n\n## Lines\n\n```go\ntie(line)\n```\n",
		"/docs/more/neaps.md": "# Neaps\n\nA neap tide has the smallest range of the month.\n",
		"/api/{$}":            `<!doctype html><redoc spec-url="spec.json"></redoc><script src="/redoc.js"></script>`,
		"/api/spec.json": `{"openapi":"3.0.0","info":{"title":"Berths","version":"1"},"paths":{"/berths":{"get":{` +
			`"summary":"List berths","description":"Returns every free berth.","parameters":[{"name":"depth","in":"query",` +
			`"description":"The least depth in metres","schema":{"type":"integer"}}],` +
			`"responses":{"200":{"description":"The berths that fit"}}}}}}`,
		"/partial": "<!doctype html><main><h1>Tides</h1>" + strings.Repeat("<p>"+tidesIntro+"</p>", 6) +
			`<p id=p>Loading…</p></main><script>p.textContent = "High water is at " + "noon."</script>`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	for path, file := range map[string]string{"/docsify.js": docsifyScript, "/redoc.js": redocScript} {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) })
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return mux, server.URL
}

func TestAutoAsksTheBrowserForAPageThatNeedsScripts(t *testing.T) {
	w := newWorld(t)
	w.useBrowser()
	_, site := scriptedSite(t)
	site = w.public(site)
	r := w.resident()
	for path, wants := range map[string][]string{
		"/docs/":                {"# Harbour manual", "The office opens at dawn."},
		"/docs/#/mooring":       {"bowline", "```go\ntie(line)\n```"},
		"/docs/#/":              {"# Harbour manual"},
		"/docs/#/mooring#lines": {"tie(line)"},
		"/api/": {
			"`GET /berths`", "every free berth.", "The least depth in metres", "200 The berths that fit",
		},
		"/partial": {tidesIntro, "High water is at noon."},
	} {
		text := r.call("fetch", object{"url": site + path}).text()
		contains(t, text, append(wants, "**Provider:** browser")...)
		excludes(t, text, "JavaScript", "Loading", "has no #", "%23")
	}
	contains(t, r.call("fetch", object{"url": site + "/partial"}).text(), "Cached", "at noon.")
	contains(t, marshal(t, w.tool("list", nil).Tools), `"browser"`)
	r.stdin.Close()
	r.wait()
}

func TestWithoutABrowserTheMessageSaysWhatToDo(t *testing.T) {
	w := newWorld(t)
	_, site := scriptedSite(t)
	site = w.public(site)
	if os.Geteuid() == 0 {
		need(t, "chromium")
		contains(t, w.tool("fetch", object{"url": site + "/docs/"}).text(), "JavaScript", `"noSandbox": true`)
		contains(t, w.run("settings", "status").stdout, "As root, Chromium has no sandbox")
		excludes(t, marshal(t, w.tool("list", nil).Tools), `"browser"`)
	}
	w.setenv("FORAGE_CHROME=" + filepath.Join(w.home, "none"))
	contains(t, w.tool("fetch", object{"url": site + "/docs/"}).text(), "JavaScript", "FORAGE_CHROME")
	contains(t, w.tool("fetch", object{"url": site + "/partial"}).text(), tidesIntro, "built by scripts", "FORAGE_CHROME")
	contains(t, w.run("library", "keep", site+"/docs/").stderr, "FORAGE_CHROME")
	excludes(t, w.run("fetch", site+"/docs/").stderr, "open it in a browser")
	if said := w.run("fetch", site+"/partial").stderr; strings.Count(said, "FORAGE_CHROME") != 1 {
		t.Errorf("want the reason once in:\n%s", said)
	}
	excludes(t, marshal(t, w.tool("list", nil).Tools), `"browser"`)

	w.useBrowser()
	w.setenv("FORAGE_CHROME=")
	contains(t, w.tool("fetch", object{"url": site + "/partial"}).text(), "at noon.")
}

func TestOnlyScriptsStartTheBrowser(t *testing.T) {
	w := newWorld(t)
	w.useBrowser()
	started, program := filepath.Join(w.home, "started"), filepath.Join(w.home, "chrome")
	if err := os.WriteFile(program, []byte("#!/bin/sh\n: >"+started+"\necho broken; exit 1"), 0o700); err != nil {
		t.Fatal(err)
	}
	w.setenv("FORAGE_CHROME=" + program)
	mux, site := scriptedSite(t)
	for path, body := range map[string]string{
		"/check": "Verify you are human", "/login": "Log in <input type=password>", "/slow": tidesIntro, "/slow-shell": "",
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			if strings.HasPrefix(path, "/slow") {
				time.Sleep(3200 * time.Millisecond)
			}
			fmt.Fprint(w, "<!doctype html><p>"+body+"</p><script src=/a.js></script>")
		})
	}
	for _, path := range []string{"/check", "/login", "/missing", "/slow"} {
		w.run("fetch", site+path)
		w.wantNoFile(started)
	}
	contains(t, w.run("fetch", site+"/slow-shell").stderr, "The browser did not start (broken)")
}

func TestAPublicPageCannotLeadAPersonToAPrivateAddress(t *testing.T) {
	w := newWorld(t)
	w.useBrowser()
	var asked atomic.Int32
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Add(1) }))
	defer private.Close()
	mux, site := scriptedSite(t)
	public := w.public(site)
	w.setenv("FORAGE_ALLOW_HOSTS=")
	mux.HandleFunc("/probe", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><p id=p>Loading…</p><script>
			fetch(%q, {mode: "no-cors"}).finally(() => p.textContent = %q)</script>`, private.URL, tidesIntro)
	})
	mux.Handle("/out", http.RedirectHandler(public+"/probe", http.StatusFound))
	for _, address := range []string{public + "/probe", site + "/out"} {
		contains(t, w.succeed("fetch", "-p", "browser", address), tidesIntro)
	}
	if asked.Load() > 0 {
		t.Error("a public page reached a private address")
	}
	if w.succeed("fetch", site+"/probe"); asked.Load() == 0 {
		t.Error("a private page did not")
	}
}

func TestKeepingADocsifyManual(t *testing.T) {
	w := newWorld(t)
	w.useBrowser()
	_, site := scriptedSite(t)
	contains(t, w.succeed("library", "keep", "--name", "harbour", site+"/docs/#/mooring"), "harbour has 3 pages")
	contains(t, w.succeed("search", "-p", "library", "neap tide"), site+"/docs/#/more/neaps")
	w.succeed("library", "update", "harbour")
	w.setenv("FORAGE_CHROME=" + filepath.Join(w.home, "none"))
	contains(t, w.succeed("fetch", site+"/docs/#/more/neaps"), "smallest range")
}

func TestTheBrowserDoesNotOutliveForage(t *testing.T) {
	need(t, "/proc/self/cmdline")
	w := newWorld(t)
	w.useBrowser()
	_, site := scriptedSite(t)
	site = w.public(site)
	running := func() (count int) {
		commands, _ := filepath.Glob("/proc/*/cmdline")
		for _, path := range commands {
			if command, _ := os.ReadFile(path); bytes.Contains(command, []byte(w.tmp)) {
				count++
			}
		}
		return count
	}
	noneRuns := func() error {
		if count := running(); count > 0 {
			return fmt.Errorf("%d of the browser's processes are left", count)
		}
		return nil
	}
	r := w.resident()
	if r.call("fetch", object{"url": site + "/partial"}); running() == 0 {
		t.Fatal("no browser runs")
	}
	_ = r.command.Process.Kill()
	r.wait()
	eventually(t, noneRuns)

	w.succeed("fetch", site+"/docs/")
	eventually(t, noneRuns)
	if left, _ := os.ReadDir(w.tmp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// Cold is a whole command, and warm a call to a resident forage whose browser runs. The page is docsify's.
func BenchmarkBrowser(b *testing.B) {
	w := newWorld(b)
	w.useBrowser()
	_, site := scriptedSite(b)
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	address, want := site+"/docs/", "The office opens at dawn."
	dumpDOM := func() {
		command := exec.Command("chromium", "--headless", "--no-sandbox", "--disable-background-networking",
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--dump-dom", address)
		command.Env = w.env
		if err := command.Run(); err != nil {
			b.Fatal(err)
		}
	}
	b.Run("cold", func(b *testing.B) {
		sideBySide(b, func() { contains(b, w.succeed("fetch", "--fresh", address), want) }, dumpDOM)
	})
	b.Run("warm", func(b *testing.B) {
		r := w.resident()
		fetch := func() { contains(b, r.call("fetch", object{"url": address, "fresh": true}).text(), want) }
		fetch()
		sideBySide(b, fetch, dumpDOM)
		r.stdin.Close()
		r.wait()
	})
}
