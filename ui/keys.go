package ui

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
)

var (
	switcherKey = pane.SwitcherKey
	// Of the help keys, the second works in a text box too, where ? is text.
	helpKey       = pane.Action("app.help", "?", "help", "?")
	typingHelpKey = pane.Action("app.help_anywhere", "ctrl+g", "help, from a text box too", "ctrl+g")
	quitKey       = pane.Action("app.quit", "q", "quit", "q")
	suspendKey    = pane.Action("app.suspend", "ctrl+z", "suspend", "ctrl+z")
	alwaysQuitKey = pane.Key("ctrl+c", "quit, from anywhere", "ctrl+c")
)

// appKeys are the actions that work in every pane.
func appKeys() []pane.Binding {
	return slices.Concat([]pane.Binding{switcherKey}, pane.TabKeys, []pane.Binding{helpKey, typingHelpKey, quitKey, suspendKey})
}

// run carries out one of appKeys.
func (a *app) run(action pane.Binding) tea.Cmd {
	switch action.Name() {
	case switcherKey.Name():
		if a.switcher == nil {
			return a.openSwitcher()
		}
		a.switcher = nil
	case helpKey.Name(), typingHelpKey.Name():
		a.switcher = nil
		a.help = &help{title: pane.Names[a.front], bindings: a.panes[a.front].Keys(), typing: a.typing()}
	case quitKey.Name():
		return tea.Quit
	case suspendKey.Name():
		return tea.Suspend
	default:
		return a.show(pane.ID(slices.IndexFunc(pane.TabKeys, func(b pane.Binding) bool { return b.Name() == action.Name() })))
	}
	return nil
}

func (a *app) typing() bool {
	return a.footer.prompt != nil || a.switcher != nil || a.help == nil && a.panes[a.front].Typing()
}

// keys takes a burst of letters, as fast typing or a slow link delivers them, one key at a time.
func (a *app) keys(msg tea.KeyMsg) tea.Cmd {
	if msg.Type != tea.KeyRunes || msg.Paste || msg.Alt {
		return a.key(msg)
	}
	var cmds []tea.Cmd
	for _, r := range msg.Runes {
		cmds = append(cmds, a.key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}), a.arrange())
	}
	return tea.Batch(cmds...)
}

func (a *app) key(msg tea.KeyMsg) tea.Cmd {
	switch {
	case pane.Matches(msg, alwaysQuitKey):
		return tea.Quit
	case pane.MatchesWhile(a.typing(), msg, suspendKey):
		return tea.Suspend
	case a.footer.asking():
		return a.footer.answer(msg)
	}
	a.footer.notice = pane.NoticeMsg{}
	if a.help != nil && !pane.Matches(msg, append([]pane.Binding{switcherKey}, pane.TabKeys...)...) {
		if !a.help.scroll(msg) {
			a.help = nil
		}
		return nil
	}
	for _, action := range appKeys() {
		if pane.MatchesWhile(a.typing(), msg, action) {
			return a.run(action)
		}
	}
	if a.switcher != nil {
		return a.toSwitcher(msg)
	}
	return a.panes[a.front].Update(msg)
}

func (a *app) mouse(msg tea.MouseMsg) tea.Cmd {
	if !a.zoomed() {
		msg.Y--
	}
	switch {
	case a.footer.asking():
	case msg.Y < 0 && pane.Clicked(msg):
		if id, ok := a.tabAt(msg.X); ok {
			return a.show(id)
		}
	case a.switcher != nil:
		return a.toSwitcher(msg)
	case a.help != nil:
		a.help.scroll(msg)
	case a.full != nil:
		cmd, _ := a.full.Update(msg)
		return cmd
	default:
		return a.panes[a.front].Update(msg)
	}
	return nil
}

// remap applies the config's keys, and says what is wrong with them unless that has been said.
func (a *app) remap(keymap map[string][]string) tea.Cmd {
	before := a.keymapProblem
	a.keymapProblem = ""
	if err := pane.Remap(keymap); err != nil {
		a.keymapProblem = fmt.Sprintf("keymap in %s: %v", a.env.ShortPath(a.env.ConfigPath()), err)
	}
	if a.keymapProblem == "" || a.keymapProblem == before {
		return nil
	}
	return pane.Send(pane.NoticeMsg{Text: a.keymapProblem, Failed: true})
}
