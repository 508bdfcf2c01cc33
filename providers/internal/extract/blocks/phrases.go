package blocks

import (
	"math/bits"
	"slices"
)

// hashSet holds a bit for each hash. It may claim a few that it was not given.
type hashSet []uint64

// newHashSet has at least 16 bits for each of count hashes.
func newHashSet(count int) hashSet { return make(hashSet, 1<<bits.Len(uint(count/4))) }

func (s hashSet) has(hash uint32) bool { return s[int(hash>>6)&(len(s)-1)]>>(hash&63)&1 != 0 }
func (s hashSet) add(hash uint32)      { s[int(hash>>6)&(len(s)-1)] |= 1 << (hash & 63) }

// A phrase is a run of this many words.
const phraseLength = 3

func phraseAt(words []uint32, i int) uint32 { return mix(mix(words[i], words[i+1]), words[i+2]) }

func (s hashSet) addPhrases(words []uint32) {
	for i := range len(words) - phraseLength + 1 {
		s.add(phraseAt(words, i))
	}
}

// sharedPhrases is the share of the phrases in words that the set has, or -1 if there are none.
func (s hashSet) sharedPhrases(words []uint32) float32 {
	phrases, shared := len(words)-phraseLength+1, int32(0)
	if phrases <= 0 {
		return -1
	}
	for i := range phrases {
		shared += bit(s.has(phraseAt(words, i)))
	}
	return float32(shared) / float32(phrases)
}

// echo is the share of a block's phrases that are also in the page's metadata, in earlier blocks, and in later ones.
type echo struct{ declared, earlier, later float32 }

func (f *Features) findEchoes() {
	var summaries []uint32
	for _, text := range f.Facts.Summaries {
		summaries = AppendWords(summaries, text)
	}
	declared, seen := newHashSet(len(summaries)), newHashSet(len(f.words))
	declared.addPhrases(summaries)
	f.echoes = make([]echo, len(f.Blocks))
	for i := range f.Blocks {
		words := f.WordsOf(i)
		f.echoes[i] = echo{declared: declared.sharedPhrases(words), earlier: seen.sharedPhrases(words)}
		f.declaredWords += max(f.echoes[i].declared, 0) * float32(len(words))
		seen.addPhrases(words)
	}
	clear(seen)
	for i := len(f.Blocks) - 1; i >= 0; i-- {
		f.echoes[i].later = seen.sharedPhrases(f.WordsOf(i))
		seen.addPhrases(f.WordsOf(i))
	}
}

// FlatCopies picks from some blocks the long ones that only say again, in one run, what the shorter ones say.
func (p *Body) FlatCopies(among []int32) []int32 {
	const longParagraph, nearlyAll = 200, 0.85
	long := slices.DeleteFunc(slices.Clone(among), func(i int32) bool { return p.Blocks[i].Words < longParagraph })
	if len(long) == 0 {
		return nil
	}
	said, seen, words := newHashSet(len(p.words)), map[uint32]bool{}, int32(0)
	for _, i := range among {
		if b := &p.Blocks[i]; b.Words < longParagraph && !seen[b.Hash] {
			said.addPhrases(p.WordsOf(int(i)))
			seen[b.Hash], words = true, words+b.Words
		}
	}
	// One that is much longer than all of them says something many times over.
	return slices.DeleteFunc(long, func(i int32) bool {
		return 4*p.Blocks[i].Words > 5*words || said.sharedPhrases(p.WordsOf(int(i))) < nearlyAll
	})
}

// vocabulary holds, by the top bits of its hash, how often the likely content has each word.
type vocabulary [1 << vocabularyBits]float32

const vocabularyBits = 14

func (v *vocabulary) add(words []uint32, belief float32) {
	for _, word := range words {
		v[word>>(32-vocabularyBits)] += belief
	}
}

// cohesion is how much the rest of the content uses a block's words. A teaser or an appeal is about something else.
func (v *vocabulary) cohesion(words []uint32, belief float32) float32 {
	const often = 2
	var uses, count float32
	stops := stopWords()
	for _, word := range words {
		if !stops.has(word) {
			uses, count = uses+min(v[word>>(32-vocabularyBits)]-belief, often), count+1
		}
	}
	return ratio(uses, count)
}
