package reader

import (
	"slices"

	"forage/ui/internal/keymap"

	tea "github.com/charmbracelet/bubbletea"
)

// mustWait reports whether a key needs text that is not parsed yet, or rows that are about to show.
func (m *Model) mustWait(msg tea.KeyMsg) bool {
	actsOnView := keymap.Matches(msg, keys.previousCode, keys.previousHeading, keys.nextLink, keys.previousLink,
		keys.number, keys.linkNumbers, keys.selectPassage, keys.nextSentence, keys.previousSentence, keys.goToPage)
	pins := keymap.Matches(msg, keys.pin, keys.pinNote)
	switch {
	case m.Typing():
		return false
	case (actsOnView || pins) && !m.frame.upToDate && m.index.styling:
		return true
	case m.index.whole:
		return false
	case pins:
		_, marked := m.marked() // what it introduces may run on
		return marked
	}
	return keymap.Matches(msg, keys.nextCode, keys.nextHeading, keys.pictures) ||
		actsOnView && len(m.index.pieces) <= m.frame.last()
}

// pressQueued applies keys in order, as far as the first that must wait. It returns the last event.
func (m *Model) pressQueued() (cmd tea.Cmd, event Event) {
	for len(m.queued) > 0 && !m.mustWait(m.queued[0]) {
		msg := m.queued[0]
		m.queued = m.queued[1:]
		if msg.Type == tea.KeyRunes && len(msg.Runes) > 1 && !msg.Paste && !m.Typing() {
			// Keys that come faster than they are read arrive as one message.
			first, rest := msg, msg
			first.Runes, rest.Runes = msg.Runes[:1], msg.Runes[1:]
			m.queued = slices.Insert(m.queued, 0, first, rest)
			continue
		}
		m.query.jumping = false // the user has taken over
		pressed, happened := m.mode.press(m, msg)
		cmd = tea.Batch(cmd, pressed)
		if happened != nil {
			event = happened
		}
		if len(m.queued) > 0 {
			cmd = tea.Batch(cmd, m.refresh())
		}
	}
	return cmd, event
}
