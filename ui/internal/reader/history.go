package reader

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
)

const maxHistory = 100

// visit is an entry of the history. Jumps within a page share its document.
type visit struct {
	doc   *Document
	place place
	link  chosenLink
}

// Document gives the document in view, if there is one.
func (m *Model) Document() (Document, bool) {
	if m.index == nil {
		return Document{}, false
	}
	return *m.doc(), true
}

func (m *Model) doc() *Document { return m.history[m.current].doc }

// Reset shows a document from a source offset, and starts a new history.
func (m *Model) Reset(doc Document, offset int) tea.Cmd {
	m.history = nil
	return m.Open(doc, offset)
}

// Open shows a document from a source offset, as the next step of the history.
func (m *Model) Open(doc Document, offset int) tea.Cmd {
	m.push(&doc, offset)
	return m.refresh()
}

// Replace changes the document in view and keeps the position. Only the text from the first
// difference on is read again.
func (m *Model) Replace(doc Document) tea.Cmd {
	if m.index == nil {
		following := m.following
		m.push(&doc, 0)
		m.Follow(following)
		return m.refresh()
	}
	*m.doc() = doc
	if m.index.verbatim != doc.Verbatim {
		m.savePlace()
		m.enter(m.current)
	} else if m.index.setSource(doc.Markdown) {
		m.nearEndSent = false
		if m.frame.upToDate && m.frame.atEnd && m.target != (place{}) && (!m.following || m.target != theEnd) {
			m.target = m.frame.top
		}
	}
	return m.refresh()
}

func (m *Model) push(doc *Document, offset int) {
	if len(m.history) > 0 {
		m.savePlace()
		m.history = m.history[:m.current+1]
	}
	m.history = append(m.history, visit{doc: doc, place: place{offset: max(offset, 0), at: estimated}})
	m.history = slices.Delete(m.history, 0, max(len(m.history)-maxHistory, 0))
	m.enter(len(m.history) - 1)
}

func (m *Model) savePlace() {
	m.history[m.current].place, m.history[m.current].link = m.currentPlace(), m.link
}

func (m *Model) enter(i int) {
	m.current = i
	entry := m.history[i]
	if m.index == nil || m.index.source != entry.doc.Markdown || m.index.verbatim != entry.doc.Verbatim {
		m.index, m.frame = newIndex(*entry.doc), frame{}
	}
	m.target, m.mode, m.revealed, m.following, m.nearEndSent = entry.place, reading, -1, false, false
	// The link that was followed is not chosen again, but tab goes on from it.
	m.link = chosenLink{position: entry.link.position, visited: entry.link.chosen}
	m.find.stop()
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
	if m.enter(m.current + step); m.doc() != before {
		return nil, MovedEvent{}
	}
	return nil, nil
}
