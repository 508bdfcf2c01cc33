// Package settingspane is the Settings pane: the Providers, General and Codex sections.
package settingspane

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/providers/clean"
	"forage/settings"
	"forage/ui/internal/installer"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// Sections names the sections in order. Any of them, or a provider's name, may be a GoToMsg's input.
var Sections = []string{"Providers", "General", "Codex"}

const (
	providersSection = iota
	generalSection
	codexSection
)

var (
	sectionKey = keymap.Key("[ ]", "section", "]", "[")
	backKey    = keymap.Key("ctrl+o", "back", "ctrl+o")
)

// screen is a list or an editor.
type screen interface {
	name() string
	keys() []keymap.Binding
	update(tea.Msg) tea.Cmd
	view(width, height int, problem string) []string
}

type Pane struct {
	engine        *engine.Engine
	caller        engine.Caller
	installer     *installer.Installer
	escQuits      bool
	width, height int

	// stacks holds each section's own list, and the screens opened from it.
	stacks  [][]screen
	section int
	// problem is why the last change was not made. The next key pressed after it shows clears it.
	problem string

	store
	places places
	// scope is the user's choice; activeScope applies trust to it.
	scope  settings.Scope
	models models
	checks checks
}

// New returns the pane. With escQuits, it is a dialog: esc closes the program.
func New(e *engine.Engine, caller engine.Caller, model *installer.Installer, escQuits bool) *Pane {
	p := &Pane{engine: e, caller: caller, installer: model, escQuits: escQuits, scope: settings.ScopeProject}
	p.checks.results = map[string]engine.Outcome[string]{}
	p.stacks = [][]screen{
		providersSection: {p.providersList()}, generalSection: {p.generalList()}, codexSection: {p.codexList()},
	}
	return p
}

func (p *Pane) topScreen() screen {
	stack := p.stacks[p.section]
	return stack[len(stack)-1]
}

func (p *Pane) open(s screen) tea.Cmd {
	p.stacks[p.section] = append(p.stacks[p.section], s)
	return nil
}

func (p *Pane) nested() bool { return len(p.stacks[p.section]) > 1 }

func (p *Pane) back() {
	if stack := p.stacks[p.section]; p.nested() {
		p.stacks[p.section] = slices.Delete(stack, len(stack)-1, len(stack))
	}
}

// Show reads the files again: another process may have changed them.
func (p *Pane) Show() tea.Cmd { return tea.Batch(p.reload(), p.installer.Check()) }

func (p *Pane) Resize(width, height int) tea.Cmd {
	p.width, p.height = width, height
	return nil
}

func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	cmd := p.route(msg)
	return tea.Batch(cmd, p.loadModels(), p.savePlace(false))
}

func (p *Pane) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg, tea.MouseMsg, pane.GoToMsg:
		if p.writes.Busy() || !p.loaded {
			p.typedAhead = append(p.typedAhead, msg)
			return nil
		}
		if mouse, isMouse := msg.(tea.MouseMsg); !isMouse || widgets.Clicked(mouse) {
			p.problem = ""
		}
		return p.input(msg)
	case signedIn:
		return p.finishSignIn(msg)
	}
	if reply, _ := p.keyring.Receive(msg); reply != nil {
		return p.start(reply.(change))
	}
	if reply, _ := p.models.task.Receive(msg); reply != nil {
		p.models.modelsReply = reply.(modelsReply)
	}
	return tea.Batch(p.writes.Update(msg), p.places.writes.Update(msg), p.checks.receive(msg))
}

