package reader

import (
	"maps"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
)

// scrollSideways moves the code and tables in view that are wider than it by one step. Each keeps its own position.
func (m *Model) scrollSideways(direction int) {
	steps := map[int]int{}
	for _, l := range m.frame.lines {
		if block := l.piece.Block(); l.overflow != nil {
			last := l.overflow.LastStep()
			steps[block] = max(steps[block], min(min(m.index.sideways[block], last)+direction, last))
		}
	}
	maps.Copy(m.index.sideways, steps)
}

func (f *frame) overflows() bool {
	return slices.ContainsFunc(f.lines, func(l line) bool { return l.overflow != nil })
}

// revealSideways scrolls the row that holds the match or link last gone to, until that shows.
func (m *Model) revealSideways() {
	if m.wanted == nil || !m.frame.upToDate {
		return
	}
	for _, l := range m.frame.lines {
		if block := l.piece.Block(); l.overflow != nil && l.nth == m.wanted.nth && l.row.Contains(m.wanted.at) {
			m.index.sideways[block] = l.overflow.StepShowing(l.row, m.wanted.at, m.wanted.end, m.index.sideways[block])
		}
	}
	m.wanted = nil
}

// visible is a line as far as it shows.
func (m *Model) visible(l line) line {
	if l.overflow != nil && l.row.Figure() == 0 {
		l.row = l.overflow.Crop(l.row, m.index.sideways[l.piece.Block()])
	}
	return l
}

func (m *Model) toggleWrap() tea.Cmd {
	m.goTo(m.currentPlace())
	m.wrapsWide = !m.wrapsWide
	if m.wrapsWide {
		return pane.Notice("Wide code now wraps, and wide tables are lists.")
	}
	return pane.Notice("Wide code and tables now scroll sideways, with %s and %s.", keys.left.Label(), keys.right.Label())
}
