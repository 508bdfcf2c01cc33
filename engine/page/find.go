package page

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	maxSections = 8
	// A section that scores under this share of the best is noise beside it.
	minShareOfBest = 0.35
	// minCoverage is the share of a sentence's terms that a passage needs to count as its source.
	minCoverage = 0.4
	// A word this long is also found inside a title's words, as "prefix" is in "removeprefix".
	minPartOfName = 3

	// BM25's saturation and length normalisation.
	saturation, lengthWeight = 1.2, 0.6
	// What a match is worth in a section's own title, in one above it, and as two words in a row.
	titleWeight, parentWeight, pairWeight = 1.2, 0.4, 0.4
)

// Section is a readable piece of a page.
type Section struct {
	// Path holds the titles above it, outermost first. A defined term, such as a signature, is one.
	Path   []string
	Offset int
	// Text is the page's own from Offset, except that a piece of a huge code block is fenced anew.
	Text string
}

// Find returns the few sections that best match query, those with the exact phrase first.
func Find(text, query string) []Section {
	matches := rank(sections(text), newQuery(query))
	if len(matches) == 0 {
		matches = containing(sections(text), query)
	}
	var found []Section
	for _, match := range matches[:min(len(matches), maxSections)] {
		if match.exact || match.score >= minShareOfBest*matches[0].score {
			found = append(found, match.Section)
		}
	}
	return found
}

// Locate finds the block that a quoted or paraphrased sentence most likely came from.
func Locate(text, sentence string) (offset int, found bool) {
	query := newQuery(sentence)
	matches := rank(sections(text), query)
	if len(matches) == 0 || !matches[0].exact && matches[0].coverage < minCoverage {
		return 0, false
	}
	best := matches[0]
	var blocks []Section
	for block := range Blocks(best.Text) {
		blocks = append(blocks, Section{Offset: best.Offset + block.Offset, Text: block.Text})
	}
	if within := rank(blocks, query); len(within) > 0 {
		return within[0].Offset, true
	}
	return best.Offset, true
}

type match struct {
	Section
	// counts has the occurrences of each of the query's terms.
	counts          []int
	length          int
	exact           bool
	score, coverage float64
}

// rank scores sections by BM25, and returns those that match, best first.
func rank(all []Section, query query) (matches []match) {
	holders, totalLength := make([]int, len(query.terms)), 0
	for _, section := range all {
		words := fold(section.Text)
		counts, length := query.count(words)
		totalLength += length
		if counts == nil {
			continue
		}
		for term, count := range counts {
			holders[term] += min(count, 1)
		}
		matches = append(matches, match{Section: section, counts: counts, length: length, exact: strings.Contains(words, query.phrase)})
	}
	rarity := make([]float64, len(holders))
	for term, n := range holders {
		rarity[term] = math.Log(1 + (float64(len(all)-n)+0.5)/(float64(n)+0.5))
	}
	for i := range matches {
		matches[i].weigh(query, rarity, float64(totalLength)/float64(len(all)))
	}
	slices.SortStableFunc(matches, func(a, b match) int {
		switch {
		case a.exact == b.exact:
			return cmp.Compare(b.score, a.score)
		case a.exact:
			return -1
		}
		return 1
	})
	return matches
}

func (m *match) weigh(query query, rarity []float64, meanLength float64) {
	last := max(len(m.Path)-1, 0)
	// What follows a signature's name is its parameters, which say little of its subject.
	name, _, _ := strings.Cut(strings.Join(m.Path[last:], ""), "(")
	name = fold(name)
	inTitle, titleLength := query.count(name)
	inParents, _ := query.count(fold(strings.Join(m.Path[:last], " ")))
	damping := saturation * (1 - lengthWeight + lengthWeight*float64(m.length)/meanLength)
	for i, term := range query.terms {
		count := float64(m.counts[i])
		worth := count * (saturation + 1) / (count + damping)
		switch {
		case inTitle != nil && inTitle[i] > 0:
			worth += titleWeight * (1 + 1/float64(titleLength))
		case len(term.joined) >= minPartOfName && strings.Contains(name, term.joined):
			worth += titleWeight
		case inParents != nil && inParents[i] > 0:
			worth += parentWeight
		}
		if term.optional {
			worth *= pairWeight
		} else if worth > 0 {
			m.coverage += 1 / float64(query.required)
		}
		m.score += worth * rarity[i]
	}
	m.score *= (1 + m.coverage) * (1 - linkShare(m.Text)/2)
}

// linkShare is the share of lines that are only a link: a table of contents names everything and explains nothing.
func linkShare(text string) float64 {
	lines, links := 0, 0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines++
		}
		if strings.HasPrefix(strings.TrimLeft(line, "-* "), "[") && strings.HasSuffix(line, ")") {
			links++
		}
	}
	return float64(links) / float64(max(lines, 1))
}

// containing serves what has no whole word to rank by: an operator, or part of a word.
func containing(all []Section, query string) (matches []match) {
	query = strings.ToLower(strings.TrimSpace(query))
	for _, section := range all {
		if query != "" && strings.Contains(strings.ToLower(withoutTargets(section.Text)), query) {
			matches = append(matches, match{Section: section, exact: true})
		}
	}
	return matches
}
