package reader

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/keymap"
	"forage/ui/internal/widgets"
)

var keys = struct {
	down, up, pageDown, pageUp, halfDown, halfUp, top, bottom, left, right, wrap,
	nextHeading, previousHeading, nextCode, previousCode, nextMark,
	nextLink, previousLink, linkNumbers, follow, back, forward, goToPage,
	pictures, view, zoomIn, zoomOut,
	find, nextMatch, previousMatch, listMatches, outline,
	selectPassage, extendDown, extendUp, nextSentence, previousSentence,
	pin, pinNote, pinPage, ask, copy, copyPlain, copyAll, save, pipe, edit, browse,
	number, leave, clear, cancel, submit, submitAndList, toggleRegexp, earlier, run, choose, jump keymap.Binding
}{
	down:     keymap.Action("reader.down", "↓/j", "down", "down", "j", "ctrl+e", "ctrl+n"),
	up:       keymap.Action("reader.up", "↑/k", "up", "up", "k", "ctrl+y", "ctrl+p"),
	pageDown: keymap.Action("reader.page_down", "space/f", "page down", " ", "f", "pgdown", "ctrl+f"),
	pageUp:   keymap.Action("reader.page_up", "b", "page up", "b", "pgup", "ctrl+b"),
	halfDown: keymap.Action("reader.half_page_down", "d", "half page down", "d", "ctrl+d"),
	halfUp:   keymap.Action("reader.half_page_up", "u", "half page up", "u", "ctrl+u"),
	top:      keymap.Action("reader.top", "g", "top", "g", "home", "<"),
	bottom:   keymap.Action("reader.end", "G", "end", "G", "end", ">"),
	left:     keymap.Action("reader.scroll_left", "H", "scroll left", "H", "shift+left"),
	right:    keymap.Action("reader.scroll_right", "L", "scroll right", "L", "shift+right"),
	wrap:     keymap.Command("reader.wrap", "wrap wide code and tables"),

	nextHeading:     keymap.Action("reader.next_heading", "}", "next heading", "}"),
	previousHeading: keymap.Action("reader.previous_heading", "{", "previous heading", "{"),
	nextCode:        keymap.Action("reader.next_code", "c", "next code", "c"),
	previousCode:    keymap.Action("reader.previous_code", "C", "previous code", "C"),
	nextMark:        keymap.Command("reader.next_mark", "next pinned or received passage"),

	nextLink:     keymap.Action("reader.next_link", "tab", "next link", "tab"),
	previousLink: keymap.Action("reader.previous_link", "shift+tab", "previous link", "shift+tab"),
	linkNumbers:  keymap.Action("reader.link_numbers", "#", "link numbers", "#"),
	goToPage:     keymap.Action("reader.go_to_page", ":", "go to page", ":"),
	follow:       keymap.Action("reader.follow", "enter", "follow", "enter"),
	back:         keymap.Action("reader.back", "ctrl+o/←", "go back", "ctrl+o", "left", "h", "backspace", "alt+left"),
	forward:      keymap.Action("reader.forward", "→/l", "go forward", "right", "l", "alt+right"),

	pictures: keymap.Action("reader.pictures", "I", "pictures", "I"),
	view:     keymap.Action("reader.view", "V", "view as a picture", "V"),
	zoomIn:   keymap.Action("reader.zoom_in", "+", "enlarge the picture", "+"),
	zoomOut:  keymap.Action("reader.zoom_out", "-", "shrink the picture", "-"),

	find:          keymap.Action("reader.find", "/", "find", "/"),
	nextMatch:     keymap.Action("reader.next_match", "n", "next match", "n"),
	previousMatch: keymap.Action("reader.previous_match", "N", "previous match", "N"),
	listMatches:   keymap.Command("reader.list_matches", "list the matches or passages"),
	outline:       keymap.Action("reader.outline", "t", "outline", "t"),

	selectPassage:    keymap.Action("reader.select", "v", "select", "v"),
	extendDown:       keymap.Action("reader.extend_down", "J", "extend down", "J", "shift+down"),
	extendUp:         keymap.Action("reader.extend_up", "K", "extend up", "K", "shift+up"),
	nextSentence:     keymap.Action("reader.next_sentence", ")", "next sentence", ")"),
	previousSentence: keymap.Action("reader.previous_sentence", "(", "previous sentence", "("),

	pinPage:   keymap.Command("reader.pin_page", "pin the whole page"),
	pin:       keymap.Action("reader.pin", "p", "pin", "p"),
	pinNote:   keymap.Action("reader.pin_with_note", "P", "pin with note", "P"),
	ask:       keymap.Action("reader.ask", "a", "ask Codex about it", "a"),
	copy:      keymap.Action("reader.copy", "y", "copy", "y"),
	copyPlain: keymap.Command("reader.copy_plain", "copy as plain text"),
	copyAll:   keymap.Command("reader.copy_all", "copy all text"),
	save:      keymap.Action("reader.save", "s", "save", "s"),
	pipe:      keymap.Command("reader.pipe", "pipe to a command"),
	edit:      keymap.Action("reader.edit", "alt+e", "open in editor", "alt+e"),
	browse:    keymap.Action("reader.browser", "o", "browser", "o"),

	number:        keymap.Key("0-9", "link by number", strings.Split("0123456789", "")...),
	leave:         keymap.Key("esc", "back", "esc"),
	clear:         keymap.Key("esc", "clear", "esc"),
	cancel:        keymap.Key("esc", "cancel", "esc"),
	submit:        keymap.Key("enter", "find", "enter"),
	submitAndList: keymap.Key("tab", "list", "tab"),
	toggleRegexp:  keymap.Key("ctrl+r", "regexp", "ctrl+r"),
	earlier:       widgets.EarlierKey.Described("history"),
	run:           keymap.Key("enter", "run", "enter"),
	choose:        keymap.Key("↑/↓", "choose", "up", "down"),
	jump:          keymap.Key("enter", "jump", "enter"),
}

