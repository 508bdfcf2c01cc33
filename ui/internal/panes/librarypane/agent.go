package librarypane

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"forage/engine/library"
	"forage/providers/clean"
	"forage/ui/internal/widgets"
)

// OpenLatest has the pane, once it is in front, show a session's timeline and open what was read last in it.
func (p *Pane) OpenLatest(session library.Session) {
	p.viewed, p.wanted, p.enterWanted = session, scope{view: sessionsView, session: session.ID, limit: firstRows}, true
	p.setFocus(onList)
}

// firstReceived skips the pages that a search read without quoting them.
func firstReceived(rows []row) int {
	return max(slices.IndexFunc(rows, func(r row) bool { return r.Received == nil || len(r.Received) > 0 }), 0)
}

// sessionTitle is a session's name, with an agent's own name for it and its folder.
func (p *Pane) sessionTitle(session library.Session) string {
	return clean.Line(widgets.Joined(session.Name, p.engine.SessionLabel(session)))
}

// receivedInShort is for an entry's row. It is empty unless it is known what an agent got.
func (r row) receivedInShort() string {
	switch {
	case r.Received == nil:
		return ""
	case len(r.Received) == 0:
		return "not quoted"
	}
	return "got " + humanize.IBytes(uint64(r.Received.Bytes()))
}

// receivedNote says what an agent got of a page of that size. It is empty if that was all of it, or is not known.
func (r row) receivedNote(size int) string {
	got := r.Received.Bytes()
	switch {
	case r.Received == nil, got >= size:
		return ""
	case got == 0:
		return r.Session.Name + " received none of this page's text."
	case r.Find != "":
		return fmt.Sprintf("%s received only what is marked ┆: %s of %s.", r.Session.Name, humanize.IBytes(uint64(got)),
			humanize.IBytes(uint64(size)))
	}
	return fmt.Sprintf("%s received only bytes %d-%d of %d, marked ┆.", r.Session.Name, r.Received[0].Start,
		r.Received[len(r.Received)-1].End, size)
}
