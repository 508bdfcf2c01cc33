package settingspane

import (
	"cmp"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"forage/engine"
	"forage/providers"
	"forage/providers/wire"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// orderRows is the number of order rows. They come first, so that a short window shows them.
const orderRows = 2

const moveAbout = "Takes the key out of the settings file once the keyring has it. " +
	"pi-search, which reads only the file, will no longer find it."

func (p *Pane) providersList() *list {
	return newList(list{
		title: "Providers", verb: "open", rows: p.providerRows, home: orderRows,
		above: func() []note {
			notes := failureNote(p.setupErr)
			for _, warning := range p.setup.Warnings {
				notes = append(notes, note{text: warning, style: theme.Warn})
			}
			return notes
		},
	})
}

func (p *Pane) providerRows() []row {
	rows := []row{p.orderRow("Search order", engine.SearchMethod), p.orderRow("Fetch order", engine.FetchMethod)}
	for _, service := range p.setup.Services {
		check, style := p.checks.mark(service.Name)
		r := row{
			label: service.Name, value: service.State(), style: stateStyle(service),
			aside: widgets.Pad(service.Abilities(), len("search, fetch  ")) + check, asideStyle: style,
			about: cmp.Or(p.checks.detail(service.Name), p.describe(service)), paste: p.pasteKey(service),
		}
		if service.KeyVariable != "" || service.Address != providers.NoAddress {
			r.activate = func() tea.Cmd { return p.openProvider(service) }
		}
		rows = append(rows, r)
	}
	rows = append(rows, row{
		label: "Check all", about: "Tries every provider that has a key or an instance. " +
			"You are asked before any check that is billed.", activate: p.checkAll,
	})
	if inFile := p.setup.KeysInFile(); len(inFile) > 0 {
		rows = append(rows, row{
			label: "Move keys", value: "to the keyring: " + strings.Join(engine.Names(inFile), ", "), about: moveAbout,
			activate: func() tea.Cmd { return p.moveKeys(inFile...) },
		})
	}
	return rows
}

func stateStyle(service engine.Service) lipgloss.Style {
	if service.Problem() != nil {
		return theme.Muted
	}
	return theme.Plain
}

func (p *Pane) describe(service engine.Service) string {
	var parts []string
	add := func(format, value string) {
		if value != "" {
			parts = append(parts, fmt.Sprintf(format, value))
		}
	}
	add("Search: %s.", strings.TrimSuffix(service.SearchHint, "."))
	add("Fetch: %s.", strings.TrimSuffix(service.FetchHint, "."))
	add("From %s.", p.engine.Env().ShortPath(service.Source))
	if service.Problem() != nil && service.Problem().Kind != wire.Auth {
		add("%s", service.Problem().Message)
	}
	add("Get a key at %s", service.KeyURL)
	return strings.Join(parts, " ")
}
