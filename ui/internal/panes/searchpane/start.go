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
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// How much of each kind the start screen offers, and how far back in the library it looks.
const offeredRuns, offeredSearches, offeredAgentPages, entriesScanned = 2, 5, 5, 300

var resumeKey = keymap.Action("search.resume", "enter", "carry on", "enter")

// startScreen is what the pane offers before the first search.
type startScreen struct {
	offers []offer
	cursor widgets.Cursor
	task   pane.Task
	// rows holds the offer on each line as last drawn, or -1.
	rows []int
}

// offer is one of: a run's open pages, a search, or a page that an agent read.
type offer struct {
	section, title, detail string

	run   *library.OpenPages
	query string
	page  browser.Destination
}

func (s *startScreen) load(e *engine.Engine, thisRun string) tea.Cmd {
	return s.task.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		if config, err := e.Env().Load(); err != nil || !config.History {
			return []offer(nil)
		}
		// The Library pane says why, if it cannot be read.
		runs, _ := e.Library().Bookmarks.LeftOpen(ctx)
		entries, _ := e.Library().History.Timeline(ctx, 0, entriesScanned)
		runs = slices.DeleteFunc(runs, func(run library.OpenPages) bool { return run.App == thisRun })
		return slices.Concat(runOffers(runs), searchOffers(e.Library().History.Recent(ctx, library.Search)),
			agentOffers(entries, runs))
	})
}

func runOffers(runs []library.OpenPages) (offers []offer) {
	for i, run := range runs[:min(len(runs), offeredRuns)] {
		titles := []string{run.Pages[run.Shown].Label()}
		for j, page := range run.Pages {
			if j != run.Shown {
				titles = append(titles, page.Label())
			}
		}
		for j, title := range titles {
			titles[j] = widgets.ClipWords(widgets.WithoutSiteName(clean.Line(title)), 32)
		}
		offers = append(offers, offer{
			section: "Open last time", run: &runs[i],
			title:  strings.Join(titles, ", "),
			detail: widgets.Joined(english.Plural(len(run.Pages), "page", ""), widgets.Age(run.At)),
		})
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
func agentOffers(entries []library.Entry, runs []library.OpenPages) (offers []offer) {
	since, section := time.Time{}, "Read by your agent"
	if len(runs) > 0 {
		since, section = runs[0].At, section+" since"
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

func (s *startScreen) receive(msg tea.Msg) {
	if reply, _ := s.task.Receive(msg); reply != nil {
		s.offers = reply.([]offer)
		s.cursor.Window(len(s.offers), len(s.offers))
	}
}

// offering reports whether the start screen has something to choose from, and is in view.
func (p *Pane) offering() bool { return !p.results.started && !p.reading && len(p.start.offers) > 0 }

// canResume reports whether enter in the box is free to reopen the last run's pages.
func (p *Pane) canResume() bool {
	return p.offering() && p.box.Text() == "" && p.start.offers[0].run != nil
}

func (p *Pane) take(o offer) tea.Cmd {
	if o.query != "" {
		p.box.Set(o.query)
		return p.submit()
	}
	p.box.Blur()
	p.reading = true
	if o.run == nil {
		return p.window.Open(o.page, nil)
	}
	p.start.offers = slices.DeleteFunc(slices.Clone(p.start.offers), func(other offer) bool { return other.run == o.run })
	p.start.cursor = widgets.Cursor{}
	return p.window.Resume(*o.run)
}

func (p *Pane) pressInStart(msg tea.KeyMsg) tea.Cmd {
	switch s := &p.start; {
	case keymap.Matches(msg, cancelKey, editKey), msg.Type == tea.KeyUp && s.cursor.Index == 0:
		p.box.Focus()
	case keymap.Matches(msg, readKey):
		return p.take(s.offers[s.cursor.Index])
	default:
		if p.window.Enter(msg) {
			p.reading = true
		} else {
			s.cursor.Move(msg, len(s.offers), len(s.offers))
		}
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
	s, box := &p.start, widgets.Box{Width: p.width, Height: p.height, Focused: !p.box.Focused()}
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
