package openpages

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/widgets"
)

// BehindKey opens a link or a result without showing it.
var BehindKey = keymap.Command("pages.open_behind", "open in the background")

// ZoomKey gives the text that is being read all the room.
var ZoomKey = keymap.Action("pages.zoom", "z", "zoom", "z")

var (
	nextKey     = keymap.Action("pages.next", ".", "next open page", ".")
	previousKey = keymap.Action("pages.previous", ",", "previous open page", ",")
	closeKey    = keymap.Action("pages.close", "x", "close the page", "x")
	reopenKey   = keymap.Action("pages.reopen", "X", "reopen the last closed page", "X")
	sideKey     = keymap.Command("pages.side_by_side", "two pages side by side")
	oneKey      = keymap.Command("pages.one_page", "one page at a time")
	onlyKey     = keymap.Command("pages.close_others", "close the other pages")
)

// commonKeys is how many of a page's own keys are listed ahead of those for the open pages.
const commonKeys = 8

func (w *Window) Keys() []keymap.Binding {
	if w.page.Typing() {
		return w.page.Keys()
	}
	others, side, zoom := w.set.lastSeen(w.page) != nil, sideKey, ZoomKey
	if w.split() {
		side = side.Described("other side")
	}
	if w.set.zoomed {
		zoom = zoom.Described("zoom out")
	}
	// The footer has room for a few, so a key comes first only while it is relevant.
	first := []keymap.Binding{side.When(w.split()), zoom.When(w.set.zoomed), nextKey.Described("next page").When(others)}
	page := w.page.Keys()
	common := min(len(page), commonKeys)
	return slices.Concat(first, page[:common], []keymap.Binding{
		zoom.When(!w.set.zoomed), side.When(!w.split() && others), oneKey.When(w.split()), closeKey.When(w.set.has(w.page)),
		reopenKey.When(len(w.set.closed) > 0), previousKey.When(others), BehindKey.When(w.page.Loaded()),
		onlyKey.When(others),
	}, page[common:])
}

// EntryKeys lead into the window from a pane's list.
func (w *Window) EntryKeys() []keymap.Binding {
	return []keymap.Binding{
		nextKey.Described("open pages").When(len(w.set.open) > 0), reopenKey.When(len(w.set.closed) > 0),
	}
}

// Enter handles one of EntryKeys, and reports whether it was one. The pane then focuses the window.
func (w *Window) Enter(msg tea.KeyMsg) bool {
	switch {
	case keymap.Matches(msg, nextKey) && w.set.has(w.set.waiting):
		w.Show(w.set.waiting)
	case keymap.Matches(msg, nextKey, previousKey) && len(w.set.open) > 0:
		w.Resume()
	case keymap.Matches(msg, reopenKey) && len(w.set.closed) > 0:
		w.Show(w.set.reopen())
	default:
		return false
	}
	return true
}

func (w *Window) press(msg tea.KeyMsg) (cmd tea.Cmd, left bool) {
	switch {
	case w.page.Typing():
		return w.pressInPage(msg)
	case keymap.Matches(msg, nextKey):
		return w.step(1), false
	case keymap.Matches(msg, previousKey):
		return w.step(-1), false
	case keymap.Matches(msg, BehindKey):
		return w.openLinkBehind(), false
	case keymap.Matches(msg, closeKey):
		return w.close()
	case keymap.Matches(msg, onlyKey):
		return w.closeOthers(), false
	case keymap.Matches(msg, reopenKey):
		if len(w.set.closed) == 0 {
			return pane.Notice("No page has been closed."), false
		}
		w.Show(w.set.reopen())
	case keymap.Matches(msg, sideKey):
		return w.otherSide(), false
	case keymap.Matches(msg, oneKey):
		w.other = nil
	case keymap.Matches(msg, ZoomKey):
		w.set.zoomed = !w.set.zoomed
	default:
		return w.pressInPage(msg)
	}
	return nil, false
}

func (w *Window) pressInPage(msg tea.KeyMsg) (cmd tea.Cmd, left bool) {
	cmd, left = w.page.Update(msg)
	if left && w.page.Empty() { // its load was cancelled, or failed
		w.set.remove(w.page)
	}
	return cmd, left
}

func onlyPage() tea.Cmd {
	return pane.Notice("No other page is open. Each result or URL that you read stays open.")
}

func openedBehind() tea.Cmd {
	return pane.Notice("Opened in the background. Press %s to go to it.", nextKey.Label())
}

func (w *Window) step(by int) tea.Cmd {
	switch pages := w.set.open; {
	case len(pages) == 0, len(pages) == 1 && pages[0] == w.page:
		return onlyPage()
	case !w.set.has(w.page):
		w.Resume()
	default:
		w.Show(widgets.Cycle(pages, w.page, by))
	}
	return nil
}

func (w *Window) openLinkBehind() tea.Cmd {
	branch, cmd := w.page.Branch()
	if branch == nil {
		return pane.Notice("Choose a link first, then open it in the background.")
	}
	w.set.addAfter(branch, w.page)
	return tea.Batch(cmd, openedBehind())
}

func (w *Window) close() (cmd tea.Cmd, left bool) {
	page := w.page
	if !w.set.has(page) {
		return nil, true
	}
	title := widgets.Clip(page.Title(), 40)
	w.set.close(page)
	if !page.Empty() {
		cmd = pane.Notice("Closed “%s”. Press %s to reopen it.", title, reopenKey.Label())
	}
	if next := w.set.lastSeen(); w.Empty() && next != nil {
		w.Show(next)
	}
	return cmd, w.Empty()
}

func (w *Window) closeOthers() tea.Cmd {
	for _, page := range slices.Backward(w.set.Recent()) {
		if page != w.page {
			w.set.close(page)
		}
	}
	return pane.Notice("Closed the other pages. Press %s to reopen the latest.", reopenKey.Label())
}

func (w *Window) otherSide() tea.Cmd {
	other := w.set.lastSeen(w.page)
	switch {
	case w.screenWidth < splitWidth:
		return pane.Notice("Two pages need %d columns, and the window has %d. Press %s to step between them.", splitWidth,
			w.screenWidth, nextKey.Label())
	case !w.set.has(w.page):
		return pane.Notice("Only pages stand side by side. Press %s to go to one.", nextKey.Label())
	case w.other != nil:
		w.Show(w.other)
	case other == nil:
		return onlyPage()
	default:
		w.other, w.onRight = other, slices.Index(w.set.open, other) < slices.Index(w.set.open, w.page)
	}
	return nil
}
