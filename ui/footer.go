package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/ui/internal/editor"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// A notice may take a third of the window, and leastNoticeRoom rows of a small one.
const leastNoticeRoom = 4

// footer is a question, which takes the place of the key hints, or a notice, which stands above them.
type footer struct {
	prompt *pane.PromptMsg
	input  widgets.Input
	// note stands in for input while the prompt is Multiline.
	note *noteBox
	// editing is set from when a note goes to the user's editor until its text is back.
	editing *editedNote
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
		f.prompt, f.input = &msg, widgets.NewInput("enter to accept, esc to cancel")
		f.input.Focus()
		f.input.Set(msg.Value)
		f.note = nil
		if msg.Multiline {
			f.note = &noteBox{Box: editor.NewBox(msg.Value)}
		}
	}
}

func (f *footer) asking() bool { return f.prompt != nil || f.confirm != nil }

func (f *footer) answer(msg tea.KeyMsg) tea.Cmd {
	if f.prompt != nil {
		switch {
		case f.editing != nil: // a key just before or after the editor must not close its note
		case f.note != nil:
			return f.answerNote(msg)
		case msg.Type == tea.KeyEnter:
			return f.submit(f.input.Text())
		case msg.Type == tea.KeyEsc:
			f.prompt = nil
		default:
			f.input.Type(msg)
		}
		return nil
	}
	switch confirm := f.confirm; keymap.Pressed(msg) {
	case "y", "Y":
		f.confirm = nil
		return confirm.Yes()
	case "n", "N", "esc", "enter":
		f.confirm = nil
	}
	return nil
}

func (f *footer) submit(text string) tea.Cmd {
	prompt := f.prompt
	f.prompt, f.notice = nil, pane.NoticeMsg{}
	return prompt.Submit(text)
}

// submitOnQuit keeps a text that was being typed, if its prompt asks for that.
func (f *footer) submitOnQuit() {
	if f.editing != nil {
		f.reclaimNote()
	}
	text := f.input.Text()
	if f.note != nil {
		text = f.note.Text()
	}
	if f.prompt != nil && f.prompt.SubmitOnQuit && text != "" {
		f.submit(text)
	}
}

// render returns nil when there is nothing to say.
func (f *footer) render(width, height int) (lines []string) {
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
		wrapped := widgets.Wrap(clean.Line(text), width-2)
		if room := max(leastNoticeRoom, height/3); len(wrapped) > room {
			wrapped = append(wrapped[:room-1], widgets.ClipWords(strings.Join(wrapped[room-1:], " "), width-2))
		}
		for _, line := range wrapped {
			lines = append(lines, " "+style.Render(line))
		}
	}
	if f.prompt != nil && f.note != nil {
		return append(lines, f.note.render(f.prompt.Label, width, height)...)
	}
	if f.prompt != nil {
		label := " " + theme.Bold.Render(widgets.Clip(clean.Line(f.prompt.Label), width/2)) + " "
		lines = append(lines, label+f.input.Render(width-ansi.StringWidth(label)))
	}
	return lines
}
