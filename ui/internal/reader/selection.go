package reader

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/dustin/go-humanize/english"

	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
)

// selection is the mode in which whole pieces are selected, from the one where it began to the one that moves.
type selection struct {
	reading
	anchor, head int
}

func (s *selection) bounds() (first, last int) { return min(s.anchor, s.head), max(s.anchor, s.head) }

// startSelection selects what the user is looking at: a link, a match or a marked block, else the
// first block that starts in view.
func startSelection(m *Model) {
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
	m.setMode(&selection{anchor: first, head: last})
	m.revealed, m.target = -1, m.currentPlace() // a stream must not carry the selection away
}

// selectedPieces is empty without a selection.
func (m *Model) selectedPieces() []*piece {
	s, ok := m.mode.(*selection)
	if !ok {
		return nil
	}
	first, last := s.bounds()
	return m.index.pieces[first : last+1]
}

func (m *Model) selectedRange() Range {
	pieces := m.selectedPieces()
	return Range{Start: pieces[0].Offset, End: pieces[len(pieces)-1].End}
}

func (*selection) keys(*Model) []keymap.Binding {
	k := &keys
	return []keymap.Binding{
		k.copy, k.copyPlain, k.pin, k.pinNote, k.ask, k.pipe, k.edit, k.down.Described("next block"),
		k.up.Described("previous block"),
		k.extendDown, k.extendUp, k.nextCode, k.previousCode, k.right, k.left, k.wrap, k.cancel,
	}
}

func (s *selection) press(m *Model, msg tea.KeyMsg) (cmd tea.Cmd, _ Event) {
	switch {
	case msg.Paste:
	case pressed(msg, keys.cancel), pressed(msg, keys.selectPassage):
		m.mode = reading{}
	case pressed(msg, keys.down):
		s.moveHead(m, 1, false)
	case pressed(msg, keys.up):
		s.moveHead(m, -1, false)
	case pressed(msg, keys.extendDown):
		s.moveHead(m, 1, true)
	case pressed(msg, keys.extendUp):
		s.moveHead(m, -1, true)
	default:
		if !s.scrolls(m, msg) {
			cmd, _ = s.acts(m, msg)
		}
	}
	return cmd, nil
}

func (s *selection) moveHead(m *Model, step int, extend bool) {
	s.head = max(min(s.head+step, len(m.index.pieces)-1), 0)
	if !extend {
		s.anchor = s.head
	}
	m.showPieces(s.head, s.head)
}

// showPieces scrolls to some pieces, unless they are in view from start to end.
func (m *Model) showPieces(first, last int) {
	end := position{last, len(strings.TrimRight(m.index.pieces[last].Text, "\n")) - 1}
	if !m.frame.upToDate || !m.frame.shows(position{first, 0}) || !m.frame.shows(end) {
		m.goTo(nearTop(m.index.pieces[first].Offset))
	}
}

// Selection returns the selected passage: its Markdown, as it would be copied, and where it is in the document.
func (m *Model) Selection() (text string, where Range, ok bool) {
	if !is[*selection](m.mode) {
		return "", Range{}, false
	}
	where = m.selectedRange()
	return strings.TrimRight(m.doc().export(m.index.parsed.Text[where.Start:where.End]), "\n"), where, true
}

// dropStaleChoices ends what pointed at pieces that a new version of the text does not have.
func (m *Model) dropStaleChoices() {
	count := len(m.index.pieces)
	if s, ok := m.mode.(*selection); ok && max(s.anchor, s.head) >= count {
		m.mode = reading{}
	}
	if _, found := m.chosen(); m.link.chosen && !found {
		m.link = chosenLink{}
	}
	f := &m.find
	f.found = f.found && f.match.nth < count &&
		slices.Contains(f.matches(m.index.pieces[f.match.nth]), Range{Start: f.match.at, End: f.match.end})
}

func (s *selection) status(m *Model) string {
	first, last := s.bounds()
	right := keys.right.When(m.frame.overflows())
	if code, ok := m.selectedCode(); ok {
		lines := theme.Selected.Render("Code, " + english.Plural(strings.Count(code, "\n")+1, "line", ""))
		return m.withHints(lines, keys.copy, right, keys.nextCode.Described("next"), keys.pipe.Described("pipe"),
			keys.edit.Described("edit"), keys.pin, keys.cancel)
	}
	return m.withHints(theme.Selected.Render(english.Plural(last-first+1, "block", "")), pair(keys.down, keys.up, "move"),
		pair(keys.extendDown, keys.extendUp, "extend"),
		keys.pin, keys.ask.Described("ask"), keys.copy, keys.copyPlain.Described("as text"), keys.pipe.Described("pipe"),
		keys.cancel, keys.pinNote, keys.edit)
}
