package layout

import (
	"cmp"
	"slices"
)

// fragments joins the spans that were drawn one after another, side by side.
func fragments(spans []Span) (lines []*line) {
	for start, end := 0, 0; start < len(spans); start = end {
		base := &spans[start]
		for end++; end < len(spans); end++ {
			s, size := &spans[end], max(base.Size, spans[end].Size)
			gap := s.X0 - spans[end-1].X1
			if gap > fragmentGap*min(size, 1.5*s.Size) || gap < -0.6*size || abs(s.Y-base.Y) > 0.5*size {
				break
			}
			if s.Size > base.Size {
				base = s
			}
		}
		lines = append(lines, newLine(spans[start:end:end], start))
	}
	return lines
}

// rowsOf groups fragments by baseline, from the top down.
func rowsOf(fragments []*line) (rows [][]*line) {
	sorted := slices.Clone(fragments)
	rows = make([][]*line, 0, len(sorted))
	slices.SortStableFunc(sorted, func(a, b *line) int { return cmp.Compare(a.y, b.y) })
	for start, end := 0, 0; start < len(sorted); start = end {
		base := sorted[start]
		for end++; end < len(sorted) && base.table == nil; end++ {
			next := sorted[end]
			if next.table != nil || next.y-base.y > 0.45*min(max(base.size, next.size), 1.6*min(base.size, next.size)) {
				break
			}
			if collides(next, sorted[start:end]) {
				break
			}
			if next.size > 1.1*base.size {
				base = next
			}
		}
		rows = append(rows, sorted[start:end:end])
	}
	return rows
}

// collides reports a fragment that is under another of the row, and so is a line of its own.
// The upper and the lower index of a sign are not.
func collides(l *line, row []*line) bool {
	const reach = 32
	return slices.ContainsFunc(row[max(len(row)-reach, 0):], func(other *line) bool {
		return l.y-other.y > 0.45*min(l.size, other.size) && l.overlapX(other.Box) > 2*min(l.size, other.size) &&
			l.spans[0].Style&Math == 0 && min(l.size, other.size) > 0.75*max(l.size, other.size)
	})
}

// mergeLines makes a line of the fragments on each baseline.
func mergeLines(fragments []*line) (lines []*line) {
	for _, row := range rowsOf(fragments) {
		if l := mergeRow(row); l != nil {
			lines = append(lines, l)
		}
	}
	return lines
}

func mergeRow(row []*line) *line {
	l := row[0]
	if len(row) > 1 {
		slices.SortStableFunc(row, func(a, b *line) int { return cmp.Compare(a.X0, b.X0) })
		var spans []Span
		for _, fragment := range row {
			spans = append(spans, fragment.spans...)
		}
		if !printedOver(row) {
			slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.X0, b.X0) })
		}
		l = newLine(spans, row[0].order)
	}
	shrinkExponents(l.spans)
	if spans, found := withoutLeaders(l.spans); found && l.style&Mono == 0 {
		if len(spans) == 0 {
			return nil
		}
		l = newLine(spans, l.order)
		l.leader = true
	}
	return l
}

// printedOver reports words on top of other words, which would be mixed up if each went by its place.
func printedOver(row []*line) bool {
	const reach = 64
	long := func(s Span) bool { return len(s.Text) > 3 && isWord(firstRune(s.Text)) }
	for i := 1; i < len(row); i++ {
		under, over := row[i-1].spans, row[i].spans
		for _, a := range over[:min(len(over), reach)] {
			if a.X0 < row[i-1].X1 && long(a) && slices.ContainsFunc(under[:min(len(under), reach)], func(b Span) bool {
				return a.Box().overlapX(b.Box()) > a.Size && long(b)
			}) {
				return true
			}
		}
	}
	return false
}
