package librarypane

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/ui/internal/intent"
	"forage/ui/internal/pane"
	"forage/ui/internal/typeset"
	"forage/ui/internal/writequeue"
)

// A list starts this long, and doubles as the cursor nears its end.
const firstRows, firstHits = 100, 30

type view int

const (
	activityView view = iota
	pinsView
	briefList
	sessionsView
	collectionsView
)

var (
	viewNames  = []string{"Activity", "Pins", "Brief", "Sessions", "Collections"}
	viewTitles = []string{
		"You and your agents", "Pins and notes", "The brief, as it will be sent", "Sessions", "Kept offline",
	}
)

// scope says what a list holds: a search if there is a query or a filter, else one session's timeline or one
// collection's pages, else a view.
type scope struct {
	query   string
	filter  filter
	session int64
	// collection also bounds a search.
	collection int64
	view       view
	limit      int
}

func (s scope) isSearch() bool { return s.query != "" || s.filter != filter{} }
func (s scope) isBrief() bool  { return s.view == briefList && !s.isSearch() }
func (s scope) isPins() bool   { return s.view == pinsView && !s.isSearch() }

func (s scope) libraryFilter() library.Filter {
	chosen := s.filter
	chosen.collection = cmp.Or(s.collection, chosen.collection)
	return chosen.inLibrary()
}

func (s scope) sameList(other scope) bool {
	s.limit = other.limit
	return s == other
}

type listing struct {
	scope
	loaded bool
	rows   []row
	brief  []briefPart
	// cut says that the limit may have left some out.
	cut         bool
	current     library.Session
	collections []library.Collection
	// matched is the query, or its nearest spelling if that is what the rows match.
	matched    string
	historyOff bool
	err        error
}

// watch loads the wanted list, and again whenever any process changes the library.
func (p *Pane) watch() tea.Cmd {
	if !p.front {
		return nil
	}
	e, wanted, look := p.engine, p.wanted, typeset.CurrentLook()
	width, _ := p.briefRoom()
	return p.watching.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		e.Library().History.Watch(ctx, func() {
			list := load(ctx, e, wanted)
			if wanted.isBrief() && list.err == nil {
				list.brief, list.err = loadBrief(ctx, e.Library(), list.current, look, width)
			}
			send(list)
		})
		return nil
	})
}

func load(ctx context.Context, e *engine.Engine, wanted scope) listing {
	store := e.Library()
	list := listing{scope: wanted, loaded: true, matched: wanted.query}
	config, _ := e.Env().Load()
	list.historyOff = !config.History
	list.current, list.err = store.Sessions.Current(ctx)
	if list.err != nil {
		return list
	}
	list.collections, _ = store.Collections.List(ctx)
	var (
		pages    []library.Item
		hits     []library.Hit
		entries  []library.Entry
		sessions []library.Session
	)
	switch {
	case wanted.query != "":
		hits, list.err = e.FindInLibrary(ctx, library.Query{
			Text: wanted.query, Filter: wanted.libraryFilter(), Limit: wanted.limit, SnippetBytes: 200, Searches: true,
		})
	case wanted.isSearch():
		entries, list.err = store.History.List(ctx, wanted.libraryFilter(), wanted.limit)
	case wanted.collection != 0:
		pages, list.err = store.Collections.Pages(ctx, wanted.collection, wanted.limit)
	case wanted.view == collectionsView:
		for _, c := range list.collections {
			list.rows = append(list.rows, row{collection: c})
		}
	case wanted.session != 0, wanted.view == activityView:
		entries, list.err = store.History.Timeline(ctx, wanted.session, wanted.limit)
	case wanted.view == pinsView:
		entries, list.err = store.Pins.Ordered(ctx, wanted.limit)
		loadPlaces(ctx, store, entries)
	case wanted.view == sessionsView:
		sessions, list.err = store.Sessions.List(ctx, wanted.limit)
	}
	for _, session := range sessions {
		entries = append(entries, library.Entry{Session: session, At: session.ActiveAt})
	}
	for _, page := range pages {
		entries = append(entries, library.Entry{Item: page, At: page.StoredAt})
	}
	for _, hit := range hits {
		list.rows = append(list.rows, row{Hit: hit})
		list.matched = cmp.Or(hit.Respelled, wanted.query)
	}
	list.rows, list.cut = append(list.rows, rowsOf(entries)...), len(hits)+len(entries) >= wanted.limit
	return list
}

// loadPlaces lets the list tell several quotes of one page apart.
func loadPlaces(ctx context.Context, store library.Services, pins []library.Entry) {
	for i, pin := range pins {
		if pin.Item.Pinned == library.PinnedPassage {
			whole, _ := store.History.Item(ctx, pin.Item.ID)
			pins[i].Item.Place = whole.Place
		}
	}
}

