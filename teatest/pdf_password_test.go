package teatest

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// lockedPDF says that the tide turns. Its passwords are "user" and "owner".
const lockedPDF = "../providers/internal/pdf/testdata/locked-aes-256.pdf"

func TestTheAppAsksForAPasswordAndStoresNothing(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	url := w.public(w.web.Site.Serve("/tides.pdf", "application/pdf", w.read(lockedPDF)))
	w.write(w.configPath(), `{"auto":{"fetch":["direct","jina"]}}`)
	term := w.shell(binary(t) + " open " + url + thenReport)
	term.see("This PDF needs a password")
	term.typeText("x?q")
	term.see("•••")
	term.press("Enter")
	term.see("That password is wrong")
	term.press("user", "Enter")
	term.see("The tide turns")
	term.press("p")
	term.see("Not kept", "has a password")
	term.press("C-c")
	term.seeRestored()

	contains(t, w.tool("fetch", fetchOf(url)).text(), "only a person")
	excludes(t, w.succeed("library", "list"), "Tide")
	w.wantHostedFetches()
}

func TestFetchAsksForAPasswordOnTheTerminal(t *testing.T) {
	t.Parallel()
	need(t, "setsid")
	w := newWorld(t)
	w.write(filepath.Join(w.dir, "locked.pdf"), w.read(lockedPDF))
	term := w.shell(binary(t) + " fetch - <locked.pdf | cat")
	term.see("needs a password")
	term.press("sesame", "Enter")
	term.see("That password is wrong")
	term.press("owner", "Enter")
	term.see("The tide turns")
	excludes(t, term.screen(), "sesame", "owner")

	detached := exec.Command("setsid", "--wait", binary(t), "fetch", "locked.pdf")
	detached.Env, detached.Dir = w.env, w.dir
	said, _ := detached.CombinedOutput()
	contains(t, string(said), "no terminal to ask on")
}
