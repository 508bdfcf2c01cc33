package layout

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// face is the font and numbering of a heading.
type face struct {
	size  float32
	style Style
	// depth counts the parts of its number, where the font alone does not tell the levels apart.
	depth    int
	capitals bool
}

func faceOf(l *line, text string) face {
	f := face{size: roundTo(l.size, 0.5), style: l.style &^ Mono, capitals: !strings.ContainsFunc(text, unicode.IsLower)}
	if sectionNumber().MatchString(text) {
		number, _, _ := strings.Cut(text, " ")
		f.depth = strings.Count(strings.TrimSuffix(number, "."), ".")
	}
	return f
}

// compare puts the more prominent face first.
func (f face) compare(g face) int {
	rank := func(f face) int {
		rank := 2*int(f.style&Italic) - 8*int(f.style&Bold)
		if f.capitals {
			rank--
		}
		return rank
	}
	return cmp.Or(cmp.Compare(g.size, f.size), rank(f)-rank(g), f.depth-g.depth)
}

// rankHeadings finds the headings that only their font shows, and gives them levels that fit
// those already known. It returns the title: the largest heading of the first page.
func rankHeadings(blocks []*block, n norms) string {
	byFace, title := map[face][]*block{}, (*block)(nil)
	isHeading := make([]bool, len(blocks))
	for i, b := range blocks {
		var next *block
		if i+1 < len(blocks) {
			next = blocks[i+1]
		}
		isHeading[i] = b.kind == heading || looksLikeHeading(b, next, n) && !signsLetter(blocks[:i])
	}
	dropRuns(blocks, isHeading)
	for i, b := range blocks {
		if !isHeading[i] {
			continue
		}
		if b.kind == item {
			b.lines[0], b.marker = b.first().withPrefix(b.marker, b.first().style), ""
		}
		f := faceOf(b.last(), b.text())
		b.kind, byFace[f] = heading, append(byFace[f], b)
		if b.page == 1 && b.last().size > 1.15*n.size && (title == nil || b.last().size > title.last().size) {
			title = b
		}
	}
	// A title that happens to be an acronym is of one kind with the rest, and so is one with a word in lower case.
	for _, f := range slices.SortedFunc(maps.Keys(byFace), face.compare) {
		twin := f
		twin.capitals = !f.capitals
		if len(byFace[twin]) > 4*len(byFace[f]) {
			byFace[twin] = append(byFace[twin], byFace[f]...)
			delete(byFace, f)
		}
	}
	levels := levelsOf(byFace)
	var bylines []*block
	for f := range byFace {
		onFirstPage := !slices.ContainsFunc(byFace[f], func(b *block) bool { return b.page > 1 })
		for _, b := range byFace[f] {
			if b.level == 0 && b != title && title != nil && onFirstPage && isByline(b, blocks) {
				bylines = append(bylines, b)
			}
			b.level = cmp.Or(b.level, levels[f])
		}
	}
	for _, b := range bylines {
		b.kind = paragraph
	}
	if title == nil {
		closeLevelGaps(blocks)
		return ""
	}
	title.level = 1
	closeLevelGaps(blocks)
	return title.text()
}

// levelsOf gives each face the level that bookmarks or tags give most of its headings. One that has
// none comes under the faces before it, and under any known one of its size.
func levelsOf(byFace map[face][]*block) map[face]int {
	levels, deepest := map[face]int{}, map[float32]int{}
	for f, headings := range byFace {
		known := map[int]int{}
		for _, b := range headings {
			if b.level > 0 {
				known[b.level]++
			}
		}
		// One stray match must not set the level of a whole face.
		if level := commonest(known); 10*known[level] >= len(headings) {
			levels[f], deepest[f.size] = level, max(deepest[f.size], level)
		}
	}
	level := 0
	for _, f := range slices.SortedFunc(maps.Keys(byFace), face.compare) {
		level = cmp.Or(levels[f], max(level, deepest[f.size])+1)
		levels[f] = level
	}
	return levels
}

// isByline tells the authors, the date and the like from the first sections of a longer document.
func isByline(b *block, blocks []*block) bool {
	at, text := slices.Index(blocks, b), b.text()
	if blocks[len(blocks)-1].page == 1 || sectionNumber().MatchString(text) {
		return false
	}
	next := blocks[at+1]
	return next.page > 1 || next.kind == heading || next.kind == paragraph && !next.last().endsSentence() ||
		strings.Count(text, ",") > 1
}

// closeLevelGaps puts each heading one level below the one that it comes under.
func closeLevelGaps(blocks []*block) {
	var open []int
	for _, b := range blocks {
		if b.kind != heading {
			continue
		}
		for len(open) > 0 && open[len(open)-1] >= b.level {
			open = open[:len(open)-1]
		}
		open = append(open, b.level)
		b.level = len(open)
	}
}
