package openpages

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/browser"
	"forage/ui/internal/widgets"
)

// Host is a pane that shows pages.
type Host interface {
	// Window returns the pane's window, and whether that has the focus.
	Window() (w *Window, reading bool)
}

// Window is a pane's view of the open pages: one of them, two side by side, or a preview that is not open.
type Window struct {
	set *Set
	// page has the focus. It is never nil, but may be empty.
	page *browser.Browser
	// other is the page beside it, or nil, and onRight says which side page is on.
	other   *browser.Browser
	onRight bool

	// slot is the room that the pane gives, and frame the room in use.
	slot, frame widgets.Box
	screenWidth int
	reading     bool
	// firstTab is how far the strip has scrolled.
	firstTab int
}

func (s *Set) NewWindow() *Window {
	w := &Window{set: s, page: browser.New(s.web, nil)}
	s.windows = append(s.windows, w)
	return w
}

// Page is the browser that has the focus.
func (w *Window) Page() *browser.Browser { return w.page }

// Open shows a page, which then stays open. One that is open already is shown as it was left,
// unless the destination names a place in it. Without a loader, the page comes from the web.
func (w *Window) Open(to browser.Destination, loader browser.Loader) tea.Cmd {
	page, cmd := w.set.load(to, loader)
	before := w.page
	w.Show(page)
	if before != page && before.Failure() != nil && before.Address() == "" && !before.Branched() {
		w.set.remove(before) // or each mistyped address would stay open
	}
	return cmd
}

// OpenBehind opens a page without showing it.
func (w *Window) OpenBehind(to browser.Destination) tea.Cmd {
	page, cmd := w.set.load(to, nil)
	if !w.set.has(w.set.waiting) {
		w.set.waiting = page
	}
	return tea.Batch(cmd, openedBehind())
}

func (s *Set) load(to browser.Destination, loader browser.Loader) (*browser.Browser, tea.Cmd) {
	fresh := browser.New(s.web, loader)
	elsewhere := to.Passage != "" || to.Offset > 0 || strings.Contains(to.URL, "#")
	switch open := s.find(to.URL, fresh.Loader()); {
	case open == nil:
	case !elsewhere && open.Failure() == nil && slices.Equal(open.Providers, to.Providers):
		open.Seek(to.Query)
		return open, nil
	case !open.Branched():
		return open, open.Load(to)
	}
	s.add(fresh)
	return fresh, fresh.Load(to)
}

// Preview shows a text without opening it. If it is a page, reading it opens it.
func (w *Window) Preview(to browser.Destination, loader browser.Loader) tea.Cmd {
	w.Show(browser.New(w.set.web, loader))
	return w.page.Load(to)
}

// ShowOpen shows the open page at an address, and reports whether there is one that has been fetched.
func (w *Window) ShowOpen(address string) bool {
	page := w.set.find(address, w.set.web)
	if page == nil || !page.Loaded() && !page.Loading() {
		return false
	}
	w.Show(page)
	return true
}

// IsAt reports whether the page in the window is the one at an address.
func (w *Window) IsAt(address string) bool { return isAt(w.page, address) }

// Show focuses a page.
func (w *Window) Show(page *browser.Browser) {
	before := w.page
	switch page {
	case before:
	case w.other:
		w.page, w.other, w.onRight = page, before, !w.onRight
	default:
		w.page = page
		if !w.set.has(before) { // a preview is dropped
			before.Cancel()
		}
	}
}

// ShowNeighbour shows the page that was opened just before (-1) or after (1) this one,
// and reports whether there is one.
func (w *Window) ShowNeighbour(step int) bool {
	at := slices.Index(w.set.open, w.page)
	if step == 0 || at < 0 || at+step < 0 || at+step >= len(w.set.open) {
		return false
	}
	w.Show(w.set.open[at+step])
	return true
}

func (w *Window) CanResume() bool { return len(w.set.open) > 0 }

// Resume shows the open page that was seen last, and reports whether there is one.
func (w *Window) Resume() bool {
	page := w.set.lastSeen()
	if page != nil {
		w.Show(page)
	}
	return page != nil
}

// BacksOut reports whether a key goes back from the first page of the history, and so out of the window.
func (w *Window) BacksOut(msg tea.KeyMsg) bool {
	return !w.Typing() && w.page.Reader().PastHistory(msg) < 0
}

// forget stops showing a page that has closed.
func (w *Window) forget(page *browser.Browser) {
	switch {
	case page == w.other:
		w.other = nil
	case page == w.page && w.other != nil:
		w.page, w.other = w.other, nil
	case page == w.page:
		w.page = browser.New(w.set.web, nil)
	}
}

// Update takes the keys and the mouse. It reports left when the user has stepped out of the window.
func (w *Window) Update(msg tea.Msg) (cmd tea.Cmd, left bool) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return w.press(msg)
	case tea.MouseMsg:
		return w.mouse(msg), false
	}
	return nil, false
}

func (w *Window) Typing() bool { return w.page.Typing() }

func (w *Window) Status() string { return w.page.Status() }

// Busy reports whether a page in the window is loading.
func (w *Window) Busy() bool { return w.page.Busy() || w.other != nil && w.other.Busy() }

func (w *Window) Empty() bool { return w.page.Empty() }
