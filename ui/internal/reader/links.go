package reader

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
)

// chosenLink is the link that enter follows, known by where its label starts.
type chosenLink struct {
	position
	chosen bool
	// visited is a link that was followed and come back from.
	visited bool
	// typed is the number being typed, which may be no link's.
	typed string
	// showsNumbers says that the links in view are numbered.
	showsNumbers bool
}

func (m *Model) chosen() (typeset.Link, bool) {
	if m.link.chosen && m.link.nth < len(m.index.pieces) {
		for _, link := range m.index.pieces[m.link.nth].Links {
			if link.At == m.link.at {
				return link, true
			}
		}
	}
	return typeset.Link{}, false
}

// ChosenLink returns the target that enter would follow. A web address is absolute.
func (m *Model) ChosenLink() (target string, ok bool) {
	link, ok := m.chosen()
	if !ok {
		return "", false
	}
	return m.doc().resolve(link.Target), true
}

// firstLink returns the first acceptable link met in going once round the document from a position,
// or backwards from just before it.
func (m *Model) firstLink(from position, direction int, accept func(typeset.Link) bool) (position, bool) {
	count := len(m.index.pieces)
	for step := 0; count > 0 && step <= count; step++ {
		nth := (from.nth + step*direction + 2*count) % count
		links := m.index.pieces[nth].Links
		for i := range links {
			if direction < 0 {
				i = len(links) - 1 - i
			}
			if ahead := (links[i].At >= from.at) == (direction > 0); (step > 0 || ahead) && accept(links[i]) {
				return position{nth, links[i].At}, true
			}
		}
	}
	return position{}, false
}

// nextLink steps from the chosen link or the current match if that is in view, else from the view's edge.
func (m *Model) nextLink(direction int) tea.Cmd {
	from := m.frame.start()
	switch {
	case m.link.chosen && !m.frame.upToDate, (m.link.chosen || m.link.visited) && m.frame.shows(m.link.position):
		from = position{m.link.nth, m.link.at + max(direction, 0)}
	case m.find.found && m.frame.shows(m.find.match.position):
		from = m.find.match.position
		for _, link := range m.index.pieces[from.nth].Links {
			if link.At <= from.at && from.at < link.End {
				from.at = link.At
			}
		}
	case direction < 0:
		from = m.frame.end()
	}
	next, found := m.firstLink(from, direction, func(typeset.Link) bool { return true })
	if !found {
		return pane.Notice("This page has no links.")
	}
	m.link = chosenLink{position: next, chosen: true}
	link, _ := m.chosen()
	m.scrollIntoView(stretch{next, link.End})
	return nil
}

func (m *Model) followChosen() (tea.Cmd, Event) {
	link, found := m.chosen()
	switch {
	case !found && m.link.showsNumbers:
		m.link = chosenLink{}
		return nil, nil
	case !found:
		return pane.Notice("Choose a link first: press %s, or %s for their numbers.", keys.nextLink.Label(),
			keys.linkNumbers.How()), nil
	}
	m.link.typed, m.link.showsNumbers = "", false
	return m.follow(link)
}

func (m *Model) follow(link typeset.Link) (tea.Cmd, Event) {
	if link.Figure && m.gallery != nil {
		return m.toggleFigure(link), nil
	}
	target := m.doc().resolve(link.Target)
	fragment, inside := m.doc().fragmentOf(target)
	if !inside {
		return nil, FollowEvent{URL: target}
	}
	offset, found := m.doc().Resolve(fragment)
	if !found {
		return pane.Notice("The text of this page has no #%s. Press %s to see it in the browser.", fragment,
			keys.browse.Label()), nil
	}
	m.jumpTo(offset)
	return nil, nil
}

// jumpTo goes to an offset of the page, as a step of the history.
func (m *Model) jumpTo(offset int) {
	m.push(m.history[m.current].doc, offset)
	m.revealed = blockAt(offset) // near the end of a page the target cannot come to the top
}

func (m *Model) linkStatus() string {
	link, found := m.chosen()
	if !found && m.link.typed == "" {
		return m.withHints(theme.Selected.Render("Type a link's number"), keys.follow, keys.clear)
	} else if !found {
		return m.withHints(theme.Bad.Render("No link "+m.link.typed), keys.clear)
	}
	number, target := "", clean.Line(m.doc().describe(link.Target))
	if m.link.typed != "" {
		number = "[" + m.link.typed + "] "
	} else if link.Footnote {
		number = fmt.Sprintf("[%d] ", link.Number)
	}
	follow := keys.follow
	if m.isShown(link) {
		follow = follow.Described("hide")
	} else if link.Figure && m.gallery != nil {
		follow = follow.Described("show")
	}
	return m.withHints(theme.Accent.Render(number)+theme.Link.Render(elide(target, max(m.width-len(number), 60))),
		follow, keys.copy, keys.browse, keys.view.Described("enlarge").When(link.Figure && m.gallery != nil))
}

// elide cuts an address in the middle: its host and its end say the most.
func elide(address string, width int) string {
	over := ansi.StringWidth(address) - width
	if over <= 0 {
		return address
	}
	return ansi.Truncate(address, width/2, "") + ansi.TruncateLeft(address, width/2+over+1, "…")
}

// click follows the link under the pointer, if there is one.
func (m *Model) click(x, y int) (tea.Cmd, Event) {
	if y < 0 || y >= len(m.frame.lines) || m.Typing() {
		return nil, nil
	}
	l := m.visible(m.frame.lines[y])
	span := l.row.SpanAt(x)
	if span.Link == 0 {
		return nil, nil
	}
	link := l.piece.Links[span.Link-1]
	m.mode, m.link = reading{}, chosenLink{position: position{l.nth, link.At}, chosen: true}
	return m.follow(link)
}
