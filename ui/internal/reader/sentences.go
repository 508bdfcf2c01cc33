package reader

import (
	"slices"

	"forage/ui/internal/typeset"
)

func (m *Model) partsOf(nth int) []typeset.Part { return m.index.pieces[nth].Parts(m.index.parsed) }

func (m *Model) narrowed() bool {
	s, ok := m.mode.(*selection)
	return ok && s.narrowed
}

// nextSentence selects the next or the previous sentence. A selection of whole blocks, or the block that is marked,
// is first narrowed to one of its own.
func (m *Model) nextSentence(step int) {
	if !is[*selection](m.mode) {
		startSelection(m)
	}
	switch s, ok := m.mode.(*selection); {
	case !ok:
	case s.narrowed:
		s.moveSentence(m, step, false)
	default:
		s.narrow(m, step)
	}
}

// narrow keeps the sentence with the find's match, else the first or the last.
func (s *selection) narrow(m *Model, step int) {
	nth, last := s.bounds()
	if step < 0 {
		nth = last
	} else if p := m.index.pieces[nth]; nth < last && (p.IsLabel() || p.Term) {
		nth++
	}
	parts := m.partsOf(nth)
	part := parts[0]
	if step < 0 {
		part = parts[len(parts)-1]
	}
	for _, other := range parts {
		if m.find.found && m.find.match.nth == nth && other.At <= m.find.match.at {
			part = other
		}
	}
	s.narrowed, s.anchor, s.anchorPart, s.head, s.headPart = true, nth, part, nth, part
	s.showHead(m)
}

func (s *selection) moveSentence(m *Model, step int, extend bool) {
	parts := m.partsOf(s.head)
	switch i, nth := slices.Index(parts, s.headPart)+step, s.head+step; {
	case 0 <= i && i < len(parts):
		s.headPart = parts[i]
	case 0 <= nth && nth < len(m.index.pieces):
		parts = m.partsOf(nth)
		s.head, s.headPart = nth, parts[0]
		if step < 0 {
			s.headPart = parts[len(parts)-1]
		}
	}
	if !extend {
		s.anchor, s.anchorPart = s.head, s.headPart
	}
	s.showHead(m)
}

func (s *selection) showHead(m *Model) {
	start, end := position{s.head, s.headPart.At}, position{s.head, s.headPart.End - 1}
	if !m.frame.upToDate || !m.frame.shows(start) || !m.frame.shows(end) {
		m.goTo(viewTop{offset: m.index.pieces[s.head].Offset, at: start.at, lead: 25})
	}
}

// partsIn lists the selected sentences of the nth piece.
func (s *selection) partsIn(m *Model, nth int) []typeset.Part {
	whole := s.source(m)
	return slices.DeleteFunc(m.partsOf(nth), func(part typeset.Part) bool {
		return part.Source.Start < whole.Start || part.Source.End > whole.End
	})
}

func (s *selection) countParts(m *Model) (count int) {
	for nth, last := s.bounds(); nth <= last; nth++ {
		count += len(s.partsIn(m, nth))
	}
	return count
}

// highlightSentences shows where a narrowed selection begins and ends, which its bar cannot.
func (m *Model) highlightSentences(row typeset.Row, nth int) typeset.Row {
	s, ok := m.mode.(*selection)
	if !ok || !s.narrowed {
		return row
	}
	first, last := s.bounds()
	if nth < first || nth > last {
		return row
	}
	from, to := s.anchorPart, s.headPart
	if to.Source.Start < from.Source.Start {
		from, to = to, from
	}
	shown := Range{End: len(m.index.pieces[nth].Text)}
	if nth == first {
		shown.Start = from.At
	}
	if nth == last {
		shown.End = to.End
	}
	return restyle(row, []Range{shown}, m.look.Shade(reversed))
}
