package teatest

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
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
	return strings.TrimSpace(term.tmux("display", "-p",
		"alt=#{alternate_on} mouse=#{mouse_any_flag} cursor=#{cursor_flag}"))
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
	term := w.shell(fmt.Sprintf("clear; %s fetch %s", binary(t),
		w.web.Site.Serve("/page", "text/markdown", "Some **bold** text and [a link](https://example.org/next).")))
	term.see("Some bold text and a link[1].", "[1] https://example.org/next")
}
