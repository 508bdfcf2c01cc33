package reader

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/atotto/clipboard"
	"github.com/aymanbagabas/go-osc52/v2"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/pkg/browser"
	"golang.org/x/term"

	"forage/providers/clean"
	"forage/ui/internal/pane"
)

// A browser's output would land on our screen.
func init() { browser.Stdout, browser.Stderr = nil, nil }

// terminal gives the screen, if there is one. Without it no person is there, and their clipboard is left alone.
var terminal = func() (io.Writer, bool) { return os.Stdout, term.IsTerminal(int(os.Stdout.Fd())) }

var localClipboard = clipboard.WriteAll

// Copy puts text on the clipboard, both the terminal's, which works over SSH, and this computer's.
// The notice names it by what, as in "the link".
func Copy(text, what string) tea.Cmd {
	return func() tea.Msg {
		if screen, found := terminal(); found {
			// One write, so that it cannot land inside a frame.
			_, err := io.WriteString(screen, clipboardRequest(clean.Text(text)))
			if local := localClipboard(clean.Text(text)); err != nil && local != nil {
				return pane.Failure(fmt.Errorf("Not copied: %w", err))
			}
		}
		return pane.NoticeMsg{Text: "Copied " + what + "."}
	}
}

// clipboardRequest is OSC 52. tmux honours the bare or the wrapped form, depending on its settings.
func clipboardRequest(text string) string {
	request := osc52.New(text)
	switch {
	case os.Getenv("TMUX") != "":
		return request.String() + request.Tmux().String()
	case os.Getenv("STY") != "":
		return request.Screen().String()
	}
	return request.String()
}

// Browse opens a web address with the program that BROWSER names, else the system's browser.
func Browse(address string) tea.Cmd {
	// A launcher fails at once, but a browser runs until it is closed.
	const startUp = time.Second
	return func() tea.Msg {
		if !isWeb(address) {
			return pane.Failure(errors.New("Only an http or https address opens in the browser."))
		}
		ended := make(chan error, 1)
		go func() { ended <- launch(address) }()
		select {
		case err := <-ended:
			if err != nil {
				return pane.Failure(fmt.Errorf("No browser opened. Set BROWSER, or press y to copy the address: %w", err))
			}
		case <-time.After(startUp):
		}
		return pane.NoticeMsg{Text: "Opened in the browser."}
	}
}

// launch tries each command in BROWSER, with the address in place of %s or else last. No shell is involved.
func launch(address string) (err error) {
	for _, command := range filepath.SplitList(os.Getenv("BROWSER")) {
		words := strings.Fields(command)
		if len(words) == 0 {
			continue
		}
		if _, missing := exec.LookPath(command); missing == nil {
			words = []string{command} // a path with spaces
		}
		var args []string
		for _, word := range words[1:] {
			args = append(args, strings.ReplaceAll(strings.Trim(word, `"'`), "%s", address))
		}
		if !strings.Contains(command, "%s") {
			args = append(args, address)
		}
		if err = exec.Command(words[0], args...).Run(); err == nil {
			return nil
		}
	}
	if err != nil {
		return err
	}
	return browser.OpenURL(address)
}
