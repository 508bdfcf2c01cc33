package codexpane

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/codex"
	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// field is a row of the form: a choice if it has choices, else a text box.
type field struct {
	label   string
	choices []string
	chosen  int
	box     widgets.Input
	// whole marks a box that takes a whole number from 1, or nothing.
	whole bool
}

func text(label, hint string) *field { return &field{label: label, box: widgets.NewInput(hint)} }

func whole(label, hint string) *field {
	return &field{label: label, box: widgets.NewInput(hint), whole: true}
}

func choice(label string, choices []string) *field { return &field{label: label, choices: choices} }

func (f *field) value() string {
	if f.choices != nil {
		return f.choices[f.chosen]
	}
	return f.box.Text()
}

func (f *field) number() int {
	n, _ := strconv.Atoi(f.value())
	return n
}

// lookup is one of the form's pages.
type lookup struct {
	name, about string
	fields      []*field
	action      func(f []*field) codex.Action
}

func lookups() []lookup {
	const date = "YYYY-MM-DD, optional"
	return []lookup{
		{"weather", "The present conditions and the forecast.",
			[]*field{text("Location", "Oslo, Norway"), text("Start", date), whole("Days", "7")},
			func(f []*field) codex.Action {
				return codex.Weather{Location: f[0].value(), Start: f[1].value(), Days: f[2].number()}
			}},
		{"finance", "A price and its change. For a coin give the bare symbol: BTC, not BTC-USD.",
			[]*field{text("Ticker", "AMD"), choice("Type", codex.FinanceTypes), text("Market", "USA or OTC, optional")},
			func(f []*field) codex.Action {
				return codex.Finance{
					Ticker: strings.ToUpper(f[0].value()), Type: f[1].value(), Market: strings.ToUpper(f[2].value()),
				}
			}},
		{"sports", "A league's schedule or standings.",
			[]*field{
				choice("League", codex.Leagues), choice("Show", codex.SportsFunctions),
				text("Team", "a code such as GSW, optional"),
				text("Opponent", "optional"), text("Date from", date), text("Date to", date), whole("Games", "optional"),
			},
			func(f []*field) codex.Action {
				return codex.Sports{
					League: f[0].value(), Function: f[1].value(), Team: strings.ToUpper(f[2].value()),
					Opponent: strings.ToUpper(f[3].value()),
					From:     f[4].value(), To: f[5].value(), Games: f[6].number(),
				}
			}},
		{"time", "The time now, at an offset from UTC.",
			[]*field{text("UTC offset", "+03:00")},
			func(f []*field) codex.Action { return codex.Time{Offset: f[0].value()} }},
		{"screenshot", "PDFs only, and no image comes back: Codex just confirms that it could see the page. " +
			"To read a PDF, give its URL in the main box.",
			[]*field{text("PDF URL", "https://example.org/paper.pdf"), whole("Page", "1")},
			func(f []*field) codex.Action {
				return codex.Screenshot{URL: f[0].value(), Page: max(f[1].number()-1, 0)}
			}},
	}
}

// form fills in one lookup. Its first row chooses which, and what was typed stays for next time.
type form struct {
	open    bool
	lookups []lookup
	kind    *field
	cursor  widgets.Cursor
	err     error
}

func newForm() form {
	f := form{lookups: lookups(), kind: &field{label: "Look up"}}
	for _, l := range f.lookups {
		f.kind.choices = append(f.kind.choices, l.name)
	}
	return f
}

func (f *form) rows() []*field { return append([]*field{f.kind}, f.lookups[f.kind.chosen].fields...) }

func (f *form) show() tea.Cmd {
	f.open, f.err = true, nil
	f.moveTo(0)
	return nil
}

func (f *form) moveTo(row int) {
	rows := f.rows()
	f.cursor.Index = (row + len(rows)) % len(rows)
	for i, field := range rows {
		field.box.Blur()
		if field.choices == nil && i == f.cursor.Index {
			field.box.Focus()
		}
	}
}

// press handles a key. It returns the action, and closes the form, once a valid one is submitted.
func (f *form) press(msg tea.KeyMsg) (action codex.Action) {
	f.err = nil
	switch row := f.rows()[f.cursor.Index]; {
	case keymap.Matches(msg, closeKey):
		f.open = false
	case keymap.Matches(msg, nextRowKey), keymap.Matches(msg, lookUpKey) && row == f.kind:
		f.moveTo(f.cursor.Index + 1)
	case keymap.Matches(msg, aboveKey):
		f.moveTo(f.cursor.Index - 1)
	case keymap.Matches(msg, lookUpKey):
		action, f.err = f.action()
		if f.err != nil {
			return nil
		}
		f.open = false
	case row.choices == nil:
		row.box.Type(msg)
	case keymap.Matches(msg, chooseKey):
		row.chosen = (row.chosen + 1) % len(row.choices)
	case keymap.Matches(msg, unchooseKey):
		row.chosen = (row.chosen + len(row.choices) - 1) % len(row.choices)
	}
	return action
}

func (f *form) action() (codex.Action, error) {
	l := f.lookups[f.kind.chosen]
	action := l.action(l.fields)
	var err error
	for _, field := range l.fields {
		if n, notNumber := strconv.Atoi(field.value()); field.whole && field.value() != "" && (notNumber != nil || n < 1) {
			err = fmt.Errorf("%s must be a whole number, 1 or more.", field.label)
		}
	}
	return action, cmp.Or(action.Check(), err)
}

func (f *form) view(width, height int) string {
	const labelWidth = 12
	inner, innerHeight := widgets.Inside(width, height)
	note, style := f.lookups[f.kind.chosen].about, theme.Muted
	if f.err != nil {
		note, style = f.err.Error(), theme.Bad
	}
	notes, rows := widgets.Paragraph(note, min(inner-2, 76), "  ", style), f.rows()
	var lines []string
	from, to := f.cursor.Window(len(rows), innerHeight-len(notes)-2)
	for i := from; i < to; i++ {
		lines = append(lines, widgets.Gutter(i == f.cursor.Index)+widgets.Pad(rows[i].label, labelWidth)+
			rows[i].render(inner-labelWidth-2))
		if i == 0 {
			lines = append(lines, "")
		}
	}
	lines = slices.Concat(lines, []string{""}, notes)
	return widgets.Box{Title: "Lookups", Width: width, Height: height, Focused: true}.Render(strings.Join(lines, "\n"))
}

func (f *field) render(width int) string {
	if f.choices == nil {
		return f.box.Render(width)
	}
	chosen, line := theme.Selected.Render("‹"+f.value()+"›"), " "
	if len(strings.Join(f.choices, "  "))+3 > width {
		return line + chosen
	}
	for i, name := range f.choices {
		if i == f.chosen {
			line += chosen
		} else {
			line += " " + theme.Muted.Render(name) + " "
		}
	}
	return line
}
