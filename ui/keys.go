package ui

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/installer"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/widgets"
)

var (
	// Of the help keys, the second works in a text box too, where ? is text.
	helpKey       = keymap.Action("app.help", "?", "help", "?")
	typingHelpKey = keymap.Action("app.help_anywhere", "ctrl+g", "help, from a text box too", "ctrl+g")
	briefKey      = keymap.Action("app.brief", "B", "show the brief", "B")
	quitKey       = keymap.Action("app.quit", "q", "quit", "q")
	suspendKey    = keymap.Action("app.suspend", "ctrl+z", "suspend", "ctrl+z")
	alwaysQuitKey = keymap.Key("ctrl+c", "quit, from anywhere", "ctrl+c")
)

// appKeys are the actions that work in every pane.
func appKeys() []keymap.Binding {
	return slices.Concat([]keymap.Binding{keymap.Switcher}, pane.TabKeys,
		[]keymap.Binding{briefKey, helpKey, typingHelpKey, quitKey, suspendKey, installer.Key})
}

// run performs one of appKeys.
func (a *App) run(action keymap.Binding) tea.Cmd {
	switch action.Name() {
	case keymap.Switcher.Name():
		if a.switcher == nil {
			return a.openSwitcher()
		}
		a.switcher = nil
	case helpKey.Name(), typingHelpKey.Name():
		a.switcher = nil
		a.help = &help{title: pane.Names[a.front], bindings: a.panes[a.front].Keys(), typing: a.typing()}
	case briefKey.Name():
		asked := pane.BriefMsg{From: a.front}
		return tea.Batch(a.show(pane.Library), a.library.Update(asked))
	case quitKey.Name():
		return tea.Quit
	case suspendKey.Name():
		return tea.Suspend
	case installer.Key.Name():
		return a.model.Press()
	default:
		return a.show(pane.ID(slices.IndexFunc(pane.TabKeys, func(b keymap.Binding) bool {
			return b.Name() == action.Name()
		})))
	}
	return nil
}

func (a *App) typing() bool {
	return a.footer.prompt != nil || a.switcher != nil || a.help == nil && a.panes[a.front].Typing()
}

// keys takes a burst of letters, as fast typing or a slow link delivers them, one key at a time.
func (a *App) keys(msg tea.KeyMsg) tea.Cmd {
	if msg.Type != tea.KeyRunes || msg.Paste || msg.Alt {
		return a.key(msg)
	}
	var cmds []tea.Cmd
	for _, r := range msg.Runes {
		cmds = append(cmds, a.key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}), a.arrange())
	}
	return tea.Batch(cmds...)
}

func (a *App) key(msg tea.KeyMsg) tea.Cmd {
	if !keymap.Matches(msg, installer.Key) {
		a.model.Dismiss()
	}
	switch {
	case keymap.Matches(msg, alwaysQuitKey):
		return tea.Quit
	case keymap.MatchesWhile(a.typing(), msg, suspendKey):
		return tea.Suspend
	case a.footer.asking():
		return a.footer.answer(msg)
	}
	a.footer.notice = pane.NoticeMsg{}
	if a.help != nil && !keymap.Matches(msg, append([]keymap.Binding{keymap.Switcher}, pane.TabKeys...)...) {
		if !a.help.scroll(msg) {
			a.help = nil
		}
		return nil
	}
	for _, action := range appKeys() {
		if keymap.MatchesWhile(a.typing(), msg, action) {
			return a.run(action)
		}
	}
	if a.switcher != nil {
		return a.toSwitcher(msg)
	}
	return a.panes[a.front].Update(msg)
}

func (a *App) mouse(msg tea.MouseMsg) tea.Cmd {
	if !a.zoomed() {
		msg.Y--
	}
	switch {
	case a.footer.asking():
	case msg.Y < 0 && widgets.Clicked(msg):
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
func (a *App) remap(wanted map[string][]string) tea.Cmd {
	before := a.keymapProblem
	a.keymapProblem = ""
	if err := keymap.Remap(wanted); err != nil {
		env := a.engine.Env()
		a.keymapProblem = fmt.Sprintf("keymap in %s: %v", env.ShortPath(env.ConfigPath()), err)
	}
	if a.keymapProblem == "" || a.keymapProblem == before {
		return nil
	}
	return pane.Fail("%s", a.keymapProblem)
}
