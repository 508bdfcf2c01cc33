package teatest

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func (w *world) adapterPath(name string) string {
	return filepath.Join(filepath.Dir(w.configPath()), "providers", name)
}

// documentedAdapter is the manual's own example.
func (w *world) documentedAdapter() string {
	_, rest, _ := strings.Cut(w.read("../docs/adapters.md"), "```ts\n")
	source, _, _ := strings.Cut(rest, "```")
	return source
}

// serveWiki answers the documented adapter, and returns the value for WIKI_URL.
func (w *world) serveWiki(key string) string {
	w.web.Site.Handle("/api/search", func(reply http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+key {
			reply.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = reply.Write([]byte(marshal(w.t, object{"pages": []object{
			{
				"name": " Runbook:\x1b[2J\n" + r.FormValue("q"), "link": "https://wiki.example.org/1",
				"excerpt": "Asked with " + key,
			},
			{"name": "Again", "link": "https://wiki.example.org/1#top"},
			{"name": "Not a page", "link": "mailto:team@example.org"},
		}})))
	})
	return w.web.Site.URL
}

func TestAnAdapterTakesAKeyAndServesTheCommands(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(w.adapterPath("wiki.ts"), w.documentedAdapter())
	w.setenv("WIKI_URL="+w.serveWiki("stored-wiki-key"), "PATH=")
	contains(t, w.run("search", "-p", "wiki", "failover").stderr, "WIKI_API_KEY")

	w.setenv("WIKI_API_KEY=a-wrong-key")
	refused := w.tool("search", object{"query": "failover", "providers": []string{"wiki"}})
	contains(t, refused.text(), "FAILED: [auth]", "wiki.ts", "the wiki answered 401")

	w.pipe("stored-wiki-key\n", "keys", "set", "wiki")
	found := w.succeed("search", "-p", "wiki", "failover")
	contains(t, found, "1 result", "Runbook: failover")
	excludes(t, found, "stored-wiki-key", "\x1b", "Again", "mailto")
}

func TestAnAdapterReplacesABuiltInUntilItBreaksOrGoes(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	host := w.resident()
	search := func(query string) string {
		return host.call("search", object{"query": query, "providers": []string{"brave", "tavily"}}).text()
	}
	adapter := func(body string) {
		w.write(w.adapterPath("mine.js"),
			`export default { name: "brave", label: "Mine", envVar: "K", keyless: true, searchHint: "h", async search() { `+body+
				` } }`)
	}
	adapter(`console.log("noise"); return { results: [{ title: "From the adapter", url: "https://example.org/" }] }`)
	contains(t, search("one"), "From the adapter")
	contains(t, strings.Join(host.call("list", nil).Warnings, "\n"), "mine.js")

	adapter(`return { results: [{ title: "From the edited adapter", url: "https://example.org/" }] }`)
	contains(t, search("one"), "From the edited adapter")

	adapter(`await new Promise(() => {})`)
	contains(t, search("two"), "mine.js", "never settles", "Results from tavily")

	adapter(`{`)
	contains(t, search("three"), "Results from brave")

	if err := os.Remove(w.adapterPath("mine.js")); err != nil {
		t.Fatal(err)
	}
	if warnings := host.call("list", nil).Warnings; len(warnings) != 0 {
		t.Errorf("warnings: %q", warnings)
	}
}

// BenchmarkStartWithAdapters runs a one-call `--tool list`, which loads every adapter.
func BenchmarkStartWithAdapters(b *testing.B) {
	for _, count := range []int{0, 1, 3} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			w := newWorld(b)
			for i := range count {
				w.write(w.adapterPath(fmt.Sprint(i, ".ts")),
					strings.Replace(w.documentedAdapter(), `"wiki"`, fmt.Sprintf(`"wiki%d"`, i), 1))
			}
			w.succeed("--tool", "list")
			var cpu time.Duration
			for b.Loop() {
				command := w.command("--tool", "list")
				if err := command.Run(); err != nil {
					b.Fatal(err)
				}
				cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
			}
			b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}
