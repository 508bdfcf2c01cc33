package ui

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

func (a *App) paneHeight() int { return max(a.height-2, 0) }

func (a *App) View() string {
	if a.width == 0 || a.height == 0 {
		return ""
	}
	front := a.panes[a.front]
	var body string
	switch {
	case a.switcher != nil:
		body = a.switcher.View(a.width, a.paneHeight())
	case a.help != nil:
		body = a.help.render(a.width, a.paneHeight())
	case a.full != nil:
		body = a.full.View(true)
	default:
		body = front.View()
	}
	if !a.zoomed() {
		body = a.tabBar() + "\n" + body
	}
	// A notice lies over the bottom of the pane, so that the hints stay.
	foot := a.footer.render(a.width, a.height)
	if !a.footer.asking() {
		foot = append(foot, " "+a.hints(front))
	}
	foot = append(a.model.Banner(a.width), foot...)
	lines := append(strings.Split(body, "\n"), make([]string, a.height)...)[:max(a.height-len(foot), 0)]
	return widgets.Fit(strings.Join(append(lines, foot...), "\n"), a.width, a.height)
}

// tabs drops the names of the panes behind when the window is narrow.
func (a *App) tabs() []string {
	fullWidth := 0
	for i, name := range pane.Names {
		fullWidth += ansi.StringWidth(pane.TabKeys[i].Label()+name) + len("[ ] ")
	}
	tabs := make([]string, len(a.panes))
	for i, name := range pane.Names {
		label, gap := pane.TabKeys[i].Label(), " "
		if pane.ID(i) != a.front && a.panes[i].Busy() {
			gap = theme.Accent.Render(widgets.Spinner())
		}
		switch {
		case pane.ID(i) == a.front && theme.Colorless():
			tabs[i] = "[" + label + " " + name + "]"
		case pane.ID(i) == a.front:
			tabs[i] = theme.Badge.Render(" " + label + " " + name + " ")
		case a.width < fullWidth:
			tabs[i] = " " + theme.Muted.Render(label) + gap
		default:
			tabs[i] = " " + theme.Muted.Render(label) + " " + name + gap
		}
	}
	return tabs
}

func (a *App) tabAt(x int) (pane.ID, bool) {
	for i, tab := range a.tabs() {
		x -= ansi.StringWidth(tab) + 1
		if x < 0 {
			return pane.ID(i), true
		}
	}
	return 0, false
}

func (a *App) tabBar() string {
	tabs := strings.Join(a.tabs(), " ")
	room := a.width - ansi.StringWidth(tabs) - 2
	if activity := cmp.Or(a.model.Activity(), a.library.Activity()); activity != "" && room >= 12 {
		return widgets.Spread(tabs, theme.Accent.Render(widgets.Clip(activity, room))+" ", a.width)
	}
	if a.session == "" || room < 12 {
		return tabs
	}
	return widgets.Spread(tabs, theme.Muted.Render(widgets.Clip("session: "+a.session, room))+" ", a.width)
}

// hints is the pane's status, as many of its keys as fit, and the key for help.
func (a *App) hints(front pane.Pane) string {
	room := min(a.width-2, 140)
	status := front.Status()
	switch {
	case a.switcher != nil:
		return widgets.Hints(a.switcher.Keys()...)
	case a.help != nil:
		return widgets.Hints(keymap.Key("↑/↓", "scroll"), keymap.Key("esc", "close"),
			keymap.Switcher.Described("every command, by name"))
	}
	last := []keymap.Binding{
		keymap.Switcher.Described("go to").When(a.width >= 100), helpKey.When(!a.typing()),
		typingHelpKey.Described("help").When(a.typing()),
	}
	room -= ansi.StringWidth(widgets.Hints(last...))
	if status != "" {
		room -= ansi.StringWidth(status + widgets.HintGap())
		if room < 0 || a.typing() || front.Busy() {
			return widgets.ClipHints(status, a.width-1)
		}
		status += widgets.HintGap()
	}
	var shown []keymap.Binding
	for _, binding := range keymap.Enabled(front.Keys()) {
		if strings.Contains(ansi.Strip(status), " "+binding.Label()+" ") {
			continue
		}
		room -= ansi.StringWidth(widgets.Hints(binding) + widgets.HintGap())
		if room < 0 {
			break
		}
		shown = append(shown, binding)
	}
	return status + widgets.Hints(append(shown, last...)...)
}
