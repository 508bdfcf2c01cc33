package passages

import (
	"cmp"
	"context"
	"math"
	"slices"

	"forage/engine/meaning"
	"forage/providers/markdown"
)

const (
	// A unit past twice stretchBytes is read in stretches of about that size, which the model can take whole.
	stretchBytes = 500
	// A sentence past maxSentence bytes is cut.
	maxSentence = 400
)

// stretch is a unit, or a part of a long one, that the model may read.
type stretch struct {
	markdown.Range
	source int
	unit   *unit
	// words is the unit's hit by words, if it has one.
	words Hit
	// prior is what its kind and source add to its scores.
	prior     float64
	sentences []markdown.Range
}

// stretches leaves out what is not English prose, unless its words match.
func (r *Ranking) stretches() (all []stretch) {
	byWords := map[*unit]Hit{}
	for _, hit := range r.Hits {
		hit.Score /= r.Hits[0].Score
		byWords[hit.unit] = hit
	}
	for source, d := range r.documents {
		for i := range d.units {
			u := &d.units[i]
			hit, matches := byWords[u]
			if !d.isProse && !matches {
				continue
			}
			prior := -linksPenalty*(1-d.linkFactor(u.Range)) - sourcePenalty*float64(source)
			pieces := []markdown.Range{u.Range}
			if d.blocks[u.block].IsCode() {
				prior -= codePenalty
			} else if u.Len() > 2*stretchBytes {
				pieces = d.split(u.Range, stretchBytes)
			}
			for _, piece := range pieces {
				all = append(all, stretch{Range: piece, source: source, unit: u, words: hit, prior: prior})
			}
		}
	}
	return all
}

// likeliest chooses the stretches whose odds are best for their size, up to a budget of tokens.
// tokens counts those of all the stretches.
func (r *Ranking) likeliest(
	ctx context.Context, question *meaning.Question, budget int,
) (chosen []stretch, tokens int, _ error) {
	all := r.stretches()
	skimmed, err := question.Skim(ctx, len(all), func(i int) string {
		d := r.documents[all[i].source]
		return d.titlesOver(all[i].unit) + d.plain(all[i].Range)
	})
	if err != nil {
		return nil, 0, err
	}
	order, worth := make([]int, len(all)), make([]float64, len(all))
	for i, s := range all {
		order[i], tokens = i, tokens+skimmed[i].Tokens
		worth[i] = skimWeight*float64(skimmed[i].TokenMatch) + wordsWeight*s.words.Score + s.prior -
			math.Log(float64(max(skimmed[i].Tokens, fullSentence/2)))
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(worth[b], worth[a]), a-b) })
	for _, i := range order {
		if budget <= 0 {
			break
		}
		budget -= skimmed[i].Tokens + 2
		chosen = append(chosen, all[i])
	}
	return chosen, tokens, nil
}

// sentencesToRead leaves code whole.
func (d *rankedPage) sentencesToRead(s *stretch) []markdown.Range {
	if d.blocks[s.unit.block].IsCode() {
		return []markdown.Range{s.Range}
	}
	// An image has words, but is not quoted.
	return slices.DeleteFunc(d.wholeSentences(s.Range, maxSentence), func(r markdown.Range) bool {
		return lettersAndDigits(d.Unlink(r).Text) == ""
	})
}
