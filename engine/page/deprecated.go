package page

import (
	"slices"
	"sort"
)

// OffsetOf is where a fragment points, or zero.
//
// Deprecated: use Resolve, which tells an unknown fragment from the top of the page.
func OffsetOf(text string, anchors map[string]int, fragment string) int {
	offset, _ := Resolve(text, anchors, fragment)
	return offset
}

// Find returns the few sections that best match query.
//
// Deprecated: use Rank, whose passages are shorter.
func Find(text, query string) (found []Section) {
	const most, minShare = 8, 0.35
	all, ranking := Sections(text), Rank(query, Source{Text: text})
	for _, hit := range ranking.Hits {
		if len(found) == most || hit.Score < minShare*ranking.Hits[0].Score {
			break
		}
		match := ranking.excerpt(text, hit.Range, Paragraph, minExcerpt)
		section := all[max(sort.Search(len(all), func(i int) bool { return all[i].Offset >= match.End })-1, 0)]
		if !slices.ContainsFunc(found, func(s Section) bool { return s.Offset == section.Offset }) {
			found = append(found, section)
		}
	}
	return found
}
