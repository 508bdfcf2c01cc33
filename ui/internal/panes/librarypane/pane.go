// Package librarypane is the Library pane: timelines, pins, the brief, sessions and offline search.
package librarypane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/ui/internal/browser"
	"forage/ui/internal/intent"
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
	// typed is what the box's text is taken for.
	typed   intent.Intent
	filters filterForm
	brief   briefView
	// leaveBrief goes back to where the brief was asked for, or is nil.
	leaveBrief func() tea.Cmd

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
	if p.wanted.isBrief() {
		return p.watch()
	}
	return p.preview()
}

func (p *Pane) Typing() bool {
	if p.filters.open {
		return p.filters.typing()
	}
	return p.focus == onBox || p.focus == onReader && p.window.Typing()
}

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
	case pane.BriefMsg:
		return p.showBrief(msg.From)
	case pane.ResumeMsg:
		return p.resume(msg.Session)
	case pane.KeepMsg:
		return p.askToKeep(msg.URL)
	case pane.ModelInstalledMsg:
		return tea.Batch(p.startIndexing(), p.watch())
	case pins.ChangedMsg:
		if msg.Pin != 0 && p.front && p.focus == onList && p.list.isPins() {
			p.toSelect = func(r row) bool { return r.Item.ID == msg.Pin }
		}
		p.brief.toSelect, p.shown = msg.Pin, rowID{}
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

func (p *Pane) mouse(msg tea.MouseMsg) tea.Cmd {
	listWidth, _, sideBySide := widgets.Split(p.width)
	click := widgets.Clicked(msg)
	switch {
	case click && msg.Y == 0:
		if to, found := p.viewAt(msg.X); found {
			return p.showView(to)
		}
		p.filters.open = false
		p.setFocus(onBox)
	case p.filters.open:
	case p.list.isBrief() && p.focus != onReader:
		return p.mouseOnBrief(msg)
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
