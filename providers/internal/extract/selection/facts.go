package selection

import (
	"forage/providers/internal/extract/blocks"
	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

// The rules here keep short facts. They weigh next to nothing in training, but may be what the reader came for.

func (c *Choice) keepHeadline() {
	if c.Headline >= 0 {
		c.Keep[c.Headline] = true
	}
}

// keepPrice keeps a product's name, and the first price after it. Later ones are those of other products.
func (c *Choice) keepPrice() {
	const nearHeadline = 40
	types := c.Facts.Types
	declared := types["Product"] || types["ProductGroup"] || types["og:product"]
	if !declared && (c.Headline < 0 || c.isNews()) {
		return
	}
	words := int32(0)
	for i := c.Headline + 1; int(i) < len(c.Blocks) && (declared || words < nearHeadline); i++ {
		b := &c.Blocks[i]
		words += b.Words
		named := c.topicsOf(i)&blocks.Price != 0 && b.HasNumber() && b.Prose() == 0
		if !named && !b.IsPrice() || b.Linked > 0 || c.hidden(i) || c.Headline < 0 && c.roleOf(i) == furniture {
			continue
		}
		c.keepHeadline()
		c.Keep[i] = true
		// A sale has two prices.
		if next := i + 1; int(next) < len(c.Blocks) && c.Blocks[next].IsPrice() && c.Blocks[next].Hash != b.Hash {
			c.keepAbove(next, next+1, 0)
		}
		return
	}
}

// keepPairs keeps a label and its value together. A series of them, as in a data sheet, is kept whatever its belief.
func (c *Choice) keepPairs() {
	_, last := c.keptSpan()
	series := map[int32]int{}
	var pairs []*blocks.Box
	for i := 1; i < len(c.Boxes); i++ {
		if box := &c.Boxes[i]; c.isPair(box) && !c.isPair(&c.Boxes[box.Parent]) {
			pairs = append(pairs, box)
			series[box.Parent]++
		}
	}
	for _, pair := range pairs {
		label, value := pair.First, pair.First+1
		colon, repeated := c.Blocks[label].EndsWithColon(), series[pair.Parent] > 1
		isSheet := colon && repeated && c.Headline < label && label < last && c.roles[pair.Parent] == unnamed && !c.isNews()
		if isSheet || (colon || repeated) && (c.Keep[label] || c.Keep[value]) {
			c.keepAbove(pair.First, pair.End, 0)
		}
	}
}

// isPair reports a box with a short label and one more block.
func (c *Choice) isPair(box *blocks.Box) bool {
	const longestLabel = 4
	if box.End-box.First != 2 {
		return false
	}
	label, value := &c.Blocks[box.First], &c.Blocks[box.First+1]
	return label.Words > 0 && label.Words <= longestLabel && label.Linked == 0 && value.Words > 0
}

var versionNote = lazy.Regexp(`(?i)^\W*(since|added|new in|available|introduced|deprecated)\b.{0,20}\d\.\d`)

// keepVersions keeps a line such as "Since 1.2" that stands beside kept text.
func (c *Choice) keepVersions() {
	for i := int32(1); int(i) < len(c.Blocks)-1; i++ {
		b := &c.Blocks[i]
		if !c.Keep[i] && (c.Keep[i-1] || c.Keep[i+1]) && b.HasNumber() && b.Prose() == 0 &&
			versionNote().MatchString(dom.TextBetween(b.First, b.Last)) {
			c.keepAbove(i, i+1, 0)
		}
	}
}
