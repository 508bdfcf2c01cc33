package passages

import (
	"slices"
)

// A value comes with up to maxReferences of those that it refers to, each of up to maxReferenced bytes.
const maxReferences, maxReferenced = 16, 1500

// addReferenced puts after the best hit the small values that it names by $ref. An operation of an API
// often has nothing else for its parameters.
func (r *Ranking) addReferenced() {
	size := r.entrySize()
	if size == 0 {
		return
	}
	best := r.Hits[0]
	d := r.documents[best.Source]
	var hits []Hit
	for _, value := range d.References(d.extentOf(d.entryOf(best.unit))) {
		at := slices.IndexFunc(d.units, func(u unit) bool { return u.Start == value.Start })
		if at < 0 || value.Len() > maxReferenced || size+value.Len() > largeEntry || len(hits) == maxReferences {
			continue
		}
		size += value.Len()
		hits = append(hits, Hit{best.Source, d.units[at].Range, best.Score, best.Coverage, &d.units[at]})
		r.referenced += value.Len() + passageOverhead
	}
	r.Hits = slices.Insert(r.Hits, 1, hits...)
}
