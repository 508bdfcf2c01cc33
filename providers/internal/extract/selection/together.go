package selection

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/blocks"
	"forage/providers/internal/extract/dom"
)

// evenOut gives all the blocks of a table, a plain list or a quotation one belief, so that it is kept or dropped whole.
func (c *Choice) evenOut() {
	for i := 0; i < len(c.Boxes); i++ {
		box := &c.Boxes[i]
		if !isWhole(box.Tag) {
			continue
		}
		end, items := c.lastInside(i)+1, int32(0)
		for _, inner := range c.Boxes[i:end] {
			if inner.Tag == atom.Li || inner.Tag == atom.Dt || inner.Tag == atom.Dd {
				items++
			}
		}
		// A list whose items each have many blocks is a layout, of posts or of products.
		if box.Tag != atom.Table && box.Tag != atom.Blockquote && box.End-box.First > 2*items {
			continue
		}
		var words, good float32
		for j := box.First; j < box.End; j++ {
			if !c.hidden(j) {
				words, good = words+float32(c.Blocks[j].Words), good+float32(c.Blocks[j].Words)*c.belief[j]
			}
		}
		for j := box.First; j < box.End; j++ {
			if !c.hidden(j) {
				c.belief[j] = good / max(words, 1)
			}
		}
		i = end - 1
	}
}

func isWhole(tag atom.Atom) bool {
	return tag == atom.Table || tag == atom.Ul || tag == atom.Ol || tag == atom.Dl || tag == atom.Blockquote
}

// lastInside is the last box within a box.
func (c *Choice) lastInside(box int) int {
	last := box
	for last+1 < len(c.Boxes) && c.Boxes[last+1].First < c.Boxes[box].End {
		last++
	}
	return last
}

// keepSeries fills the gaps in a series of blocks that one template made, such as the titles in a list of entries.
func (c *Choice) keepSeries() {
	type tally struct{ all, kept int }
	series := map[uint32]tally{}
	for i := range int32(len(c.Blocks)) {
		if box := c.boxOf(i); box.Named && box.Tag != atom.P && c.Blocks[i].Words > 0 && !box.Hidden {
			series[box.Path] = tally{series[box.Path].all + 1, series[box.Path].kept + int(min(c.keptWords(i), 1))}
		}
	}
	for i := range int32(len(c.Blocks)) {
		if t := series[c.boxOf(i).Path]; t.kept >= 3 && t.kept*2 > t.all {
			c.keepAbove(i, i+1, looseTie)
		}
	}
}

// keepTables gives the benefit of the doubt to tables of data, whose links and short cells make them look like menus.
func (c *Choice) keepTables() {
	for i := range c.Boxes {
		if box := &c.Boxes[i]; box.Tag == atom.Table && c.roles[i] == unnamed && box.End-box.First > 2 {
			c.keepAbove(box.First, box.End, looseTie)
		}
	}
}

// keepFlow reverses the burden of proof among kept paragraphs. What stands there as an author would
// write it stays unless the model is sure, and code, tables, notes and folds stay in any case.
func (c *Choice) keepFlow() {
	type flow struct {
		paragraphs, first, last int32
		kind                    uint32
	}
	flows := make([]flow, len(c.Boxes))
	for i := range c.Blocks {
		if box := c.boxOf(int32(i)); c.Keep[i] && c.Blocks[i].Prose() > 0 && box.Tag == atom.P {
			f := &flows[box.Parent]
			if f.paragraphs++; f.paragraphs == 1 {
				f.first, f.kind = int32(i), box.Kind
			}
			f.last = int32(i)
		}
	}
	for i := 1; i < len(c.Boxes); i++ {
		box := &c.Boxes[i]
		f := flows[box.Parent]
		if f.paragraphs < 2 || box.Hidden {
			continue
		}
		among, plain := f.first < box.First && box.First < f.last, !box.Named || box.Kind == f.kind
		plain = plain && box.Tag != atom.Div && box.Tag != atom.Figure
		least := float32(1)
		switch named := c.roles[i] > c.roles[box.Parent]; {
		case box.Topics&blocks.Footnote != 0 && box.First > f.first, among && !named && c.isAuthored(i):
			c.keepAbove(box.First, box.End, 0)
		case among && c.holdsQuote(i):
			least = closeTie
		case named:
		case among && plain:
			least = closeTie
		case among && box.Tag != atom.Figure:
			least = weakTie
		case plain && box.First > f.first && c.Keep[box.First-1]:
			least = looseTie
		}
		if least < 1 && (!c.allLeadAway(box) || c.isIntroduced(box)) {
			c.keepAbove(box.First, box.End, least)
		}
	}
}

