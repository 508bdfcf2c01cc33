package content

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"forage/providers/internal/pdf/layout"
)

// maxPhrase is the length in bytes past which a phrase is not added to.
const maxPhrase = 500

// The directions of text that is upright, and that runs down the page.
const rightward, downward = 0, 3

// addSlanted adds a glyph that is level with no edge of the page. Its ends are in the page's own coordinates.
func (c *wordCollector) addSlanted(g *glyph, from, to point, size float64) {
	text := g.text
	gap := math.Hypot(from.x-c.slantedEnd.x, from.y-c.slantedEnd.y)
	last := len(c.slanted) - 1
	c.slantedEnd = to
	switch {
	case last >= 0 && gap < size && len(c.slanted[last].Text) < maxPhrase:
		if gap > 2*maxKern*size {
			text = " " + text
		}
		c.slanted[last].Text += text
	case strings.TrimSpace(text) != "" && c.count < maxSpans:
		// Its first letter is in its cell, though the very start may not be.
		c.slanted = append(c.slanted,
			layout.Span{Text: text, X0: float32(to.x), Y: float32(to.y), Size: float32(size), Style: g.style})
		c.count++
	}
}

// turnStacks finds vertical writing that was set a character at a time, and makes it run downward.
func (c *wordCollector) turnStacks() {
	const leastStack = 3
	spans := c.spans[rightward]
	if !slices.ContainsFunc(spans, isLoneIdeograph) {
		return
	}
	turn := c.views[rightward].inverse().then(c.views[downward])
	var level []layout.Span
	for start, end := 0, 0; start < len(spans); start = end {
		end++
		for end < len(spans) && isStacked(&spans[end-1], &spans[end]) {
			end++
		}
		ideographs := 0
		for _, s := range spans[start:end] {
			if isLoneIdeograph(s) {
				ideographs++
			}
		}
		// A short column, such as a paragraph's last, is known by the vertical text that it is among.
		among := c.letters[downward] > 0 && len(level) > 0 && level[len(level)-1].Text == "" &&
			ideographs > 0 && (end == len(spans) || spans[end].Y != spans[end-1].Y)
		if !among && (ideographs < leastStack || 2*ideographs <= end-start) {
			level = append(level, spans[start:end]...)
			continue
		}
		middle := spans[start].X0 + spans[start].Size/2
		for _, s := range spans[start:end] {
			top := turn.apply(float64(middle), float64(s.Y-0.88*s.Size))
			s.X0, s.X1, s.Y, s.Spaced = float32(top.x), float32(top.x)+s.Size, float32(top.y), false
			c.spans[downward] = append(c.spans[downward], s)
			c.letters[rightward] -= len(s.Text)
			c.letters[downward] += len(s.Text)
		}
		level = append(level, layout.Span{}) // stands for the stack
	}
	c.spans[rightward] = slices.DeleteFunc(level, func(s layout.Span) bool { return s.Text == "" })
}

func isLoneIdeograph(s layout.Span) bool {
	r, size := utf8.DecodeRuneInString(s.Text)
	return size == len(s.Text) && layout.IsCJK(r)
}

// isStacked reports a character right under another, closer than the rows of a table are.
func isStacked(above, s *layout.Span) bool {
	step, shift := s.Y-above.Y, s.X0-above.X0
	return step > 0.35*s.Size && step < 1.3*s.Size+max(shift, -shift) && max(shift, -shift) < 0.7*s.Size &&
		max(s.X1-s.X0, above.X1-above.X0) < 1.2*s.Size
}

// sideways gives a phrase for each line that is not upright, with X0 and Y at its place in the upright view.
func (c *wordCollector) sideways(upright int) (spans []layout.Span) {
	placed := func(s layout.Span, at point) layout.Span {
		s.X0, s.X1, s.Y = float32(at.x), float32(at.x), float32(at.y)
		return s
	}
	for direction := range c.spans {
		if direction == upright {
			continue
		}
		turn := c.views[direction].inverse().then(c.views[upright])
		for _, s := range phrases(c.spans[direction]) {
			spans = append(spans, placed(s, turn.apply(float64(s.X0+s.X1)/2, float64(s.Y-s.Size/3))))
		}
	}
	for _, s := range c.slanted {
		spans = append(spans, placed(s, c.views[upright].apply(float64(s.X0), float64(s.Y))))
	}
	return spans
}

// phrases is all that was collected, in no particular place.
func (c *wordCollector) phrases() []layout.Span {
	c.flush()
	return append(phrases(c.spans[rightward]), c.sideways(rightward)...)
}

// phrases joins the spans that follow each other on a line.
func phrases(spans []layout.Span) (joined []layout.Span) {
	for _, s := range spans {
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			gap := s.X0 - last.X1
			if math.Abs(float64(s.Y-last.Y)) < 1 && gap > -s.Size && gap < s.Size && len(last.Text) < maxPhrase &&
				(s.Style^last.Style)&layout.Struck == 0 {
				if s.SpacedFrom(last) {
					last.Text += " "
				}
				last.Text, last.X1 = last.Text+s.Text, s.X1
				continue
			}
		}
		joined = append(joined, s)
	}
	return joined
}

func textOf(phrases []layout.Span) string {
	texts := make([]string, len(phrases))
	for i, s := range phrases {
		texts[i] = s.Text
	}
	return strings.Join(texts, " ")
}
