package reader

import (
	"fmt"
	"io"
	"os"

	"github.com/atotto/clipboard"
	"github.com/aymanbagabas/go-osc52/v2"
	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"

	"forage/providers/clean"
	"forage/ui/internal/pane"
)

// terminal returns the screen, if there is one. Without one the clipboard is left alone.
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
