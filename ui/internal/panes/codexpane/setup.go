package codexpane

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"forage/codex"
	"forage/engine"
	"forage/settings"
	"forage/ui/internal/pane"
)

// setup is the settings and the account, as last read from disk.
type setup struct {
	loaded               bool
	config               settings.Codex
	account              codex.Account
	configErr, signInErr error
}

// setupMsg carries the setup, and the callback that was waiting for it.
type setupMsg struct {
	setup
	then func() tea.Cmd
}

type signedInMsg struct{ err error }

// loadSetup reads the files again; then, if not nil, runs in the update loop once they are in.
func (p *Pane) loadSetup(then func() tea.Cmd) tea.Cmd {
	caller := p.caller
	return func() tea.Msg {
		s := setup{loaded: true}
		s.config, s.configErr = engine.CodexSettings(caller)
		s.account, s.signInErr = engine.CodexAccount(caller)
		return setupMsg{s, then}
	}
}

func (p *Pane) receiveSetup(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case setupMsg:
		p.setup = msg.setup
		if msg.then != nil {
			return msg.then()
		}
	case signedInMsg:
		return p.loadSetup(func() tea.Cmd {
			if msg.err != nil || p.setup.signInErr != nil {
				return pane.Fail("Pi's sign-in did not finish. Press %s to try again.", signInKey.Label())
			}
			return pane.Notice("Signed in as %s.", p.setup.account)
		})
	case pane.SettingsChangedMsg:
		if p.shown {
			return p.loadSetup(nil)
		}
	}
	return nil
}

func signIn() tea.Cmd {
	return func() tea.Msg {
		command, err := engine.CodexSignIn()
		if err != nil {
			return pane.Failure(err)
		}
		return pane.Exec(command, func(err error) tea.Msg { return signedInMsg{err} })()
	}
}

// withStandalone runs next if lookups are on, and otherwise offers to turn them on.
func (p *Pane) withStandalone(next func() tea.Cmd) tea.Cmd {
	return p.loadSetup(func() tea.Cmd {
		config := p.setup.config
		_, scope := config.Value(settings.CodexStandalone)
		switch {
		case config.Standalone || !config.Enabled || p.setup.configErr != nil:
			return next() // the call itself reports the last two
		case scope == settings.ScopeEnv:
			return pane.Fail("Lookups need the standalone web tool, which %s turns off. Unset it first.",
				config.Where(settings.CodexStandalone))
		case scope == settings.ScopeDefault:
			scope = settings.ScopeHome
		}
		project := p.caller.Project
		turnOn := func() tea.Msg {
			if err := settings.SetCodex(project, scope, settings.CodexStandalone, "true"); err != nil {
				return pane.Failure(err)
			}
			return tea.BatchMsg{pane.Send(pane.SettingsChangedMsg{}), p.loadSetup(next)}
		}
		return pane.Send(pane.ConfirmMsg{
			Question: fmt.Sprintf("Lookups need the standalone web tool, which is off. "+
				"Turn it on in %s? Your agent gets it too.",
				project.Env.ShortPath(config.Layer(scope).Path)),
			Yes: func() tea.Cmd { return turnOn },
		})
	})
}
