package codexpane

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/ui/internal/browser"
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

func (p *Pane) opensURL(inputs ...string) bool {
	return len(inputs) == 1 && p.draft.ask.About == nil && wire.LooksLikeURL(inputs[0])
}

// intent says what enter would do, and returns the hint for an empty box.
func (p *Pane) intent() (label, placeholder string) {
	switch followed := p.followed(); {
	case p.opensURL(append([]string{p.box.Text()}, p.draft.queued...)...):
		return "Open page", ""
	case len(p.draft.queued) > 0:
		return "New conversations", "One more question, or enter"
	case followed != nil:
		return "Follow-up", "on “" + clean.Cut(followed.title, 50) + "”"
	case p.draft.ask.About != nil:
		return "New conversation", "Ask about the text below"
	}
	return "New conversation", "Ask a question, or give a URL"
}

// edit focuses the box.
func (p *Pane) edit(apart bool) {
	p.draft.apart = apart
	p.focusBox()
}

// focusBox lets a letter replace the address of a page, but never a question that has yet to be asked.
func (p *Pane) focusBox() {
	p.box.EditAgain()
	if !wire.LooksLikeURL(p.box.Text()) {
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
	p.form.open, p.draft = false, draft{queued: p.draft.queued, ask: msg, apart: msg.From != pane.Codex}
	p.focusBox()
	return nil
}

func (p *Pane) takeWanted(msg wantedMsg) tea.Cmd {
	p.form.open, p.browsing, p.draft = false, false, draft{queued: p.draft.queued, ask: msg.ask}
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

func (p *Pane) pressInBox(msg tea.KeyMsg) tea.Cmd {
	text, queued := clean.Line(p.box.Text()), p.draft.queued
	switch {
	case keymap.MatchesWhile(true, msg, queueKey) && text == "":
		return pane.Notice("Type a question, then press %s to set it aside and type the next.", queueKey.Label())
	case keymap.MatchesWhile(true, msg, queueKey):
		if size := p.setup.config.BatchSize; size > 0 && len(queued)+1 >= size {
			return pane.Fail("This fills a batch of %d: press enter to ask. Max batch size in %s allows more.", size,
				pane.Settings.WithKey())
		}
		p.draft.queued = append(queued, text)
		p.box.Set("")
	case keymap.Matches(msg, unqueueKey) && p.box.Value() == "" && len(queued) > 0:
		p.box.Set(queued[len(queued)-1])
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
		case event == widgets.Submitted && text != "":
			return p.submit(append(queued, text))
		case event == widgets.Submitted && len(queued) > 0:
			return p.submit(queued)
		case event == widgets.Left && p.draft.ask.About == nil && (p.browsing || len(p.thread.entries) > 0):
			p.thread.shown = p.thread.shown || !p.browsing
			p.box.Blur()
		}
	}
	return nil
}

// submit opens a lone URL, and asks anything else.
func (p *Pane) submit(inputs []string) tea.Cmd {
	for _, input := range inputs {
		p.box.Remember(input)
	}
	if p.opensURL(inputs...) {
		return p.open(inputs[0])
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
			apartKey.Label())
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

func (p *Pane) open(address string) tea.Cmd {
	p.box.Set(address)
	if url, err := wire.ParseURL(address); err == nil && !(wire.Policy{}).MayShare(url.Hostname()) {
		return pane.Fail("%s is a private address, so it is not sent to Codex. Read it in %s.", url.Hostname(),
			pane.Fetch.WithKey())
	}
	return p.withStandalone(func() tea.Cmd {
		p.draft = draft{}
		p.front(true)
		return p.window.Open(browser.Destination{URL: address, Doing: "Opening the page through Codex"}, loader{p.backend})
	})
}
