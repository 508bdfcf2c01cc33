package passages

import (
	"cmp"
	"slices"
	"strings"

	"forage/providers/markdown"
)

const (
	// A hit that scores under this share of the best is noise beside it. Guesses are all poor, so more of them pass.
	minShareOfBest, minShareOfGuess = 0.55, 0.12
	// minOdds is that share for a hit by meaning, whose score is its odds of being the answer.
	minOdds = 0.001
	// guessSize is the most bytes quoted for one guess, and twice that for the first few.
	guessSize = 360
	// A later hit by meaning is quoted with its whole paragraph only up to shortParagraph bytes.
	shortParagraph = 220
	// A selection ends after quoting maxQuotedHits, or trying maxTriedHits.
	maxQuotedHits, maxTriedHits = 24, 48
	// minExcerpt is the least that is worth quoting, in bytes.
	minExcerpt = 60
	// A paragraph of up to maxStub bytes does not say what it is about, as "New in version 3.2." does not.
	maxStub = 40
	// One of up to maxAside is left out of a sure match if it has under minAsideShare of the fullest hit's coverage.
	maxAside, minAsideShare = 100, 0.75
)

// Passage is what is quoted from one section: its hits in page order, with what they need to be understood.
type Passage struct {
	// Source is an index into those ranked.
	Source int
	markdown.Location
	// Offset is where the quoted text starts, or the title right above it, and Best where its best hit does.
	Offset, Best int
	// Text is Markdown. An ellipsis marks each place where some of the section is left out.
	Text string
	// Ranges are the parts of the page that Text quotes.
	Ranges []markdown.Range
	// Lines has the numbers of each range's first and last lines, in a file of code, data or plain text.
	Lines [][2]int

	section int
}

// Selection says how to quote a ranking.
type Selection struct {
	// Links keeps images and the targets of links.
	Links bool
	// Fits reports whether these passages are within the caller's budget. If nil, any are.
	Fits func([]Passage) bool
}

// Passages quotes as many hits as their scores justify and the budget allows, best first. Text that is repeated
// appears once. The best hit is shortened if it does not fit.
func (r *Ranking) Passages(selection Selection) (passages []Passage) {
	share, size := minShareOfBest, largeBlock
	switch {
	case r.Match == ByMeaning:
		share, size = minOdds, guessSize
	case r.Weak:
		share, size = minShareOfGuess, guessSize
	}
	seen, quoted := map[string]bool{}, 0
	for _, hit := range r.worthQuoting(share) {
		if quoted == maxQuotedHits || len(seen) == maxTriedHits {
			break
		}
		key := r.repeatKey(hit)
		if seen[key] {
			continue
		}
		seen[key] = true
		// The first few hits are worth more room, and worth having in part.
		limit, mayShorten := size, quoted < leadingHits
		if !r.IsSure() && mayShorten {
			limit *= 2
		}
		if quoted == 0 {
			limit = max(limit, r.entrySize())
		}
		for ; limit >= minExcerpt; limit = limit * 2 / 3 {
			ranges := r.rangesOf(hit, limit)
			if len(ranges) == 0 || r.isQuoted(passages, hit, ranges) {
				break
			}
			more := r.with(passages, hit, ranges, selection.Links)
			if selection.Fits == nil || selection.Fits(more) {
				passages, quoted = more, quoted+1
				break
			}
			if !mayShorten || quoted > 0 && limit < guessSize {
				break
			}
		}
	}
	return passages
}

// worthQuoting gives the hits that score a share of the best. By meaning, those after the leading ones are in the order
// of their odds for their size, which gives a reply the best chance of holding the answer.
func (r *Ranking) worthQuoting(share float64) []Hit {
	hits := r.withoutStubs()
	if len(hits) == 0 {
		return nil
	}
	best := hits[0].Score
	hits = slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Score < share*best })
	if r.Match == ByMeaning && len(hits) > leadingHits {
		worth := func(hit Hit) float64 {
			return hit.Score / float64(r.documents[hit.Source].readable(hit.Range)+minExcerpt)
		}
		slices.SortStableFunc(hits[leadingHits:], func(a, b Hit) int { return cmp.Compare(worth(b), worth(a)) })
	}
	return hits
}

// withoutStubs gives the hits, less the stubs that match only a common phrase of the query.
func (r *Ranking) withoutStubs() []Hit {
	fullest := 0.0
	for _, hit := range r.Hits {
		fullest = max(fullest, hit.Coverage)
	}
	return slices.DeleteFunc(slices.Clone(r.Hits), func(hit Hit) bool {
		return r.IsSure() && hit.Coverage < minAsideShare*fullest && r.documents[hit.Source].isBrief(hit.unit, maxAside)
	})
}

// repeatKey is equal for hits that say the same. A short one, such as a default value,
// says something else under another title.
func (r *Ranking) repeatKey(hit Hit) string {
	d := r.documents[hit.Source]
	key := strings.Join(strings.Fields(strings.ToLower(d.Unlink(hit.Range).Text)), " ")
	if entry := d.Contents().EntryAt(hit.Start); len(key) < minExcerpt && entry >= 0 {
		key += d.Contents().Entries[entry].Title
	}
	return key
}

// with gives a copy of passages that also has a hit, joined to its section's passage if there is one.
func (r *Ranking) with(passages []Passage, hit Hit, ranges []markdown.Range, links bool) []Passage {
	d := r.documents[hit.Source]
	passages = slices.Clone(passages)
	at := slices.IndexFunc(passages, func(p Passage) bool {
		return p.Source == hit.Source && p.section == hit.unit.section
	})
	if at < 0 {
		at = len(passages)
		passages = append(passages, Passage{
			Source: hit.Source, Location: d.Contents().Locate(hit.Start), Best: hit.Start, section: hit.unit.section,
		})
	}
	p := &passages[at]
	p.Ranges = d.merge(slices.Concat(p.Ranges, ranges))
	p.Offset, p.Text = p.Ranges[0].Start, d.quote(p.Ranges, links)
	first := d.blockAt(p.Offset)
	if first > 0 && p.Offset == d.blocks[first].Offset && d.isTitle(first-1) && !d.isTitle(first) {
		p.Offset = d.blocks[first-1].Offset
	}
	if d.File() != nil {
		d.finishInFile(p, hit.unit)
	}
	return passages
}
