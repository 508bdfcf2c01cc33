package teatest

import (
	"os"
	"testing"
)

// TestScreenshot captures the app for docs/screenshot.sh, into the file that FORAGE_SCREENSHOT names.
func TestScreenshot(t *testing.T) {
	path := os.Getenv("FORAGE_SCREENSHOT")
	if path == "" {
		t.Skip("run docs/screenshot.sh")
	}
	w := newKeylessWorld(t)
	w.realWeb()
	w.setenv("COLORTERM=truecolor")
	term := w.terminal(132, 34, binary(t), "open", "asyncio timeout context manager")
	term.see("▌ Coroutines and Tasks")
	term.press("Enter")
	term.see("Passage 1 of", "asyncio.timeout(")
	w.write(path, term.tmux("capture-pane", "-p", "-e"))
}
