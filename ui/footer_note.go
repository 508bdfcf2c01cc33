package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/ui/internal/editor"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
)

// worthAWarning is the length from which a changed note is not dropped on the first esc.
const worthAWarning = 40

var (
	saveNoteKey = pane.Key("enter", "save", "enter")
	dropNoteKey = pane.Key("esc", "cancel", "esc")
)

// noteBox is a prompt of many lines.
type noteBox struct {
	*editor.Box
	// warned is set from one esc until the next key.
	warned bool
}

// noteEditedMsg is the text that the user's editor left.
type noteEditedMsg struct {
	text string
	err  error
}

func (f *footer) answerNote(msg tea.KeyMsg) tea.Cmd {
	text, warned := f.note.Text(), f.note.warned
	switch f.note.warned = false; {
	case pane.Matches(msg, saveNoteKey):
		return f.submit(text)
	case pane.Matches(msg, editor.ExternalKey):
		return editor.External(text, func(edited string, err error) tea.Msg { return noteEditedMsg{edited, err} })
	case !pane.Matches(msg, dropNoteKey):
		f.note.Type(msg)
	case !warned && text != f.prompt.Value && len(text) >= worthAWarning:
		f.note.warned = true
	default:
		f.prompt = nil
	}
	return nil
}

// takeEdited saves what the editor left. If that failed, the text stays in the box.
func (f *footer) takeEdited(msg noteEditedMsg) tea.Cmd {
	switch {
	case f.prompt == nil || f.note == nil:
	case msg.err == nil:
		return f.submit(clean.Paragraphs(msg.text))
	default:
		f.note.Box, f.notice = editor.NewBox(clean.Paragraphs(msg.text)), pane.Failure(msg.err)
	}
	return nil
}

// render grows with the text, up to a third of the window.
func (n *noteBox) render(label string, width, height int) []string {
	lead := " " + theme.Bold.Render(label) + theme.Selected.Render(" › ")
	indent := ansi.StringWidth(lead)
	rows := n.Rows(width-indent-1, max(height/3, 1))
	for i := range rows {
		rows[i], lead = lead+rows[i], strings.Repeat(" ", indent)
	}
	hints := pane.Hints(saveNoteKey, editor.NewlineKey, editor.ExternalKey, dropNoteKey)
	if n.warned {
		hints = theme.Warn.Render("Press esc again to drop what you wrote, or enter to save it.")
	}
	return append(rows, " "+hints)
}
