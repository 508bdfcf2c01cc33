// Package switcher is the list of everywhere to go and everything to do, filtered as the user types.
package switcher

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

var (
	chooseKey = keymap.Key("enter", "go", "enter")
	moveKey   = keymap.Key("↑/↓", "choose", "up", "down", "ctrl+p", "ctrl+n", "pgup", "pgdown")
	closeKey  = keymap.Key("esc", "close", "esc")
)

// Kind says what a row is. Rows that match equally well are listed in this order.
type Kind int

const (
	// Address is the URL or the path that was typed.
	Address Kind = iota
	OpenPage
	RecentPage
	Symbol
	Session
	Command
	// IdleCommand works somewhere else than here.
	IdleCommand
	// Words is a search for what was typed.
	Words
)

const (
	// recentUnfiltered keeps the commands in sight before anything is typed.
	recentUnfiltered = 5
	kindWidth        = 9
	// listTop is the lines above the first row: the frame, the box and a gap.
	listTop = 3
)

var kindNames = map[Kind]string{
	Address: "go to", OpenPage: "open", RecentPage: "recent", Symbol: "symbol", Command: "command", IdleCommand: "command",
	Session: "session", Words: "search",
}

// Row is a place to go or a command.
type Row struct {
	Kind  Kind
	Title string
	// Detail is a page's address or a command's name, and Key is a command's key.
	Detail, Key string
	// Synonyms are other words that find it.
	Synonyms string
	// Choose runs in the update loop, once the switcher has closed.
	Choose func() tea.Cmd
}

type Switcher struct {
	box         widgets.Input
	rows, shown []Row
	// lookUp gives the rows that come of the typed text itself: an Address, Symbols or Words.
	lookUp  func(typed string) []Row
	cursor  widgets.Cursor
	visible int
}

func New(rows []Row, lookUp func(typed string) []Row) *Switcher {
	s := &Switcher{box: widgets.NewInput("Type a page, a command, a symbol of a kept manual, or a URL"), lookUp: lookUp}
	s.box.Focus()
	s.Add(rows)
	return s
}

// Add takes rows that came late. A row that the user has moved to stays selected.
func (s *Switcher) Add(rows []Row) {
	s.rows = append(s.rows, rows...)
	slices.SortStableFunc(s.rows, func(a, b Row) int { return cmp.Compare(a.Kind, b.Kind) })
	before := s.shown
	s.shown = s.matching()
	if s.cursor.Index > 0 {
		selected := before[s.cursor.Index]
		s.cursor.Index = max(slices.IndexFunc(s.shown, func(r Row) bool {
			return r.Title == selected.Title && r.Detail == selected.Detail
		}), 0)
	}
}

// matching lists first the rows whose title has each typed word, whole and then begun, and then those that have
// them anywhere. Only failing all that does it list titles that hold the letters in order.
func (s *Switcher) matching() []Row {
	typed := s.box.Text()
	if typed == "" {
		return unfiltered(s.rows)
	}
	var whole, begun, inDetail []Row
	wanted := words(typed)
	holdsAll := func(text, ending string) bool {
		spaced := " " + strings.Join(words(text), " ") + " "
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(word string) bool {
			return !strings.Contains(spaced, " "+word+ending)
		})
	}
	for _, r := range s.rows {
		switch title := r.Title + " " + r.Synonyms; {
		case holdsAll(title, " "), r.Kind < Command && holdsAll(title, ""):
			whole = append(whole, r)
		case holdsAll(title, ""), r.Key == typed:
			begun = append(begun, r)
		case holdsAll(r.Title+" "+r.Detail, ""):
			inDetail = append(inDetail, r)
		}
	}
	inTitle := slices.Concat(whole, begun)
	own := map[Kind][]Row{}
	for _, r := range s.lookUp(typed) {
		own[r.Kind] = append(own[r.Kind], r)
	}
	// "copy" is more likely a command, and "copy_file" a symbol.
	leading := slices.Concat(inTitle, own[Symbol])
	if strings.ContainsAny(typed, "_.(:") {
		leading = slices.Concat(own[Symbol], inTitle)
	}
	if len(leading)+len(inDetail) == 0 {
		working := slices.DeleteFunc(slices.Clone(s.rows), func(r Row) bool { return r.Kind == IdleCommand })
		leading = widgets.FuzzyFilter(working, typed, func(r Row) string { return r.Title })
	}
	return slices.Concat(own[Address], leading, inDetail, own[Words])
}

