// Package searchpane is the Search pane: a query box, the results, and the reader beside them.
package searchpane

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/ui/internal/browser"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/sources"
)

const headerHeight = 2

var (
	searchKey    = pane.Key("enter", "search", "enter")
	earlierKey   = pane.Key("↑", "earlier queries", "up", "ctrl+p")
	laterKey     = pane.Key("↓", "later queries", "down", "ctrl+n")
	toResultsKey = pane.Key("esc", "to the results", "esc", "tab")
	pickKey      = pane.Key("ctrl+o", "providers and filters", "ctrl+o")
	filtersKey   = pane.Key("f", "filters", "f", "ctrl+o")
	readKey      = pane.Key("enter", "read", "enter", "right", "l")
	editKey      = pane.Key("/", "new search", "/", "i", "ctrl+l")
	newSearchKey = pane.Key("i", "new search", "i", "ctrl+l")
	listsKey     = pane.Key("tab", "merged or by provider", "tab", "]", "shift+tab", "[")
	againKey     = pane.Key("r", "search again", "r")
	cancelKey    = pane.Key("esc", "cancel", "esc")
	pinKey       = pane.Key("p", "pin", "p")
	noteKey      = pane.Key("P", "pin with a note", "P")
	copyKey      = pane.Key("y", "copy URL", "y")
	outsideKey   = pane.Key("o", "open in your browser", "o")
)

// Pane is the Search pane. The keys go to the picker if it is open, else to the box if it is
// focused, else to the browser while reading, else to the list.
type Pane struct {
	engine *engine.Engine
	caller engine.Caller

	box     pane.Input
	recall  pane.Recall
	picker  *sources.Picker
	results results
	browser *browser.Browser
	reading bool
	// opened is the result that the browser's history starts at.
	opened string

	search, lookup pane.Task
	width, height  int
}

// New returns the pane, with its box focused.
func New(e *engine.Engine, caller engine.Caller) *Pane {
	p := &Pane{
		engine: e, caller: caller, box: pane.NewInput("Search the web"),
		picker: sources.NewPicker(e, engine.SearchMethod), browser: browser.New(e, caller),
		results: results{visited: map[string]bool{}},
	}
	p.box.Focus()
	return p
}

// Show implements pane.Pane.
func (p *Pane) Show() tea.Cmd { return tea.Batch(p.picker.Refresh(), p.askLibrary()) }

// Resize implements pane.Pane.
func (p *Pane) Resize(width, height int) tea.Cmd {
	p.width, p.height = width, max(height-headerHeight, 0)
	_, readerWidth, _ := pane.Split(width)
	return p.browser.Resize(readerWidth, p.height)
}

// Update implements pane.Pane.
func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return p.press(msg)
	case tea.MouseMsg:
		return p.mouse(msg)
	case pane.GoToMsg:
		p.box.Set(msg.Input)
		return p.submit()
	}
	p.picker.Receive(msg)
	return tea.Batch(p.receive(msg), p.browse(msg))
}

func (p *Pane) press(msg tea.KeyMsg) tea.Cmd {
	switch {
	case p.picker.IsOpen():
		cmd, apply := p.picker.Press(msg)
		if apply {
			return p.submit()
		}
		return cmd
	case pane.Matches(msg, pickKey):
		return p.picker.Open()
	case p.box.Focused():
		return p.pressInBox(msg)
	case p.reading && p.browser.Typing():
		return p.browse(msg)
	case msg.Paste:
		p.box.Edit("")
		p.box.Type(msg)
	case pane.Matches(msg, newSearchKey):
		p.box.Edit(p.box.Value())
	case p.reading:
		return p.browse(msg)
	default:
		return p.pressInList(msg)
	}
	return nil
}

func (p *Pane) pressInBox(msg tea.KeyMsg) tea.Cmd {
	switch {
	case pane.Matches(msg, searchKey):
		return p.submit()
	case pane.Matches(msg, earlierKey):
		p.box.Set(p.recall.Step(1, p.box.Value()))
	case pane.Matches(msg, laterKey) && p.recall.Stepped():
		p.box.Set(p.recall.Step(-1, p.box.Value()))
	case pane.Matches(msg, toResultsKey, laterKey):
		if p.results.started {
			p.box.Blur()
		}
	default:
		p.box.Type(msg)
	}
	return nil
}

