package ui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/ui/internal/browser"
	"forage/ui/internal/installer"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
	"forage/ui/internal/panes/codexpane"
	"forage/ui/internal/panes/fetchpane"
	"forage/ui/internal/panes/librarypane"
	"forage/ui/internal/panes/searchpane"
	"forage/ui/internal/panes/settingspane"
	"forage/ui/internal/pictures"
	"forage/ui/internal/pins"
	"forage/ui/internal/switcher"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
	"forage/ui/internal/writequeue"
)

type spinMsg struct{}

// App is the root model. It routes messages and draws what surrounds the pane in front.
type App struct {
	engine   *engine.Engine
	panes    []pane.Pane
	fetch    *fetchpane.Pane
	codex    *codexpane.Pane
	library  *librarypane.Pane
	settings *settingspane.Pane
	pages    *openpages.Set
	pins     *pins.Service
	model    *installer.Installer
	terminal *pictures.Terminal
	pictures *pictures.Gallery
	// writes is the queue of every change to the library.
	writes *writequeue.Queue
	// closing is closed when a signal ends the app.
	closing <-chan struct{}

	front pane.ID
	// full is the window that has all of the front pane's area, or nil.
	full  *openpages.Window
	start pane.GoToMsg

	width, height int
	session       string
	footer        footer
	help          *help
	switcher      *switcher.Switcher
	// places loads the switcher's recent pages, sessions and symbols.
	places        pane.Task
	symbols       *library.Symbols
	keymapProblem string
	spinning      bool
}

func New(e *engine.Engine, options Options) *App {
	front := pane.ID(max(slices.IndexFunc(pane.Names, func(name string) bool {
		return strings.EqualFold(name, options.Pane)
	}), 0))
	caller := options.Caller
	caller.Project.Env = e.Env()
	writes := new(writequeue.Queue)
	terminal := new(pictures.Terminal)
	gallery := pictures.New(func(ctx context.Context, request engine.PictureRequest) (engine.Picture, error) {
		return e.Picture(ctx, caller, request)
	}, terminal)
	a := &App{
		engine: e, front: front, start: pane.GoToMsg{Pane: front, Input: options.Input}, model: installer.New(e),
		writes: writes, pins: pins.New(e, writes), terminal: terminal, pictures: gallery,
		pages: openpages.New(&browser.Web{Engine: e, Caller: caller, Pictures: gallery}, writes),
	}
	a.library = librarypane.New(e, a.pages, a.pins, writes)
	a.settings = settingspane.New(e, caller, a.model, front == pane.Settings)
	if options.Latest.ID != 0 {
		a.library.OpenLatest(options.Latest)
	}
	a.fetch, a.codex = fetchpane.New(e, a.pages), codexpane.New(e, caller, a.pages)
	a.panes = []pane.Pane{searchpane.New(e, caller, a.pages), a.fetch, a.codex, a.library, a.settings}
	return a
}

func (a *App) applySettings() tea.Cmd {
	config, _ := a.engine.Env().Load() // a bad file is reported by the pane that needs it
	theme.Use(config.Theme)
	a.pictures.Always = config.Pictures
	return a.remap(config.Keymap)
}

// Init goes to the first pane at once: as a message, that could come after the first key and undo it.
func (a *App) Init() tea.Cmd {
	applied := a.applySettings()
	_, started := a.Update(a.start)
	return tea.Batch(applied, started, a.library.Start(), a.terminal.Ask())
}

func (a *App) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := tea.Batch(a.route(msg), a.arrange(), a.pictures.Work())
	if !a.spinning && slices.ContainsFunc(a.panes, pane.Pane.Busy) {
		a.spinning = true
		cmd = tea.Batch(cmd, tea.Tick(widgets.SpinnerInterval, func(time.Time) tea.Msg { return spinMsg{} }))
	}
	return a, cmd
}

func (a *App) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		if cmd, taken := a.terminal.TakeReply(msg); taken {
			return cmd
		}
		return a.keys(msg)
	case tea.MouseMsg:
		return a.mouse(msg)
	case tea.WindowSizeMsg:
		a.width, a.height = max(msg.Width, 0), max(msg.Height, 0)
		return a.each(func(p pane.Pane) tea.Cmd { return p.Resize(a.width, a.paneHeight()) })
	case tea.ResumeMsg:
		// Releasing the terminal turns mouse reporting off, and may clear its pictures.
		return tea.Batch(tea.EnableMouseCellMotion, a.pictures.Update(pictures.RedrawMsg{}))
	case spinMsg:
		a.spinning = false
		return nil
	case pane.NoticeMsg, pane.PromptMsg, pane.ConfirmMsg:
		a.footer.show(msg)
		return nil
	case pane.ExecMsg:
		return msg.Run(a.closing)
	case noteEditedMsg:
		return a.footer.takeEdited(msg)
	case pane.GoToMsg:
		shown := a.show(msg.Pane)
		if msg.Input == "" {
			return shown
		}
		return tea.Batch(shown, a.panes[a.front].Update(msg))
	case pane.AskMsg:
		msg.From = a.front
		return tea.Batch(a.show(pane.Codex), a.panes[pane.Codex].Update(msg))
	case pane.PinMsg:
		return a.pins.Pin(msg)
	case pane.SessionMsg:
		a.session = clean.Line(msg.Name)
	case pane.SettingsChangedMsg:
		// The panes redraw on this message, so the theme has to be in force before they see it.
		return tea.Batch(a.applySettings(), a.broadcast(msg))
	}
	return a.broadcast(msg)
}

func (a *App) broadcast(msg tea.Msg) tea.Cmd {
	return tea.Batch(a.takePlaces(msg), a.writes.Update(msg), a.model.Update(msg), a.pictures.Update(msg),
		a.pages.Update(msg), a.each(func(p pane.Pane) tea.Cmd { return p.Update(msg) }))
}

// window is that of the pane in front, if it has one, and whether it has the focus.
func (a *App) window() (w *openpages.Window, reading bool) {
	if host, ok := a.panes[a.front].(openpages.Host); ok {
		return host.Window()
	}
	return nil, false
}

// arrange lays out the pages in view.
func (a *App) arrange() tea.Cmd {
	a.full = nil
	window, reading := a.window()
	if window == nil {
		return nil
	}
	height := a.paneHeight()
	if a.pages.Zoomed() {
		height++
	}
	cmd, full := window.Arrange(reading, a.width, height)
	if full {
		a.full = window
	}
	return cmd
}

// zoomed reports whether a page or an answer has the tab bar's row too.
func (a *App) zoomed() bool {
	return a.help == nil && a.switcher == nil &&
		(a.full != nil && a.pages.Zoomed() || a.front == pane.Codex && a.codex.Zoomed())
}

func (a *App) each(do func(pane.Pane) tea.Cmd) tea.Cmd {
	cmds := make([]tea.Cmd, len(a.panes))
	for i, p := range a.panes {
		cmds[i] = do(p)
	}
	return tea.Batch(cmds...)
}

func (a *App) show(id pane.ID) tea.Cmd {
	a.front, a.help, a.switcher = id, nil, nil
	return tea.Batch(a.library.InFront(id == pane.Library), a.panes[id].Show())
}
