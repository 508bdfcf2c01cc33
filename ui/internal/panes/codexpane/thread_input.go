package codexpane

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/dustin/go-humanize/english"

	"forage/ui/internal/browser"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
)

// reading reports whether the reader has the focus.
func (t *thread) reading() bool { return len(t.entries) > 0 && t.expanded && t.selected().readable() }

func (t *thread) typing() bool { return t.reading() && t.reader.Typing() }

func (t *thread) status() string {
	if !t.reading() {
		return ""
	}
	return t.reader.Status()
}

// update returns a cited source to open, or left when esc has nothing more to undo here.
func (t *thread) update(msg tea.Msg) (cmd tea.Cmd, cited *browser.Destination, left bool) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return t.press(msg)
	case tea.MouseMsg:
		return t.mouse(msg)
	}
	cmd, _ = t.reader.Update(msg)
	return tea.Batch(cmd, t.receive(msg)), nil, false
}

// quickSources reports whether one digit is enough to name any of the selected entry's sources.
func (t *thread) quickSources() bool {
	count := len(t.selected().answer.Sources())
	return t.selected().readable() && count > 0 && count <= len(sourceKey.Keys())
}

func (t *thread) press(msg tea.KeyMsg) (cmd tea.Cmd, cited *browser.Destination, left bool) {
	e := t.selected()
	// With a status the reader is in the middle of something, which comes first.
	idle := t.status() == ""
	switch {
	case t.typing():
		return t.read(msg)
	case keymap.Matches(msg, cancelKey) && idle && t.cancellable():
		t.cancel()
		cmd = t.showSelected()
	case keymap.Matches(msg, sourceKey) && t.quickSources():
		sources, nth := e.answer.Sources(), slices.Index(sourceKey.Keys(), msg.String())
		if nth >= len(sources) {
			return pane.Notice("This answer has %s.", english.Plural(len(sources), "source", "")), nil, false
		}
		cited = e.cited(sources[nth].URL)
	case keymap.Matches(msg, againKey) && !e.running():
		t.entries[t.cursor.Index] = newEntry(e.question)
		cmd = t.run([]*entry{t.selected()}, true)
	case keymap.Matches(msg, reader.PinKey, reader.PinWithNoteKey) && !e.answered():
		cmd = pane.Fail("Only a finished answer can be pinned.")
	case keymap.Matches(msg, reader.PinKey, reader.PinWithNoteKey) && idle:
		pin := *cmp.Or(e.finished.Answer, &pane.PinMsg{Kind: "answer", Title: e.title, Text: e.outcome.Text})
		pin.WithNote = keymap.Matches(msg, reader.PinWithNoteKey)
		cmd = pane.Send(pin)
	case t.reading() && (t.reader.PastHistory(msg) >= 0 || !t.listed()):
		return t.read(msg)
	case t.reading(), keymap.Matches(msg, backKey):
		left = t.collapse()
	case keymap.Matches(msg, expandKey):
		t.expanded = true
	default:
		if t.cursor.Move(msg, len(t.entries), t.visible()) {
			t.expanded = !t.listed()
			cmd = t.showSelected()
		}
	}
	return cmd, cited, left
}

func (t *thread) read(msg tea.Msg) (cmd tea.Cmd, cited *browser.Destination, left bool) {
	cmd, event := t.reader.Update(msg)
	switch event := event.(type) {
	case reader.FollowEvent:
		cited = t.selected().cited(event.URL)
	case reader.LeaveEvent:
		left = t.collapse()
	}
	return cmd, cited, left
}

// collapse steps back to the list, and reports that there was none to step back to.
func (t *thread) collapse() (left bool) {
	left = !t.expanded || !t.listed()
	t.expanded = !t.listed()
	return left
}

func (t *thread) mouse(msg tea.MouseMsg) (cmd tea.Cmd, cited *browser.Destination, left bool) {
	list, _, sideBySide := t.layout()
	clicked := widgets.Clicked(msg)
	from, to := t.cursor.Window(len(t.entries), t.visible())
	switch row := from + (msg.Y-1)/entryRows; {
	case sideBySide && msg.X >= list || !sideBySide && t.expanded:
		t.expanded = t.expanded || clicked
		if sideBySide {
			msg.X -= list
		}
		if !t.selected().readable() {
			return nil, nil, false
		}
		return t.read(widgets.Box{Bare: t.bare}.Within(msg))
	case clicked && row < to:
		t.cursor.Index, t.expanded = row, true
	default:
		if !t.cursor.Move(msg, len(t.entries), t.visible()) {
			return nil, nil, false
		}
		t.expanded = false
	}
	return t.showSelected(), nil, false
}

func (t *thread) keys() (keys []keymap.Binding) {
	e := t.selected()
	if t.typing() {
		return t.reader.Keys()
	}
	if t.cancellable() {
		keys = append(keys, cancelKey)
	}
	if !t.expanded {
		keys = append(keys, expandKey)
	}
	if t.quickSources() {
		keys = append(keys, sourceKey)
	}
	switch {
	case t.reading() && e.running():
		return append(keys, slices.DeleteFunc(t.reader.Keys(), func(b keymap.Binding) bool {
			return b.Label() == backKey.Label() && b.Does() == backKey.Does()
		})...)
	case t.reading():
		return slices.Concat(keys, t.reader.Keys(), []keymap.Binding{againKey})
	case e.answered():
		keys = append(keys, reader.PinKey, againKey)
	case !e.running():
		keys = append(keys, e.nextKeys()...)
	}
	if t.expanded && !t.cancellable() {
		keys = append(keys, backKey)
	}
	if t.listed() {
		keys = append(keys, widgets.CursorKeys()...)
	}
	return keys
}
