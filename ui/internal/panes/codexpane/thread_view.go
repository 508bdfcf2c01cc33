package codexpane

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"forage/providers/wire"
	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// An entry of the list is its question, two lines of preview and a gap.
const entryRows = 4

func (t *thread) visible() int {
	_, height := widgets.Inside(t.width, t.height)
	return max((height+1)/entryRows, 1)
}

// longerThan estimates whether the text overflows an area. It does not ask the layout, which depends on the answer.
func (t *thread) longerThan(width, height int) bool {
	doc, _ := t.reader.Content()
	rows := 0
	for line := range strings.Lines(doc.Text) {
		rows += 1 + len(line)/max(width, 1)
		if rows > height {
			return true
		}
	}
	return false
}

func (t *thread) view(focused bool) string {
	list, reading, sideBySide := t.layout()
	switch {
	case sideBySide:
		return widgets.Beside(t.listView(list, focused && !t.expanded), t.entryView(reading, focused && t.expanded))
	case t.expanded:
		return t.entryView(reading, focused)
	}
	return t.listView(list, focused)
}

func (t *thread) listView(width int, focused bool) string {
	inner, _ := widgets.Inside(width, t.height)
	var lines []string
	from, to := t.cursor.Window(len(t.entries), t.visible())
	for i, e := range t.entries[from:to] {
		selected := from+i == t.cursor.Index
		gutter, title, detail := widgets.Gutter(selected), theme.Bold, theme.Muted
		if selected {
			title = theme.Selected
		}
		mark, note := theme.Accent.Render(widgets.Spinner()), ""
		switch {
		case e.answered():
			mark = theme.Accent.Render("✓")
			if e.lookup == nil {
				note = e.tally()
			}
		case e.cancelled:
			mark = theme.Muted.Render("–")
		case !e.running():
			mark, detail = theme.Bad.Render("✗"), theme.Bad
		}
		lines = append(lines, gutter+widgets.Spread(mark+" "+title.Render(e.title), theme.Muted.Render(note), inner-2))
		preview := append(widgets.Wrap(e.preview(), inner-4), "", "")
		lines = append(lines, gutter+"  "+detail.Render(preview[0]),
			gutter+"  "+detail.Render(widgets.Clip(strings.TrimSpace(preview[1]+" "+preview[2]), inner-4)), "")
	}
	box := widgets.Box{
		Title: english.Plural(len(t.entries), "conversation", ""), Width: width, Height: t.height, Focused: focused,
	}
	if running := len(t.runningQuestions()); running > 0 {
		box.Note = fmt.Sprintf("%d running", running)
	}
	return box.Render(strings.Join(lines, "\n"))
}

func (t *thread) entryView(width int, focused bool) string {
	e := t.selected()
	box := widgets.Box{Title: e.title, Width: width, Height: t.height, Focused: focused, Bare: t.bare}
	switch {
	case !e.readable():
		return box.Render(e.message().Render(widgets.Inside(width, t.height)))
	case e.running():
		box.Note = widgets.Spinner() + " unfinished"
	case e.lookup == nil:
		box.Note = fmt.Sprintf("%s · %d%%", e.tally(), t.reader.Percent())
	}
	return box.Render(t.reader.View())
}

// tally reads as "3 turns · 5 sources", and says if the latest answer was made without a search.
func (e *entry) tally() string {
	var turns, unsearched string
	if count := len(e.lastTurn().Turns()); count > 1 {
		turns = english.Plural(count, "turn", "")
	}
	if e.answered() && !e.outcome.Searched() {
		unsearched = "no search"
	}
	return widgets.Joined(turns, english.Plural(len(e.answer.Sources()), "source", ""), unsearched)
}

func (e *entry) message() widgets.Message {
	const stepsShown = 6
	switch {
	case e.cancelled:
		return widgets.Message{Title: "Cancelled", Next: append(e.nextKeys(), editKey)}
	case !e.running():
		return widgets.Message{
			Title: "No answer", Body: e.outcome.Err.Message, Next: append(e.nextKeys(), editKey), Failed: true,
		}
	}
	var steps []string
	for _, step := range e.steps[max(len(e.steps)-stepsShown, 0):] {
		steps = append(steps, "· "+step.String())
	}
	return widgets.Message{
		Title: widgets.Spinner() + " Asking Codex", Body: strings.Join(steps, "\n"), Next: []keymap.Binding{cancelKey},
	}
}

// nextKeys lists the keys that may fix an entry that has no answer.
func (e *entry) nextKeys() []keymap.Binding {
	if e.outcome != nil && e.outcome.Err.Kind == wire.Auth {
		return []keymap.Binding{signInKey, againKey}
	}
	return []keymap.Binding{againKey}
}
