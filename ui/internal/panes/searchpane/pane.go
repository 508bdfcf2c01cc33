// Package searchpane is the Search pane: a query box, the results, and the reader beside them.
package searchpane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/ui/internal/browser"
	"forage/ui/internal/keymap"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/sources"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

const headerHeight = 2

// Pane is the Search pane. The keys go to the picker if it is open, else to the box if it is
// focused, else to the window while reading, else to the list.
type Pane struct {
	engine *engine.Engine
	caller engine.Caller

	box     *widgets.QueryBox
	picker  *sources.Picker
	start   startScreen
	results results
	pages   *openpages.Set
	window  *openpages.Window
	reading bool
	// justLeft is set from leaving a page until a key other than esc.
	justLeft bool

	previewed previewed

	search, more, ahead, lookup pane.Task
	width, height               int
}

func New(e *engine.Engine, caller engine.Caller, pages *openpages.Set) *Pane {
	return &Pane{
		engine: e, caller: caller, box: widgets.NewQueryBox("Search the web, or open a URL or a file"),
		picker: sources.NewPicker(e, engine.SearchMethod), pages: pages, window: pages.NewWindow(),
		results: results{visited: map[string]bool{}, stored: map[string]bool{}},
	}
}

func (p *Pane) Window() (w *openpages.Window, reading bool) {
	return p.window, p.reading && !p.box.Focused() && !p.picker.IsOpen()
}

func (p *Pane) Show() tea.Cmd {
	if p.reading && p.window.Empty() { // another pane has closed its page
		p.stopReading()
	}
	var offers tea.Cmd
	if !p.results.started {
		offers = p.start.load(p.engine)
	}
	store := p.engine.Library()
	return tea.Batch(offers, p.picker.Refresh(), p.askLibrary(), p.box.LoadStored(func() []string {
		return store.History.Recent(context.Background(), library.Search)
	}))
}

func (p *Pane) Resize(width, height int) tea.Cmd {
	p.width, p.height = width, max(height-headerHeight, 0)
	return p.layOut()
}

// layOut gives the window the room that the results leave it, and the selected one to show.
func (p *Pane) layOut() tea.Cmd {
	_, readerWidth, _ := widgets.Split(p.width)
	if len(p.results.hits) == 0 {
		readerWidth = p.width
	}
	p.window.Resize(readerWidth, p.height)
	return p.preview()
}

func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	return tea.Batch(p.route(msg), p.layOut())
}

func (p *Pane) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return p.press(msg)
	case tea.MouseMsg:
		return p.mouse(msg)
	case pane.GoToMsg:
		p.box.Set(msg.Input)
		return p.submit()
	case openpages.RestoredMsg:
		if msg.Switched {
			p.leaveSession()
			return p.start.load(p.engine)
		}
	case pane.ModelInstalledMsg:
		return p.askAgain()
	}
	p.picker.Receive(msg)
	p.box.Receive(msg)
	return tea.Batch(p.receiveStart(msg), p.receive(msg))
}

func (p *Pane) press(msg tea.KeyMsg) tea.Cmd {
	p.justLeft = p.justLeft && keymap.Matches(msg, cancelKey)
	switch {
	case p.picker.IsOpen():
		cmd, apply := p.picker.Press(msg)
		if apply {
			return p.submit()
		}
		return cmd
	case keymap.MatchesWhile(p.Typing(), msg, pickKey):
		return p.picker.Open()
	case p.box.Focused():
		return p.pressInBox(msg)
	case p.reading && p.window.Typing():
		return p.browse(msg)
	case msg.Paste:
		p.box.Paste(msg)
	case keymap.Matches(msg, newSearchKey):
		p.box.EditAgain()
	case p.reading:
		if shown, refused := p.refusedPassages(); refused && keymap.Matches(msg, privateKey) {
			return p.readPassages(shown.query, shown.hits, true)
		}
		if !p.window.BacksOut(msg) {
			return p.browse(msg)
		}
		p.stopReading()
	case p.offering():
		return p.pressInStart(msg)
	default:
		return p.pressInList(msg)
	}
	return nil
}

func (p *Pane) pressInBox(msg tea.KeyMsg) tea.Cmd {
	if p.canResume() && keymap.MatchesWhile(true, msg, resumeKey) {
		return p.take(p.start.offers[0])
	}
	switch event := p.box.Press(msg); {
	case event == widgets.Submitted:
		return p.submit()
	case event == widgets.Left && (p.results.started || p.reading || p.offering()):
		p.box.Blur()
	}
	return nil
}

