// Package fetchpane is the Fetch pane: a box for a URL or a path, over the open pages.
package fetchpane

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/engine"
	"forage/engine/library"
	"forage/ui/internal/browser"
	"forage/ui/internal/intent"
	"forage/ui/internal/keymap"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
	"forage/ui/internal/sources"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

const headerHeight = 2

// withWords is what enter does with text that is no address.
const withWords = "search the web"

var (
	earlierKey = widgets.EarlierKey.Described("earlier pages")
	editKey    = keymap.Action("fetch.new_url", "i", "new URL", "i", "ctrl+l")
	pickKey    = keymap.Action("fetch.providers", "ctrl+t", "providers", "ctrl+t")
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
		engine: e, box: widgets.NewQueryBox("A URL, a file's path, or words to search for"),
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
		return p.mouse(msg)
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

func (p *Pane) mouse(msg tea.MouseMsg) tea.Cmd {
	msg.Y -= headerHeight
	switch {
	case p.picker.IsOpen():
	case p.window.ClickStrip(msg):
		p.box.Blur()
	default:
		return p.browse(msg)
	}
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
			if !page.Empty() || p.window.Resume() {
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

func (p *Pane) typed() intent.Intent { return intent.OfAddress(p.engine, p.box.Text()) }

func (p *Pane) load() tea.Cmd {
	typed := p.typed()
	switch {
	case typed.Kind == intent.Nothing:
		return nil
	case typed.Err != nil:
		p.box.Focus()
		return pane.Send(pane.Failure(typed.Err))
	case typed.Kind == intent.Words:
		search := pane.GoToMsg{Pane: pane.Search, Input: p.box.Text()}
		p.box.Set("")
		if !p.window.Empty() {
			p.box.Blur()
		}
		return pane.Send(search)
	}
	p.box.Blur()
	p.box.Remember(typed.Text)
	return p.window.Open(browser.Destination{URL: typed.Text, Providers: p.picker.Providers()}, nil)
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
	} else if box.Focused() && box.Text() != "" {
		below = widgets.Lead(p.typed().Line(withWords, p.width-4), choice, p.width-4)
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
		frame := widgets.Box{Width: p.width, Height: max(p.height-p.window.StripRows(), 0)}
		return header + p.window.UnderStrip(frame.Render(welcome.Render(frame.Inside())))
	}
	return header + p.window.View(!p.box.Focused())
}

func (p *Pane) Keys() []keymap.Binding {
	switch {
	case p.picker.IsOpen():
		return p.picker.Keys()
	case p.box.Focused():
		return p.boxKeys()
	case p.window.Typing():
		return p.window.Keys()
	}
	return slices.Concat([]keymap.Binding{editKey}, p.window.Keys(), []keymap.Binding{pickKey})
}

func (p *Pane) boxKeys() []keymap.Binding {
	does := "open the page"
	if typed := p.typed(); typed.Kind != intent.Nothing {
		does = typed.Does(withWords)
	}
	return []keymap.Binding{
		widgets.SubmitKey.Described(does), completeKey.When(mayBePath(p.box.Text())), pickKey,
		widgets.LeaveKey.Described("back to the page").When(!p.window.Empty() || p.window.CanResume()), earlierKey,
	}
}

func (p *Pane) Typing() bool { return !p.picker.IsOpen() && (p.box.Focused() || p.window.Typing()) }

func (p *Pane) Status() string {
	if _, reading := p.Window(); !reading {
		return ""
	}
	return p.window.Status()
}

func (p *Pane) Busy() bool { return p.window.Busy() }
