package librarypane

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"forage/engine/export"
	"forage/engine/library"
	"forage/providers/markdown"
	"forage/ui/internal/reader"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
	"forage/ui/internal/widgets"
)

// briefPart is a part of the brief, set for the screen.
type briefPart struct {
	export.Part
	lines []string
	// top is the row of the whole brief on which it starts.
	top int
}

func (b briefPart) end() int { return b.top + len(b.lines) }

// isHeading reports a fixed heading, which the selection passes over.
func (b briefPart) isHeading() bool {
	return b.Item.Kind == "" && markdown.FirstBlock(b.Text).Kind == markdown.Header
}

// loadBrief sets the very parts that an export joins. Only the hints in place of what is missing are not sent.
func loadBrief(
	ctx context.Context, store library.Services, session library.Session, look typeset.Look, width int,
) (set []briefPart, _ error) {
	parts, err := export.BriefParts(ctx, store.History, session)
	if err != nil {
		return nil, err
	}
	add := func(part export.Part, lines []string) {
		top := 0
		if len(set) > 0 {
			top = set[len(set)-1].end()
			if !part.Tight {
				top++
			}
		}
		set = append(set, briefPart{part, lines, top})
	}
	hint := func(text string) []string { return widgets.Paragraph(text, width, "", theme.Muted.Italic(true)) }
	for _, part := range parts {
		if part.Text == "" {
			add(part, hint("Your conclusion goes here. Select this line and press enter to write it."))
		} else if part.Address != "" { // the sender should see what its links give away
			add(part, append(setLines(part.Text, look, width), "   "+theme.Muted.Render(widgets.Clip(part.Address, width-3))))
		} else {
			add(part, setLines(part.Text, look, width))
		}
	}
	if len(parts) == 2 {
		add(export.Part{}, hint(fmt.Sprintf("Your quotes go here. While you read, %s pins one, and %s adds a note to it.",
			reader.PinKey.How(), reader.PinWithNoteKey.How())))
	}
	return set, nil
}

func setLines(text string, look typeset.Look, width int) (lines []string) {
	for piece := range typeset.Parse(markdown.Parse(text), typeset.Cursor{}, typeset.Options{}) {
		styled, _ := look.Style(piece) // the reader reports a style that cannot be used
		for _, row := range styled.Layout(width, false).Rows {
			lines = append(lines, row.String())
		}
	}
	return lines
}

// briefView is the brief with one part selected.
type briefView struct {
	parts []briefPart
	// at is the selected part, and top the first row in view.
	at, top int
	// toSelect is a pin to select, once the brief has it.
	toSelect int64
}

func (b *briefView) selected() briefPart {
	if b.at >= len(b.parts) {
		return briefPart{}
	}
	return b.parts[b.at]
}

// take shows new parts, and keeps the selection on its pin.
func (b *briefView) take(parts []briefPart) {
	for _, id := range []int64{b.selected().Item.ID, b.toSelect} {
		if at := slices.IndexFunc(parts, func(part briefPart) bool { return part.Item.ID == id }); id != 0 && at >= 0 {
			b.at = at
		}
	}
	b.parts, b.at, b.toSelect = parts, max(min(b.at, len(parts)-1), 0), 0
	if b.selected().isHeading() {
		b.at--
	}
}

// move selects the next (1) or previous (-1) part, but first scrolls through one that is taller than the view.
func (b *briefView) move(step, height int) {
	switch part := b.selected(); {
	case step > 0 && part.end() > b.top+height, step < 0 && part.top < b.top:
		b.top += step
	case b.at+step >= 0 && b.at+step < len(b.parts):
		b.at += step
		if b.selected().isHeading() {
			b.at += step
		}
	}
	b.scroll(height)
}

// scroll shows as much of the selected part as fits, with the least movement.
func (b *briefView) scroll(height int) {
	part := b.selected()
	first, last := part.top, part.end()-height
	b.top = min(max(b.top, min(first, last)), max(first, last))
	b.top = max(min(b.top, b.rows()-height), 0)
}

func (b *briefView) rows() int {
	if len(b.parts) == 0 {
		return 0
	}
	return b.parts[len(b.parts)-1].end()
}

// briefRoom is the size of the brief's text, beside the gutter.
func (p *Pane) briefRoom() (width, height int) {
	width, height = widgets.Inside(p.width, p.height-1)
	return max(min(width-2, typeset.MaxProseWidth), 2), max(height, 1)
}

func (p *Pane) briefBox() string {
	b := &p.brief
	_, height := p.briefRoom()
	b.scroll(height)
	lines := make([]string, height)
	for i, part := range b.parts {
		for row := max(part.top, b.top); row < min(part.end(), b.top+height); row++ {
			lines[row-b.top] = widgets.Gutter(i == b.at) + part.lines[row-part.top]
		}
	}
	box := widgets.Box{Title: viewTitles[briefList], Width: p.width, Height: p.height - 1, Focused: p.focus == onList}
	if b.rows() > height {
		box.Note = fmt.Sprintf("%d%%", 100*(b.top+height)/b.rows())
	}
	return box.Render(strings.Join(lines, "\n"))
}
