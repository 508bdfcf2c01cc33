package openpages

import (
	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/browser"
	"forage/ui/internal/widgets"
)

// splitWidth is the width from which two pages fit side by side.
const splitWidth = 140

// Resize sets the room that the window has within its pane.
func (w *Window) Resize(width, height int) { w.slot = widgets.Box{Width: width, Height: height} }

// Arrange is called after every message for the window of the pane in front, with that pane's area.
// It reports full when the window takes all of that area, and the root draws it in the pane's place.
func (w *Window) Arrange(reading bool, width, height int) (cmd tea.Cmd, full bool) {
	if reading && w.page.Loaded() && w.page.URL() != "" && !w.page.Page().Excerpt && !w.set.has(w.page) {
		w.set.adopt(w.page)
	}
	_, _, roomForAList := widgets.Split(width)
	w.frame, w.screenWidth, w.reading = w.slot, width, reading
	if !w.set.has(w.other) {
		w.other = nil
	}
	full = reading && (w.split() || w.set.zoomed || !roomForAList && w.page.Loaded())
	if full {
		w.frame = widgets.Box{Width: width, Height: height, Bare: !w.split()}
	}
	var cmds []tea.Cmd
	for i, page := range w.sides() {
		cmds = append(cmds, w.set.show(page, w.sideFrame(i)))
	}
	if reading {
		w.set.markSeen(w.page)
		cmds = append(cmds, w.set.memory.notePlace(w.page))
	}
	return tea.Batch(append(cmds, w.set.noteOpen())...), full
}

// Zoomed reports whether a page that is being read is to have the tab bar's row too.
func (s *Set) Zoomed() bool { return s.zoomed }

func (w *Window) split() bool { return w.other != nil && w.reading && w.screenWidth >= splitWidth }

// sides lists the pages in view, from the left.
func (w *Window) sides() []*browser.Browser {
	switch {
	case !w.split():
		return []*browser.Browser{w.page}
	case w.onRight:
		return []*browser.Browser{w.other, w.page}
	}
	return []*browser.Browser{w.page, w.other}
}

func (w *Window) sideFrame(side int) widgets.Box {
	frame := w.frame
	frame.Height = max(frame.Height-w.StripRows(), 0)
	if w.split() {
		frame.Width = (frame.Width + side) / 2
	}
	return frame
}

func (w *Window) View(focused bool) string {
	var views []string
	for _, page := range w.sides() {
		views = append(views, page.View(focused && page == w.page))
	}
	if len(views) == 2 {
		views[0] = widgets.Beside(views[0], views[1])
	}
	return w.strip(w.page) + views[0]
}

// mouse goes to the page under it. A click also focuses that page.
func (w *Window) mouse(msg tea.MouseMsg) tea.Cmd {
	if w.ClickStrip(msg) {
		return nil
	}
	msg.Y -= w.StripRows()
	page := w.sides()[0]
	if edge := w.sideFrame(0).Width; w.split() && msg.X >= edge {
		page, msg.X = w.sides()[1], msg.X-edge
	}
	if widgets.Clicked(msg) {
		w.Show(page)
	}
	cmd, _ := page.Update(msg)
	return cmd
}
