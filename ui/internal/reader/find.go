package reader

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"sort"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
	"forage/ui/internal/widgets"
)

// finder searches the words of the pieces, not their rows, so a match may wrap or cross styles,
// and need not have been rendered.
type finder struct {
	// text is the search text. It is kept after the find ends, for n and N to reuse.
	text     string
	isRegexp bool
	// needle is the folded text while the find is on, else "". A regular expression also has a pattern, or is invalid.
	needle  string
	pattern *regexp.Regexp
	invalid string
	// cumulative counts the matches in the pieces up to and including each one searched so far.
	cumulative []int
	// resuming says that a resumeFindMsg is on its way.
	resuming bool

	match stretch
	found bool
	// seeking is the direction in which a match is wanted from the position from, or 0.
	seeking   int
	from      position
	submitted bool
}

// resumeFindMsg gives a slow search its next turn.
type resumeFindMsg struct{ reader *Model }

// Find highlights a text and goes to its first match from the top of the view.
func (m *Model) Find(text string) tea.Cmd {
	m.stopFind()
	m.find.isRegexp = false
	m.find.start(text, m.frame.start())
	return m.refresh()
}

func (f *finder) start(text string, from position) {
	f.stop()
	text = clean.Text(text)
	if strings.TrimSpace(text) == "" {
		return
	}
	f.text, f.needle, f.seeking, f.from = text, typeset.Fold(text), 1, from
	if f.isRegexp {
		var err error
		f.pattern, err = regexp.Compile("(?im)" + text)
		if failure, ok := errors.AsType[*syntax.Error](err); ok {
			f.invalid = string(failure.Code)
		}
	}
}

func (f *finder) stop() {
	f.needle, f.pattern, f.invalid = "", nil, ""
	f.cumulative, f.found, f.seeking, f.submitted = f.cumulative[:0], false, 0, false
}

// stopFind also drops the passages that stood in for its matches.
func (m *Model) stopFind() {
	m.find.stop()
	m.ForgetClosest()
}

// ForgetClosest drops the passages of a find that has no match. While the find is on, it then asks for them again.
func (m *Model) ForgetClosest() {
	if m.query.ofFind {
		m.setQuery(query{})
	}
}

func (f *finder) invalidateFrom(nth int) { f.cumulative = f.cumulative[:min(nth, len(f.cumulative))] }

func (f *finder) total() int { return f.before(len(f.cumulative)) }

// before counts the matches in the pieces before the nth.
func (f *finder) before(nth int) int {
	nth = min(nth, len(f.cumulative))
	if nth == 0 {
		return 0
	}
	return f.cumulative[nth-1]
}

// matches lists where each match in a piece starts and ends.
func (f *finder) matches(p *piece) (found []Range) {
	switch {
	case f.pattern != nil:
		for _, match := range f.pattern.FindAllStringIndex(p.Text, -1) {
			if match[0] < match[1] {
				found = append(found, Range{Start: match[0], End: match[1]})
			}
		}
	case f.needle != "" && f.invalid == "":
		for at := 0; ; at += len(f.needle) {
			i := strings.Index(p.Folded[at:], f.needle)
			if i < 0 {
				break
			}
			at += i
			found = append(found, Range{Start: at, End: at + len(f.needle)})
		}
	}
	return found
}

// count takes in the pieces not yet searched. A regular expression can be slow, so it gets only a part in each turn.
func (f *finder) count(pieces []*piece) {
	total, budget := f.total(), 64<<10
	for _, p := range pieces[len(f.cumulative):] {
		if !f.isRegexp {
			total += strings.Count(p.Folded, f.needle)
		} else if budget > 0 {
			total, budget = total+len(f.matches(p)), budget-len(p.Text)
		} else {
			return
		}
		f.cumulative = append(f.cumulative, total)
	}
}

// searchedAll reports whether the count of matches is final.
func (m *Model) searchedAll() bool {
	return m.index.complete() && len(m.find.cumulative) == len(m.index.pieces)
}

// rank counts the matches that start before a position.
func (m *Model) rank(s position) int {
	if s.nth >= len(m.find.cumulative) {
		return m.find.total()
	}
	matches := m.find.matches(m.index.pieces[s.nth])
	return m.find.before(s.nth) + sort.Search(len(matches), func(i int) bool { return matches[i].Start >= s.at })
}