func (p *Pane) pressInList(msg tea.KeyMsg) tea.Cmd {
	hit, selected := p.results.selected()
	switch {
	case pane.Matches(msg, cancelKey) && p.search.Cancel():
		p.results.cancel()
	case pane.Matches(msg, cancelKey, editKey):
		p.box.Edit(p.box.Value())
	case pane.Matches(msg, filtersKey):
		return p.picker.Open()
	case pane.Matches(msg, againKey):
		return p.start(p.results.report.Query, true)
	case pane.Matches(msg, listsKey):
		p.results.nextList(slices.Index(listsKey.Keys(), msg.String()) < 2)
	case p.results.move(msg), !selected:
	case pane.Matches(msg, readKey):
		return p.read(hit)
	case pane.Matches(msg, pinKey, noteKey):
		return pane.Send(pane.PinMsg{Kind: "result", URL: hit.URL, Title: hit.Title, Text: hit.Snippet, WithNote: pane.Matches(msg, noteKey)})
	case pane.Matches(msg, copyKey):
		return reader.Copy(hit.URL, "the URL")
	case pane.Matches(msg, outsideKey):
		return reader.Browse(hit.URL)
	}
	return nil
}

func (p *Pane) read(hit engine.Hit) tea.Cmd {
	p.box.Blur()
	p.reading, p.results.visited[hit.URL], p.results.touched = true, true, true
	if p.opened == hit.URL {
		return nil
	}
	p.opened = hit.URL
	return p.browser.Load(browser.Destination{URL: hit.URL, Title: hit.Title})
}

func (p *Pane) browse(msg tea.Msg) tea.Cmd {
	loaded := p.browser.Loaded()
	cmd, left := p.browser.Update(msg)
	if left {
		if p.reading = false; !loaded {
			p.opened = ""
		}
	}
	return cmd
}

// showsPage reports whether the reader's side has the browser, not the selected result's preview.
func (p *Pane) showsPage() bool {
	hit, _ := p.results.selected()
	return p.reading || p.opened != "" && p.opened == hit.URL
}

func (p *Pane) mouse(msg tea.MouseMsg) tea.Cmd {
	listWidth, _, sideBySide := pane.Split(p.width)
	clicked := pane.Clicked(msg)
	switch msg.Y -= headerHeight; {
	case p.picker.IsOpen():
	case msg.Y < 0:
		if clicked {
			p.box.Edit(p.box.Value())
		}
	case sideBySide && msg.X >= listWidth || !sideBySide && p.reading:
		if sideBySide {
			msg.X -= listWidth
		}
		if p.showsPage() {
			if clicked {
				p.box.Blur()
				p.reading = true
			}
			return p.browse(msg)
		}
	case clicked:
		if hit, ok := p.results.selectAt(msg.Y - 1); ok {
			return p.read(hit)
		}
	case p.results.move(msg):
		p.reading = false
	}
	return nil
}

// Keys implements pane.Pane.
func (p *Pane) Keys() []pane.Binding {
	switch _, selected := p.results.selected(); {
	case p.picker.IsOpen():
		return p.picker.Keys()
	case p.box.Focused() && p.results.started:
		return []pane.Binding{searchKey, toResultsKey, pickKey, earlierKey, laterKey}
	case p.box.Focused():
		return []pane.Binding{searchKey, pickKey, earlierKey}
	case p.reading && p.browser.Typing():
		return p.browser.Keys()
	case p.reading:
		return append(p.browser.Keys(), newSearchKey)
	case !selected && p.search.Running():
		return append(p.listsKeys(), cancelKey)
	case !selected:
		return append(p.listsKeys(), editKey, filtersKey, againKey)
	}
	return slices.Concat([]pane.Binding{readKey, editKey}, p.listsKeys(),
		[]pane.Binding{filtersKey, pinKey, copyKey, outsideKey, againKey, noteKey}, pane.CursorKeys())
}

func (p *Pane) listsKeys() []pane.Binding {
	if p.results.listCount() == 1 {
		return nil
	}
	return []pane.Binding{listsKey}
}

// Typing implements pane.Pane.
func (p *Pane) Typing() bool {
	if p.picker.IsOpen() {
		return p.picker.Typing()
	}
	return p.box.Focused() || p.reading && p.browser.Typing()
}

// Status implements pane.Pane.
func (p *Pane) Status() string {
	if !p.reading || p.box.Focused() || p.picker.IsOpen() {
		return ""
	}
	return p.browser.Status()
}

// Busy implements pane.Pane.
func (p *Pane) Busy() bool { return p.search.Running() || p.browser.Busy() }
