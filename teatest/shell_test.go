package teatest

import (
	"strings"
	"testing"

	"forage/teatest/fake"
)

func TestFetchPrintsSeveralPagesAndGoesOnAfterOneFails(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first, second := w.web.Site.Serve("/a", "text/plain", "Ebb."), w.web.Site.Serve("/b", "text/plain", "Flood.")
	missing := w.dir + "/gone.md"
	out := w.run("fetch", first, missing, second)
	if want := "==> " + first + " <==\n\nEbb.\n\n==> " + second + " <==\n\nFlood.\n"; out.stdout != want || out.code != 0 {
		t.Errorf("got %+v", out)
	}
	contains(t, out.stderr, missing+": ")
	if lines := strings.Count(w.succeed("fetch", "--json", first, second), "\n"); lines != 2 {
		t.Errorf("%d lines of JSON", lines)
	}
	if out := w.run("fetch", missing, missing); out.code == 0 {
		t.Errorf("got %+v", out)
	}
}

func TestAskSendsPipedTextAndKeepsItFromAgents(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, "{}")
	for _, piped := range []string{"<p>undefined: ebb</p>\n", "\xff\xfee\x00b\x00b\x00"} {
		if out := w.pipe(piped, "ask", "--fresh", "why"); out.code != 0 {
			t.Fatalf("got %+v", out)
		}
		contains(t, lastCodexBody(backend, fake.CodexResponses), "why", "piped text", "ebb")
	}
	if found := w.tool("search", object{"query": "why", "providers": []string{"library"}}).text(); strings.Contains(
		found, "library:") {
		t.Errorf("an agent found it:\n%s", found)
	}
	contains(t, w.pipe(transparentPNG(9, 9), "ask", "what").stderr, "A picture was piped in")
	out := w.pipe(strings.Repeat("log line\n", 30_000), "ask", "why")
	if out.code != 2 || len(backend.Requests(fake.CodexResponses)) != 2 {
		t.Errorf("too long a text: %+v", out)
	}
	contains(t, out.stderr, "270 kB", "200 kB")
}

func TestTheShellPinsNotesAndListsPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	page := w.web.Site.Serve("/docs/", "text/html", "<title>Tides</title><p>The tide turns twice a day.")
	contains(t, w.succeed("library", "pin", page, "--note", "Twice, not once"), "Pinned “Tides”")
	contains(t, w.succeed("library", "note", "Sail", "at", "dawn"), "Kept the note")
	w.pipe("Bring oars\n", "library", "note", "-")
	contains(t, w.succeed("library", "export", "--pins"), page, "Twice, not once", "Sail at dawn", "Bring oars")
	sections := w.web.Site.Serve("/b.md", "text/markdown", "# Sea\n\n## Ebb\n\nIt falls.\n\n## Flood\n\nIt rises.")
	w.succeed("library", "pin", sections+"#ebb")
	brief := w.succeed("library", "export", "--pins")
	contains(t, brief, "[Ebb]("+sections+"#ebb)", "> It falls.")
	excludes(t, brief, "It rises.")
	contains(t, w.run("library", "pin", sections+"#neap").stderr, "has no #neap")
	w.succeed("library", "keep", page, "--name", "sea")
	if got := w.succeed("library", "pages", "sea"); got != page+"\tTides\n" {
		t.Errorf("got %q", got)
	}
}
