package reader

import (
	"strconv"

	"forage/providers/markdown"

	tea "github.com/charmbracelet/bubbletea"
)

// Page returns the page of a PDF at the top of the view, and the number of pages so far. Both are 0 for any other text.
func (m *Model) Page() (current, count int) {
	if v, ok := m.mode.(*viewer); ok && v.page > 0 {
		return v.page, v.lastPage(m)
	}
	if len(m.frame.lines) == 0 || m.frame.lines[0].piece.Page == 0 {
		return 0, 0
	}
	current, doc := m.frame.lines[0].piece.Page, m.doc()
	if nth, shows := m.focusInView(); shows {
		current = m.index.pieces[nth].Page
	}
	_, count = markdown.PageMarkBefore(doc.Text, len(doc.Text))
	// A page on which no block starts has an anchor, but no mark.
	for count = max(count, current); ; count++ {
		if _, found := doc.Anchors["page="+strconv.Itoa(count+1)]; !found {
			return current, count
		}
	}
}

// ScrollTo puts a source offset at the top of the view.
func (m *Model) ScrollTo(offset int) tea.Cmd {
	m.goTo(viewTop{offset: max(offset, 0), at: estimated})
	return m.refresh()
}
