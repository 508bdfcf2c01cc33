package passages

import "forage/providers/markdown"

// rangesOf gives a hit, shortened to about limit bytes, with its surroundings. One that is only markup has none.
func (r *Ranking) rangesOf(hit Hit, limit int) []markdown.Range {
	d, u := r.documents[hit.Source], hit.unit
	focus := u.Range
	if r.Match == ByMeaning {
		size, isLeading := d.readable(focus), limit > guessSize
		if size > limit || size > shortParagraph && !isLeading {
			focus = hit.Range
		}
	}
	var pieces []*piece
	if u.isLone || d.hasEntries() {
		pieces = d.piecesInFile(u, r.query, limit)
	} else {
		pieces = d.piecesIn(d.treeOf(u), focus, limit)
	}
	if len(pieces) == 0 {
		return nil
	}
	s := surroundings{rankedPage: d, limit: limit}
	s.surround(r.bestRun(d, pieces, d.sections[u.section].title, limit))
	if r.IsSure() {
		s.addTerms(u)
	}
	if file := d.File(); file != nil && file.Language == "csv" {
		s.addFirstLine(file.Body)
	}
	if d.isBrief(u, maxStub) {
		s.addOpening(u)
	}
	return s.ranges
}

// isBrief reports a paragraph of up to size bytes that is no lead-in.
func (d *rankedPage) isBrief(u *unit, size int) bool {
	block := d.blocks[u.block]
	return block.Kind == markdown.Paragraph && d.readable(block.Range()) <= size && !announces(block.Text)
}

// piecesIn gives the largest pieces of p, each within limit, that cover focus.
// A sentence, a row or a statement is taken whole though focus has only a part of it.
func (d *rankedPage) piecesIn(p *piece, focus markdown.Range, limit int) (pieces []*piece) {
	for _, child := range d.childrenIn(p, focus) {
		isWanted := child.shape >= rowShape || focus.Start <= child.Start && child.End <= focus.End
		switch {
		case isWanted && d.sizeOf(child) <= limit:
			pieces = append(pieces, child)
		case len(d.childrenOf(child)) > 0:
			pieces = append(pieces, d.piecesIn(child, focus, limit)...)
		default:
			pieces = append(pieces, d.cutUp(child, focus, limit)...)
		}
	}
	return pieces
}

// cutUp is the last resort, for a sentence or a line that is too long: it is cut between words.
func (d *rankedPage) cutUp(p *piece, focus markdown.Range, limit int) (pieces []*piece) {
	overlap := markdown.Range{Start: max(p.Start, focus.Start), End: min(p.End, focus.End)}
	for _, r := range d.split(overlap, max(limit/2, minExcerpt/2)) {
		pieces = append(pieces, &piece{Range: r, shape: sentenceShape, parent: p, index: -2, isSplit: true})
	}
	return pieces
}

// bestRun finds the run of pieces, within limit, that holds the most of the query. What their title has
// says little about which is meant.
func (r *Ranking) bestRun(d *rankedPage, pieces []*piece, title tally, limit int) []*piece {
	if len(pieces) == 1 {
		return pieces
	}
	const titledShare = 0.1
	weights := make([]float64, len(r.query.concepts))
	for i, c := range r.query.concepts {
		weights[i] = c.weight
	}
	for _, o := range title.found {
		concept := r.query.terms[o.term].concept
		weights[concept] = titledShare * r.query.concepts[concept].weight
	}
	tallies := make([]tally, len(pieces))
	for i, p := range pieces {
		tallies[i] = d.count(p.Range, r.query)
	}
	var best [][]*piece
	bestScore := -1.0
	for first := range pieces {
		var held tally
		end, size := first, 0
		for ; end < len(pieces) && (end == first || size+d.sizeOf(pieces[end]) <= limit); end++ {
			held.merge(tallies[end])
			size += d.sizeOf(pieces[end]) + 1
		}
		score := 0.0
		for _, o := range held.found {
			t := r.query.terms[o.term]
			score += t.weight * weights[t.concept] * r.rarity[o.term]
		}
		switch {
		case score > bestScore+1e-9:
			best, bestScore = [][]*piece{pieces[first:end]}, score
		case score > bestScore-1e-9 && score > 0 && best[len(best)-1][0] == pieces[first-1] && best[0][0] != pieces[0]:
			best = append(best, pieces[first:end])
		}
	}
	return best[len(best)/2] // which has the match in its middle, unless the first run is as good
}
