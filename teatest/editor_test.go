package teatest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// editNote opens a new note in the editor, from a forage that a shell started. It gives forage's process id.
func (w *world) editNote(shell string) (*terminal, int) {
	pidFile := filepath.Join(w.home, "pid")
	launcher := filepath.Join(w.home, "launch")
	w.write(launcher, "echo $$ > '"+pidFile+"'; exec '"+binary(w.t)+"' library")
	term := w.terminal(80, 24, "sh", "-c", shell, launcher)
	term.see("Nothing here yet")
	term.press("Tab", "P")
	term.see("Note ›")
	term.typeText("typed")
	term.press("M-e")
	pid, err := strconv.Atoi(strings.TrimSpace(w.read(pidFile)))
	if err != nil {
		w.t.Fatal(err)
	}
	return term, pid
}

func (w *world) wantOnlyNote(pid int, note string) {
	w.t.Helper()
	awaitExit(w.t, pid)
	listed := w.succeed("library", "list", "general", "--json")
	contains(w.t, listed, `"note":"`+note+`"`)
	if strings.Count(listed, "\n") != 1 {
		w.t.Errorf("want one note, got:\n%s", listed)
	}
	if left, _ := filepath.Glob(filepath.Join(w.tmp, "forage-*")); left != nil {
		w.t.Errorf("left behind: %q", left)
	}
}

// A closed terminal signals only its first process. Once that has ended, as a shell does, the editor is signalled too.
const (
	asFirstProcess = `exec sh "$0"`
	underAShell    = `sh "$0"; :`
)

func TestTextSavedInTheEditorSurvivesTheEndOfTheApp(t *testing.T) {
	t.Parallel()
	hangUp := func(term *terminal, _ int) { term.tmux("kill-server") }
	send := func(signals ...syscall.Signal) func(*terminal, int) {
		return func(_ *terminal, pid int) {
			for _, signal := range signals {
				_ = syscall.Kill(pid, signal)
			}
		}
	}
	const (
		failsAtHangUp = `trap 'exit 1' HUP; echo ready; read -r _ || exit 1`
		endsWell      = `trap 'exit 0' HUP; echo ready; read -r _; exit 0`
		// As one with a window of its own may. It ends when the test removes its script.
		staysOpen = `trap '' HUP INT TERM; echo ready; while [ -e "$0" ]; do sleep 0.1; done`
	)
	for name, row := range map[string]struct {
		shell, editor string
		end           func(*terminal, int)
	}{
		"hang-up, the editor fails":            {asFirstProcess, failsAtHangUp, hangUp},
		"hang-up, the editor ends well":        {asFirstProcess, endsWell, hangUp},
		"hang-up, the editor stays":            {asFirstProcess, staysOpen, hangUp},
		"hang-up in a shell, the editor fails": {underAShell, failsAtHangUp, hangUp},
		"hang-up in a shell, the editor stays": {underAShell, staysOpen, hangUp},
		"SIGTERM":                              {asFirstProcess, failsAtHangUp, send(syscall.SIGTERM)},
		"two signals, the editor stays":        {asFirstProcess, staysOpen, send(syscall.SIGTERM, syscall.SIGHUP)},
		"ctrl+c while waiting for the editor": {
			asFirstProcess, staysOpen, func(term *terminal, _ int) { term.press("C-c") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newKeylessWorld(t)
			script := filepath.Join(w.home, "editor")
			w.write(script, "#!/bin/sh\necho ' and saved' >> \"$1\"\n"+row.editor)
			if err := os.Chmod(script, 0o700); err != nil {
				t.Fatal(err)
			}
			w.setenv("EDITOR=" + script)
			term, pid := w.editNote(row.shell)
			term.see("ready")
			row.end(term, pid)
			w.wantOnlyNote(pid, "typed and saved")
		})
	}
}
