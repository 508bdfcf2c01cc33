package reader

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/dustin/go-humanize/english"

	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
)

// selection is the mode in which pieces are selected, from the one where it began to the one that moves.
type selection struct {
	reading
	anchor, head int
	// narrowed says that it begins and ends at these sentences of those pieces, or rows of a table.
	narrowed             bool
	anchorPart, headPart typeset.Part
}

func (s *selection) bounds() (first, last int) { return min(s.anchor, s.head), max(s.anchor, s.head) }

func (s *selection) source(m *Model) Range {
	if s.narrowed {
		from, to := s.anchorPart.Source, s.headPart.Source
		return Range{Start: min(from.Start, to.Start), End: max(from.End, to.End)}
	}
	first, last := s.bounds()
	return Range{Start: m.index.pieces[first].Offset, End: m.index.pieces[last].End}
}

// startSelection selects what the user is looking at: a link or the marked passage, else the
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
	last := nth
	if m.link.chosen && m.frame.shows(m.link.position) {
		nth, last = m.link.nth, m.link.nth
	} else if marked, ok := m.marked(); ok {
		nth, last, _ = m.index.piecesOf(marked)
	}
	end := len(m.index.pieces) - 1
	m.selectPieces(min(nth, end), min(last, end))
}

func (m *Model) selectPieces(first, last int) {
	m.setMode(&selection{anchor: first, head: last})
	m.revealed, m.target = nowhere, m.currentPlace() // a stream must not carry the selection away
}

// keepSelectionMarked ends the selection, and leaves its passage to be pinned.
func (m *Model) keepSelectionMarked() {
	m.revealed, _ = m.marked()
	m.mode = reading{}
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

func (s *selection) keys(m *Model) []keymap.Binding {
	k := &keys
	return []keymap.Binding{
		m.pinKey(), k.pinNote, k.copy, k.ask, k.down.Described("next block"), k.up.Described("previous block"),
		k.extendDown, k.extendUp, k.nextSentence, k.previousSentence, k.nextCode, k.previousCode, k.right, k.left,
		k.edit, k.copyPlain, k.pipe, k.wrap, k.cancel,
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
	if s.narrowed && extend {
		s.moveSentence(m, step, true)
		return
	}
	s.narrowed = false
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
	where, _ = m.marked()
	return m.excerptOf(where), where, true
}

func (m *Model) excerptOf(where Range) string {
	return strings.TrimRight(m.doc().export(m.index.parsed.Excerpt(where)), "\n")
}

// dropStaleChoices ends what pointed at pieces that a new version of the text does not have.
func (m *Model) dropStaleChoices() {
	count := len(m.index.pieces)
	if s, ok := m.mode.(*selection); ok && max(s.anchor, s.head) >= count {
		m.mode = reading{}
	} else if ok && s.narrowed {
		s.narrowed = slices.Contains(m.partsOf(s.anchor), s.anchorPart) && slices.Contains(m.partsOf(s.head), s.headPart)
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
		return m.withHints(lines, keys.copy, m.pinKey(), right, keys.nextCode.Described("next"), keys.cancel,
			keys.edit.Described("edit"))
	}
	count, unit, smaller := last-first+1, "block", "sentence"
	if m.index.pieces[s.head].IsTable() {
		smaller = "row"
	}
	previous, next, move := keys.previousSentence, keys.nextSentence, keymap.Pair(keys.down, keys.up, "move")
	narrow := keymap.Key(previous.Label()+" "+next.Label(), smaller).When(next.Enabled())
	if s.narrowed {
		count, unit = s.countParts(m), smaller
		narrow, move = narrow.Described("move"), move.Described("block")
	}
	return m.withHints(theme.Selected.Render(english.Plural(count, unit, "")), m.pinKey(), narrow,
		keymap.Pair(keys.extendDown, keys.extendUp, "extend"), move, keys.copy,
		keys.ask.Described("ask"), keys.cancel, keys.pinNote)
}
