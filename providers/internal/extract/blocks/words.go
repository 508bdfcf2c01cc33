package blocks

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"forage/providers/internal/extract/dom"
)

// The model's weights are found by these hashes, so changing them means training it again. They are FNV-1a.
const hashStart, hashPrime = 2166136261, 16777619

// hashOf ignores the case of ASCII letters. The lowest bit is clear, as for any word that is no number.
func hashOf(word string) uint32 {
	hash := uint32(hashStart)
	for i := range len(word) {
		hash = (hash ^ uint32(word[i]|0x20)) * hashPrime
	}
	return hash &^ 1
}

func mix(a, b uint32) uint32 {
	hash := (a*0x9e3779b1 ^ b) * 0x85ebca6b
	return hash ^ hash>>15
}

func isNumber(word uint32) bool { return word&1 != 0 }

// AppendWords adds the hashes of the words of text, without regard to case.
func AppendWords(hashes []uint32, text string) []uint32 {
	s := splitter{Body: Body{words: hashes}}
	s.count(&Block{}, text, style{})
	return s.words
}

// count adds a text to a block.
func (s *splitter) count(b *Block, text string, around style) {
	before := len(s.words)
	for at := 0; at < len(text); {
		r, size := rune(text[at]), 1
		if r <= ' ' {
			at++
			continue
		}
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[at:])
		}
		b.ending = r
		if dom.IsWordRune(r) {
			size, b.ending = s.word(b, text[at:]), 'a'
		} else {
			b.countSign(r)
		}
		at, b.Bytes = at+size, b.Bytes+int32(size)
	}
	added := int32(len(s.words) - before)
	b.Words += added
	b.opening += added * bit(b.Linked == 0 && !around.linked)
	b.closing = (b.closing + added) * bit(!around.linked || added == 0)
	b.Linked += added * bit(around.linked)
	b.Offsite += added * bit(around.offsite)
	b.bold += added * bit(around.bold)
	b.italic += added * bit(around.italic)
	b.code += added * bit(around.code)
}

func bit(yes bool) int32 {
	if yes {
		return 1
	}
	return 0
}

// word takes the word that text starts with, and returns its size.
// In scripts without spaces, two characters count as one.
func (s *splitter) word(b *Block, text string) (size int) {
	hash, letters, upper, digits := uint32(hashStart), 0, 0, 0
	for size < len(text) {
		r, width := rune(text[size]), 1
		switch {
		case r >= 'a' && r <= 'z':
		case r >= 'A' && r <= 'Z':
			r, upper = r|0x20, upper+1
		case r >= '0' && r <= '9':
			digits++
		default:
			r, width = utf8.DecodeRuneInString(text[size:])
			if !dom.IsWordRune(r) && !unicode.IsMark(r) || letters >= 2 && isUnspaced(r) {
				width = 0
			} else if unicode.IsUpper(r) {
				r, upper = unicode.ToLower(r), upper+1
			}
		}
		if width == 0 {
			break
		}
		hash, size, letters = (hash^uint32(r))*hashPrime, size+width, letters+1
	}
	hash = hash&^1 | uint32(bit(digits == letters))
	b.numbers += bit(digits > 0)
	b.capitals += bit(upper > 0)
	b.shouted += bit(upper == letters && letters > 1)
	b.stops += bit(letters <= 5 && stopWords().has(hash))
	b.appeals += bit(letters > 3 && appealWords().has(hash))
	s.words = append(s.words, hash)
	return size
}

func isUnspaced(r rune) bool { return r >= 0x2e80 && r < 0xa000 || r >= 0xe00 && r < 0xf00 }

func (b *Block) countSign(r rune) {
	switch r {
	case ',', '，', '、', '،':
		b.commas++
	case '.', '!', '?', '。', '！', '？', '।':
		b.sentences++
	case '$', '€', '£', '¥', '₹':
		b.money++
	case '@', '©', '|':
		b.appeals++
	}
}

// wordTable holds hashes by their top bits. The earlier of two that collide stays.
type wordTable [1024]uint32

func (t *wordTable) has(hash uint32) bool { return t[hash>>22] == hash }

func tableOf(words string) func() *wordTable {
	return sync.OnceValue(func() *wordTable {
		table := new(wordTable)
		for word := range strings.FieldsSeq(words) {
			if hash := hashOf(word); table[hash>>22] == 0 {
				table[hash>>22] = hash
			}
		}
		return table
	})
}

var (
	// stopWords are the commonest words of several languages.
	stopWords = tableOf(`the of and to a in is that it was for on are as with they be at this have from or had by not
		but were when can there an which their if will has been would he she i so than these its also de la le les et des
		un une que el en y los der die und das ist nicht zu di che il da em het een van`)
	// appealWords are those of prompts and credits. Among a paragraph's other words, a linear model misses them.
	appealWords = tableOf(`subscribe newsletter newsletters inbox follow twitter facebook instagram youtube click sign
		join email contact reached share comments download related copyright reserved photo getty credit contributed
		reporting editing affiliate commission`)
)
