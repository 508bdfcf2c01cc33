package settingspane

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
)

const orderAbout = "What auto means: the next provider starts when one fails or is silent for 3 s. No other sees your request unless you name it."

func (p *Pane) orderRow(label string, method engine.Method) row {
	return row{label: label, value: strings.Join(p.setup.Order(method), " → "), about: orderAbout, activate: func() tea.Cmd {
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
			above: func() []note { return []note{{text: orderAbout, style: theme.Muted}} },
			rows:  func() []row { return p.orderRows(method) },
			actions: []action{
				{pane.Key("←", "earlier", "left", "shift+up"), move(-1)},
				{pane.Key("→", "later", "right", "shift+down"), move(1)},
			},
		})
		return p.open(editor)
	}}
}

// order is a copy of the user's order, with each provider once and under its own spelling.
func (p *Pane) order(method engine.Method) (names []string) {
	for _, name := range p.setup.Order(method) {
		if service, found := p.setup.Service(name); found {
			name = service.Name
		}
		if !slices.Contains(names, name) {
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
			if service.Problem != nil {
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
			rows = append(rows, row{
				label: service.Name, value: "not used", style: theme.Muted, aside: service.State(), about: p.describe(service),
				activate: func() tea.Cmd { return p.setOrder(method, append(order, service.Name)) },
			})
		}
	}
	return append(rows, row{
		label: "Use the default", value: strings.Join(engine.DefaultOrder(method), " → "), style: theme.Muted,
		activate: func() tea.Cmd { return p.setOrder(method, engine.DefaultOrder(method)) },
	})
}

// placesIn says where addToOrders would put a provider. A page is best tried on this machine first.
func placesIn(methods []engine.Method) string {
	switch {
	case len(methods) > 1:
		return "first in the search order and last in the fetch order"
	case methods[0] == engine.SearchMethod:
		return "first in the search order"
	}
	return "last in the fetch order"
}

func (p *Pane) addToOrders(service engine.Service) tea.Cmd {
	methods := p.setup.OrdersWithout(service)
	if len(methods) == 0 {
		return pane.Notice("%s is in the auto order already.", service.Name)
	}
	env, orders := p.engine.Env(), map[engine.Method][]string{
		engine.SearchMethod: slices.Insert(p.order(engine.SearchMethod), 0, service.Name),
		engine.FetchMethod:  append(p.order(engine.FetchMethod), service.Name),
	}
	return p.start(change{apply: func() (string, error) {
		for _, method := range methods {
			if err := saveOrder(env, method, orders[method]); err != nil {
				return "", err
			}
		}
		return fmt.Sprintf("%s is now %s.", service.Name, placesIn(methods)), nil
	}})
}

func (p *Pane) setOrder(method engine.Method, order []string) tea.Cmd {
	return p.save(func() error { return saveOrder(p.engine.Env(), method, order) }, nil)
}

func saveOrder(env settings.Env, method engine.Method, order []string) error {
	key, value := settings.KeyFetchOrder, any(order)
	if method == engine.SearchMethod {
		key = settings.KeySearchOrder
	}
	if slices.Equal(order, engine.DefaultOrder(method)) {
		value = nil
	}
	return env.Set(key, value)
}
