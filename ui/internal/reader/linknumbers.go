package reader

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
)

// numberedLink is a link in view.
type numberedLink struct {
	position
	number int
	// footnote says that its number is its label.
	footnote bool
	// x and y are the cell where it starts to show.
	x, y int
}

// numberLinks counts the links in view from 1, so the numbers stay short. Those of footnotes in view are skipped.
func (m *Model) numberLinks() (links []numberedLink) {
	seen, taken := map[position]bool{}, map[int]bool{}
	for y, l := range m.frame.lines {
		x := 0
		for _, span := range m.visible(l).row {
			if span.Link > 0 {
				link := l.piece.Links[span.Link-1]
				if at := (position{l.nth, link.At}); !seen[at] {
					seen[at], taken[link.Number] = true, true
					links = append(links, numberedLink{at, link.Number, link.Footnote, x, y})
				}
			}
			x += ansi.StringWidth(span.Text)
		}
	}
	last := 0
	for i := range links {
		if links[i].footnote {
			continue
		}
		for last++; taken[last]; {
			last++
		}
		links[i].number = last
	}
	return links
}

// drawNumbers puts the numbers of a line's links over the space before each, and over its first letters if need be.
func (m *Model) drawNumbers(row typeset.Row, y, margin int, links []numberedLink) typeset.Row {
	free := 0
	for _, link := range links {
		number := strconv.Itoa(link.number)
		if link.y != y || link.footnote || !strings.HasPrefix(number, m.link.typed) {
			continue
		}
		x := link.x + margin
		if x > 0 && strings.ContainsAny(ansi.Cut(row.String(), x-1, x), " (") {
			x--
		}
		x = max(min(x, m.width-m.gutter()+margin-len(number)), free)
		row = row.Overlay(x, typeset.Span{Text: number, Style: m.look.Highlight(theme.WarnColor, reversedLoud), At: -1})
		free = x + len(number)
	}
	return row
}

func (m *Model) toggleNumbers() tea.Cmd {
	if !m.link.showsNumbers && len(m.numberLinks()) == 0 {
		return pane.Notice("No link is in view. Press %s to go to the next one.", keys.nextLink.Label())
	}
	m.link = chosenLink{showsNumbers: !m.link.showsNumbers}
	return nil
}

// chooseNumber chooses the link in view with the number typed so far, or else that footnote.
// The view stays, since more digits may come.
func (m *Model) chooseNumber(typed string) {
	const longest = 6
	m.link = chosenLink{typed: typed[:min(len(typed), longest)], showsNumbers: true}
	number, err := strconv.Atoi(m.link.typed)
	if err != nil {
		return
	}
	links := m.numberLinks()
	if i := slices.IndexFunc(links, func(link numberedLink) bool { return link.number == number }); i >= 0 {
		m.link.position, m.link.chosen = links[i].position, true
		return
	}
	m.link.position, m.link.chosen = m.firstLink(m.frame.start(), 1, func(link typeset.Link) bool {
		return link.Footnote && link.Number == number
	})
}

func (f *frame) showsLink() bool {
	return slices.ContainsFunc(f.lines, func(l line) bool {
		return slices.ContainsFunc(l.row, func(s typeset.Span) bool { return s.Link > 0 })
	})
}
