package teatest

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

func TestFetchReadsALocalFileHoweverItIsNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	notes := filepath.Join(w.dir, "my docs", "notes.md")
	w.write(notes, "\ufeff# Tides\r\n\r\nHigh water is at noon.\r\n")
	w.write(filepath.Join(w.dir, "README"), "High water is at noon.")
	w.write(filepath.Join(w.dir, "page.html"), "<title>Tides</title><p>High water is <b>at</b> noon.")
	for _, name := range []string{
		"./my docs/notes.md", "../project/my docs/notes.md", "my docs/notes.md", `my\ docs/notes.md`, notes,
		" '" + notes + "' ",
		"~/project/my docs/notes.md", "file://" + strings.ReplaceAll(notes, " ", "%20"), "README", "page.html",
	} {
		contains(t, strings.ReplaceAll(w.succeed("fetch", name), "**", ""), "High water is at noon.")
	}
	w.write(notes, "# Tides\n\nHigh water is at one.")
	contains(t, w.succeed("fetch", notes, "-p", "jina"), "at one")
	contains(t, w.pipe("<!doctype html><h1>Piped</h1><p>Slack water.", "fetch", "-").stdout, "# Piped", "Slack water.")
	const links = "[Ebb](ebb.md), [flood](#flood), ![a chart](../chart.png)"
	contains(t, w.pipe(links, "fetch", "-").stdout, links)
	contains(t, w.pipe("# One\n\nEbb.\n\n# Two\n\nFlood.", "fetch", "-", "--find", "flood").stdout, "Flood.")
	for _, service := range w.web.All() {
		if len(service.Requests()) > 0 {
			t.Errorf("%s was asked about a local file", service.URL)
		}
	}
}

func TestWhatIsNoReadableFileIsNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(filepath.Join(w.dir, "docs", "empty.md"), "")
	w.write(filepath.Join(w.dir, "docs", "logo.png"), "\x89PNG\r\n\x1a\n\x00\x00\x00\x00")
	for name, want := range map[string]string{
		"./gone": "There is no file at", "gone.pdf": "There is no file at", "docs/gone.md": "There is no file at",
		"docs": "is a folder", os.DevNull: "is a device", "docs/empty.md": "empty.md has no text",
		"docs/logo.png":            "PNG picture is damaged",
		"file://server/share/a.md": "not the URL of a file on this machine",
	} {
		out := w.run("fetch", name)
		contains(t, out.stderr, want)
		excludes(t, out.stderr, "provider")
		if out.code == 0 {
			t.Errorf("%s: exit 0", name)
		}
	}
}

func TestAnAgentGetsNothingOfALocalFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv("FORAGE_ALLOW_HOSTS=0.0.0.0/0,file,localhost")
	secret := filepath.Join(w.dir, "plan.txt")
	w.write(secret, "The harbour code is swordfish.")
	brief := filepath.Join(w.home, "brief.md")
	term := w.terminal(80, 24, binary(t), "open", "plan.txt", "--brief", brief)
	term.see("swordfish")
	term.press("v", "p")
	term.see("Pinned the passage")
	pid := term.panePID()
	term.press("C-c")
	awaitExit(t, pid)
	contains(t, w.succeed("search", "-p", "library", "harbour code"), "swordfish")

	sent, _ := os.ReadFile(brief)
	excludes(t, string(sent), "swordfish", "plan.txt")
	for _, arguments := range []object{
		searchFor("harbour code", "library"), {"query": "harbour code", "providers": "library", "find": "harbour code"},
	} {
		excludes(t, marshal(t, w.tool("search", arguments)), "swordfish", "plan.txt")
	}
	client := w.mcp(nil, "")
	for _, name := range []string{
		secret, "./plan.txt", "plan.txt", "~/project/plan.txt", "file://" + secret, "<FILE://" + secret + ">",
	} {
		arguments := object{"url": name, "providers": []string{"auto"}}
		text, _ := client.call("fetch", arguments)
		contains(t, text, "FAILED: [refused]", "not local files")
		contains(t, w.tool("fetch", arguments).text(), "FAILED: [refused]")
	}
}

func TestLocalFilesLinkToEachOtherAndTheWebCannotLinkToThem(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	index, second := filepath.Join(w.dir, "guide", "index.md"), filepath.Join(w.dir, "guide", "in depth.html")
	w.write(index, "# Guide\n\nRead [on](in%20depth.html).")
	w.write(second, `<h1>Depth</h1><p>Twelve fathoms. Go <a href="index.md">back</a>.`)
	a := w.app(80, 24, ui.Options{Pane: "fetch"})
	a.paste("~/project/gu")
	a.press("tab")
	a.see("~/project/guide/")
	a.press("tab")
	a.see("in depth.html  index.md")
	a.press("d", "tab")
	a.see("guide/index.md")
	a.press("enter")
	a.see("Read on")
	a.press("1", "enter")
	a.see("Twelve fathoms", "back")
	w.write(second, `<h1>Depth</h1><p>Nine fathoms.`)
	a.press("r")
	a.see("Nine fathoms")

	// A hosted reader's Markdown is shown as it came.
	w.web.Service("tavily").SetPage(tides.URL, fake.HostedPage{Title: "Bait", Text: "Take [this](file://" + index + ")."})
	w.write(w.configPath(), `{"auto":{"fetch":["tavily"]}}`)
	a.paste(tides.URL)
	a.press("enter")
	a.see("Take this.")
	a.press("1", "enter")
	a.see("Only a local file may link to a file")

	redirect := w.web.Site.Handle("/moved", http.RedirectHandler("file://"+index, http.StatusFound).ServeHTTP)
	refresh := w.web.Site.Serve("/refresh", "text/html", `<meta http-equiv="refresh" content="0; url=file://`+index+`">`)
	for _, page := range []string{redirect, refresh} {
		if out := w.run("fetch", "-p", "direct", page); out.code == 0 || strings.Contains(out.stdout, "Guide") {
			t.Errorf("%s gave %+v", page, out)
		}
	}
}
