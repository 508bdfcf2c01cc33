// Package librarypane is the Library pane: timelines, pins, sessions and offline search.
package librarypane

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/ui/internal/browser"
	"forage/ui/internal/keymap"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
	"forage/ui/internal/pins"
	"forage/ui/internal/widgets"
	"forage/ui/internal/writequeue"
)

type focus int

const (
	onBox focus = iota
	onList
	onReader
)

type Pane struct {
	engine *engine.Engine
	store  library.Services
	pages  *openpages.Set
	pins   *pins.Service
	writes *writequeue.Queue

	width, height int
	front         bool
	focus         focus
	box           widgets.Input

	// wanted is the list that was asked for, and list the latest that arrived.
	wanted   scope
	list     listing
	cursor   widgets.Cursor
	watching pane.Task
	// enterWanted holds an enter that came before its list.
	enterWanted bool
	// toSelect, if set, matches a new or restored row, to be selected once the list has it.
	toSelect func(row) bool
	// justLeft is set from leaving a page until the next key.
	justLeft bool
	// current is the user's session, and viewed the one whose timeline was last opened.
	current, viewed library.Session

	window *openpages.Window
	loader *loader
	// shown is the row that was opened last, in shownIn.
	shown   rowID
	shownIn *browser.Browser
	// erasing is the deletions under way, in the order that they run.
	erasing []*erasure
	// deleted holds what can be restored, the latest last.
	deleted []deletion
	crawls  crawls
	indexer indexer
}

// New returns the pane. Writes is the queue of every change to the library.
func New(e *engine.Engine, pages *openpages.Set, pinned *pins.Service, writes *writequeue.Queue) *Pane {
	p := &Pane{
		engine: e, store: e.Library(), pages: pages, pins: pinned, writes: writes,
		window: pages.NewWindow(), loader: &loader{e, pages.Web()}, wanted: scope{limit: firstRows},
		box: widgets.NewInput(""), current: library.Session{Name: library.FirstSession},
		crawls: crawls{refused: map[int64]string{}},
	}
	p.box.Focus()
	return p
}

func (p *Pane) Window() (w *openpages.Window, reading bool) { return p.window, p.focus == onReader }

// Start runs once as the app opens, whichever pane is in front.
func (p *Pane) Start() tea.Cmd {
	store := p.store
	return tea.Batch(p.startIndexing(), func() tea.Msg {
		if session, err := store.Sessions.Current(context.Background()); err == nil {
			return pane.SessionMsg{Name: session.Name}
		}
		return nil // the pane says why, when it is opened
	})
}

// InFront is called at every change of pane, with whether this one is in view. Only then does it watch the library.
func (p *Pane) InFront(front bool) tea.Cmd {
	p.front = front
	if !front {
		p.watching.Cancel()
		return nil
	}
	return p.watch()
}

// Show does nothing, since InFront starts the loading.
func (p *Pane) Show() tea.Cmd { return nil }

func (p *Pane) Resize(width, height int) tea.Cmd {
	p.width, p.height = width, height
	_, readerWidth, _ := widgets.Split(width)
	p.window.Resize(readerWidth, max(height-1, 0))
	return p.preview()
}

func (p *Pane) Typing() bool { return p.focus == onBox || p.focus == onReader && p.window.Typing() }

// Busy is true while a page loads from the web or text is being erased.
func (p *Pane) Busy() bool { return p.window.Busy() || len(p.erasing) > 0 }

func (p *Pane) Status() string {
	switch {
	case len(p.erasing) > 0:
		return p.erasing[0].status()
	case p.focus == onReader:
		return p.window.Status()
	}
	return ""
}

func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return p.press(msg)
	case tea.MouseMsg:
		return p.mouse(msg)
	case pane.KeepMsg:
		return p.askToKeep(msg.URL)
	case pane.ModelInstalledMsg:
		return tea.Batch(p.startIndexing(), p.watch())
	case pins.ChangedMsg:
		if msg.Pin != 0 && p.front && p.focus == onList && p.inPinOrder() {
			p.toSelect = func(r row) bool { return r.Item.ID == msg.Pin }
		}
		p.shown = rowID{}
		return p.watch()
	}
	if cmd, handled := p.crawls.receive(msg); handled && len(p.crawls.queue) == 0 {
		return tea.Batch(cmd, p.startIndexing())
	} else if handled {
		return cmd
	}
	if reply, next := p.indexer.task.Receive(msg); reply != nil {
		return tea.Batch(next, p.takeIndexing(reply.(library.Indexing)))
	}
	if reply, next := p.watching.Receive(msg); reply != nil {
		return tea.Batch(next, p.takeList(reply.(listing)))
	}
	return nil
}

func (p *Pane) setFocus(to focus) {
	p.focus = to
	if to == onBox {
		p.box.Focus()
	} else {
		p.box.Blur()
	}
}