// The keys that hosts name in their messages, or answer to where no reader is in view.
var (
	FindKey        = keys.find
	NextMatchKey   = keys.nextMatch
	SelectKey      = keys.selectPassage
	PinKey         = keys.pin
	PinWithNoteKey = keys.pinNote
	CopyAllKey     = keys.copyAll
	BrowseKey      = keys.browse
)

// AddressKeys are those that act on the address of the chosen link.
func AddressKeys() []keymap.Binding { return []keymap.Binding{keys.copy, keys.browse} }

// pressed takes a burst of letters as text, even if it spells a key's name, as "enter" or "tab" does.
func pressed(msg tea.Msg, binding keymap.Binding) bool {
	press, ok := msg.(tea.KeyMsg)
	return ok && len(press.Runes) <= 1 && keymap.Matches(press, binding)
}

// Keys lists what works right now, the most useful first.
func (m *Model) Keys() []keymap.Binding {
	if m.index == nil {
		return []keymap.Binding{keys.leave}
	}
	return m.mode.keys(m)
}

// withHints follows a status, which hides the footer's own hints, with as many as fit whole.
func (m *Model) withHints(status string, bindings ...keymap.Binding) string {
	for bindings = keymap.Enabled(bindings); len(bindings) > 0; bindings = bindings[:len(bindings)-1] {
		if m.fits(status, bindings...) {
			return status + "  " + widgets.Hints(bindings...)
		}
	}
	return status
}

// fits leaves the footer room for the key for help, which it shows unless a box has the focus.
func (m *Model) fits(status string, bindings ...keymap.Binding) bool {
	const helpHint = 9
	room := m.width
	if !m.Typing() {
		room -= helpHint
	}
	return ansi.StringWidth(status+"  "+widgets.Hints(bindings...)) <= room
}
