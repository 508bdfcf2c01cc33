package passages

import (
	"cmp"
	"slices"
	"strings"

	"forage/providers/markdown"
)

const (
	// largeEntry is the most that is quoted of one definition or value.
	largeEntry = 16_000
	// passageOverhead allows for a passage's label and fences.
	passageOverhead = 150
)

// EntryBytes is the room that the best hit needs to come whole, with the values that it refers to.
func (r *Ranking) EntryBytes() int { return r.entrySize() + r.referenced }

// entrySize is 0 unless the query surely names a definition or a value, which is not too large to quote.
func (r *Ranking) entrySize() int {
	if !r.IsSure() || len(r.Hits) == 0 || !r.isNamed(r.Hits[0]) {
		return 0
	}
	entry := r.documents[r.Hits[0].Source].entryOf(r.Hits[0].unit)
	if entry == nil || entry.End-entry.Offset > largeEntry {
		return 0
	}
	return entry.End - entry.Offset
}

// entryOf is the definition or the value that a unit is in, or nil.
func (d *rankedPage) entryOf(u *unit) *markdown.Entry {
	if !d.hasEntries() || u.isLone {
		return nil
	}
	return &d.Contents().Entries[u.section]
}

// hasEntries reports a file with definitions or values.
func (d *rankedPage) hasEntries() bool { return d.File().IsCode() && len(d.Contents().Entries) > 0 }

// piecesInFile gives the pieces that a unit of code, data or a log is quoted from: its whole entry, if that fits.
func (d *rankedPage) piecesInFile(u *unit, q *query, limit int) []*piece {
	top, focus := &piece{isSplit: true}, u.Range
	switch entry := d.entryOf(u); {
	case entry != nil:
		whole := d.extentOf(entry)
		top = d.entryRoot(entry)
		if u.position == 0 { // it goes on into the entries in it
			focus.End = min(whole.End, max(focus.End, focus.Start+limit))
		}
		if whole.Len() > limit && entry.Signature.Len() == 0 {
			focus = cmp.Or(d.memberNamed(whole, q), focus)
		}
	case d.hasEntries():
		top = d.fileRoot()
	case d.File().IsCode():
		top = d.treeOf(u)
	default:
		d.addLines(top, u.Range)
	}
	return d.piecesIn(top, focus, limit)
}

// memberNamed finds the member of a value whose key ends the query, as "parameters" may.
func (d *rankedPage) memberNamed(value markdown.Range, q *query) markdown.Range {
	for _, member := range d.File().Parts(value) {
		key, _ := keyOf(member.Of(d.Text))
		if len(key) <= maxNameBytes && len(q.phrase) > 0 && termOf(key) == q.phrase[len(q.phrase)-1] {
			return member
		}
	}
	return markdown.Range{}
}

// entryRoot has an entry as its only child, so that what is in it is framed by nothing else.
func (d *rankedPage) entryRoot(entry *markdown.Entry) *piece {
	if d.entryRoots[entry] == nil {
		root := &piece{isSplit: true}
		root.adopt(&piece{Range: d.extentOf(entry), shape: partShape, signature: entry.Signature})
		d.entryRoots[entry] = root
	}
	return d.entryRoots[entry]
}

func (d *rankedPage) fileRoot() *piece {
	if d.trees == nil {
		d.trees = []*piece{{Range: d.File().Body, shape: partShape}}
	}
	return d.trees[0]
}

func (d *rankedPage) extentOf(entry *markdown.Entry) markdown.Range {
	return d.trimmed(markdown.Range{Start: entry.Offset, End: entry.End})
}

func (d *rankedPage) trimmed(r markdown.Range) markdown.Range {
	r.End = r.Start + len(strings.TrimRight(r.Of(d.Text), " \t\n"))
	r.Start = r.End - len(strings.TrimLeft(r.Of(d.Text), "\n"))
	return r
}

