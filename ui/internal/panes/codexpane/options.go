package codexpane

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/settings"
	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

var (
	contextSizes      = []string{"low", "medium", "high"}
	freshnessMeanings = map[string]string{
		"live":    "Freshness live: Codex fetches pages now.",
		"cached":  "Freshness cached: Codex reads its stored copies, and the library answers a repeated question.",
		"indexed": "Freshness indexed: Codex fetches now, but only pages that it has indexed.",
	}
)

// options is the menu of what is too rare for a key. The switcher has each of its rows as a command.
type options struct {
	open   bool
	cursor widgets.Cursor
}

// option is a row of the menu: a choice if it has step, else a command.
type option struct {
	*field
	about   string
	step    func(by int)
	command keymap.Binding
}

func (p *Pane) freshness() string   { return cmp.Or(p.choices.Freshness, p.setup.config.Freshness) }
func (p *Pane) contextSize() string { return cmp.Or(p.choices.ContextSize, p.setup.config.ContextSize) }

func (p *Pane) stepFreshness(by int) {
	p.choices.Freshness = widgets.Cycle(settings.CodexFreshnesses, p.freshness(), by)
}

func (p *Pane) stepContextSize(by int) {
	p.choices.ContextSize = widgets.Cycle(contextSizes, p.contextSize(), by)
}

func (p *Pane) contextMeaning() string {
	return "Context size " + p.contextSize() + ": how much of what it finds Codex reads before answering."
}

func (p *Pane) optionRows() []option {
	chosen := func(label string, choices []string, value string) *field {
		return &field{label: label, choices: choices, chosen: max(slices.Index(choices, value), 0)}
	}
	rows := []option{
		{
			field: chosen("Freshness", settings.CodexFreshnesses, p.freshness()), step: p.stepFreshness,
			about: freshnessMeanings[p.freshness()],
		},
		{field: chosen("Context size", contextSizes, p.contextSize()), step: p.stepContextSize, about: p.contextMeaning()},
		{field: &field{label: "Look up…"}, command: lookupKey, about: "The weather, a price, sports or the time."},
		{
			field: &field{label: "Add to a batch"}, command: queueKey,
			about: "Sets the question in the box aside, to be asked together with the next.",
		},
	}
	if p.canFollowUpInstead() {
		rows = append(rows, option{
			field: &field{label: "Follow up instead"}, command: apartKey, about: "Continues “" + p.continuable().title + "”.",
		})
	}
	return rows
}

func (p *Pane) pressInOptions(msg tea.KeyMsg) tea.Cmd {
	rows, cursor := p.optionRows(), &p.options.cursor
	switch row := rows[min(cursor.Index, len(rows)-1)]; {
	case keymap.Matches(msg, closeKey, optionsKey):
		p.options.open = false
	case keymap.Matches(msg, doKey):
		p.options.open = false
		if row.step == nil {
			return p.press(row.command.Press())
		}
	case keymap.Matches(msg, chooseKey) && row.step != nil:
		row.step(1)
	case keymap.Matches(msg, unchooseKey) && row.step != nil:
		row.step(-1)
	case keymap.Matches(msg, nextRowKey):
		cursor.Index = (cursor.Index + 1) % len(rows)
	case keymap.Matches(msg, aboveKey):
		cursor.Index = (cursor.Index + len(rows) - 1) % len(rows)
	default:
		cursor.Move(msg, len(rows), len(rows))
	}
	return nil
}

func (p *Pane) optionsKeys() []keymap.Binding {
	rows := p.optionRows()
	if rows[min(p.options.cursor.Index, len(rows)-1)].step != nil {
		return []keymap.Binding{chooseKey, doKey.Described("done"), nextRowKey, closeKey}
	}
	return []keymap.Binding{doKey, nextRowKey, closeKey}
}

func (p *Pane) optionsView() string {
	const labelWidth = 18
	width, height := widgets.Inside(p.width, p.height)
	rows, cursor := p.optionRows(), &p.options.cursor
	from, to := cursor.Window(len(rows), height)
	var lines []string
	for i, row := range rows[from:to] {
		line := widgets.Gutter(from+i == cursor.Index) + widgets.Pad(row.label, labelWidth)
		if row.step != nil {
			line += row.render(width - labelWidth - 2)
		}
		lines = append(lines, line)
	}
	about := widgets.Paragraph(rows[cursor.Index].about, min(width-2, 76), "  ", theme.Muted)
	return widgets.Box{Title: "Options", Width: p.width, Height: p.height, Focused: true}.Render(
		strings.Join(slices.Concat(lines, []string{""}, about), "\n"))
}
