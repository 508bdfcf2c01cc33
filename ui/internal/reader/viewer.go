package reader

import (
	"fmt"
	"image"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/pictures"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// widestView is in cells. In half blocks, that is enough for small print.
const widestView = 800

// viewer is the mode in which one picture covers the text: a page of a PDF, or a figure.
type viewer struct {
	address string
	// page is 0 for a figure.
	page, pages int
	// zoom is how many times the width of the view is doubled.
	zoom int
	// corner is the cell of the picture at the top left of the view.
	corner image.Point
}

func openViewer(m *Model) tea.Cmd {
	v := &viewer{}
	figure, isFigure := m.chosenFigure()
	page, pages := m.Page()
	switch {
	case isFigure:
		v.address = figure
	case page > 0 && m.gallery != nil && m.doc().hasAddress():
		v.address, _, _ = strings.Cut(m.doc().URL, "#")
		v.page, v.pages = page, pages
	default:
		return pane.Notice("This shows a page of a PDF, or a figure that you have chosen with %s.", keys.nextLink.Label())
	}
	m.setMode(v)
	return m.gallery.Retry()
}

func (v *viewer) request(m *Model) pictures.Request {
	address, width := v.address, max(min(m.width<<v.zoom, widestView), 1)
	if v.page > 0 {
		address += fmt.Sprintf("#page=%d", v.page)
	}
	return m.request(address, image.Pt(width, 2*width))
}

func (v *viewer) picture(m *Model) pictures.Picture { return m.gallery.Get(v.request(m)) }

// lastPage may be past the text's, which lacks the pages that are still being read or have no words.
func (v *viewer) lastPage(m *Model) int { return max(v.pages, v.picture(m).Pages) }

// within is the nearest corner that keeps the view on the picture.
func (v *viewer) within(m *Model, corner image.Point) image.Point {
	if picture := v.picture(m); !picture.Loading() {
		corner = image.Pt(min(corner.X, picture.Width-m.width), min(corner.Y, len(picture.Lines)-m.height))
	}
	return image.Pt(max(corner.X, 0), max(corner.Y, 0))
}

// move reports whether the view moved.
func (v *viewer) move(m *Model, x, y int) bool {
	from := v.within(m, v.corner)
	v.corner = v.within(m, from.Add(image.Pt(x, y)))
	return v.corner != from
}

func (v *viewer) turn(m *Model, step int) {
	v.pages = v.lastPage(m)
	if to := v.page + step; v.page > 0 && to >= 1 && to <= v.pages {
		v.page, v.corner.Y = to, 0
	}
}

// zoomBy keeps the middle of the view where it is. A picture that did not fill its room has no more to show.
func (v *viewer) zoomBy(m *Model, step int) {
	half := image.Pt(m.width/2, m.height/2)
	middle, before := v.within(m, v.corner).Add(half), v.request(m).Room.X
	picture := v.picture(m)
	if v.zoom+step < 0 || step > 0 && (before == widestView || !picture.Loading() && picture.Width < before-1) {
		return
	}
	v.zoom += step
	v.corner = middle.Mul(v.request(m).Room.X).Div(before).Sub(half)
}

func (*viewer) typing() bool { return false }

func (v *viewer) keys(*Model) []keymap.Binding {
	k, paged := &keys, v.page > 0
	return keymap.Enabled([]keymap.Binding{
		k.leave, k.forward.Described("turn the page").When(paged), k.back.Described("turn back").When(paged),
		k.zoomIn, k.zoomOut, k.browse, k.follow.Described("this page's text").When(paged),
		k.down, k.up, k.right, k.left, k.pageDown, k.pageUp, k.halfDown, k.halfUp, k.top, k.bottom,
	})
}

func (v *viewer) status(m *Model) string {
	what := "Picture"
	if v.page > 0 {
		what = "Page " + m.doc().PrintedPage(v.page)
	}
	return m.withHints(theme.Selected.Render(what), keys.leave,
		keymap.Pair(keys.back, keys.forward, "page").When(v.page > 0),
		keymap.Pair(keys.zoomIn, keys.zoomOut, "zoom"), keymap.Pair(keys.left, keys.right, "sideways").When(v.zoom > 0),
		keymap.Pair(keys.down, keys.up, "scroll"), keys.browse)
}

func (v *viewer) press(m *Model, msg tea.KeyMsg) (tea.Cmd, Event) {
	switch {
	case msg.Paste || v.scrolls(m, msg):
	case pressed(msg, keys.leave), pressed(msg, keys.view):
		m.mode = reading{}
	case pressed(msg, keys.follow):
		m.mode = reading{}
		if offset, found := m.doc().Resolve(fmt.Sprintf("page=%d", v.page)); found {
			m.goTo(viewTop{offset: offset, at: estimated})
		}
	case pressed(msg, keys.forward):
		v.turn(m, 1)
	case pressed(msg, keys.back):
		v.turn(m, -1)
	case pressed(msg, keys.zoomIn):
		v.zoomBy(m, 1)
	case pressed(msg, keys.zoomOut):
		v.zoomBy(m, -1)
	case pressed(msg, keys.browse):
		return m.browsePicture(v.request(m).URL), nil
	}
	return nil, nil
}

func (v *viewer) scrolls(m *Model, msg tea.KeyMsg) bool {
	switch {
	case pressed(msg, keys.down):
		v.move(m, 0, 2)
	case pressed(msg, keys.up):
		v.move(m, 0, -2)
	case pressed(msg, keys.pageDown):
		if !v.move(m, 0, max(m.height-2, 1)) {
			v.turn(m, 1)
		}
	case pressed(msg, keys.pageUp):
		if !v.move(m, 0, -max(m.height-2, 1)) {
			v.turn(m, -1)
		}
	case pressed(msg, keys.halfDown):
		v.move(m, 0, m.height/2)
	case pressed(msg, keys.halfUp):
		v.move(m, 0, -m.height/2)
	case pressed(msg, keys.top):
		v.corner.Y = 0
	case pressed(msg, keys.bottom):
		v.corner.Y = v.request(m).Room.Y
	case pressed(msg, keys.left):
		v.move(m, -m.width/3, 0)
	case pressed(msg, keys.right):
		v.move(m, m.width/3, 0)
	default:
		return false
	}
	return true
}

func (v *viewer) mouse(m *Model, msg tea.MouseMsg) (tea.Cmd, Event) {
	step := wheel(msg).Mul(wheelRows)
	v.move(m, 2*step.X, step.Y)
	return nil, nil
}

func (v *viewer) lines(m *Model) (lines []string) {
	picture := v.picture(m)
	switch {
	case picture.Loading():
		return []string{theme.Muted.Render(" Loading the picture…")}
	case picture.Err != nil:
		failure := widgets.Message{
			Title: "There is no picture to show", Body: clean.Line(picture.Err.Error()), Failed: true,
			Next: []keymap.Binding{keys.browse.When(isWeb(v.address)), keys.leave},
		}
		return strings.Split(failure.Render(m.width, m.height), "\n")
	}
	corner := v.within(m, v.corner)
	for _, line := range picture.Lines[corner.Y:min(corner.Y+m.height, len(picture.Lines))] {
		lines = append(lines, ansi.Cut(line, corner.X, corner.X+m.width))
	}
	return lines
}
