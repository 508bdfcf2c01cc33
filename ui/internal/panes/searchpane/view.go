package searchpane

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize/english"

	"forage/engine"
	"forage/providers/clean"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/sources"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

func (p *Pane) View() string { return p.header() + "\n" + p.body() }

func (p *Pane) header() string {
	current := ""
	if p.results.list > 0 {
		current = p.results.shown().Outcomes[0].Provider
	}
	room, top := p.width-4, " "+p.box.Render(p.width-2)+"\n   "
	if p.box.Focused() && p.box.Text() != "" {
		choice := theme.Muted.Render("providers: " + p.picker.Summary())
		return top + widgets.Lead(p.typed().Line(p.withWords(), room), choice, room)
	}
	chips := sources.Chips(p.results.report.Outcomes.Statuses(), current, room)
	choice := widgets.Clip("providers: "+p.picker.Summary(), room-ansi.StringWidth(chips)-3)
	if ansi.StringWidth(choice) < len("providers: auto") {
		choice = ""
	}
	return top + widgets.Spread(chips, theme.Muted.Render(choice), room)
}

func (p *Pane) withWords() string {
	if slices.Equal(p.picker.Providers(), []string{libraryProvider}) {
		return "search your library"
	}
	return "search the web"
}

// underStrip is the height of what is drawn in the window's place.
func (p *Pane) underStrip() int { return max(p.height-p.window.StripRows(), 0) }

func (p *Pane) body() string {
	listWidth, readerWidth, sideBySide := widgets.Split(p.width)
	focused := !p.box.Focused()
	switch {
	case p.picker.IsOpen():
		return p.picker.View(p.width, p.height)
	case p.offering():
		return p.window.UnderStrip(p.startView())
	case len(p.results.hits) == 0 && !p.reading:
		box := widgets.Box{Title: p.results.title(), Width: p.width, Height: p.underStrip(), Focused: focused}
		return p.window.UnderStrip(box.Render(p.message().Render(box.Inside())))
	case p.reading && (!sideBySide || len(p.results.hits) == 0):
		return p.window.View(focused)
	case !sideBySide:
		return p.window.UnderStrip(p.results.render(listWidth, p.underStrip(), focused))
	case p.showsPage():
		return widgets.Beside(p.results.render(listWidth, p.height, focused && !p.reading),
			p.window.View(focused && p.reading))
	}
	return widgets.Beside(p.results.render(listWidth, p.height, focused), p.window.UnderStrip(p.summary(readerWidth)))
}

func (p *Pane) message() widgets.Message {
	shown := p.results.shown()
	statuses := shown.Outcomes.Statuses()
	waiting := len(statuses) == 0 || slices.ContainsFunc(statuses, func(s engine.Status) bool { return !s.Done })
	next := slices.DeleteFunc(p.Keys(), func(b keymap.Binding) bool { return b.Name() == editKey.Name() })
	switch {
	case !p.results.started:
		return widgets.Message{
			Title: "What do you want to know?",
			Body:  "Search needs no key or account. Results open in a reader here, and what you read is kept in your Library.",
			Next: slices.Concat(next, []keymap.Binding{keymap.Switcher}, pane.TabHints(),
				[]keymap.Binding{keymap.Key("ctrl+c", "quit")}),
		}
	case p.search.Running() && waiting:
		return widgets.Message{
			Title: widgets.Spinner() + " Searching", Body: clean.Line(shown.Query), Next: []keymap.Binding{cancelKey},
		}
	case errors.Is(p.results.err, context.Canceled) && (p.results.list == 0 || statuses[0].Err == sources.Cancelled):
		return widgets.Message{Title: "Search cancelled", Next: next}
	case p.results.err != nil && p.results.list == 0:
		return sources.Failure("The search failed", p.results.err, statuses, next...)
	case len(shown.Outcomes.Successes()) == 0:
		return sources.Failure(statuses[0].Provider+" failed", statuses[0].Err, statuses, next...)
	}
	return widgets.Message{
		Title: "No results", Body: "Nothing was found for “" + clean.Line(shown.Query) +
			"”. Try fewer words, looser filters or other providers.", Next: next,
	}
}

func (r *results) title() string {
	count := english.Plural(len(r.hits), "result", "")
	switch {
	case len(r.hits) == 0:
		return ""
	case r.list > 0:
		return count + " from " + r.shown().Outcomes[0].Provider
	case r.listCount() > 1:
		return count + ", merged"
	}
	return count
}

func (r *results) render(width, height int, focused bool) string {
	innerWidth, innerHeight := widgets.Inside(width, height)
	// Each result has a title, a site line, its snippet and a blank line;
	// the snippet takes a second line if all still fit.
	snippetLines := 1
	if len(r.hits)*5-1 <= innerHeight {
		snippetLines = 2
	}
	r.rows = 3 + snippetLines
	r.visible = (innerHeight + 1) / r.rows
	from, to := r.cursor.Window(len(r.hits), r.visible)
	var lines []string
	// One more is drawn than fits whole, so that the list is seen to go on.
	for i := from; i < min(to+1, len(r.hits)); i++ {
		for _, line := range r.entry(r.hits[i], i == r.cursor.Index, innerWidth-2, snippetLines) {
			lines = append(lines, widgets.Gutter(i == r.cursor.Index)+line)
		}
		lines = append(lines, "")
	}
	box := widgets.Box{
		Title: r.title(), Note: fmt.Sprintf("%d/%d", r.cursor.Index+1, len(r.hits)), Width: width, Height: height,
		Focused: focused,
	}
	return box.Render(strings.Join(lines, "\n"))
}

func (r *results) entry(hit engine.Hit, selected bool, width, snippetLines int) []string {
	titleStyle := theme.Bold
	if selected {
		titleStyle = theme.Selected
	} else if r.visited[hit.URL] {
		titleStyle = theme.Muted
	}
	snippet := append(widgets.Wrap(clean.Cut(clean.Line(hit.Snippet), 600), width), "", "")
	// The last line takes the rest, to be cut with an ellipsis.
	snippet[snippetLines-1] = strings.TrimSpace(strings.Join(snippet[snippetLines-1:], " "))
	lines := []string{titleStyle.Render(widgets.Clip(hit.Title, width)), r.origin(hit, width)}
	for _, line := range snippet[:snippetLines] {
		lines = append(lines, theme.Muted.Render(widgets.Clip(line, width)))
	}
	return lines
}

// origin is the line that says where a result is from.
func (r *results) origin(hit engine.Hit, width int) string {
	line := ""
	if r.visited[hit.URL] {
		line += theme.Accent.Render(" ✓ read")
	}
	if r.listCount() > 1 && r.list == 0 {
		line += theme.Muted.Render(" · " + strings.Join(hit.Providers, " "))
	}
	if hit.PublishedAt != "" {
		line += theme.Muted.Render(" · " + shortDate(hit.PublishedAt))
	}
	site := widgets.Site(hit.URL)
	path := widgets.ClipPath(strings.TrimPrefix(widgets.Address(hit.URL), site), width-ansi.StringWidth(site+line))
	return theme.Link.Render(site) + theme.Muted.Render(path) + line
}

// shortDate drops the time of day from a timestamp, and leaves a phrase alone.
func shortDate(text string) string {
	if day := len(time.DateOnly); len(text) > day {
		if _, err := time.Parse(time.DateOnly, text[:day]); err == nil {
			return text[:day]
		}
	}
	return text
}
