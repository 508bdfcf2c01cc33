package layout

import "slices"

var caption = pattern(`(?i)^(table|tab\.|figure|fig\.|chart|exhibit|listing|algorithm|example|tabelle|abbildung|tableau|tabla|figura) ?[A-Z]?[-.]?([\dIVX]+[-.–]?)+[a-z]?($|[:. —–])`)

// rejoin mends the paragraphs that the end of a column or a page cut. What came between the
// halves, such as footnotes and floats, then follows the whole.
func rejoin(blocks []*block) (joined []*block) {
	const maxBetween = 40
	for i, b := range blocks {
		if b == nil {
			continue
		}
		joined = append(joined, b)
		page, floats := b.page, false
		for j, end := i+1, i+maxBetween; j < min(end, len(blocks)) && (b.kind == paragraph || b.kind == item); j++ {
			next := blocks[j]
			if next == nil || next.kind == footnote || next.kind == aside {
				continue
			}
			if next.page > page+2 {
				break
			}
			if (next.column != b.column || floats) && b.runsInto(next, floats) {
				b.lines, b.column, b.below = append(b.lines, next.lines...), next.column, next.below
				blocks[j], page, floats, end = nil, next.page, false, j+maxBetween
			} else if floats = true; !next.isFloat(b) {
				break
			}
		}
	}
	return joined
}

// isFloat reports what may stand within a paragraph: a table, a caption, or the labels of a figure.
func (b *block) isFloat(body *block) bool {
	return b.kind == tabular || b.kind != heading && (caption().MatchString(b.first().text()) ||
		b.column != body.column && (b.first().size < 0.93*body.last().size && b.kind != code || len(b.lines) == 1 && b.indent > 5*body.last().size && b.kind == paragraph))
}

// runsInto reports whether next is the rest of a paragraph.
func (b *block) runsInto(next *block, afterFloats bool) bool {
	last, l := b.last(), next.first()
	if next.kind != paragraph || abs(last.size-l.size) > 0.07*l.size && (last.style|l.style)&Mono == 0 || (last.style^l.style)&Bold != 0 ||
		caption().MatchString(l.text()) || afterFloats && caption().MatchString(b.first().text()) {
		return false
	}
	if !last.endsSentence() && l.startsLower() {
		return last.width() > 0.6*(b.column.right-last.X0) && last.letters > 20
	}
	if !b.column.isFull(b, l) || last.letters < 20 {
		return false
	}
	if len(next.lines) > 1 && abs(l.X0-next.lines[1].X0) > 0.5*l.size {
		return false
	}
	if !last.endsSentence() {
		return !afterFloats || next.column != b.column
	}
	// A sentence ended with the line. Only a justified line that reaches the margin tells that the paragraph did not.
	justified := len(b.lines) > 1 && abs(b.lines[len(b.lines)-2].X1-last.X1) < 0.5 || abs(last.X1-b.column.right) < 0.6
	return justified && !afterFloats && next.indent < last.X0-b.column.left+0.5*l.size && !slices.Contains([]rune(":："), lastRune(last.text()))
}
