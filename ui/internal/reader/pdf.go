package reader

import (
	"net/url"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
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

// pageBox is the mode in which the page of a PDF is typed.
type pageBox struct {
	reading
	box widgets.Input
}

func openPageBox(m *Model) tea.Cmd {
	if page, _ := m.Page(); page == 0 {
		return pane.Notice("Only a PDF has pages. Press %s to go to a heading.", keys.outline.Label())
	}
	b := &pageBox{box: widgets.NewInput("as printed, or #5 for the file's fifth")}
	b.box.Focus()
	m.setMode(b)
	return nil
}

func (*pageBox) typing() bool { return true }

func (*pageBox) keys(*Model) []keymap.Binding { return []keymap.Binding{keys.jump, keys.cancel} }

func (b *pageBox) status(m *Model) string {
	return m.withHints(theme.Bold.Render("Go to page ")+b.box.Render(max(min(m.width-12, 42), 8)), b.keys(m)...)
}

func (b *pageBox) press(m *Model, msg tea.KeyMsg) (tea.Cmd, Event) {
	switch submitted := pressed(msg, keys.jump); {
	case pressed(msg, keys.cancel), submitted && b.box.Text() == "":
		m.mode = reading{}
	case submitted:
		m.mode = reading{}
		return m.goToPage(b.box.Text()), nil
	default:
		b.box.Type(msg)
	}
	return nil, nil
}

// goToPage takes a page as it is printed and cited, or else by its place in the file.
func (m *Model) goToPage(typed string) tea.Cmd {
	name, inFile := strings.CutPrefix(typed, "#")
	fragments := []string{"label=" + url.QueryEscape(name), "page=" + url.QueryEscape(name)}
	if inFile {
		fragments = fragments[1:]
	}
	for _, fragment := range fragments {
		if offset, found := m.doc().Resolve(fragment); found {
			m.jumpTo(offset)
			return nil
		}
	}
	_, count := m.Page()
	return pane.Notice("The text has no page %s. Its last is %s.", clean.Line(name), m.doc().PrintedPage(count))
}

// ScrollTo puts a source offset at the top of the view.
func (m *Model) ScrollTo(offset int) tea.Cmd {
	m.goTo(viewTop{offset: max(offset, 0), at: estimated})
	return m.refresh()
}
