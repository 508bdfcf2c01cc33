package reader

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/markdown"
	"forage/ui/internal/pane"
)

const maxHistory = 100

// visit is an entry of the history. Jumps within a page share its document.
type visit struct {
	doc   *markedContent
	place viewTop
	link  chosenLink
}

type markedContent struct {
	Content
	marks   [markKinds][]Range
	figures shownFigures
}

// Content returns the document in view, if there is one.
func (m *Model) Content() (Content, bool) {
	if m.index == nil {
		return Content{Document: &markdown.Document{}}, false
	}
	return *m.doc(), true
}

func (m *Model) doc() *Content { return &m.history[m.current].doc.Content }

// Reset shows a document from a source offset, and starts a new history.
func (m *Model) Reset(doc Content, offset int) tea.Cmd {
	m.history = nil
	m.setQuery(query{})
	return m.Open(doc, offset)
}

// Open shows a document from a source offset, as the next step of the history.
func (m *Model) Open(doc Content, offset int) tea.Cmd {
	m.queued = nil
	m.push(&markedContent{Content: doc}, offset)
	return m.refresh()
}

// Replace changes the document in view and keeps the place, even if text has come or gone before it.
// Text that only grows is read again from near its end.
func (m *Model) Replace(doc Content) tea.Cmd {
	if m.index == nil {
		following := m.following
		m.push(&markedContent{Content: doc}, 0)
		m.Follow(following)
		return m.refresh()
	}
	moved := m.relocateAll(doc.Text)
	*m.doc() = doc
	if moved || !m.index.readsLike(doc) {
		m.reindex()
	} else if m.index.setSource(doc.Document) {
		m.nearEndSent = false
		if m.frame.upToDate && m.frame.atEnd && m.target != (viewTop{}) && (!m.following || m.target != theEnd) {
			m.target = m.frame.top
		}
	}
	return m.refresh()
}

// Release frees what a hidden reader can do without. It keeps its place, its history and the rows in
// view, so it shows again at once; SetSize or a key then rebuilds the rest.
func (m *Model) Release() {
	// Up to this size the parsed text is kept too, which takes some ten times as much.
	const keptParsed = 128 << 10
	switch {
	case m.index == nil:
	case len(m.index.source.Text) > keptParsed && is[reading](m.mode):
		m.reindex()
	default:
		m.index.keepStyled(m.frame.lines)
	}
}

// reindex starts to read the document afresh. The frame stays until the new pieces reach the same place.
func (m *Model) reindex() {
	if !m.following || m.target != theEnd {
		m.target = m.currentPlace()
	}
	m.index, m.frame.upToDate, m.nearEndSent = newIndex(m.doc().Document), false, false
	m.piecesChanged(0)
}

func (m *Model) push(doc *markedContent, offset int) {
	if len(m.history) > 0 {
		m.savePlace()
		m.history = slices.Delete(m.history, m.current+1, len(m.history))
	}
	m.history = append(m.history, visit{doc: doc, place: viewTop{offset: max(offset, 0), at: estimated}})
	m.history = slices.Delete(m.history, 0, max(len(m.history)-maxHistory, 0))
	m.enter(len(m.history) - 1)
}

func (m *Model) savePlace() {
	m.history[m.current].place, m.history[m.current].link = m.currentPlace(), m.link
}

func (m *Model) enter(i int) {
	m.current = i
	entry := m.history[i]
	if m.index == nil || m.index.source.Text != entry.doc.Text || !m.index.readsLike(entry.doc.Content) {
		m.index, m.frame = newIndex(entry.doc.Document), frame{}
		m.setQuery(query{})
	}
	m.goTo(entry.place)
	m.mode, m.revealed, m.lastMark, m.wanted, m.following, m.nearEndSent = reading{}, nowhere, -1, nil, false, false
	// The link that was followed is not chosen again, but tab goes on from it.
	m.link = chosenLink{position: entry.link.position, visited: entry.link.chosen}
	m.stopFind()
	m.query.jumping = false
}

// stepHistory goes back or forward by one step.
func (m *Model) stepHistory(step int) (tea.Cmd, Event) {
	switch to := m.current + step; {
	case to < 0:
		return pane.Notice("This is the first page."), nil
	case to >= len(m.history):
		return pane.Notice("This is the last page."), nil
	}
	before := m.doc()
	m.savePlace()
	m.enter(m.current + step)
	if m.doc() != before {
		return nil, MovedEvent{}
	}
	return nil, nil
}

// PastHistory returns -1 for the back key on the first page of the history, 1 for the forward key on the last,
// and otherwise 0.
func (m *Model) PastHistory(msg tea.KeyMsg) int {
	switch {
	case !is[reading](m.mode) || m.link.typed != "":
	case pressed(msg, keys.back) && m.current == 0:
		return -1
	case pressed(msg, keys.forward) && m.current >= len(m.history)-1:
		return 1
	}
	return 0
}
