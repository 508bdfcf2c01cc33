// Package openpages keeps the pages that are open, whichever pane opened them. Each pane that
// shows pages looks at them through a Window.
package openpages

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/providers"
	"forage/ui/internal/browser"
	"forage/ui/internal/pane"
	"forage/ui/internal/widgets"
	"forage/ui/internal/writequeue"
)

const (
	// maxOpen bounds memory use: beyond it, the least recently seen page closes.
	maxOpen   = 100
	maxClosed = 10
	// maxLaidOut is how many pages keep their layout, which takes far more memory than their text.
	maxLaidOut = 6
)

// Set is the open pages, each a browser with its own place and history.
type Set struct {
	web *browser.Web
	// open is in the order of opening; seen has the same pages, the last seen first.
	open, seen []*browser.Browser
	// closed has the last closed first.
	closed  []*browser.Browser
	windows []*Window
	memory  *memory
	// laidOut is the pages that have been shown and not released since.
	laidOut []*browser.Browser
	// waiting is the first page opened from a list in the background, until it is seen.
	waiting *browser.Browser
	zoomed  bool
	// restoring reads a session's pages, and started says that it has been asked to once.
	restoring pane.Task
	started   bool
}

// New returns a set with no page. Places are saved through writes.
func New(web *browser.Web, writes *writequeue.Queue) *Set {
	s := &Set{web: web, memory: &memory{
		engine: web.Engine, writes: writes,
		unsaved: map[string]library.Bookmark{}, places: map[string]browser.Bookmark{},
	}}
	web.Places = s.memory.find
	return s
}

// Web is the loader of pages that have no other.
func (s *Set) Web() *browser.Web { return s.web }

// Recent lists the open pages, the last seen first.
func (s *Set) Recent() []*browser.Browser { return slices.Clone(s.seen) }

// Update takes every message but keys and the mouse.
func (s *Set) Update(msg tea.Msg) tea.Cmd {
	switch msg.(type) {
	case saveMsg:
		return s.memory.save()
	case pane.SessionMsg:
		if !s.started {
			return s.restore(false)
		}
	}
	if reply, _ := s.restoring.Receive(msg); reply != nil {
		return s.takeRestored(reply.(RestoredMsg))
	}
	var cmds []tea.Cmd
	for _, page := range s.all() {
		cmd, _ := page.Update(msg)
		cmds = append(cmds, cmd)
	}
	return tea.Batch(append(cmds, s.noteOpen())...)
}

// all is every browser that may be waiting for a message: the open, the closed and the previewed.
func (s *Set) all() []*browser.Browser {
	all := slices.Concat(s.open, s.closed)
	for _, w := range s.windows {
		if !slices.Contains(all, w.page) {
			all = append(all, w.page)
		}
	}
	return all
}

// Save writes at once what would be written in a moment.
func (s *Set) Save() tea.Cmd { return s.memory.save() }

// Close saves what is left to save. The caller drains the writes.
func (s *Set) Close() { s.memory.save() }

func (s *Set) noteOpen() tea.Cmd { return s.memory.noteOpen(addresses(s.open, s.lastSeen())) }

// show lays a page out, and frees the layout of one that has been out of sight for long.
func (s *Set) show(page *browser.Browser, frame widgets.Box) tea.Cmd {
	s.laidOut = slices.DeleteFunc(s.laidOut, func(other *browser.Browser) bool { return other == page })
	s.laidOut = append(s.laidOut, page)
	if len(s.laidOut) > maxLaidOut {
		s.laidOut[0].Release()
		s.laidOut = slices.Delete(s.laidOut, 0, 1)
	}
	return page.Show(frame)
}

func (s *Set) has(page *browser.Browser) bool { return slices.Contains(s.open, page) }

// find returns the open page that is at an address and is what that loader would give, or nil.
func (s *Set) find(address string, loader browser.Loader) *browser.Browser {
	for _, page := range s.seen {
		fromWeb := page.Loaded() && page.Page().Item == 0 && !page.Page().Excerpt
		if (page.Loader() == loader || loader == s.web && fromWeb) && isAt(page, address) {
			return page
		}
	}
	return nil
}

func isAt(page *browser.Browser, address string) bool {
	wanted, doc := providers.URLKey(address), page.Page().Content
	return address != "" && (providers.URLKey(page.URL()) == wanted || doc != nil && providers.URLKey(doc.URL) == wanted)
}

// add opens a page. Until it is seen it counts as the one seen second last, so that the switcher offers it first.
func (s *Set) add(page *browser.Browser) {
	page.Release() // until it is shown
	s.open, s.seen = append(s.open, page), slices.Insert(s.seen, min(len(s.seen), 1), page)
	if len(s.seen) > maxOpen {
		s.close(s.seen[maxOpen])
	}
}

// addAfter opens a page as the next after another.
func (s *Set) addAfter(page, before *browser.Browser) {
	s.add(page)
	if at := slices.Index(s.open, before); at >= 0 {
		s.open = slices.Insert(s.open[:len(s.open)-1], at+1, page)
	}
}

// adopt opens a page that was only previewed. It replaces an open copy that has no history,
// unless it was reached by a link: going back would then leave neither.
func (s *Set) adopt(page *browser.Browser) {
	at := slices.IndexFunc(s.open, func(other *browser.Browser) bool {
		return isAt(other, page.URL()) && !page.Branched() && !other.Branched() && !other.Page().Excerpt
	})
	if at < 0 {
		s.add(page)
		return
	}
	s.remove(s.open[at])
	s.add(page)
	s.open = slices.Insert(s.open[:len(s.open)-1], at, page)
}

func (s *Set) markSeen(page *browser.Browser) {
	if page == s.waiting {
		s.waiting = nil
	}
	if at := slices.Index(s.seen, page); at > 0 {
		s.seen = slices.Insert(slices.Delete(s.seen, at, at+1), 0, page)
	}
}

// lastSeen is the open page that was seen last, other than those given, or nil.
func (s *Set) lastSeen(but ...*browser.Browser) *browser.Browser {
	for _, page := range s.seen {
		if !slices.Contains(but, page) {
			return page
		}
	}
	return nil
}

// close removes a page, and keeps it for reopening if it has a text.
func (s *Set) close(page *browser.Browser) {
	s.remove(page)
	if !page.Empty() {
		s.closed = slices.Insert(s.closed[:min(len(s.closed), maxClosed-1)], 0, page)
	}
}

func (s *Set) remove(page *browser.Browser) {
	page.Cancel()
	is := func(other *browser.Browser) bool { return other == page }
	s.open, s.seen = slices.DeleteFunc(s.open, is), slices.DeleteFunc(s.seen, is)
	for _, w := range s.windows {
		w.forget(page)
	}
}

// reopen opens the page that was closed last. There must be one.
func (s *Set) reopen() *browser.Browser {
	page := s.closed[0]
	s.closed = s.closed[1:]
	s.add(page)
	return page
}
