package widgets

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// FuzzyFilter keeps the items whose label holds each typed word as a subsequence, best first, in the order
// that Pi's own lists give.
func FuzzyFilter[T any](items []T, typed string, label func(T) string) []T {
	words := strings.FieldsFunc(strings.ToLower(typed), func(r rune) bool { return r == '/' || unicode.IsSpace(r) })
	costs := map[string]int{}
	items = slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		total := 0
		for _, word := range words {
			cost, matches := matchCost([]rune(strings.ToLower(label(item))), word)
			if !matches {
				return true
			}
			total += cost
		}
		costs[label(item)] = total
		return false
	})
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(costs[label(a)], costs[label(b)]) })
	return items
}

// matchCost is lower for runs of letters, for the starts of words and for early matches.
func matchCost(label []rune, word string) (cost int, matches bool) {
	const wordStart, runStep, skippedLetter = -100, -50, 20
	next, run := 0, 0
	for _, letter := range word {
		skipped := slices.Index(label[next:], letter)
		if skipped < 0 {
			return 0, false
		}
		at := next + skipped
		run++
		if skipped > 0 {
			run = 0
		}
		if next > 0 {
			cost += skipped * skippedLetter
		}
		if at == 0 || !unicode.IsLetter(label[at-1]) {
			cost += wordStart
		}
		cost += run*runStep + at
		next = at + 1
	}
	return cost, true
}
