// Package codexpane is the Codex pane: one box for a question or a URL, conversations with their
// sources, pages read through Codex, and its lookups.
package codexpane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/ui/internal/keymap"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
)

const headerHeight = 2

// backend is what the pane's parts need in order to call Codex.
type backend struct {
	engine *engine.Engine
	caller engine.Caller
	// choices are the user's for this run of the app; empty ones follow the settings.
	choices engine.CodexChoices
}

// actionChoices suit page actions and lookups, which do not take the context size low.
func (b backend) actionChoices() engine.CodexChoices {
	if b.choices.ContextSize == "low" {
		b.choices.ContextSize = "medium"
	}
	return b.choices
}

// Pane is the Codex pane. The keys go to the form or the options if open, else to the box if it is focused,
// else to the window while a page is in front, else to the thread.
type Pane struct {
	*backend
	setup setup
	shown bool

	box     *widgets.QueryBox
	draft   draft
	form    form
	options options

	thread *thread
	// window shows a cited page, or one read through Codex, in front of the thread while browsing is set.
	window   *openpages.Window
	browsing bool
	// zoomed gives an answer the whole pane while it is being read.
	zoomed bool

	width, height int
}

func New(e *engine.Engine, caller engine.Caller, pages *openpages.Set) *Pane {
	b := &backend{engine: e, caller: caller}
	return &Pane{
		backend: b, box: widgets.NewQueryBox(""), form: newForm(),
		thread: &thread{backend: b, reader: reader.New(e.Rank)}, window: pages.NewWindow(),
	}
}

func (p *Pane) Window() (w *openpages.Window, reading bool) {
	return p.window, p.browsing && !p.covered() && !p.box.Focused()
}

// covered reports whether the form or the options have the pane's body.
func (p *Pane) covered() bool { return p.form.open || p.options.open }

func (p *Pane) uncover() { p.form.open, p.options.open = false, false }

func (p *Pane) Show() tea.Cmd {
	p.shown = true
	if p.browsing && p.window.Empty() { // another pane has closed its page
		p.stopBrowsing()
	}
	store := p.engine.Library()
	return tea.Batch(p.loadSetup(nil), p.thread.loadStored(), p.box.LoadStored(func() []string {
		return store.History.Recent(context.Background(), library.Answer)
	}))
}

func (p *Pane) Resize(width, height int) tea.Cmd {
	p.width, p.height = width, max(height-headerHeight, 0)
	p.window.Resize(width, p.height)
	return p.resizeThread()
}

// readsAnswer reports whether the thread's reader has the focus.
func (p *Pane) readsAnswer() bool {
	return !p.browsing && !p.covered() && !p.box.Focused() && p.thread.reading()
}

// answerFillsPane reports whether the answer being read has the rows of the box too.
// In a narrow window it takes them if it needs them.
func (p *Pane) answerFillsPane() bool {
	_, _, roomForAList := widgets.Split(p.width)
	return p.readsAnswer() && (p.zoomed || !roomForAList && p.thread.longerThan(widgets.Inside(p.width, p.height)))
}

// Zoomed reports whether the answer being read has the tab bar's row too.
func (p *Pane) Zoomed() bool { return p.zoomed && p.readsAnswer() }

func (p *Pane) resizeThread() tea.Cmd {
	height := p.height
	p.thread.bare = p.answerFillsPane()
	if p.thread.bare {
		height += headerHeight
	}
	if p.Zoomed() {
		height++
	}
	return p.thread.resize(p.width, height)
}

func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	cmd := p.route(msg)
	if p.thread.bare != p.answerFillsPane() {
		return tea.Batch(cmd, p.resizeThread())
	}
	return cmd
}

