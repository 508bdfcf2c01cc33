package layout

import (
	"slices"
	"strings"
	"unicode"
)

type kind uint8

const (
	paragraph kind = iota
	heading
	item
	code
	tabular
	// entry is a line of a table of contents or an index.
	entry
)

// block is what becomes one block of Markdown.
type block struct {
	kind  kind
	lines []*line
	// aside says that it is no part of the flow: a footnote, or sideways text.
	aside bool
	// page is where it begins, and column is that of its last line.
	page   int
	column *column
	// indent is how far its first line starts from the left margin.
	indent float32
	// marker is an item's bullet or number, or a footnote's mark; textIndent is where the text after it starts.
	marker     string
	textIndent float32
	// level is a heading's.
	level int
	// above and below are the distances to the baselines of its neighbours, or 0 at the column's ends.
	above, below float32
}

func (b *block) first() *line { return b.lines[0] }
func (b *block) last() *line  { return b.lines[len(b.lines)-1] }

func (b *block) text() string {
	texts := make([]string, len(b.lines))
	for i, l := range b.lines {
		texts[i] = l.text()
	}
	return strings.Join(texts, " ")
}

// blocks groups a column's lines.
func (c *column) blocks(n norms) (blocks []*block) {
	var open *block
	for i, l := range c.lines {
		if open != nil && c.extends(open, i, n) {
			open.lines = append(open.lines, l)
			continue
		}
		next := c.startBlock(i, n)
		if open != nil {
			open.below, next.above = l.y-open.last().y, l.y-open.last().y
		}
		open, blocks = next, append(blocks, next)
	}
	return demoteTerms(blocks, n)
}

func (c *column) startBlock(i int, n norms) *block {
	l := c.lines[i]
	b := &block{lines: []*line{l}, column: c, indent: l.X0 - c.left, textIndent: l.X0 - c.left}
	switch {
	case l.table != nil:
		b.kind = tabular
	case l.heading > 0:
		b.kind, b.level = heading, l.heading
	case c.isEntry(l):
		b.kind = entry
	case isCode(l, n) && !c.opensProse(i, n):
		b.kind = code
	default:
		marker, rest := listMarker(l)
		if marker != "" && (isBullet(marker) || !isProminent(l, n)) && (i > 0 || !c.isNote) {
			b.kind, b.marker, b.textIndent = item, marker, rest[0].X0-c.left
			b.lines[0] = newLine(rest, l.order)
		}
	}
	return b
}

// extends reports whether the column's line i belongs to the block before it.
func (c *column) extends(b *block, i int, n norms) bool {
	l := c.lines[i]
	switch {
	case l.table != nil || b.kind == tabular || b.kind == entry:
		return false
	case l.heading > 0 || b.kind == heading:
		return l.wrapped
	case b.kind == code:
		return c.extendsCode(b, i, n)
	case c.isEntry(l):
		// A long entry wraps before its number.
		if len(b.lines) > 1 || l.X0 < b.last().X0+l.size || l.y-b.last().y > 1.4*l.size || b.last().width() < 0.6*(c.right-c.left) {
			return false
		}
		b.kind = entry
		return true
	}
	return c.extendsParagraph(b, i, n)
}

