package passages

import (
	"math"

	"forage/providers/markdown"
)

// The ranking is BM25F: a term's occurrences in a unit, in its title and above that add up before they saturate.
const (
	saturation, lengthWeight = 1.0, 0.5
	// What one occurrence counts for: in the section's title, on top of that for its first unit, and in the context above.
	titleCount, openingCount, aboveCount = 1.0, 1.5, 0.4
	// Units after the first and leadingUnits more do not stand for their title.
	leadingUnits = 3
	// insideNameCount is for a word inside a longer name.
	insideNameCount = 0.5
	// sectionWeight is the share of its section's score that a unit gains.
	sectionWeight = 0.3
	// A section of up to shortSection words is read as one, so its hits have this share of its coverage at least.
	shortSection, sectionCoverage = 100, 0.8
	// A score is multiplied for holding the whole query as a phrase, for being code,
	// and for each source that comes earlier.
	phraseFactor, codeFactor, sourceFactor = 2.0, 0.8, 0.96
)

// scorer holds the statistics of all the sources, and scratch space.
type scorer struct {
	*query
	rarity                []float64
	meanUnit, meanSection float64
	// required is the rarity of all the required concepts together.
	required float64
	// exactOnly says that the query is only identifiers and operators that the sources have, so a hit must have one.
	exactOnly bool

	frequency []float64
	touched   []int
	best      []struct{ score, share float64 }
}

func (r *Ranking) newScorer() *scorer {
	q := r.query
	holders := make([]float64, len(q.terms))
	var units, sections, length float64
	for _, d := range r.documents {
		units, sections = units+float64(len(d.units)), sections+float64(len(d.sections))
		for _, u := range d.units {
			for _, o := range u.found {
				holders[o.term]++
			}
			if u.opensTable {
				for _, o := range u.header.found {
					holders[o.term]++
				}
			}
		}
		for _, s := range d.sections {
			length += float64(s.body.length)
			for _, o := range s.title.found {
				holders[o.term]++
			}
			for _, o := range s.above.found {
				holders[o.term] = max(holders[o.term], 1)
			}
		}
	}
	s := &scorer{
		query: q, meanUnit: max(length/max(units, 1), 1), meanSection: max(length/max(sections, 1), 1), exactOnly: true,
	}
	s.frequency, s.best = make([]float64, len(q.terms)), make([]struct{ score, share float64 }, len(q.concepts))
	inverse := func(n float64) float64 { return math.Log(1 + (max(units-n, 0)+0.5)/(max(n, 1)+0.5)) }
	spelled := make([]bool, len(q.concepts))
	for i, t := range q.terms {
		spelled[t.concept] = spelled[t.concept] || holders[i] > 0 && t.weight >= compoundWeight
		// A rare synonym of a common word says no more than the word does.
		s.rarity = append(s.rarity, min(inverse(holders[i]), inverse(holders[q.concepts[t.concept].term])))
	}
	for i := range q.concepts {
		c := &q.concepts[i]
		if c.partOf >= 0 && !spelled[c.partOf] {
			c.weight, c.required = 1, true // the page may spell the name another way
		}
		if c.required {
			s.required += s.rarity[c.term]
			s.exactOnly = s.exactOnly && c.exact && spelled[i]
			if !spelled[i] && c.partOf < 0 {
				r.Missing = append(r.Missing, c.written)
			}
		}
	}
	r.rarity = s.rarity
	return s
}

func (s *scorer) appendHits(hits []Hit, d *rankedPage, source int) []Hit {
	for i := range d.sections {
		section := &d.sections[i]
		s.add(section.body, 1/damping(section.body.length, s.meanSection))
		s.add(section.title, titleCount)
		section.score, section.coverage = s.total()
		if section.body.length > shortSection {
			section.coverage = 0
		}
	}
	for i := range d.units {
		u, section := &d.units[i], &d.sections[d.units[i].section]
		// Only the first few units stand for a title, or a query for it would bring the whole section.
		if len(u.found) == 0 && !u.opensTable &&
			(u.position > leadingUnits || len(section.title.found) == 0 && (u.position > 0 || section.terms.End == 0)) {
			continue
		}
		// A long text has more words by chance, but not more identifiers.
		if s.exactOnly {
			s.add(u.tally, 1)
		} else {
			s.add(u.tally, 1/damping(u.length, s.meanUnit))
		}
		s.add(section.title, titleCount+openingCount/float64(1+u.position))
		s.add(section.above, aboveCount)
		if u.header != nil {
			s.add(*u.header, aboveCount)
		}
		score, coverage := s.total()
		if score == 0 || s.exactOnly && coverage == 0 {
			continue
		}
		score = (score + sectionWeight*section.score) * (1 + coverage) * d.linkFactor(u.Range) * math.Pow(sourceFactor,
			float64(source))
		if u.hasPhrase || section.title.hasPhrase {
			score, coverage = score*phraseFactor, 1
		}
		if u.position == 0 {
			score *= s.nameFactor(section)
		}
		if d.blocks[u.block].Kind == markdown.Fenced {
			score *= codeFactor
		}
		hits = append(hits, Hit{
			Source: source, Range: u.Range, Score: score, Coverage: max(coverage, sectionCoverage*section.coverage), unit: u,
		})
	}
	return hits
}

func damping(length int, mean float64) float64 {
	return 1 - lengthWeight + lengthWeight*float64(length)/mean
}

// add counts a field's occurrences towards the next total.
func (s *scorer) add(field tally, weight float64) {
	for _, o := range field.found {
		if s.frequency[o.term] == 0 {
			s.touched = append(s.touched, o.term)
		}
		s.frequency[o.term] += o.count * weight
	}
}

// total scores what was added, each concept by its best term, and clears it.
func (s *scorer) total() (score, coverage float64) {
	for _, i := range s.touched {
		t, frequency := s.terms[i], s.frequency[i]
		best := &s.best[t.concept]
		best.score = max(best.score, t.weight*s.rarity[i]*frequency*(saturation+1)/(frequency+saturation))
		best.share, s.frequency[i] = max(best.share, t.weight*t.weight), 0
	}
	for _, i := range s.touched {
		c, best := s.concepts[s.terms[i].concept], &s.best[s.terms[i].concept]
		score += c.weight * best.score
		if c.required {
			coverage += best.share * s.rarity[c.term] / s.required
		}
		best.score, best.share = 0, 0
	}
	s.touched = s.touched[:0]
	return score, coverage
}
