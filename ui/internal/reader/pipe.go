package reader

import (
	"cmp"
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// pipeBox is the mode in which a shell command is typed, to send the selection or the page to.
type pipeBox struct {
	reading
	box recallBox
	// what names the input, as in "the passage".
	input, what string
}

func openPipeBox(m *Model) {
	m.stopCommand()
	b := &pipeBox{box: commandHistory.newBox("a command: wc -w, or !fzf to lend it the terminal")}
	b.input, b.what = m.excerpt()
	m.setMode(b)
}

func (*pipeBox) typing() bool { return true }

func (*pipeBox) keys(*Model) []keymap.Binding {
	return []keymap.Binding{keys.run, keys.earlier, keys.cancel}
}

func (b *pipeBox) status(m *Model) string {
	label := "Pipe " + b.what + " to "
	return theme.Bold.Render(label) + b.box.Render(max(m.width-len(label), 12))
}

func (b *pipeBox) press(m *Model, msg tea.KeyMsg) (tea.Cmd, Event) {
	switch submitted := pressed(msg, keys.run); {
	case pressed(msg, keys.cancel), submitted && b.box.Text() == "":
		m.mode = reading{}
	case submitted:
		m.mode = reading{}
		return b.run(m), nil
	default:
		b.box.edit(msg)
	}
	return nil, nil
}

func (b *pipeBox) run(m *Model) tea.Cmd {
	ctx, cancel := context.WithCancel(context.Background())
	c, input := &command{line: b.box.Text(), what: b.what, cancel: cancel}, strings.TrimRight(b.input, "\n")+"\n"
	m.command = c
	commandHistory.add(c.line)
	if line, interactive := strings.CutPrefix(c.line, "!"); interactive {
		filter, result := newFilter(ctx, line, input)
		return pane.Exec(filter, func(err error) tea.Msg {
			printed, err := result(err)
			return pipedMsg{c, printed, err}
		})
	}
	return func() tea.Msg {
		printed, err := runFilter(ctx, c.line, input)
		return pipedMsg{c, printed, err}
	}
}

// command is one that is under way. The reader goes on working meanwhile.
type command struct {
	line, what string
	cancel     context.CancelFunc
}

func (c *command) label(width int) string {
	return theme.Accent.Render(widgets.Clip(clean.Line(c.line), width/3))
}

func (m *Model) stopCommand() {
	if m.command != nil {
		m.command.cancel()
		m.command = nil
	}
}

type pipedMsg struct {
	command *command
	printed string
	err     error
}

// show displays a line of output as a notice, and more in a reader of its own.
func (msg pipedMsg) show(m *Model) tea.Cmd {
	m.stopCommand()
	var show tea.Cmd
	line := strings.TrimSpace(msg.printed)
	if strings.Contains(line, "\n") || len(line) > 2*m.width {
		shown := &output{reader: New(m.ranker), command: msg.command}
		shown.reader.SetSize(m.width, m.height)
		text := &markdown.Document{Text: msg.printed, Format: markdown.FormatPlain}
		m.mode, line = shown, ""
		show = shown.reader.Reset(Content{Title: "Output of " + msg.command.line, Document: text}, 0)
	}
	switch {
	case msg.err != nil:
		return tea.Batch(show, pane.Fail("The command failed (%w). %s", msg.err, line))
	case msg.printed == "":
		return pane.Notice("Sent %s to %s, which printed nothing.", msg.command.what, msg.command.line)
	case show == nil:
		return pane.Notice("%s", line)
	}
	return show
}

// output is the mode in which another reader, with what a command printed, stands in for this one until esc.
// That reader gets every message, through update.
type output struct {
	reading
	reader  *Model
	command *command
}

func (o *output) typing() bool                 { return o.reader.Typing() }
func (o *output) keys(*Model) []keymap.Binding { return o.reader.Keys() }
func (o *output) lines(*Model) []string        { return strings.Split(o.reader.View(), "\n") }

func (o *output) status(m *Model) string {
	title := "Output of " + o.command.label(m.width)
	return cmp.Or(o.reader.Status(), m.withHints(title, keys.leave, keys.find, keys.copy, keys.save))
}

func (o *output) update(m *Model, msg tea.Msg) tea.Cmd {
	cmd, event := o.reader.Update(msg)
	if event == (LeaveEvent{}) {
		m.mode = reading{}
	}
	return cmd
}
