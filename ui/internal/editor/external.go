// Package editor edits text of many lines: in a box of the app, or in the user's own editor.
package editor

import (
	"cmp"
	"fmt"
	"os"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/ui/internal/pane"
)

// Draft is a private temporary copy of a text, for the user's editor.
type Draft struct{ path, original string }

// NewDraft writes the copy. Its name ends in extension.
func NewDraft(text, extension string) (*Draft, error) {
	file, err := os.CreateTemp("", "forage-*."+extension)
	if err != nil {
		return nil, notOpened(err)
	}
	draft := &Draft{file.Name(), text}
	_, err = file.WriteString(text)
	err = cmp.Or(err, file.Close())
	if err != nil {
		draft.Remove()
		return nil, notOpened(err)
	}
	return draft, nil
}

func notOpened(err error) error {
	return fmt.Errorf("The editor was not opened (%w). Check TMPDIR.", err)
}

// Edit runs the editor in the foreground. If the app closes meanwhile there is no message,
// but Text still has what was saved.
func (d *Draft) Edit(done func(error) tea.Msg) tea.Cmd {
	return func() tea.Msg {
		command, name := editorCommand(d.path)
		return pane.Exec(command, func(err error) tea.Msg {
			if err != nil {
				err = fmt.Errorf("The editor %q failed (%w). Set VISUAL or EDITOR to one that works.", name, err)
			}
			return done(err)
		})()
	}
}

// Text is what the editor last saved, even if it then failed or is still open.
func (d *Draft) Text() string {
	saved, err := os.ReadFile(d.path)
	if err != nil {
		return d.original
	}
	return clean.Text(string(saved))
}

func (d *Draft) Remove() { _ = os.Remove(d.path) }

// View opens in the editor a text that has no place to go back to. A copy that the user changed is left
// where it is, and a notice names it.
func View(text, extension string) tea.Cmd {
	return func() tea.Msg {
		draft, err := NewDraft(text, extension)
		if err != nil {
			return pane.Failure(err)
		}
		return draft.Edit(func(err error) tea.Msg {
			if draft.Text() != text {
				return pane.NoticeMsg{Text: "Your changes are in " + draft.path}
			}
			draft.Remove()
			if err != nil {
				return pane.Failure(err)
			}
			return nil
		})()
	}
}
