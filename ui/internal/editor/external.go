// Package editor edits text of many lines: in a box of the app, or in the user's own editor.
package editor

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/ui/internal/pane"
)

// External lends the terminal to the user's editor, on a private temporary copy of text. Its
// message is what done makes of the saved text, which it gets even if the editor then failed.
func External(text string, done func(edited string, err error) tea.Msg) tea.Cmd {
	return edit(text, "md", func(path, edited string, err error) tea.Msg {
		_ = os.Remove(path)
		return done(edited, err)
	})
}

// View is External for text that has no place to go back to. A copy that the user changed is left
// where it is, and a notice names it.
func View(text, extension string) tea.Cmd {
	return edit(text, extension, func(path, edited string, err error) tea.Msg {
		if edited != text {
			return pane.NoticeMsg{Text: "Your changes are in " + path}
		}
		if _ = os.Remove(path); err != nil {
			return pane.Failure(err)
		}
		return nil
	})
}

func edit(text, extension string, done func(path, edited string, err error) tea.Msg) tea.Cmd {
	return func() tea.Msg {
		path, err := writeTemp(text, extension)
		if err != nil {
			return done(path, text, fmt.Errorf("The editor was not opened (%w). Check TMPDIR.", err))
		}
		command, name := editorCommand(path)
		return pane.Exec(command, func(err error) tea.Msg {
			edited := text
			if saved, readErr := os.ReadFile(path); readErr == nil {
				edited = clean.Text(string(saved))
			}
			if err != nil {
				err = fmt.Errorf("The editor %q failed (%w). Set VISUAL or EDITOR to one that works.", name, err)
			}
			return done(path, edited, err)
		})()
	}
}

func writeTemp(text, extension string) (path string, err error) {
	file, err := os.CreateTemp("", "forage-*."+extension)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	return file.Name(), cmp.Or(err, file.Close())
}

// editorCommand reads VISUAL or EDITOR as git does: a shell command, to which the path is one more argument.
func editorCommand(path string) (_ *exec.Cmd, name string) {
	name = cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	if _, err := exec.LookPath(name); err == nil {
		return exec.Command(name, path), name
	}
	if runtime.GOOS == "windows" {
		words := strings.Fields(cmp.Or(name, "notepad"))
		return exec.Command(words[0], append(words[1:], path)...), words[0]
	}
	name = cmp.Or(name, "vi")
	return exec.Command("/bin/sh", "-c", name+` "$1"`, "sh", path), name
}
