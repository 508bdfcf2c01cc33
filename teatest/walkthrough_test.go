package teatest

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"forage/teatest/fake"
)

// inEachLook runs a walk-through in the smallest usual terminal and in a wide one, with either theme.
func inEachLook(t *testing.T, walk func(t *testing.T, w *world, start func() *terminal, wide bool)) {
	for theme, size := range map[string][2]int{"dark": {80, 24}, "light": {160, 45}} {
		t.Run(fmt.Sprintf("%s %dx%d", theme, size[0], size[1]), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.write(w.configPath(), fmt.Sprintf(`{"theme":%q,"library":{"pageCacheMinutes":0}}`, theme))
			walk(t, w, func() *terminal {
				term := w.terminal(size[0], size[1], binary(t))
				term.see("F1 Search")
				return term
			}, size[0] >= 140)
		})
	}
}

func (term *terminal) quit() {
	pid := term.panePID()
	term.press("C-c")
	awaitExit(term.t, pid)
}

func TestCompareThreeAsyncioPagesAndPasteACodeBlockIntoPython(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	docs := serveFolder(t, pythonLibrary)
	inEachLook(t, func(t *testing.T, w *world, start func() *terminal, wide bool) {
		w.web.SetHits(
			fake.Hit{Title: "Tasks", URL: docs + "/asyncio-task.html"},
			fake.Hit{Title: "Runners", URL: docs + "/asyncio-runner.html"},
			fake.Hit{Title: "Overview", URL: docs + "/asyncio.html"},
		)
		term := start()
		term.tmux("set", "-g", "set-clipboard", "on")
		term.submit("asyncio run")
		term.see("3 results", "/asyncio-runner.html")
		for range 2 {
			term.command("open in the background")
			term.press("j")
		}
		term.press("Enter")
		term.see("3/3 open", "Hello World!")
		term.press(".")
		term.see("─ Coroutines and Tasks", "1/3 open")
		term.press(".")
		term.see("─ Runners", "2/3 open")
		if wide {
			term.command("side by side")
			term.see("─ Coroutines and Tasks", "─ Runners")
			term.command("one page at a time")
			term.lose("─ Coroutines and Tasks")
		}

		term.press("C-k")
		term.submit("asynchronous")
		term.see("3/3 open", "Hello World!")
		term.press("g", "c")
		term.see("asyncio.run(main())")
		term.press("y")
		term.see("Copied")
		eventually(t, func() error { return lacking(term.tmux("list-buffers"), "import asyncio") })
		python := exec.Command("python3", "-I", "-")
		python.Stdin = strings.NewReader(term.tmux("show-buffer"))
		out, _ := python.CombinedOutput()
		contains(t, string(out), "Hello ...\n... World!\n")
	})
}

func TestQuitStartAgainAndCarryOn(t *testing.T) {
	t.Parallel()
	inEachLook(t, func(t *testing.T, w *world, start func() *terminal, _ bool) {
		w.web.SetHits(
			fake.Hit{Title: "First", URL: w.web.Site.Serve("/first", "text/markdown", "# First\n\n"+manual(30))},
			fake.Hit{Title: "Second", URL: w.web.Site.Serve("/second", "text/markdown", "# Second\n\n"+manual(20))},
		)
		term := start()
		term.submit("word12")
		term.see("2 results")
		term.press("Enter")
		term.see("word12.", "Passage 1 of")
		term.press("G")
		term.see("100%")
		term.press("Escape")
		term.see("2 results", "enter read")
		term.press("j", "Enter")
		term.see("─ Second", "word12.")
		term.quit()
		w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
		w.tool("fetch", fetchOf(w.web.Site.Serve("/found", "text/markdown", "# Found overnight\n\nText.")))
		w.web.Site.Serve("/first", "text/markdown",
			"# First\n\n"+strings.Repeat("News.\n\n", 90)+manual(30)+"\n\n## Added\n\n"+strings.Repeat("More.\n\n", 90))
		visits := len(w.web.Site.Visits())

		term = start()
		term.see("Open last time", "First │ Second", "2 pages", "2 results", "word12", "Read by your agent since",
			"Found overnight")
		term.press("Enter")
		term.see("─ Second", "word12.", "2/2 open")
		if fetched := w.web.Site.Visits()[visits:]; len(fetched) != 1 {
			t.Errorf("resuming fetched %v", fetched)
		}
		term.press(".")
		term.see("─ First", "word30.", "Back where you left it")
	})
}
