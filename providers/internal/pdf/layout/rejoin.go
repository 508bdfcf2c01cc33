package layout

import (
	"slices"
	"strings"
	"unicode"

	"forage/providers/internal/lazy"
)

var caption = lazy.Regexp(`(?i)^((table|tab\.|figure|fig\.|chart|exhibit|listing|algorithm|example|tabelle|abbildung|` +
	`tableau|tabla|figura) ?[A-Z]?[-.]?([\dIVX]+[-.–]?)+[a-z]?($|[:. —–])|\[?([表图圖図표]|그림) ?\d)`)

func isCaption(l *line) bool {
	if len(l.spans) == 0 {
		return false
	}
	// The first letter rules out most lines, far sooner than the pattern does.
	first := firstRune(l.spans[0].Text)
	return (strings.ContainsRune("TFCELA[", first) || IsCJK(first)) &&
		caption().MatchString(plainText(l.spans[:min(len(l.spans), 3)]))
}

// rejoin merges the paragraphs, listings and tables that the end of a column or a page cut. What
// came between the halves, such as footnotes and floats, then follows the whole.
func rejoin(blocks []*block) (joined []*block) {
	for i, b := range blocks {
		if b == nil {
			continue
		}
		joined = append(joined, b)
		for at, page := i, b.page; !b.aside; {
			at = b.findRest(blocks, at+1, page)
			if at < 0 {
				break
			}
			rest := blocks[at]
			if b.kind == code {
				b.alignListing(rest)
			}
			b.lines, b.column, b.below = append(b.lines, rest.lines...), rest.column, rest.below
			blocks[at], page = nil, rest.page
		}
	}
	for i := 1; i < len(joined); i++ {
		joined[i].repeatHead(joined[:i])
	}
	return joined
}

// findRest gives the index of the block that continues b, which so far ends on this page, or -1.
func (b *block) findRest(blocks []*block, from, page int) int {
	const maxBetween, maxListing = 40, 150
	skipped, captioned := false, false
	for i := from; i < min(from+maxBetween, len(blocks)); i++ {
		next := blocks[i]
		switch {
		case next == nil || next.aside:
		case b.kind == code:
			// A long listing is left in parts, so that each is known by its page.
			if next.kind == code && next.column != b.column && next.page <= page+1 && len(b.lines) < maxListing &&
				abs(next.first().size-b.last().size) < 0.5 {
				return i
			}
			return -1
		case b.kind != paragraph && b.kind != item, next.page > page+2, next.kind == heading:
			return -1
		case (captioned || !skipped && next.column != b.column) && b.runsInto(next, skipped):
			return i
		case next.kind == tabular || isCaption(next.first()):
			skipped, captioned = true, true
		case next.isLabel(b.last().size):
			skipped = true
		default:
			return -1
		}
	}
	return -1
}

// isLabel reports what may be part of a figure, or a note under a table, in text of this size.
func (b *block) isLabel(size float32) bool {
	return b.first().size < 0.93*size && b.kind != code ||
		b.kind == paragraph && b.first().letters < 30 && !b.last().endsSentence()
}

// alignListing moves the lines that continue a listing to below its own.
func (b *block) alignListing(rest *block) {
	right, down := b.column.margin-rest.column.margin, b.last().y+1.2*b.last().size-rest.first().y
	for _, l := range rest.lines {
		l.X0, l.y = l.X0+right, l.y+down
		for i := range l.spans {
			l.spans[i].X0, l.spans[i].X1 = l.spans[i].X0+right, l.spans[i].X1+right
		}
	}
	rest.column = &column{margin: b.column.margin}
}

// repeatHead gives a table that goes on from the page before the bold head that it had there.
func (b *block) repeatHead(before []*block) {
	at := len(before) - 1
	for b.kind == tabular && at > 0 && before[at].aside {
		at--
	}
	if b.kind != tabular || before[at].kind != tabular || before[at].page != b.page-1 {
		return
	}
	isBold := func(row [][]*line) bool {
		return !slices.ContainsFunc(row, func(cell []*line) bool { return len(cell) > 0 && cell[0].style&Bold == 0 })
	}
	head, t := before[at].first().table.rows[0], b.first().table
	if len(head) == len(t.rows[0]) && isBold(head) && !isBold(t.rows[0]) {
		t.rows = slices.Insert(t.rows, 0, head)
	}
}

// runsInto reports whether next is the rest of a paragraph.
func (b *block) runsInto(next *block, afterFloats bool) bool {
	last, l := b.last(), next.first()
	if next.kind != paragraph || abs(last.size-l.size) > 0.07*l.size && (last.style|l.style)&Mono == 0 ||
		(last.style^l.style)&Bold != 0 ||
		isCaption(l) || afterFloats && isCaption(b.first()) {
		return false
	}
	if len(next.lines) == 1 && l.letters < 30 && !l.endsSentence() {
		return false
	}
	if !last.endsSentence() && unicode.IsLower(firstRune(strings.TrimLeft(l.text(), "(“‘"))) {
		return last.Width() > 0.6*(b.column.right-last.X0) && last.letters > 20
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
	return justified && !afterFloats && next.indent < last.X0-b.column.left+0.5*l.size &&
		!endsInColon(last)
}
