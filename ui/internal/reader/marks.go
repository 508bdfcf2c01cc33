package reader

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/markdown"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
)

// Range is the bytes from Start up to End of a document's Markdown.
type Range = markdown.Range

// MarkKind says why passages have a bar beside them. Where two kinds meet, the first shows.
type MarkKind int

const (
	Pinned MarkKind = iota
	// Received is what an agent was given.
	Received
	markKinds
)

// SetMarks replaces the marks of one kind in the document in view. They stay with it in the history.
func (m *Model) SetMarks(kind MarkKind, ranges []Range) {
	if m.index != nil {
		m.history[m.current].doc.marks[kind] = slices.Clone(ranges)
	}
}

func (m *Model) marks() []Range { return slices.Concat(m.history[m.current].doc.marks[:]...) }

// nextMark goes to the first mark after the one last gone to or the top of the view, and round to the start.
func (m *Model) nextMark() tea.Cmd {
	marks := m.marks()
	if len(marks) == 0 {
		return pane.Notice("No passage of this page is pinned.")
	}
	slices.SortFunc(marks, func(a, b Range) int { return a.Start - b.Start })
	from := m.Offset()
	if m.lastMark >= from && len(m.frame.lines) > 0 && m.lastMark <= m.frame.bottom() {
		from = m.lastMark
	}
	next := slices.IndexFunc(marks, func(r Range) bool { return r.Start > from })
	m.lastMark = marks[max(next, 0)].Start
	m.link = chosenLink{}
	m.goTo(nearTop(m.lastMark))
	return nil
}

// gutters returns what stands left of each line in view: the marked passage's bar, else a mark's, else a space.
func (m *Model) gutters(marked Range) []string {
	gutters := make([]string, len(m.frame.lines))
	if m.gutter() == 0 {
		return gutters
	}
	marks := m.history[m.current].doc.marks
	bars := []struct {
		lines []bool
		bar   string
	}{
		{m.frame.linesIn(marked), theme.Accent.Render("▌")}, {m.frame.linesIn(marks[Pinned]...), theme.Warn.Render("┃")},
		{m.frame.linesIn(marks[Received]...), theme.Link.Render("┆")},
	}
	for i := range gutters {
		gutters[i] = " "
		for _, kind := range bars {
			if kind.lines[i] {
				gutters[i] = kind.bar
				break
			}
		}
	}
	// A table's rule has a bar only between two rows that have it.
	for i, l := range m.frame.lines[:max(len(gutters)-1, 0)] {
		if l.piece.IsTable() && !l.gap && l.row.Start() < 0 && m.frame.lines[i+1].piece == l.piece &&
			gutters[i] != gutters[i+1] {
			gutters[i] = " "
		}
	}
	return gutters
}

// linesIn reports, for each line in view, whether it shows a part of any of some ranges.
func (f *frame) linesIn(ranges ...Range) []bool {
	in := make([]bool, len(f.lines))
	var source Range
	for i, l := range f.lines {
		source = l.source(source)
		in[i] = slices.ContainsFunc(ranges, func(r Range) bool { return r.Start < source.End && source.Start < r.End })
	}
	return in
}

// source estimates the Markdown that a line shows. A gap is the empty range at the start of its
// piece, which only a range that goes on across it overlaps. Any other line without words goes with the one above.
func (l line) source(above Range) Range {
	switch start := l.row.Start(); {
	case l.gap:
		return Range{Start: l.piece.Offset, End: l.piece.Offset}
	case start >= 0:
		return Range{Start: l.piece.OffsetAt(start), End: l.piece.OffsetAt(l.row.End()-1) + 1}
	case above.End > l.piece.Offset:
		return above
	}
	return Range{Start: l.piece.Offset, End: l.piece.Offset + 1}
}
