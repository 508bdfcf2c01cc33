package selection

import "golang.org/x/net/html/atom"

// leastRepeated is the fewest words that do not come twice by chance.
const leastRepeated = 8

// dropRepeats drops the copies that a page holds for other screens, for search engines or to make a carousel loop.
// What an author repeats stays: a refrain, a like entry, a quotation, code, a table's row, or one note under
// several entries.
func (c *Choice) dropRepeats() {
	exempt := make([]bool, len(c.Boxes))
	for i := 1; i < len(c.Boxes); i++ {
		box := &c.Boxes[i]
		exempt[i] = exempt[box.Parent] || box.Tag == atom.Blockquote || box.Tag == atom.Pre || box.Tag == atom.Table
	}
	var all []int32
	start := 0
	for i := range int32(len(c.Blocks)) {
		switch b := &c.Blocks[i]; {
		case !c.Keep[i] || b.Words == 0:
		case exempt[b.Box]:
			c.dropRepeatedRuns(all[start:])
			start = len(all)
		default:
			all = append(all, i)
		}
	}
	c.dropRepeatedRuns(all[start:])
	// In another template it may be a summary's sentence in its place in the text, so the model must doubt it too.
	templates := map[uint32]uint32{}
	for _, i := range all {
		b, path := &c.Blocks[i], c.boxOf(i).Path
		first, seen := templates[b.Hash]
		if !seen {
			templates[b.Hash] = path
		} else if path != first && b.Words >= leastRepeated && c.belief[i] < surestThreshold {
			c.Keep[i] = false
		}
	}
	for _, i := range c.FlatCopies(all) {
		c.Keep[i] = false
	}
}

// dropRepeatedRuns drops a long run of blocks that directly follows the same run, in a box of its own.
func (c *Choice) dropRepeatedRuns(kept []int32) {
	const leastBlocks, leastWords, mostCopies = 3, 25, 3
	copies := map[uint32]int{}
	for _, i := range kept {
		copies[c.Blocks[i].Hash]++
	}
	// The last run blocks repeat those that came period blocks before them.
	period, run, words := 0, 0, int32(0)
	lastSeen := map[uint32]int{}
	for n, i := range kept {
		b := &c.Blocks[i]
		before, seen := lastSeen[b.Hash]
		lastSeen[b.Hash] = n
		if !seen {
			period, run = 0, 0
			continue
		}
		if run == period || c.Blocks[kept[n-period]].Hash != b.Hash {
			period, run, words = n-before, 0, 0
		}
		run, words = run+1, words+b.Words
		if run == period && run >= leastBlocks && words >= leastWords && copies[b.Hash] <= mostCopies &&
			c.boxOf(i).Parent != c.boxOf(kept[n-period]).Parent {
			for _, repeat := range kept[n+1-run : n+1] {
				c.Keep[repeat] = false
			}
		}
	}
}
