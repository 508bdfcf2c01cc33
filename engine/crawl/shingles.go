package crawl

import (
	"slices"
	"unicode"

	"forage/providers"
)

// shingles is the set of a text's runs of three words, as sorted hashes. All words with a digit
// count as one, so that a date, a counter or a request's id does not make two texts differ.
type shingles []uint32

// unspaced are the scripts that put no spaces between words, so that each character counts as one.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func shinglesOf(page providers.Page) (set shingles) {
	const prime, anyNumber = 16777619, 1
	var first, second, word uint32
	numeric := false
	endWord := func() {
		if numeric {
			word = anyNumber
		}
		if word != 0 {
			set = append(set, (first*prime+second)*prime+word)
			first, second = second, word
		}
		word, numeric = 0, false
	}
	for _, r := range page.Document().WithoutLinks() {
		switch {
		case r > unicode.MaxLatin1 && unicode.In(r, unspaced...):
			endWord()
			word = uint32(r)
			endWord()
		case unicode.IsDigit(r):
			numeric = true
		case unicode.IsLetter(r), unicode.IsMark(r):
			word = word*131 + uint32(r)
		default:
			endWord()
		}
	}
	endWord()
	slices.Sort(set)
	return slices.Compact(set)
}

// notIn counts the shingles that other lacks.
func (s shingles) notIn(other shingles) (count int) {
	for _, shingle := range s {
		if _, found := slices.BinarySearch(other, shingle); !found {
			count++
		}
	}
	return count
}

// mostlyIn reports whether other has at least half of the set.
func (s shingles) mostlyIn(other shingles) bool { return 2*s.notIn(other) <= len(s) }

func (s shingles) resembles(other shingles) bool { return s.mostlyIn(other) && other.mostlyIn(s) }

// distance counts those that only one of the sets has.
func (s shingles) distance(other shingles) int { return s.notIn(other) + other.notIn(s) }

// seenShingles is a 4 MiB bit set of a whole crawl's shingles, with a few false positives.
type seenShingles [1 << 19]uint64

// add counts those of the set that were new.
func (s *seenShingles) add(set shingles) (count int) {
	for _, shingle := range set {
		word, bit := &s[shingle>>6%uint32(len(s))], uint64(1)<<(shingle%64)
		if *word&bit == 0 {
			count++
		}
		*word |= bit
	}
	return count
}
