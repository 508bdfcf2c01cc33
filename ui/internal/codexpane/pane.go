// Package codexpane is the Codex pane: one box for a question or a URL, the answers with their
// sources, pages read through Codex, and its lookups.
package codexpane

import (
	"cmp"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/codex"
	"forage/engine"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
	"forage/ui/internal/browser"
	"forage/ui/internal/pane"
)

const headerHeight = 2

// screen is what fills the pane under its header. Each keeps its state while another is in front.
type screen int

const (
	threadScreen screen = iota
	// sourceScreen is a cited page, fetched as any other.
	sourceScreen
	// pageScreen is a page read through Codex.
	pageScreen
)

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
// else to the screen in front.
type Pane struct {
	*backend
	setup setup
	shown bool

	box    pane.Input
	recall pane.Recall
	// queued holds the questions set aside to be asked with the next one.
	queued []string
	form   form

	screen screen
	thread *thread
	source *browser.Browser
	pages  *pages

	width, height int
}

// New returns the pane, with its box focused.
func New(e *engine.Engine, caller engine.Caller) *Pane {
	b := &backend{engine: e, caller: caller}
	p := &Pane{
		backend: b, box: pane.NewInput("Ask a question, or give a URL"), form: newForm(),
		thread: newThread(b), source: browser.New(e, caller), pages: newPages(b),
	}
	p.box.Focus()
	return p
}

// earlierMsg is the questions that the library remembers, newest first.
type earlierMsg []string

// Show implements pane.Pane.
func (p *Pane) Show() tea.Cmd {
	p.shown = true
	e := p.engine
	return tea.Batch(p.loadSetup(nil), func() tea.Msg { return earlierMsg(e.Library().Recent(library.Answer)) })
}

// Resize implements pane.Pane.
func (p *Pane) Resize(width, height int) tea.Cmd {
	p.width, p.height = width, max(height-headerHeight, 0)
	return tea.Batch(p.thread.resize(width, p.height), p.source.Resize(width, p.height), p.pages.resize(width, p.height))
}

// Update implements pane.Pane.
func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return p.press(msg)
	case tea.MouseMsg:
		return p.mouse(msg)
	case earlierMsg:
		p.recall.AddOlder(msg)
	case pane.GoToMsg:
		if p.form.open = false; clean.Line(msg.Input) == "" {
			return nil
		}
		return p.start([]string{msg.Input})
	}
	return tea.Batch(p.receiveSetup(msg), p.pass(threadScreen, msg), p.pass(sourceScreen, msg), p.pass(pageScreen, msg))
}

// pass gives a message to one screen, and follows where that leads.
func (p *Pane) pass(to screen, msg tea.Msg) (cmd tea.Cmd) {
	var left bool
	switch to {
	case sourceScreen:
		cmd, left = p.source.Update(msg)
	case pageScreen:
		cmd, left = p.pages.update(msg)
	default:
		var cited *browser.Destination
		if cmd, cited, left = p.thread.update(msg); cited != nil {
			p.screen = sourceScreen
			return tea.Batch(cmd, p.source.Load(*cited))
		}
	}
	if left {
		if p.screen = threadScreen; to == threadScreen || !p.hasContent() {
			p.box.Edit(p.box.Value())
		}
	}
	return cmd
}

