package browser

import (
	"cmp"
	"fmt"
	"strings"

	"forage/providers/clean"
	"forage/ui/internal/pane"
	"forage/ui/internal/sources"
	"forage/ui/internal/theme"
)

// URL is the address of the page in front, or "".
func (b *Browser) URL() string {
	if v := b.visit(); v != nil {
		return v.url
	}
	return ""
}

// Chips is the state of each provider that was asked for the page in front.
func (b *Browser) Chips(width int) string {
	if v := b.visit(); v != nil {
		return sources.Chips(v.outcomes.Statuses(), v.inView, width)
	}
	return ""
}

// View draws the frame and what is in it.
func (b *Browser) View(focused bool) string {
	box := pane.Box{Width: b.width, Height: b.height, Focused: focused}
	if b.covered() {
		box.Title = clean.Line(cmp.Or(b.load.to.Title, b.load.visit.url))
		return box.Render(b.placard().Render(pane.Inside(b.width, b.height)))
	}
	doc, _ := b.reader.Document()
	box.Title = clean.Line(cmp.Or(doc.Title, doc.URL))
	note := []string{pane.Site(doc.URL)}
	if v, ok := doc.Data.(*visit); ok && (len(v.outcomes) > 1 || v.inView != "direct") {
		note = append(note, "via "+v.inView)
	}
	note = append(note, fmt.Sprintf("%d%%", b.reader.Percent()))
	for len(note) > 1 && (note[0] == "" || len(strings.Join(note, " · ")) > b.width/2-4) {
		note = note[1:]
	}
	box.Note = strings.Join(note, " · ")
	return box.Render(b.reader.View())
}

func (b *Browser) placard() pane.Placard {
	if b.load.err != nil {
		return sources.Failure("The page did not load", b.load.err, b.load.visit.outcomes.Statuses(), b.Keys()...)
	}
	return pane.Placard{Title: pane.Spinner() + " " + b.loading(), Body: b.load.step(), Next: []pane.Binding{cancelKey}}
}

func (b *Browser) loading() string {
	return "Loading " + cmp.Or(pane.Site(b.load.visit.url), "the page")
}

// step is what the providers still at work are doing.
func (l *load) step() string {
	var steps []string
	for _, outcome := range l.visit.outcomes {
		if !outcome.Done {
			steps = append(steps, cmp.Or(outcome.Step, "Asking "+outcome.Provider))
		}
	}
	return strings.Join(steps, " · ")
}

// Status is the line for the footer, or "".
func (b *Browser) Status() string {
	switch {
	case b.covered():
		return ""
	case b.Busy() && !b.load.shown && !b.reader.Typing():
		return theme.Accent.Render(pane.Spinner()+" "+b.loading()) + theme.Muted.Render("  "+b.load.step()+"  (esc cancels)")
	}
	return b.reader.Status()
}

// Loaded reports that a page is in view, rather than a placard or nothing.
func (b *Browser) Loaded() bool { return !b.Empty() && !b.covered() }