// splitPart cuts a definition between its statements, or a value between its members. They are framed by what comes
// before and after them all, and one is headed by what comes between, such as an else.
func (d *rankedPage) splitPart(p *piece) {
	const maxDepth = 16
	var parts []markdown.Range
	if p.depth() < maxDepth {
		parts = d.File().Parts(p.Range)
	}
	at := p.Start
	if p.signature.Start > p.Start { // its comments and decorators
		at = p.signature.Start
		d.addLines(p, markdown.Range{Start: p.Start, End: at})
	}
	if len(parts) == 0 || parts[0] == p.Range {
		first := len(p.children)
		d.addLines(p, markdown.Range{Start: at, End: p.End})
		if p.signature.Len() > 0 && p.children[first].Len() <= maxTerms {
			p.frame = []markdown.Range{p.children[first].Range}
		}
		return
	}
	var group *piece
	for i, part := range append(parts, markdown.Range{Start: p.End, End: p.End}) {
		if between := d.trimmed(markdown.Range{Start: at, End: max(at, part.Start)}); between.Len() > 0 {
			joint := p.adopt(&piece{Range: between, shape: partShape, isSplit: true})
			if i > 0 && i < len(parts) {
				if isElse(between.Of(d.Text)) {
					joint.group = group
				}
				group = joint
			} else if between.Len() <= maxTerms {
				p.frame = append(p.frame, between)
			}
		}
		if i < len(parts) {
			p.adopt(&piece{Range: part, shape: partShape, group: group})
		}
		at = part.End
	}
}

// isElse reports a branch that holds only where those before it do not.
func isElse(joint string) bool { return strings.HasPrefix(strings.TrimLeft(joint, " \t}"), "el") }

func (d *rankedPage) addLines(p *piece, r markdown.Range) {
	for line := range r.Lines(d.Text) {
		if strings.TrimSpace(line.Of(d.Text)) != "" {
			p.adopt(&piece{Range: line, shape: partShape, isSplit: true})
		}
	}
}

// isQuoted reports that an entry holds what one of the passages was quoted for, or that one of them holds its hit.
func (r *Ranking) isQuoted(passages []Passage, hit Hit, ranges []markdown.Range) bool {
	holds := func(ranges []markdown.Range, part markdown.Range) bool {
		return slices.Contains(within(part, ranges), part)
	}
	return r.documents[hit.Source].File().IsCode() && slices.ContainsFunc(passages, func(p Passage) bool {
		return p.Source == hit.Source && (holds(p.Ranges, hit.Range) ||
			p.section != hit.unit.section && holds(ranges, markdown.Range{Start: p.Best, End: p.Best + 1}))
	})
}

// finishInFile gives a passage of a file its lines. Code stands in fences of its own, with marks only for what is left
// out of its entry.
func (d *rankedPage) finishInFile(p *Passage, u *unit) {
	file, entry := d.File(), d.entryOf(u)
	if file.IsCode() {
		whole := file.Body
		if entry != nil {
			whole = d.extentOf(entry)
		}
		if own := within(whole, p.Ranges); len(own) > 0 {
			p.Offset, p.Ranges = own[0].Start, d.withConditions(own, entry)
			p.Text = markdown.Fence(d.quoteOf(whole, p.Ranges), file.Language)
		}
	}
	p.Lines = nil
	for _, r := range p.Ranges {
		p.Lines = append(p.Lines, d.LineSpan(r))
	}
	if entry == nil && (u.isLone || len(p.Path) == 0) {
		own := max(slices.IndexFunc(p.Ranges, func(r markdown.Range) bool { return r.End > p.Best }), 0)
		p.Fragment = markdown.LineFragment(p.Lines[own])
		if u.isLone { // a header or a fence above it is not its place
			p.Offset = p.Ranges[own].Start
		}
	}
}

func within(whole markdown.Range, ranges []markdown.Range) (inside []markdown.Range) {
	for _, r := range ranges {
		r = markdown.Range{Start: max(r.Start, whole.Start), End: min(r.End, whole.End)}
		if r.Len() > 0 {
			inside = append(inside, r)
		}
	}
	return inside
}

// quoteOf writes some ranges of a whole, with a mark for each gap.
func (d *rankedPage) quoteOf(whole markdown.Range, ranges []markdown.Range) string {
	var out strings.Builder
	for i, r := range ranges {
		if i > 0 {
			out.WriteString(d.markBetween(ranges[i-1].End, r.Start))
		} else if r.Start > whole.Start && !d.isBlank(whole.Start, r.Start) {
			out.WriteString(d.markOfHead(r.Start))
		}
		out.WriteString(r.Of(d.Text))
	}
	if end := ranges[len(ranges)-1].End; !d.isBlank(end, whole.End) {
		out.WriteString(d.markOfTail(end))
	}
	return out.String()
}
