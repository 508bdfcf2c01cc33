package layout

import (
	"slices"
	"unicode"
)

// extendsParagraph reports whether line i goes on with a paragraph or an item.
func (c *column) extendsParagraph(b *block, i int, n norms) bool {
	l, last := c.lines[i], b.last()
	size, step := max(last.size, l.size), l.y-last.y
	if step < 0.85*min(size, n.size) { // the stacked lines of a formula
		return true
	}
	if last.style&Mono != 0 || l.style&Mono != 0 {
		size = max(size, min(n.size, 1.25*size))
	} else if abs(last.size-l.size) > 0.07*size {
		return false
	}
	centred := abs(l.MiddleX()-last.MiddleX()) < 0.3*size && abs(l.X0-last.X0) > 0.3*size && last.X0 > c.left+size
	full := c.isFull(b, l)
	// A sentence that runs on outweighs weaker signs of a break.
	continues := !last.endsSentence() && l.startsLower() && !isCode(l, n)
	// Chinese has no capitals to go by, and its lines are often far apart. But they reach the margin.
	if (full || last.X1 > c.widest-2*size) && step < 2.8*size && IsCJK(lastRune(last.spans[len(last.spans)-1].Text)) &&
		c.fillsLine(b, l) {
		return true
	}
	if size > 1.15*n.size && (last.style^l.style)&Bold == 0 {
		centred = centred || abs(l.MiddleX()-last.MiddleX()) < 0.3*size && l.X0 > c.left+size
		return (step < 1.5*size || centred && step < 1.9*size) &&
			(full || centred || continues || last.Width() > 0.6*(c.right-c.left)) && !sectionNumber().MatchString(l.text())
	}
	switch marker, _ := listMarker(l); {
	case step > 1.13*n.leading*size+0.3 && (!full || !continues || step > max(2.1, 1.3*n.leading)*size):
		return false
	case isBullet(marker) && !isDash(marker),
		marker != "" && (!full || last.endsSentence() || b.kind == item && l.X0-c.left < b.textIndent-0.5*size):
		return false
	case (last.style^l.style)&Bold != 0 && (l.spans[0].Style&last.style&Bold == 0 || !full || last.letters < 25) &&
		(!full || last.style&Bold != 0 && len(b.lines) == 1 && last.X1 < c.right-2*size && !continues):
		return false
	case isCode(l, n) && (last.endsSentence() || last.X1 < c.right-0.3*(c.right-c.left) || l.X0 > last.X0+0.3*size):
		return false
	case centred && (!last.endsSentence() || full) && last.letters > 25:
		return true
	case !full:
		return continues && last.Width() > 0.6*(c.right-c.left) && abs(l.X0-last.X0) < 2*size
	}
	switch shift := l.X0 - last.X0; {
	case abs(shift) < 0.5*size:
		return true
	case len(b.lines) > 1:
		return continues && b.kind != item
	case shift < 0: // an indented first line, unless this is the next term of a list
		isTerm := last.endsSentence() && l.X1 < c.right-3*size && !l.endsSentence() ||
			i+1 < len(c.lines) && last.endsSentence() && !l.endsSentence() && abs(c.lines[i+1].X0-last.X0) < 0.5
		// In an index, the lines that a page number ends are whole.
		end := last.spans[len(last.spans)-1]
		if end.link != nil && IsPageLink(end.link.Target) && l.X1 < c.right-size && !l.endsSentence() {
			return false
		}
		return shift > -5*size && !isTerm || continues
	}
	// A hanging indent.
	return !last.endsSentence() || slices.ContainsFunc(last.spans[1:], func(s Span) bool { return abs(s.X0-l.X0) < 0.5 })
}

// isFull reports whether the block's last line ended because the next word would not fit.
func (c *column) isFull(b *block, next *line) bool {
	last := b.last()
	needed := next.firstWordWidth() + 0.6*last.size
	if last.X1+min(needed, 0.6*last.Width()) > c.right {
		return true
	}
	// A quotation or an abstract has margins of its own.
	if last.letters < 25 {
		return false
	}
	if abs(next.X1-last.X1) < 0.5 || len(b.lines) > 1 && abs(b.lines[len(b.lines)-2].X1-last.X1) < 0.5 {
		return true
	}
	inset := min(last.X0, next.X0) - c.left
	return !last.endsSentence() && last.X1+needed > c.right-min(inset, 4*last.size) || endsInHyphen(last)
}

func endsInHyphen(l *line) bool {
	text := l.spans[len(l.spans)-1].Text
	return lastRune(text) == '\u00ad' ||
		len(text) > 1 && lastRune(text) == '-' && unicode.IsLetter(lastRune(text[:len(text)-1]))
}

// fillsLine reports a long line that stops within a sentence, over one that starts no further in.
func (c *column) fillsLine(b *block, next *line) bool {
	last := b.last()
	marker, _ := listMarker(next)
	return !last.endsSentence() && last.Width() > 12*last.size && next.X0 < last.X0+0.5*last.size && marker == "" &&
		(last.style^next.style)&Bold == 0 && !sectionNumber().MatchString(next.text()) && len(chunksOf(last, nil)) == 1
}
