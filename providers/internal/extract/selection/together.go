package selection

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/blocks"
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
			t := series[box.Path]
			t.all++
			if c.Keep[i] {
				t.kept++
			}
			series[box.Path] = t
		}
	}
	for i := range int32(len(c.Blocks)) {
		if t := series[c.boxOf(i).Path]; t.kept >= 3 && t.kept*2 > t.all {
			c.keepAbove(i, i+1, looseTie)
		}
	}
}

// keepTables lowers the threshold for tables of data, whose links and short cells make them look like menus.
func (c *Choice) keepTables() {
	for i := range c.Boxes {
		if box := &c.Boxes[i]; box.Tag == atom.Table && c.roles[i] == unnamed && box.End-box.First > 2 {
			c.keepAbove(box.First, box.End, looseTie)
		}
	}
}

// keepFlow lowers the threshold for plain blocks between kept paragraphs.
// Code, tables, notes and collapsed sections there are always kept.
func (c *Choice) keepFlow() {
	type flow struct {
		paragraphs, first, last int32
		kind                    uint32
	}
	flows := make([]flow, len(c.Boxes))
	for i := range c.Blocks {
		if box := c.boxOf(int32(i)); c.Keep[i] && c.Blocks[i].Prose() > 0 && box.Tag == atom.P {
			f := &flows[box.Parent]
			f.paragraphs++
			if f.paragraphs == 1 {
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
		case box.Topics&blocks.Footnote != 0 && box.First > f.first,
			among && (!named && c.isAuthored(i) || box.Tag == atom.Dl):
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
		// In a news story, a line that only leads to another of the site's pages is a teaser.
		if least < 1 && (among && plain && !c.isNews() || !c.allLeadAway(box) || c.isIntroduced(box)) {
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
	for inner := box; inner < len(c.Boxes) && c.Boxes[inner].First == c.Boxes[box].First &&
		c.Boxes[inner].End == c.Boxes[box].End; inner++ {
		if c.Boxes[inner].Tag == atom.Blockquote {
			return true
		}
	}
	return false
}

// isAuthored reports a box that holds what boilerplate never does: code, a table, a note or a collapsed section.
func (c *Choice) isAuthored(box int) bool {
	for _, inner := range c.Boxes[box : c.lastInside(box)+1] {
		if inner.Tag == atom.Pre || inner.Tag == atom.Table && inner.End-inner.First > 1 ||
			inner.Tag == atom.Blockquote && inner.Node.Data != "blockquote" ||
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
			last, count = i, count+1
			if first < 0 {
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
	box := c.boxOf(first)
	for box.End <= last {
		box = &c.Boxes[box.Parent]
	}
	return box
}

// keepNode keeps all that is visible in an element.
func (c *Choice) keepNode(n *html.Node) {
	for i := range c.Boxes {
		if box := &c.Boxes[i]; box.Node == n {
			c.keepAbove(box.First, box.End, 0)
		}
	}
}
