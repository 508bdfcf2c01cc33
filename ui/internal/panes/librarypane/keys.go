package librarypane

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
)

var keys = struct {
	read, choose, toLists, search, filters, views, previousView, clear, back, goBack,
	resume, newSession, rename, pin, note, newNote, copy, browse, save, export, remove, removeAll keymap.Binding
}{
	read:         keymap.Key("enter", "read", "enter"),
	choose:       keymap.Key("↓", "to the list", "down", "up", "pgdown", "pgup", "ctrl+n", "ctrl+p"),
	toLists:      keymap.Key("tab", "to the lists", "tab", "shift+tab"),
	search:       keymap.Action("library.search", "/", "search", "/", "i", "ctrl+l"),
	filters:      keymap.Action("library.filters", "ctrl+t", "filters", "ctrl+t"),
	views:        keymap.Action("library.next_list", "]", "next list", "]"),
	previousView: keymap.Action("library.previous_list", "[", "previous list", "["),
	clear:        keymap.Key("esc", "clear", "esc"),
	back:         keymap.Key("esc", "back", "esc"),
	goBack:       keymap.Action("library.back", "ctrl+o", "back", "ctrl+o", "left", "h"),
	pin:          keymap.Action("library.pin", "p", "pin", "p"),
	note:         keymap.Action("library.note", "P", "note on it", "P"),
	copy:         keymap.Action("library.copy", "y", "copy the address", "y"),
	browse:       keymap.Action("library.browser", "o", "browser", "o"),
	save:         keymap.Action("library.export_brief", "s", "save the brief", "s"),
	remove:       keymap.Action("library.delete", "D", "delete", "D", "delete"),
	resume:       keymap.Command("library.resume", "resume the session"),
	newSession:   keymap.Command("library.new_session", "new session"),
	rename:       keymap.Command("library.rename", "rename the session"),
	newNote:      keymap.Command("library.add_note", "add a note"),
	export:       keymap.Command("library.export", "export all of the session"),
	removeAll:    keymap.Command("library.delete_all", "delete everything"),
}

// addNoteKey is the key for a note where there is nothing to note on.
func addNoteKey() keymap.Binding { return keys.note.Described("add a note") }

func (p *Pane) Keys() []keymap.Binding {
	k := &keys
	anywhere := []keymap.Binding{k.resume, k.newSession, k.rename, k.newNote, k.export, k.removeAll}
	switch {
	case p.filters.open:
		return p.filters.keys()
	case p.focus == onReader:
		return p.window.Keys()
	case p.focus == onBox:
		return slices.Concat(p.boxKeys(), anywhere)
	}
	return slices.Concat(p.listKeys(),
		[]keymap.Binding{undoKey.When(len(p.deleted) > 0), k.previousView, k.goBack}, anywhere, widgets.CursorKeys())
}

func (p *Pane) boxKeys() []keymap.Binding {
	k := &keys
	_, some := p.selected()
	switch {
	case p.typed.Opens():
		return []keymap.Binding{k.read.Described(p.typed.Does("")), k.clear}
	case p.wanted.isSearch():
		return []keymap.Binding{k.read.When(some), k.choose.When(some), k.filters, k.clear}
	}
	return []keymap.Binding{k.read.When(some), k.toLists, k.filters}
}

func (p *Pane) listKeys() []keymap.Binding {
	k := &keys
	selected, some := p.selected()
	switch {
	case p.list.isBrief():
		return p.briefKeys()
	case p.inCollections():
		return p.collectionKeys()
	case !some:
		return []keymap.Binding{k.search, k.views, k.filters, addNoteKey(), k.back}
	case selected.isSession():
		return []keymap.Binding{
			k.read.Described("timeline"), k.resume.Hint(), k.views, k.save, k.copy.Described("copy the brief"), k.remove,
			k.search, k.filters, k.back,
		}
	}
	item := selected.Item
	return []keymap.Binding{
		k.read, k.search, k.views, k.filters, followKey.When(answerOf(item) != 0), k.pin.When(item.Kind != library.Pin),
		k.note, k.remove, k.save, k.copy, k.browse, moveKey.When(item.Kind == library.Pin), k.back,
	}
}

func (p *Pane) press(msg tea.KeyMsg) tea.Cmd {
	justLeft, typing := p.justLeft, p.Typing()
	p.justLeft = false
	back := keymap.MatchesWhile(typing, msg, keys.back) || p.focus == onList && keymap.Matches(msg, keys.goBack)
	switch {
	case p.filters.open:
		return p.pressInFilters(msg)
	case p.focus == onReader && !typing && keymap.Matches(msg, keys.search) && !keymap.Matches(msg, reader.FindKey):
		p.editQuery()
		return nil
	case p.focus == onReader:
		cmd := p.toWindow(msg)
		p.justLeft = p.focus != onReader
		return cmd
	case keymap.MatchesWhile(typing, msg, keys.views):
		return p.turn(1)
	case keymap.MatchesWhile(typing, msg, keys.previousView):
		return p.turn(-1)
	case keymap.MatchesWhile(typing, msg, keys.filters):
		p.filters.show(p.wanted.filter)
		return nil
	case keymap.Matches(msg, keys.back) && p.canStopErasing():
		p.erasing[0].stop()
		return nil
	case back && justLeft && p.wanted.isSearch(): // one esc too many must not lose the search
		return pane.Notice("These are the matches. Press esc again to clear the search.")
	case back && p.wanted.isBrief() && p.leaveBrief != nil:
		return p.leaveBrief()
	case back:
		return p.stepBack()
	case p.focus == onBox && !keymap.IsCommand(msg), msg.Paste:
		return p.pressInBox(msg)
	}
	return p.pressInList(msg)
}

// editQuery goes to the box, where a letter replaces the last search.
func (p *Pane) editQuery() {
	p.setFocus(onBox)
	p.box.Edit(p.box.Value())
}

func (p *Pane) pressInBox(msg tea.KeyMsg) tea.Cmd {
	switch {
	case keymap.Matches(msg, keys.read) && p.typed.Opens() && p.typed.Err == nil:
		return tea.Batch(p.typed.Open(), p.setQuery(""))
	case keymap.Matches(msg, keys.read) && p.typed.Opens():
		return p.typed.Open()
	case keymap.Matches(msg, keys.read):
		return p.enter()
	case keymap.Matches(msg, keys.choose, keys.toLists):
		p.setFocus(onList)
		return p.preview()
	case p.focus != onBox: // a paste starts a new search
		p.box.Set("")
		p.setFocus(onBox)
	}
	p.box.Type(msg)
	return p.readBox()
}

func (p *Pane) pressInList(msg tea.KeyMsg) tea.Cmd {
	if p.list.isBrief() {
		if cmd, handled := p.actOnBrief(msg); handled {
			return cmd
		}
	}
	if p.cursor.Move(msg, len(p.list.rows), p.visibleRows()) {
		return p.moved()
	}
	if cmd, handled := p.actOnCollection(msg); handled {
		return cmd
	}
	switch {
	case keymap.Matches(msg, keys.read):
		return p.enter()
	case keymap.Matches(msg, keys.search, keys.toLists):
		p.setFocus(onBox)
		return nil
	}
	return p.act(msg)
}
