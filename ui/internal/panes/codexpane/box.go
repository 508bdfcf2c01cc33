package codexpane

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/ui/internal/browser"
	"forage/ui/internal/intent"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/sources"
	"forage/ui/internal/widgets"
)

// draft is what goes with the question in the box.
type draft struct {
	// queued holds the questions set aside to be asked with it.
	queued []string
	// apart starts a new conversation instead of following up on the selected one.
	apart bool
	// ask is the text that it is about, if its About is set.
	ask pane.AskMsg
}

// continuable is the selected conversation, if a question can follow up on it now or once it is answered.
func (p *Pane) continuable() *entry {
	if len(p.thread.entries) == 0 {
		return nil
	}
	if e := p.thread.selected(); e.lookup == nil && (e.running() || e.lastTurn() != nil) {
		return e
	}
	return nil
}

// followed is the conversation that enter would follow up on, or nil. Each question of a batch starts its own.
func (p *Pane) followed() *entry {
	if p.draft.apart && p.box.Focused() || !p.thread.shown || len(p.draft.queued) > 0 {
		return nil
	}
	return p.continuable()
}

// canFollowUp is false while the reader has a selection, which a question would be about.
func (p *Pane) canFollowUp() bool {
	return !p.browsing && p.followed() != nil && p.thread.status() == ""
}

func (p *Pane) canFollowUpInstead() bool {
	return p.box.Focused() && p.followed() == nil && len(p.draft.queued) == 0 && p.continuable() != nil
}

func (p *Pane) typed() intent.Intent { return intent.Of(p.engine, p.box.Text()) }

// withWords is what enter does with a question.
func (p *Pane) withWords() string {
	switch {
	case len(p.draft.queued) > 0:
		return fmt.Sprintf("ask Codex all %d", len(p.draft.queued)+1)
	case p.followed() != nil:
		return "ask Codex to follow up"
	}
	return "ask Codex"
}

// boxLabel says what the box is for just now, and returns the hint for an empty one.
func (p *Pane) boxLabel() (label, placeholder string) {
	switch followed := p.followed(); {
	case p.typed().Opens():
		return "Open page", ""
	case len(p.draft.queued) > 0:
		return "New conversations", "One more question, or enter"
	case followed != nil:
		return "Follow-up", "on “" + clean.Cut(followed.title, 50) + "”"
	case p.draft.ask.About != nil:
		return "New conversation", "Ask about the text below"
	}
	return "New conversation", "Ask a question, or open a URL or a file"
}

// edit focuses the box.
func (p *Pane) edit(apart bool) {
	p.draft.apart = apart
	p.focusBox()
}

// focusBox lets a letter replace the address of a page, but never a question that has yet to be asked.
func (p *Pane) focusBox() {
	p.box.EditAgain()
	if !p.typed().Opens() {
		p.box.Set(p.box.Value())
	}
}

// toggleApart switches between following up and starting a conversation, and keeps what was typed.
func (p *Pane) toggleApart() tea.Cmd {
	switch {
	case !p.box.Focused():
		p.edit(true)
	case p.followed() != nil:
		p.draft.apart = true
	case p.continuable() == nil:
		return pane.Notice("There is no answer to follow up on, so the question starts a conversation.")
	case len(p.draft.queued) > 0:
		return pane.Notice("Each question of a batch starts its own conversation.")
	default:
		p.draft.apart, p.browsing, p.thread.shown, p.thread.expanded = false, false, true, true
	}
	return nil
}

// takeAsk gets ready for a question about a text, or a follow-up, that a reader has asked for.
func (p *Pane) takeAsk(msg pane.AskMsg) tea.Cmd {
	if msg.From != pane.Codex && msg.FollowUp != (library.Receipt{}) {
		return p.thread.loadWanted(msg)
	}
	// In this pane the reader has the conversation itself, or a page that it cites.
	p.uncover()
	p.draft = draft{queued: p.draft.queued, ask: msg, apart: msg.From != pane.Codex}
	p.focusBox()
	return nil
}

func (p *Pane) takeWanted(msg wantedMsg) tea.Cmd {
	p.uncover()
	p.browsing, p.draft = false, draft{queued: p.draft.queued, ask: msg.ask}
	p.focusBox()
	return p.thread.takeWanted(msg.entry)
}

// dropAbout returns to the text that the question was to be about.
func (p *Pane) dropAbout() tea.Cmd {
	from := p.draft.ask.From
	p.draft.ask = (pane.AskMsg{})
	if from != pane.Codex {
		return pane.Send(pane.GoToMsg{Pane: from})
	}
	if p.hasContent() {
		p.box.Blur()
	}
	return nil
}

