package codexpane

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/settings"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
)

// View implements pane.Pane.
func (p *Pane) View() string {
	box := p.box.Input
	if p.form.open {
		box.Blur()
	}
	return " " + box.Render(p.width-2) + "\n   " + p.facts(p.width-4) + "\n" + p.body()
}

// facts is the choices in force, and what the selected answer cost. The least needed go first when room is short.
func (p *Pane) facts(width int) string {
	if !p.setup.loaded {
		return ""
	}
	choices := theme.Accent.Render(p.freshness()) + theme.Faint.Render(" · ") + theme.Accent.Render(p.contextSize())
	cost := cmp.Or(p.setup.config.Model, p.thread.model, clean.Line(p.caller.ActiveModel))
	if len(p.thread.entries) > 0 && p.thread.selected().answered() {
		cost = p.thread.selected().outcome.Cost()
	}
	right := pane.Joined(clean.Line(cost), p.thread.allowance)
	if labelled := choices + theme.Muted.Render(" context"); ansi.StringWidth(labelled+right)+2 <= width {
		choices = labelled
	}
	return pane.Spread(choices, theme.Muted.Render(pane.Clip(right, width-ansi.StringWidth(choices)-2)), width)
}

func (p *Pane) showsBatch() bool { return len(p.queued) > 0 && p.box.Focused() }

func (p *Pane) body() string {
	focused := !p.box.Focused()
	switch {
	case p.form.open:
		return p.form.view(p.width, p.height)
	case p.showsBatch():
		return p.batchView()
	case p.browsing:
		return p.window.View(focused)
	case p.hasContent():
		return p.thread.view(focused)
	}
	return pane.Box{Width: p.width, Height: p.height}.Render(p.welcome().Render(pane.Inside(p.width, p.height)))
}

func (p *Pane) batchView() string {
	_, height := pane.Inside(p.width, p.height)
	var lines []string
	for i, question := range p.queued {
		lines = append(lines, theme.Muted.Render(fmt.Sprintf("%2d. ", i+1))+question)
	}
	lines = append(lines, "", theme.Muted.Render("Type the next question. Enter asks them all at once."))
	box := pane.Box{Title: "Batch", Note: fmt.Sprintf("up to %d", p.setup.config.BatchSize), Width: p.width, Height: p.height}
	return box.Render(strings.Join(lines[max(len(lines)-height, 0):], "\n"))
}

func (p *Pane) welcome() pane.Placard {
	toSettings := []pane.Binding{pane.Key("F5", "open Settings")}
	switch s := p.setup; {
	case !s.loaded:
		return pane.Placard{}
	case s.configErr != nil:
		return pane.Placard{Title: "A Codex setting needs mending", Body: clean.Line(s.configErr.Error()), Next: toSettings, Failed: true}
	case !s.config.Enabled:
		return pane.Placard{Title: "Codex is turned off", Body: clean.Line("It is turned off by " + s.config.Where(settings.CodexEnabled) + "."), Next: toSettings}
	case s.signInErr != nil:
		return pane.Placard{
			Title: "Sign in to use Codex",
			Body:  s.signInErr.Error() + "\n\nA sign-in of the Codex CLI works too. Search (F1) and Fetch (F2) need none.",
			Next:  []pane.Binding{signInKey},
		}
	}
	paragraphs := []string{
		"Codex searches the web and answers with numbered sources. Give it a URL instead, and it opens the page.",
		"Signed in as " + p.setup.account.String() + ".",
	}
	for _, warning := range p.setup.config.Warnings {
		paragraphs = append(paragraphs, clean.Line(warning))
	}
	return pane.Placard{Title: "Ask Codex", Body: strings.Join(paragraphs, "\n\n"), Next: []pane.Binding{
		askKey, queueKey, lookupKey.Described("weather, finance, sports or time"), freshnessKey, contextKey,
	}}
}
