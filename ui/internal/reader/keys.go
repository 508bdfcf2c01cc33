package reader

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/pane"
)

var keys = struct {
	down, up, pageDown, pageUp, halfDown, halfUp, top, bottom, left, right, wrap,
	nextHeading, previousHeading, nextCode, previousCode, nextMark,
	nextLink, previousLink, follow, back, forward,
	find, nextMatch, previousMatch, listMatches, outline,
	selectPassage, extendDown, extendUp, pin, pinNote, ask, copy, copyPlain, copyAll, save, pipe, edit, browse,
	number, leave, clear, cancel, submit, submitAndList, toggleRegexp, earlier, run, choose, jump pane.Binding
}{
	down:     pane.Action("reader.down", "↓/j", "down", "down", "j", "ctrl+e", "ctrl+n"),
	up:       pane.Action("reader.up", "↑/k", "up", "up", "k", "ctrl+y", "ctrl+p"),
	pageDown: pane.Action("reader.page_down", "space/f", "page down", " ", "f", "pgdown", "ctrl+f"),
	pageUp:   pane.Action("reader.page_up", "b", "page up", "b", "pgup", "ctrl+b"),
	halfDown: pane.Action("reader.half_page_down", "d", "half page down", "d", "ctrl+d"),
	halfUp:   pane.Action("reader.half_page_up", "u", "half page up", "u", "ctrl+u"),
	top:      pane.Action("reader.top", "g", "top", "g", "home", "<"),
	bottom:   pane.Action("reader.end", "G", "end", "G", "end", ">"),
	left:     pane.Action("reader.scroll_left", "H", "scroll left", "H", "shift+left"),
	right:    pane.Action("reader.scroll_right", "L", "scroll right", "L", "shift+right"),
	wrap:     pane.Action("reader.wrap", "=", "wrap wide blocks", "="),

	nextHeading:     pane.Action("reader.next_heading", "}", "next heading", "}"),
	previousHeading: pane.Action("reader.previous_heading", "{", "previous heading", "{"),
	nextCode:        pane.Action("reader.next_code", "c", "next code", "c"),
	previousCode:    pane.Action("reader.previous_code", "C", "previous code", "C"),
	nextMark:        pane.Action("reader.next_mark", "'", "next marked passage", "'"),

	nextLink:     pane.Action("reader.next_link", "tab", "next link", "tab"),
	previousLink: pane.Action("reader.previous_link", "shift+tab", "previous link", "shift+tab"),
	follow:       pane.Action("reader.follow", "enter", "follow", "enter"),
	back:         pane.Action("reader.back", "←/h", "page before", "left", "h", "backspace", "alt+left"),
	forward:      pane.Action("reader.forward", "→/l", "page after", "right", "l", "alt+right"),

	find:          pane.Action("reader.find", "/", "find", "/"),
	nextMatch:     pane.Action("reader.next_match", "n", "next match", "n"),
	previousMatch: pane.Action("reader.previous_match", "N", "previous match", "N"),
	listMatches:   pane.Action("reader.list_matches", "&", "list matches", "&"),
	outline:       pane.Action("reader.outline", "t", "outline", "t"),

	selectPassage: pane.Action("reader.select", "v", "select", "v"),
	extendDown:    pane.Action("reader.extend_down", "J", "extend down", "J", "shift+down"),
	extendUp:      pane.Action("reader.extend_up", "K", "extend up", "K", "shift+up"),
	pin:           pane.Action("reader.pin", "p", "pin", "p"),
	pinNote:       pane.Action("reader.pin_with_note", "P", "pin with note", "P"),
	ask:           pane.Action("reader.ask", "a", "ask Codex about it", "a"),
	copy:          pane.Action("reader.copy", "y", "copy", "y"),
	copyPlain:     pane.Action("reader.copy_plain", "T", "copy as plain text", "T"),
	copyAll:       pane.Action("reader.copy_all", "Y", "copy all text", "Y"),
	save:          pane.Action("reader.save", "s", "save", "s"),
	pipe:          pane.Action("reader.pipe", "|", "pipe to a command", "|"),
	edit:          pane.Action("reader.edit", "E", "open in editor", "E"),
	browse:        pane.Action("reader.browser", "o", "browser", "o"),

	number:        pane.Key("0-9", "link by number", strings.Split("0123456789", "")...),
	leave:         pane.Key("esc", "back", "esc"),
	clear:         pane.Key("esc", "clear", "esc"),
	cancel:        pane.Key("esc", "cancel", "esc"),
	submit:        pane.Key("enter", "find", "enter"),
	submitAndList: pane.Key("tab", "list", "tab"),
	toggleRegexp:  pane.Key("ctrl+r", "regexp", "ctrl+r"),
	earlier:       pane.EarlierKey.Described("history"),
	run:           pane.Key("enter", "run", "enter"),
	choose:        pane.Key("↑/↓", "choose", "up", "down"),
	jump:          pane.Key("enter", "jump", "enter"),
}