func (p *Pane) input(msg tea.Msg) tea.Cmd {
	if pressed, isKey := msg.(tea.KeyMsg); p.keyring.Running() {
		if isKey && pressed.Type == tea.KeyEsc {
			p.keyring.Cancel()
			return p.reload()
		}
		return nil
	}
	switch msg := msg.(type) {
	case pane.GoToMsg:
		return p.goTo(msg.Input)
	case tea.MouseMsg:
		if widgets.Clicked(msg) && msg.Y == 0 {
			p.section = p.sectionAt(msg.X)
			return nil
		}
		msg.Y -= 2 // the bar of sections, and the frame
		return p.topScreen().update(msg)
	case tea.KeyMsg:
		switch {
		case msg.Type == tea.KeyEsc:
			return p.escape()
		case keymap.Matches(msg, backKey):
			p.back()
		case keymap.Matches(msg, p.sectionKey()) && keymap.Pressed(msg) == "[":
			p.section = (p.section + len(Sections) - 1) % len(Sections)
		case keymap.Matches(msg, p.sectionKey()):
			p.section = (p.section + 1) % len(Sections)
		default:
			return p.topScreen().update(msg)
		}
	}
	return nil
}

// sectionKey is text in an editor: an address may have brackets.
func (p *Pane) sectionKey() keymap.Binding {
	_, isList := p.topScreen().(*list)
	return sectionKey.When(isList)
}

func (p *Pane) goTo(place string) tea.Cmd {
	p.section = slices.IndexFunc(Sections, func(name string) bool { return strings.EqualFold(name, place) })
	if p.section < 0 {
		p.section = providersSection
	}
	p.stacks[p.section] = p.stacks[p.section][:1]
	if service, found := p.setup.Service(place); found && p.section == providersSection {
		return p.openProvider(service)
	}
	return nil
}

func (p *Pane) escape() tea.Cmd {
	if p.checks.cancel() {
		return nil
	}
	switch {
	case p.nested():
		p.back()
	case p.escQuits && p.problem == "": // an esc typed ahead must not hide a failed save
		return tea.Quit
	default:
		p.topScreen().(*list).search.Reset()
	}
	return nil
}

func (p *Pane) escapeKey() keymap.Binding {
	does := "clear search"
	switch {
	case p.checks.task.Running(), p.keyring.Running():
		does = "cancel"
	case p.nested():
		does = "back"
	case p.escQuits:
		does = "close"
	}
	return keymap.Key("esc", does, "esc")
}

func (p *Pane) Keys() []keymap.Binding {
	if !p.loaded {
		return nil
	}
	bindings := append(p.topScreen().keys(), p.escapeKey(), p.sectionKey())
	if _, isList := p.topScreen().(*list); isList {
		bindings = append(bindings, keymap.Key("↑/↓", "move"))
	}
	return bindings
}

// Typing is always true: every list has a search box.
func (p *Pane) Typing() bool { return true }

func (p *Pane) Status() string {
	if p.keyring.Running() {
		return theme.Accent.Render(widgets.Spinner()) + " Waiting for the keyring; unlock it if it asks. " +
			widgets.Hints(p.escapeKey())
	}
	return ""
}

func (p *Pane) Busy() bool {
	return p.keyring.Running() || p.models.task.Running() || p.checks.task.Running()
}

func (p *Pane) sectionAt(x int) int {
	for i, name := range Sections {
		x -= len(" . " + name + " ")
		if x < 0 {
			return i
		}
	}
	return p.section
}

func (p *Pane) View() string {
	const roomForHints = 70
	bar := ""
	for i, name := range Sections {
		if i == p.section {
			bar += theme.Selected.Render(" ● " + name + " ")
		} else {
			bar += theme.Muted.Render(" ○ " + name + " ")
		}
	}
	if p.width >= roomForHints {
		hints := widgets.Hints(p.sectionKey())
		if p.nested() || p.escQuits {
			hints = widgets.Hints(p.sectionKey(), p.escapeKey())
		}
		bar = widgets.Spread(bar, hints+" ", p.width)
	}
	var trail []string
	for _, s := range p.stacks[p.section] {
		trail = append(trail, clean.Line(s.name()))
	}
	box := widgets.Box{Title: strings.Join(trail, " › "), Width: p.width, Height: max(p.height-1, 0), Focused: true}
	width, height := widgets.Inside(box.Width, box.Height)
	body := theme.Muted.Render("Reading the settings…")
	if p.loaded {
		body = strings.Join(p.topScreen().view(width, height, p.problem), "\n")
	}
	return bar + "\n" + box.Render(body)
}
