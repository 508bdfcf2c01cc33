// Package selection is the third stage of extraction: it keeps or drops each block of a page.
// A learned model judges the blocks, and a few rules then keep together what belongs together.
package selection

import (
	"context"
	"slices"

	"golang.org/x/net/html"

	"forage/providers/internal/extract/blocks"
	"forage/providers/internal/extract/dom"
)

// These were chosen by cross-validation.
const (
	// surestThreshold is the probability that a block needs on a page where the model is fully confident.
	surestThreshold = 0.54
	// These are the lower thresholds for a block that is related to kept text, from the closest relation on.
	closeTie, looseTie, weakTie = 0.05, 0.1, 0.3
	// Hidden text counts on a page with scripts that shows fewer words of content than leastShown.
	// leastHidden is the fewest words for that: a passage or two is not a page's content.
	leastShown, leastHidden = 30, 150
	// muchMissed is the share of the content that the model may expect to have dropped without saying so.
	// leastMissed is the fewest words that are worth saying it for.
	muchMissed, leastMissed = 0.15, 20
)

// Choice is the decision on each block of a page.
type Choice struct {
	*blocks.Body
	Keep   []bool
	belief []float32
	// roles holds the role of each box.
	roles []role
	// inMain marks the boxes within a main or an article element.
	inMain []bool
	// ShowsHidden says that nearly all the content is hidden, so a script must reveal it.
	ShowsHidden bool
	// answered says that the page has a question with answers.
	answered bool
}

// Choose decides on a page's blocks. All of sure, if it is not nil, is kept. It fails only when ctx ends.
func Choose(ctx context.Context, page *blocks.Body, model *Model, sure *html.Node) (*Choice, error) {
	opinions := model.Opinions(ctx, page)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := &Choice{Body: page, Keep: make([]bool, len(page.Blocks)), belief: opinions.Belief}
	c.assignRoles()
	c.weighHidden()
	c.evenOut()
	if page.Facts.Types["NewsArticle"] || Chance(opinions.Genres[slices.Index(Genres[:], "news")]) > weakTie {
		c.doubtPrompts()
	}
	c.keepLikely()
	c.keepNode(sure)
	c.keepSeries()
	c.keepTables()
	c.keepAnswers()
	c.keepThread()
	c.keepReference()
	c.keepFlow()
	c.keepRemainder()
	c.settleHeadings()
	c.keepPrice()
	c.keepPairs()
	c.keepVersions()
	c.dropRepeats()
	if c.substance() < leastSubstance {
		c.keepAllButFurniture()
	} else {
		c.settleWordless()
	}
	return c, nil
}

// keepAbove keeps the visible blocks of a stretch that have at least the given belief.
func (c *Choice) keepAbove(from, to int32, belief float32) {
	for i := from; i < to; i++ {
		c.Keep[i] = c.Keep[i] || c.belief[i] >= belief && !c.hidden(i) && c.Blocks[i].Words > 0
	}
}

func (c *Choice) boxOf(block int32) *blocks.Box { return &c.Boxes[c.Blocks[block].Box] }

func (c *Choice) hidden(block int32) bool {
	return c.boxOf(block).Hidden && (!c.ShowsHidden || c.belief[block] < 0.5)
}

// weighHidden leaves hidden text out, whatever the model thinks of it, unless the page has next to nothing else.
func (c *Choice) weighHidden() {
	var good, hidden float32
	for i := range int32(len(c.Blocks)) {
		words := c.belief[i] * float32(c.Blocks[i].Words)
		good += words
		if c.boxOf(i).Hidden {
			hidden += words
		}
	}
	c.ShowsHidden = good-hidden < leastShown && hidden > leastHidden && len(c.Facts.Scripts) > 0
	for i := range int32(len(c.Blocks)) {
		if c.hidden(i) {
			c.belief[i] = 0
		}
	}
}

// keepLikely follows the model, but asks more of menus, footers and pop-ups, and most of their links and labels.
func (c *Choice) keepLikely() {
	threshold := c.threshold()
	for i := range int32(len(c.Blocks)) {
		switch {
		case c.roleOf(i) != furniture:
			c.keepAbove(i, i+1, threshold)
		case c.Blocks[i].Prose() > 0:
			c.keepAbove(i, i+1, max(threshold, weakTie))
		default:
			c.keepAbove(i, i+1, surestThreshold)
		}
	}
}

// threshold falls with the share of the content that the model is sure of, so that an uncertain page keeps more text.
func (c *Choice) threshold() float32 {
	var hits, expected float32
	for i, belief := range c.belief {
		words := float32(c.Blocks[i].Words)
		hits, expected = hits+words*belief*belief, expected+words*belief
	}
	confidence := hits / max(expected, 1e-6)
	return surestThreshold * confidence
}

// Apply removes what was dropped from the page's tree.
func (c *Choice) Apply() {
	kept := c.keptBefore()
	for i := 1; i < len(c.Boxes); i++ {
		if box := &c.Boxes[i]; kept[box.End] == kept[box.First] {
			dom.Detach(box.Node)
		}
	}
	for i := range c.Blocks {
		b := &c.Blocks[i]
		if box := &c.Boxes[b.Box]; c.Keep[i] || b.Box > 0 && kept[box.End] == kept[box.First] {
			continue
		}
		for b.First != b.Last {
			next := b.First.NextSibling
			dom.Detach(b.First)
			b.First = next
		}
		dom.Detach(b.Last)
	}
}

// keptBefore counts the kept blocks before each block, and lastly all of them.
func (c *Choice) keptBefore() []int32 {
	kept := make([]int32, len(c.Keep)+1)
	for i, keep := range c.Keep {
		kept[i+1] = kept[i]
		if keep {
			kept[i+1]++
		}
	}
	return kept
}
