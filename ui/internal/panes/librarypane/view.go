package librarypane

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"forage/engine/library"
	"forage/providers/clean"
	"forage/ui/internal/intent"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

const (
	kindWidth = 7
	// tabsFrom is the width from which the lists' names fit beside the box.
	tabsFrom = 66
)

// View draws the box and the lists' names, above the list, the reader or both.
func (p *Pane) View() string {
	listWidth, _, sideBySide := widgets.Split(p.width)
	top := p.topRow() + "\n"
	switch {
	case p.filters.open:
		form := p.filters.render(p.list.collections, p.width)
		return top + form + "\n" + p.listBox(p.width, p.height-1-lipgloss.Height(form))
	case p.list.isBrief() && p.list.err == nil && p.focus != onReader:
		return top + p.briefBox()
	case p.focus == onReader && !sideBySide:
		return top + p.window.View(true)
	case !sideBySide, len(p.list.rows) == 0 && p.focus != onReader:
		return top + p.listBox(p.width, p.height-1)
	}
	return top + widgets.Beside(p.listBox(listWidth, p.height-1), p.window.View(p.focus == onReader))
}

// topRow is the box and, beside it, the lists' names or what enter will do with its text.
func (p *Pane) topRow() string {
	p.box.Placeholder = "Search offline, or open a URL"
	if c, within := p.list.collectionOf(p.wanted.collection); within {
		p.box.Placeholder = "Search in " + c.Name
	}
	beside := strings.Join(p.tabs(), "")
	if _, some := p.selected(); p.isEditingQuery() && (some || p.typed.Opens()) {
		beside = " " + p.typed.Line("read the match below", p.width/2) + " "
	}
	return " " + p.box.Render(max(p.width-1-ansi.StringWidth(beside), 0)) + beside
}

func (p *Pane) isEditingQuery() bool { return p.focus == onBox && p.typed.Kind != intent.Nothing }

func (p *Pane) tabs() (tabs []string) {
	if p.width < tabsFrom || p.isEditingQuery() {
		return nil
	}
	for i, name := range viewNames {
		if view(i) == p.wanted.view && !p.wanted.isSearch() {
			tabs = append(tabs, " "+theme.Selected.Underline(true).Render(name)+" ")
		} else {
			tabs = append(tabs, " "+theme.Muted.Render(name)+" ")
		}
	}
	return tabs
}

func (p *Pane) viewAt(x int) (view, bool) {
	edge := p.width
	for i, tab := range slices.Backward(p.tabs()) {
		edge -= ansi.StringWidth(tab)
		if x >= edge {
			return view(i), true
		}
	}
	return 0, false
}

func (p *Pane) rowLines() int {
	if p.list.query != "" {
		return 3
	}
	return 2
}

func (p *Pane) visibleRows() int { return max((p.height-3)/p.rowLines(), 1) }

func (p *Pane) listBox(width, height int) string {
	box := widgets.Box{Title: p.listTitle(), Width: width, Height: height, Focused: p.focus == onList && !p.filters.open}
	if chosen := p.list.filter.describe(p.list.collections); chosen != "" {
		box.Note = chosen
	} else if p.indexer.isReading() && p.list.query != "" {
		box.Note = "still indexing"
	} else if p.list.historyOff {
		box.Note = "history is off"
	} else if p.list.err == nil && p.list.query == "" &&
		(p.list.view == activityView || p.list.session != 0 && p.viewed.Agent) {
		box.Note = "live"
	}
	width, height = widgets.Inside(box.Width, box.Height)
	if !p.list.loaded {
		return box.Render(widgets.Message{Title: "Opening the library…"}.Render(width, height))
	}
	if len(p.list.rows) == 0 {
		return box.Render(p.message().Render(width, height))
	}
	var lines []string
	from, to := p.cursor.Window(len(p.list.rows), height/p.rowLines())
	for i := from; i < to; i++ {
		title := theme.Plain
		if i == p.cursor.Index {
			title = theme.Selected
		}
		for _, line := range p.rowText(p.list.rows[i], title, width-2) {
			lines = append(lines, widgets.Gutter(i == p.cursor.Index)+line)
		}
	}
	return box.Render(strings.Join(lines, "\n"))
}

