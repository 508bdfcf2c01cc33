// Package passages finds the parts of pages that best match a query, and quotes them within a budget.
package passages

import (
	"cmp"
	"slices"
	"strings"

	"forage/providers/markdown"
)

const (
	// A ranking is weak unless one of its leadingHits covers minCoverage of the query.
	leadingHits, minCoverage = 3, 0.7
	// minCitedCoverage is the share of a sentence that a passage needs to count as its source.
	minCitedCoverage = 0.35
	maxHits          = 200
)

// Match is a way of ranking.
type Match string

const (
	ByWords   Match = "words"
	ByMeaning Match = "meaning"
)

// Ranking is the parts of some pages that match a query.
type Ranking struct {
	// Hits is best first.
	Hits []Hit
	// Match is what ordered the hits.
	Match Match
	// Weak says that the answer is probably not in the sources: the hits, if there are any, are guesses.
	Weak bool
	// Unsure says that the words alone were not sure, and that the model could help or did.
	Unsure bool
	// Missing lists the query's words that no source has.
	Missing []string
	// Lacked lists the query's identifiers, flags and error codes that no source has, and Nearest the names most like
	// them that one does.
	Lacked, Nearest []string
	// Unwritten lists its qualified names of which a source has only the last part, and what a file has only
	// the words of.
	Unwritten []string

	query     *query
	documents []*rankedPage
	// rarity is each term's inverse document frequency.
	rarity []float64
	// referenced is the room for the hits that only the best one's $ref brought.
	referenced int
}

// Hit is a paragraph, a list item, a table's row or a code block that matches. By meaning, it is a sentence of one.
type Hit struct {
	// Source is an index into those ranked.
	Source int
	markdown.Range
	// Score compares the hits of one ranking.
	Score float64
	// Coverage is the share of the query, by the rarity of its words, that the hit and its titles hold.
	Coverage float64

	unit *unit
}

// Rank scores the parts of the sources together, each in the context of its section.
// Earlier sources are slightly preferred.
func Rank(query string, sources ...*markdown.Document) *Ranking {
	r := &Ranking{Match: ByWords, query: newQuery(query)}
	for _, source := range sources {
		r.documents = append(r.documents, newRankedPage(source, r.query))
	}
	scorer := r.newScorer()
	for i, d := range r.documents {
		r.Hits = scorer.appendHits(r.Hits, d, i)
	}
	if len(r.Hits) == 0 {
		r.Hits = r.containing(query)
		if len(r.Hits) > 0 {
			r.Missing = nil
		}
	}
	slices.SortStableFunc(r.Hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	r.Hits = r.Hits[:min(len(r.Hits), maxHits)]
	r.Weak = !slices.ContainsFunc(r.Hits[:min(len(r.Hits), leadingHits)], func(hit Hit) bool {
		return hit.Coverage >= minCoverage
	})
	r.checkNames()
	r.matchEachName()
	r.checkLiterals()
	r.addReferenced()
	r.Unsure = r.Weak && r.suitsModel()
	return r
}

// LacksName reports a query of nothing but names that are not there. It has no hits.
func (r *Ranking) LacksName() bool { return len(r.Lacked) > 0 && len(r.Hits) == 0 }

// IsSure reports a good match of the query's own words. Any other is quoted in many short pieces, not a few whole.
func (r *Ranking) IsSure() bool { return r.Match == ByWords && !r.Weak }

// Leading gives the hits that are worth a person's key press, one for each paragraph.
func (r *Ranking) Leading() (hits []Hit) {
	most, share := 30, 0.3
	if r.Match == ByMeaning {
		most, share = 10, minOdds
	}
	for _, hit := range r.Hits {
		if len(hits) == most || hit.Score < share*r.Hits[0].Score {
			break
		}
		if !slices.ContainsFunc(hits, func(other Hit) bool { return other.unit == hit.unit }) {
			hits = append(hits, hit)
		}
	}
	return hits
}

// Locate finds the block that a quoted or paraphrased sentence most likely came from.
func Locate(page *markdown.Document, sentence string) (offset int, found bool) {
	hits := Rank(sentence, page).Hits
	if len(hits) == 0 || hits[0].Coverage < minCitedCoverage {
		return 0, false
	}
	return hits[0].Start, true
}

// containing serves a query that is only part of a word, or symbols that make no token.
func (r *Ranking) containing(query string) (hits []Hit) {
	query = strings.ToLower(strings.TrimSpace(query))
	for source, d := range r.documents {
		for i := range d.units {
			u := &d.units[i]
			if query != "" && len(hits) < maxHits && strings.Contains(strings.ToLower(d.Unlink(u.Range).Text), query) {
				hits = append(hits, Hit{Source: source, Range: u.Range, Score: 1, Coverage: 1, unit: u})
			}
		}
	}
	return hits
}
