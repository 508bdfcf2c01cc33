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

// worthAWarning is the length from which a changed note is not dropped on the first esc.
const worthAWarning = 40

var (
	saveNoteKey = keymap.Key("enter", "save", "enter")
	dropNoteKey = keymap.Key("esc", "cancel", "esc")
)

// noteBox is a prompt of many lines.
type noteBox struct {
	*editor.Box
	// warned is set from one esc until the next key.
	warned bool
}

// editedNote is a note that is with the user's editor.
type editedNote struct {
	prompt *pane.PromptMsg
	draft  *editor.Draft
}

// noteEditedMsg says that the user's editor has ended.
type noteEditedMsg struct{ err error }

func (f *footer) answerNote(msg tea.KeyMsg) tea.Cmd {
	text, warned := f.note.Text(), f.note.warned
	f.note.warned = false
	switch {
	case keymap.Matches(msg, saveNoteKey):
		return f.submit(text)
	case keymap.Matches(msg, editor.ExternalKey):
		return f.editNote(text)
	case !keymap.Matches(msg, dropNoteKey):
		f.note.Type(msg)
	case !warned && text != f.prompt.Value && len(text) >= worthAWarning:
		f.note.warned = true
	default:
		f.prompt = nil
	}
	return nil
}

func (f *footer) editNote(text string) tea.Cmd {
	draft, err := editor.NewDraft(text, "md")
	if err != nil {
		f.notice = pane.Failure(err)
		return nil
	}
	f.editing = &editedNote{f.prompt, draft}
	return draft.Edit(func(err error) tea.Msg { return noteEditedMsg{err} })
}

// reclaimNote puts what the editor has saved in the box, under the prompt that it came from.
func (f *footer) reclaimNote() {
	f.prompt = f.editing.prompt
	f.note = &noteBox{Box: editor.NewBox(clean.Paragraphs(f.editing.draft.Text()))}
}

func (f *footer) removeDraft() {
	if f.editing != nil {
		f.editing.draft.Remove()
		f.editing = nil
	}
}

// takeEdited saves what the editor left. If the editor failed, the text stays in the box.
func (f *footer) takeEdited(msg noteEditedMsg) tea.Cmd {
	f.reclaimNote()
	f.removeDraft()
	if msg.err != nil {
		f.notice = pane.Failure(msg.err)
		return nil
	}
	return f.submit(f.note.Text())
}

// render grows with the text, up to a third of the window.
func (n *noteBox) render(label string, width, height int) []string {
	lead := " " + theme.Bold.Render(label) + theme.Selected.Render(" › ")
	indent := ansi.StringWidth(lead)
	rows := n.Rows(width-indent-1, max(height/3, 1))
	for i := range rows {
		rows[i] = lead + rows[i]
		lead = strings.Repeat(" ", indent)
	}
	hints := widgets.Hints(saveNoteKey, editor.NewlineKey, editor.ExternalKey, dropNoteKey)
	if n.warned {
		hints = theme.Warn.Render("Press esc again to drop what you wrote, or enter to save it.")
	}
	return append(rows, " "+hints)
}
