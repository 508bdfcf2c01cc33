package settingspane

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/dustin/go-humanize/english"

	"forage/codex"
	"forage/settings"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// models is Codex's model list, which loads behind the screen.
type models struct {
	task pane.Task
	// source is the backend and account that the list is of; empty until it is asked for.
	source string
	modelsReply
}

type modelsReply struct {
	list []codex.Model
	err  error
}

func (m *models) forget() { m.source = "" }

// loadModels asks for the list when the Codex section is in view and the one at hand is of another source.
func (p *Pane) loadModels() tea.Cmd {
	if !p.loaded || p.section != codexSection {
		return nil
	}
	source := fmt.Sprintln(p.codex.Enabled, p.codex.BaseURL, p.codex.ClientVersion, p.account, p.accountErr, p.codexErr)
	if source == p.models.source {
		return nil
	}
	p.models.source, p.models.modelsReply = source, modelsReply{}
	e, caller := p.engine, p.caller
	return p.models.task.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		list, err := e.CodexModels(ctx, caller)
		return modelsReply{list, err}
	})
}

func (m *models) describe() string {
	switch {
	case m.task.Running():
		return widgets.Spinner() + " Loading models…"
	case m.err != nil:
		return "The list failed to load: " + m.err.Error()
	case len(m.list) == 0:
		return "Codex lists no models for this account."
	}
	return english.Plural(len(m.list), "model", "") + " available."
}

func (p *Pane) openModels() tea.Cmd {
	if p.models.err != nil {
		p.models.forget() // opening the picker tries again
	}
	picker := newList(list{title: "Model", verb: "choose", picker: true, rows: p.modelRows, above: func() []note {
		if p.models.err != nil {
			return []note{{text: p.models.describe(), style: theme.Warn}}
		}
		return []note{{text: p.models.describe(), style: theme.Muted}}
	}})
	picker.selected = p.own(settings.CodexModel)
	return p.open(picker)
}

func (p *Pane) modelRows() []row {
	choice := func(label, slug, name string) row {
		return row{label: label, value: name, style: theme.Muted, activate: func() tea.Cmd {
			return p.setCodex(settings.CodexModel, slug, p.back)
		}}
	}
	auto := choice(unsetText(settings.CodexModel), "", "")
	auto.about = "Sets no model in this file. " +
		"If no other sets one: Pi's active Codex model, else the first on Codex's list."
	rows := []row{auto}
	for _, model := range p.models.list {
		rows = append(rows, choice(model.Slug, model.Slug, model.Name))
	}
	own := p.own(settings.CodexModel)
	if own != "" && !slices.ContainsFunc(rows, func(r row) bool { return r.label == own }) {
		remark := "current"
		if len(p.models.list) > 0 {
			remark = "current, but not on Codex's list"
		}
		rows = append(rows, choice(own, own, remark))
	}
	if len(p.models.list) == 0 && !p.models.task.Running() {
		rows = append(rows, row{label: "Type a name…", activate: func() tea.Cmd {
			p.back()
			return p.editCodex("Model", settings.CodexModel, "The model's id, as Codex spells it.", p.back)
		}})
	}
	return rows
}
