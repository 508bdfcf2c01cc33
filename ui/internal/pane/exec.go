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

// ExecMsg asks the root model to lend the terminal.
type ExecMsg struct {
	command *exec.Cmd
	done    func(error) tea.Msg
}

// Exec lends the terminal to a program until it ends. The message is what done makes of its error.
func Exec(command *exec.Cmd, done func(error) tea.Msg) tea.Cmd { return Send(ExecMsg{command, done}) }

// Run carries out the request. If closing comes first, the program is hung up on, and there is no message.
func (m ExecMsg) Run(closing <-chan struct{}) tea.Cmd {
	program := &borrower{command: m.command, closing: closing}
	return tea.Exec(program, func(err error) tea.Msg {
		if program.hungUp {
			return nil
		}
		// Lending the terminal turns the mouse off.
		return tea.BatchMsg{tea.EnableMouseCellMotion, func() tea.Msg { return m.done(err) }}
	})
}

// borrower is a program that has the terminal. The update loop is blocked while it runs, so it must not outlast the app.
type borrower struct {
	command *exec.Cmd
	closing <-chan struct{}
	hungUp  bool
}

func (b *borrower) SetStdin(r io.Reader)  { b.command.Stdin = cmp.Or(b.command.Stdin, r) }
func (b *borrower) SetStdout(w io.Writer) { b.command.Stdout = cmp.Or(b.command.Stdout, w) }
func (b *borrower) SetStderr(w io.Writer) { b.command.Stderr = cmp.Or(b.command.Stderr, w) }

func (b *borrower) Run() error {
	if err := b.command.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- b.command.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-b.closing:
	}
	// It is never killed: an editor that stays open may hold text that is not saved yet.
	b.hungUp = true
	_ = b.command.Process.Signal(syscall.SIGHUP)
	select {
	case <-ended:
	case <-time.After(hangUpGrace):
	}
	return nil
}
