package settingspane

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/theme"
)

// The screens that act on whole Codex files: status, reset, and the review of a project's file.

func (p *Pane) backRow() row {
	return row{label: "Back", activate: func() tea.Cmd {
		p.back()
		return nil
	}}
}

// openOptions gives way to the screen that is chosen, so that esc there returns to the Codex list.
func (p *Pane) openOptions() tea.Cmd {
	option := func(label, about string, open func() tea.Cmd) row {
		return row{label: label, about: about, activate: func() tea.Cmd {
			p.back()
			return open()
		}}
	}
	return p.open(newList(list{title: "Options", verb: "open", rows: func() []row {
		return []row{
			option("Review this folder", "Shows this folder's Codex file, to approve it or revoke that.", p.openReview),
			option("Status", "Every Codex setting in force, and where it comes from.", p.openStatus),
			option("Reset", "Deletes the project's or the home Codex file, asking first.", p.openReset),
		}
	}}))
}

func (p *Pane) openStatus() tea.Cmd {
	return p.open(newList(list{title: "Status", rows: func() []row {
		var rows []row
		add := func(label, value, origin string) {
			if origin != "" {
				value += " (" + origin + ")"
			}
			rows = append(rows, row{label: label, value: value, about: value})
		}
		for _, fact := range engine.CodexFacts(p.codex) {
			add(fact.Name, fact.Value, fact.Origin)
		}
		for _, fact := range engine.CodexSources(p.codex) {
			add("Source: "+fact.Name, fact.Value, fact.Origin)
		}
		add("Trust", p.codex.Trust.Reason(), "")
		if p.accountErr != nil {
			add("Account", onScreen(p.accountErr.Error()), "")
		} else {
			add("Account", p.account, "")
		}
		return rows
	}}))
}

func (p *Pane) openReset() tea.Cmd {
	return p.open(newList(list{title: "Reset", verb: "choose", rows: func() []row {
		rows := []row{p.resetRow(settings.ScopeHome), p.backRow()}
		if p.codex.Trust.Trusted {
			rows = slices.Insert(rows, 0, p.resetRow(settings.ScopeProject))
		}
		return rows
	}}))
}

func (p *Pane) resetRow(scope settings.Scope) row {
	project, layer := p.caller.Project, p.codex.Layer(scope)
	r := row{
		label: fmt.Sprintf("Delete the %s file", scope), value: engine.LayerPath(p.codex, scope),
		about: "Its Codex settings go back to those of the other layers. Provider keys are not in this file.",
	}
	if !layer.Exists {
		r.style, r.aside = theme.Muted, "absent"
	}
	r.activate = func() tea.Cmd {
		return confirm("Delete "+layer.Path+"?", func() tea.Cmd {
			return p.start(change{apply: func() (string, error) { return engine.ResetCodex(project, scope) }})
		})
	}
	return r
}

// openReview is the only place where an untrusted project's file is read, and only to be shown.
func (p *Pane) openReview() tea.Cmd {
	var (
		layer   settings.CodexLayer
		readErr error
	)
	project, isHome := p.caller.Project, p.codex.Trust.By == settings.ByBeingHome
	review := newList(list{
		title: "This folder", verb: "choose",
		above: func() []note { return append(p.reviewNotes(layer), failureNote(readErr)...) },
		rows:  func() []row { return p.reviewRows(layer) },
	})
	return p.save(func() error {
		if !isHome {
			layer, readErr = settings.ReviewCodex(project)
		}
		return nil
	}, func() { p.open(review) })
}

// tokenDestination names the host alone, which a long URL could push out of sight.
func (p *Pane) tokenDestination(layer settings.CodexLayer) string {
	address := layer.Values[settings.CodexBaseURL]
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		address = u.Host
	}
	if address == "" {
		return ""
	}
	if _, origin := p.codex.Value(settings.CodexBaseURL); origin == settings.ScopeEnv {
		return fmt.Sprintf("Its baseUrl sends your Codex token and questions to %+q whenever %s is not set.", address,
			p.codex.Where(settings.CodexBaseURL))
	}
	return fmt.Sprintf("Its baseUrl sends your Codex token and questions to %+q.", address)
}

func (p *Pane) reviewNotes(layer settings.CodexLayer) []note {
	trust := p.codex.Trust
	notes := []note{
		{text: p.tokenDestination(layer), style: theme.Warn.Bold(true)},
		{text: p.engine.Env().ShortPath(trust.Dir), style: theme.Bold}, {text: trust.Reason()},
	}
	if !layer.Exists && trust.By != settings.ByBeingHome {
		notes = append(notes, note{
			text: "It has no " + engine.LayerPath(p.codex, settings.ScopeProject) + " yet.", style: theme.Muted,
		})
	}
	return notes
}

func (p *Pane) reviewRows(layer settings.CodexLayer) (rows []row) {
	without := p.codex
	without.Project = settings.CodexLayer{}
	for _, key := range slices.Sorted(maps.Keys(layer.Values)) {
		otherwise, origin := without.Value(key)
		otherwise = cmp.Or(otherwise, "the default")
		r := row{
			label: key, value: layer.Values[key],
			about: fmt.Sprintf("Without this file: %s. With it: %s", otherwise, layer.Values[key]),
		}
		if origin == settings.ScopeEnv {
			r.value, r.aside = otherwise+" (from env)", "file: "+layer.Values[key]
			r.about = fmt.Sprintf("%s outranks this file, so %s applies with or without it. The file's own value: %s",
				without.Where(key), otherwise, layer.Values[key])
		} else if key == settings.CodexBaseURL {
			r.style = theme.Warn
		} else if otherwise != r.value {
			r.aside = "in place of " + otherwise
		}
		rows = append(rows, r)
	}
	project, trust := p.caller.Project, p.codex.Trust
	decide := func(write func() error, message string) tea.Cmd {
		return p.start(change{func() (string, error) { return message, write() }, p.back})
	}
	switch {
	case trust.Approved:
		rows = append(rows, row{
			label: "Revoke the approval", about: "Withdraws what you approved in forage. A decision of Pi's stays as it is.",
			activate: func() tea.Cmd { return decide(project.Revoke, "The approval is revoked.") },
		})
	case !trust.Explicit() && !trust.Refused() && trust.By != settings.ByBeingHome:
		rows = append(rows, row{
			label: "Approve this folder",
			about: "forage will follow its Codex file, as it is now and as it may later become, and let you edit it here.",
			activate: func() tea.Cmd {
				return confirm(p.tokenDestination(layer)+" Approve "+p.engine.Env().ShortPath(trust.Dir)+"?", func() tea.Cmd {
					return decide(project.Approve, "The folder is approved.")
				})
			},
		})
	}
	return append(rows, p.backRow())
}
