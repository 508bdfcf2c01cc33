// Package fetchpane is the Fetch pane: a URL box over the reader.
package fetchpane

import (
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/wire"
	"forage/ui/internal/browser"
	"forage/ui/internal/pane"
	"forage/ui/internal/sources"
	"forage/ui/internal/theme"
)

const headerHeight = 2

var (
	loadKey    = pane.Key("enter", "read the page", "enter")
	earlierKey = pane.Key("↑", "earlier pages", "up", "ctrl+p")
	laterKey   = pane.Key("↓", "later pages", "down", "ctrl+n")
	toPageKey  = pane.Key("esc", "back to the page", "esc", "tab", "down")
	editKey    = pane.Key("i", "new URL", "i", "ctrl+l")
	pickKey    = pane.Key("ctrl+o", "choose providers", "ctrl+o")
)

// Pane is the Fetch pane.
type Pane struct {
	engine        *engine.Engine
	box           pane.Input
	recall        pane.Recall
	picker        *sources.Picker
	browser       *browser.Browser
	width, height int
}

// New returns the pane, with its box focused.
func New(e *engine.Engine, caller engine.Caller) *Pane {
	p := &Pane{engine: e, box: pane.NewInput("Type or paste a URL"), picker: sources.NewPicker(e, engine.FetchMethod), browser: browser.New(e, caller)}
	p.box.Focus()
	return p
}

// earlierMsg is the URLs that the library remembers, newest first.
type earlierMsg []string

// Show implements pane.Pane.
func (p *Pane) Show() tea.Cmd {
	e := p.engine
	return tea.Batch(p.picker.Refresh(), func() tea.Msg { return earlierMsg(e.Library().Recent(library.Page)) })
}

// Resize implements pane.Pane.
func (p *Pane) Resize(width, height int) tea.Cmd {
	p.width, p.height = width, max(height-headerHeight, 0)
	return p.browser.Resize(p.width, p.height)
}

// Update implements pane.Pane.
func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	p.picker.Receive(msg)
	p.browser.Providers = p.picker.Providers()
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return p.press(msg)
	case tea.MouseMsg:
		if p.picker.IsOpen() {
			return nil
		}
		msg.Y -= headerHeight
		return p.browse(msg)
	case earlierMsg:
		p.recall.AddOlder(msg)
	case pane.GoToMsg:
		p.box.Set(msg.Input)
		return p.load()
	}
	return p.browse(msg)
}

func (p *Pane) press(msg tea.KeyMsg) tea.Cmd {
	switch {
	case p.picker.IsOpen():
		cmd, apply := p.picker.Press(msg)
		if p.browser.Providers = p.picker.Providers(); apply && !p.box.Focused() {
			return p.browser.Reload(false)
		}
		return cmd
	case pane.Matches(msg, pickKey):
		return p.picker.Open()
	case p.box.Focused() && pane.Matches(msg, loadKey):
		return p.load()
	case p.box.Focused() && pane.Matches(msg, earlierKey):
		p.box.Set(p.recall.Step(1, p.box.Value()))
	case p.box.Focused() && pane.Matches(msg, laterKey) && p.recall.Stepped():
		p.box.Set(p.recall.Step(-1, p.box.Value()))
	case p.box.Focused() && pane.Matches(msg, toPageKey):
		if !p.browser.Empty() {
			p.box.Blur()
		}
	case p.box.Focused():
		p.box.Type(msg)
	case p.browser.Typing():
		return p.browse(msg)
	case msg.Paste:
		p.box.Edit(p.browser.URL())
		p.box.Type(msg)
	case pane.Matches(msg, editKey):
		p.box.Edit(p.browser.URL())
	default:
		return p.browse(msg)
	}
	return nil
}

func (p *Pane) browse(msg tea.Msg) tea.Cmd {
	url := p.browser.URL()
	cmd, left := p.browser.Update(msg)
	if left {
		p.box.Edit(url)
	}
	return cmd
}

func (p *Pane) load() tea.Cmd {
	if p.box.Text() == "" {
		return nil
	}
	url, err := wire.ParseURL(p.box.Text())
	if err != nil {
		p.box.Focus()
		return pane.Send(pane.Failure(err))
	}
	p.box.Blur()
	p.recall.Add(url.String())
	return p.browser.Go(browser.Destination{URL: url.String()})
}

// View implements pane.Pane.
func (p *Pane) View() string {
	box := p.box
	if !box.Focused() {
		box.Set(p.browser.URL())
	}
	choice := theme.Muted.Render("providers: " + p.picker.Summary())
	header := " " + box.Render(p.width-2) + "\n   " +
		pane.Spread(p.browser.Chips(p.width-6-ansi.StringWidth(choice)), choice, p.width-4) + "\n"
	switch {
	case p.picker.IsOpen():
		return header + p.picker.View(p.width, p.height)
	case p.browser.Empty():
		welcome := pane.Placard{
			Title: "Read any page",
			Body: "Articles, documentation and PDFs are fetched and cleaned on this machine. " +
				"If that fails, a hosted reader takes over. Choose several providers to compare what each extracts.",
			Next: p.Keys(),
		}
		return header + pane.Box{Width: p.width, Height: p.height}.Render(welcome.Render(pane.Inside(p.width, p.height)))
	}
	return header + p.browser.View(!p.box.Focused())
}

// Keys implements pane.Pane.
func (p *Pane) Keys() []pane.Binding {
	switch {
	case p.picker.IsOpen():
		return p.picker.Keys()
	case p.browser.Empty():
		return []pane.Binding{loadKey, pickKey, earlierKey}
	case p.box.Focused():
		return []pane.Binding{loadKey, pickKey, toPageKey, earlierKey, laterKey}
	case p.browser.Typing():
		return p.browser.Keys()
	}
	return append(append([]pane.Binding{editKey}, p.browser.Keys()...), pickKey)
}

// Typing implements pane.Pane.
func (p *Pane) Typing() bool { return !p.picker.IsOpen() && (p.box.Focused() || p.browser.Typing()) }

// Status implements pane.Pane.
func (p *Pane) Status() string {
	if p.picker.IsOpen() || p.box.Focused() {
		return ""
	}
	return p.browser.Status()
}

// Busy implements pane.Pane.
func (p *Pane) Busy() bool { return p.browser.Busy() }