func (p *Pane) listTitle() string {
	count := len(p.list.rows)
	c, within := p.list.collectionOf(p.list.collection)
	qualifier := ""
	if p.list.matched != p.list.query {
		qualifier = " for “" + p.list.matched + "”"
	}
	if within {
		qualifier += " in " + c.Name
	}
	switch {
	case count > 0 && p.list.rows[0].Weak && p.indexer.isReading():
		return "Closest so far" + qualifier
	case count > 0 && p.list.rows[0].Weak:
		return "Probably not in " + cmp.Or(c.Name, "the library")
	case count > 0 && p.list.rows[0].Closest:
		return "Closest by meaning" + qualifier
	case count > 0 && p.list.rows[0].Partial:
		return "With some of the words" + qualifier
	case p.list.isSearch() && p.list.cut:
		return fmt.Sprintf("%d+ matches", count) + qualifier
	case p.list.isSearch():
		return english.Plural(count, "match", "matches") + qualifier
	case within:
		return c.Name + ": " + c.Extent()
	case p.list.session != 0:
		return "Timeline of " + p.sessionTitle(p.viewed)
	}
	return viewTitles[p.list.view]
}

func (p *Pane) message() widgets.Message {
	toSearch := pane.TabKeys[pane.Search].Described("search the web")
	// Letters are text while the box has the focus.
	letters := func(bindings ...keymap.Binding) []keymap.Binding {
		if p.focus == onBox {
			return []keymap.Binding{toSearch, keys.toLists}
		}
		return append([]keymap.Binding{toSearch}, bindings...)
	}
	switch list := p.list; {
	case list.err != nil:
		return widgets.Message{
			Title: "The library cannot be read", Body: list.err.Error() + "\n\nSearching and fetching still work.",
			Next: []keymap.Binding{toSearch}, Failed: true,
		}
	case list.filter != filter{}:
		return widgets.Message{
			Title: "Nothing passes the filters", Next: []keymap.Binding{keys.filters.Described("change them"), keys.clear},
		}
	case list.query != "":
		return widgets.Message{Title: "Nothing in the library matches", Next: []keymap.Binding{keys.clear, toSearch}}
	case list.collection != 0:
		return widgets.Message{Title: "No pages in it yet", Next: []keymap.Binding{keys.back}}
	case list.view == collectionsView:
		return widgets.Message{Title: "No collections yet", Next: letters(keepKey),
			Body: "Keep a whole manual, and you and your agent can search and read it offline. On any page, " + keepKey.Label() +
				" offers to keep its site."}
	case list.view == pinsView:
		return widgets.Message{Title: "No pins yet", Next: letters(addNoteKey()),
			Body: fmt.Sprintf("While you read, %s pins the page, the answer or a passage selected with %s, "+
				"and %s adds a note. Pins make up the brief.",
				reader.PinKey.Label(), reader.SelectKey.Label(), reader.PinWithNoteKey.Label())}
	case list.view == sessionsView && list.session == 0:
		return widgets.Message{
			Title: "No sessions yet", Body: "A session holds one line of research, and resumes where you left it.",
			Next: letters(keys.newSession.Hint()),
		}
	case list.historyOff:
		return widgets.Message{
			Title: "History is off", Body: "Only pins and notes are kept.",
			Next: []keymap.Binding{pane.TabKeys[pane.Settings].Described("turn it on in Settings")},
		}
	case list.session != 0:
		return widgets.Message{Title: "Nothing in " + p.viewed.Name + " yet", Next: letters(addNoteKey(), keys.back)}
	}
	return widgets.Message{Title: "Nothing here yet", Next: letters(addNoteKey(), keys.newSession.Hint()),
		Body: "What you or your agent search, read or ask appears here as it happens, and can be searched and read offline."}
}

func (r row) kind() string {
	if r.Item.Pinned.IsNote() {
		return "note"
	}
	if r.onlyKept() {
		return "kept"
	}
	return string(r.Item.Kind)
}

