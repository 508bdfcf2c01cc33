package reader

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
)

var keys = struct {
	down, up, pageDown, pageUp, halfDown, halfUp, top, bottom, nextHeading, previousHeading,
	nextLink, previousLink, number, follow, back, forward, leave, clear,
	find, nextMatch, previousMatch, submit, cancel, outline, choose, jump,
	selectPassage, move, extend, extendDown, extendUp, pin, pinNote, copy, copyAll, save, browse pane.Binding
}{
	down:            pane.Key("↓/j", "down", "down", "j", "ctrl+e", "ctrl+n"),
	up:              pane.Key("↑/k", "up", "up", "k", "ctrl+y", "ctrl+p"),
	pageDown:        pane.Key("space/f", "page down", " ", "f", "pgdown", "ctrl+f"),
	pageUp:          pane.Key("b", "page up", "b", "pgup", "ctrl+b"),
	halfDown:        pane.Key("d", "half page down", "d", "ctrl+d"),
	halfUp:          pane.Key("u", "half page up", "u", "ctrl+u"),
	top:             pane.Key("g", "top", "g", "home", "<"),
	bottom:          pane.Key("G", "end", "G", "end", ">"),
	nextHeading:     pane.Key("}", "next heading", "}"),
	previousHeading: pane.Key("{", "previous heading", "{"),

	nextLink:     pane.Key("tab", "next link", "tab"),
	previousLink: pane.Key("shift+tab", "previous link", "shift+tab"),
	number:       pane.Key("0-9", "link by number", strings.Split("0123456789", "")...),
	follow:       pane.Key("enter", "follow", "enter"),
	back:         pane.Key("←/h", "page before", "left", "h", "backspace", "alt+left"),
	forward:      pane.Key("→/l", "page after", "right", "l", "alt+right"),
	leave:        pane.Key("esc", "back", "esc"),
	clear:        pane.Key("esc", "clear", "esc"),

	find:          pane.Key("/", "find", "/"),
	nextMatch:     pane.Key("n", "next match", "n"),
	previousMatch: pane.Key("N", "previous match", "N"),
	submit:        pane.Key("enter", "find", "enter"),
	cancel:        pane.Key("esc", "cancel", "esc"),
	outline:       pane.Key("t", "outline", "t"),
	choose:        pane.Key("↑/↓", "choose", "up", "down"),
	jump:          pane.Key("enter", "jump", "enter"),

	selectPassage: pane.Key("v", "select", "v"),
	move:          pane.Key("j/k", "move", "j", "k"),
	extend:        pane.Key("J/K", "extend", "J", "K"),
	extendDown:    pane.Key("J", "extend down", "J", "shift+down"),
	extendUp:      pane.Key("K", "extend up", "K", "shift+up"),
	pin:           pane.Key("p", "pin", "p"),
	pinNote:       pane.Key("P", "pin with note", "P"),
	copy:          pane.Key("y", "copy", "y"),
	copyAll:       pane.Key("Y", "copy all text", "Y"),
	save:          pane.Key("s", "save", "s"),
	browse:        pane.Key("o", "browser", "o"),
}

// AddressKeys are those that act on the address of the chosen link.
func AddressKeys() []pane.Binding { return []pane.Binding{keys.copy, keys.browse} }

func pressed(msg tea.Msg, binding pane.Binding) bool {
	press, ok := msg.(tea.KeyMsg)
	return ok && pane.Matches(press, binding)
}

// Keys lists what works right now, the most useful first.
func (m *Model) Keys() []pane.Binding {
	k := &keys
	switch {
	case m.index == nil:
		return []pane.Binding{k.leave}
	case m.mode == finding:
		return []pane.Binding{k.submit, k.cancel}
	case m.mode == outlining:
		return []pane.Binding{k.jump, k.choose, k.cancel}
	case m.mode == selecting:
		return []pane.Binding{k.move, k.extend, k.pin, k.pinNote, k.copy, k.cancel}
	}
	return []pane.Binding{
		k.nextLink, k.find, k.outline, k.pin, k.copy, k.leave, k.selectPassage, k.browse, k.save, k.pinNote, k.copyAll,
		k.previousLink, k.number, k.follow, k.back, k.forward, k.nextMatch, k.previousMatch,
		k.down, k.up, k.pageDown, k.pageUp, k.halfDown, k.halfUp, k.top, k.bottom, k.nextHeading, k.previousHeading,
	}
}

// hints follow a status, which hides the footer's own.
func hints(bindings ...pane.Binding) string { return "  " + pane.Hints(bindings...) }

func (m *Model) press(msg tea.KeyMsg) (tea.Cmd, Event) {
	switch {
	case m.mode == finding:
		m.pressInFind(msg)
	case m.mode == outlining:
		m.pressInOutline(msg)
	case msg.Paste:
	case msg.Type == tea.KeyRunes && len(msg.Runes) > 1:
		// Keys that come faster than they are read arrive as one message.
		first, rest := msg, msg
		first.Runes, rest.Runes = msg.Runes[:1], msg.Runes[1:]
		cmd, moved := m.press(first)
		work := m.refresh()
		later, event := m.press(rest)
		if event == nil {
			event = moved
		}
		return tea.Batch(cmd, work, later), event
	case m.mode == selecting && m.pressInPassage(msg):
	case m.pressToScroll(msg):
	case pressed(msg, keys.copy):
		return m.copyChoice(), nil
	case pressed(msg, keys.pin), pressed(msg, keys.pinNote):
		return m.pin(pressed(msg, keys.pinNote)), nil
	case m.mode == reading:
		return m.pressInText(msg)
	}
	return nil, nil
}

func (m *Model) pressToScroll(msg tea.KeyMsg) bool {
	screen, half := max(m.height-1, 1), max(m.height/2, 1)
	switch {
	case pressed(msg, keys.down):
		m.scroll(1)
	case pressed(msg, keys.up):
		m.scroll(-1)
	case pressed(msg, keys.pageDown):
		m.scroll(screen)
	case pressed(msg, keys.pageUp):
		m.scroll(-screen)
	case pressed(msg, keys.halfDown):
		m.scroll(half)
	case pressed(msg, keys.halfUp):
		m.scroll(-half)
	case pressed(msg, keys.top):
		m.goTo(place{})
	case pressed(msg, keys.bottom):
		m.goTo(theEnd)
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

func (m *Model) pressInText(msg tea.KeyMsg) (tea.Cmd, Event) {
	switch {
	case pressed(msg, keys.number):
		m.chooseNumber(m.link.typed + msg.String())
	case msg.Type == tea.KeyBackspace && m.link.typed != "":
		m.chooseNumber(m.link.typed[:len(m.link.typed)-1])
	case pressed(msg, keys.nextLink):
		return m.nextLink(1), nil
	case pressed(msg, keys.previousLink):
		return m.nextLink(-1), nil
	case pressed(msg, keys.follow):
		return m.followLink()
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
	}
	return nil, nil
}

// stepBack takes back the latest of a chosen link, a find and a step of the history.
func (m *Model) stepBack() (tea.Cmd, Event) {
	switch {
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

func (m *Model) wheel(msg tea.MouseMsg) {
	const rows = 3
	switch {
	case m.mode == outlining:
		m.outline.cursor.Move(msg, len(m.outline.headings), m.height-outlineTop)
	case msg.Button == tea.MouseButtonWheelDown:
		m.scroll(rows)
		m.link = chosenLink{}
	case msg.Button == tea.MouseButtonWheelUp:
		m.scroll(-rows)
		m.link = chosenLink{}
	}
}
