package blocks

import (
	"math/bits"

	"golang.org/x/net/html/atom"
)

// Row adds the features of a block to row. The model knows them by their order, so any change means training it again.
func (f *Features) Row(block int, row []float32) []float32 {
	i := int32(block)
	row = f.ofText(i, row)
	row = f.ofPosition(i, row)
	row = f.ofNeighbours(i, row)
	row = f.ofSections(i, row)
	row = f.ofTemplate(i, row)
	row = f.ofAncestors(i, row)
	row = f.ofNames(i, row)
	return append(row, f.pageLevel...)
}

func (f *Features) ofText(i int32, row []float32) []float32 {
	b, words := &f.Blocks[i], f.WordsOf(int(i))
	box, same := &f.Boxes[b.Box], f.copies[b.Hash]
	share := func(count int32) float32 { return ratio(float32(count), float32(b.Words)) }
	return append(row,
		f.Belief[i], f.Text[i], float32(b.Words), share(b.Bytes), share(b.Linked), share(b.Offsite),
		float32(b.links), float32(b.images), float32(b.appeals), share(b.appeals),
		share(b.bold), share(b.italic), share(b.code), share(b.stops), share(b.numbers), share(b.capitals), share(b.shouted),
		share(b.commas),
		float32(b.opening), float32(b.closing), float32(b.sentences), float32(b.money), endingClass(b.ending),
		overlap(words, f.title), overlap(words, f.description), ratio(float32(b.Words), float32(len(f.title))),
		float32(same.count), flag(same.first < i), float32(i-same.first),
		f.echoes[i].declared, f.echoes[i].earlier, f.echoes[i].later,
		overlap(f.title, words), f.vocabulary.cohesion(words, f.Belief[i]),
		float32(f.HeadingLevel(i)), flag(box.Tag == atom.P), flag(box.Tag == atom.Li), flag(box.Tag == atom.Tr),
		flag(box.Tag == atom.Pre), flag(box.Tag == atom.Div),
		float32(box.End-box.First), flag(box.Named), flag(box.Hidden),
	)
}

// endingClass orders last characters from the end of a sentence to none at all.
func endingClass(r rune) float32 {
	switch r {
	case '.', '。', '।':
		return 0
	case '"', '”', '’', ')', '」':
		return 1
	case '?', '!', '？', '！':
		return 2
	case ':', '：':
		return 3
	case 'a':
		return 4
	case '…', ']':
		return 5
	}
	return 6
}

func (f *Features) ofPosition(i int32, row []float32) []float32 {
	before, body, core := f.before[i], &f.Boxes[f.body], &f.Boxes[f.core]
	sinceHeadline := f.between(f.Headline, i)
	row = append(row,
		ratio(before.blocks, f.whole.blocks), ratio(before.words, f.whole.words), ratio(before.good, f.whole.good),
		before.good, f.whole.good-f.before[i+1].good,
		sinceHeadline.blocks, sinceHeadline.prose, sinceHeadline.words-sinceHeadline.good,
		float32(f.Boxes[f.Blocks[i].Box].depth-body.depth),
	)
	for _, region := range []span{{body.First, body.End}, {core.First, core.End}, f.run} {
		row = append(row, float32(i-region.from), float32(region.to-1-i))
	}
	// How large a part of the page it takes to hold both the block and the body, or the headline.
	for _, other := range []span{{body.First, body.End}, {f.Headline, f.Headline + 1}} {
		box, steps := f.Blocks[i].Box, float32(0)
		for box > 0 && (f.Boxes[box].First > other.from || f.Boxes[box].End < other.to) {
			box, steps = f.Boxes[box].Parent, steps+1
		}
		row = append(row, ratio(f.inBox[box].words, f.whole.words), steps)
	}
	return row
}

func (f *Features) ofNeighbours(i int32, row []float32) []float32 {
	own, at := &f.Boxes[f.Blocks[i].Box], f.places[i]
	belief := func(j int32) float32 {
		if j < 0 || int(j) >= len(f.Blocks) {
			return -1
		}
		return f.Belief[j]
	}
	for _, j := range []int32{i - 1, i + 1} {
		if belief(j) < 0 {
			row = append(row, -1, -1, -1, -1, -1)
			continue
		}
		b := &f.Blocks[j]
		box := &f.Boxes[b.Box]
		row = append(row, f.Belief[j], f.Text[j], float32(b.Words), ratio(float32(b.Linked), float32(b.Words)),
			flag(box.Parent == own.Parent)+flag(box.Path == own.Path))
	}
	for _, near := range []amount{f.between(i-4, i), f.between(i+1, i+5), f.between(i-15, i), f.between(i+1, i+16)} {
		row = append(row, ratio(near.good, near.words), ratio(near.words, near.blocks))
	}
	section, headingText := f.between(at.heading, at.nextHeading), float32(0)
	if at.heading >= 0 {
		headingText = f.Text[at.heading]
	}
	return append(row,
		float32(i-at.prose), float32(at.nextProse-i), belief(at.prose), belief(at.nextProse),
		float32(i-at.heading), belief(at.heading), headingText, belief(at.nextHeading),
		section.words, ratio(section.good, section.words), ratio(section.text, section.words),
		ratio(section.linked, section.words),
	)
}

