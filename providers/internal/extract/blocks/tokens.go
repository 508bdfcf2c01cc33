package blocks

import (
	"maps"
	"math/bits"
	"slices"
)

// TextTokens adds to tokens what a linear model reads of a block: its words, and the names of its inline elements.
func (p *Body) TextTokens(block int, tokens []uint32) []uint32 {
	const short, opening, closing = 8, 40, 10
	b, words := &p.Blocks[block], p.WordsOf(block)
	length := uint32(bit(len(words) > short))
	shape := mix(uint32(p.Boxes[b.Box].Tag), uint32(4*b.Linked/max(b.Words, 1)))
	tokens = append(tokens, mix(shape, uint32(bits.Len32(uint32(b.Words)))), mix(uint32(b.ending), length))
	previous := uint32(0)
	for i, word := range words {
		if i >= opening && i < len(words)-closing {
			continue
		}
		if isNumber(word) {
			word = 1
		}
		tokens = append(tokens, mix(word, length))
		if i < short {
			tokens = append(tokens, mix(previous+2, word))
		}
		previous = word
	}
	for _, name := range p.names[b.names.from:b.names.to] {
		tokens = append(tokens, mix(name, 'i'))
	}
	return tokens
}

// NameTokens adds to tokens what a linear model reads of a box. A name means less on a wrapper of the whole page,
// so each comes twice: alone, and with how much of the page the box holds.
func (p *Body) NameTokens(box int, tokens []uint32) []uint32 {
	b := &p.Boxes[box]
	if b.End == b.First {
		return tokens
	}
	share := float32(p.Blocks[b.End-1].words.to-p.Blocks[b.First].words.from) / float32(len(p.words)+1)
	size := uint32(bit(share > 0.03) + bit(share > 0.25) + bit(share > 0.7))
	for _, name := range p.names[b.names.from:b.names.to] {
		tokens = append(tokens, mix(name, size), mix(name, 'n'))
	}
	return append(tokens, mix(size, 's'))
}

// PageTokens is what a linear model reads of a whole page to tell its genre: its title, its address, its declared
// types, its names and its labels, each once.
func (p *Body) PageTokens() (tokens []uint32) {
	const longestLabel, mostTokens = 6, 1 << 13
	seen := newHashSet(mostTokens)
	add := func(hashes []uint32, source uint32) {
		for _, hash := range hashes {
			if token := mix(hash, source); !seen.has(token) && len(tokens) < mostTokens {
				seen.add(token)
				tokens = append(tokens, token)
			}
		}
	}
	add(p.title, 't')
	add(AppendWords(nil, p.claimedPath()), 'u')
	for _, name := range slices.Sorted(maps.Keys(p.Facts.Types)) {
		add([]uint32{hashOf(name)}, 'y')
	}
	add(p.names, 'n')
	for i := range p.Blocks {
		if b := &p.Blocks[i]; b.Words <= longestLabel && b.Linked == 0 {
			add(p.WordsOf(i), 'w')
		}
	}
	return tokens
}

// Salted gives tokens other buckets, so that one linear model can answer several questions about them.
func Salted(tokens []uint32, question int) []uint32 {
	salted := make([]uint32, len(tokens))
	for i, token := range tokens {
		salted[i] = mix(token, uint32(question))
	}
	return salted
}

// SectionTokens is what a linear model reads of a heading, to judge the section below it.
func (p *Body) SectionTokens(heading int) []uint32 { return Salted(p.TextTokens(heading, nil), 'h') }