// The keys that hosts name in their messages, or answer to where no reader is in view.
var (
	FindKey        = keys.find
	SelectKey      = keys.selectPassage
	PinKey         = keys.pin
	PinWithNoteKey = keys.pinNote
	CopyAllKey     = keys.copyAll
	BrowseKey      = keys.browse
)

// AddressKeys are those that act on the address of the chosen link.
func AddressKeys() []pane.Binding { return []pane.Binding{keys.copy, keys.browse} }

// pressed takes a burst of letters as text, even if it spells a key's name, as "enter" or "tab" does.
func pressed(msg tea.Msg, binding pane.Binding) bool {
	press, ok := msg.(tea.KeyMsg)
	return ok && len(press.Runes) <= 1 && pane.Matches(press, binding)
}

// Keys lists what works right now, the most useful first.
func (m *Model) Keys() []pane.Binding {
	k := &keys
	switch {
	case m.index == nil:
		return []pane.Binding{k.leave}
	case m.pipe.output != nil:
		return m.pipe.output.Keys()
	case m.mode == finding:
		return []pane.Binding{k.submit, k.submitAndList, k.toggleRegexp, k.earlier, k.cancel}
	case m.mode == piping:
		return []pane.Binding{k.run, k.earlier, k.cancel}
	case m.mode == outlining, m.mode == listing:
		return []pane.Binding{k.jump, k.choose, k.cancel}
	}
	if m.mode == selecting {
		return []pane.Binding{
			k.copy, k.copyPlain, k.pin, k.pinNote, k.ask, k.pipe, k.edit, k.down.Described("next block"), k.up.Described("previous block"),
			k.extendDown, k.extendUp, k.nextCode, k.previousCode, k.right, k.left, k.wrap, k.cancel,
		}
	}
	// A key comes early, where the footer shows it, only while it has something to act on.
	wide, code, marked := m.frame.overflows(), m.frame.showsCode(), len(m.marks()) > 0
	return pane.Enabled([]pane.Binding{
		k.right.When(wide), k.nextLink, k.find, k.outline, k.nextCode.When(code), k.pin, k.copy, k.leave, k.nextMark.When(marked),
		k.selectPassage, k.ask, k.browse, k.save, k.pinNote, k.copyAll, k.copyPlain, k.pipe, k.edit,
		k.previousLink, k.number, k.follow, k.back, k.forward, k.nextMatch, k.previousMatch, k.listMatches,
		k.down, k.up, k.pageDown, k.pageUp, k.halfDown, k.halfUp, k.top, k.bottom, k.right.When(!wide), k.left, k.wrap,
		k.nextHeading, k.previousHeading, k.nextCode.When(!code), k.previousCode, k.nextMark.When(!marked),
	})
}

// withHints follows a status, which hides the footer's own hints, with as many as fit whole.
func (m *Model) withHints(status string, bindings ...pane.Binding) string {
	for bindings = pane.Enabled(bindings); len(bindings) > 0; bindings = bindings[:len(bindings)-1] {
		if line := status + "  " + pane.Hints(bindings...); ansi.StringWidth(line) <= m.width {
			return line
		}
	}
	return status
}

// pair is one hint for two actions that mirror each other.
func pair(first, second pane.Binding, does string) pane.Binding {
	short := func(b pane.Binding) string { return b.Label()[strings.LastIndexByte(b.Label(), '/')+1:] }
	return pane.Key(short(first)+"/"+short(second), does).When(first.Enabled() && second.Enabled())
}
