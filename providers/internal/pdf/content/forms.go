package content

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"forage/providers/internal/pdf/layout"
)

// The glyphs that are boxes, and those that are typed into one.
const emptyBoxes, ticks = "☐□❑❏❐❒▢◻", "xX×✕✖✗✘✓✔√●•■"

func isOneOf(text, signs string) bool {
	return len(text) <= 3 && utf8.RuneCountInString(text) == 1 && strings.Contains(signs, text)
}

// fillIn puts a form's answers among the words: those of its fields, and the boxes that are printed.
func (page *Painted) fillIn(fields []answer, shapes smallShapes) {
	// Each answer is compared with every word, which past this is too slow to be a form.
	const maxPairs = 20_000_000
	if (len(fields)+len(shapes))*(len(page.Spans)+len(fields)) > maxPairs {
		for _, field := range fields {
			page.Spans = append(page.Spans, field.span(layout.Span{Size: field.Height()}))
		}
		return
	}
	page.place(page.readBoxes(fields, shapes))
}

// readBoxes gives one answer for each box, though a field, a glyph and a drawing may all show it.
func (page *Painted) readBoxes(answers []answer, shapes smallShapes) []answer {
	if len(answers)+len(shapes) == 0 {
		return nil
	}
	var rings []answer
	for _, shape := range shapes {
		if sign := (answer{shape.Box, shapes.signOf(shape)}); sign.text != "" && page.standsAlone(sign) {
			answers = merge(answers, sign)
		}
		box := answer{shape.Box, shapes.stateOf(shape)}
		isBox := box.text != "" && page.readBox(&box, shapes)
		if isBox && shape.outline == round {
			rings = append(rings, box)
		} else if isBox {
			answers = merge(answers, box)
		}
	}
	// Rings are radio buttons only if some are chosen and some are not.
	has := func(text string) bool {
		return slices.ContainsFunc(rings, func(a answer) bool { return a.text == text })
	}
	if has(layout.TickedBox) && has(layout.EmptyBox) {
		for _, ring := range rings {
			answers = merge(answers, ring)
		}
	}
	for _, s := range page.Spans {
		if isOneOf(s.Text, emptyBoxes) && shapes.inkIn(smallShape{Box: s.Box(), lightness: 1}) {
			answers = merge(answers, answer{s.Box(), layout.TickedBox})
		}
	}
	page.dropBoxParts(answers)
	return answers
}

func (a answer) isBox() bool { return a.text == layout.EmptyBox || a.text == layout.TickedBox }

func (a answer) holds(s *layout.Span) bool { return a.Contains(s.Middle()) }

// standsAlone reports a bullet before the first word of a line, or another sign that is on a line
// and clear of its words.
func (page *Painted) standsAlone(sign answer) (isOnLine bool) {
	for i := range page.Spans {
		s := &page.Spans[i]
		gap := max(s.X0-sign.X1, sign.X0-s.X1)
		switch {
		case !answer{Box: sign.Grown(1)}.isLevelWith(s):
		case gap < 0.2*s.Size, sign.text == "•" && s.X0 < sign.X0 && gap < 3*s.Size:
			return false
		case sign.text != "•" || gap < 1.5*s.Size:
			isOnLine = true
		}
	}
	return isOnLine
}

// readBox looks for a tick that was typed in a drawn box. One with other text in it is not to be ticked, nor is one
// that has no label beside it, unless it is in a column of boxes.
func (page *Painted) readBox(box *answer, shapes smallShapes) (isBox bool) {
	const maxRow = 12
	bounds := box.Box
	var row smallShapes
	inColumn, hasPeer := false, false
	for _, s := range shapes {
		if !s.isClosed() || s.Touches(bounds) || max(s.Width()-bounds.Width(), bounds.Width()-s.Width()) > 0.6 {
			continue
		}
		hasPeer, inColumn = true, inColumn || max(s.X0-bounds.X0, bounds.X0-s.X0) < 0.3
		if max(s.Y0-bounds.Y0, bounds.Y0-s.Y0) < 1 && len(row) < maxRow {
			row = append(row, s)
		}
	}
	for i := range page.Spans {
		switch s := &page.Spans[i]; {
		case box.holds(s) && isOneOf(s.Text, ticks) && (hasPeer || !isOneOf(s.Text, "xX")):
			box.text = layout.TickedBox
		case slices.ContainsFunc(row, func(peer smallShape) bool { return peer.Contains(s.Middle()) }) &&
			!isOneOf(s.Text, ticks):
			return false // the boxes are for letters
		case box.holds(s), s.Box().Contains(box.MiddleX(), box.MiddleY()):
			return false
		case box.isLevelWith(s) && box.Height() < 2.5*s.Size && box.Height() > 0.45*s.Size:
			isBox = isBox || inColumn || bounds.Grown(3*s.Size).Touches(s.Box())
		}
	}
	return isBox
}