func (p *Pane) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return p.press(msg)
	case tea.MouseMsg:
		return p.mouse(msg)
	case pane.GoToMsg:
		p.uncover()
		if clean.Line(msg.Input) == "" {
			return nil
		}
		p.draft = draft{apart: true}
		p.box.Edit(msg.Input)
		return p.submit()
	case pane.AskMsg:
		return p.takeAsk(msg)
	case wantedMsg:
		return p.takeWanted(msg)
	case storedMsg:
		return p.thread.takeStored(msg)
	}
	p.box.Receive(msg)
	return tea.Batch(p.receiveSetup(msg), p.toThread(msg))
}

// toFront sends a key or the mouse to the page or the thread, whichever is in front.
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
	p.browsing = false
	if !p.hasContent() && !p.box.Focused() {
		p.edit(false)
	}
}

func (p *Pane) toThread(msg tea.Msg) tea.Cmd {
	cmd, cited, left := p.thread.update(msg)
	switch {
	case cited != nil:
		p.browsing = true
		return tea.Batch(cmd, p.window.Open(*cited, nil))
	case left:
		p.edit(false)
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
	case p.options.open:
		return p.pressInOptions(msg)
	case !p.box.Focused() && p.Typing():
		return p.toFront(msg)
	case keymap.MatchesWhile(p.Typing(), msg, optionsKey):
		p.options = options{open: true}
	case keymap.MatchesWhile(p.Typing(), msg, freshnessKey):
		p.stepFreshness(1)
		return pane.Notice("%s", freshnessMeanings[p.freshness()])
	case keymap.MatchesWhile(p.Typing(), msg, contextKey):
		p.stepContextSize(1)
		return pane.Notice("%s", p.contextMeaning())
	case keymap.MatchesWhile(p.Typing(), msg, queueKey):
		return p.queue()
	case keymap.MatchesWhile(p.Typing(), msg, lookupKey):
		return p.withStandalone(p.form.show)
	case keymap.MatchesWhile(p.Typing(), msg, signInKey):
		return signIn()
	case keymap.MatchesWhile(p.Typing(), msg, apartKey):
		return p.toggleApart()
	case keymap.MatchesWhile(p.Typing(), msg, editKey):
		// A question that was left half typed goes on as it was.
		p.edit(p.box.Focused() || p.draft.apart || p.box.Text() == "" || p.typed().Opens())
	case p.box.Focused():
		return p.pressInBox(msg)
	case msg.Paste:
		p.edit(false)
		p.box.Type(msg)
	case keymap.Matches(msg, openpages.ZoomKey) && p.readsAnswer():
		p.zoomed = !p.zoomed
		return p.resizeThread()
	case keymap.Matches(msg, followKey) && p.canFollowUp():
		p.edit(false)
	case p.browsing && p.window.BacksOut(msg):
		p.stopBrowsing()
	default:
		return p.toFront(msg)
	}
	return nil
}

func (p *Pane) front(browsing bool) {
	p.browsing = browsing
	p.box.Blur()
}

func (p *Pane) loadingPage() bool { return p.browsing && p.window.Busy() }

func (p *Pane) hasContent() bool { return p.browsing || p.thread.shown && len(p.thread.entries) > 0 }

func (p *Pane) mouse(msg tea.MouseMsg) tea.Cmd {
	clicked := widgets.Clicked(msg)
	if !p.thread.bare {
		msg.Y -= headerHeight
	}
	switch {
	case p.covered():
	case msg.Y < 0:
		if clicked && !p.box.Focused() {
			p.edit(false)
		}
	case p.hasContent() && !p.showsDraft():
		if clicked {
			p.box.Blur()
		}
		return p.toFront(msg)
	}
	return nil
}

func (p *Pane) Typing() bool {
	switch {
	case p.options.open:
		return false
	case p.form.open, p.box.Focused():
		return true
	case p.browsing:
		return p.window.Typing()
	}
	return p.thread.typing()
}

func (p *Pane) Status() string {
	switch {
	case p.covered(), p.box.Focused():
		return ""
	case p.browsing:
		return p.window.Status()
	}
	return p.thread.status()
}

func (p *Pane) Busy() bool {
	return len(p.thread.batches) > 0 || p.window.Busy()
}
