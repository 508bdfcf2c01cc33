package settingspane

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/ui/internal/theme"
)

// meaningRow shows the model's status. Enter installs it, stops its download or removes it.
func (p *Pane) meaningRow() row {
	status := p.installer.Status()
	r := row{label: "Find by meaning", value: status.String(), activate: p.installer.Ask}
	does := "Enter downloads it to"
	switch {
	case p.installer.Running():
		r.value, r.activate, does = p.installer.Activity(), p.installer.Stop, "Enter stops its download to"
	case status.State == "":
		r.value, r.style, r.activate = "checking…", theme.Muted, nil
		return r
	case status.State == engine.ModelInstalled:
		does = "Enter removes it from"
		r.activate = func() tea.Cmd { return confirm("Remove the model from "+status.Dir+"?", p.installer.Remove) }
	case status.State == engine.ModelUnusable:
		r.style = theme.Bad
	default:
		r.style = theme.Muted
	}
	r.about = fmt.Sprintf("An English model (%s) finds passages from a question in your own words. "+
		"It runs on this machine. %s %s.", engine.ModelSize(), does, status.Dir)
	return r
}
