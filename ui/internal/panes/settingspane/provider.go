package settingspane

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/providers"
	"forage/providers/wire"
	"forage/settings"
	"forage/ui/internal/theme"
)

const addToAuto = "Add to auto"

// openProvider opens one provider's own screen: its key, base URL and check.
func (p *Pane) openProvider(opened engine.Service) tea.Cmd {
	current := func() engine.Service {
		if service, found := p.setup.Service(opened.Name); found {
			return service
		}
		return opened // its adapter has just been deleted
	}
	return p.open(newList(list{
		title: opened.Label, verb: "choose",
		above: func() []note { return []note{{text: p.describe(current()), style: theme.Muted}} },
		below: func() []note { return p.serviceNotes(current()) },
		rows:  func() []row { return p.serviceRows(current()) },
	}))
}

// serviceNotes says how the latest check went and, unless the key was refused, offers the place in auto
// without which it would never be used.
func (p *Pane) serviceNotes(service engine.Service) (notes []note) {
	outcome, checked := p.checks.results[service.Name]
	if checked && outcome.Err != nil {
		notes = append(notes, note{text: outcome.Err.Message, style: theme.Bad})
	}
	refused := outcome.Err != nil && outcome.Err.Kind == wire.Auth
	if method, needed := p.setup.OrderToJoin(service); needed && service.Problem() == nil && !refused {
		offer := note{
			text:  fmt.Sprintf("auto does not use it yet. Choose “%s” to put it %s.", addToAuto, placeIn(method)),
			style: theme.Muted,
		}
		if service.KeySource != settings.NoKey {
			offer.style = theme.Warn
		}
		notes = append(notes, offer)
	}
	return notes
}

func (p *Pane) editKey(service engine.Service) tea.Cmd {
	if service.KeyVariable == "" {
		return nil
	}
	about := "It goes to the OS keyring or, if there is none, to " +
		p.engine.Env().ShortPath(p.engine.Env().ConfigPath()) + "."
	if service.CheckIsBilled {
		about += " It is then checked, which spends one request."
	}
	if service.KeyURL != "" {
		about += " Get a key at " + service.KeyURL
	}
	box := newEditor("Key", about, "Paste the "+service.Label+" key", "", func(text string) tea.Cmd {
		return p.saveKeys(func(ctx context.Context) (string, error) { return service.StoreKey(ctx, text) },
			func() { p.keyStored(service.Name) })
	})
	box.input.Mask()
	if !p.nested() {
		box.title = service.Label + " key"
	}
	return p.open(box)
}

func (p *Pane) serviceRows(service engine.Service) (rows []row) {
	if service.KeyVariable != "" {
		r := row{
			label: "Add a key", value: service.State(), style: stateStyle(service),
			about:    "A stored key is used in preference to " + service.KeyVariable + ". Press enter, or just paste it.",
			activate: func() tea.Cmd { return p.editKey(service) },
		}
		if service.HasStoredKey() {
			r.label = "Replace the key"
		}
		rows = append(rows, r)
	}
	if service.Address != providers.NoAddress {
		rows = append(rows, p.baseURLRow(service))
	}
	if service.Checker != nil {
		r := row{label: "Check", about: "Tries it now, at no cost.", activate: func() tea.Cmd { return p.check(service) }}
		if service.CheckIsBilled {
			r.about = "Tries it now. This spends one request of the plan, so you are asked first."
		}
		r.value, r.style = p.checks.mark(service.Name)
		r.about = cmp.Or(strings.Join(p.checks.results[service.Name].Notes, " "), r.about)
		rows = append(rows, r)
	}
	if method, needed := p.setup.OrderToJoin(service); needed {
		rows = append(rows, row{
			label: addToAuto, about: "Puts it " + placeIn(method) + ".",
			activate: func() tea.Cmd { return p.addToOrder(service, method) },
		})
	}
	if service.KeySource == settings.InFile {
		rows = append(rows, row{
			label: "Move to the keyring", about: moveAbout, activate: func() tea.Cmd { return p.moveKeys(service) },
		})
	}
	if service.HasStoredKey() {
		rows = append(rows, row{label: "Clear the key", about: "Removes it from the keyring and the settings file.",
			activate: func() tea.Cmd {
				return confirm("Clear the stored "+service.Name+" key?", func() tea.Cmd {
					return p.saveKeys(service.ClearKey, func() { p.checks.forget(service.Name) })
				})
			}})
	}
	rows = append(rows, p.backRow())
	for i := range rows {
		rows[i].paste = p.pasteKey(service)
	}
	return rows
}

// keyStored checks a new key, on the provider's own screen.
func (p *Pane) keyStored(name string) {
	p.checks.forget(name)
	p.back()
	service, found := p.setup.Service(name)
	if !found {
		return
	}
	if !p.nested() {
		p.openProvider(service)
	}
	if service.Checker != nil {
		p.pending = p.checks.start(p.setup, []engine.Service{service})
	}
}

// pasteKey sends a paste to the masked box, where the search box would show it.
func (p *Pane) pasteKey(service engine.Service) func(tea.KeyMsg) tea.Cmd {
	if service.KeyVariable == "" {
		return nil
	}
	return func(paste tea.KeyMsg) tea.Cmd {
		p.editKey(service)
		return p.topScreen().update(paste)
	}
}

func (p *Pane) moveKeys(services ...engine.Service) tea.Cmd {
	return p.saveKeys(func(ctx context.Context) (string, error) { return engine.MoveKeys(ctx, services) }, nil)
}

func (p *Pane) baseURLRow(service engine.Service) row {
	unset := "built-in (default)"
	about := "Replaces the service's origin, for a gateway or your own copy. It receives your key."
	if service.Address == providers.RequiredAddress {
		unset, about = "not set", "The address of your instance."
	}
	about += " Use https, or http to a private address."
	own, _ := p.setup.Config.BaseURL(service.Name, "")
	address, setBy := p.setup.Config.BaseURL(service.Name, service.URLVariable())
	r := row{label: "Base URL", value: address, about: about}
	switch {
	case setBy == service.URLVariable():
		r.value, r.aside, r.about = address+" (from env)", "file: "+cmp.Or(own, "not set"), setBy+" outranks the file. "+about
	case address == "":
		r.value, r.style = unset, theme.Muted
	}
	r.activate = func() tea.Cmd {
		return p.open(newEditor("Base URL", about+" Leave it empty to unset it.", unset, own, func(text string) tea.Cmd {
			return p.save(func() error { return service.SetBaseURL(text) }, func() {
				p.checks.forget(service.Name)
				p.back()
			})
		}))
	}
	return r
}
