package openpages

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/ui/internal/browser"
	"forage/ui/internal/pane"
)

// RestoredMsg says that a session's pages are open again.
type RestoredMsg struct {
	Left library.OpenPages
	// Switched says that they took the place of another session's.
	Switched bool
}

// UseSession puts the open pages away with their session, and brings those of another.
// With history off no page could come back, so they all stay.
func (s *Set) UseSession(id int64) tea.Cmd {
	m := s.memory
	switch {
	case id == m.session:
		return nil
	case !s.started || s.restoring.Running() && m.session == 0:
		m.session = id
		return s.restore(false)
	case m.session == 0 && len(s.open) > 0, !m.historyIsOn(): // the first pages have just made the session
		m.session = id
		return nil
	}
	switched, saved := m.session != 0, tea.Batch(s.noteOpen(), m.save())
	for _, page := range s.Recent() {
		s.remove(page)
	}
	s.closed, s.laidOut, s.waiting = nil, nil, nil
	m.session, m.open, m.saved, m.latest = id, library.OpenPages{}, nil, library.Bookmark{}
	return tea.Batch(saved, s.restore(switched))
}

func (s *Set) restore(switched bool) tea.Cmd {
	s.started = true
	m, session := s.memory, s.memory.session
	return s.restoring.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		restored := RestoredMsg{Switched: switched}
		if m.historyIsOn() {
			// The Library pane says why, if it cannot be read.
			restored.Left, _ = m.engine.Library().Bookmarks.LeftOpen(ctx, session)
		}
		return restored
	})
}

// takeRestored puts a session's pages before any opened meanwhile. None is fetched until it is shown.
func (s *Set) takeRestored(restored RestoredMsg) tea.Cmd {
	left, m, untouched := restored.Left, s.memory, len(s.open) == 0
	var pages []*browser.Browser
	for i, item := range left.Pages {
		at := slices.IndexFunc(s.open, func(page *browser.Browser) bool { return isAt(page, item.URL) })
		if at >= 0 {
			pages, s.open = append(pages, s.open[at]), slices.Delete(s.open, at, at+1)
			continue
		}
		if len(s.seen) == maxOpen {
			continue
		}
		page := browser.New(s.web, nil)
		page.Defer(browser.Destination{URL: item.URL, Title: item.Title})
		pages, s.seen = append(pages, page), append(s.seen, page)
		if i == left.Shown && untouched {
			s.markSeen(page)
		}
	}
	s.open = append(pages, s.open...)
	m.session, m.saved = cmp.Or(m.session, left.Session), append(m.saved, left.Pages...)
	if untouched { // there is nothing to save
		m.open = addresses(s.open, s.lastSeen())
	}
	return tea.Batch(s.noteOpen(), pane.Send(restored))
}
