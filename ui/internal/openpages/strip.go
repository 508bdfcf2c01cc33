package openpages

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/browser"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// A title in the strip is cut to fit, down to leastTitle cells. Beyond that the strip scrolls.
const leastTitle, mostTitle = 16, 32

// tab is a part of the strip. A click on it shows its page, if it has one.
type tab struct {
	text string
	page *browser.Browser
}

// StripRows is 1 while the strip of open pages tops the window. One page needs none: its frame names it.
func (w *Window) StripRows() int {
	if len(w.set.open) < 2 || w.set.zoomed && w.reading {
		return 0
	}
	return 1
}

// UnderStrip puts the strip above what a pane draws in the window's place.
func (w *Window) UnderStrip(body string) string { return w.strip(nil) + body }

// ClickStrip shows the page that a click in the window's place chose, and reports whether there is one.
func (w *Window) ClickStrip(msg tea.MouseMsg) bool {
	if w.StripRows() == 0 || msg.Y != 0 || msg.X < 0 || !widgets.Clicked(msg) {
		return false
	}
	for _, t := range w.tabs(nil) {
		if msg.X -= ansi.StringWidth(t.text); msg.X < 0 {
			if t.page != nil {
				w.Show(t.page)
			}
			return t.page != nil
		}
	}
	return false
}

// strip is the row with its newline, or nothing.
func (w *Window) strip(current *browser.Browser) string {
	if w.StripRows() == 0 {
		return ""
	}
	var row strings.Builder
	for _, t := range w.tabs(current) {
		row.WriteString(t.text)
	}
	return widgets.Spread(row.String(), theme.Muted.Render(w.set.tally(current)), w.frame.Width-1) + " \n"
}

func (s *Set) tally(current *browser.Browser) string {
	if at := slices.Index(s.open, current); at >= 0 {
		return fmt.Sprintf("%d/%d open", at+1, len(s.open))
	}
	return fmt.Sprintf("%d open", len(s.open))
}

// fit cuts the titles so that all have room or, failing that, scrolls to those around the current one.
func (w *Window) fit(titles []string, current, room int) (from, to, longest int) {
	const margins = 3
	fits := func(from, to int) bool {
		width := 0
		for _, title := range titles[from:to] {
			width += min(ansi.StringWidth(title), longest) + margins
		}
		return width <= room
	}
	for longest = mostTitle; longest > leastTitle && !fits(0, len(titles)); {
		longest--
	}
	from = min(w.firstTab, len(titles)-1)
	if current >= 0 {
		for from = min(from, current); from < current && !fits(from, current+1); {
			from++
		}
	}
	for to = from + 1; to < len(titles) && fits(from, to+1); {
		to++
	}
	for to == len(titles) && from > 0 && fits(from-1, to) {
		from--
	}
	w.firstTab = from
	return from, to, longest
}

// tabs lays out the pages that fit, between two arrows that lead to the rest.
func (w *Window) tabs(current *browser.Browser) []tab {
	const arrows = 2
	open := w.set.open
	titles := make([]string, len(open))
	for i, page := range open {
		titles[i] = tabTitle(page)
	}
	room := w.frame.Width - arrows - len(fmt.Sprintf("%d/%[1]d open ", len(open)))
	from, to, longest := w.fit(titles, slices.Index(open, current), room)
	tabs := []tab{{text: " "}}
	if from > 0 {
		tabs[0] = tab{theme.Muted.Render("‹"), open[from-1]}
	}
	for i, page := range open[from:to] {
		if i > 0 {
			tabs = append(tabs, tab{text: theme.Faint.Render("│")})
		}
		title := widgets.Clip(titles[from+i], longest)
		switch {
		case page != current:
			title = " " + theme.Muted.Render(title) + " "
		case theme.Colorless():
			title = "[" + title + "]"
		default:
			title = " " + theme.Selected.Render(title) + " "
		}
		tabs = append(tabs, tab{title, page})
	}
	if to < len(open) {
		tabs = append(tabs, tab{theme.Muted.Render("›"), open[to]})
	}
	return tabs
}

// tabTitle names a page that has no title by the end of its address, since the start is often the same.
func tabTitle(page *browser.Browser) string {
	title := page.Title()
	if strings.Contains(title, "://") && !strings.Contains(title, " ") {
		address := widgets.Address(title)
		return address[strings.LastIndex(address, "/")+1:]
	}
	name, _, _ := strings.Cut(widgets.WithoutSiteName(title), " — ") // a manual's "pathlib — Filesystem paths"
	return name
}
