package passages

import (
	"cmp"
	"slices"
	"strings"
)

// matchEachName serves a query of several names that no passage has together, such as two error codes.
// It asks about each, so if each is there the match is sure, and the best hit for each leads.
func (r *Ranking) matchEachName() {
	names, others := namesIn(r.query.text)
	if !r.Weak || others > 0 || len(names) < 2 || len(names) > maxNames || len(r.Lacked) > 0 {
		return
	}
	texts := make([]string, len(r.Hits))
	for i, hit := range r.Hits {
		d := r.documents[hit.Source]
		texts[i] = strings.ToLower(d.titlesOver(hit.unit) + d.plain(hit.Range))
	}
	var hits []Hit
	for _, name := range names {
		best := 0.0
		for i, hit := range r.Hits {
			if strings.Contains(texts[i], strings.ToLower(name)) {
				best = max(best, hit.Score)
				hit.Score, hit.Coverage = hit.Score/best, 1
				hits = append(hits, hit)
			}
		}
		if best == 0 {
			return
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	r.Hits, r.Weak = hits, false
}
