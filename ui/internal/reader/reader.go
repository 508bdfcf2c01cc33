// Package reader is the one Markdown reader of every pane. It knows no engine and no network: its
// host draws the frame, loads the pages, and runs every command that a method returns.
package reader

import (
	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
	"forage/ui/internal/pictures"
	"forage/ui/internal/typeset"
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

type Model struct {
	width, height int
	look          typeset.Look
	ranker        Ranker
	// gallery may be nil. galleryVersion is the one that the frame has taken in.
	gallery        *pictures.Gallery
	galleryVersion int

	history []visit
	current int
	// index is nil until there is a document.
	index *index

	// target is where the view should be. The frame shows it once the pieces there are styled, and
	// until then stays as it was.
	target      viewTop
	frame       frame
	following   bool
	nearEndSent bool

	// queued holds keys that wait for parsing.
	queued []tea.KeyMsg
	// wanted is text that must also be scrolled into view sideways, once its row is there.
	wanted *stretch
	// wrapsWide turns sideways scrolling off.
	wrapsWide bool

	mode  mode
	query query
	find  finder
	link  chosenLink
	// command is the shell command under way, if there is one.
	command *command
	// revealed is the passage that was copied or, if it is empty, the block that was jumped to.
	revealed Range
	// lastMark is the source offset of the mark that was last gone to, or -1.
	lastMark int
}

func New(ranker Ranker) *Model { return &Model{ranker: ranker, mode: reading{}, revealed: nowhere} }

// SetSize sets the room for View. The same passage stays in view.
func (m *Model) SetSize(width, height int) tea.Cmd {
	m.width, m.height = max(width, 0), max(height, 0)
	if shown, ok := m.mode.(*output); ok {
		return tea.Batch(shown.reader.SetSize(width, height), m.refresh())
	}
	return m.refresh()
}

// Reveal scrolls to the block at a source offset and marks it.
func (m *Model) Reveal(offset int) tea.Cmd {
	m.revealed = blockAt(max(offset, 0))
	m.goTo(nearTop(m.revealed.Start))
	return m.refresh()
}

// Follow keeps the end in view while text arrives, except while the user has scrolled up from it.
// Another document turns it off. So does the host when the text is whole,
// and a user who has not scrolled then starts at its top.
func (m *Model) Follow(on bool) {
	if on && !m.following {
		m.target = theEnd
	} else if !on && m.following && m.target == theEnd {
		m.target = viewTop{}
	}
	m.following = on
}

// StopFollowing is Follow(false) for a text whose new part starts at an offset, which is where the user then starts.
func (m *Model) StopFollowing(offset int) tea.Cmd {
	if m.following && m.target == theEnd && offset > 0 {
		m.target = viewTop{offset: offset, at: estimated}
	}
	m.Follow(false)
	return m.refresh()
}

// Finding reports whether matches of a find are highlighted, or being typed.
func (m *Model) Finding() bool { return is[*findBox](m.mode) || m.find.needle != "" }

func (m *Model) Typing() bool { return m.mode.typing() }

// Update takes the keys and the mouse while the reader has the focus, and every other message always.
func (m *Model) Update(msg tea.Msg) (tea.Cmd, Event) {
	if m.index == nil {
		if pressed(msg, keys.leave) {
			return nil, LeaveEvent{}
		}
		return nil, nil
	}
	shown, ok := m.mode.(*output)
	if !ok {
		return m.update(msg)
	}
	forOutput := shown.update(m, msg)
	switch msg.(type) {
	case tea.KeyMsg, tea.MouseMsg:
		return forOutput, nil
	}
	cmd, event := m.update(msg)
	return tea.Batch(forOutput, cmd), event
}

func (m *Model) update(msg tea.Msg) (cmd tea.Cmd, event Event) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		m.queued = append(m.queued, msg)
	case tea.MouseMsg:
		if msg.Action == tea.MouseActionPress { // a release may be of the click that opened the page
			m.query.jumping = false
		}
		cmd, event = m.mode.mouse(m, msg)
	case parsedMsg:
		if msg.index != m.index {
			return nil, nil
		}
		m.piecesChanged(m.index.applyParsed(msg))
	case styledMsg:
		if msg.index != m.index {
			return nil, nil
		}
		cmd = m.index.applyStyled(msg)
	case resumeFindMsg:
		if msg.reader != m {
			return nil, nil
		}
		m.find.resuming = false
	case rankedMsg:
		if msg.ranking != m.query.ranking {
			return nil, nil
		}
		cmd = m.applyRanked(msg)
	case slowRankingMsg:
		if msg.ranking != m.query.ranking {
			return nil, nil
		}
		msg.ranking.slow = true
	case pane.ModelInstalledMsg:
		if m.query.unsure {
			m.ForgetClosest()
		}
	case pipedMsg:
		if msg.command != m.command {
			return nil, nil
		}
		cmd = msg.show(m)
	case pane.SettingsChangedMsg:
	default:
		return nil, nil
	}
	if _, isKey := msg.(tea.KeyMsg); !isKey {
		cmd = tea.Batch(cmd, m.refresh()) // a key that has waited acts on the new frame
	}
	if len(m.queued) > 0 && event == nil {
		var fromKeys tea.Cmd
		fromKeys, event = m.pressQueued()
		cmd = tea.Batch(cmd, fromKeys, m.refresh())
	}
	if event == nil {
		event = m.pendingEvent()
	}
	return cmd, event
}

// piecesChanged updates what refers to pieces, of which the first kept are unchanged.
func (m *Model) piecesChanged(kept int) {
	m.find.invalidateFrom(kept)
	m.dropStaleChoices()
	if outline, ok := m.mode.(*outline); ok {
		outline.extend(m, kept)
	}
}

// refresh brings the frame up to date as far as it can, and starts the work that the rest needs.
func (m *Model) refresh() tea.Cmd {
	if m.index == nil {
		return nil
	}
	m.look = typeset.CurrentLook()
	resume := tea.Batch(m.seekMatch(), m.seekClosest())
	missing := m.layOut()
	m.revealSideways()
	return tea.Batch(m.index.work(m.look, missing, m.frame.upToDate), resume)
}

func (m *Model) pendingEvent() Event {
	switch {
	case !m.index.complete():
	case m.find.submitted && m.searchedAll():
		m.find.submitted = false
		return FindEvent{Text: m.find.text, Matches: m.find.total()}
	case !m.nearEndSent && m.nearEnd():
		m.nearEndSent = true
		return NearEndEvent{}
	}
	return nil
}
