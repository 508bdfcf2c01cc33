package typeset

import (
	"math"
	"slices"
)

// Overflow says how rows that are wider than the screen scroll sideways, in steps.
type Overflow struct {
	// held is the cells at the left that stay: margins, and a table's first column.
	held int
	// windows has, for each step, the cells that show beside the held ones. They leave one free for a mark.
	windows []window
	// markStyle is that of the arrows which show that there is more.
	markStyle string
}

type window struct{ from, to int }

// LastStep is the step at which the right edge shows.
func (o *Overflow) LastStep() int { return len(o.windows) - 1 }

func (o *Overflow) indent(cells int) {
	o.held += cells
	for i, w := range o.windows {
		o.windows[i] = window{w.from + cells, w.to + cells}
	}
}

// Crop returns what shows of a row at a step.
func (o *Overflow) Crop(row Row, step int) Row {
	w, width := o.windows[min(step, o.LastStep())], row.width()
	if width <= o.held {
		return row
	}
	cropped := row.cut(0, o.held)
	if w.from > o.held {
		cropped = append(row.cut(0, o.held-1), decoration("‹", o.markStyle))
	}
	cropped = append(cropped, row.cut(w.from, w.to)...)
	if width > w.to {
		cropped = append(cropped, spaces(o.held+w.to-w.from-cropped.width()), decoration("›", o.markStyle))
	}
	return cropped
}

// StepShowing returns a step at which the text of a row from one position up to another shows, or else its start.
// It keeps the current step if that will do.
func (o *Overflow) StepShowing(row Row, at, end, current int) int {
	best := current
	for step := -1; step <= o.LastStep(); step++ {
		tried := step
		if step < 0 {
			tried = current
		}
		if cropped := o.Crop(row, tried); cropped.Contains(at) {
			best = tried
			if cropped.Contains(end-1) || !row.Contains(end-1) {
				break
			}
		}
	}
	return best
}

// cut returns the cells of a row from one up to another. Half a wide character at the start becomes a space.
func (r Row) cut(from, to int) Row {
	start, end := point{span: len(r)}, point{span: len(r)}
	cell, padding := 0, -1
	for i, span := range r {
		for at := 0; at < len(span.Text); {
			glyph, cells := firstGlyph(span.Text[at:])
			if padding < 0 && cell >= from {
				start, padding = point{i, at}, cell-from
			}
			if cell+cells > to {
				if padding < 0 {
					return nil
				}
				return slices.Concat(Row{spaces(padding)}, between(r, start, point{i, at}))
			}
			cell, at = cell+cells, at+len(glyph)
		}
	}
	return slices.Concat(Row{spaces(padding)}, between(r, start, end))
}

// Overlay draws a span over the row from a cell on. Nothing else moves.
func (r Row) Overlay(cell int, over Span) Row {
	before := r.cut(0, cell)
	return slices.Concat(before, Row{spaces(cell - before.width()), over}, r.cut(cell+Row{over}.width(), math.MaxInt))
}

// SpanAt returns the span that is drawn in a cell, or an empty one.
func (r Row) SpanAt(cell int) Span {
	for _, span := range r {
		width := Row{span}.width()
		if 0 <= cell && cell < width {
			return span
		}
		cell -= width
	}
	return Span{}
}
