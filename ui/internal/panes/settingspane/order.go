package settingspane

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
)

// orderAbout says what auto means for a method, and who then sees a request.
func (p *Pane) orderAbout(method engine.Method) string {
	const meaning = "What auto means: the next provider starts when one fails or is silent for 3 s. "
	switch {
	case method == engine.SearchMethod:
		return meaning + "No other sees your request unless you name it."
	case p.setup.ResultsOnly(method):
		return meaning + "By default hosted readers get only URLs that a search returned. " +
			"If you add any, only those are used, and for any public URL, even a secret link."
	}
	return meaning + "A hosted reader in your order may be sent any public URL, even a secret link. " +
		"By default it gets only search results."
}

func (p *Pane) orderRow(label string, method engine.Method) row {
	return row{label: label, value: p.setup.DescribeOrder(method, p.setup.Order(method), " → "),
		about: p.orderAbout(method), activate: func() tea.Cmd {
			var editor *list
			move := func(step int) func() tea.Cmd {
				return func() tea.Cmd {
					order := p.order(method)
					from := slices.Index(order, editor.selected)
					if from < 0 || from+step < 0 || from+step == len(order) {
						return nil
					}
					order[from], order[from+step] = order[from+step], order[from]
					return p.setOrder(method, order)
				}
			}
			editor = newList(list{
				title: label, verb: "add/remove",
				above: func() []note { return []note{{text: p.orderAbout(method), style: theme.Muted}} },
				rows:  func() []row { return p.orderRows(method) },
				actions: []action{
					{keymap.Key("alt+↑", "earlier", "alt+up", "shift+up"), move(-1)},
					{keymap.Key("alt+↓", "later", "alt+down", "shift+down"), move(1)},
				},
			})
			return p.open(editor)
		}}
}

// order is a copy of the user's order, with each provider once and under its own spelling. It leaves out
// those that get search results only: saving them would send them every URL.
func (p *Pane) order(method engine.Method) (names []string) {
	for _, name := range p.setup.Order(method) {
		service, found := p.setup.Service(name)
		if found {
			name = service.Name
		}
		if !slices.Contains(names, name) && (!service.Hosted || !p.setup.ResultsOnly(method)) {
			names = append(names, name)
		}
	}
	return names
}

func (p *Pane) orderRows(method engine.Method) (rows []row) {
	order := p.order(method)
	for i, name := range order {
		r := row{label: name, value: fmt.Sprint(i + 1), aside: "cannot " + string(method), asideStyle: theme.Warn}
		if service, found := p.setup.Service(name); found && service.Can(method) {
			r.aside, r.asideStyle, r.about = service.State(), theme.Muted, p.describe(service)
			if service.Problem() != nil {
				r.aside = "skipped: " + r.aside
			}
		}
		r.activate = func() tea.Cmd {
			if len(order) == 1 {
				p.problem = "auto needs at least one provider. Add another first."
				return nil
			}
			return p.setOrder(method, slices.Delete(order, i, i+1))
		}
		rows = append(rows, r)
	}
	for _, service := range p.setup.Services {
		if service.Can(method) && !slices.Contains(order, service.Name) {
			use := "not used"
			if slices.Contains(p.setup.Order(method), service.Name) {
				use = "search results only"
			}
			rows = append(rows, row{
				label: service.Name, value: use, style: theme.Muted, aside: service.State(), about: p.describe(service),
				activate: func() tea.Cmd { return p.setOrder(method, append(order, service.Name)) },
			})
		}
	}
	byDefault := engine.Setup{Services: p.setup.Services}
	return append(rows, row{
		label: "Use the default", value: byDefault.DescribeOrder(method, engine.DefaultOrder(method), " → "),
		style:    theme.Muted,
		activate: func() tea.Cmd { return p.setOrder(method, nil) },
	})
}

// placeIn says where addToOrder would put a provider. A page is best tried on this machine first.
func placeIn(method engine.Method) string {
	if method == engine.SearchMethod {
		return "first in the search order"
	}
	return "last in the fetch order, where it may be sent any public URL"
}

func (p *Pane) addToOrder(service engine.Service, method engine.Method) tea.Cmd {
	env, order := p.engine.Env(), append(p.order(method), service.Name)
	if method == engine.SearchMethod {
		order = slices.Insert(p.order(method), 0, service.Name)
	}
	return p.start(change{apply: func() (string, error) {
		return fmt.Sprintf("%s is now %s.", service.Name, placeIn(method)), saveOrder(env, method, order)
	}})
}

func (p *Pane) setOrder(method engine.Method, order []string) tea.Cmd {
	return p.save(func() error { return saveOrder(p.engine.Env(), method, order) }, nil)
}

// saveOrder takes nil for the default. A fetch order of the default's names is not that: it is obeyed for every URL.
func saveOrder(env settings.Env, method engine.Method, order []string) error {
	key := settings.KeyFetchOrder
	if method == engine.SearchMethod {
		key = settings.KeySearchOrder
	}
	if order == nil || method == engine.SearchMethod && slices.Equal(order, engine.DefaultOrder(method)) {
		return env.Set(key, nil)
	}
	return env.Set(key, order)
}
