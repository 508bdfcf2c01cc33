package teatest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

// numbered serves a page of short numbered lines.
func (w *world) numbered(name string) string {
	var text strings.Builder
	for n := range 200 {
		fmt.Fprintf(&text, "%s line %d.\n", name, n)
	}
	return w.web.Site.Serve("/"+name, "text/plain", text.String())
}

// readToTheEnd opens a numbered page in an app of its own, and waits until the library has the place.
func (w *world) readToTheEnd(name string) *app {
	url := w.numbered(name)
	a := w.app(80, 24, ui.Options{Pane: "fetch", Input: url})
	a.see(name + " line 0.")
	a.press("G")
	a.see(name + " line 199.")
	eventually(w.t, func() error {
		if mark, _ := a.engine.Library().Bookmarks.In(w.t.Context(), url); mark.Offset == 0 {
			return fmt.Errorf("the place in %s is not saved", url)
		}
		return nil
	})
	return a
}

func TestAPageGets21RowsOf24AndZoomGivesItMore(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.SetHits(fake.Hit{Title: "Log", URL: w.numbered("log")})
	a := w.app(80, 24, ui.Options{Input: "zebra"})
	a.see("1 result")
	a.press("enter")
	a.see("log line 0.", "log line 20.")
	a.press("z")
	a.see("log line 0.", "log line 21.", "zoom out")
	a.resize(160, 45)
	a.see("log line 42.")
	a.lose("1 result")
	a.press("z")
	a.see("1 result")
	a.resize(80, 24)
	a.press("f4", "enter")
	a.see("You read this", "log line 0.", "log line 20.")
}

func TestAnAnswerZoomsToo(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	var steps strings.Builder
	for n := 1; n <= 40; n++ {
		fmt.Fprintf(&steps, "- Step %d.\n", n)
	}
	backend.OnQuery("how", fake.CodexStream(fake.CodexAnswer("how", steps.String())...))
	a := w.app(120, 24, ui.Options{Pane: "codex", Input: "how"})
	a.see("Step 1.", "tokens")
	a.press("z")
	a.see("Step 22.", "zoom out")
	a.lose("F1 Search")
	a.sweep("Step 1.", "Step 21.")
	a.press("i")
	a.see("tokens", "F1 Search")
}

func TestAClickFindsItsLinkInEveryLayout(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	target := w.numbered("target")
	url := w.web.Site.Serve("/start", "text/markdown", "a | b\n-|-\nWords before [Z]("+target+") | after")
	w.web.SetHits(fake.Hit{Title: "Start", URL: url})
	backend.OnQuery("q", fake.CodexStream(fake.CodexAnswer("q", "So it is. ([a]("+target+"))")...))
	a := w.app(80, 24, ui.Options{Input: "q"})
	followAndReturn := func(link string) {
		t.Helper()
		a.click(link)
		a.see("target line 0.")
		a.press("esc")
	}
	a.see("1 result")
	a.press("enter")
	followAndReturn("Z │ after")
	a.press("z")
	followAndReturn("Z │ after")
	a.press("z")
	a.resize(160, 45)
	followAndReturn("Z │ after")
	a.press("f4")
	a.search("words before")
	a.see("You read this")
	followAndReturn("Z │ after")
	a.press("f3")
	a.search("q")
	a.see("Sources")
	followAndReturn("[1]")
}

func TestTheSwitcherReachesPagesAndCommandsFromAnywhere(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.succeed("fetch", w.numbered("earlier"))
	a := w.app(80, 24, ui.Options{Pane: "fetch", Input: w.numbered("open")})
	a.see("open line 0.")
	a.press("f5", "ctrl+k")
	a.sweep("Go to", "▌ open ", "recent ", "/earlier")
	a.search("earl")
	a.see("earlier line 0.", "2/2 open")
	a.press("ctrl+k", "enter")
	a.see("open line 0.")
	a.press("ctrl+k")
	a.typeText("close the p")
	a.see("▌ command  x ", "pages.close")
	a.press("enter")
	a.see("Closed", "earlier line 0.")
	a.press("ctrl+k")
	a.search("more results")
	a.see("That does nothing here", "on a search's results")
	a.press("ctrl+k")
	a.search("go to library")
	a.see("You and your agents")
}