func (p *Pane) pressInList(msg tea.KeyMsg) tea.Cmd {
	hit, selected := p.results.selected()
	if cmd, moved := p.move(msg); moved {
		return cmd
	}
	if p.window.Enter(msg) {
		p.reading = true
		return nil
	}
	switch {
	case keymap.Matches(msg, cancelKey) && p.more.Running():
		p.more.Cancel()
	case keymap.Matches(msg, cancelKey) && p.search.Running():
		p.search.Cancel()
		p.results.cancel()
	case p.justLeft, keymap.Matches(msg, backKey):
		// One esc too many must not put the query where the next letter replaces it.
		return pane.Notice("These are the results. Press %s for a new search.", newSearchKey.Label())
	case keymap.Matches(msg, cancelKey, editKey):
		p.box.EditAgain()
	case keymap.Matches(msg, filtersKey):
		return p.picker.Open()
	case keymap.Matches(msg, againKey):
		return p.searchAgain()
	case keymap.Matches(msg, nextListKey, previousListKey):
		p.results.nextList(keymap.Matches(msg, nextListKey))
	case !selected:
	case keymap.Matches(msg, moreKey):
		return p.loadMore()
	case keymap.Matches(msg, passagesKey):
		return p.readPassages(p.results.report.Query, p.results.hits, false)
	case keymap.Matches(msg, readKey):
		return p.read(hit)
	case keymap.Matches(msg, behindKey):
		return p.window.OpenBehind(p.choose(hit))
	case keymap.Matches(msg, pinKey, noteKey):
		return pane.Send(pane.PinMsg{
			Kind: "result", URL: hit.URL, Title: hit.Title, Text: hit.Snippet, WithNote: keymap.Matches(msg, noteKey),
		})
	case keymap.Matches(msg, copyKey):
		return reader.Copy(hit.URL, "the URL")
	case keymap.Matches(msg, outsideKey):
		return reader.Browse(hit.URL)
	}
	return nil
}

// choose marks a result as read, and returns its destination.
func (p *Pane) choose(hit engine.Hit) browser.Destination {
	p.results.visited[hit.URL], p.results.touched = true, true
	return browser.Destination{URL: hit.URL, Title: hit.Title, Query: p.results.report.Query}
}

func (p *Pane) read(hit engine.Hit) tea.Cmd {
	p.box.Blur()
	p.reading = true
	return p.window.Open(p.choose(hit), nil)
}

func (p *Pane) browse(msg tea.Msg) tea.Cmd {
	cmd, left := p.window.Update(msg)
	if left {
		p.stopReading()
	}
	return cmd
}

func (p *Pane) stopReading() {
	p.reading, p.justLeft = false, true
	if !p.results.started && !p.offering() {
		p.box.Focus()
	}
}

func (p *Pane) mouse(msg tea.MouseMsg) tea.Cmd {
	listWidth, _, sideBySide := widgets.Split(p.width)
	sideBySide = sideBySide && len(p.results.hits) > 0
	clicked := widgets.Clicked(msg)
	msg.Y -= headerHeight
	// The strip tops the window's place, which the list shares unless it stands beside it.
	inWindow, line := msg, msg.Y-1-p.window.StripRows()
	if sideBySide {
		inWindow.X, line = msg.X-listWidth, msg.Y-1
	}
	switch {
	case p.picker.IsOpen():
	case msg.Y < 0:
		if clicked {
			p.box.EditAgain()
		}
	case p.window.ClickStrip(inWindow):
		return p.carryOn()
	case p.offering():
		if clicked {
			return p.clickInStart(line)
		}
	case sideBySide && msg.X >= listWidth || !sideBySide && p.reading:
		if p.showsPage() {
			if clicked {
				p.box.Blur()
				p.reading = true
			}
			return p.browse(inWindow)
		}
	case clicked:
		if hit, ok := p.results.selectAt(line); ok {
			return p.read(hit)
		}
	default:
		cmd, moved := p.move(msg)
		p.reading = p.reading && !moved
		return cmd
	}
	return nil
}

func (p *Pane) Typing() bool {
	if p.picker.IsOpen() {
		return p.picker.Typing()
	}
	return p.box.Focused() || p.reading && p.window.Typing()
}

func (p *Pane) Status() string {
	switch _, reading := p.Window(); {
	case reading:
		return p.window.Status()
	case p.more.Running():
		return theme.Accent.Render(widgets.Spinner()+" Loading more results") + theme.Muted.Render("  (esc cancels)")
	}
	return ""
}

func (p *Pane) Busy() bool { return p.search.Running() || p.more.Running() || p.window.Busy() }
