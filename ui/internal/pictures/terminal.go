package pictures

import (
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
)

// Terminal knows how the screen can show pictures. Until it is attached to one, that is in half blocks.
type Terminal struct {
	out    io.Writer
	getenv func(string) string
	// graphics says that the terminal has named itself as one with placeholders.
	graphics atomic.Bool
	// awaited is set while the terminal's name is still to come, and reply is as much of it as has.
	awaited bool
	reply   string

	// mu keeps the chunks of one picture together, and guards the ids.
	mu             sync.Mutex
	held           map[int]bool
	highByte, turn int
}

// Attach names the screen and its environment.
func (t *Terminal) Attach(out io.Writer, getenv func(string) string) {
	// Two apps in one tmux share the terminal's ids.
	t.out, t.getenv, t.held, t.highByte = out, getenv, map[int]bool{}, 1+os.Getpid()%127
}

func (t *Terminal) inTmux() bool { return t.out != nil && t.getenv("TMUX") != "" }

// Ask has a terminal that may be kitty or Ghostty say its name and version. Nothing waits for the reply,
// which comes among the keys.
func (t *Terminal) Ask() tea.Cmd {
	if t.out == nil || t.inTmux() {
		return nil
	}
	names := t.getenv("TERM") + t.getenv("TERM_PROGRAM")
	t.awaited = strings.Contains(names, "kitty") || strings.Contains(names, "ghostty") || t.getenv("KITTY_PID") != ""
	if !t.awaited {
		return nil
	}
	return func() tea.Msg {
		_, _ = io.WriteString(t.out, ansi.RequestNameVersion)
		return nil
	}
}

// TakeReply reports whether a key is really a part of the reply to Ask.
func (t *Terminal) TakeReply(key tea.KeyMsg) (cmd tea.Cmd, taken bool) {
	const start, end, longest = "alt+P>|", `alt+\`, 100
	if !t.awaited {
		return nil, false
	}
	t.reply += key.String()
	name, started := strings.CutPrefix(t.reply, start)
	if !started && !strings.HasPrefix(start, t.reply) || !strings.HasPrefix(t.reply, "alt+P") || len(name) > longest {
		t.reply = ""
		return nil, false
	}
	if name, ended := strings.CutSuffix(name, end); ended {
		t.awaited = false
		t.graphics.Store(hasPlaceholders(name))
		return pane.Send(RedrawMsg{}), true
	}
	return nil, true
}

// hasPlaceholders takes a terminal's own name, such as "kitty(0.41.1)".
func hasPlaceholders(name string) bool {
	var major, minor int
	if _, err := fmt.Sscanf(name, "kitty(%d.%d", &major, &minor); err == nil {
		return major > 0 || minor >= 28
	}
	return strings.HasPrefix(name, "ghostty")
}

// tmuxHasPlaceholders asks tmux, which has asked the terminal. Before 3.3 it has no option, and passes everything.
func tmuxHasPlaceholders(pane string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	const format = "#{allow-passthrough}|#{client_termtype}"
	ask := exec.CommandContext(ctx, "tmux", "display-message", "-p", "-t", pane, format)
	ask.WaitDelay = time.Second
	answer, err := ask.Output()
	passthrough, name, _ := strings.Cut(string(answer), "|")
	return err == nil && passthrough != "0" && passthrough != "off" && hasPlaceholders(name)
}

// canvas may run tmux, so it is not for the update loop.
func (t *Terminal) canvas() canvas {
	// tmux is asked each time, since another terminal may have attached to it.
	if !t.graphics.Load() && (!t.inTmux() || !tmuxHasPlaceholders(t.getenv("TMUX_PANE"))) {
		return blocks{lipgloss.ColorProfile(), theme.Dark()}
	}
	cell := cellSize()
	if cell.X == 0 || cell.Y == 0 {
		cell = image.Pt(10, 20)
	}
	return placeholders{t, cell}
}
