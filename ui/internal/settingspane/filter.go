package settingspane

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// filterRows keeps the rows whose label holds each word as a subsequence, best first, in the order
// that Pi's own settings lists give.
func filterRows(rows []row, typed string) []row {
	words := strings.FieldsFunc(strings.ToLower(typed), func(r rune) bool { return r == '/' || unicode.IsSpace(r) })
	costs := map[string]int{}
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		for _, word := range words {
			cost, matches := matchCost([]rune(strings.ToLower(r.label)), word)
			if !matches {
				return true
			}
			costs[r.label] += cost
		}
		return false
	})
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(costs[a.label], costs[b.label]) })
	return rows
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
		if run++; skipped > 0 {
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