func (p *Pane) press(msg tea.KeyMsg) tea.Cmd {
	switch {
	case p.form.open:
		if action := p.form.press(msg); action != nil {
			p.front(threadScreen)
			return p.thread.lookUp(action)
		}
	case !p.box.Focused() && p.Typing():
		return p.pass(p.screen, msg)
	case pane.Matches(msg, freshnessKey):
		p.choices.Freshness = pane.Cycle(settings.CodexFreshnesses, p.freshness(), 1)
		return pane.Notice("%s", freshnessMeanings[p.choices.Freshness])
	case pane.Matches(msg, contextKey):
		p.choices.ContextSize = pane.Cycle([]string{"low", "medium", "high"}, p.contextSize(), 1)
		return pane.Notice("Context size %s: how much of what it finds Codex reads before answering.", p.choices.ContextSize)
	case pane.Matches(msg, lookupKey):
		return p.withStandalone(p.form.show)
	case pane.Matches(msg, signInKey):
		return signIn()
	case p.box.Focused():
		return p.pressInBox(msg)
	case msg.Paste:
		p.box.Edit("")
		p.box.Type(msg)
	case pane.Matches(msg, editKey):
		p.box.Edit(p.box.Value())
	default:
		return p.pass(p.screen, msg)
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
	case pane.Matches(msg, askKey) && text != "":
		return p.start(append(p.queued, text))
	case pane.Matches(msg, askKey) && len(p.queued) > 0:
		return p.start(p.queued)
	case pane.Matches(msg, queueKey) && text == "":
		return pane.Notice("Type a question, then press ctrl+n to set it aside and type the next.")
	case pane.Matches(msg, queueKey):
		if size := p.setup.config.BatchSize; size > 0 && len(p.queued)+1 >= size {
			return pane.Send(pane.Failure(fmt.Errorf("This fills a batch of %d: press enter to ask. Max batch size in Settings (F5) allows more.", size)))
		}
		p.queued = append(p.queued, text)
		p.box.Set("")
	case pane.Matches(msg, unqueueKey) && p.box.Value() == "" && len(p.queued) > 0:
		last := len(p.queued) - 1
		p.box.Set(p.queued[last])
		p.queued = p.queued[:last]
	case pane.Matches(msg, earlierKey):
		p.box.Set(p.recall.Step(1, p.box.Value()))
	case pane.Matches(msg, laterKey) && p.recall.Stepped():
		p.box.Set(p.recall.Step(-1, p.box.Value()))
	case pane.Matches(msg, cancelKey) && p.cancel():
	case pane.Matches(msg, leaveBoxKey, laterKey):
		if p.hasContent() {
			p.box.Blur()
		}
	default:
		p.box.Type(msg)
	}
	return nil
}

// start opens a lone URL, and asks anything else.
func (p *Pane) start(inputs []string) tea.Cmd {
	for _, input := range inputs {
		p.recall.Add(input)
	}
	if p.box.Set(inputs[len(inputs)-1]); len(inputs) == 1 && wire.LooksLikeURL(inputs[0]) {
		if url, err := wire.ParseURL(inputs[0]); err == nil && wire.PrivateHost(url.Hostname()) {
			return pane.Send(pane.Failure(fmt.Errorf("%s is a private address, so it is not sent to Codex. Read it in Fetch (F2).", url.Hostname())))
		}
		return p.withStandalone(func() tea.Cmd {
			p.front(pageScreen)
			return p.pages.open(codex.Open{URL: inputs[0], Line: new(0)})
		})
	}
	p.queued = nil
	p.front(threadScreen)
	return p.thread.ask(inputs)
}

func (p *Pane) front(s screen) {
	if p.screen = s; s != sourceScreen {
		p.source.Cancel()
	}
	p.box.Blur()
}

func (p *Pane) cancel() bool {
	return slices.Contains([]bool{p.thread.cancel(), p.pages.cancel()}, true)
}

func (p *Pane) hasContent() bool { return p.screen != threadScreen || len(p.thread.entries) > 0 }

func (p *Pane) mouse(msg tea.MouseMsg) tea.Cmd {
	clicked := pane.Clicked(msg)
	switch msg.Y -= headerHeight; {
	case p.form.open:
	case msg.Y < 0:
		if clicked {
			p.box.Edit(p.box.Value())
		}
	case p.hasContent() && !p.showsBatch():
		if clicked {
			p.box.Blur()
		}
		return p.pass(p.screen, msg)
	}
	return nil
}

// Typing implements pane.Pane.
func (p *Pane) Typing() bool {
	switch {
	case p.form.open, p.box.Focused():
		return true
	case p.screen == sourceScreen:
		return p.source.Typing()
	case p.screen == pageScreen:
		return p.pages.typing()
	}
	return p.thread.typing()
}

// Status implements pane.Pane.
func (p *Pane) Status() string {
	switch {
	case p.form.open, p.box.Focused():
		return ""
	case p.screen == sourceScreen:
		return p.source.Status()
	case p.screen == pageScreen:
		return p.pages.status()
	}
	return p.thread.status()
}

// Busy implements pane.Pane.
func (p *Pane) Busy() bool {
	return len(p.thread.batches) > 0 || p.source.Busy() || p.pages.task.Running()
}
