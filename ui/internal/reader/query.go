package reader

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/passages"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// query is what the user searched for before they opened the page, or a find that has no match.
// It matches words in any form and order, and with the model their meaning.
type query struct {
	text  string
	terms func(text string) []Range
	// ofFind says that it stands in for the find, and ends with it. Otherwise esc has nothing to clear.
	ofFind bool
	// ranking is nil once the answer has come.
	ranking *ranking
	answer
	// current is the passage last gone to, or -1.
	current int
	// jumping says that the view is to go to the best passage when the answer comes.
	jumping bool
}

// waiting reports whether the ranking is taking long enough to be noticed.
func (q *query) waiting() bool { return q.ranking != nil && q.ranking.slow }

// holdsView keeps a page from showing its top for a moment before it opens at a passage.
func (q *query) holdsView() bool { return q.jumping && !q.ofFind && !q.waiting() }

// onPassages reports whether n, the list and the highlights belong to the query, not to the find.
func (m *Model) onPassages() bool {
	return len(m.query.passages) > 0 && (!m.Finding() || m.query.ofFind && m.find.total() == 0)
}

func (m *Model) setQuery(next query) {
	if m.query.ranking != nil {
		m.query.ranking.cancel()
	}
	m.query = next
}

// ShowMatches goes to the passage that best matches a query and highlights its words; n then goes
// to the next best. Without a good match the view stays. Call it after Reset or Open.
func (m *Model) ShowMatches(text string) tea.Cmd {
	cmd := m.HighlightMatches(text)
	m.query.jumping = cmd != nil
	return cmd
}

// HighlightMatches is ShowMatches for a view that is already where it should be.
func (m *Model) HighlightMatches(text string) tea.Cmd {
	m.stopFind()
	return m.startQuery(text)
}

func (m *Model) startQuery(text string) tea.Cmd {
	if m.index == nil || text == "" {
		m.setQuery(query{})
		return nil
	}
	started, cmd := startRanking(m.ranker, text, m.doc().Document)
	m.setQuery(query{text: text, terms: passages.Highlighter(text), ranking: started, current: -1})
	return cmd
}

// StopRanking gives up on a query or a find whose passages have yet to come.
func (m *Model) StopRanking() {
	if m.query.ranking == nil {
		return
	}
	if m.query.ofFind {
		m.find.stop()
	}
	m.setQuery(query{})
}

func (m *Model) applyRanked(msg rankedMsg) tea.Cmd {
	q := &m.query
	relocateRanges(msg.text, m.doc().Text, msg.passages)
	jumping, offset := q.jumping, max(m.revealed.Start, m.Offset())
	q.answer, q.ranking, q.jumping = msg.answer, nil, false
	switch {
	case jumping && q.convincing:
		m.goToPassage(0)
	case !jumping && !q.ofFind:
		q.current = slices.IndexFunc(q.passages, func(r Range) bool { return r.Start <= offset && offset < r.End })
		if q.current > 0 && m.revealed != nowhere { // n goes on to the best of the others
			opened := q.passages[q.current]
			q.passages, q.current = slices.Insert(slices.Delete(q.passages, q.current, q.current+1), 0, opened), 0
		}
	}
	if q.ofFind && q.unsure {
		return pane.Send(pane.WordsFailedMsg{})
	}
	return nil
}

func (m *Model) goToPassage(i int) {
	m.query.current, m.revealed, m.link = i, nowhere, chosenLink{}
	m.goTo(nearTop(m.query.passages[i].Start))
}

func (m *Model) nextPassage(direction int) {
	count := len(m.query.passages)
	m.goToPassage((max(m.query.current+direction, -1) + count) % count)
}

// currentPassage is the one last gone to, unless a find's matches have taken over.
func (m *Model) currentPassage() (Range, bool) {
	if q := &m.query; m.onPassages() && q.current >= 0 {
		return q.passages[q.current], true
	}
	return Range{}, false
}

// firstTerm is the first of the query's words in the main piece of a passage that has been parsed, else its start.
func (m *Model) firstTerm(passage Range) position {
	pieces, nth := m.index.pieces, m.index.at(passage.Start)
	// The first may be only a label, such as Note.
	for i := nth + 1; i < len(pieces) && pieces[i].Offset < passage.End; i++ {
		if len(pieces[i].Text) > len(pieces[nth].Text) {
			nth = i
		}
	}
	p := pieces[nth]
	start := markdown.RuneStart(p.Text, p.PositionAt(passage.Start))
	for _, term := range m.query.terms(p.Text) {
		if term.Start >= start {
			return position{nth, term.Start}
		}
	}
	return position{nth, start}
}

// queryStatus shows while the ranking is slow, and then while the current passage is in view.
func (m *Model) queryStatus() string {
	q := &m.query
	asked := widgets.Clip(clean.Line(q.text), m.width/4)
	if q.waiting() {
		return m.withHints(theme.Muted.Render("Looking for the passage closest to "+asked), keys.cancel)
	}
	passage, ok := m.currentPassage()
	if !ok || len(m.frame.lines) == 0 || passage.End <= m.Offset() || passage.Start > m.frame.bottom() {
		return ""
	}
	several := len(q.passages) > 1
	pin, next := m.pinKey(), keys.nextMatch.Described("next").When(several)
	status := q.position() + theme.Muted.Render(" for "+asked+" · "+q.verdict)
	if !m.fits(status, pin, next) {
		status = q.position() + theme.Muted.Render(" · "+q.verdict)
	}
	return m.withHints(status, pin, next, keys.leave)
}

// closestStatus is that of a find whose passages stand in for matches.
func (m *Model) closestStatus() string {
	q := &m.query
	status := theme.Accent.Render("/") + widgets.Clip(clean.Line(q.text), m.width/5) + "  "
	next, several := keys.nextMatch.Described("next"), len(q.passages) > 1
	if q.current >= 0 {
		status, next = status+q.position(), next.When(several)
	} else {
		status += m.matchCount()
		next = next.Described("nearest")
	}
	verdict, pin := theme.Muted.Render(" · "+q.verdict), m.pinKey().When(q.current >= 0)
	if q.current >= 0 && !m.fits(status+verdict, pin, next) {
		status = q.position()
	}
	return m.withHints(status+verdict, pin, next, keys.clear)
}

func (q *query) position() string {
	return theme.Warn.Render(fmt.Sprintf("Passage %d of %d", q.current+1, len(q.passages)))
}
