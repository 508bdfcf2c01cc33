package librarypane

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/providers"
	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// filter is what the person chose in the form.
type filter struct {
	opened     bool
	kind       library.Kind
	collection int64
	age        providers.Recency
	site       string
}

var (
	kinds     = []library.Kind{"", library.Page, library.Pin, library.Answer, library.Search}
	kindNames = map[library.Kind]string{
		library.Page: "pages", library.Pin: "pins and notes", library.Answer: "answers", library.Search: "searches",
	}
	ages = slices.Concat([]providers.Recency{""}, providers.Recencies)
)

func (f filter) inLibrary() library.Filter {
	chosen := library.Filter{Kind: f.kind, Site: f.site, Opened: f.opened}
	if f.collection != 0 {
		chosen.Collections = []int64{f.collection}
	}
	if f.age != "" {
		chosen.Since = time.Now().Add(-f.age.Span())
	}
	return chosen
}

// The fields of the form, in order.
const (
	openedField = iota
	kindField
	collectionField
	ageField
	siteField
	fieldCount
)

var (
	fieldNames = [fieldCount]string{"Show", "Kind", "Collection", "Age", "Site"}
	// unset is what each field says while it leaves nothing out.
	unset = [fieldCount]string{"everything", "any", "any", "any", "any; type a part of its name"}
)

// values names what is chosen in each field, and is empty for a field that leaves nothing out.
func (f filter) values(collections []library.Collection) (values [fieldCount]string) {
	c, _ := listing{collections: collections}.collectionOf(f.collection)
	values[kindField], values[collectionField], values[siteField] = kindNames[f.kind], c.Name, f.site
	if f.opened {
		values[openedField] = "what I opened"
	}
	if f.age != "" {
		values[ageField] = "past " + string(f.age)
	}
	return values
}

func (f filter) describe(collections []library.Collection) string {
	values := f.values(collections)
	return widgets.Joined(values[:]...)
}

var (
	changeKey        = keymap.Key("←/→", "change", "right", " ")
	changeBackKey    = keymap.Key("", "", "left")
	nextFieldKey     = keymap.Key("↑/↓", "move", "down", "tab")
	previousFieldKey = keymap.Key("", "", "up", "shift+tab")
	doneKey          = keymap.Key("enter", "done", "enter", "esc")
)

// filterForm stands above the list, which follows each change at once.
type filterForm struct {
	open   bool
	field  int
	chosen filter
	site   widgets.Input
}

func (f *filterForm) show(chosen filter) {
	*f = filterForm{open: true, chosen: chosen, site: widgets.NewInput(unset[siteField])}
	f.site.Set(chosen.site)
	f.site.Focus()
}

func (f *filterForm) typing() bool { return f.field == siteField }

func (f *filterForm) keys() []keymap.Binding {
	return []keymap.Binding{changeKey.When(!f.typing()), nextFieldKey, doneKey}
}

func (p *Pane) pressInFilters(msg tea.KeyMsg) tea.Cmd {
	f := &p.filters
	switch {
	case keymap.MatchesWhile(f.typing(), msg, doneKey, keys.filters):
		f.open = false
	case keymap.Matches(msg, nextFieldKey):
		f.field = (f.field + 1) % fieldCount
	case keymap.Matches(msg, previousFieldKey):
		f.field = (f.field + fieldCount - 1) % fieldCount
	case f.typing():
		f.site.Type(msg)
		f.chosen.site = cmp.Or(widgets.Site(f.site.Text()), f.site.Text()) // a pasted URL stands for its site
	case keymap.Matches(msg, changeKey):
		f.change(1, p.list.collections)
	case keymap.Matches(msg, changeBackKey):
		f.change(-1, p.list.collections)
	default:
		cursor := widgets.Cursor{Index: f.field}
		cursor.Move(msg, fieldCount, fieldCount)
		f.field = cursor.Index
	}
	return p.filterBy(f.chosen)
}

func (p *Pane) filterBy(chosen filter) tea.Cmd {
	wanted := p.wanted
	wanted.filter = chosen
	return p.want(wanted)
}

func (f *filterForm) change(step int, collections []library.Collection) {
	switch chosen := &f.chosen; f.field {
	case openedField:
		chosen.opened = !chosen.opened
	case kindField:
		chosen.kind = widgets.Cycle(kinds, chosen.kind, step)
	case ageField:
		chosen.age = widgets.Cycle(ages, chosen.age, step)
	case collectionField:
		ids := []int64{0}
		for _, c := range collections {
			ids = append(ids, c.ID)
		}
		chosen.collection = widgets.Cycle(ids, chosen.collection, step)
	}
}

func (f *filterForm) render(collections []library.Collection, width int) string {
	const nameWidth = 12
	box := widgets.Box{Title: "Filters", Width: width, Height: fieldCount + 2, Focused: true}
	room, _ := box.Inside()
	var lines []string
	for field, value := range f.chosen.values(collections) {
		shown := theme.Selected.Render(value)
		if value == "" {
			shown = theme.Muted.Render(unset[field])
		}
		switch {
		case field != f.field:
			shown = "  " + shown
		case f.typing():
			shown = f.site.Render(max(room-nameWidth-2, 0))
		default:
			shown = theme.Accent.Render("‹ ") + shown + theme.Accent.Render(" ›")
		}
		lines = append(lines, widgets.Gutter(field == f.field)+widgets.Pad(fieldNames[field], nameWidth)+shown)
	}
	return box.Render(strings.Join(lines, "\n"))
}
