package selection

import (
	"slices"

	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/blocks"
)

// role is the kind of boilerplate that a box's tag and names suggest.
// A box has the greatest role of its own and its ancestors'.
type role uint8

const (
	unnamed role = iota
	// clutter is what a site sets beside an author's text, such as a byline, a teaser or an advertisement.
	clutter
	comment
	// furniture is the site's menus, footers and pop-ups.
	furniture
)

const (
	clutterTopics = blocks.Related | blocks.Share | blocks.Signup | blocks.Advert | blocks.Author | blocks.Date |
		blocks.Caption | blocks.Meta | blocks.Signature
	furnitureTopics = blocks.Navigation | blocks.Footer | blocks.Aside | blocks.Overlay | blocks.Consent
)

// assignRoles reads the names of the boxes. A wrapper of most of the page has no role, whatever it is called.
func (c *Choice) assignRoles() {
	prose := make([]int32, len(c.Blocks)+1)
	for i := range c.Blocks {
		prose[i+1] = prose[i] + c.Blocks[i].Prose()
	}
	c.roles = make([]role, len(c.Boxes))
	c.inMain = make([]bool, len(c.Boxes))
	for i := 1; i < len(c.Boxes); i++ {
		box, own := &c.Boxes[i], unnamed
		c.inMain[i] = c.inMain[box.Parent] || box.Tag == atom.Main || box.Tag == atom.Article
		isWrapper := (prose[box.End]-prose[box.First])*2 > prose[len(c.Blocks)] || int(box.End-box.First)*10 > len(c.Blocks)*9
		switch {
		case box.Tag == atom.Main:
			continue
		case box.Topics&blocks.Consent != 0 && int(box.End-box.First)*2 <= len(c.Blocks) && !c.inMain[i]:
			own = furniture
			clear(c.belief[box.First:box.End]) // on a page with little else, the model takes this prose for the content
		case box.Topics&blocks.Comment != 0 && (box.Tag != atom.Article || !isWrapper):
			own = comment
		case isWrapper, box.Tag == atom.Blockquote, box.Topics&blocks.Footnote != 0:
		// within an article or a post, these hold its title and its author
		case box.Tag == atom.Header, box.Tag == atom.Footer:
			if !c.inMain[i] && (box.Tag == atom.Footer || prose[box.End] == prose[box.First]) {
				own = furniture
			}
		case box.Topics&furnitureTopics != 0:
			own = furniture
		case box.Topics&clutterTopics != 0:
			own = clutter
		}
		c.roles[i] = max(own, c.roles[box.Parent])
	}
}

func (c *Choice) roleOf(block int32) role { return c.roles[c.Blocks[block].Box] }

// leadsAway reports a block that is little but a link to another page of the site, as in a menu or a teaser.
func (c *Choice) leadsAway(block int32) bool {
	b := &c.Blocks[block]
	return (b.Linked-b.Offsite)*10 > b.Words*6 && !b.EndsSentence()
}

// doubtPrompts halves the belief in a news story's teasers for other stories. Below its last paragraph it rules out
// all but the surest, and appeals to follow or subscribe too. A page that has many is an index, not a story.
func (c *Choice) doubtPrompts() {
	const mostShare, longestLabel, sure = 0.15, 3, 0.85
	var (
		prompts       []int32
		good, doubted float32
		lastParagraph int32
	)
	for i := range int32(len(c.Blocks)) {
		b := &c.Blocks[i]
		words := c.belief[i] * float32(b.Words)
		good += words
		if c.leadsAway(i) && b.Words > longestLabel || b.IsAppeal() {
			prompts, doubted = append(prompts, i), doubted+words
		} else if b.Prose() > 0 && c.belief[i] > sure {
			lastParagraph = i
		}
	}
	if doubted > mostShare*good {
		return
	}
	for _, i := range prompts {
		if i > lastParagraph && c.belief[i] < sure {
			c.belief[i] = 0
		} else if c.leadsAway(i) {
			c.belief[i] /= 2
		}
	}
}

// keepRemainder keeps the rest of a page that names its furniture and has little else. There is next
// to nothing to gain by dropping that, and it may be a price, a version or a short reply.
func (c *Choice) keepRemainder() {
	const mostDropped, mostBlocksLeft, mostWordsLeft = 50, 20, 150
	var rest []int32
	first, last := c.keptSpan()
	words, blocksLeft, dropped := int32(0), 0, 0
	for i := range int32(len(c.Blocks)) {
		if c.Keep[i] {
			continue
		}
		dropped++
		if c.hidden(i) || c.roleOf(i) == furniture || c.Blocks[i].Words == 0 {
			continue
		}
		words, blocksLeft = words+c.Blocks[i].Words, blocksLeft+1
		box := c.boxOf(i)
		if c.roleOf(i) == unnamed && (!c.leadsAway(i) || first < i && i < last) || slices.Contains(authoredTags, box.Tag) ||
			c.HeadingLevel(i) > 0 && c.roles[max(box.Parent, 0)] == unnamed {
			rest = append(rest, i)
		}
	}
	if words > mostWordsLeft || blocksLeft > mostBlocksLeft || dropped > mostDropped {
		return
	}
	for _, i := range rest {
		c.Keep[i] = true
	}
}

// authoredTags are kept on a plain page whatever they are called.
var authoredTags = []atom.Atom{atom.Tr, atom.Dt, atom.Dd, atom.Figcaption, atom.Pre}

// keptSpan gives the first and the last kept block. With none, first is after last.
func (c *Choice) keptSpan() (first, last int32) {
	last = int32(len(c.Keep)) - 1
	for last >= 0 && !c.Keep[last] {
		last--
	}
	return int32(max(slices.Index(c.Keep, true), 0)), last
}

// leastSubstance is fewer words than the model can be trusted to have found the content with.
const leastSubstance = 15

// substance counts the kept words that are not a plain heading's.
func (c *Choice) substance() (words int32) {
	for i := range int32(len(c.Blocks)) {
		if c.HeadingLevel(i) == 0 || c.Blocks[i].Linked > 0 {
			words += c.keptWords(i)
		}
	}
	return words
}

// keepAllButFurniture also keeps a long menu that is the page's main part, as on a site map.
func (c *Choice) keepAllButFurniture() {
	const longMenu = 10
	links := 0
	for i := range int32(len(c.Blocks)) {
		if c.inMain[c.Blocks[i].Box] && c.leadsAway(i) && !c.hidden(i) {
			links++
		}
	}
	for i := range int32(len(c.Blocks)) {
		c.Keep[i] = !c.hidden(i) && (c.roleOf(i) != furniture || links >= longMenu && c.inMain[c.Blocks[i].Box])
	}
}