// ofSections describes the headings that a block is under, such as "Related products" above a product's own.
func (f *Features) ofSections(i int32, row []float32) []float32 {
	const absent = 5
	nearest, worst, leastBelief := float32(0), float32(absent), float32(1)
	heading := f.places[i].heading
	if heading >= 0 {
		nearest = f.Sections[heading]
	}
	for ; heading >= 0 && f.HeadingLevel(heading) > 1; heading = f.places[heading].outer {
		worst, leastBelief = min(worst, f.Sections[heading]), min(leastBelief, f.Belief[heading])
	}
	return append(row, nearest, worst, leastBelief)
}

// ofTemplate describes all the blocks that have the same last three tags and classes.
func (f *Features) ofTemplate(i int32, row []float32) []float32 {
	all := f.paths[f.Boxes[f.Blocks[i].Box].Path]
	return append(row,
		all.blocks, ratio(all.words, f.whole.words), ratio(all.good, f.whole.good), ratio(all.words, all.blocks),
		ratio(all.linked, all.words), ratio(all.good, all.words), ratio(all.text, all.words),
	)
}

// ofAncestors describes the four nearest boxes that each hold clearly more blocks than the last.
func (f *Features) ofAncestors(i int32, row []float32) []float32 {
	box, least := f.Blocks[i].Box, int32(2)
	for range 4 {
		for box > 0 && f.Boxes[box].End-f.Boxes[box].First < least {
			box = f.Boxes[box].Parent
		}
		b, in := &f.Boxes[box], &f.inBox[box]
		// Its wrappers hold the same blocks, and any of them may be the one that is named, or repeated.
		siblings, worstName := f.siblings[box], f.Names[box]
		for outer := b.Parent; outer >= 0 && f.Boxes[outer].First == b.First &&
			f.Boxes[outer].End == b.End; outer = f.Boxes[outer].Parent {
			siblings, worstName = max(siblings, f.siblings[outer]), min(worstName, f.Names[outer])
		}
		row = append(row,
			ratio(in.words, f.whole.words), ratio(in.good, f.whole.good), ratio(in.good, in.words), ratio(in.text, in.words),
			ratio(in.linked, in.words),
			ratio(in.words, in.blocks), ratio(in.money, in.blocks), ratio(in.images, in.blocks),
			ratio(float32(i-b.First), in.blocks), float32(siblings), worstName,
			flag(b.First <= f.Headline && f.Headline < b.End),
		)
		least = 2*(b.End-b.First) + 2
	}
	// Little else shares a box with a caption and its picture, or with a product's name and its price.
	pictured, priced := f.Blocks[i].Box, f.Blocks[i].Box
	for pictured > 0 && f.inBox[pictured].images == 0 {
		pictured = f.Boxes[pictured].Parent
	}
	for priced > 0 && f.inBox[priced].money == 0 {
		priced = f.Boxes[priced].Parent
	}
	return append(row, f.inBox[pictured].words-float32(f.Blocks[i].Words), f.inBox[priced].blocks)
}

// ofNames gives the scores for the names of all the boxes around a block. Then, for each topic,
// how small a part of the page is the nearest element that has it.
func (f *Features) ofNames(i int32, row []float32) []float32 {
	const absent = 2
	b, start := &f.Blocks[i], len(row)
	for range topicWords {
		row = append(row, absent)
	}
	var seen Topics
	note := func(topics Topics, share float32) {
		for fresh := topics &^ seen; fresh != 0; fresh &= fresh - 1 {
			row[start+bits.TrailingZeros64(uint64(fresh))] = share
		}
		seen |= topics
	}
	note(b.Topics, 0)
	own := f.Names[b.Box]
	worst, best, sum, count, siblings := own, own, float32(0), float32(0), int32(0)
	for box := b.Box; box > 0; box = f.Boxes[box].Parent {
		outer := &f.Boxes[box]
		note(outer.Topics, ratio(f.inBox[box].words, f.whole.words))
		worst, best, sum, count = min(worst, f.Names[box]), max(best, f.Names[box]), sum+f.Names[box], count+1
		if outer.End-outer.First > 1 {
			siblings = max(siblings, f.siblings[box])
		}
	}
	return append(row, own, worst, best, ratio(sum, count), float32(siblings))
}
