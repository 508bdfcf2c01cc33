// Package codexpane is the Codex pane: one box for a question or a URL, the answers with their
// sources, pages read through Codex, and its lookups.
package codexpane

import (
	"cmp"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
	"forage/ui/internal/browser"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
)

const headerHeight = 2

// backend is what the pane's parts need in order to call Codex.
type backend struct {
	engine *engine.Engine
	caller engine.Caller
	// choices are the person's for this run of the app; empty ones follow the settings.
	choices engine.CodexChoices
}

// actionChoices suit page actions and lookups, which do not take the context size low.
func (b backend) actionChoices() engine.CodexChoices {
	if b.choices.ContextSize == "low" {
		b.choices.ContextSize = "medium"
	}
	return b.choices
}

// Pane is the Codex pane. The keys go to the form if it is open, else to the box if it is focused,
// else to the window while a page is in front, else to the thread.
type Pane struct {
	*backend
	setup setup
	shown bool

	box *pane.QueryBox
	// queued holds the questions set aside to be asked with the next one.
	queued []string
	form   form

	thread *thread
	// window shows a cited page, or one read through Codex, in front of the thread while browsing is set.
	window   *openpages.Window
	browsing bool

	width, height int
}

// New returns the pane, with its box focused.
func New(e *engine.Engine, caller engine.Caller, pages *openpages.Set) *Pane {
	b := &backend{engine: e, caller: caller}
	return &Pane{backend: b, box: pane.NewQueryBox("Ask a question, or give a URL"), form: newForm(), thread: newThread(b), window: pages.NewWindow()}
}

// Window implements openpages.Host.
func (p *Pane) Window() (w *openpages.Window, reading bool) {
	return p.window, p.browsing && !p.form.open && !p.box.Focused()
}

// Show implements pane.Pane.
func (p *Pane) Show() tea.Cmd {
	p.shown = true
	if p.browsing && p.window.Empty() { // another pane has closed its page
		p.stopBrowsing()
	}
	store := p.engine.Library()
	return tea.Batch(p.loadSetup(nil), p.box.LoadStored(func() []string { return store.Recent(library.Answer) }))
}

// Resize implements pane.Pane.
func (p *Pane) Resize(width, height int) tea.Cmd {
	p.width, p.height = width, max(height-headerHeight, 0)
	p.window.Resize(width, p.height)
	return p.thread.resize(width, p.height)
}

// Update implements pane.Pane.
func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return p.press(msg)
	case tea.MouseMsg:
		return p.mouse(msg)
	case pane.GoToMsg:
		if p.form.open = false; clean.Line(msg.Input) == "" {
			return nil
		}
		return p.start([]string{msg.Input})
	}
	p.box.Receive(msg)
	return tea.Batch(p.receiveSetup(msg), p.toThread(msg))
}

// toFront gives a key or the mouse to the page or the thread, whichever is in front.
func (p *Pane) toFront(msg tea.Msg) tea.Cmd {
	if !p.browsing {
		return p.toThread(msg)
	}
	cmd, left := p.window.Update(msg)
	if left {
		p.stopBrowsing()
	}
	return cmd
}

func (p *Pane) stopBrowsing() {
	if p.browsing = false; !p.hasContent() {
		p.box.EditAgain()
	}
}

func (p *Pane) toThread(msg tea.Msg) tea.Cmd {
	cmd, cited, left := p.thread.update(msg)
	switch {
	case cited != nil:
		p.browsing = true
		return tea.Batch(cmd, p.window.Open(*cited, nil))
	case left:
		p.box.EditAgain()
	}
	return cmd
}

func (p *Pane) press(msg tea.KeyMsg) tea.Cmd {
	switch {
	case p.form.open:
		if action := p.form.press(msg); action != nil {
			p.front(false)
			return p.thread.lookUp(action)
		}
	case !p.box.Focused() && p.Typing():
		return p.toFront(msg)
	case pane.MatchesWhile(p.Typing(), msg, freshnessKey):
		p.choices.Freshness = pane.Cycle(settings.CodexFreshnesses, p.freshness(), 1)
		return pane.Notice("%s", freshnessMeanings[p.choices.Freshness])
	case pane.MatchesWhile(p.Typing(), msg, contextKey):
		p.choices.ContextSize = pane.Cycle([]string{"low", "medium", "high"}, p.contextSize(), 1)
		return pane.Notice("Context size %s: how much of what it finds Codex reads before answering.", p.choices.ContextSize)
	case pane.MatchesWhile(p.Typing(), msg, lookupKey):
		return p.withStandalone(p.form.show)
	case pane.MatchesWhile(p.Typing(), msg, signInKey):
		return signIn()
	case p.box.Focused():
		return p.pressInBox(msg)
	case msg.Paste:
		p.box.Paste(msg)
	case pane.Matches(msg, editKey):
		p.box.EditAgain()
	default:
		return p.toFront(msg)
	}
	return nil
}

