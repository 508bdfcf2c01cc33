package pane

import (
	"cmp"
	"io"
	"os/exec"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// hangUpGrace is how long a closing app waits for the program that has its terminal. It must leave time to save
// within the second that the process has after a repeated signal.
const hangUpGrace = 300 * time.Millisecond

// ExecMsg asks the root model to run a program in the foreground.
type ExecMsg struct {
	command *exec.Cmd
	done    func(error) tea.Msg
}

// Exec hands the terminal to a program until it exits. done turns its error into a message.
func Exec(command *exec.Cmd, done func(error) tea.Msg) tea.Cmd { return Send(ExecMsg{command, done}) }

// Run starts the program. If the app closes first, the program gets SIGHUP and no message is sent.
func (m ExecMsg) Run(closing <-chan struct{}) tea.Cmd {
	program := &foreground{command: m.command, closing: closing}
	return tea.Exec(program, func(err error) tea.Msg {
		if program.hungUp {
			return nil
		}
		return tea.BatchMsg{Send(tea.ResumeMsg{}), func() tea.Msg { return m.done(err) }}
	})
}

// foreground is a program that has the terminal. The update loop is blocked while it runs,
// so it must not outlast the app.
type foreground struct {
	command *exec.Cmd
	closing <-chan struct{}
	hungUp  bool
}

func (f *foreground) SetStdin(r io.Reader)  { f.command.Stdin = cmp.Or(f.command.Stdin, r) }
func (f *foreground) SetStdout(w io.Writer) { f.command.Stdout = cmp.Or(f.command.Stdout, w) }
func (f *foreground) SetStderr(w io.Writer) { f.command.Stderr = cmp.Or(f.command.Stderr, w) }

func (f *foreground) Run() error {
	if err := f.command.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- f.command.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-f.closing:
	}
	// It is never killed: an editor that stays open may hold text that is not saved yet.
	f.hungUp = true
	_ = f.command.Process.Signal(syscall.SIGHUP)
	select {
	case <-ended:
	case <-time.After(hangUpGrace):
	}
	return nil
}
