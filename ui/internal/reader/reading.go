package reader

import (
	"fmt"
	"image"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// reading is the mode in which the text scrolls and links are followed.
type reading struct{}

func (reading) typing() bool { return false }

func (reading) keys(m *Model) []keymap.Binding {
	k := &keys
	// A key comes early, where the footer shows it, only while it has something to act on.
	wide, code, linked := m.frame.overflows(), m.frame.showsCode(), m.frame.showsLink()
	page, _ := m.Page()
	figure, paged := m.gallery != nil && m.frame.showsFigure(), m.gallery != nil && page > 0
	picturesKey := k.pictures
	if figure && m.showsAll() {
		picturesKey = picturesKey.Described("hide pictures")
	}
	return slices.DeleteFunc([]keymap.Binding{
		k.right.When(wide), m.pinKey(), k.goToPage.When(page > 0), k.find, k.outline, k.nextLink.When(linked),
		picturesKey.When(figure), k.view.When(paged), k.linkNumbers.When(linked), k.nextCode.When(code), k.selectPassage,
		k.copy, k.leave, k.ask, k.browse, k.save, k.pinNote, k.nextSentence, k.previousSentence, k.edit,
		k.nextLink.When(!linked), k.previousLink, k.linkNumbers.When(!linked), k.number, k.follow, k.back, k.forward,
		k.nextMatch, k.previousMatch,
		k.down, k.up, k.pageDown, k.pageUp, k.halfDown, k.halfUp, k.top, k.bottom, k.right.When(!wide), k.left,
		k.nextHeading, k.previousHeading, k.nextCode.When(!code), k.previousCode,
		k.pictures.When(m.gallery != nil && !figure), k.view.When(m.gallery != nil && !paged),
		k.pinPage, k.nextMark, k.listMatches, k.copyAll, k.copyPlain, k.pipe, k.wrap,
	}, func(b keymap.Binding) bool { return !b.Works() })
}

func (reading) lines(m *Model) []string {
	if m.frame.upToDate && len(m.frame.lines) == 0 && !m.following {
		return []string{theme.Muted.Render(" There is no text to show.")}
	}
	return m.textLines()
}

func (reading) status(m *Model) string {
	const slowToParse = 256 << 10
	switch {
	case m.command != nil:
		return m.withHints("Running "+m.command.label(m.width), keys.cancel)
	case m.link.chosen || m.link.showsNumbers:
		return m.linkStatus()
	case m.find.needle != "":
		return m.findStatus()
	}
	if x := m.index; !m.frame.upToDate && !x.whole && len(x.pieces) > 0 {
		if done := x.pieces[len(x.pieces)-1].End; done > slowToParse {
			return theme.Muted.Render(fmt.Sprintf("Laying out the page… %d%%", done*100/len(x.parsed.Text)))
		}
	}
	return m.queryStatus()
}

const wheelRows = 3

// wheel is the direction in which the wheel turned, or zero.
func wheel(msg tea.MouseMsg) image.Point {
	direction := 1
	if msg.Button == tea.MouseButtonWheelUp || msg.Button == tea.MouseButtonWheelLeft {
		direction = -1
	}
	switch {
	case !tea.MouseEvent(msg).IsWheel():
		return image.Point{}
	case msg.Shift || msg.Button == tea.MouseButtonWheelLeft || msg.Button == tea.MouseButtonWheelRight:
		return image.Pt(direction, 0)
	}
	return image.Pt(0, direction)
}

func (reading) mouse(m *Model, msg tea.MouseMsg) (tea.Cmd, Event) {
	switch step := wheel(msg); {
	case widgets.Clicked(msg):
		return m.click(msg.X-m.gutter(), msg.Y)
	case step.X != 0:
		m.scrollSideways(step.X)
	case step.Y != 0:
		m.scroll(step.Y * wheelRows)
		m.link = chosenLink{}
	}
	return nil, nil
}

func (r reading) press(m *Model, msg tea.KeyMsg) (tea.Cmd, Event) {
	if m.link.chosen && msg.Type != tea.KeyBackspace && !pressed(msg, keys.number) {
		m.link.typed = "" // the next digit starts another number
	}
	if msg.Paste || r.scrolls(m, msg) {
		return nil, nil
	}
	if cmd, handled := r.acts(m, msg); handled {
		return cmd, nil
	}
	return r.navigates(m, msg)
}

func (reading) scrolls(m *Model, msg tea.KeyMsg) bool {
	half := max(m.height/2, 1)
	switch {
	case pressed(msg, keys.down):
		m.scroll(1)
	case pressed(msg, keys.up):
		m.scroll(-1)
	case pressed(msg, keys.pageDown):
		m.scroll(max(m.height-1-m.headerAtBottom(), 1))
	case pressed(msg, keys.pageUp):
		m.scroll(-max(m.height-1-m.frame.held, 1))
	case pressed(msg, keys.halfDown):
		m.scroll(half)
	case pressed(msg, keys.halfUp):
		m.scroll(-half)
	case pressed(msg, keys.top):
		m.goTo(viewTop{})
	case pressed(msg, keys.bottom):
		m.goTo(theEnd)
	case pressed(msg, keys.left):
		m.scrollSideways(-1)
	case pressed(msg, keys.right):
		m.scrollSideways(1)
	case pressed(msg, keys.nextHeading):
		m.nextHeading(1)
	case pressed(msg, keys.previousHeading):
		m.nextHeading(-1)
	default:
		return false
	}
	m.link = chosenLink{} // so that y, o and enter never act on a link that has scrolled away
	return true
}

// acts takes the keys that work with a selection and without.
func (reading) acts(m *Model, msg tea.KeyMsg) (cmd tea.Cmd, handled bool) {
	switch {
	case pressed(msg, keys.nextCode):
		cmd = m.nextCode(1)
	case pressed(msg, keys.previousCode):
		cmd = m.nextCode(-1)
	case pressed(msg, keys.nextMark):
		cmd = m.nextMark()
	case pressed(msg, keys.wrap):
		cmd = m.toggleWrap()
	case pressed(msg, keys.copy):
		cmd = m.copyChoice()
	case pressed(msg, keys.copyPlain):
		cmd = m.copyPlain()
	case pressed(msg, keys.pin), pressed(msg, keys.pinNote):
		cmd = m.pin(pressed(msg, keys.pinNote))
	case pressed(msg, keys.nextSentence):
		m.nextSentence(1)
	case pressed(msg, keys.previousSentence):
		m.nextSentence(-1)
	case pressed(msg, keys.ask):
		cmd = m.ask()
	case pressed(msg, keys.pipe):
		openPipeBox(m)
	case pressed(msg, keys.edit):
		cmd = m.edit()
	default:
		return nil, false
	}
	return cmd, true
}

func (r reading) navigates(m *Model, msg tea.KeyMsg) (tea.Cmd, Event) {
	switch {
	case msg.Type == tea.KeyBackspace && m.link.typed != "":
		m.chooseNumber(m.link.typed[:len(m.link.typed)-1])
	case pressed(msg, keys.nextLink):
		return m.nextLink(1), nil
	case pressed(msg, keys.previousLink):
		return m.nextLink(-1), nil
	case pressed(msg, keys.linkNumbers):
		return m.toggleNumbers(), nil
	case pressed(msg, keys.goToPage):
		return openPageBox(m), nil
	case pressed(msg, keys.pinPage):
		return m.pinPage(false), nil
	case pressed(msg, keys.follow):
		return m.followChosen()
	case pressed(msg, keys.back):
		return m.stepHistory(-1)
	case pressed(msg, keys.forward):
		return m.stepHistory(1)
	case pressed(msg, keys.leave):
		return r.stepBack(m)
	case pressed(msg, keys.find):
		openFindBox(m)
	case pressed(msg, keys.nextMatch):
		return m.nextMatch(1), nil
	case pressed(msg, keys.previousMatch):
		return m.nextMatch(-1), nil
	case pressed(msg, keys.listMatches):
		return openMatchList(m), nil
	case pressed(msg, keys.outline):
		return openOutline(m), nil
	case pressed(msg, keys.selectPassage):
		startSelection(m)
	case pressed(msg, keys.copyAll):
		return m.copyAll(), nil
	case pressed(msg, keys.save):
		return m.askToSave(), nil
	case pressed(msg, keys.browse):
		return m.browse(), nil
	case pressed(msg, keys.pictures):
		return m.toggleFigures(), nil
	case pressed(msg, keys.view):
		return openViewer(m), nil
	case pressed(msg, keys.number):
		m.chooseNumber(m.link.typed + msg.String())
	}
	return nil, nil
}

// stepBack undoes the first that applies of a running command, a chosen link, a find, a slow ranking and a
// step of the history.
func (reading) stepBack(m *Model) (tea.Cmd, Event) {
	switch {
	case m.command != nil:
		m.stopCommand()
	case m.link.chosen || m.link.showsNumbers:
		m.link = chosenLink{}
	case m.find.needle != "":
		m.stopFind()
	case m.query.waiting():
		m.StopRanking()
	case m.current > 0:
		return m.stepHistory(-1)
	default:
		return nil, LeaveEvent{}
	}
	return nil, nil
}
