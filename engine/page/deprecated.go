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
	all, ranking := sections(text), Rank(query, Source{Text: text})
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

// A section ends at the first block past sectionSize bytes of readable text.
const sectionSize = 1200

// Section is a readable piece of a page, as Find returns it.
type Section struct {
	// Path holds the titles above it, outermost first. A defined term, such as a signature, is one.
	Path   []string
	Offset int
	// Text is the page's own from Offset, except that a piece of a huge code block is fenced anew.
	Text string
}

// sections splits text at headings and defined terms, and splits again what is too long to read at once.
func sections(text string) (all []Section) {
	var (
		levels []int
		path   []string
		// size is the readable bytes under the last section's titles, or -1 when it is closed.
		size = -1
	)
	for block := range Blocks(text) {
		heading, titled := titleOf(block)
		if titled {
			depth, _ := slices.BinarySearch(levels, heading.Level)
			levels, path = append(levels[:depth], heading.Level), append(path[:depth:depth], heading.Title)
		}
		if len(block.Text) > largeBlock && block.Kind != Indented && (block.Kind != Fenced || len(block.Text) > hugeCode) {
			opening, closing := "", ""
			_, body, _ := fenceParts(block)
			if body.Start > block.Offset {
				opening, closing = text[block.Offset:body.Start], "\n"+fenceOf(lineAt(block.Text, 0))
			}
			for _, piece := range split(text, body, sectionSize, block.Kind != Fenced) {
				all = append(all, Section{Path: path, Offset: piece.Start, Text: opening + piece.of(text) + closing})
			}
			size = -1
			continue
		}
		// An example stays with the words that introduce it.
		full := size > sectionSize && (block.Kind != Fenced || size > largeBlock)
		if size < 0 || full || titled && (size > 0 || block.Kind == Header) {
			all, size = append(all, Section{Offset: block.Offset}), 0
		}
		last := &all[len(all)-1]
		last.Path, last.Text = path, text[last.Offset:block.End()]
		if !titled {
			size += len(WithoutLinks(block.Text))
		}
	}
	return all
}