func TestTwoAppsAtOnceBothKeepTheirPagesUntilTheLibraryIsCleared(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first, second := w.readToTheEnd("ebb"), w.readToTheEnd("flow")
	first.quit()
	second.quit()

	a := w.app(80, 24, ui.Options{})
	a.sweep("Open last time", "ebb ", "flow ", "2 open")
	a.click(" ebb ")
	a.see("ebb line 190.")
	a.quit()

	w.succeed("library", "clear", "--yes")
	a = w.app(80, 24, ui.Options{})
	a.search(w.numbered("ebb"))
	a.see("ebb line 0.")
	if left, err := a.engine.Library().Bookmarks.LeftOpen(t.Context(), 0); err != nil || len(left.Pages) > 1 {
		t.Errorf("after clearing, the library has %v, %v", left, err)
	}
}

func TestPagesAndResultsComeBackWithTheirSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(w.configPath(), `{"library":{"searchCacheMinutes":0}}`)
	w.web.SetHits(fake.Hit{Title: "Ebb", URL: w.numbered("ebb")}, fake.Hit{Title: "Flow", URL: w.numbered("flow")})
	term := w.terminal(80, 24, binary(t), "open", "zebra")
	useSession := func(name string) {
		term.press("F4")
		term.see(" page ")
		term.press("Down")
		term.command("library.new_session")
		term.see("Session name")
		term.submit(name)
		term.see("session: " + name)
		term.press("F1")
	}
	term.see("2 results")
	term.press("Enter")
	term.see("ebb line 0.")
	term.press("C-o", "j", "Enter")
	term.see("flow line 0.", "2/2 open")
	useSession("moon")
	term.see("Recent searches")
	term.lose("2 open", "2 results")
	term.submit(w.numbered("crater"))
	term.see("crater line 0.")
	useSession("general")
	term.see("2 results", "› zebra", "2 open")
	term.lose("crater")
	term.quit()

	term = w.terminal(80, 24, binary(t))
	term.see("Open last time", "2 open", "2 results")
	term.press("Enter")
	term.see("flow line 0.", "2/2 open")
	term.press("C-o")
	term.see("2 results", "› zebra")
	if asked := w.web.Service("searxng").Requests(); len(asked) != 1 {
		t.Errorf("the provider was asked %d times", len(asked))
	}
}

func TestWithHistoryOffNothingIsOfferedOrRememberedForLater(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.readToTheEnd("ebb").quit()
	url := w.numbered("flow")
	w.succeed("fetch", url)
	w.write(w.configPath(), `{"library":{"history":false}}`)
	term := w.terminal(80, 24, binary(t))
	term.see("What do you want to know?")
	term.submit(url)
	term.see("flow line 0.")
	term.press("G")
	term.see("flow line 199.")
	term.quit()

	w.write(w.configPath(), `{}`)
	a := w.app(80, 24, ui.Options{})
	a.see("Open last time", "ebb ")
	a.lose("flow")
	a.search(url)
	a.see("flow line 0.")
}

func TestMoreResultsComeWithMOrPastTheLast(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var hits []fake.Hit
	for n := 1; n <= 12; n++ {
		hits = append(hits, fake.Hit{Title: fmt.Sprint("Harbour ", n), URL: fmt.Sprint(w.web.Site.URL, "/harbours/", n)})
	}
	w.web.SetHits(hits...)
	a := w.app(80, 24, ui.Options{Input: "harbours"})
	a.see("5 results", "127.0.0.1/harbours/1", "m more")
	a.press("m")
	a.see("10 results", "▌ Harbour 6")
	a.press("G", "j")
	a.see("12 results", "▌ Harbour 11")
	a.press("m")
	a.see("no more results")
	if visits := w.web.Site.Visits(); len(visits) > 0 {
		t.Errorf("fetched unasked: %v", visits)
	}
}

func TestBestPassagesOpenInPlaceAndALibraryHitOpensAtItsMatch(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	page := func(name, fact string) fake.Hit {
		text := "# " + name + "\n\n" + manual(8) + "\n\n## Neaps\n\n" + fact + "\n\n## After " + name + "\n\n" + manual(3) +
			"\n\nA neap tide ends the " + name + "."
		return fake.Hit{Title: name, URL: w.web.Site.Serve("/"+name, "text/markdown", text)}
	}
	w.web.SetHits(page("Almanac", "A neap tide is the weakest."), fake.Hit{Title: "Gone", URL: w.web.Site.URL + "/gone"},
		page("Atlas", "A neap tide is weakest at the quarter moon."))
	a := w.app(100, 60, ui.Options{Input: "weakest neap tide"})
	a.see("3 results")
	a.press("R")
	a.see("Private addresses", "/Almanac", "Press R")
	if visits := w.web.Site.Visits(); len(visits) > 0 {
		t.Errorf("private results were read unchosen: %v", visits)
	}
	a.press("R")
	a.see("Best passages", "Almanac › Neaps", "Atlas › Neaps", "is the weakest.", "quarter moon", "Not read", "/gone")
	a.press("1", "enter")
	a.see("▌A neap tide is", "After A")
	a.press("esc")
	a.see("Best passages")

	a.press("f4")
	a.search("atlas weakest")
	a.see("You read this", "▌A neap tide is weakest")
	a.press("g")
	a.see("word1.")
}

