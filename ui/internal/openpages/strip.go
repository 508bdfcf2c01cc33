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
const leastTitle, mostTitle = 13, 32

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

// tabs lays out the pages that fit, between two arrows that lead to the rest.
func (w *Window) tabs(current *browser.Browser) []tab {
	const arrows, margins = 2, 3
	open := w.set.open
	room := w.frame.Width - arrows - len(fmt.Sprintf(" %d/%[1]d open ", len(open))) + 1
	count := max(min(room/(leastTitle+margins), len(open)), 1)
	if at := slices.Index(open, current); at >= 0 {
		w.scroll.Index = at
	}
	from, to := w.scroll.Window(len(open), count)
	tabs := []tab{{text: " "}}
	if from > 0 {
		tabs[0] = tab{theme.Muted.Render("‹"), open[from-1]}
	}
	for i, page := range open[from:to] {
		if i > 0 {
			tabs = append(tabs, tab{text: theme.Faint.Render("│")})
		}
		title := widgets.Clip(tabTitle(page), min((room-1)/count-margins, mostTitle))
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
	return widgets.WithoutSiteName(title)
}