func merge(answers []answer, box answer) []answer {
	at := slices.IndexFunc(answers, func(a answer) bool { return box.Contains(a.MiddleX(), a.MiddleY()) })
	switch {
	case at < 0:
		return append(answers, box)
	case box.text == layout.TickedBox && answers[at].isBox(), box.isBox() && isOneOf(answers[at].text, ticks):
		answers[at].text = layout.TickedBox
	}
	return answers
}

// dropBoxParts removes the glyphs and lines that draw the boxes.
func (page *Painted) dropBoxParts(answers []answer) {
	for i, box := range answers {
		if !box.isBox() && !isOneOf(box.text, "✓✗•") {
			continue
		}
		page.Spans = slices.DeleteFunc(page.Spans, func(s layout.Span) bool {
			if box.isBox() && box.holds(&s) && isOneOf(s.Text, ticks) {
				answers[i].text = layout.TickedBox
			}
			return box.holds(&s) && isOneOf(s.Text, emptyBoxes+ticks)
		})
		within := box.Grown(2).Encloses
		page.Pictures = slices.DeleteFunc(page.Pictures, within)
		page.Rules, page.Drawings = slices.DeleteFunc(page.Rules, within), slices.DeleteFunc(page.Drawings, within)
	}
}

func (a answer) isLevelWith(s *layout.Span) bool {
	_, middle := s.Middle()
	return middle > a.Y0 && middle < a.Y1
}

// place puts each answer beside its label in the order of drawing too, which tells columns from rows.
func (page *Painted) place(answers []answer) {
	if len(answers) == 0 {
		return
	}
	slices.SortStableFunc(answers, func(a, b answer) int { return int(a.X0) - int(b.X0) })
	before := map[int][]layout.Span{}
	for _, a := range answers {
		at := a.nearest(page.Spans)
		if at < 0 {
			before[0] = append(before[0], a.span(layout.Span{Size: 10}))
			continue
		}
		label := page.Spans[at]
		if label.X0 < a.X0 || !a.isLevelWith(&label) {
			at++
		}
		before[at] = append(before[at], a.span(label))
	}
	var spans []layout.Span
	for i, s := range page.Spans {
		spans = append(append(spans, before[i]...), s)
	}
	page.Spans = append(spans, before[len(page.Spans)]...)
}

// nearest is the index of the word that is closest to an answer, on its line if there is one; or -1.
func (a answer) nearest(spans []layout.Span) int {
	const costOfHeight = 20
	best, least := -1, float32(math.MaxFloat32)
	for i := range spans {
		s := &spans[i]
		_, middle := s.Middle()
		distance := max(s.X0-a.X1, a.X0-s.X1, 0) + costOfHeight*max(a.Y0-middle, middle-a.Y1, 0) +
			max(middle-a.MiddleY(), a.MiddleY()-middle)
		if distance < least {
			best, least = i, distance
		}
	}
	return best
}

// span sets an answer in the type of its label, and on its line if it is level with it.
func (a answer) span(label layout.Span) layout.Span {
	s := layout.Span{Text: a.text, X0: a.X0, X1: a.X1, Size: label.Size, Y: label.Y, Spaced: true}
	if !a.isLevelWith(&label) {
		s.Size = min(s.Size, 12, max(a.Height(), 4))
		s.Y = min(a.MiddleY(), a.Y0+1.5*s.Size) + 0.35*s.Size
	}
	if utf8.RuneCountInString(a.text) > 1 || a.Width() > maxBoxSide {
		s.X0 += min(2, a.Width()/4)
		s.X1 = min(s.X1, s.X0+0.5*s.Size*float32(utf8.RuneCountInString(a.text)))
	}
	return s
}
