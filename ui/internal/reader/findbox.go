package reader

import (
	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/keymap"
)

// findBox is the mode in which a find is typed, and followed as it is.
type findBox struct {
	reading
	box recallBox
	// origin is where the view was when the box opened.
	origin viewTop
}

func openFindBox(m *Model) {
	m.stopFind()
	m.find.from = m.frame.start()
	m.setMode(&findBox{box: findHistory.newBox("find in this page"), origin: m.currentPlace()})
}

func (*findBox) typing() bool { return true }

func (*findBox) keys(*Model) []keymap.Binding {
	return []keymap.Binding{keys.submit, keys.submitAndList, keys.toggleRegexp, keys.earlier, keys.cancel}
}

func (b *findBox) status(m *Model) string {
	toggle := keys.toggleRegexp
	if m.find.isRegexp {
		toggle = toggle.Described("exact text")
	}
	closest := keys.submit.Described("closest passage").
		When(m.find.needle != "" && m.find.total() == 0 && m.searchedAll() && !m.find.isRegexp)
	return m.withHints(b.box.Render(max(min(m.width/3, 40), 22))+" "+m.matchCount(), closest, toggle,
		keys.submitAndList, keys.earlier)
}

func (b *findBox) press(m *Model, msg tea.KeyMsg) (tea.Cmd, Event) {
	switch {
	case pressed(msg, keys.cancel), msg.Type == tea.KeyBackspace && b.box.Value() == "":
		m.mode = reading{}
		m.find.stop()
		m.goTo(b.origin)
	case pressed(msg, keys.submit):
		b.submit(m)
	case pressed(msg, keys.submitAndList):
		if b.submit(m) {
			return openMatchList(m), nil
		}
	case pressed(msg, keys.toggleRegexp):
		m.find.isRegexp = !m.find.isRegexp
		b.findAsTyped(m)
	default:
		if b.box.edit(msg) {
			b.findAsTyped(m)
		}
	}
	return nil, nil
}

// submit repeats the last find if the box is empty. It reports whether there is anything to find.
func (b *findBox) submit(m *Model) bool {
	f := &m.find
	if b.box.Value() == "" {
		f.start(f.text, f.from)
	}
	m.mode, f.submitted = reading{}, f.needle != ""
	if f.submitted {
		findHistory.add(f.text)
		m.setQuery(query{}) // n now belongs to the find
	}
	return f.submitted
}

func (b *findBox) findAsTyped(m *Model) {
	m.find.start(b.box.Value(), m.find.from)
	m.target = b.origin
	m.layOut() // the view moves on from there only for a match that is out of sight
}