func TestThePreviewShowsAStoredPageAndReadingAheadStoresTheTopOnes(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var hits []fake.Hit
	for _, name := range []string{"one", "two", "three", "four"} {
		hits = append(hits, fake.Hit{Title: name, URL: w.numbered(name), Snippet: "snippet " + name})
	}
	w.web.SetHits(hits...)
	w.succeed("fetch", hits[1].URL)
	a := w.app(160, 45, ui.Options{Input: "zebra"})
	a.see("Preview", "✓ read")
	a.press("j")
	a.see("From your library", "two line 0.")
	if visits := w.web.Site.Visits(); len(visits) != 1 {
		t.Errorf("fetched unasked: %v", visits)
	}

	w.write(w.configPath(), `{"readAhead":true,"allowHosts":["127.0.0.1"]}`)
	a.press("r")
	a.see("From your library", "one line 0.")
	a.press("j", "j")
	a.see("three line 0.")
	a.press("j")
	a.see("Preview")
	if read := strings.Count(a.screen(), "✓ read"); read != 1 {
		t.Errorf("%d results are marked as read", read)
	}
}

func TestYesterdaysSearchOfflineIsMarkedAsAnOldCopy(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(w.configPath(), `{"auto":{"search":["searxng"]},"library":{"searchCacheMinutes":0}}`)
	instance := httptest.NewServer(http.HandlerFunc(w.web.Service("searxng").ServeHTTP))
	w.setenv("FORAGE_SEARXNG_URL=" + instance.URL)
	w.succeed("search", "tides")
	instance.Close()
	a := w.app(80, 24, ui.Options{Input: "tides"})
	a.see("5 results", "searxng ! old copy")
	a.lose("✓")
}

func TestRemappedKeysWorkAndHelpFollows(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(w.configPath(), `{"keymap":{"pages.zoom":"Z","app.library":["f8"],"pages.close":"t","pages.nxt":"m"}}`)
	term := w.terminal(80, 24, binary(t))
	term.see("F5 Settings", "F8 Library", `"pages.nxt"`)
	term.submit(w.numbered("log"))
	term.see("log line 20.")
	term.press("z", "?")
	term.see("Get around", "F8 ")
	term.press("q")
	term.see("log line 20.", "F5 Settings")
	term.press("Z")
	term.see("log line 21.", "Z zoom out")
	term.press("F8")
	term.see("You and your agents")
}

func TestEveryWrongKeymapEntryIsReportedInANarrowWindow(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(w.configPath(),
		`{"keymap":{"pages.close":"t","page.full":"t","pages.nxt":"m","pages.zoom":"ctrl+banana","reader.find":"x+y"}}`)
	w.app(80, 24, ui.Options{}).see(`"pages.nxt"`, "banana", `"x+y"`, "usual keys.")
}

func TestTheSwitcherTakesASymbolAnAddressOrWords(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	filler := strings.Repeat("<p>Other matters.", 60)
	w.succeed("library", "keep", w.web.Site.Serve("/docs/", "text/html",
		"<h1>Sea</h1>"+filler+`<dl><dt id="sea.turn_tide">sea.turn_tide(port)<dd>Turns the tide.</dl>`+filler))
	a := w.app(80, 24, ui.Options{})
	a.press("ctrl+k")
	a.typeText("turn_t")
	a.see("▌ symbol   sea.turn_tide")
	a.press("enter")
	a.see("Turns the tide.", "p pin definition")
	a.press("ctrl+k")
	a.search(w.numbered("log"))
	a.see("log line 0.")
	a.press("ctrl+k")
	a.typeText("turn_t")
	a.see("▌ symbol")
	a.press("enter")
	a.see("Turns the tide.")
	a.press("ctrl+o")
	a.see("log line 0.")
	a.press("ctrl+k")
	a.typeText("split")
	a.see("▌ command ", "pages.side_by_side")
	a.search(" zzz")
	a.see("results")
}
