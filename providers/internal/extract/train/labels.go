package main

import (
	"cmp"
	"slices"
	"strings"

	"forage/providers/internal/extract/blocks"
)

// A block is looked for in the label by its runs of this many words.
const runLength = 4

func hashOf(words []uint32) (hash uint64) {
	for _, word := range words {
		hash = (hash ^ uint64(word)) * 0x100000001b3
	}
	return hash
}

// label finds how much of each block is in the labelled text, and weighs the blocks so that every
// page counts about alike.
func (e *example) label() {
	var wanted []uint32
	lines, runs := map[uint64]int{}, map[uint64]int{}
	for line := range strings.Lines(e.Text) {
		before := len(wanted)
		wanted = blocks.AppendWords(wanted, line)
		lines[hashOf(wanted[before:])]++
	}
	for i := runLength; i <= len(wanted); i++ {
		runs[hashOf(wanted[i-runLength:i])]++
	}
	e.findShares(lines, runs)
	e.weight = make([]float32, len(e.share))
	var total, found float32
	for i, b := range e.page.Blocks {
		total += float32(b.Words)
		e.weight[i] = float32(b.Words+1) * float32(min(b.Words, 1))
	}
	e.settleRepeats(lines, runs)
	for i, b := range e.page.Blocks {
		found += float32(b.Words) * e.share[i]
	}
	if e.Type == "forum" {
		e.ignoreLaterPosts()
	}
	// A label that is mostly not on the page says little about what is.
	trust := min(1, found/(0.6*float32(len(wanted)+1)))
	if e.Type == newsType {
		trust *= newsWeight
	}
	for i := range e.weight {
		e.weight[i] *= trust / (found + 0.1*total + 30)
	}
}

// newsWeight makes up for the small number of those pages, whose labels are also the more exact.
const newsWeight = 4

// findShares marks each word that is in a run of the label. For a short block, the run may reach into its neighbours.
func (e *example) findShares(lines, runs map[uint64]int) {
	var words []uint32
	for i := range e.page.Blocks {
		words = append(words, e.page.WordsOf(i)...)
	}
	e.share = make([]float32, len(e.page.Blocks))
	at := 0
	for i, b := range e.page.Blocks {
		from, to := at, at+int(b.Words)
		at = to
		if b.Words == 0 {
			continue
		}
		first, last := from, to
		if b.Words < runLength {
			first, last = max(to-runLength, 0), min(from+runLength, len(words))
		}
		covered, until := 0, from
		for start := first; start+runLength <= last; start++ {
			if runs[hashOf(words[start:start+runLength])] > 0 {
				end := min(start+runLength, to)
				covered, until = covered+end-max(start, until), end
			}
		}
		e.share[i] = float32(covered) / float32(b.Words)
		if lines[hashOf(words[from:to])] > 0 {
			e.share[i] = 1
		}
		if e.share[i] < 0.4 {
			e.share[i] = 0 // a stock phrase
		}
	}
}

// settleRepeats deals with words that the page has more often than the label:
// the copies with the most labelled neighbours count as labelled.
func (e *example) settleRepeats(lines, runs map[uint64]int) {
	copies, company := map[uint64][]int{}, make([]float32, len(e.share))
	for i, share := range e.share {
		if share == 0 {
			continue
		}
		hash := hashOf(e.page.WordsOf(i))
		copies[hash] = append(copies[hash], i)
		for j := max(i-3, 0); j < min(i+4, len(e.share)); j++ {
			company[i] += e.share[j] * float32(min(e.page.Blocks[j].Words, 20))
		}
		if e.page.Boxes[e.page.Blocks[i].Box].Hidden {
			company[i] /= 4
		}
	}
	for hash, same := range copies {
		words := e.page.WordsOf(same[0])
		labelled := max(lines[hash], 1)
		if len(words) >= runLength {
			labelled = max(labelled, min(runs[hashOf(words[:runLength])], runs[hashOf(words[len(words)-runLength:])]))
		} else if lines[hash] == 0 {
			continue // each was found with its neighbours
		}
		slices.SortStableFunc(same, func(a, b int) int { return cmp.Compare(company[b], company[a]) })
		for _, i := range same[min(labelled, len(same)):] {
			e.share[i] = 0
			if len(words) >= longRepeat {
				e.weight[i] = 0
			}
		}
	}
}

// longRepeat is the fewest words of a copy that is no mere menu item. Any copy of such a text is as good as
// the labelled one, so the others teach nothing.
const longRepeat = 10

// ignoreLaterPosts gives no weight to the posts that follow the end of a thread's label, which is often cut short.
func (e *example) ignoreLaterPosts() {
	const sentence = 6
	last := 0
	for i, share := range e.share {
		if share > 0.5 && e.page.Blocks[i].Words >= sentence {
			last = i
		}
	}
	// By how many blocks each template is more often labelled than not.
	lead := map[uint32]float32{}
	for i, b := range e.page.Blocks {
		path := e.page.Boxes[b.Box].Path
		if i <= last {
			lead[path] += 2*e.share[i] - 1
		} else if lead[path] >= 2 && e.share[i] == 0 {
			e.weight[i] = 0
		}
	}
}
