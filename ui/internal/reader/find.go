package reader

import (
	"fmt"
	"sort"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader/internal/typeset"
	"forage/ui/internal/theme"
)

// finder searches the words of the pieces, not their rows, so a match may wrap or cross styles,
// and need not have been rendered.
type finder struct {
	box pane.Input
	// text is what was asked for. It outlasts the find, for n and N to take up again.
	text string
	// needle is the folded text while the find is on, else "".
	needle string
	// cumulative counts the matches in the pieces up to and including each one searched so far.
	cumulative []int

	match position
	found bool
	// seeking is the direction in which a match is wanted from the position from, or 0.
	seeking int
	from    position
	// origin is where the view was when the box opened.
	origin    place
	submitted bool
}

// Find highlights a text and goes to its first match from the top of the view.
func (m *Model) Find(text string) tea.Cmd {
	m.find.start(text, m.frame.start())
	return m.refresh()
}

func (f *finder) start(text string, from position) {
	f.stop()
	if text = clean.Text(text); strings.TrimSpace(text) != "" {
		f.text, f.needle, f.seeking, f.from = text, typeset.Fold(text), 1, from
	}
}

func (f *finder) stop() {
	f.needle, f.cumulative, f.found, f.seeking, f.submitted = "", f.cumulative[:0], false, 0, false
}

func (f *finder) invalidateFrom(nth int) { f.cumulative = f.cumulative[:min(nth, len(f.cumulative))] }

func (f *finder) total() int { return f.before(len(f.cumulative)) }

// before counts the matches in the pieces before the nth.
func (f *finder) before(nth int) int {
	if nth = min(nth, len(f.cumulative)); nth == 0 {
		return 0
	}
	return f.cumulative[nth-1]
}

// matches lists the positions of the matches in a piece.
func (f *finder) matches(p *piece) (positions []int) {
	for at := 0; f.needle != ""; at += len(f.needle) {
		i := strings.Index(p.Folded[at:], f.needle)
		if i < 0 {
			break
		}
		at += i
		positions = append(positions, at)
	}
	return positions
}

// rank counts the matches that start before a spot.
func (m *Model) rank(s position) int {
	if s.nth >= len(m.find.cumulative) {
		return m.find.total()
	}
	return m.find.before(s.nth) + sort.SearchInts(m.find.matches(m.index.pieces[s.nth]), s.at)
}

// seekMatch counts the matches in any new pieces, and goes to the one wanted once that is known.
func (m *Model) seekMatch() {
	f := &m.find
	if f.needle == "" {
		return
	}
	total := f.total()
	for _, p := range m.index.pieces[len(f.cumulative):] {
		total += strings.Count(p.Folded, f.needle)
		f.cumulative = append(f.cumulative, total)
	}
	if f.seeking == 0 {
		return
	}
	rank := m.rank(f.from) + min(f.seeking, 0)
	if (rank < 0 || rank >= total) && !m.index.complete() {
		return // only the end of the text tells whether to wrap round
	}
	if f.seeking, f.found = 0, total > 0; f.found {
		rank = (rank + total) % total
		nth := sort.SearchInts(f.cumulative, rank+1)
		f.match = position{nth, f.matches(m.index.pieces[nth])[rank-f.before(nth)]}
		m.scrollIntoView(f.match)
	}
}

func (m *Model) openFind() {
	m.mode, m.link = finding, chosenLink{}
	m.find.stop()
	m.find.origin, m.find.from = m.currentPlace(), m.frame.start()
	m.find.box.Set("")
	m.find.box.Focus()
}

func (m *Model) pressInFind(msg tea.KeyMsg) {
	f := &m.find
	switch {
	case pressed(msg, keys.cancel), msg.Type == tea.KeyBackspace && f.box.Value() == "":
		m.mode = reading
		f.stop()
		m.goTo(f.origin)
	case pressed(msg, keys.submit):
		if m.mode = reading; f.box.Value() == "" {
			f.start(f.text, f.from)
		}
		f.submitted = f.needle != ""
	default:
		before := f.box.Value()
		if f.box.Type(msg); f.box.Value() != before {
			f.start(f.box.Value(), f.from)
			m.target = f.origin
			m.layOut() // the view moves on from there only for a match that is out of sight
		}
	}
}

// nextMatch steps from the current match or, if the user has scrolled away from that, from the view.
func (m *Model) nextMatch(direction int) tea.Cmd {
	f := &m.find
	if f.text == "" {
		return pane.Notice("Press / to find text in this page.")
	}
	if f.needle == "" {
		f.start(f.text, position{})
	}
	m.link, f.seeking, f.from = chosenLink{}, direction, m.frame.start()
	if f.found && (!m.frame.upToDate || m.frame.shows(f.match)) {
		f.from = position{f.match.nth, f.match.at + max(direction, 0)}
	}
	return nil
}

func (m *Model) findStatus() string {
	f := &m.find
	count := ""
	switch {
	case f.needle == "":
	case f.total() == 0 && m.index.complete():
		count = theme.Bad.Render("no matches")
	case f.total() == 0:
		count = theme.Muted.Render("searching…")
	case f.found:
		count = theme.Warn.Render(fmt.Sprintf("%d of %d", min(m.rank(f.match)+1, f.total()), f.total()))
	default:
		count = theme.Warn.Render(fmt.Sprintf("%d found", f.total()))
	}
	if m.mode == finding {
		return f.box.Render(max(min(m.width-16, 40), 12)) + " " + count
	}
	status := theme.Accent.Render("/") + pane.Clip(clean.Line(f.text), 24) + "  " + count
	if f.total() == 0 {
		return status + hints(keys.find, keys.clear)
	}
	return status + hints(keys.nextMatch, keys.previousMatch, keys.clear)
}
