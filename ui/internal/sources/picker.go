package sources

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/providers"
	"forage/settings"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

var (
	applyKey  = keymap.Key("enter", "apply", "enter")
	changeKey = keymap.Key("space", "change", " ", "right")
	lowerKey  = keymap.Key("←", "change back", "left")
	nextKey   = keymap.Key("↑/↓", "move", "down", "tab")
	aboveKey  = keymap.Key("shift+tab", "up", "up", "shift+tab")
	closeKey  = keymap.Key("esc", "keep for the next", "esc", "ctrl+o", "ctrl+t")
)

// The rows below the providers, for a search.
const (
	recencyRow = iota
	countRow
	domainsRow
	filterRows
)

// Picker chooses the providers of a pane's calls and, for a search, its filters.
type Picker struct {
	engine *engine.Engine
	method engine.Method
	task   pane.Task
	setup  engine.Setup
	// services has those with the method, the usable ones first.
	services []engine.Service

	open   bool
	cursor widgets.Cursor
	// chosen is empty for auto.
	chosen  []string
	recency providers.Recency
	// count is zero for the user's default.
	count   int
	domains widgets.Input
}

// NewPicker returns a closed picker, set to auto.
func NewPicker(e *engine.Engine, method engine.Method) *Picker {
	return &Picker{engine: e, method: method, domains: widgets.NewInput("any (go.dev keeps a site, -go.dev drops it)")}
}

// Refresh reads which providers are usable now.
func (p *Picker) Refresh() tea.Cmd {
	e := p.engine
	return p.task.Start(func(context.Context, func(tea.Msg)) tea.Msg {
		setup, _ := e.Setup() // the call itself reports a bad settings file
		return setup
	})
}

func (p *Picker) Open() tea.Cmd {
	p.open = true
	p.moveTo(p.cursor.Index)
	return p.Refresh()
}

// Close hides the picker, and keeps its choice.
func (p *Picker) Close() { p.open = false }

// IsOpen reports whether the picker has the focus.
func (p *Picker) IsOpen() bool { return p.open }

// Typing reports whether the domains box has the focus.
func (p *Picker) Typing() bool { return p.open && p.domains.Focused() }

// Providers is the choice; empty means auto.
func (p *Picker) Providers() []string { return slices.Clone(p.chosen) }

// Request is a search with the chosen providers and filters.
func (p *Picker) Request(query string) engine.SearchRequest {
	return engine.SearchRequest{
		Query: query, Providers: p.Providers(), Count: p.count, Recency: string(p.recency),
		Domains: []string{p.domains.Text()},
	}
}

// Summary is the choice in a few words.
func (p *Picker) Summary() string {
	parts := []string{cmp.Or(strings.Join(p.chosen, " "), engine.Auto)}
	if p.recency != "" {
		parts = append(parts, p.recencyLabel())
	}
	if p.count != 0 {
		parts = append(parts, fmt.Sprintf("%d each", p.count))
	}
	return widgets.Joined(append(parts, p.domains.Text())...)
}

// Keys lists what works while the picker is open.
func (p *Picker) Keys() []keymap.Binding {
	if p.Typing() {
		return []keymap.Binding{applyKey, nextKey, closeKey}
	}
	return []keymap.Binding{changeKey, applyKey, nextKey, closeKey, lowerKey}
}

// Receive takes the reply to Refresh.
func (p *Picker) Receive(msg tea.Msg) {
	reply, _ := p.task.Receive(msg)
	setup, ok := reply.(engine.Setup)
	if !ok {
		return
	}
	p.setup, p.services = setup, setup.Usable(p.method)
	usable := engine.Names(p.services)
	p.chosen = slices.DeleteFunc(p.chosen, func(name string) bool { return !slices.Contains(usable, name) })
	for _, service := range setup.Services {
		if service.Can(p.method) && service.Problem() != nil {
			p.services = append(p.services, service)
		}
	}
	p.moveTo(p.cursor.Index)
}

