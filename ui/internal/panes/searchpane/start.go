package searchpane

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/dustin/go-humanize/english"

	"forage/engine"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/ui/internal/browser"
	"forage/ui/internal/intent"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// How much of each kind the start screen offers, and how far back in the library it looks.
const offeredSearches, offeredAgentPages, entriesScanned = 5, 5, 300

var resumeKey = keymap.Action("search.resume", "enter", "carry on", "enter")

// startScreen is what the pane offers before the first search.
type startScreen struct {
	offers []offer
	// last is the session's latest search, or nil.
	last *engine.SearchReport
	// switched says that the session has just been chosen, so that its results are listed without being offered.
	switched bool
	cursor   widgets.Cursor
	task     pane.Task
	// rows holds the offer on each line as last drawn, or -1.
	rows []int
}

// offer is one of: the open pages, the last search's results, a search, or a page that an agent read.
type offer struct {
	section, title, detail string

	pages, results bool
	query          string
	page           browser.Destination
}

const leftSection = "Open last time"

type startMsg struct {
	offers []offer
	last   *engine.SearchReport
}

func (s *startScreen) load(e *engine.Engine) tea.Cmd {
	return s.task.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		if config, err := e.Env().Load(); err != nil || !config.History {
			return startMsg{}
		}
		// The Library pane says why, if it cannot be read.
		left, _ := e.Library().Bookmarks.LeftOpen(ctx, 0)
		entries, _ := e.Library().History.Timeline(ctx, 0, entriesScanned)
		last, recent := lastSearch(ctx, e), e.Library().History.Recent(ctx, library.Search)
		recent = slices.DeleteFunc(recent, func(query string) bool { return last != nil && query == last.Query })
		return startMsg{slices.Concat(leftOffers(left, last), searchOffers(recent), agentOffers(entries, left.At)), last}
	})
}

func leftOffers(left library.OpenPages, last *engine.SearchReport) (offers []offer) {
	if len(left.Pages) > 0 {
		shown := left.Pages[left.Shown]
		offers = append(offers, offer{
			section: leftSection, pages: true, title: widgets.WithoutSiteName(shown.Label()),
			detail: widgets.Joined(english.Plural(len(left.Pages), "page", ""), widgets.Age(left.At)),
		})
	}
	if last != nil {
		detail := "in your library"
		if len(last.Outcomes) > 0 {
			detail = widgets.Joined(english.Plural(len(last.Merged()), "result", ""), widgets.Age(last.Outcomes[0].StoredAt))
		}
		offers = append(offers, offer{section: leftSection, results: true, title: clean.Line(last.Query), detail: detail})
	}
	return offers
}

func searchOffers(queries []string) (offers []offer) {
	for _, query := range queries[:min(len(queries), offeredSearches)] {
		offers = append(offers, offer{section: "Recent searches", title: clean.Line(query), query: query})
	}
	return offers
}

// agentOffers lists what agents have read since the user last had a page open, newest first.
func agentOffers(entries []library.Entry, since time.Time) (offers []offer) {
	section := "Read by your agent"
	if !since.IsZero() {
		section += " since"
	}
	listed := map[string]bool{}
	for _, entry := range entries {
		item, key := entry.Item, providers.URLKey(entry.Item.URL)
		if entry.Session.Agent && item.Kind == library.Page && entry.At.After(since) && !listed[key] &&
			len(offers) < offeredAgentPages {
			listed[key] = true
			offers = append(offers, offer{
				section: section, title: clean.Line(item.Label()), detail: widgets.Site(item.URL),
				page: browser.Destination{URL: item.URL, Title: item.Title, Query: entry.Find},
			})
		}
	}
	return offers
}

func (p *Pane) receiveStart(msg tea.Msg) tea.Cmd {
	s := &p.start
	reply, _ := s.task.Receive(msg)
	loaded, ok := reply.(startMsg)
	if !ok {
		return nil
	}
	wanted := s.switched && !p.results.started && !p.reading && p.box.Text() == ""
	s.offers, s.last, s.switched = loaded.offers, loaded.last, false
	s.cursor.Window(len(s.offers), len(s.offers))
	if wanted {
		return p.restoreResults()
	}
	return nil
}

// offering reports whether the start screen has something to choose from, and is in view.
func (p *Pane) offering() bool { return !p.results.started && !p.reading && len(p.start.offers) > 0 }

// canResume reports whether enter in the box is free to go back to what was open.
func (p *Pane) canResume() bool {
	return p.offering() && p.box.Text() == "" && p.start.offers[0].section == leftSection
}

func (p *Pane) take(o offer) tea.Cmd {
	switch {
	case o.query != "":
		p.box.Set(intent.AsWords(p.engine, o.query))
		return p.submit()
	case o.pages && p.window.Resume():
		return p.carryOn()
	case o.pages, o.results:
		return p.restoreResults()
	}
	p.box.Blur()
	p.reading = true
	return p.window.Open(o.page, nil)
}

func (p *Pane) pressInStart(msg tea.KeyMsg) tea.Cmd {
	switch s := &p.start; {
	case keymap.Matches(msg, cancelKey, editKey), msg.Type == tea.KeyUp && s.cursor.Index == 0:
		p.box.Focus()
	case keymap.Matches(msg, readKey):
		return p.take(s.offers[s.cursor.Index])
	default:
		if p.window.Enter(msg) {
			return p.carryOn()
		}
		s.cursor.Move(msg, len(s.offers), len(s.offers))
	}
	return nil
}

func (p *Pane) clickInStart(line int) tea.Cmd {
	if s := &p.start; line >= 0 && line < len(s.rows) && s.rows[line] >= 0 && s.rows[line] < len(s.offers) {
		return p.take(s.offers[s.rows[line]])
	}
	return nil
}

func (p *Pane) startView() string {
	s, box := &p.start, widgets.Box{Width: p.width, Height: p.underStrip(), Focused: !p.box.Focused()}
	width, height := box.Inside()
	measure := min(width, 96)
	margin := strings.Repeat(" ", (width-measure)/2)
	var lines []string
	s.rows = s.rows[:0]
	add := func(offer int, line string) {
		lines = append(lines, margin+line)
		s.rows = append(s.rows, offer)
	}
	selectedLine := 0
	for i, o := range s.offers {
		if i == 0 || o.section != s.offers[i-1].section {
			if i > 0 || height > len(s.offers)+6 {
				add(-1, "")
			}
			heading := "  " + theme.Bold.Render(o.section)
			if i == 0 && p.canResume() && p.box.Focused() {
				heading += "   " + widgets.Hints(resumeKey.Described("carries on"))
			}
			add(-1, heading)
		}
		selected, style := i == s.cursor.Index, theme.Plain
		if p.box.Focused() {
			selected = i == 0 && p.canResume()
		}
		if selected {
			selectedLine, style = len(lines), theme.Selected
		}
		title := widgets.ClipWords(o.title, measure-5-len([]rune(o.detail)))
		add(i, widgets.Gutter(selected)+widgets.Spread(style.Render(title), theme.Muted.Render(o.detail), measure-3))
	}
	hidden := min(max(selectedLine+1-height, 0), len(lines))
	s.rows = s.rows[hidden:]
	return box.Render(strings.Join(lines[hidden:], "\n"))
}
