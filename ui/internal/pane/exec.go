package pane

import (
	"os/exec"

	tea "github.com/charmbracelet/bubbletea"
)

// Exec lends the terminal to a program until it ends. The message is what done makes of its error.
func Exec(command *exec.Cmd, done func(error) tea.Msg) tea.Cmd {
	return tea.ExecProcess(command, func(err error) tea.Msg {
		// Lending the terminal turns the mouse off.
		return tea.BatchMsg{tea.EnableMouseCellMotion, func() tea.Msg { return done(err) }}
	})
}
