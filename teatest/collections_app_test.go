package teatest

import (
	"testing"

	"forage/ui"
)

func TestSiteIsKeptFromAPageThenBrowsedSearchedAndDroppedOffline(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startHandbook(t)
	site.held.Store(true)
	a := w.app(110, 24, ui.Options{Pane: "fetch", Input: site.root})
	a.see("running a harbour")
	a.press("S")
	a.see("Keep offline all under › " + site.root)
	a.press("enter")
	a.see("5 pages · 2 to go", "running a harbour")

	a.press("f4", "tab", "[")
	a.see("Kept offline", "handbook")
	a.runAction("library.stop_update")
	a.see("unfinished")
	site.held.Store(false)
	a.press("r")
	a.see("handbook has 7 pages")
	site.Close()

	a.resize(80, 24)
	a.press("enter")
	a.see("handbook: 7 pages", "locks.html")
	a.press("enter")
	a.see("running a harbour")
	a.press("tab", "enter")
	a.see(backsOut)

	a.press("esc", "esc")
	a.see("handbook: 7 pages")
	a.press("/")
	a.typeText("dedlock")
	a.see("1 match for “deadlocks” in handbook", "handbook · Deadlocks")
	a.sweep("Locks")
	a.press("esc", "esc", "esc")
	a.see("Kept offline")
	a.press("D")
	a.see("Drop the collection")
	a.press("y")
	a.see("No collections yet")
}

func TestSearchThatCannotReachTheWebShowsTheLibrarysMatches(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startHandbook(t)
	w.succeed("library", "keep", site.root)
	site.Close()
	w.write(w.configPath(), `{"auto":{"search":["tavily"]}}`)
	w.setenv("FORAGE_TAVILY_URL=" + site.URL)
	a := w.app(80, 24, ui.Options{Input: "deadlock"})
	a.see("matches from your library", "Locks", "tavily ✗")
	a.press("enter")
	a.see(backsOut)
}

func TestRefusedUpdateIsExplainedAcceptedAndUndoneInTheApp(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startHandbook(t)
	w.succeed("library", "keep", site.root)
	site.closed.Store(true)
	a := w.app(80, 24, ui.Options{Pane: "library"})
	a.press("tab", "[")
	a.see("Kept offline", "handbook")
	a.press("r")
	a.see("not updated", "outage")
	a.runAction("library.details")
	a.see("5 of 7 pages")
	a.press("esc")
	a.runAction("library.accept_update")
	a.see("Replace the pages")
	a.press("y")
	a.see("5 changed")
	eventually(t, func() error {
		a.press("?")
		defer a.press("esc")
		return lacking(a.screen(), "undo the update")
	})
	a.press("U")
	a.see("handbook is as it was")
	contains(t, w.succeed("fetch", site.root+"4"), "a crane")
}
