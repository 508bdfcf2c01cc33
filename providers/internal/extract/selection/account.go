package selection

// Account counts the words that a choice keeps and drops.
type Account struct {
	Kept int
	// LeftOut is the prose that was dropped, apart from the site's boilerplate and from copies of what was kept.
	// Comments is the part of that which is marked up as comments.
	LeftOut, Comments int
	// Unsure says that the model expects to have missed much, or dropped more than it kept of what is not furniture.
	Unsure bool
}

// Account weighs what was dropped against what was kept.
func (c *Choice) Account() (a Account) {
	var good, missed, dropped float32
	kept := map[uint32]bool{}
	for i := range c.Blocks {
		if c.Keep[i] && c.Blocks[i].Prose() > 0 {
			kept[c.Blocks[i].Hash] = true
		}
	}
	for i := range c.Blocks {
		b := &c.Blocks[i]
		words := float32(b.Words)
		good += words * c.belief[i]
		switch {
		case c.Keep[i]:
			a.Kept += int(b.Words)
		case kept[b.Hash]:
		default:
			missed += words * c.belief[i]
			if c.roleOf(int32(i)) != furniture && !c.hidden(int32(i)) {
				a.LeftOut, dropped = a.LeftOut+int(b.Prose()), dropped+words
				if c.roleOf(int32(i)) == comment {
					a.Comments += int(b.Prose())
				}
			}
		}
	}
	a.Unsure = missed > max(muchMissed*good, leastMissed) || dropped > max(float32(a.Kept), 10*leastMissed)
	return a
}
