// Package librarypane is the Library pane: timelines, pins, sessions and offline search. It also
// keeps what the other panes pin, and the place where the person is reading.
package librarypane

import (
	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
)

type focus int

const (
	onBox focus = iota
	onList
	onReader
)

// Pane is the Library pane.
type Pane struct {
	engine *engine.Engine
	store  *library.Store
	caller engine.Caller

	width, height int
	front         bool
	focus         focus
	box           pane.Input

	// wanted is the list that was asked for, and list the latest that arrived.
	wanted   scope
	list     listing
	cursor   pane.Cursor
	watching pane.Task
	// enterWanted holds an enter that came before its list.
	enterWanted bool
	// current is the person's session, and viewed the one whose timeline was last opened.
	current, viewed library.Session

	reader *reader.Model
	// shown is the row that the reader holds or is loading.
	shown    rowID
	opening  pane.Task
	fetching pane.Task

	keeper keeper
}

// New returns the pane.
func New(e *engine.Engine, caller engine.Caller) *Pane {
	p := &Pane{engine: e, store: e.Library(), caller: caller, reader: reader.New(), wanted: scope{limit: firstRows},
		box: pane.NewInput("Search all that was read, offline"), current: library.Session{Name: library.FirstSession}}
	p.box.Focus()
	return p
}

// Start runs once as the app opens, whichever pane is in front.
func (p *Pane) Start() tea.Cmd {
	store := p.store
	return func() tea.Msg {
		if session, err := store.Current(); err == nil {
			return pane.SessionMsg{Name: session.Name}
		}
		return nil // the pane says why, when it is opened
	}
}

// InFront is told at every change of pane whether this one is now in view. Only then does it watch the library.
func (p *Pane) InFront(front bool) tea.Cmd {
	if p.front = front; !front {
		p.watching.Cancel()
		return nil
	}
	return p.watch()
}

// Show has nothing to add to InFront.
func (p *Pane) Show() tea.Cmd { return nil }

// Resize gives the pane its area.
func (p *Pane) Resize(width, height int) tea.Cmd {
	p.width, p.height = width, height
	_, readerWidth, _ := pane.Split(width)
	return tea.Batch(p.reader.SetSize(pane.Inside(readerWidth, height-1-captionLines)), p.preview())
}

// Typing reports that a text box has the focus.
func (p *Pane) Typing() bool { return p.focus == onBox || p.focus == onReader && p.reader.Typing() }

// Busy is true while a page loads from the web or text is being erased.
func (p *Pane) Busy() bool { return p.fetching.Running() || p.keeper.erasing > 0 }

// Status replaces the key hints while there is something to say.
func (p *Pane) Status() string {
	switch {
	case p.fetching.Running():
		return pane.Spinner() + " Loading the page… esc cancels"
	case p.keeper.erasing > 0:
		return pane.Spinner() + " Erasing the text from the file…"
	case p.focus == onReader:
		return p.reader.Status()
	}
	return ""
}

// Update handles a message.
func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return p.press(msg)
	case tea.MouseMsg:
		return p.mouse(msg)
	case pane.PinMsg:
		return p.pin(msg)
	case pane.PlaceMsg:
		return p.notePlace(library.Item{URL: msg.URL}, msg.Offset)
	case placeRestedMsg:
		return p.savePlace()
	case doneMsg:
		return p.done(msg)
	}
	if reply, next := p.watching.Receive(msg); reply != nil {
		return tea.Batch(next, p.takeList(reply.(listing)))
	}
	for _, task := range []*pane.Task{&p.opening, &p.fetching} {
		if reply, _ := task.Receive(msg); reply != nil {
			return p.takeDocument(reply.(opened))
		}
	}
	return p.toReader(msg)
}

func (p *Pane) setFocus(to focus) {
	if p.focus = to; to == onBox {
		p.box.Focus()
	} else {
		p.box.Blur()
	}
}