// isIntroduced reports a box that a kept sentence leads into with a colon. A teaser's label is shorter.
func (c *Choice) isIntroduced(box *blocks.Box) bool {
	const longestLabel = 3
	before := &c.Blocks[box.First-1]
	return c.Keep[box.First-1] && before.EndsWithColon() && before.Words > longestLabel
}

func (c *Choice) allLeadAway(box *blocks.Box) bool {
	away := int32(0)
	for i := box.First; i < box.End; i++ {
		if c.leadsAway(i) {
			away++
		}
	}
	return away*2 >= box.End-box.First
}

// holdsQuote reports a box that is only a quotation, as an embedded post is.
func (c *Choice) holdsQuote(box int) bool {
	for inner := box; inner < len(c.Boxes) && c.Boxes[inner].First == c.Boxes[box].First && c.Boxes[inner].End == c.Boxes[box].End; inner++ {
		if c.Boxes[inner].Tag == atom.Blockquote {
			return true
		}
	}
	return false
}

// isAuthored reports a box that has what no site's furniture has: code, a table with headers, a note or a fold.
func (c *Choice) isAuthored(box int) bool {
	for _, inner := range c.Boxes[box : c.lastInside(box)+1] {
		if inner.Tag == atom.Pre || inner.Tag == atom.Table && inner.End-inner.First > 1 || inner.Tag == atom.Blockquote && inner.Node.Data != "blockquote" ||
			inner.Folded && c.Blocks[inner.First].Linked*2 < c.Blocks[inner.First].Words {
			return true
		}
	}
	return false
}

// keepReference keeps nearly all of a page that explains code, from its first code block's section to its last one's.
func (c *Choice) keepReference() {
	first, last, count := int32(-1), int32(0), 0
	for i := range int32(len(c.Blocks)) {
		if c.boxOf(i).Tag == atom.Pre && !c.hidden(i) && c.belief[i] > looseTie {
			if last, count = i, count+1; first < 0 {
				first = i
			}
		}
	}
	if count < 2 {
		return
	}
	region := c.around(first, last)
	if region.Parent < 0 {
		region = &blocks.Box{First: first, End: last + 1}
	}
	for i := region.First; i < region.End; i++ {
		if c.roleOf(i) == unnamed {
			c.keepAbove(i, i+1, closeTie)
		}
	}
}

// around is the smallest box that holds two blocks, the earlier one first.
func (c *Choice) around(first, last int32) *blocks.Box {
	box := &c.Boxes[c.Blocks[first].Box]
	for box.End <= last {
		box = &c.Boxes[box.Parent]
	}
	return box
}

