package teatest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/teatest/fake"
	"forage/ui"
)

func serveFolder(t *testing.T, folder string) string {
	need(t, folder)
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	t.Cleanup(server.Close)
	return server.URL
}

// click presses the left button on the first place where a text shows.
func (a *app) click(text string) {
	a.t.Helper()
	a.see(text)
	for y, line := range strings.Split(a.screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			a.send(tea.MouseMsg{X: ansi.StringWidth(before), Y: y, Button: tea.MouseButtonLeft, Action: tea.MouseActionPress})
			return
		}
	}
}

func TestEveryConflictInTheLockTableIsUnderItsMode(t *testing.T) {
	t.Parallel()
	url := serveFolder(t, postgresManual) + "/explicit-locking.html#TABLE-LOCK-COMPATIBILITY"
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		a := newWorld(t).app(size[0], size[1], ui.Options{Pane: "fetch", Input: url})
		a.see("Conflicting Lock Modes", "Existing Lock Mode")
		a.seeLockTable()
	}
}

func (a *app) seeLockTable() {
	// Each line of the grid adds to its cells, as far as the rule under the header.
	var headers [9]string
	conflicts, inBody := map[string]int{}, false
	for line := range strings.Lines(a.screen()) {
		if inside, framed := strings.CutPrefix(line, "│"); framed {
			line = strings.TrimSuffix(inside, "│\n")
		}
		cells := strings.Split(line, "│")
		inBody = inBody || strings.Contains(line, "┼")
		if len(cells) != len(headers) {
			continue
		}
		for i, cell := range cells {
			cell = strings.TrimSpace(cell)
			if !inBody {
				headers[i] = strings.TrimSpace(headers[i] + " " + cell)
			} else if cell == "X" {
				conflicts[headers[i]]++
			}
		}
	}
	for mode, want := range map[string]int{
		"ACCESS SHARE": 1, "ROW EXCL.": 4, "SHARE UPDATE EXCL.": 5, "EXCL.": 7, "ACCESS EXCL.": 8,
	} {
		if conflicts[mode] != want {
			a.t.Fatalf("the column %s has %d conflicts, want %d:\n%s", mode, conflicts[mode], want, a.screen())
		}
	}
}

func TestAManualsTermIsFoundInTheOutlineAndItsCodeRunsInPython(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	a := newWorld(t).app(80, 24, ui.Options{Pane: "fetch", Input: serveFolder(t, pythonLibrary) + "/asyncio-task.html"})
	a.see("Coroutines and Tasks")
	a.press("t")
	a.typeText("wait_for")
	a.see("1 of 1")
	a.press("enter")
	a.see("asyncio.wait_for(aw, timeout)", "\n     Wait for the aw awaitable")
	a.press("g", "c")
	a.see("Code, 10 lines")
	a.press("ctrl+k")
	a.typeText("pipe to a")
	a.see("pipe to a command")
	a.press("enter")
	a.see("Pipe the code")
	a.typeText("python3 | tr a-z A-Z")
	a.press("enter")
	a.see("HELLO", "WORLD", "Output of python3")
	a.press("esc")
	a.see(">>> import asyncio")
}

func TestAClickFollowsALinkAndAPinnedPassageStaysMarked(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Site.Serve("/other", "text/markdown", "The other page.")
	url := w.web.Site.Serve("/first", "text/markdown", "First fact.\n\nSecond fact.\n\nSee [the link](/other).")
	a := w.app(80, 24, ui.Options{Pane: "fetch", Input: url})
	a.click("the link")
	a.see("The other page.")
	a.press("esc")
	a.see("First fact.")
	a.press("v", "j", "p")
	a.see("┃Second fact.", " First fact.")
	a.quit()

	w.web.Site.Serve("/first", "text/markdown", "News.\n\nFirst fact.\n\nSecond fact.")
	a = w.app(160, 45, ui.Options{Pane: "fetch", Input: url})
	a.see("┃Second fact.")
	a.press("r")
	a.see("News.", "┃Second fact.", " First fact.")
}

func TestTheEditorAndATextBrowserGetTheTerminal(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	// The program shows its argument, or the file that it names, and adds what is typed to that file.
	program := filepath.Join(w.home, "program")
	w.write(program, "#!/bin/sh\ntest -t 0 && test -t 1 && echo \"got $1\"\ncat \"$1\" 2>/dev/null\nread -r line\n"+
		"if test -f \"$1\"; then echo \"$line\" >> \"$1\"; fi\n")
	if err := os.Chmod(program, 0o700); err != nil {
		t.Fatal(err)
	}
	w.setenv("VISUAL=", "EDITOR="+program, "BROWSER="+program, "TMPDIR="+w.dir)
	url := w.web.Site.Serve("/page", "text/markdown", "Some prose.\n\n```python\nprint(42)\n```")
	term := w.terminal(100, 24, binary(t), "open", url)
	term.see("Some prose.")

	term.press("o")
	term.see("got " + url)
	term.press("Enter")
	term.see("Some prose.", "Opened in the browser.")
	term.seeModes(appModes)

	term.press("c", "M-e")
	term.see(".py", "print(42)")
	term.press("mine", "Enter")
	term.see("Some prose.", "Your changes are in")
	term.seeModes(appModes)
	kept, _ := filepath.Glob(filepath.Join(w.dir, "forage-*.py"))
	if len(kept) != 1 || w.read(kept[0]) != "print(42)\nmine\n" {
		t.Fatalf("want one file with the code and the change, got %q", kept)
	}
}

func TestABestPassageIsPinnedAsAQuoteOfItsOwnPage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	url := w.web.Site.Serve("/almanac", "text/markdown", "# Almanac\n\n## Neaps\n\nA neap tide is the weakest.")
	w.web.SetHits(fake.Hit{Title: "Almanac", URL: url})
	a := w.app(100, 40, ui.Options{Input: "weakest neap tide"})
	a.see("1 result")
	a.press("R")
	a.see("Private addresses")
	a.press("R")
	a.see("Almanac › Neaps", "Matched by words")
	a.press("tab", "v", "p")
	a.see("Pinned the passage")
	contains(t, w.succeed("library", "export", "general"), "> A neap tide is the weakest.", "[Neaps]("+url+"#neaps)")
}
