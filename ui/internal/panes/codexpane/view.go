package codexpane

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"forage/engine"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/settings"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/sources"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

func (p *Pane) View() string {
	if p.thread.bare {
		return p.thread.view(true)
	}
	box := p.box.Input
	if p.covered() {
		box.Blur()
	}
	label, placeholder := p.boxLabel()
	style := theme.Muted
	box.Placeholder = placeholder
	if box.Focused() {
		style = theme.Bold
	}
	below := p.facts(p.width - 4)
	if typed := p.typed(); box.Focused() && box.Text() != "" {
		if p.throughCodex(typed) {
			typed = typed.Through("Codex")
		}
		below = widgets.Lead(typed.Line(p.withWords(), p.width-4),
			theme.Muted.Render(widgets.Joined(p.freshness(), p.contextSize())), p.width-4)
	}
	return " " + style.Render(label) + " " + box.Render(max(p.width-3-len(label), 0)) + "\n   " + below + "\n" + p.body()
}

// facts shows the choices in force and the selected answer's cost.
// The least useful are dropped first if space is short.
func (p *Pane) facts(width int) string {
	if !p.setup.loaded {
		return ""
	}
	choices := theme.Accent.Render(p.freshness()) + theme.Faint.Render(" · ") + theme.Accent.Render(p.contextSize())
	cost := cmp.Or(p.setup.config.Model, p.thread.model, clean.Line(p.caller.ActiveModel))
	if p.thread.shown && len(p.thread.entries) > 0 && p.thread.selected().answered() {
		cost = p.thread.selected().outcome.Cost()
	}
	right := widgets.Joined(clean.Line(cost), p.thread.allowance)
	if labelled := choices + theme.Muted.Render(" context"); ansi.StringWidth(labelled+right)+2 <= width {
		choices = labelled
	}
	return widgets.Spread(choices, theme.Muted.Render(widgets.Clip(right, width-ansi.StringWidth(choices)-2)), width)
}

// showsDraft reports whether the queued questions or the quoted text cover the pane's body.
func (p *Pane) showsDraft() bool {
	return p.box.Focused() && (len(p.draft.queued) > 0 || p.draft.ask.About != nil)
}

func (p *Pane) body() string {
	focused := !p.box.Focused()
	switch {
	case p.form.open:
		return p.form.view(p.width, p.height)
	case p.options.open:
		return p.optionsView()
	case p.showsDraft() && len(p.draft.queued) == 0:
		return p.aboutView()
	case p.showsDraft():
		return p.batchView()
	case p.browsing:
		return p.window.View(focused)
	case p.hasContent():
		return p.thread.view(focused)
	}
	return widgets.Box{Width: p.width, Height: p.height}.Render(p.welcome().Render(widgets.Inside(p.width, p.height)))
}

func (p *Pane) batchView() string {
	_, height := widgets.Inside(p.width, p.height)
	var lines []string
	for i, question := range p.draft.queued {
		lines = append(lines, theme.Muted.Render(fmt.Sprintf("%2d. ", i+1))+question)
	}
	if about := p.draft.ask.About; about != nil {
		lines = append(lines, "", "Each is sent with "+sources.Describe(about)+".")
	}
	lines = append(lines, "", theme.Muted.Render("Type the next question. Enter asks them all at once."))
	box := widgets.Box{
		Title: "Batch", Note: fmt.Sprintf("up to %d", p.setup.config.BatchSize), Width: p.width, Height: p.height,
	}
	return box.Render(strings.Join(lines[max(len(lines)-height, 0):], "\n"))
}

// aboutView shows the text that will be sent with the question, just as it will be.
func (p *Pane) aboutView() string {
	const bytesPerToken = 4
	ask := p.draft.ask
	width, height := widgets.Inside(p.width, p.height)
	var lines []string
	warn := func(format string, args ...any) {
		lines = append(lines, widgets.Paragraph(fmt.Sprintf(format, args...), width, "", theme.Warn)...)
	}
	if !ask.About.Audience.IsPublic() {
		warn("This is from %s. You will be asked to confirm; its address is not sent.", privateKind(ask.About))
	}
	if ask.WholeBytes > len(ask.About.Text) {
		warn("The whole has %s, which is too much. This is the part from where you were reading.",
			humanize.Bytes(uint64(ask.WholeBytes)))
	}
	sent := strings.TrimLeft(engine.Prompt("", ask.About), "\n")
	shown := markdown.Cut(sent, max(width*height, 1), height)
	lines = append(lines, widgets.Wrap(strings.ReplaceAll(shown, "\t", "    "), width)...)
	if height > 0 && (len(lines) > height || shown != sent) {
		lines = append(lines[:min(len(lines), height-1)], theme.Muted.Render("… and the rest"))
	}
	size := fmt.Sprintf("%s · about %s tokens", humanize.Bytes(uint64(len(sent))),
		humanize.Comma(int64(len(sent)/bytesPerToken)))
	return widgets.Box{Title: "Sent with your question", Note: size, Width: p.width, Height: p.height}.Render(
		strings.Join(lines, "\n"))
}

func (p *Pane) welcome() widgets.Message {
	toSettings := []keymap.Binding{pane.TabKeys[pane.Settings].Described("open Settings")}
	switch s := p.setup; {
	case !s.loaded:
		return widgets.Message{}
	case s.configErr != nil:
		return widgets.Message{
			Title: "A Codex setting needs mending", Body: clean.Line(s.configErr.Error()), Next: toSettings, Failed: true,
		}
	case !s.config.Enabled:
		return widgets.Message{
			Title: "Codex is turned off", Body: clean.Line("It is turned off by " + s.config.Where(settings.CodexEnabled) + "."),
			Next: toSettings,
		}
	case s.signInErr != nil:
		return widgets.Message{
			Title: "Sign in to use Codex",
			Body: s.signInErr.Error() + "\n\nA sign-in of the Codex CLI works too. " + pane.Search.WithKey() + " and " +
				pane.Fetch.WithKey() + " need none.",
			Next: []keymap.Binding{signInKey},
		}
	}
	paragraphs := []string{
		"Codex searches the web and answers with numbered sources. Give it a URL instead, and it opens the page.",
		"Signed in as " + p.setup.account.String() + ".",
	}
	for _, warning := range p.setup.config.Warnings {
		paragraphs = append(paragraphs, clean.Line(warning))
	}
	next := []keymap.Binding{
		p.submitKey(), optionsKey.Described("options: freshness, context size, lookups, batches"),
	}
	if last := p.continuable(); last != nil && last.stored() {
		latest := "earlier conversations: “" + clean.Cut(last.title, 30) + "”, " + engine.Ago(last.outcome.AskedAt)
		next = append(next, leaveBoxKey.Described(latest))
	}
	return widgets.Message{Title: "Ask Codex", Body: strings.Join(paragraphs, "\n\n"), Next: next}
}
