// Package reader is the one Markdown reader of every pane. It knows no engine and no network: its
// host draws the frame, loads the pages, and runs every command that a method returns.
package reader

import (
	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
	"forage/ui/internal/reader/internal/typeset"
)

// Event is what Update asks of the host: nil, or one of the types below.
type Event any

// FollowEvent asks for a link to be opened. A web address is absolute; any other scheme is as written.
type FollowEvent struct{ URL string }

// FindEvent says that a find was submitted.
type FindEvent struct {
	Text    string
	Matches int
}

// NearEndEvent says that the end of the text is close. It comes once for each length of the text,
// and again for each try to scroll past the end.
type NearEndEvent struct{}

// LeaveEvent is esc with nothing left to undo, history included.
type LeaveEvent struct{}

// MovedEvent says that back or forward changed the document.
type MovedEvent struct{}

type mode int

const (
	reading mode = iota
	finding
	outlining
	selecting
)

// Model is a reader.
type Model struct {
	width, height int
	look          typeset.Look

	history []visit
	current int
	// index is nil until there is a document.
	index *index

	// target is where the view should be. The frame shows it once the pieces there are styled, and
	// until then stays as it was.
	target      place
	frame       frame
	following   bool
	nearEndSent bool

	mode    mode
	find    finder
	outline outline
	link    chosenLink
	passage passage
	// revealed is the source offset of a marked block, or -1.
	revealed int
}

// New returns a reader with no document.
func New() *Model {
	return &Model{
		find:     finder{box: pane.NewInput("find in this page")},
		outline:  outline{box: pane.NewInput("type to filter the outline")},
		revealed: -1,
	}
}

// SetSize sets the room for View. The same passage stays in view.
func (m *Model) SetSize(width, height int) tea.Cmd {
	m.width, m.height = max(width, 0), max(height, 0)
	return m.refresh()
}

// Reveal scrolls to the block at a source offset and marks it.
func (m *Model) Reveal(offset int) tea.Cmd {
	m.revealed = max(offset, 0)
	m.target = place{offset: m.revealed, at: estimated, down: -m.height / 4}
	return m.refresh()
}

// Follow keeps the end in view while text arrives, except while the user has scrolled up from it.
// Another document turns it off. So does the host when the text is whole, and a user who has not scrolled then starts at its top.
func (m *Model) Follow(on bool) {
	if on && !m.following {
		m.target = theEnd
	} else if !on && m.following && m.target == theEnd {
		m.target = place{}
	}
	m.following = on
}

// Finding reports that matches of a find are highlighted, or being typed.
func (m *Model) Finding() bool { return m.mode == finding || m.find.needle != "" }

// Typing reports that a text box has the focus.
func (m *Model) Typing() bool { return m.mode == finding || m.mode == outlining }

// Update takes the keys and the wheel while the reader has the focus, and every other message always.
func (m *Model) Update(msg tea.Msg) (tea.Cmd, Event) {
	if m.index == nil {
		if pressed(msg, keys.leave) {
			return nil, LeaveEvent{}
		}
		return nil, nil
	}
	var cmd tea.Cmd
	var event Event
	switch msg := msg.(type) {
	case tea.KeyMsg:
		cmd, event = m.press(msg)
	case tea.MouseMsg:
		m.wheel(msg)
	case parsedMsg:
		if msg.index != m.index {
			return nil, nil
		}
		m.applyParsed(msg)
	case styledMsg:
		if msg.index != m.index {
			return nil, nil
		}
		cmd = m.index.applyStyled(msg)
	case pane.SettingsChangedMsg:
	default:
		return nil, nil
	}
	cmd = tea.Batch(cmd, m.refresh())
	if event == nil {
		event = m.pendingEvent()
	}
	return cmd, event
}

func (m *Model) applyParsed(msg parsedMsg) {
	kept := m.index.applyParsed(msg)
	m.find.invalidateFrom(kept)
	m.dropStaleChoices()
	if m.mode == outlining {
		m.outline.extend(m.index, kept, m.frame.first())
	}
}

// refresh brings the frame up to date as far as it can, and starts the work that the rest needs.
func (m *Model) refresh() tea.Cmd {
	if m.index == nil {
		return nil
	}
	m.look = typeset.CurrentLook()
	m.seekMatch()
	missing := m.layOut()
	return m.index.work(m.look, missing, m.frame.upToDate)
}

func (m *Model) pendingEvent() Event {
	switch {
	case !m.index.complete():
	case m.find.submitted:
		m.find.submitted = false
		return FindEvent{Text: m.find.text, Matches: m.find.total()}
	case !m.nearEndSent && m.nearEnd():
		m.nearEndSent = true
		return NearEndEvent{}
	}
	return nil
}
