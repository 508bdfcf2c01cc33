package teatest

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

func TestFetchFollowALinkAndComeBackToTheSamePlace(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Site.Serve("/other", "text/markdown", manual(9))
	url := w.web.Site.Serve("/manual", "text/markdown",
		manual(20)+"\n\n## Last\n\nSee [the other](/other#chapter-7) or [a dead one](/dead).")
	a := w.app(80, 24, ui.Options{Pane: "fetch"})
	a.sweep("Read any page")
	a.paste(" <" + url + ">\n")
	a.press("enter")
	a.sweep("direct ✓", "word1.")
	a.press("G")
	a.see("the other")
	a.press("1", "enter")
	a.see("word7.", "/other#chapter-7")
	a.press("esc")
	a.see("the other")
	a.press("2", "enter")
	a.sweep("The page did not load", "direct ✗ not found", "try again")
	a.lose("try another provider")
	a.press("e")
	a.see("no hosted provider")
	a.press("esc")
	a.see("the other")
}

func TestFlipBetweenExtractionsAndTryAnotherProvider(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const url = "https://example.org/Path"
	w.write(w.configPath(), `{"auto":{"fetch":["jina","tavily","exa"]}}`)
	w.web.Service("tavily").SetPage(url, fake.HostedPage{Title: "Tides", Text: "A thin reading."})
	w.web.Service("exa").SetPage(url, fake.HostedPage{Title: "Tides", Text: manual(1)})
	a := w.app(80, 24, ui.Options{Pane: "fetch"})
	a.press("ctrl+t")
	a.pick("jina")
	a.sweep("Providers")
	a.press("enter")
	a.search(" Example.org/Path ")
	a.see("› "+url, "The page did not load", "jina ✗ not found")
	a.press("e")
	a.see("A thin reading.", "Little text came back")
	a.press("e")
	a.see("word1.", "via exa")
	a.press("]")
	a.see("A thin reading.", "via tavily")
	a.press("[")
	a.see("word1.")
}

func TestASlowLinkLeavesThePageInViewAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Site.Handle("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	a := w.app(80, 24, ui.Options{
		Pane: "fetch", Input: w.web.Site.Serve("/start", "text/markdown", "Go [slowly](/slow)."),
	})
	a.see("Go slowly")
	a.press("tab", "enter")
	a.sweep("Go slowly", "Loading 127.0.0.1")
	a.press("esc")
	a.lose("Loading")
	a.see("Go slowly")
}

func TestReloadShowsTheChangedPage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	url := w.public(w.web.Site.Serve("/news", "text/plain", "Old news."))
	w.succeed("fetch", url)
	w.web.Site.Serve("/news", "text/plain", "New news.")
	a := w.terminal(80, 24, binary(t))
	a.see("F1")
	a.typeText(url)
	a.press("Enter")
	a.see("Old news.", "cached", "Press r to reload")
	a.press("r")
	a.see("New news.")
	if asked := w.web.Service("searxng").Requests(); len(asked) > 0 {
		t.Errorf("a URL was searched for: %v", asked)
	}
}

func TestEachBoxSaysWhatEnterDoesAndTakesWordsURLsAndPaths(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	path := filepath.Join(w.dir, "plans.md")
	w.write(path, "The launch is in May.")
	a := w.app(80, 24, ui.Options{})
	for _, c := range []struct{ pane, typed, says, shows string }{
		{"f1", path, "enter open this file", "launch is in May"},
		{"f1", strings.TrimPrefix(w.numbered("log"), "http://"), "enter open the page at 127.0.0.1", "log line 0."},
		{"f1", filepath.Join(w.dir, "plnas.md"), "No file has that path", "[F1 Search]"},
		{"f2", "asyncio.timeout", "enter search the web", "5 results"},
	} {
		a.press(c.pane, "ctrl+l", "ctrl+u")
		a.typeText(c.typed)
		a.see(c.says)
		a.press("enter")
		a.see(c.shows)
	}
	if asked := w.web.Service("searxng").Requests(); len(asked) != 1 {
		t.Errorf("only the words are searched for, but the provider got %v", asked)
	}
}

func TestPlainTextIsShownLineForLineAndItsURLIsRecalled(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	url := w.web.Site.Serve("/log.txt", "text/plain",
		"# pinned\nERROR __init__ failed *twice*\n\n\n    - indented 🌧\ufe0f")
	a := w.app(80, 24, ui.Options{Pane: "fetch", Input: url})
	a.sweep("# pinned   ", "ERROR __init__ failed *twice*", "    - indented 🌧 ")
	a.press("f4", "enter")
	a.see("You read this", "ERROR __init__ failed *twice*")
	a.quit()

	a = w.app(80, 24, ui.Options{Pane: "fetch"})
	eventually(t, func() error {
		a.press("up")
		return lacking(a.screen(), "› "+url)
	})
}

func TestOneLineOfALogCanBePinned(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var log strings.Builder
	for n := range 3000 {
		fmt.Fprintf(&log, "event %d\n", n)
	}
	a := w.app(80, 24, ui.Options{Pane: "fetch", Input: w.web.Site.Serve("/log", "text/plain", log.String())})
	a.see("event 17 ")
	a.press("v", "j", "p")
	a.see("Pinned the passage")
	contains(t, w.succeed("library", "export", "--pins"), "\n\n> event 1\n\n")
	a.press("G")
	a.see("event 2985", "event 2999")
}

func TestHelpFromATextBoxSaysThatLettersAreText(t *testing.T) {
	t.Parallel()
	a := newWorld(t).app(80, 24, ui.Options{Pane: "fetch"})
	a.press("ctrl+g")
	a.see("Get around", "letters are text")
}
