package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// isCode reports a line that is monospaced throughout, but for a comment at its end.
func isCode(l *line, n norms) bool {
	switch {
	case l.monoLetters == 0:
		return false
	case n.typewritten:
		return !readsAsProse(l)
	case l.style&Mono != 0:
		return l.spans[0].Style&Mono != 0 || !isBullet(l.spans[0].Text)
	}
	for i, s := range l.spans {
		if s.Style&Mono == 0 {
			return i > 0 && opensComment(l.spans[i-1].Text) && (i > 1 || len(l.spans) < 10) ||
				i > 0 && isPlaceholder(l.spans[i:])
		}
	}
	return true
}

func opensComment(word string) bool {
	return slices.Contains([]string{"#", "##", "###", "//", "/*", "%", ";;"}, word)
}

// isPlaceholder reports spans that end monospaced, with only signs other than commas in another font.
func isPlaceholder(spans []Span) bool {
	return spans[len(spans)-1].Style&Mono != 0 && !slices.ContainsFunc(spans, func(s Span) bool {
		return s.Style&Mono == 0 && (s.Text == "," || strings.ContainsFunc(s.Text, unicode.IsLetter))
	})
}

// readsAsProse judges a typewritten line by its words alone.
func readsAsProse(l *line) bool {
	signs := 0
	for i, s := range l.spans {
		if i > 1 && s.X0-l.spans[i-1].X1 > 1.5*s.Size && !l.leader {
			return false
		}
		signs += count([]byte(s.Text), func(c byte) bool { return strings.IndexByte("{}=;<>|_+*/\\#$&()", c) >= 0 })
	}
	return 14*signs < l.letters
}

// opensProse reports a monospaced line that is only the start of a paragraph.
func (c *column) opensProse(i int, n norms) bool {
	if i+1 == len(c.lines) {
		return false
	}
	l, next := c.lines[i], c.lines[i+1]
	return next.table == nil && next.heading == 0 && !isCode(next, n) && next.X0 < l.X0+1 &&
		l.X1 > c.right-0.15*(c.right-c.left) &&
		next.y-l.y < 1.1*n.leading*n.size && next.startsLower()
}

func (c *column) extendsCode(b *block, i int, n norms) bool {
	l, last := c.lines[i], b.last()
	step := l.y - last.y
	if isCode(l, n) {
		return step < 3.9*l.size && abs(l.size-last.size) < 0.25*l.size && !c.opensProse(i, n) && !c.isTerm(i, b, n)
	}
	// A line with words in another font, close among lines of code.
	if step > 1.1*n.leading*max(l.size, last.size) ||
		l.X0 < bounds(b.lines[max(len(b.lines)-20, 0):]).X0-1 || n.typewritten {
		return false
	}
	return l.spans[0].Style&Mono != 0 && (2*l.monoLetters > l.letters || abs(l.X0-last.X0) < 1) &&
		!l.endsSentence() && l.X1 < c.right-l.size ||
		l.letters < 12 && !strings.ContainsFunc(l.text(), unicode.IsLetter)
}

// isTerm reports a monospaced line that stands out to the left of a listing, after a gap.
func (c *column) isTerm(i int, b *block, n norms) bool {
	l := c.lines[i]
	return l.X0 < b.first().X0-l.size && l.y-b.last().y > 1.15*n.leading*l.size && i+1 < len(c.lines) &&
		!isCode(c.lines[i+1], n)
}

// demoteTerms makes paragraphs of the monospaced lines that name what the indented text under them describes.
func demoteTerms(blocks []*block, n norms) (out []*block) {
	for i, b := range blocks {
		if b.kind != code || len(b.lines) > 4 || i+1 == len(blocks) || blocks[i+1].kind != paragraph ||
			blocks[i+1].last().X0 < b.first().X0+n.size || b.below > 1.15*n.leading*n.size {
			out = append(out, b)
			continue
		}
		for _, l := range b.lines {
			out = append(out, &block{lines: []*line{l}, column: b.column, indent: b.indent})
		}
	}
	return out
}

// listing sets the lines of a block of code on a grid of characters again.
func listing(lines []*line) string {
	const maxSpaces = 120
	pitches := map[float32]int{}
	for _, l := range lines {
		for _, s := range l.spans {
			if s.Style&Mono != 0 && s.X1 > s.X0 {
				pitches[roundTo((s.X1-s.X0)/float32(len([]rune(s.Text))), 0.05)] += len(s.Text)
			}
		}
	}
	pitch, left, leading := max(commonest(pitches), 1), bounds(lines).X0, float32(math.MaxFloat32)
	for i := 1; i < len(lines); i++ {
		if step := lines[i].y - lines[i-1].y; step > 0 {
			leading = min(leading, step, 1.4*lines[i].size)
		}
	}
	var text strings.Builder
	for i, l := range lines {
		if i > 0 && l.y-lines[i-1].y > 1.6*leading {
			text.WriteByte('\n')
		}
		end := left
		for j := range l.spans {
			s := &l.spans[j]
			spaces := int((s.X0-end)/pitch + 0.5)
			if j > 0 && s.Style&l.spans[j-1].Style&Mono == 0 && s.SpacedFrom(&l.spans[j-1]) {
				spaces = max(spaces, 1)
			}
			text.WriteString(strings.Repeat(" ", min(max(spaces, 0), maxSpaces)))
			text.WriteString(straightQuotes.Replace(s.Text))
			end = s.X1
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// Typesetters curl the quotes of code; it would then not run.
var straightQuotes = strings.NewReplacer("’", "'", "‘", "`", "∗", "*", "\u00ad", "-")