var keys = struct {
	read, timeline, choose, search, views, previousView, clear, toList, back,
	resume, newSession, rename, pin, note, newNote, copy, browse, reload, export, remove, removeAll pane.Binding
}{
	read:         pane.Key("enter", "read", "enter"),
	timeline:     pane.Key("enter", "timeline", "enter"),
	choose:       pane.Key("↓", "to the list", "down", "up", "pgdown", "pgup", "ctrl+n", "ctrl+p"),
	search:       pane.Key("/", "search", "/", "i"),
	views:        pane.Key("tab", "next list", "tab"),
	previousView: pane.Key("shift+tab", "previous list", "shift+tab"),
	clear:        pane.Key("esc", "clear", "esc"),
	toList:       pane.Key("esc", "to the list", "esc"),
	back:         pane.Key("esc", "back", "esc"),
	resume:       pane.Key("r", "resume", "r"),
	newSession:   pane.Key("n", "new session", "n"),
	rename:       pane.Key("R", "rename session", "R"),
	pin:          pane.Key("p", "pin", "p"),
	note:         pane.Key("P", "note on it", "P"),
	newNote:      pane.Key("a", "add a note", "a"),
	copy:         pane.Key("y", "copy the address", "y"),
	browse:       pane.Key("o", "browser", "o"),
	reload:       pane.Key("r", "load it again from the web", "r"),
	export:       pane.Key("e", "export", "e"),
	remove:       pane.Key("d", "delete", "d", "delete"),
	removeAll:    pane.Key("D", "delete everything", "D"),
}

// Keys lists what works right now.
func (p *Pane) Keys() []pane.Binding {
	k := &keys
	selected, some := p.selected()
	var first []pane.Binding
	switch {
	case p.focus == onReader && p.reader.Typing():
		return p.reader.Keys()
	case p.focus == onReader:
		return append(p.reader.Keys(), k.reload)
	case p.focus == onBox && p.box.Text() != "" && !some:
		return []pane.Binding{k.clear}
	case p.focus == onBox && p.box.Text() != "":
		return []pane.Binding{k.read, k.choose, k.clear}
	case p.focus == onBox && some:
		return []pane.Binding{k.read, k.choose, k.views}
	case p.focus == onBox:
		return []pane.Binding{k.toList, k.views}
	case !some:
		first = []pane.Binding{k.search, k.views, k.newSession, k.newNote, k.back, k.resume, k.export, k.rename}
	case selected.isSession():
		first = []pane.Binding{k.timeline, k.resume, k.newSession, k.export, k.remove, k.views, k.rename, k.search, k.newNote, k.back}
	default:
		first = []pane.Binding{k.read, k.search, k.views, k.pin, k.note, k.remove, k.resume, k.export, k.newNote, k.newSession, k.rename, k.copy, k.browse, k.back}
	}
	return append(append(first, k.previousView, k.removeAll), pane.CursorKeys()...)
}

func (p *Pane) press(msg tea.KeyMsg) tea.Cmd {
	switch {
	case pane.Matches(msg, keys.back) && p.fetching.Cancel():
		return nil
	case p.focus == onReader && pane.Matches(msg, keys.reload) && !p.reader.Typing():
		doc, _ := p.reader.Document()
		return p.follow(doc.URL, true)
	case p.focus == onReader:
		return p.toReader(msg)
	case pane.Matches(msg, keys.views):
		return p.turn(1)
	case pane.Matches(msg, keys.previousView):
		return p.turn(-1)
	case pane.Matches(msg, keys.read):
		return p.enter()
	case pane.Matches(msg, keys.back):
		return p.stepBack()
	case p.focus == onBox && pane.Matches(msg, keys.choose):
		p.setFocus(onList)
		return p.preview()
	case p.focus == onBox:
		p.box.Type(msg)
		return p.searchFor(p.box.Text())
	case p.cursor.Move(msg, len(p.list.rows), p.visibleRows()):
		return p.moved()
	case pane.Matches(msg, keys.search):
		p.setFocus(onBox)
		return nil
	}
	return p.act(msg)
}

func (p *Pane) mouse(msg tea.MouseMsg) tea.Cmd {
	listWidth, _, sideBySide := pane.Split(p.width)
	click := pane.Clicked(msg)
	switch {
	case click && msg.Y == 0:
		if to, found := p.viewAt(msg.X); found {
			return p.turn(int(to - p.wanted.view))
		}
		p.setFocus(onBox)
	case sideBySide && msg.X >= listWidth, !sideBySide && p.focus == onReader:
		return p.toReader(msg)
	case click:
		from, to := p.cursor.Window(len(p.list.rows), p.visibleRows())
		if index := from + (msg.Y-2)/p.rowLines(); msg.Y >= 2 && index < to {
			again := index == p.cursor.Index && p.focus == onList
			p.setFocus(onList)
			if p.cursor.Index = index; again {
				return p.enter()
			}
			return p.moved()
		}
	case p.cursor.Move(msg, len(p.list.rows), p.visibleRows()):
		return p.moved()
	}
	return nil
}
