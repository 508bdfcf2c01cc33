package browser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/engine"
	scripted "forage/providers/browser"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/sources"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// Show is called after every message while the browser is in view. It lays the page out for the frame,
// and does what had to wait until the page was seen.
func (b *Browser) Show(frame widgets.Box) tea.Cmd {
	var cmds []tea.Cmd
	if b.deferred {
		cmds = append(cmds, b.Load(b.load.to))
	}
	cmds = append(cmds, b.markPinned())
	b.frame = frame
	width, height := frame.Inside()
	if text := [2]int{width, max(height-len(b.captionLines()), 0)}; text != b.text {
		b.text = text
		cmds = append(cmds, b.reader.SetSize(text[0], text[1]))
	}
	if b.unseen != nil {
		cmds = append(cmds, b.pointOut(*b.unseen))
		if b.unseen.WordsFailed {
			cmds = append(cmds, pane.Send(pane.WordsFailedMsg{}))
		}
		b.unseen = nil
	}
	if !b.covered() {
		cmds = append(cmds, b.reader.ShowPictures())
	}
	if b.notice != "" {
		cmds = append(cmds, pane.Notice("%s", b.notice))
		b.notice = ""
	}
	return tea.Batch(cmds...)
}

func (b *Browser) pointOut(page Result) tea.Cmd {
	b.reader.SetMarks(reader.Received, page.Received)
	switch {
	case page.Marked:
		return tea.Batch(b.reader.Reveal(page.Offset), b.highlight(page.Query))
	case page.Placed:
		return b.highlight(page.Query)
	case page.Find != "":
		return b.reader.Find(page.Find)
	case page.Query != "":
		return b.reader.ShowMatches(page.Query)
	}
	return nil
}

func (b *Browser) highlight(query string) tea.Cmd {
	if query == "" {
		return nil
	}
	return b.reader.HighlightMatches(query)
}

// front is the page that is being waited for, else the one in view, or nil.
func (b *Browser) front() *visit {
	if b.load != nil {
		return b.load.visit
	}
	return b.visit()
}

// URL is the address of the page in front, or "".
func (b *Browser) URL() string {
	if v := b.front(); v != nil {
		return v.url
	}
	return ""
}

// Address is the URL of the text in view or, for a page that has yet to be shown, of the one that it will load.
// Otherwise it is "".
func (b *Browser) Address() string {
	if b.deferred {
		return b.URL()
	}
	if doc, ok := b.reader.Content(); ok {
		return doc.URL
	}
	return ""
}

// Title names the page in front, loaded or not.
func (b *Browser) Title() string {
	if b.load != nil && b.load.entry != sameEntry {
		return clean.Line(cmp.Or(b.load.to.Title, b.load.to.Doing, wire.MaskCredentials(b.load.visit.url)))
	}
	if page := b.Page(); page.Content != nil {
		return clean.Line(cmp.Or(page.Heading, page.Content.Title, wire.MaskCredentials(page.Content.URL)))
	}
	return ""
}

// Chips is the state of each provider that was asked for the page in front.
func (b *Browser) Chips(width int) string {
	if v := b.front(); v != nil {
		return sources.Chips(v.statuses(), v.page.provider, width)
	}
	return ""
}

// statuses leaves out direct's call for scripts while the browser is answering it, or has: that was no failure.
func (v *visit) statuses() []engine.Status {
	statuses := v.outcomes.Statuses()
	if !slices.ContainsFunc(statuses, func(s engine.Status) bool { return s.Provider == scripted.Name && s.Err == nil }) {
		return statuses
	}
	return slices.DeleteFunc(statuses, func(s engine.Status) bool { return s.Err != nil && s.Err.NeedsScripts })
}

// View draws the frame and what is in it.
func (b *Browser) View(focused bool) string {
	box := b.frame
	box.Title, box.Focused = b.Title(), focused
	switch {
	case b.Empty(), b.covered() && b.Loading() && !b.Busy():
		return box.Render("")
	case b.covered():
		return box.Render(b.message().Render(box.Inside()))
	case b.Busy() && b.load.entry == newEntry:
		box.Title = widgets.Spinner() + " " + box.Title
	default:
		section, room := b.reader.Section(), box.NoteRoom()
		if section != "" { // it says more than where the page is from
			wanted := withSection(box.Title, section, leastTitle+ansi.StringWidth(sectionGap+section))
			room = min(room, box.Width-titleMargin-ansi.StringWidth(wanted))
		}
		box.Note = b.facts(room)
		box.Title = withSection(box.Title, section, box.Width-ansi.StringWidth(box.Note)-titleMargin)
	}
	return box.Render(strings.Join(append(b.captionLines(), b.reader.View()), "\n"))
}

const (
	// titleMargin is the cells of the top edge that neither the title nor the facts can have.
	titleMargin = 9
	// A title and a section are cut to no fewer cells than these.
	leastTitle, leastSection = 24, 16
	sectionGap               = " › "
)