// settleHeadings keeps a heading or a label with what it introduces, and drops a heading that introduces nothing.
func (c *Choice) settleHeadings() {
	next, sectionKept := int32(-1), [7]bool{}
	started, _ := c.keptSpan()
	for i := int32(len(c.Blocks)) - 1; i >= 0; i-- {
		b := &c.Blocks[i]
		if b.Words == 0 || c.hidden(i) {
			continue
		}
		level, leads := c.HeadingLevel(int(i)), next >= 0 && c.Keep[next]
		switch {
		case level == 1 && i <= started && c.belief[i] < headlineBelief && c.isNews(): // the title is reported apart
			c.Keep[i] = false
		case level > 0 && !sectionKept[level] && b.Linked == 0 && c.belief[i] < 0.5:
			c.Keep[i] = false
		case leads && dom.Attr(c.Boxes[b.Box].Node, "role") == "caption":
			c.Keep[i] = true
		case leads && level > 0 && c.leadsAway(i):
			c.keepAbove(i, i+1, weakTie)
		case leads && (i > started || level > 1) && c.roles[max(c.boxOf(i).Parent, 0)] == unnamed && !c.leadsAway(i) && (level > 0 || c.labels(i, next)):
			c.keepAbove(i, i+1, closeTie)
		}
		for rank := range sectionKept {
			sectionKept[rank] = (c.Keep[i] || sectionKept[rank]) && (level == 0 || rank < level)
		}
		next = i
	}
}

// headlineBelief is what a news story's headline needs to start its text.
const headlineBelief = 0.8

func (c *Choice) isNews() bool { return c.Facts.Types["NewsArticle"] || c.Facts.Types["og:article"] }

// labels reports a block that is the title of the code, table or fold after it.
func (c *Choice) labels(block, next int32) bool {
	own, other := &c.Boxes[c.Blocks[block].Box], &c.Boxes[c.Blocks[next].Box]
	return own.Tag == atom.Summary || own.Tag == atom.Caption || other.Folded && !own.Folded || other.Tag == atom.Pre && c.Blocks[block].Linked == 0
}

// settleWordless keeps the pictures, signs and frames that stand within kept text.
func (c *Choice) settleWordless() {
	follows := func(i int32) bool {
		name := c.boxOf(i).Node.Data
		return c.Blocks[i].Words == 0 || name == "iframe" || name == "frame" || !c.Keep[i] && c.isCaption(i)
	}
	count := int32(len(c.Blocks))
	for from := int32(0); from < count; from++ {
		to := from
		for to < count && follows(to) {
			to++
		}
		before, after := from > 0 && c.Keep[from-1], to < count && c.Keep[to]
		for i := from; i < to; i++ {
			c.Keep[i] = !c.hidden(i) && !c.isCaption(i) && c.roleOf(i) != furniture &&
				(before && after || before && c.areSiblings(from-1, i) || after && c.areSiblings(to, i))
			if c.isCaption(i) && i > from && c.Keep[i-1] {
				c.foldCaption(i)
			}
		}
		from = to
	}
}

// areSiblings reports that other is in the box around a paragraph, and that this box is mostly text.
func (c *Choice) areSiblings(paragraph, other int32) bool {
	own := &c.Boxes[c.Blocks[paragraph].Box]
	if own.Parent >= 0 && own.End-own.First == 1 {
		own = &c.Boxes[own.Parent]
	}
	return own.First <= other && other < own.End
}

func (c *Choice) isCaption(block int32) bool {
	box := &c.Boxes[c.Blocks[block].Box]
	return c.Blocks[block].Words > 0 && (c.Blocks[block].Topics|box.Topics|c.Boxes[max(box.Parent, 0)].Topics)&blocks.Caption != 0
}

// foldCaption makes a dropped caption the words of the picture before it, if that has none.
func (c *Choice) foldCaption(caption int32) {
	image := c.Blocks[caption-1].First
	if image.DataAtom != atom.Img {
		image = dom.Find(image, dom.Tag(atom.Img))
	}
	if image == nil || !dom.Blank(dom.Attr(image, "alt")) {
		return
	}
	dom.SetAttr(image, "alt", dom.TextBetween(c.Blocks[caption].First, c.Blocks[caption].Last))
}

// keepNode keeps all that is visible in an element.
func (c *Choice) keepNode(n *html.Node) {
	for i := range c.Boxes {
		if box := &c.Boxes[i]; box.Node == n {
			c.keepAbove(box.First, box.End, 0)
		}
	}
}
