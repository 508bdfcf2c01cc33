package teatest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// shell is an interactive shell with forage started in it, so that the terminal outlives forage.
func (w *world) shell(line string) *terminal {
	w.setenv("PS1=ready> ", "HISTFILE=/dev/null")
	term := w.terminal(80, 24, "bash", "--norc", "--noprofile")
	term.see("ready>")
	term.typeText(line)
	term.press("Enter")
	return term
}

func (term *terminal) modes() string {
	return strings.TrimSpace(term.tmux("display", "-p", "alt=#{alternate_on} mouse=#{mouse_any_flag} cursor=#{cursor_flag}"))
}

func (term *terminal) seeModes(want string) {
	term.t.Helper()
	eventually(term.t, func() error { return lacking(term.modes(), want) })
}

const (
	appModes   = "alt=1 mouse=1 cursor=0"
	shellModes = "alt=0 mouse=0 cursor=1"
)

// seeRestored runs a command in the shell to show that line editing and echo are back.
func (term *terminal) seeRestored() {
	term.t.Helper()
	term.seeModes(shellModes)
	term.see("ended")
	contains(term.t, term.screen(), "icanon on")
}

const thenReport = `; stty -a | grep -q ' icanon' && echo "icanon" on; echo end"ed"`

func TestTheTerminalIsRestored(t *testing.T) {
	for name, end := range map[string]func(*terminal){
		"after ctrl+c": func(term *terminal) { term.press("C-c") },
		"after SIGTERM": func(term *terminal) {
			child, err := exec.Command("pgrep", "-P", strconv.Itoa(term.panePID())).Output()
			pid, _ := strconv.Atoi(strings.TrimSpace(string(child)))
			if err != nil || pid == 0 || syscall.Kill(pid, syscall.SIGTERM) != nil {
				term.t.Fatalf("no child to end: %q, %v", child, err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			term := newWorld(t).shell(binary(t) + thenReport)
			term.see("F1 Search")
			term.seeModes(appModes)
			end(term)
			term.seeRestored()
		})
	}
}

func TestSuspendAndResume(t *testing.T) {
	term := newWorld(t).shell(binary(t) + " open tides")
	term.see("5 results")
	term.press("C-z")
	term.seeModes(shellModes)
	term.see("Stopped")
	term.press("fg", "Enter")
	term.see("5 results")
	term.seeModes(appModes)
	term.press("q")
	term.seeModes(shellModes)
}

func TestCommandsRenderOnATerminal(t *testing.T) {
	w := newWorld(t)
	term := w.shell(fmt.Sprintf("clear; %s fetch %s", binary(t), w.web.Site.Serve("/page", "text/markdown", "Some **bold** text and [a link](https://example.org/next).")))
	term.see("Some bold text and a link[1].", "[1] https://example.org/next")
}

// A process that never wakes uses no CPU, and Linux counts the times that each thread did.
func TestAnIdleAppDoesNotWake(t *testing.T) {
	if raceEnabled {
		t.Skip("the race detector has a thread of its own that wakes")
	}
	t.Parallel()
	need(t, "/proc/self/task")
	term := newWorld(t).terminal(80, 24, binary(t), "open", "tides")
	term.see("5 results")
	term.press("Enter")
	term.see("High water at harbour 1", "n next")
	threads := fmt.Sprintf("/proc/%d/task/*/status", term.panePID())
	wakes := func() (total int) {
		files, _ := filepath.Glob(threads)
		for _, file := range files {
			status, _ := os.ReadFile(file)
			_, rest, _ := strings.Cut(string(status), "\nvoluntary_ctxt_switches:")
			var count int
			_, _ = fmt.Sscan(rest, &count)
			total += count
		}
		return total
	}
	// One quiet spell is enough, as work may still be ending; so it must outlast any plausible ticker.
	const quiet = 12 * time.Second
	eventually(t, func() error {
		before := wakes()
		for end := time.Now().Add(quiet); time.Now().Before(end) && wakes() == before; {
			time.Sleep(100 * time.Millisecond)
		}
		if woke := wakes() - before; woke > 0 || before == 0 {
			return fmt.Errorf("it woke %d times within %v", woke, quiet)
		}
		return nil
	})
	term.press("Escape")
	term.see("5 results")
}
