package selection

import (
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/blocks"
	"forage/providers/internal/extract/dom"
)

// settleHeadings keeps a heading or a label with what it introduces, and drops a heading that introduces nothing.
func (c *Choice) settleHeadings() {
	next, sectionKept := int32(-1), [7]bool{}
	started, _ := c.keptSpan()
	for i := int32(len(c.Blocks)) - 1; i >= 0; i-- {
		b := &c.Blocks[i]
		if b.Words == 0 || c.hidden(i) {
			continue
		}
		level, leads := c.HeadingLevel(i), next >= 0 && c.Keep[next]
		switch {
		case level == 1 && i <= started && c.belief[i] < headlineBelief && c.isNews(): // the title is reported apart
			c.Keep[i] = false
		case c.isCaption(i) && c.IsNumbered(int(i)) && leads && i > started: // the text refers to "Figure 2"
			c.Keep[i] = true
		case level > 0 && !sectionKept[level] && b.Linked == 0 && c.belief[i] < 0.5:
			c.Keep[i] = false
		case leads && dom.Attr(c.Boxes[b.Box].Node, "role") == "caption":
			c.Keep[i] = true
		case leads && level > 0 && c.leadsAway(i):
			c.keepAbove(i, i+1, weakTie)
		case leads && (i > started || level > 1) && c.roles[max(c.boxOf(i).Parent, 0)] == unnamed && !c.leadsAway(i) &&
			(level > 0 || c.labels(i, next)):
			c.keepAbove(i, i+1, closeTie)
		}
		for rank := range sectionKept {
			sectionKept[rank] = (c.Keep[i] || sectionKept[rank]) && (level == 0 || rank < level)
		}
		next = i
	}
}

// headlineBelief is the probability that a news story's headline needs to be kept.
const headlineBelief = 0.8

func (c *Choice) isNews() bool { return c.Facts.Types["NewsArticle"] || c.Facts.Types["og:article"] }

// labels reports a block that is the title of the code, table or fold after it.
func (c *Choice) labels(block, next int32) bool {
	own, other := c.boxOf(block), c.boxOf(next)
	return own.Tag == atom.Summary || own.Tag == atom.Caption || other.Folded && !own.Folded ||
		other.Tag == atom.Pre && c.Blocks[block].Linked == 0
}

// settleWordless keeps the pictures, symbols and frames that are within kept text.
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
	own := c.boxOf(paragraph)
	if own.Parent >= 0 && own.End-own.First == 1 {
		own = &c.Boxes[own.Parent]
	}
	return own.First <= other && other < own.End
}

func (c *Choice) isCaption(block int32) bool {
	return c.Blocks[block].Words > 0 && c.topicsOf(block)&blocks.Caption != 0
}

// topicsOf gives the topics of a block's inline elements, its box and the box around that.
func (c *Choice) topicsOf(block int32) blocks.Topics {
	box := c.boxOf(block)
	return c.Blocks[block].Topics | box.Topics | c.Boxes[max(box.Parent, 0)].Topics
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
