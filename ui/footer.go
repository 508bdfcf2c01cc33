package ui

import (
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
)

const maxFooterLines = 4

// footer is what takes the place of the key hints for a while: a question or a notice.
type footer struct {
	prompt  *pane.PromptMsg
	input   pane.Input
	confirm *pane.ConfirmMsg
	notice  pane.NoticeMsg
}

func (f *footer) show(msg tea.Msg) {
	switch msg := msg.(type) {
	case pane.NoticeMsg:
		f.notice = msg
	case pane.ConfirmMsg:
		f.confirm = &msg
	case pane.PromptMsg:
		f.prompt, f.input = &msg, pane.NewInput("enter to accept, esc to cancel")
		f.input.Focus()
		f.input.Set(msg.Value)
	}
}

func (f *footer) asking() bool { return f.prompt != nil || f.confirm != nil }

func (f *footer) answer(msg tea.KeyMsg) tea.Cmd {
	if prompt := f.prompt; prompt != nil {
		switch msg.Type {
		case tea.KeyEnter:
			f.prompt, f.notice = nil, pane.NoticeMsg{}
			return prompt.Submit(f.input.Text())
		case tea.KeyEsc:
			f.prompt = nil
		default:
			f.input.Type(msg)
		}
		return nil
	}
	switch confirm := f.confirm; msg.String() {
	case "y", "Y":
		f.confirm = nil
		return confirm.Yes()
	case "n", "N", "esc", "enter":
		f.confirm = nil
	}
	return nil
}

// submitOnQuit keeps a text that was being typed, if its prompt asks for that.
func (f *footer) submitOnQuit() {
	if prompt, text := f.prompt, f.input.Text(); prompt != nil && prompt.SubmitOnQuit && text != "" {
		f.prompt = nil
		prompt.Submit(text)
	}
}

// render returns nil when there is nothing to say.
func (f *footer) render(width int) (lines []string) {
	text, style := f.notice.Text, theme.Accent
	switch {
	case f.confirm != nil && f.prompt == nil:
		text, style = f.confirm.Question+" (y/n)", theme.Warn
	case f.notice.Failed:
		style = theme.Bad
	case f.prompt != nil:
		text = "" // only a failure, which may be why it asks again, stands above a prompt
	}
	if text != "" {
		wrapped := pane.Wrap(clean.Line(text), width-2)
		for _, line := range wrapped[:min(len(wrapped), maxFooterLines)] {
			lines = append(lines, " "+style.Render(line))
		}
	}
	if f.prompt != nil {
		label := " " + theme.Bold.Render(pane.Clip(clean.Line(f.prompt.Label), width/2)) + " "
		lines = append(lines, label+f.input.Render(width-ansi.StringWidth(label)))
	}
	return lines
}
