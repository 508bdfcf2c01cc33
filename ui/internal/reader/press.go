package reader

import (
	tea "github.com/charmbracelet/bubbletea"
)

func (m *Model) press(msg tea.KeyMsg) (tea.Cmd, Event) {
	m.query.jumping = false // the user has taken over
	switch {
	case m.mode == finding:
		return m.pressInFind(msg), nil
	case m.mode == piping:
		return m.pressInPipe(msg), nil
	case m.mode == outlining:
		m.pressInOutline(msg)
	case msg.Paste:
	case m.mode == listing:
		m.pressInMatchList(msg)
	case m.mode == selecting && m.pressInPassage(msg):
	case m.pressToScroll(msg):
	default:
		if cmd, handled := m.pressToAct(msg); handled || m.mode != reading {
			return cmd, nil
		}
		return m.pressInText(msg)
	}
	return nil, nil
}

func (m *Model) pressToScroll(msg tea.KeyMsg) bool {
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
		m.goTo(place{})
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

// pressToAct takes the keys that work with a selection and without.
func (m *Model) pressToAct(msg tea.KeyMsg) (cmd tea.Cmd, handled bool) {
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
	case pressed(msg, keys.ask):
		cmd = m.ask()
	case pressed(msg, keys.pipe):
		m.openPipe()
	case pressed(msg, keys.edit):
		cmd = m.edit()
	default:
		return nil, false
	}
	return cmd, true
}

func (m *Model) pressInText(msg tea.KeyMsg) (tea.Cmd, Event) {
	switch {
	case msg.Type == tea.KeyBackspace && m.link.typed != "":
		m.chooseNumber(m.link.typed[:len(m.link.typed)-1])
	case pressed(msg, keys.nextLink):
		return m.nextLink(1), nil
	case pressed(msg, keys.previousLink):
		return m.nextLink(-1), nil
	case pressed(msg, keys.follow):
		return m.followChosen()
	case pressed(msg, keys.back):
		return m.stepHistory(-1)
	case pressed(msg, keys.forward):
		return m.stepHistory(1)
	case pressed(msg, keys.leave):
		return m.stepBack()
	case pressed(msg, keys.find):
		m.openFind()
	case pressed(msg, keys.nextMatch):
		return m.nextMatch(1), nil
	case pressed(msg, keys.previousMatch):
		return m.nextMatch(-1), nil
	case pressed(msg, keys.listMatches):
		return m.openMatchList(), nil
	case pressed(msg, keys.outline):
		return m.openOutline(), nil
	case pressed(msg, keys.selectPassage):
		m.startPassage()
	case pressed(msg, keys.copyAll):
		return m.copyAll(), nil
	case pressed(msg, keys.save):
		return m.askToSave(), nil
	case pressed(msg, keys.browse):
		return Browse(m.address()), nil
	case pressed(msg, keys.number):
		m.chooseNumber(m.link.typed + msg.String())
	}
	return nil, nil
}

// stepBack takes back the latest of a running command, a chosen link, a find and a step of the history.
func (m *Model) stepBack() (tea.Cmd, Event) {
	switch {
	case m.pipe.running != nil:
		m.pipe.close()
	case m.link.chosen || m.link.typed != "":
		m.link = chosenLink{}
	case m.find.needle != "":
		m.find.stop()
	case m.current > 0:
		return m.stepHistory(-1)
	default:
		return nil, LeaveEvent{}
	}
	return nil, nil
}
