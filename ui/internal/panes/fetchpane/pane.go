// Package fetchpane is the Fetch pane: a URL box over the open pages.
package fetchpane

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/wire"
	"forage/ui/internal/browser"
	"forage/ui/internal/keymap"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
	"forage/ui/internal/sources"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

const headerHeight = 2

var (
	loadKey    = widgets.SubmitKey.Described("read the page")
	earlierKey = widgets.EarlierKey.Described("earlier pages")
	editKey    = keymap.Action("fetch.new_url", "i", "new URL", "i", "ctrl+l")
	pickKey    = keymap.Action("fetch.providers", "ctrl+o", "choose providers", "ctrl+o")
)

type Pane struct {
	engine        *engine.Engine
	box           *widgets.QueryBox
	picker        *sources.Picker
	window        *openpages.Window
	completion    completion
	width, height int
}

func New(e *engine.Engine, pages *openpages.Set) *Pane {
	return &Pane{
		engine: e, box: widgets.NewQueryBox("Type or paste a URL, or a file's path"),
		picker: sources.NewPicker(e, engine.FetchMethod), window: pages.NewWindow(),
	}
}

func (p *Pane) Show() tea.Cmd {
	if p.window.Empty() { // another pane may have closed its page
		p.box.Focus()
	}
	store := p.engine.Library()
	return tea.Batch(p.picker.Refresh(), p.box.LoadStored(func() []string {
		return store.History.Recent(context.Background(), library.Page)
	}))
}

func (p *Pane) Resize(width, height int) tea.Cmd {
	p.width, p.height = width, max(height-headerHeight, 0)
	p.window.Resize(p.width, p.height)
	return nil
}

func (p *Pane) Window() (w *openpages.Window, reading bool) {
	return p.window, !p.picker.IsOpen() && !p.box.Focused()
}

// Read focuses the window.
func (p *Pane) Read() {
	p.picker.Close()
	p.box.Blur()
}

func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return p.press(msg)
	case tea.MouseMsg:
		msg.Y -= headerHeight
		if !p.picker.IsOpen() {
			return p.browse(msg)
		}
	case completion:
		return p.receiveCompletion(msg)
	case pane.GoToMsg:
		p.box.Set(msg.Input)
		return p.load()
	}
	p.picker.Receive(msg)
	p.box.Receive(msg)
	return nil
}

func (p *Pane) press(msg tea.KeyMsg) tea.Cmd {
	switch page := p.window.Page(); {
	case p.picker.IsOpen():
		cmd, apply := p.picker.Press(msg)
		page.Providers = p.picker.Providers()
		if apply && !p.box.Focused() {
			return page.Reload(false)
		}
		return cmd
	case keymap.MatchesWhile(p.Typing(), msg, pickKey):
		return p.picker.Open()
	case p.box.Focused() && keymap.Matches(msg, completeKey) && mayBePath(p.box.Text()):
		typed, expandHome := p.box.Text(), p.engine.Env().ExpandHome
		return func() tea.Msg { return completePath(typed, expandHome) }
	case p.box.Focused():
		switch p.box.Press(msg) {
		case widgets.Submitted:
			return p.load()
		case widgets.Left:
			if !page.Empty() {
				p.box.Blur()
			}
		}
	case page.Typing():
		return p.browse(msg)
	case msg.Paste:
		p.box.Paste(msg)
	case keymap.Matches(msg, editKey):
		p.box.Edit(page.URL())
	default:
		// Each URL typed here opened a page of its own, so back and forward go on to the neighbouring pages.
		if !p.window.ShowNeighbour(page.Reader().PastHistory(msg)) {
			return p.browse(msg)
		}
	}
	return nil
}

func (p *Pane) browse(msg tea.Msg) tea.Cmd {
	url := p.window.Page().URL()
	cmd, left := p.window.Update(msg)
	if left {
		p.box.Edit(url)
	}
	return cmd
}

func (p *Pane) load() tea.Cmd {
	if p.box.Text() == "" {
		return nil
	}
	address, isFile := p.engine.FileURL(p.box.Text())
	if id, stored := library.ParseAddress(p.box.Text()); stored {
		address = library.Address(id)
	} else if !isFile {
		url, err := wire.ParseURL(p.box.Text())
		if err != nil {
			p.box.Focus()
			return pane.Send(pane.Failure(err))
		}
		address = url.String()
	}
	p.box.Blur()
	p.box.Remember(address)
	return p.window.Open(browser.Destination{URL: address, Providers: p.picker.Providers()}, nil)
}

func (p *Pane) View() string {
	box, page := p.box.Input, p.window.Page()
	if !box.Focused() {
		box.Set(page.URL())
	}
	choice := theme.Muted.Render("providers: " + p.picker.Summary())
	below := widgets.Spread(page.Chips(p.width-6-ansi.StringWidth(choice)), choice, p.width-4)
	if choices := p.choices(); choices != "" {
		below = theme.Muted.Render(widgets.Clip(choices, p.width-4))
	}
	header := " " + box.Render(p.width-2) + "\n   " + below + "\n"
	switch {
	case p.picker.IsOpen():
		return header + p.picker.View(p.width, p.height)
	case page.Empty():
		welcome := widgets.Message{
			Title: "Read any page",
			Body: "Articles, documentation, PDFs, Word files, books and notebooks are read on this machine, " +
				"from the web or from a path. " +
				"If a web page fails, you can ask a hosted reader. Choose several providers to compare what each extracts.",
			Next: p.Keys(),
		}
		return header + widgets.Box{Width: p.width, Height: p.height}.Render(
			welcome.Render(widgets.Inside(p.width, p.height)))
	}
	return header + p.window.View(!p.box.Focused())
}

func (p *Pane) Keys() []keymap.Binding {
	switch {
	case p.picker.IsOpen():
		return p.picker.Keys()
	case p.window.Empty():
		return []keymap.Binding{loadKey, completeKey.When(mayBePath(p.box.Text())), pickKey, earlierKey}
	case p.box.Focused():
		return []keymap.Binding{
			loadKey, completeKey.When(mayBePath(p.box.Text())), pickKey, widgets.LeaveKey.Described("back to the page"),
			earlierKey, widgets.LaterKey.Described("later pages"),
		}
	case p.window.Typing():
		return p.window.Keys()
	}
	return slices.Concat([]keymap.Binding{editKey}, p.window.Keys(), []keymap.Binding{pickKey})
}

func (p *Pane) Typing() bool { return !p.picker.IsOpen() && (p.box.Focused() || p.window.Typing()) }

func (p *Pane) Status() string {
	if _, reading := p.Window(); !reading {
		return ""
	}
	return p.window.Status()
}

func (p *Pane) Busy() bool { return p.window.Busy() }