// queue sets the question in the box aside, to be asked with the next.
func (p *Pane) queue() tea.Cmd {
	p.focusBox()
	typed, size := p.typed(), p.setup.config.BatchSize
	switch {
	case typed.Kind == intent.Nothing:
		return pane.Notice("Type a question first. It is then set aside while you type the next.")
	case typed.Opens():
		return pane.Notice("A batch takes only questions. Press enter to open this.")
	case size > 0 && len(p.draft.queued)+1 >= size:
		return pane.Fail("This fills a batch of %d: press enter to ask. Max batch size in %s allows more.", size,
			pane.Settings.WithKey())
	}
	p.draft.queued = append(p.draft.queued, clean.Line(typed.Text))
	p.box.Set("")
	return nil
}

func (p *Pane) pressInBox(msg tea.KeyMsg) tea.Cmd {
	switch queued := p.draft.queued; {
	case keymap.Matches(msg, unqueueKey) && p.box.Value() == "" && len(queued) > 0:
		p.box.Set(intent.AsWords(p.engine, queued[len(queued)-1]))
		p.draft.queued = queued[:len(queued)-1]
	case keymap.Matches(msg, cancelKey) && p.draft.ask.About != nil:
		return p.dropAbout()
	case keymap.Matches(msg, cancelKey) && (len(p.thread.batches) > 0 || p.loadingPage()):
		p.thread.cancel()
		if p.loadingPage() {
			p.toFront(msg)
		}
		return p.thread.showSelected()
	default:
		switch event := p.box.Press(msg); {
		case event == widgets.Submitted:
			return p.submit()
		case event == widgets.Left && p.draft.ask.About == nil && (p.browsing || len(p.thread.entries) > 0):
			p.thread.shown = p.thread.shown || !p.browsing
			p.box.Blur()
		}
	}
	return nil
}

// submit opens an address, and otherwise asks the question in the box with those set aside.
func (p *Pane) submit() tea.Cmd {
	typed, inputs := p.typed(), slices.Clone(p.draft.queued)
	switch {
	case typed.Opens():
		return p.open(typed)
	case typed.Kind == intent.Words:
		inputs = append(inputs, clean.Line(typed.Text))
	case len(inputs) == 0:
		return nil
	}
	for _, input := range inputs {
		p.box.Remember(intent.AsWords(p.engine, input))
	}
	followed, about := p.followed(), p.draft.ask.About
	ask := func() tea.Cmd {
		p.draft = draft{}
		p.box.Set("")
		p.front(false)
		return p.thread.ask(inputs, about, followed)
	}
	switch {
	case followed != nil && followed.running():
		return pane.Notice("Codex is still answering. Press enter when it has finished, or %s to ask this apart.",
			newConversationKey().How())
	case about != nil && !about.Audience.IsPublic():
		return pane.Send(pane.ConfirmMsg{
			Question: fmt.Sprintf("This is from %s. Send %s, to Codex at OpenAI?", privateKind(about), sources.Describe(about)),
			Yes:      ask,
		})
	}
	return ask()
}

func privateKind(about *library.Quote) string {
	switch {
	case about.Audience == wire.Unlocked:
		return "a PDF that has a password"
	case about.URL == "":
		return "your own research"
	case about.Audience == wire.LocalFile:
		return "a local file"
	}
	return "a private page"
}

// throughCodex reports whether Codex can open an address, and may see it. Any other is read on this machine.
func (p *Pane) throughCodex(typed intent.Intent) bool {
	url, err := wire.ParseURL(typed.Text)
	s := p.setup
	return typed.Kind == intent.URL && err == nil && (wire.Policy{}).MayShare(url.Hostname()) &&
		s.configErr == nil && s.signInErr == nil && s.config.Enabled && s.config.Standalone
}

func (p *Pane) open(typed intent.Intent) tea.Cmd {
	if typed.Err != nil {
		return typed.Open()
	}
	p.box.Remember(p.box.Text())
	return p.loadSetup(func() tea.Cmd {
		if !p.throughCodex(typed) {
			p.box.EditAgain()
			return typed.Open()
		}
		p.draft = draft{queued: p.draft.queued}
		p.front(true)
		return p.window.Open(browser.Destination{URL: typed.Text, Doing: "Opening the page through Codex"}, loader{p.backend})
	})
}
