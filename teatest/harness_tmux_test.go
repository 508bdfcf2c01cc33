package teatest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// terminal is a real terminal: one window of a tmux server that the test started.
type terminal struct {
	t      testing.TB
	socket string
	env    []string
}

// terminal runs a program, given as its path and arguments, in this world.
func (w *world) terminal(width, height int, command ...string) *terminal {
	w.t.Helper()
	need(w.t, "tmux")
	// A socket's path must be short, and a test's folder has the test's name in it.
	dir, err := os.MkdirTemp(buildDir, "")
	if err != nil {
		w.t.Fatal(err)
	}
	w.started = true
	term := &terminal{t: w.t, socket: filepath.Join(dir, "s"), env: w.env}
	term.tmux(append([]string{
		"new-session", "-d", "-c", w.dir, "-x", strconv.Itoa(width), "-y", strconv.Itoa(height), "env",
	}, command...)...)
	w.t.Cleanup(func() {
		pid := term.panePID()
		_ = exec.Command("tmux", "-S", term.socket, "kill-server").Run()
		awaitExit(w.t, pid) // or it might still be writing to the home that is about to be deleted
	})
	return term
}

func (term *terminal) tmux(args ...string) string {
	term.t.Helper()
	command := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", term.socket}, args...)...)
	command.Env = term.env
	out, err := command.CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %q: %v\n%s", args, err, out)
	}
	return string(out)
}

// panePID is the program's process id, or 0 once it has ended.
func (term *terminal) panePID() int {
	out, _ := exec.Command("tmux", "-S", term.socket, "display", "-p", "#{pane_pid}").Output()
	pid, _ := strconv.Atoi(strings.TrimSpace(string(out)))
	return pid
}

func awaitExit(t testing.TB, pid int) {
	eventually(t, func() error {
		state, err := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		if pid == 0 || err != nil || strings.HasPrefix(strings.TrimSpace(string(state)), "Z") {
			return nil
		}
		return fmt.Errorf("process %d is still running", pid)
	})
}

// press sends keys by tmux's names: "Enter", "Escape", "F2", "C-o", "j".
func (term *terminal) press(keys ...string) { term.tmux(append([]string{"send-keys"}, keys...)...) }

func (term *terminal) typeText(text string) { term.tmux("send-keys", "-l", "--", text) }

func (term *terminal) screen() string { return term.tmux("capture-pane", "-p") }

func (term *terminal) see(texts ...string) {
	term.t.Helper()
	eventually(term.t, func() error { return lacking(term.screen(), texts...) })
}

func (term *terminal) lose(texts ...string) {
	term.t.Helper()
	eventually(term.t, func() error { return holding(term.screen(), texts...) })
}

// command runs what the switcher finds first for some words.
func (term *terminal) command(words string) {
	term.press("C-k")
	term.submit(words)
}