// takeList shows a new listing, and keeps the selection on its row.
// At the top of a timeline it stays at the top, and so follows the agent.
func (p *Pane) takeList(list listing) tea.Cmd {
	selected, some := p.selected()
	following := p.cursor.Index == 0 && p.focus != onReader && selected.Item.ID != 0 && !p.list.isPins()
	if !list.sameList(p.list.scope) {
		p.cursor.Index = max(slices.IndexFunc(list.rows, func(r row) bool {
			return r.isSession() && r.Session.ID == p.list.session || r.isCollection() && r.collection.ID == p.list.collection
		}), 0)
	} else if at := slices.IndexFunc(list.rows, func(r row) bool { return r.id() == selected.id() }); some &&
		!following && at >= 0 {
		p.cursor.Index = at
	}
	if p.enterWanted && p.viewed.Agent && list.session != 0 && !list.sameList(p.list.scope) {
		p.cursor.Index = firstReceived(list.rows)
	}
	if p.toSelect != nil && slices.ContainsFunc(list.rows, p.toSelect) {
		p.cursor.Index, p.toSelect = slices.IndexFunc(list.rows, p.toSelect), nil
	}
	p.brief.take(list.brief)
	p.list = list
	p.cursor.Window(len(list.rows), p.visibleRows())
	if list.err != nil {
		return p.preview()
	}
	announce := p.setCurrent(list.current)
	if p.enterWanted {
		return tea.Batch(announce, p.enter())
	}
	if selected.Item.ID == 0 {
		p.shown = rowID{} // what is shown of a session or a collection may have changed
	}
	return tea.Batch(announce, p.preview())
}

func (p *Pane) selected() (row, bool) {
	if p.cursor.Index >= len(p.list.rows) {
		return row{}, false
	}
	return p.list.rows[p.cursor.Index], true
}

func (p *Pane) want(wanted scope) tea.Cmd {
	if wanted.sameList(p.wanted) {
		return nil
	}
	wanted.limit = firstRows
	if wanted.query != "" {
		wanted.limit = firstHits
	}
	p.wanted, p.enterWanted, p.toSelect = wanted, false, nil
	return p.watch()
}

// readBox searches for the box's text, unless that is an address to open.
func (p *Pane) readBox() tea.Cmd {
	p.typed = intent.Of(p.engine, p.box.Text())
	wanted := p.wanted
	wanted.query = p.typed.Text
	if p.typed.Opens() {
		wanted.query = ""
	}
	return p.want(wanted)
}

func (p *Pane) setQuery(query string) tea.Cmd {
	p.box.Set(query)
	return p.readBox()
}

func (p *Pane) clearBox() {
	p.box.Set("")
	p.typed = intent.Intent{}
}

func (p *Pane) turn(step int) tea.Cmd {
	return p.showView(view((int(p.wanted.view) + step + len(viewNames)) % len(viewNames)))
}

func (p *Pane) showView(to view) tea.Cmd {
	p.clearBox()
	p.filters.open, p.leaveBrief = false, nil
	p.setFocus(onList)
	return p.want(scope{view: to})
}

func (p *Pane) stepBack() tea.Cmd {
	switch {
	case p.box.Value() != "":
		return p.setQuery("")
	case p.wanted.isSearch():
		return p.filterBy(filter{})
	case p.focus == onBox:
		p.setFocus(onList)
	case p.wanted.session != 0, p.wanted.collection != 0:
		return p.want(scope{view: p.wanted.view})
	default:
		p.setFocus(onBox)
	}
	return nil
}

func (p *Pane) moved() tea.Cmd {
	if !p.list.cut || p.list.limit < p.wanted.limit || p.cursor.Index+p.visibleRows() < len(p.list.rows) {
		return p.preview()
	}
	p.wanted.limit *= 2
	return tea.Batch(p.preview(), p.watch())
}

// enter opens the selected row. Pressed ahead of the list that was asked for, it waits for that list.
func (p *Pane) enter() tea.Cmd {
	selected, some := p.selected()
	p.enterWanted = !p.list.loaded || !p.list.sameList(p.wanted)
	switch {
	case !p.enterWanted && p.list.isBrief():
		return p.editPart()
	case !p.enterWanted && !some && p.list.query != "" && p.list.err == nil:
		return pane.Send(pane.WordsFailedMsg{})
	case p.enterWanted || !some:
		return nil
	case selected.isSession():
		p.viewed = selected.Session
		p.setFocus(onList)
		return p.want(scope{view: sessionsView, session: selected.Session.ID})
	case selected.isCollection():
		p.setFocus(onList)
		return p.want(scope{view: collectionsView, collection: selected.collection.ID})
	case selected.searchedLibrary():
		p.setFocus(onList)
		return p.setQuery(selected.Item.Title)
	}
	p.setFocus(onReader)
	if p.holds(selected) {
		return p.recordOpening(selected)
	}
	return tea.Batch(p.open(selected), p.recordOpening(selected))
}

// recordOpening makes reading a match or a kept page a part of the session, as it is in Search.
// An entry of a timeline is there already.
func (p *Pane) recordOpening(r row) tea.Cmd {
	e, query := p.engine, p.list.matched
	if query == "" && !r.onlyKept() {
		return nil
	}
	return p.writes.Add(func() writequeue.Result {
		e.RecordOpening(context.Background(), query, r.Item.ID)
		return writequeue.Result{}
	})
}
