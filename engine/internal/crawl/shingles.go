package crawl

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"forage/engine/page"
)

// shingles is the set of a text's pairs of adjacent words, as sorted hashes. All words with a digit
// count as one, so that a date, a counter or a request's id does not make two texts differ.
type shingles []uint32

func shinglesOf(markdown string) (set shingles) {
	var previous uint32
	hash := fnv.New32a()
	for word := range strings.FieldsSeq(page.WithoutLinks(markdown)) {
		if strings.ContainsFunc(word, unicode.IsDigit) {
			word = "0"
		}
		hash.Reset()
		hash.Write([]byte(word))
		set = append(set, previous*31+hash.Sum32())
		previous = hash.Sum32()
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// mostlyIn reports whether other has at least half of the set.
func (s shingles) mostlyIn(other shingles) bool {
	shared := 0
	for _, shingle := range s {
		if _, found := slices.BinarySearch(other, shingle); found {
			shared++
		}
	}
	return 2*shared >= len(s)
}

func (s shingles) resembles(other shingles) bool { return s.mostlyIn(other) && other.mostlyIn(s) }

// seenShingles remembers the shingles of a whole crawl in 4 MiB, at the price of taking a few new ones for seen.
type seenShingles [1 << 19]uint64

// add reports whether any of the set was new.
func (s *seenShingles) add(set shingles) (anyNew bool) {
	for _, shingle := range set {
		word, bit := &s[shingle>>6%uint32(len(s))], uint64(1)<<(shingle%64)
		anyNew = anyNew || *word&bit == 0
		*word |= bit
	}
	return anyNew
}
