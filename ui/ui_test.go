package ui

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/creack/pty"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/pane"
)

// faulty is a pane with a bug in its update loop, or in its background work.
type faulty struct {
	pane.Pane
	where string
}

func (f faulty) Show() tea.Cmd {
	if f.where == "update" {
		panic("the bug")
	}
	return new(pane.Task).Start(func(context.Context, func(tea.Msg)) tea.Msg { panic("the bug") })
}

func TestThePanicOfAPaneLeavesTheTerminalRestored(t *testing.T) {
	if where := os.Getenv("PANIC_IN"); where != "" {
		a := New(engine.New(settings.Env{}), Options{})
		a.panes[0] = faulty{a.panes[0], where}
		fmt.Println(a.runProgram(t.Context(), ""))
		return
	}
	for _, where := range []string{"update", "task"} {
		self := exec.Command(os.Args[0], "-test.run", t.Name())
		self.Env = []string{"PANIC_IN=" + where, "HOME=" + t.TempDir(), "TERM=screen"}
		terminal, err := pty.StartWithSize(self, &pty.Winsize{Rows: 24, Cols: 80})
		if err != nil {
			t.Fatal(err)
		}
		raw, _ := io.ReadAll(terminal)
		_, _ = terminal.Close(), self.Wait()
		out := string(raw)
		// The alternate screen, mouse reports and the hidden cursor.
		for on, off := range map[string]string{
			"\x1b[?1049h": "\x1b[?1049l", "\x1b[?1002h": "\x1b[?1002l", "\x1b[?25l": "\x1b[?25h",
		} {
			if at := strings.LastIndex(out, on); at < 0 || !strings.Contains(out[at:], off) {
				t.Errorf("%s: %q was not undone in %q", where, on, out)
			}
		}
		// Only a terminal that is out of raw mode turns our newline into CRLF.
		if !strings.Contains(out, "Please report the trace above.\r\n") {
			t.Errorf("%s: got %q", where, out)
		}
	}
}
