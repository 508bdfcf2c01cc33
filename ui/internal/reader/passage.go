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
	switch focused := m.focused(); {
	case m.link.chosen && m.frame.shows(m.link.position):
		nth = m.link.nth
	case m.find.found && m.frame.shows(m.find.match.position):
		nth = m.find.match.nth
	case len(focused) > 0:
		if at := m.index.at(focused[0].Start); m.frame.first() <= at && at <= m.frame.last() {
			nth = at
		}
	}
	nth = min(nth, len(m.index.pieces)-1)
	m.selectPieces(nth, nth)
}

func (m *Model) selectPieces(first, last int) {
	m.mode, m.passage, m.link, m.revealed = selecting, passage{first, last}, chosenLink{}, -1
	m.target = m.currentPlace() // a stream must not carry the selection away
}

func (m *Model) selectedPieces() []*piece {
	first, last := m.passage.bounds()
	return m.index.pieces[first : last+1]
}

func (m *Model) selectedRange() Range {
	pieces := m.selectedPieces()
	return Range{Start: pieces[0].Offset, End: pieces[len(pieces)-1].End}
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
	m.showPieces(head, head)
}

// showPieces scrolls to some pieces, unless they are in view from start to end.
func (m *Model) showPieces(first, last int) {
	end := position{last, len(strings.TrimRight(m.index.pieces[last].Text, "\n")) - 1}
	if !m.frame.upToDate || !m.frame.shows(position{first, 0}) || !m.frame.shows(end) {
		m.goTo(m.nearTop(m.index.pieces[first].Offset))
	}
}

// Selection gives the selected passage: its Markdown, as it would be copied, and where it is in the document.
func (m *Model) Selection() (markdown string, where Range, ok bool) {
	if m.mode != selecting {
		return "", Range{}, false
	}
	where = m.selectedRange()
	return strings.TrimRight(m.doc().export(m.index.parsed.Text[where.Start:where.End]), "\n"), where, true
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
	f.found = f.found && f.match.nth < count && slices.Contains(f.matches(m.index.pieces[f.match.nth]), Range{Start: f.match.at, End: f.match.end})
}

func (m *Model) passageStatus() string {
	first, last := m.passage.bounds()
	right := keys.right.When(m.frame.overflows())
	if code, ok := m.selectedCode(); ok {
		lines := theme.Selected.Render("Code, " + counted(strings.Count(code, "\n")+1, "line"))
		return m.withHints(lines, keys.copy, right, keys.nextCode.Described("next"), keys.pipe.Described("pipe"), keys.edit.Described("edit"), keys.pin, keys.cancel)
	}
	return m.withHints(theme.Selected.Render(counted(last-first+1, "block")), pair(keys.down, keys.up, "move"), pair(keys.extendDown, keys.extendUp, "extend"),
		keys.pin, keys.ask.Described("ask"), keys.copy, keys.copyPlain.Described("as text"), keys.pipe.Described("pipe"), keys.cancel, keys.pinNote, keys.edit)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
