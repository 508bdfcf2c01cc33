package reader

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/theme"
)

// passage is a selection of whole pieces, from the one where it began to the one that moves.
type passage struct{ anchor, head int }

func (p passage) bounds() (first, last int) { return min(p.anchor, p.head), max(p.anchor, p.head) }

// startPassage selects what the user is looking at: a link, a match or a marked block, else the
// first block that starts in view.
func (m *Model) startPassage() {
	if len(m.frame.lines) == 0 || len(m.index.pieces) == 0 {
		return
	}
	nth := m.frame.first()
	for _, l := range m.frame.lines {
		if l.row.Start() == 0 {
			nth = l.nth
			break
		}
	}
	switch revealed := m.index.at(m.revealed); {
	case m.link.chosen && m.frame.shows(m.link.position):
		nth = m.link.nth
	case m.find.found && m.frame.shows(m.find.match):
		nth = m.find.match.nth
	case m.revealed >= 0 && m.frame.first() <= revealed && revealed <= m.frame.end().nth:
		nth = revealed
	}
	nth = min(nth, len(m.index.pieces)-1)
	m.mode, m.passage, m.link, m.revealed = selecting, passage{nth, nth}, chosenLink{}, -1
	m.target = m.currentPlace() // a stream must not carry the selection away
}

// pressInPassage reports whether the key was one for selecting.
func (m *Model) pressInPassage(msg tea.KeyMsg) bool {
	switch {
	case pressed(msg, keys.cancel), pressed(msg, keys.selectPassage):
		m.mode = reading
	case pressed(msg, keys.down):
		m.moveHead(1, false)
	case pressed(msg, keys.up):
		m.moveHead(-1, false)
	case pressed(msg, keys.extendDown):
		m.moveHead(1, true)
	case pressed(msg, keys.extendUp):
		m.moveHead(-1, true)
	default:
		return false
	}
	return true
}

func (m *Model) moveHead(step int, extend bool) {
	head := max(min(m.passage.head+step, len(m.index.pieces)-1), 0)
	if m.passage.head = head; !extend {
		m.passage.anchor = head
	}
	p := m.index.pieces[head]
	if end := (position{head, len(p.Text) - 1}); !m.frame.shows(position{head, 0}) || !m.frame.shows(end) {
		m.goTo(place{offset: p.Offset, down: -m.height / 3})
	}
}

// Range is the bytes from Start up to End of a document's Markdown.
type Range struct{ Start, End int }

// Selection gives the selected passage: its Markdown, as it would be copied, and where it is in the document.
func (m *Model) Selection() (markdown string, where Range, ok bool) {
	if m.mode != selecting {
		return "", Range{}, false
	}
	first, last := m.passage.bounds()
	where = Range{m.index.pieces[first].Offset, m.index.pieces[last].End}
	return strings.TrimRight(m.doc().export(m.index.parsed[where.Start:where.End]), "\n"), where, true
}

// ClearSelection ends the selection, for a host that has acted on it.
func (m *Model) ClearSelection() {
	if m.mode == selecting {
		m.mode = reading
	}
}

// dropStaleChoices ends what pointed at pieces that a new version of the text does not have.
func (m *Model) dropStaleChoices() {
	count := len(m.index.pieces)
	if _, last := m.passage.bounds(); m.mode == selecting && last >= count {
		m.mode = reading
	}
	if _, found := m.chosen(); m.link.chosen && !found {
		m.link = chosenLink{}
	}
	f := &m.find
	f.found = f.found && f.match.nth < count && slices.Contains(f.matches(m.index.pieces[f.match.nth]), f.match.at)
}

func (m *Model) passageStatus() string {
	first, last := m.passage.bounds()
	count := "1 block"
	if last > first {
		count = fmt.Sprintf("%d blocks", last-first+1)
	}
	return theme.Selected.Render(count) + hints(keys.move, keys.extend, keys.pin, keys.pinNote, keys.copy, keys.cancel)
}
