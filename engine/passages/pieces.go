package passages

import (
	"slices"
	"sort"
	"strings"

	"forage/providers/markdown"
)

// shape is what a piece is.
type shape uint8

const (
	sectionShape shape = iota
	listShape
	// blockShape is any block of Markdown, however deep in lists and quotes.
	blockShape
	rowShape
	statementShape
	// partShape is a statement, a member or a line of a file.
	partShape
	sentenceShape
)

// piece is a node in the tree of places where a page may be cut: a section has blocks and lists, a list has items,
// an item has blocks again, and a block has sentences, rows or statements.
type piece struct {
	markdown.Range
	shape shape
	// source is its text without the marks of the items and quotes around it, and toPage maps that to the page.
	source markdown.Block
	toPage func(markdown.Range) markdown.Range

	// signature is that of a definition in a file.
	signature markdown.Range

	parent *piece
	// index is its place among its parent's children.
	index int
	// group is the earlier child that heads it, as a row may head some rows, or "else" some statements.
	group *piece

	// The rest is found when it is first needed.
	children []*piece
	// frame is what any of its children needs around it: fences, a header, a signature.
	frame   []markdown.Range
	isSplit bool
	size    int
}

func (p *piece) is(kinds ...markdown.Kind) bool {
	return p != nil && p.shape == blockShape && slices.Contains(kinds, p.source.Kind)
}

// sibling gives the piece so many places on, or nil.
func (p *piece) sibling(distance int) *piece {
	if at := p.index + distance; p.parent != nil && at >= 0 && at < len(p.parent.children) {
		return p.parent.children[at]
	}
	return nil
}

func (p *piece) adopt(child *piece) *piece {
	child.parent, child.index = p, len(p.children)
	p.children = append(p.children, child)
	return child
}

// add gives p a child that is a range of its source.
func (p *piece) add(s shape, r markdown.Range) *piece {
	text := p.source.Text[r.Start-p.source.Offset : r.End-p.source.Offset]
	return p.adopt(&piece{
		Range: p.toPage(r), shape: s, source: markdown.Block{Offset: r.Start, Text: text}, toPage: p.toPage,
	})
}

// treeOf gives the piece that holds a unit's block and those around it, from one title or page mark to the next.
func (d *rankedPage) treeOf(u *unit) *piece {
	if at := slices.IndexFunc(d.trees, func(p *piece) bool { return p.Start <= u.Start && u.End <= p.End }); at >= 0 {
		return d.trees[at]
	}
	isText := func(i int) bool {
		return i >= 0 && i < len(d.blocks) && d.blocks[i].Kind != markdown.PageMark && !d.isTitle(i)
	}
	first, last := u.block, u.block
	for isText(u.block) && isText(first-1) {
		first--
	}
	for isText(last + 1) {
		last++
	}
	tree := &piece{Range: markdown.Range{Start: d.blocks[first].Offset, End: d.blocks[last].End()}, isSplit: true}
	tree.addBlocks(d.blocks[first:last+1], func(r markdown.Range) markdown.Range { return r })
	d.trees = append(d.trees, tree)
	return tree
}

// addBlocks gathers each run of items into a list.
func (p *piece) addBlocks(blocks []markdown.Block, toPage func(markdown.Range) markdown.Range) {
	var list *piece
	for _, block := range blocks {
		child := &piece{Range: toPage(block.Range()), shape: blockShape, source: block, toPage: toPage}
		if block.Kind != markdown.Item {
			p.adopt(child)
			list = nil
			continue
		}
		if list == nil {
			list = p.adopt(&piece{Range: child.Range, shape: listShape, isSplit: true})
		}
		list.End = list.adopt(child).End
	}
}

func (d *rankedPage) sizeOf(p *piece) int {
	if p.size == 0 {
		p.size = d.readable(p.Range)
	}
	return p.size
}

// childrenOf is empty for a sentence, and for a single line of code.
func (d *rankedPage) childrenOf(p *piece) []*piece {
	if p.isSplit {
		return p.children
	}
	p.isSplit = true
	switch {
	case p.shape == sentenceShape:
	case p.shape == statementShape:
		p.splitStatement()
	case p.shape == partShape:
		d.splitPart(p)
	case p.is(markdown.Fenced, markdown.Indented):
		p.splitCode()
	case p.is(markdown.Table):
		p.splitTable()
	case p.is(markdown.Item, markdown.Quote) && p.depth() < 2*markdown.MaxDepth:
		p.splitContainer()
	default:
		for _, sentence := range d.wholeSentences(p.Range, maxProse) {
			p.adopt(&piece{Range: sentence, shape: sentenceShape})
		}
	}
	return p.children
}

// childrenIn gives those that overlap a range.
func (d *rankedPage) childrenIn(p *piece, r markdown.Range) []*piece {
	all := d.childrenOf(p)
	all = all[sort.Search(len(all), func(i int) bool { return all[i].End > r.Start }):]
	return all[:sort.Search(len(all), func(i int) bool { return all[i].Start >= r.End })]
}

func (p *piece) depth() (depth int) {
	for ; p != nil; p = p.parent {
		depth++
	}
	return depth
}

func (p *piece) splitContainer() {
	inner := p.source.Inner()
	p.addBlocks(slices.Collect(markdown.Blocks(inner.Text)), func(r markdown.Range) markdown.Range {
		start, end := inner.OuterWithMarks(r.Start), inner.Outer(r.End)
		return p.toPage(markdown.Range{Start: p.source.Offset + start, End: p.source.Offset + end})
	})
}

// splitTable finds each row's group. One is headed by a row with nothing but its first cell, in bold if the table
// has such rows. A row with no first cell goes on from the last that has one.
func (p *piece) splitTable() {
	header := p.source.TableHeader()
	p.frame = []markdown.Range{p.toPage(header)}
	var heading, named *piece
	for _, line := range linesOf(p.source) {
		if line.Start < header.End {
			continue
		}
		row := p.add(rowShape, line.Range)
		first, isAlone := firstCell(line.text)
		switch {
		case first == "" && named != nil:
			row.group = named
		case isAlone && (isBold(first) || heading == nil || !heading.startsBold()):
			heading, named = row, nil
		default:
			row.group, named = heading, row
		}
	}
}

// firstCell also reports whether the row has other cells, none of which says anything else.
func firstCell(row string) (first string, isAlone bool) {
	cells := markdown.Cells(row)
	if len(cells) == 0 {
		return "", false
	}
	first = strings.TrimSpace(cells[0])
	return first, len(cells) > 1 && !slices.ContainsFunc(cells[1:], func(cell string) bool {
		return strings.TrimSpace(cell) != "" && strings.TrimSpace(cell) != first
	})
}

func isBold(text string) bool { return markdown.Block{Text: text}.IsBoldLine() }

func (p *piece) startsBold() bool {
	first, _ := firstCell(p.source.Text)
	return isBold(first)
}

// line is one that is not blank, with its place in a block's text.
type line struct {
	markdown.Range
	text string
}

func linesOf(block markdown.Block) (lines []line) {
	for r := range (markdown.Range{End: len(block.Text)}).Lines(block.Text) {
		if text := r.Of(block.Text); strings.TrimSpace(text) != "" {
			lines = append(lines, line{markdown.Range{Start: block.Offset + r.Start, End: block.Offset + r.End}, text})
		}
	}
	return lines
}
