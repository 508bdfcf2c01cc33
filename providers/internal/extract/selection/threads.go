package selection

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/blocks"
	"forage/providers/internal/lazy"
)

// post is a stretch of blocks with one author's name in it.
type post struct{ author, first, end int32 }

// keepThread keeps every post of a page that is a thread, with who wrote it. The model may have
// taken a short reply, or all the replies to a long question, for the comments under an article.
func (c *Choice) keepThread() {
	kept := c.keptIn(0, int32(len(c.Blocks)))
	claimed, signed := c.claimsThread(), make([]bool, len(c.Blocks))
	isThread, threadEnd := claimed || c.answered, int32(len(c.Blocks))
	for _, posts := range c.findPosts() {
		keptInPosts := int32(0)
		for _, p := range posts {
			keptInPosts += c.keptIn(p.first, p.end)
		}
		// Where a page has answers, its comments are asides to them.
		isContent := c.hasSeveralAuthors(posts) && keptInPosts*2 >= kept && !c.Facts.Types["NewsArticle"] ||
			claimed && (!c.answered || c.roleOf(posts[0].author) != comment)
		// Below the posts come the names in a list of other threads.
		if posts[0].first >= threadEnd && keptInPosts == 0 {
			isContent = false
		}
		if isContent && !slices.ContainsFunc(posts,
			func(p post) bool { return slices.Contains(signed[p.first:p.end], true) }) {
			c.keepBodies(posts)
			c.keepHeadline()
			isThread, threadEnd = true, posts[len(posts)-1].end
		}
		for _, p := range posts {
			if isThread && !slices.Contains(signed[p.first:p.end], true) && c.keptIn(p.first, p.end) > c.keptWords(p.author) {
				c.Keep[p.author], signed[p.author] = true, true
			}
		}
	}
}

// hasSeveralAuthors tells a conversation from an article whose byline is repeated.
func (c *Choice) hasSeveralAuthors(posts []post) bool {
	return slices.ContainsFunc(posts, func(p post) bool {
		return c.Blocks[p.author].Hash != c.Blocks[posts[0].author].Hash
	})
}

func (c *Choice) keepBodies(posts []post) {
	bodies := c.bodyKinds(posts)
	for i := range c.Boxes {
		if box := &c.Boxes[i]; bodies[box.Kind] && box.Named && c.roles[i] != furniture {
			least := float32(0)
			if box.End <= posts[0].first || box.First >= posts[len(posts)-1].end {
				least = closeTie // the site may use the class for more than posts
			}
			c.keepAbove(box.First, box.End, least)
		}
	}
	for _, p := range posts {
		// A body without a class is known only by being its post's longest text.
		if longest := c.longestText(p); longest >= 0 && !c.Boxes[c.bodyOf(longest, p)].Named {
			c.keepAbove(longest, longest+1, 0)
		}
	}
}

func (c *Choice) keptWords(block int32) int32 {
	if c.Keep[block] {
		return c.Blocks[block].Words
	}
	return 0
}

func (c *Choice) keptIn(from, to int32) (words int32) {
	for i := from; i < to; i++ {
		words += c.keptWords(i)
	}
	return words
}

var threadPath = lazy.Regexp(
	`(?i)/(questions?|threads?|showthread|viewtopic|topic|t|comments|issues|discussions?|pull|item)[/.?].*\d`)

func (c *Choice) claimsThread() bool {
	f := c.Facts
	return f.Types["QAPage"] || f.Types["DiscussionForumPosting"] && !f.Types["NewsArticle"] ||
		!f.Types["Product"] && (threadPath().MatchString(f.Address.RequestURI()) ||
			threadPath().MatchString(f.Canonical.RequestURI()))
}