func (c *column) extendsParagraph(b *block, i int, n norms) bool {
	l, last := c.lines[i], b.last()
	size, step := max(last.size, l.size), l.y-last.y
	if step < 0.85*min(size, n.size) { // the storeys of a formula
		return true
	}
	if last.style&Mono != 0 || l.style&Mono != 0 {
		size = max(size, min(n.size, 1.25*size))
	} else if abs(last.size-l.size) > 0.07*size {
		return false
	}
	centred := abs(l.middleX()-last.middleX()) < 0.3*size && abs(l.X0-last.X0) > 0.3*size && last.X0 > c.left+size
	full := c.isFull(b, l)
	// A sentence that runs on outweighs weaker signs of a break.
	runsOn := !last.endsSentence() && l.startsLower() && !isCode(l, n)
	if size > 1.15*n.size && (last.style^l.style)&Bold == 0 {
		centred = centred || abs(l.middleX()-last.middleX()) < 0.3*size && l.X0 > c.left+size
		return (step < 1.5*size || centred && step < 1.9*size) && (full || centred || runsOn || last.width() > 0.6*(c.right-c.left)) && !sectionNumber().MatchString(l.text())
	}
	switch marker, _ := listMarker(l); {
	case step > 1.13*n.leading*size+0.3 && (!full || !runsOn || step > max(2.1, 1.3*n.leading)*size):
		return false
	case isBullet(marker) && !isDash(marker),
		marker != "" && (!full || last.endsSentence() || b.kind == item && l.X0-c.left < b.textIndent-0.5*size):
		return false
	case (last.style^l.style)&Bold != 0 && (!full || last.style&Bold != 0 && len(b.lines) == 1 && last.X1 < c.right-2*size && !runsOn):
		return false
	case isCode(l, n) && (last.endsSentence() || last.X1 < c.right-0.3*(c.right-c.left) || l.X0 > last.X0+0.3*size):
		return false
	case centred && (!last.endsSentence() || full) && last.letters > 25:
		return true
	case !full:
		return runsOn && last.width() > 0.6*(c.right-c.left) && abs(l.X0-last.X0) < 2*size
	}
	switch shift := l.X0 - last.X0; {
	case abs(shift) < 0.5*size:
		return true
	case len(b.lines) > 1:
		return runsOn && b.kind != item
	case shift < 0: // an indented first line, unless this is the next term of a list
		isTerm := last.endsSentence() && l.X1 < c.right-3*size && !l.endsSentence() || i+1 < len(c.lines) && last.endsSentence() && !l.endsSentence() && abs(c.lines[i+1].X0-last.X0) < 0.5
		return shift > -5*size && !isTerm || runsOn
	}
	// A hanging indent.
	return !last.endsSentence() || slices.ContainsFunc(last.spans[1:], func(s Span) bool { return abs(s.X0-l.X0) < 0.5 })
}

// isFull reports whether the block's last line ended because the next word would not fit.
func (c *column) isFull(b *block, next *line) bool {
	last := b.last()
	word := next.firstWord()
	needed := word[len(word)-1].X1 - word[0].X0 + 0.6*last.size
	if isIdeograph(firstRune(word[0].Text)) {
		needed = 2 * last.size
	}
	if last.X1+min(needed, 0.6*last.width()) > c.right {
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
	return lastRune(text) == '\u00ad' || len(text) > 1 && lastRune(text) == '-' && unicode.IsLetter(lastRune(text[:len(text)-1]))
}

var pageList = pattern(`^(\d+|[ivxlc]+|[A-Z]-\d+)([,–-] ?\d+)*,?$`)

// isEntry reports a title that leads to page numbers, by dots or by a link.
func (c *column) isEntry(l *line) bool {
	if len(l.spans) < 2 {
		return false
	}
	end := &l.spans[len(l.spans)-1]
	linked := func(s *Span) bool { return s.link != nil && IsPageLink(s.link.Target) }
	if !l.leader && (!linked(&l.spans[0]) && !linked(end) || end.X0-l.spans[len(l.spans)-2].X1 < end.Size || end.X1 < c.right-2*end.Size) {
		return false
	}
	cells := chunksOf(l, nil)
	last := cells[len(cells)-1].text()
	return pageList().MatchString(last) && (len(cells) == 2 || len(cells) == 3 && !isNumeric(cells[1].text()))
}

const bullets = "•◦▪▫■□●○◆◇♦‣⁃∙·▶►▸▷➢➤➔✓✔❖❑❏"

func isDash(marker string) bool { return strings.Contains("-–—*∗", marker) }
func isBullet(marker string) bool {
	return marker != "" && (strings.Contains(bullets, marker) || isDash(marker))
}

var enumerator = pattern(`^(\d{1,3}[.)]|[a-z][.)]|[ivx]{2,4}[.)]|\((\d{1,2}|[a-z]|[ivx]{2,4})\)|\[\d{1,3}\])$`)

// listMarker splits off the bullet or the number that opens a line, if one does.
func listMarker(l *line) (marker string, rest []Span) {
	word, first := l.firstWord(), l.spans[0]
	if sign := string(firstRune(first.Text)); strings.Contains(bullets, sign) && sign != first.Text {
		first.Text, first.X0 = first.Text[len(sign):], first.X0+0.5*first.Size
		return sign, append([]Span{first}, l.spans[1:]...)
	}
	if strings.Contains(bullets, first.Text) {
		word = word[:1]
	}
	if len(word) == len(l.spans) || len(word) > 3 || len(first.Text) > 5 {
		return "", nil
	}
	marker, rest = plainText(word), l.spans[len(word):]
	switch {
	case marker == "o" && first.Style&Mono != 0 && rest[0].Style&Mono == 0: // Word's second level
		return "◦", rest
	case first.Style&Mono != 0 && l.style&Mono == 0 && isDash(marker):
	case isBullet(marker), !unicode.IsLetter(lastRune(marker)) && enumerator().MatchString(marker):
		return marker, rest
	}
	return "", nil
}
