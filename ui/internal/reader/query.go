package reader

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/passages"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

const (
	maxPassages = 30
	// A passage that scores under this share of the best is not worth a key press.
	minShareOfBest = 0.3
	// The view moves by itself only to a passage that holds this share of the query, or is no guess.
	minCoverage = 0.4
)

// query is what the user searched for before they opened the page. Unlike a find it matches words
// in any form and order, and esc has nothing to clear.
type query struct {
	text  string
	terms func(text string) []Range
	// passages is best first, and current is -1 until one has been gone to.
	passages []Range
	current  int
	// jumping says that the view waits for the ranking, to open at its best passage.
	jumping bool
}

type rankedMsg struct {
	reader   *Model
	doc      *markedContent
	query    string
	text     string
	passages []Range
	// convincing says that the first passage is more than a guess.
	convincing bool
}

func (q *query) active() bool { return len(q.passages) > 0 }

// ShowMatches goes to the passage that best matches a query and highlights its words; n then goes
// to the next best. Without a good match the view stays. Call it after Reset or Open.
func (m *Model) ShowMatches(text string) tea.Cmd {
	cmd := m.HighlightMatches(text)
	m.query.jumping = cmd != nil
	return cmd
}

// HighlightMatches is ShowMatches for a view that is already where it should be.
func (m *Model) HighlightMatches(text string) tea.Cmd {
	m.query = (query{})
	if m.index == nil || text == "" {
		return nil
	}
	m.query = query{text: text, terms: passages.Highlighter(text), current: -1}
	doc := m.history[m.current].doc
	msg, document := rankedMsg{reader: m, doc: doc, query: text, text: doc.Text}, doc.Document
	return func() tea.Msg {
		ranking := passages.Rank(text, document)
		for _, hit := range ranking.Hits[:min(len(ranking.Hits), maxPassages)] {
			if hit.Score >= minShareOfBest*ranking.Hits[0].Score {
				msg.passages = append(msg.passages, hit.Range)
			}
		}
		msg.convincing = len(msg.passages) > 0 && (!ranking.Weak || ranking.Hits[0].Coverage >= minCoverage)
		return msg
	}
}

func (m *Model) applyRanked(msg rankedMsg) {
	q := &m.query
	if msg.doc != m.history[m.current].doc || msg.query != q.text {
		return
	}
	relocateRanges(msg.text, msg.doc.Text, msg.passages)
	jumping, offset := q.jumping, max(m.revealed, m.Offset())
	q.passages, q.jumping = msg.passages, false
	switch {
	case !jumping:
		q.current = slices.IndexFunc(q.passages, func(r Range) bool { return r.Start <= offset && offset < r.End })
	case msg.convincing:
		m.goToPassage(0)
	}
}

func (m *Model) goToPassage(i int) {
	m.query.current, m.revealed, m.link = i, -1, chosenLink{}
	m.goTo(m.nearTop(m.query.passages[i].Start))
}

func (m *Model) nextPassage(direction int) {
	count := len(m.query.passages)
	m.goToPassage((max(m.query.current+direction, -1) + count) % count)
}

// currentPassage is the one last gone to, unless a find has taken over.
func (m *Model) currentPassage() (Range, bool) {
	if q := &m.query; q.active() && q.current >= 0 && !m.Finding() {
		return q.passages[q.current], true
	}
	return Range{}, false
}

// firstTerm is the first of the query's words in a passage that has been parsed, else its start.
func (m *Model) firstTerm(passage Range) position {
	nth := m.index.at(passage.Start)
	p := m.index.pieces[nth]
	start := markdown.RuneStart(p.Text, p.PositionAt(passage.Start))
	for _, term := range m.query.terms(p.Text) {
		if term.Start >= start {
			return position{nth, term.Start}
		}
	}
	return position{nth, start}
}

// queryStatus shows while the current passage is in view.
func (m *Model) queryStatus() string {
	passage, ok := m.currentPassage()
	if !ok || len(m.frame.lines) == 0 || passage.End <= m.Offset() || passage.Start > m.frame.bottom() {
		return ""
	}
	q := &m.query
	status := theme.Warn.Render(fmt.Sprintf("Passage %d of %d", q.current+1, len(q.passages))) +
		theme.Muted.Render(" for "+widgets.Clip(clean.Line(q.text), m.width/4))
	several := len(q.passages) > 1
	return m.withHints(status, keys.nextMatch.Described("next").When(several),
		keys.listMatches.Described("list").When(several), keys.top, keys.leave)
}