// findPosts groups the authors' names by the template that sets them.
// The sets that are most like a thread's come first.
func (c *Choice) findPosts() (sets [][]post) {
	const longestByline, mostSets = 16, 12
	byTemplate := map[uint32][]int32{}
	for i := range int32(len(c.Blocks)) {
		b, box := &c.Blocks[i], c.boxOf(i)
		topics := b.Topics | box.Topics
		if outer := &c.Boxes[max(box.Parent, 0)]; outer.First == i && outer.End-outer.First <= 3 {
			topics |= outer.Topics
		}
		if topics&blocks.Author != 0 && b.Words <= longestByline && !box.Hidden && c.roleOf(i) != furniture {
			byTemplate[box.Path] = append(byTemplate[box.Path], i)
		}
	}
	// A template that never sets more than a letter or two is an avatar's.
	maps.DeleteFunc(byTemplate, func(_ uint32, names []int32) bool {
		return !slices.ContainsFunc(names, func(i int32) bool { return c.Blocks[i].Bytes > 2 })
	})
	worth := map[int32]float32{}
	commonest := slices.SortedFunc(maps.Values(byTemplate), func(a, b []int32) int {
		return cmp.Or(len(b)-len(a), int(a[0]-b[0]))
	})
	for _, authors := range commonest[:min(len(commonest), mostSets)] {
		posts := c.postsOf(authors)
		for _, p := range posts {
			if c.longestText(p) >= 0 {
				// Beside a name, a post may have a rank and a count of posts, which are not links.
				worth[authors[0]] += 1 + c.belief[p.author]/2 + float32(min(c.Blocks[p.author].Linked, 1))/2
			}
		}
		sets = append(sets, posts)
	}
	slices.SortFunc(sets, func(a, b []post) int {
		return cmp.Or(cmp.Compare(worth[b[0].author], worth[a[0].author]), int(a[0].author-b[0].author))
	})
	return sets
}

// postsOf gives each name the largest box that has no other. Where replies nest, the post goes on up to the next name.
func (c *Choice) postsOf(authors []int32) []post {
	posts := make([]post, len(authors))
	for n, author := range authors {
		after, before := int32(0), int32(len(c.Blocks))
		if n > 0 {
			after = posts[n-1].end
		}
		if n+1 < len(authors) {
			before = authors[n+1]
		}
		p, box := post{author, author, author + 1}, c.boxOf(author)
		for box.Parent >= 0 && box.First >= after && box.End <= before && (len(authors) > 1 || c.longestText(p) < 0) {
			p.first, p.end, box = box.First, box.End, &c.Boxes[box.Parent]
		}
		if c.longestText(p) < 0 {
			p.end = min(before, box.End)
		}
		posts[n] = p
	}
	return posts
}

// longestText is the block of a post that is most likely its text, or -1.
func (c *Choice) longestText(p post) int32 {
	const notText = blocks.Author | blocks.Date | blocks.Signature | blocks.Meta
	best, most := int32(-1), float32(0)
	for i := p.first; i < p.end; i++ {
		b := &c.Blocks[i]
		worth := float32(b.Words-b.Linked) * (c.belief[i] + 0.05)
		if worth > most && i != p.author && !c.hidden(i) && c.Boxes[b.Box].Topics&notText == 0 &&
			c.Blocks[i].Box != c.Blocks[p.author].Box {
			best, most = i, worth
		}
	}
	return best
}

// bodyOf is the nearest box around a block of a post that has a class and not the author, or else the block's own.
// A quotation is only a part of the body, though it is often longer than the reply.
func (c *Choice) bodyOf(block int32, p post) int32 {
	body, found := c.Blocks[block].Box, false
	for i := body; c.Boxes[i].First > p.author || c.Boxes[i].End <= p.author; i = c.Boxes[i].Parent {
		if c.Boxes[i].Tag == atom.Blockquote {
			found = false
		} else if c.Boxes[i].Named && !found {
			body, found = i, true
		}
	}
	return body
}

// bodyKinds are the kinds of box that hold the text of many of the posts.
func (c *Choice) bodyKinds(posts []post) map[uint32]bool {
	votes, kinds := map[uint32]int{}, map[uint32]bool{}
	for _, p := range posts {
		if longest := c.longestText(p); longest >= 0 {
			kind := c.Boxes[c.bodyOf(longest, p)].Kind
			votes[kind]++
			kinds[kind] = votes[kind]*2 >= len(posts)
		}
	}
	return kinds
}

// keepAnswers keeps the text of all that a page names as answers, when it also names a question.
func (c *Choice) keepAnswers() {
	asks, done := c.Facts.Types["QAPage"], int32(0)
	for i := range c.Boxes {
		box := &c.Boxes[i]
		if c.roles[i] == furniture || box.First < done {
			continue
		}
		asks = asks || box.Topics&blocks.Question != 0 && c.keptIn(box.First, box.End) > 0
		if !asks || box.Topics&blocks.Answer == 0 {
			continue
		}
		c.answered, done = true, box.End
		for j := box.First; j < box.End; j++ {
			b, own := &c.Blocks[j], c.boxOf(j)
			isText := b.Prose() > 0 || own.Tag == atom.P || own.Tag == atom.Pre || own.Tag == atom.Li && !own.Named ||
				own.Topics&blocks.Answer != 0 && b.EndsSentence()
			if isText && c.roleOf(j) <= c.roles[i] {
				c.keepAbove(j, j+1, 0)
			}
		}
	}
}
