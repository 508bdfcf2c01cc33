package teatest

import (
	"database/sql"
	"fmt"
	"html"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
)

const pythonDocs = "/usr/share/doc/python3.11/html"

// realWeb serves the asyncio pages of Python's manual, and starts a real searx over a full-text
// index of them. Its one engine is that index, so it contacts nobody.
func (w *world) realWeb() {
	t := w.t
	need(t, "searx-run", pythonDocs)
	site := httptest.NewServer(http.FileServer(http.Dir(pythonDocs)))
	t.Cleanup(site.Close)
	index := filepath.Join(w.home, "index.db")
	w.indexManual(index, site.URL)

	spare, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := spare.Addr().(*net.TCPAddr)
	_ = spare.Close()
	// Debian's example settings, with its long list of engines swapped for ours.
	settings := regexp.MustCompile(`(?m)^engines ?:\n(?:[ #].*\n|\n)*`).
		ReplaceAllLiteralString(w.read("/usr/share/doc/searx/examples/settings.yml"), fmt.Sprintf(`engines:
  - name: manual
    engine: sqlite
    shortcut: m
    categories: general
    database: %s
    query_str: SELECT url, title, snippet(manual, 2, '', '', '', 20) AS content FROM manual(:query) ORDER BY rank
`, index))
	settings = regexp.MustCompile(`(?m)^( +port) ?:.*`).ReplaceAllString(settings, fmt.Sprint("$1: ", address.Port))
	w.write(filepath.Join(w.home, "searx.yml"), strings.ReplaceAll(settings, "ultrasecretkey", "for-tests-only"))

	searx := exec.Command("searx-run")
	searx.Env = append(w.env, "SEARX_SETTINGS_PATH="+filepath.Join(w.home, "searx.yml"))
	if err := searx.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = searx.Process.Kill()
		_ = searx.Wait()
	})
	eventually(t, func() error {
		conn, err := net.Dial("tcp", address.String())
		if err == nil {
			err = conn.Close()
		}
		return err
	})
	w.setenv("FORAGE_SEARXNG_URL=http://" + address.String())
	// A cold searx can be slow enough for auto to move on.
	w.write(w.configPath(), `{"auto":{"search":["searxng"]}}`)
}

func (w *world) indexManual(path, site string) {
	db, err := sql.Open("sqlite", path)
	if err == nil {
		defer db.Close()
		_, err = db.Exec("CREATE VIRTUAL TABLE manual USING fts5(url UNINDEXED, title, text)")
	}
	files, _ := filepath.Glob(pythonDocs + "/library/asyncio*.html")
	for _, file := range files {
		page := w.read(file)
		title := regexp.MustCompile(`<title>([^<]*)`).FindStringSubmatch(page)[1]
		text := regexp.MustCompile(`(?:<[^>]*>|\s)+`).ReplaceAllString(page, " ")
		if err == nil {
			_, err = db.Exec("INSERT INTO manual VALUES (?, ?, ?)", site+strings.TrimPrefix(file, pythonDocs),
				html.UnescapeString(title), html.UnescapeString(text))
		}
	}
	if err != nil {
		w.t.Fatal(err)
	}
}

func TestResearchOverARealSearxAndRealManuals(t *testing.T) {
	w := newKeylessWorld(t)
	w.realWeb()

	contains(t, w.succeed("search", "asyncio", "timeout"), "via searxng*\n\n1. [Coroutines and Tasks")
	result := w.tool("search", searchFor("asyncio timeout", "searxng"))
	url, _ := result.detail("results", 0, "url").(string)
	contains(t, w.succeed("fetch", url), "## Timeouts", "```python")
	w.setenv(allowLoopback)
	contains(t, w.tool("fetch", object{"url": url, "providers": "auto", "find": "shield from cancellation"}).text(),
		"**Match 1: Coroutines and Tasks > Shielding")

	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		w.setenv("FORAGE_DATA_DIR=" + t.TempDir()) // or the page would open where the last app left it
		term := w.terminal(size[0], size[1], binary(t))
		term.see("Search the web")
		term.press("asyncio timeout", "Enter")
		term.see("searxng ✓", "▌ Coroutines and Tasks")
		term.press("Enter")
		term.see("asyncio.timeout", "TimeoutError") // it opens at the query's best passage
		term.press("/", "eternity", "Enter")
		term.see("async def eternity():", "1 of ")
		term.press("t", "Running in Threads", "Enter")
		const place = "in a separate thread"
		term.see(place, "contextvars.Context")
		term.press("#")
		term.see("Type a link's number")
		term.typeText(regexp.MustCompile(`(\d+)contextvars\.Context`).FindStringSubmatch(term.screen())[1])
		term.see("contextvars.html#contextvars.Context")
		term.press("Enter")
		term.see("Context Variables", "class contextvars.Context")
		term.lose(place)
		term.press("Left")
		term.see("Running in Threads", place)
	}
}
