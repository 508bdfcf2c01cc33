package settingspane

import (
	"context"
	"fmt"
	"maps"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/pane"
	"forage/ui/internal/sources"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// checks holds each provider's latest check. One that is not Done is under way.
type checks struct {
	task    pane.Task
	results map[string]engine.Outcome[string]
}

// check starts the free checks at once, and the billed ones when the user agrees.
func (p *Pane) check(services ...engine.Service) tea.Cmd {
	free, billed := engine.SplitBilled(services)
	started := p.checks.start(p.setup, free)
	if len(billed) == 0 {
		return started
	}
	return tea.Batch(started, confirm(engine.BilledQuestion(billed), func() tea.Cmd {
		for _, service := range free {
			if !p.checks.results[service.Name].Done {
				billed = append(billed, service) // starting again cancels it
			}
		}
		return p.checks.start(p.setup, billed)
	}))
}

func (p *Pane) checkAll() tea.Cmd {
	if len(p.setup.Checkable()) == 0 {
		return pane.Notice("No provider has a key yet. Open one to add a key, or to check its keyless use.")
	}
	return p.check(p.setup.Checkable()...)
}

func (c *checks) start(setup engine.Setup, services []engine.Service) tea.Cmd {
	if len(services) == 0 {
		return nil
	}
	c.cancel()
	for _, service := range services {
		c.results[service.Name] = engine.Outcome[string]{}
	}
	return c.task.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		setup.Check(settings.AllowPrompt(ctx), services, func(outcome engine.Outcome[string]) { send(outcome) })
		return nil
	})
}

func (c *checks) receive(msg tea.Msg) tea.Cmd {
	reply, next := c.task.Receive(msg)
	if outcome, isOutcome := reply.(engine.Outcome[string]); isOutcome {
		if _, wanted := c.results[outcome.Provider]; wanted {
			c.results[outcome.Provider] = outcome
		}
	}
	return next
}

func (c *checks) cancel() bool {
	maps.DeleteFunc(c.results, func(_ string, outcome engine.Outcome[string]) bool { return !outcome.Done })
	return c.task.Cancel()
}

// forget drops the check of a key or address that is no longer the one in use.
func (c *checks) forget(provider string) { delete(c.results, provider) }

// mark is a check's result in a few words.
func (c *checks) mark(provider string) (string, lipgloss.Style) {
	outcome, checked := c.results[provider]
	switch {
	case !checked:
		return "", theme.Muted
	case !outcome.Done:
		return widgets.Spinner() + " checking", theme.Muted
	case outcome.Err != nil:
		return "✗ " + sources.FailureWord(outcome.Err), theme.Bad
	}
	return strings.TrimSpace(fmt.Sprintf("✓ %d ms  %s", outcome.Took.Milliseconds(), outcome.Value)), theme.Accent
}

// detail is what more there is to say of a check: its failure, or why a stored key was not used.
func (c *checks) detail(provider string) string {
	outcome := c.results[provider]
	if outcome.Err != nil {
		return strings.Join(append([]string{outcome.Err.Message}, outcome.Notes...), " ")
	}
	return strings.Join(outcome.Notes, " ")
}