// withSection adds to a title the section in view. The name of the site at the title's end is cut first.
func withSection(title, section string, room int) string {
	if section == "" || strings.HasPrefix(title, section) {
		return title
	}
	name := title
	for _, separator := range []string{" — ", " | ", " - ", " · "} {
		if ansi.StringWidth(name+sectionGap+section) > room {
			name, _, _ = strings.Cut(name, separator)
		}
	}
	spare := room - min(ansi.StringWidth(name), leastTitle) - ansi.StringWidth(sectionGap)
	if spare < min(ansi.StringWidth(section), leastSection) {
		return title
	}
	section = sectionGap + widgets.Clip(section, spare)
	return widgets.Clip(name, room-ansi.StringWidth(section)) + section
}

// facts is where the page is from and how far it is read. When room is short, the provider's timing goes first.
func (b *Browser) facts(room int) string {
	v, extent := b.visit(), b.extent()
	origin := ""
	if page := v.page; b.frame.Bare && page.Caption != "" { // it has no row of its own here
		origin, _, _ = strings.Cut(clean.Line(page.Caption), " · ")
	} else if page.provider != "" && (len(v.outcomes) > 1 || page.provider != "direct") {
		origin = "via " + page.provider
	}
	site, timed := widgets.Site(v.page.Content.URL), origin
	var choices []string
	if b.frame.Bare {
		if statuses := v.statuses(); len(statuses) == 1 && v.page.Caption == "" { // nor have the chips
			if timed = ansi.Strip(b.Chips(b.frame.Width)); statuses[0].Stale {
				origin = "old copy"
			}
		}
		choices = []string{
			widgets.Joined(widgets.Address(v.url), timed, extent), widgets.Joined(site, timed, extent),
		}
	}
	choices = append(choices, widgets.Joined(site, origin, extent), widgets.Joined(origin, extent),
		extent)
	for _, facts := range choices {
		if ansi.StringWidth(facts) <= room {
			return facts
		}
	}
	return extent
}

// extent is how far the page is read. A PDF's page is given first as it is printed, and so cited.
func (b *Browser) extent() string {
	page := b.visit().page
	current, count := b.reader.Page()
	if page.preview != nil {
		count = page.preview.Total
	}
	switch {
	case current > 0 && page.Content.Label(current) != "":
		return fmt.Sprintf("p. %s (%d of %d)", page.Content.Label(current), current, count)
	case current > 0:
		return fmt.Sprintf("page %d of %d", current, count)
	case b.Loading() && !b.Busy():
		return "loading more"
	}
	return cmp.Or(page.Extent, fmt.Sprintf("%d%%", b.reader.Percent()))
}

// captionLines stand between the top edge and the text.
func (b *Browser) captionLines() []string {
	page := b.Page()
	width, _ := b.frame.Inside()
	text, style := clean.Line(page.Caption), theme.Muted
	if page.preview != nil && !b.completing() {
		page.Note = "Only a few pages were read. Press " + reloadKey.Label() + " to read them all."
	}
	if page.Note != "" {
		text, style = clean.Line(page.Note), theme.Warn
	}
	switch {
	case text == "", b.frame.Bare && page.Note == "":
		return nil
	case b.frame.Bare:
		return []string{style.Render(widgets.Clip(text, width))}
	}
	// A long caption takes the blank line under it.
	lines := append(widgets.Wrap(text, width), "")
	return []string{style.Render(lines[0]), style.Render(widgets.Clip(strings.Join(lines[1:], " "), width))}
}

func (b *Browser) message() widgets.Message {
	if b.locked() {
		return b.passwordMessage()
	}
	if b.load.err != nil {
		return sources.Failure("The page did not load", b.load.err, b.load.visit.outcomes.Statuses(), b.Keys()...)
	}
	return widgets.Message{
		Title: widgets.Spinner() + " " + b.load.doing(), Body: b.load.step(), Next: []keymap.Binding{cancelKey},
	}
}

func (l *load) doing() string {
	return cmp.Or(l.to.Doing, "Loading "+cmp.Or(widgets.Site(l.visit.url), "the page"))
}

// step is what the providers still at work are doing.
func (l *load) step() string {
	var steps []string
	for _, outcome := range l.visit.outcomes {
		if !outcome.Done {
			steps = append(steps, cmp.Or(outcome.Step, "Asking "+outcome.Provider))
		}
	}
	return widgets.Joined(append(steps, l.progress)...)
}

func (b *Browser) Status() string {
	switch extension, extended := b.loader.(Extension); {
	case b.covered():
		return ""
	case b.reader.Typing():
	case b.completing() && b.load.preview != nil:
		return previewStatus(b.load.preview)
	case b.Busy() && !b.load.shown:
		return theme.Accent.Render(widgets.Spinner()+" "+b.load.doing()) +
			theme.Muted.Render("  "+b.load.step()+"  (esc cancels)")
	case extended && b.reader.Finding() && extension.FindHint(b).Enabled():
		return b.reader.Status() + widgets.HintGap() + widgets.Hints(extension.FindHint(b))
	}
	return b.reader.Status()
}