func (p *Pane) rowText(r row, title lipgloss.Style, width int) []string {
	item, when := r.Item, theme.Muted.Render(stamp(r.At))
	if r.Closest && !p.list.rows[0].Closest {
		when = theme.Muted.Render("by meaning")
	}
	if r.isCollection() {
		return p.collectionText(r.collection, title, width)
	}
	if r.isSession() {
		name := title.Render(p.sessionTitle(r.Session))
		if r.Session.ID == p.current.ID {
			name += theme.Accent.Render(" ● current")
		}
		about := widgets.Joined(english.Plural(r.Session.Entries, "entry", "entries"), clean.Line(r.Session.Topic))
		return []string{widgets.Spread(name, when, width), theme.Muted.Render(widgets.Clip(about, width))}
	}
	kind, indent, room := theme.Muted, strings.Repeat(" ", kindWidth), width-kindWidth
	if item.Kind == library.Pin {
		kind = theme.Warn
	}
	about := theme.Muted.Render(r.details())
	// Among matches, where a kept page matches says more than who read it last.
	if c, kept := p.list.collectionOf(item.Collection); kept && (r.onlyKept() || p.list.query != "") {
		r.Session = library.Session{}
		about = theme.Muted.Render(c.Name+" · ") +
			p.highlight(cmp.Or(r.Section(), strings.TrimPrefix(item.Masked().URL, c.Root), "/"), theme.Muted)
	}
	if item.Note != "" && !item.Pinned.IsNote() {
		about = p.highlight(item.Note, theme.Warn) + theme.Muted.Render(" · "+r.details())
	}
	if r.Session.Agent {
		about = theme.Link.Render(clean.Line(r.Session.Name)) + theme.Muted.Render(" · ") + about
		if label := p.engine.SessionLabel(r.Session); label != "" && p.list.session == 0 {
			about += theme.Muted.Render(" · " + label)
		}
	}
	lines := []string{
		widgets.Spread(kind.Render(widgets.Pad(r.kind(), kindWidth))+p.highlight(item.Label(), title), when, width),
		indent + widgets.Clip(about, room),
	}
	if p.list.query != "" {
		lines = append(lines, indent+widgets.Clip(p.highlight(r.Snippet, theme.Plain), room))
	}
	return lines
}

func (r row) details() string {
	item := r.Item
	if item.Kind == library.Pin {
		details := widgets.Joined(widgets.Site(item.URL), noteLength(item.Note), "in "+r.Session.Name)
		if item.Pinned == library.PinnedNote {
			return details
		}
		return widgets.Joined(cmp.Or(clean.Line(item.Place.String()), string(item.Pinned)), details)
	}
	parts := []string{cmp.Or(widgets.Site(item.URL), item.Provider)}
	if r.Find != "" {
		parts = append(parts, "find “"+clean.Line(r.Find)+"”")
	} else if r.Offset > 0 {
		parts = append(parts, "from "+humanize.IBytes(uint64(r.Offset)))
	}
	parts = append(parts, r.receivedInShort())
	if r.Cached {
		parts = append(parts, "cached")
	}
	return widgets.Joined(parts...)
}

// noteLength is empty for a note that one line shows.
func noteLength(note string) string {
	if lines := strings.Count(note, "\n") + 1; lines > 1 {
		return english.Plural(lines, "line", "")
	}
	return ""
}

// highlight marks the query's words in a line.
func (p *Pane) highlight(text string, style lipgloss.Style) string {
	text = clean.Cut(clean.Line(text), 300)
	var out strings.Builder
	at := 0
	for _, mark := range library.Marks(p.list.matched, text) {
		out.WriteString(style.Render(text[at:mark.Start]) + theme.Match.Render(text[mark.Start:mark.End]))
		at = mark.End
	}
	return out.String() + style.Render(text[at:])
}

// stamp is a clock time, not an age, so that it stays true on a screen that is not redrawn.
func stamp(at time.Time) string {
	switch now := time.Now(); {
	case at.Year() != now.Year():
		return at.Format(time.DateOnly)
	case at.YearDay() != now.YearDay():
		return at.Format("Jan 2")
	}
	return at.Format("15:04")
}

// clock is stamp for a sentence.
func clock(at time.Time) string {
	if text := stamp(at); !strings.Contains(text, ":") {
		return "on " + text
	}
	return "at " + stamp(at)
}