func unfiltered(rows []Row) []Row {
	recent := 0
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool {
		if r.Kind == RecentPage {
			recent++
		}
		return r.Kind == RecentPage && recent > recentUnfiltered || r.Kind == Session
	})
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// Update takes a key or the mouse. Once it reports closed, chosen is the row to act on, or nil.
func (s *Switcher) Update(msg tea.Msg) (chosen *Row, closed bool) {
	switch input := msg.(type) {
	case tea.MouseMsg:
		from, to := s.cursor.Window(len(s.shown), s.visible)
		if at := from + input.Y - listTop; widgets.Clicked(input) && from <= at && at < to {
			return &s.shown[at], true
		}
		s.cursor.Move(msg, len(s.shown), s.visible)
	case tea.KeyMsg:
		switch {
		case keymap.Matches(input, closeKey):
			return nil, true
		case keymap.Matches(input, chooseKey) && len(s.shown) > 0:
			return &s.shown[s.cursor.Index], true
		case keymap.Matches(input, moveKey):
			s.cursor.MoveInBox(input, len(s.shown), s.visible)
		default:
			s.box.Type(input)
			s.shown, s.cursor = s.matching(), widgets.Cursor{}
		}
	}
	return nil, false
}

func (s *Switcher) Keys() []keymap.Binding { return []keymap.Binding{chooseKey, moveKey, closeKey} }

func (s *Switcher) View(width, height int) string {
	box := widgets.Box{Title: "Go to", Width: width, Height: height, Focused: true}
	innerWidth, innerHeight := box.Inside()
	s.visible = max(innerHeight-listTop+1, 1)
	lines := []string{s.box.Render(innerWidth), ""}
	from, to := s.cursor.Window(len(s.shown), s.visible)
	for i := from; i < to; i++ {
		selected := i == s.cursor.Index
		lines = append(lines, widgets.Gutter(selected)+s.shown[i].render(selected, min(innerWidth-2, 120)))
	}
	if len(s.shown) == 0 {
		lines = append(lines, theme.Muted.Render("  No page or command matches."))
	} else {
		box.Note = fmt.Sprintf("%d/%d", s.cursor.Index+1, len(s.shown))
	}
	return box.Render(strings.Join(lines, "\n"))
}

func (r Row) render(selected bool, width int) string {
	const keyWidth = 7
	title, key := theme.Plain, theme.Accent
	if r.Kind == IdleCommand {
		title, key = theme.Muted, theme.Muted
	}
	if selected {
		title = theme.Selected
	}
	kind := theme.Muted.Render(widgets.Pad(kindNames[r.Kind], kindWidth))
	room := width - kindWidth
	if r.Kind == Address || r.Kind == Session || r.Kind == Words {
		return kind + title.Render(widgets.ClipWords(r.Title, room))
	}
	if r.Kind < Command {
		name := r.Title
		if ansi.StringWidth(name+r.Detail)+2 > room {
			name = widgets.WithoutSiteName(name)
		}
		site, _, _ := strings.Cut(r.Detail, "/")
		path := widgets.ClipPath(r.Detail[len(site):], max(room*2/5, room-ansi.StringWidth(name)-2)-ansi.StringWidth(site))
		return kind + widgets.Spread(title.Render(name), " "+theme.Link.Render(site)+theme.Muted.Render(path), room)
	}
	line := key.Render(widgets.Pad(r.Key, max(keyWidth, ansi.StringWidth(r.Key)+1))) + title.Render(r.Title)
	line = widgets.ClipWords(line, room-len(r.Detail)-1)
	return kind + widgets.Spread(line, theme.Muted.Render(r.Detail), room)
}
