package layout

import "strings"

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
	// aside says that it is no part of the flow: a footnote, a figure, or sideways text.
	aside bool
	// page is where it begins, and column is that of its last line.
	page   int
	column *column
	// indent is how far its first line starts from the left margin.
	indent float32
	// marker is an item's bullet or number, or a footnote's mark; textIndent is where the text after it starts.
	marker     string
	textIndent float32
	// isAnswer says that its bullet means something, as a tick or a box does.
	isAnswer bool
	// level is a heading's.
	level int
	// above and below are the distances to the baselines of its neighbours, or 0 at the column's ends.
	above, below float32
}

func (b *block) first() *line { return b.lines[0] }
func (b *block) last() *line  { return b.lines[len(b.lines)-1] }

func (b *block) text() string {
	var text strings.Builder
	for i, l := range b.lines {
		if i > 0 && !isIdeograph(lastRune(text.String())) {
			text.WriteByte(' ')
		}
		text.WriteString(l.text())
	}
	return text.String()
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
	keepChoices(blocks)
	return demoteTerms(blocks, n)
}

func (c *column) startBlock(i int, n norms) *block {
	l := c.lines[i]
	b := &block{lines: []*line{l}, column: c, indent: l.X0 - c.left, textIndent: l.X0 - c.left}
	switch {
	case l.table != nil:
		b.kind = tabular
	case l.formula:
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
	case l.table != nil || b.kind == tabular || b.kind == entry, l.formula || b.last().formula:
		return false
	case l.heading > 0 || b.kind == heading:
		return l.wrapped
	case b.kind == code:
		return c.extendsCode(b, i, n)
	case c.isEntry(l):
		// A long entry wraps before its number.
		if len(b.lines) > 1 || l.X0 < b.last().X0+l.size || l.y-b.last().y > 1.4*l.size ||
			b.last().Width() < 0.6*(c.right-c.left) {
			return false
		}
		b.kind = entry
		return true
	}
	return c.extendsParagraph(b, i, n)
}
