package reader

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
)

// maxOutput bounds what is kept of a command's output. A command that writes more is stopped.
const maxOutput = 8 << 20

// pipe sends the selection or the page to a shell command, and shows what that prints.
type pipe struct {
	box     recallBox
	input   string
	what    string
	command string
	// running is the command under way, if there is one.
	running *pipeRun
	// output stands in for the reader until esc.
	output *Model
}

type pipeRun struct{ cancel context.CancelFunc }

type pipedMsg struct {
	run    *pipeRun
	output string
	err    error
}

func (p *pipe) close() {
	if p.running != nil {
		p.running.cancel()
	}
	p.running, p.output, p.input = nil, nil, ""
}

func (m *Model) openPipe() {
	m.pipe.close()
	m.pipe.input, m.pipe.what = m.excerpt()
	m.pipe.box.open("a command: wc -w, or !fzf to lend it the terminal")
	m.mode, m.link = piping, chosenLink{}
}

func (m *Model) pressInPipe(msg tea.KeyMsg) tea.Cmd {
	p := &m.pipe
	switch submitted := pressed(msg, keys.run); {
	case pressed(msg, keys.cancel), submitted && p.box.Text() == "":
		m.mode = reading
		p.close()
	case submitted:
		ctx, cancel := context.WithCancel(context.Background())
		run, command, input := &pipeRun{cancel}, p.box.Text(), strings.TrimRight(p.input, "\n")+"\n"
		m.mode, p.running, p.command, p.input = reading, run, command, ""
		p.box.history.add(command)
		if line, interactive := strings.CutPrefix(command, "!"); interactive {
			filter, result := newFilter(ctx, line, input)
			return pane.Exec(filter, func(err error) tea.Msg {
				output, err := result(err)
				return pipedMsg{run, output, err}
			})
		}
		return func() tea.Msg {
			output, err := runFilter(ctx, command, input)
			return pipedMsg{run, output, err}
		}
	default:
		p.box.edit(msg)
	}
	return nil
}

// runFilter runs a command in the background, and gives all that it prints.
func runFilter(ctx context.Context, line, input string) (string, error) {
	command, result := newFilter(ctx, line, input)
	command.Stderr = command.Stdout
	detach(command)
	return result(command.Run())
}

// newFilter gives a shell command its input on stdin alone, so that no text of a page is ever read as a command.
// Once it has run, result takes its error and gives its output.
func newFilter(ctx context.Context, line, input string) (command *exec.Cmd, result func(error) (string, error)) {
	ctx, cancel := context.WithCancelCause(ctx)
	output := &boundedBuffer{full: func() { cancel(fmt.Errorf("it was stopped after %d MiB of output", maxOutput>>20)) }}
	command = shellCommand(ctx, line)
	command.Stdin, command.Stdout = strings.NewReader(input), output
	// A clipboard tool leaves a child behind, which holds the output open.
	command.WaitDelay = 200 * time.Millisecond
	return command, func(err error) (string, error) {
		defer cancel(nil)
		if errors.Is(err, exec.ErrWaitDelay) {
			err = nil
		} else if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return strings.TrimRight(clean.Text(output.kept.String()), " \n"), err
	}
}

type boundedBuffer struct {
	kept bytes.Buffer
	full func()
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	room := maxOutput - b.kept.Len()
	if b.kept.Write(data[:min(len(data), room)]); len(data) > room {
		b.full()
	}
	return len(data), nil
}

// applyPiped shows a line of output as a notice, and more in a reader of its own.
func (m *Model) applyPiped(msg pipedMsg) tea.Cmd {
	p := &m.pipe
	p.close()
	var show tea.Cmd
	line := strings.TrimSpace(msg.output)
	if strings.Contains(line, "\n") || len(line) > 2*m.width {
		p.output, line = New(), ""
		p.output.SetSize(m.width, m.height)
		show = p.output.Reset(Content{Title: "Output of " + p.command, Document: &markdown.Document{Text: msg.output, Format: markdown.FormatPlain}}, 0)
	}
	switch {
	case msg.err != nil:
		return tea.Batch(show, pane.Send(pane.Failure(fmt.Errorf("The command failed (%w). %s", msg.err, line))))
	case msg.output == "":
		return pane.Notice("Sent %s to %s, which printed nothing.", p.what, p.command)
	case show == nil:
		return pane.Notice("%s", line)
	}
	return show
}

// updateOutput passes a message to the reader that shows a command's output.
func (m *Model) updateOutput(msg tea.Msg) tea.Cmd {
	cmd, event := m.pipe.output.Update(msg)
	if event == (LeaveEvent{}) {
		m.pipe.close()
	}
	return cmd
}

func (m *Model) pipeStatus() string {
	p := &m.pipe
	command := theme.Accent.Render(pane.Clip(clean.Line(p.command), m.width/3))
	switch {
	case m.mode == piping:
		label := "Pipe " + p.what + " to "
		return theme.Bold.Render(label) + p.box.Render(max(m.width-len(label), 12))
	case p.running != nil:
		return m.withHints("Running "+command, keys.cancel)
	case p.output.Status() != "":
		return p.output.Status()
	}
	return m.withHints("Output of "+command, keys.leave, keys.find, keys.copyAll, keys.save)
}