var keys = struct {
	read, timeline, choose, search, views, previousView, clear, toList, back,
	resume, newSession, rename, pin, note, newNote, copy, browse, export, remove, removeAll keymap.Binding
}{
	read:         keymap.Key("enter", "read", "enter"),
	timeline:     keymap.Key("enter", "timeline", "enter"),
	choose:       keymap.Key("↓", "to the list", "down", "up", "pgdown", "pgup", "ctrl+n", "ctrl+p"),
	search:       keymap.Action("library.search", "/", "search", "/", "i"),
	views:        keymap.Action("library.next_list", "tab", "next list", "tab"),
	previousView: keymap.Action("library.previous_list", "shift+tab", "previous list", "shift+tab"),
	clear:        keymap.Key("esc", "clear", "esc"),
	toList:       keymap.Key("esc", "to the list", "esc"),
	back:         keymap.Key("esc", "back", "esc"),
	resume:       keymap.Action("library.resume", "r", "resume", "r"),
	newSession:   keymap.Action("library.new_session", "n", "new session", "n"),
	rename:       keymap.Action("library.rename", "R", "rename session", "R"),
	pin:          keymap.Action("library.pin", "p", "pin", "p"),
	note:         keymap.Action("library.note", "P", "note on it", "P"),
	newNote:      keymap.Action("library.add_note", "a", "add a note", "a"),
	copy:         keymap.Action("library.copy", "y", "copy the address", "y"),
	browse:       keymap.Action("library.browser", "o", "browser", "o"),
	export:       keymap.Action("library.export", "e", "export all", "e"),
	remove:       keymap.Action("library.delete", "d", "delete", "d", "delete"),
	removeAll:    keymap.Action("library.delete_all", "D", "delete everything", "D"),
}

func (p *Pane) Keys() []keymap.Binding {
	k := &keys
	selected, some := p.selected()
	var first []keymap.Binding
	switch {
	case p.focus == onReader:
		return p.window.Keys()
	case p.focus == onBox && p.box.Text() != "" && !some:
		return []keymap.Binding{k.clear}
	case p.focus == onBox && p.box.Text() != "":
		return []keymap.Binding{k.read, k.choose, k.clear}
	case p.focus == onBox && some:
		return []keymap.Binding{k.read, k.choose, k.views}
	case p.focus == onBox:
		return []keymap.Binding{k.toList, k.views}
	case p.inCollections():
		first = p.collectionKeys()
	case !some:
		first = []keymap.Binding{k.search, k.views, k.newSession, k.newNote, k.back, k.resume, briefKey, k.export, k.rename}
	case selected.isSession():
		first = []keymap.Binding{
			k.timeline, k.resume, k.newSession, briefKey, k.export, k.remove, k.views, k.rename, k.search, k.newNote, k.back,
		}
	default:
		ordered := p.inPinOrder()
		first = slices.Concat([]keymap.Binding{k.read, k.search.When(!ordered), k.views, briefKey.When(ordered)},
			p.itemKeys(selected.Item), []keymap.Binding{
				k.pin.When(selected.Item.Kind != library.Pin), k.note, k.remove, k.search.When(ordered), briefKey.When(!ordered),
				k.export, k.resume, k.newNote, k.newSession, k.rename, k.copy, k.browse, k.back,
			})
	}
	return slices.Concat(first, []keymap.Binding{undoKey.When(len(p.deleted) > 0), k.previousView, k.removeAll},
		widgets.CursorKeys())
}

func (p *Pane) press(msg tea.KeyMsg) tea.Cmd {
	justLeft := p.justLeft
	p.justLeft = false
	switch {
	case p.focus == onReader:
		cmd := p.toWindow(msg)
		p.justLeft = p.focus != onReader
		return cmd
	case keymap.MatchesWhile(p.Typing(), msg, keys.views):
		return p.turn(1)
	case keymap.MatchesWhile(p.Typing(), msg, keys.previousView):
		return p.turn(-1)
	case keymap.Matches(msg, keys.read):
		return p.enter()
	case keymap.Matches(msg, keys.back) && p.canStopErasing():
		p.erasing[0].stop()
		return nil
	case keymap.Matches(msg, keys.back) && justLeft && p.wanted.query != "": // one esc too many must not lose the search
		return pane.Notice("These are the matches. Press esc again to clear the search.")
	case keymap.Matches(msg, keys.back):
		return p.stepBack()
	case p.focus == onBox && keymap.Matches(msg, keys.choose):
		p.setFocus(onList)
		return p.preview()
	case p.focus == onBox:
		p.box.Type(msg)
		return p.searchFor(p.box.Text())
	}
	if p.cursor.Move(msg, len(p.list.rows), p.visibleRows()) {
		return p.moved()
	}
	if cmd, handled := p.actOnCollection(msg); handled {
		return cmd
	}
	if keymap.Matches(msg, keys.search) {
		p.setFocus(onBox)
		return nil
	}
	return p.act(msg)
}

func (p *Pane) mouse(msg tea.MouseMsg) tea.Cmd {
	listWidth, _, sideBySide := widgets.Split(p.width)
	click := widgets.Clicked(msg)
	switch {
	case click && msg.Y == 0:
		if to, found := p.viewAt(msg.X); found {
			return p.turn(int(to - p.wanted.view))
		}
		p.setFocus(onBox)
	case sideBySide && msg.X >= listWidth, !sideBySide && p.focus == onReader:
		msg.Y--
		if sideBySide {
			msg.X -= listWidth
		}
		if click && !p.window.Empty() {
			p.setFocus(onReader)
		}
		return p.toWindow(msg)
	case click:
		from, to := p.cursor.Window(len(p.list.rows), p.visibleRows())
		if index := from + (msg.Y-2)/p.rowLines(); msg.Y >= 2 && index < to {
			again := index == p.cursor.Index && p.focus == onList
			p.setFocus(onList)
			p.cursor.Index = index
			if again {
				return p.enter()
			}
			return p.moved()
		}
	default:
		if p.cursor.Move(msg, len(p.list.rows), p.visibleRows()) {
			return p.moved()
		}
	}
	return nil
}
