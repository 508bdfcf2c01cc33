package settingspane

import (
	"cmp"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

var (
	optionsKey = keymap.Key("ctrl+t", "review, status, reset", "ctrl+t")
	signInKey  = keymap.Key("ctrl+s", "sign in", "ctrl+s")
)

func (p *Pane) codexList() *list {
	return newList(list{
		title: "Codex", rows: p.codexRows, below: p.codexNotes,
		above:   func() []note { return failureNote(p.codexErr) },
		actions: []action{{optionsKey, p.openOptions}, {signInKey, p.signIn}},
	})
}

func (p *Pane) activeScope() settings.Scope {
	if !p.codex.Trust.Trusted {
		return settings.ScopeHome
	}
	return p.scope
}

func (p *Pane) codexRows() []row {
	sizes := settings.CodexContextSizes[1:]
	sizeAbout := "How much of the web Codex reads for an answer. More is slower and more thorough."
	if p.own(settings.CodexStandalone) == "true" {
		sizes = slices.DeleteFunc(slices.Clone(sizes), func(size string) bool { return size == "low" })
		sizeAbout += " The standalone tool needs at least medium, so low is not offered."
	}
	model := p.codexRow("Model", settings.CodexModel, "The model that searches and answers. "+p.models.describe())
	model.activate = p.openModels
	return []row{
		p.scopeRow(),
		p.choiceRow("Enabled", settings.CodexEnabled, "Whether the agent gets the Codex tools at all.", "false"),
		p.choiceRow("Standalone web tool", settings.CodexStandalone,
			"Adds codex_standalone_web, with which the agent opens pages, finds text in them and follows their links.",
			"true", "false"),
		p.choiceRow("Freshness", settings.CodexFreshness,
			"live reads the web as it is now; cached uses stored copies; indexed goes live only for pages in the search index.",
			settings.CodexFreshnesses[1:]...),
		p.choiceRow("Search context size", settings.CodexContextSize, sizeAbout, sizes...),
		model,
		p.textRow("Base URL", settings.CodexBaseURL,
			"Where Codex requests go, along with your token. Change it only for a gateway that you trust."),
		p.textRow("Client version", settings.CodexClientVersion,
			"The version sent when asking for the model list, which can decide the models on offer."),
		p.textRow("Max batch size", settings.CodexBatchSize,
			fmt.Sprintf("The most queries in one codex_search call, from 1 to %d.", settings.MaxCodexBatch)),
	}
}

func (p *Pane) scopeRow() row {
	scope := p.activeScope()
	r := row{
		label: "Config scope", value: string(scope),
		about: fmt.Sprintf("Writes to the %s config file: %s", scope, engine.LayerPath(p.codex, scope)),
	}
	if !p.codex.Trust.Trusted {
		r.about += ". There is no project scope."
		if p.codex.Project.Exists { // otherwise the note below the list gives the reason
			r.about += " " + p.codex.Trust.Reason()
		}
		return r
	}
	r.activate = func() tea.Cmd {
		p.scope = widgets.Cycle([]settings.Scope{settings.ScopeProject, settings.ScopeHome}, scope, 1)
		return nil
	}
	return r
}

// own is the value in the file being edited, or "".
func (p *Pane) own(key string) string {
	if value, origin := p.codex.Value(key); origin == p.activeScope() {
		return value // perhaps through a legacy key
	}
	return p.codex.Layer(p.activeScope()).Values[key]
}

func unsetText(key string) string {
	switch key {
	case settings.CodexModel:
		return "auto (default)"
	case settings.CodexBaseURL, settings.CodexClientVersion:
		return "built-in (default)"
	}
	return settings.CodexDefault(key) + " (default)"
}

// codexRow shows the value in force. If the file being edited does not decide it, it shows who does,
// and that file's own value, which is what a change would alter.
func (p *Pane) codexRow(label, key, about string) row {
	scope, own := p.activeScope(), p.own(key)
	value, origin := p.codex.Value(key)
	r := row{label: label, value: value, about: about}
	switch origin {
	case scope:
		return r
	case settings.ScopeDefault:
		r.value, r.style = unsetText(key), theme.Muted
	default:
		r.value += " (from " + string(origin) + ")"
	}
	switch {
	case origin == settings.ScopeEnv || origin == settings.ScopeProject:
		r.aside = fmt.Sprintf("%s: %s", scope, cmp.Or(own, "not set"))
		r.about = p.codex.Where(key) + " outranks this file. " + about
	case own != "":
		r.aside, r.asideStyle = "not approved: "+own, theme.Warn
		r.about = "The project's value is ignored until you approve the folder: press " + optionsKey.Label() + ". " + about
	}
	return r
}

func (p *Pane) setCodex(key, value string, then func()) tea.Cmd {
	project, scope := p.caller.Project, p.activeScope()
	return p.save(func() error { return settings.SetCodex(project, scope, key, value) }, then)
}

// choiceRow cycles from unset through values. Where home's value would show through an unset one,
// the default comes last as a value of its own.
func (p *Pane) choiceRow(label, key, about string, values ...string) row {
	cycle, fallback := append([]string{""}, values...), settings.CodexDefault(key)
	if p.activeScope() == settings.ScopeProject && cmp.Or(p.codex.Home.Values[key], fallback) != fallback &&
		!slices.Contains(cycle, fallback) {
		cycle = append(cycle, fallback)
	}
	r := p.codexRow(label, key, about)
	r.activate = func() tea.Cmd { return p.setCodex(key, widgets.Cycle(cycle, p.own(key), 1), nil) }
	return r
}

func (p *Pane) textRow(label, key, about string) row {
	r := p.codexRow(label, key, about)
	r.activate = func() tea.Cmd { return p.editCodex(label, key, about, p.back) }
	return r
}

func (p *Pane) editCodex(label, key, about string, then func()) tea.Cmd {
	return p.open(newEditor(label, about+" Leave it empty to unset it.", unsetText(key), p.own(key),
		func(text string) tea.Cmd {
			return p.setCodex(key, text, then)
		}))
}

func (p *Pane) codexNotes() []note {
	account := note{text: "Signed in as " + p.account, key: &signInKey}
	if p.accountErr != nil {
		account.text, account.style = "Not signed in to Codex", theme.Warn
	}
	trust := note{text: p.codex.Trust.Reason(), key: new(optionsKey.Described("review"))}
	switch {
	case p.codex.Project.Exists && !p.codex.Trust.Trusted:
		trust.text, trust.style = "This folder's Codex file is ignored: it is not trusted", theme.Warn
	case len(p.codex.Warnings) > 0:
		trust.text, trust.style = "This folder's baseUrl is ignored until you approve it", theme.Warn
	}
	notes := []note{account, trust}
	if p.models.err != nil && p.accountErr == nil {
		notes = append(notes, note{text: "The model list did not load; the Model row says why", style: theme.Warn})
	}
	return notes
}

type signedIn struct{ err error }

func (p *Pane) signIn() tea.Cmd {
	command, err := engine.CodexSignIn()
	if err != nil {
		p.problem = err.Error()
		return nil
	}
	return pane.Exec(command, func(err error) tea.Msg { return signedIn{err} })
}

func (p *Pane) finishSignIn(result signedIn) tea.Cmd {
	return p.save(func() error {
		if result.err != nil {
			return fmt.Errorf("Pi's sign-in did not finish (%w). Press %s to try again.", result.err, signInKey.Label())
		}
		return nil
	}, p.models.forget)
}