// Press handles a key, and reports whether the user asked for the choice to be applied now.
func (p *Picker) Press(msg tea.KeyMsg) (cmd tea.Cmd, apply bool) {
	switch {
	case keymap.Matches(msg, applyKey):
		if _, _, err := engine.ParseDomains([]string{p.domains.Text()}); err != nil {
			return pane.Send(pane.Failure(err)), false
		}
		p.open = false
		return nil, true
	case keymap.Matches(msg, closeKey):
		p.open = false
	case keymap.Matches(msg, nextKey):
		p.moveTo(p.cursor.Index + 1)
	case keymap.Matches(msg, aboveKey):
		p.moveTo(p.cursor.Index - 1)
	case p.Typing():
		p.domains.Type(msg)
	case keymap.Matches(msg, changeKey):
		return p.change(1), false
	case keymap.Matches(msg, lowerKey):
		return p.change(-1), false
	default:
		if p.cursor.Move(msg, p.rowCount(), 10) {
			p.moveTo(p.cursor.Index)
		}
	}
	return nil, false
}

// The rows are auto, each service, then the filters.
func (p *Picker) firstFilter() int { return 1 + len(p.services) }

func (p *Picker) rowCount() int {
	if p.method == engine.SearchMethod {
		return p.firstFilter() + filterRows
	}
	return p.firstFilter()
}

func (p *Picker) moveTo(row int) {
	p.cursor.Index = (row + p.rowCount()) % p.rowCount()
	p.domains.Blur()
	if p.cursor.Index-p.firstFilter() == domainsRow {
		p.domains.Focus()
	}
}

func (p *Picker) change(step int) tea.Cmd {
	switch row := p.cursor.Index; {
	case row == 0:
		p.chosen = nil
	case row < p.firstFilter():
		service := p.services[row-1]
		if service.Problem() != nil {
			return pane.Send(pane.Failure(service.Problem()))
		}
		if at := slices.Index(p.chosen, service.Name); at >= 0 {
			p.chosen = slices.Delete(p.chosen, at, at+1)
		} else {
			p.chosen = append(p.chosen, service.Name)
		}
	case row-p.firstFilter() == recencyRow:
		p.recency = widgets.Cycle(append([]providers.Recency{""}, providers.Recencies...), p.recency, step)
	default:
		p.count = widgets.Cycle([]int{0, 3, 5, 10, 15, settings.MaxResults}, p.count, step)
	}
	return nil
}

func (p *Picker) recencyLabel() string {
	if p.recency == "" {
		return "any time"
	}
	return "past " + string(p.recency)
}

func (p *Picker) View(width, height int) string {
	const labelWidth = 18
	innerWidth, innerHeight := widgets.Inside(width, height)
	tick := func(on bool, name string) string {
		if on {
			return theme.Selected.Render("[x] ") + name
		}
		return theme.Muted.Render("[ ] ") + name
	}
	order := slices.DeleteFunc(slices.Clone(p.setup.Order(p.method)), func(name string) bool {
		return !slices.Contains(engine.Names(p.setup.Usable(p.method)), name)
	})
	rows := [][2]string{{
		tick(len(p.chosen) == 0, engine.Auto),
		theme.Muted.Render("the first to answer: " + p.setup.DescribeOrder(p.method, order, " → ")),
	}}
	for _, service := range p.services {
		if service.Problem() != nil {
			rows = append(rows, [2]string{
				theme.Muted.Render(" ·  " + service.Name),
				theme.Muted.Render("not set up; see Settings (" + pane.TabKeys[pane.Settings].Label() + ")"),
			})
		} else {
			rows = append(rows, [2]string{
				tick(slices.Contains(p.chosen, service.Name), service.Name), theme.Muted.Render(service.Hint(p.method)),
			})
		}
	}
	title := "Providers"
	if p.method == engine.SearchMethod {
		title = "Providers and filters"
		count := fmt.Sprintf("%d from each", cmp.Or(p.count, p.setup.Config.MaxResults))
		if p.count == 0 {
			count += " (default)"
		}
		rows = append(rows, [2]string{"Recency", p.recencyLabel()}, [2]string{"Results", count},
			[2]string{"Domains", p.domains.Render(innerWidth - labelWidth - 2)})
	}
	var lines []string
	from, to := p.cursor.Window(len(rows), innerHeight-1)
	for i := from; i < to; i++ {
		if i == p.firstFilter() {
			lines = append(lines, "")
		}
		lines = append(lines, widgets.Gutter(i == p.cursor.Index)+widgets.Pad(rows[i][0], labelWidth-1)+" "+
			widgets.ClipWords(rows[i][1], innerWidth-labelWidth-2))
	}
	return widgets.Box{Title: title, Width: width, Height: height, Focused: true}.Render(strings.Join(lines, "\n"))
}
