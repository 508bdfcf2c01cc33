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
)

// External lends the terminal to the user's editor, on a private temporary copy of text. Its
// message is what done makes of the saved text, which it gets even if the editor then failed.
func External(text string, done func(edited string, err error) tea.Msg) tea.Cmd {
	return func() tea.Msg {
		path, err := writeTemp(text)
		if err != nil {
			return done(text, fmt.Errorf("The editor was not opened (%w). Check TMPDIR.", err))
		}
		command, name := editorCommand(path)
		return tea.ExecProcess(command, func(err error) tea.Msg {
			defer os.Remove(path)
			edited := text
			if saved, readErr := os.ReadFile(path); readErr == nil {
				edited = clean.Text(string(saved))
			}
			if err != nil {
				err = fmt.Errorf("The editor %q failed (%w). Set VISUAL or EDITOR to one that works.", name, err)
			}
			// Lending the terminal turns the mouse off.
			return tea.BatchMsg{tea.EnableMouseCellMotion, func() tea.Msg { return done(edited, err) }}
		})()
	}
}

func writeTemp(text string) (path string, err error) {
	file, err := os.CreateTemp("", "forage-*.md")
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