var freshnessMeanings = map[string]string{
	"live":    "Freshness live: Codex fetches pages now.",
	"cached":  "Freshness cached: Codex reads its stored copies, and the library answers a repeated question.",
	"indexed": "Freshness indexed: Codex fetches now, but only pages that it has indexed.",
}

func (p *Pane) freshness() string   { return cmp.Or(p.choices.Freshness, p.setup.config.Freshness) }
func (p *Pane) contextSize() string { return cmp.Or(p.choices.ContextSize, p.setup.config.ContextSize) }

func (p *Pane) pressInBox(msg tea.KeyMsg) tea.Cmd {
	text := clean.Line(p.box.Text())
	switch {
	case pane.MatchesWhile(true, msg, queueKey) && text == "":
		return pane.Notice("Type a question, then press %s to set it aside and type the next.", queueKey.Label())
	case pane.MatchesWhile(true, msg, queueKey):
		if size := p.setup.config.BatchSize; size > 0 && len(p.queued)+1 >= size {
			return pane.Send(pane.Failure(fmt.Errorf("This fills a batch of %d: press enter to ask. Max batch size in Settings (F5) allows more.", size)))
		}
		p.queued = append(p.queued, text)
		p.box.Set("")
	case pane.Matches(msg, unqueueKey) && p.box.Value() == "" && len(p.queued) > 0:
		last := len(p.queued) - 1
		p.box.Set(p.queued[last])
		p.queued = p.queued[:last]
	case pane.Matches(msg, cancelKey) && p.cancel():
	default:
		switch event := p.box.Press(msg); {
		case event == pane.Submitted && text != "":
			return p.start(append(p.queued, text))
		case event == pane.Submitted && len(p.queued) > 0:
			return p.start(p.queued)
		case event == pane.Left && p.hasContent():
			p.box.Blur()
		}
	}
	return nil
}

// start opens a lone URL, and asks anything else.
func (p *Pane) start(inputs []string) tea.Cmd {
	for _, input := range inputs {
		p.box.Remember(input)
	}
	if p.box.Set(inputs[len(inputs)-1]); len(inputs) == 1 && wire.LooksLikeURL(inputs[0]) {
		if url, err := wire.ParseURL(inputs[0]); err == nil && !(wire.Policy{}).MayShare(url.Hostname()) {
			return pane.Send(pane.Failure(fmt.Errorf("%s is a private address, so it is not sent to Codex. Read it in Fetch (F2).", url.Hostname())))
		}
		return p.withStandalone(func() tea.Cmd {
			p.front(true)
			return p.window.Open(browser.Destination{URL: inputs[0], Doing: "Opening the page through Codex"}, loader{p.backend})
		})
	}
	p.queued = nil
	p.front(false)
	return p.thread.ask(inputs)
}

func (p *Pane) front(browsing bool) {
	p.browsing = browsing
	p.box.Blur()
}

func (p *Pane) cancel() bool {
	asking, loading := p.thread.cancel(), p.browsing && p.window.Busy()
	if loading {
		p.toFront(tea.KeyMsg{Type: tea.KeyEsc})
	}
	return asking || loading
}

func (p *Pane) hasContent() bool { return p.browsing || len(p.thread.entries) > 0 }

func (p *Pane) mouse(msg tea.MouseMsg) tea.Cmd {
	clicked := pane.Clicked(msg)
	switch msg.Y -= headerHeight; {
	case p.form.open:
	case msg.Y < 0:
		if clicked {
			p.box.EditAgain()
		}
	case p.hasContent() && !p.showsBatch():
		if clicked {
			p.box.Blur()
		}
		return p.toFront(msg)
	}
	return nil
}

// Typing implements pane.Pane.
func (p *Pane) Typing() bool {
	switch {
	case p.form.open, p.box.Focused():
		return true
	case p.browsing:
		return p.window.Typing()
	}
	return p.thread.typing()
}

// Status implements pane.Pane.
func (p *Pane) Status() string {
	switch {
	case p.form.open, p.box.Focused():
		return ""
	case p.browsing:
		return p.window.Status()
	}
	return p.thread.status()
}

// Busy implements pane.Pane.
func (p *Pane) Busy() bool {
	return len(p.thread.batches) > 0 || p.window.Busy()
}