// matchAt returns the match with a rank.
func (m *Model) matchAt(rank int) stretch {
	nth := sort.SearchInts(m.find.cumulative, rank+1)
	match := m.find.matches(m.index.pieces[nth])[rank-m.find.before(nth)]
	return stretch{position{nth, match.Start}, match.End}
}

// seekMatch counts the matches in any new pieces, and goes to the one wanted once that is known.
func (m *Model) seekMatch() (resume tea.Cmd) {
	f := &m.find
	if f.needle == "" {
		return nil
	}
	f.count(m.index.pieces)
	if len(f.cumulative) < len(m.index.pieces) && !f.resuming {
		f.resuming, resume = true, pane.Send(resumeFindMsg{m})
	}
	if f.seeking == 0 {
		return resume
	}
	rank, total := m.rank(f.from)+min(f.seeking, 0), f.total()
	if (rank < 0 || rank >= total || f.from.nth >= len(f.cumulative)) && !m.searchedAll() {
		return resume // only the end of the text tells whether to wrap round
	}
	f.seeking, f.found = 0, total > 0
	if f.found {
		m.goToMatch((rank + total) % total)
	}
	return resume
}

func (m *Model) goToMatch(rank int) {
	m.find.match, m.find.found, m.find.seeking, m.revealed = m.matchAt(rank), true, 0, nowhere
	m.scrollIntoView(m.find.match)
}

// seekClosest asks for the closest passages once a find that is no longer being typed has proved to have no match.
func (m *Model) seekClosest() tea.Cmd {
	f := &m.find
	if f.needle == "" || f.isRegexp || m.Typing() || m.query.ofFind || f.total() > 0 || !m.searchedAll() {
		return nil
	}
	cmd := m.startQuery(f.text)
	m.query.ofFind, m.query.jumping = true, is[reading](m.mode)
	return cmd
}

// nextMatch steps from the current match or, if the user has scrolled away from that, from the view.
func (m *Model) nextMatch(direction int) tea.Cmd {
	f := &m.find
	switch {
	case m.onPassages():
		m.nextPassage(direction)
		return nil
	case f.text == "":
		return pane.Notice("Press %s to find text in this page.", keys.find.Label())
	case f.needle == "":
		f.start(f.text, position{})
	}
	m.link, f.seeking, f.from = chosenLink{}, direction, m.frame.start()
	if f.found && (!m.frame.upToDate || m.frame.shows(f.match.position)) {
		f.from = position{f.match.nth, f.match.at + max(direction, 0)}
	}
	return nil
}

// matchCount is the find's state, such as "2 of 5".
func (m *Model) matchCount() string {
	f := &m.find
	count := ""
	switch {
	case f.needle == "":
	case f.invalid != "":
		count = theme.Bad.Render(f.invalid)
	case f.total() == 0 && m.searchedAll():
		count = theme.Bad.Render("no matches")
	case f.total() == 0:
		count = theme.Muted.Render("searching…")
	case f.found:
		count = theme.Warn.Render(fmt.Sprintf("%d of %d", min(m.rank(f.match.position)+1, f.total()), f.total()))
	default:
		count = theme.Warn.Render(fmt.Sprintf("%d found", f.total()))
	}
	if f.isRegexp {
		return theme.Accent.Render("regexp ") + count
	}
	return count
}

func (m *Model) findStatus() string {
	f := &m.find
	status := theme.Accent.Render("/") + widgets.Clip(clean.Line(f.text), 24) + "  " + m.matchCount()
	switch {
	case f.total() > 0:
	case m.query.waiting():
		return m.withHints(status+theme.Muted.Render(" · looking for the closest…"), keys.cancel)
	case m.onPassages():
		return m.closestStatus()
	case m.query.hasNearest:
		return m.withHints(status+theme.Muted.Render(" · "+m.query.verdict), keys.find, keys.clear)
	default:
		return m.withHints(status, keys.find, keys.clear)
	}
	return m.withHints(status, keys.right.When(m.frame.overflows()), keys.nextMatch, m.pinKey(), keys.clear,
		keys.previousMatch)
}
