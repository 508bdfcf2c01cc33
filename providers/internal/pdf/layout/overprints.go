package layout

import (
	"cmp"
	"slices"
	"strings"
)

// withoutOverprints keeps one copy of the words that were drawn again in the same place, for a shadow
// or to make them bold.
func withoutOverprints(fragments []*line) []*line {
	const reach = 256 // copies that are shifted down are a whole row further on
	byY := slices.Clone(fragments)
	slices.SortFunc(byY, func(a, b *line) int { return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.X0, b.X0)) })
	found := false
	for i, l := range byY {
		for j := i + 1; j < len(byY) && j <= i+reach && byY[j].y-l.y < 0.2*l.size; j++ {
			if other := byY[j]; l.overlapX(other.Box) > 0 {
				found = blankCopies(l.spans, other.spans) || found
			}
		}
	}
	if !found {
		return fragments
	}
	var kept []*line
	for _, l := range fragments {
		spans, _ := partition(l.spans, func(s Span) bool { return s.Text != "" })
		if len(spans) > 0 {
			kept = append(kept, newLine(spans, l.order))
		}
	}
	return kept
}

// blankCopies empties each span that one of the other fragment covers.
func blankCopies(a, b []Span) (found bool) {
	for len(a) > 0 && len(b) > 0 {
		switch s, t := &a[0], &b[0]; {
		case s.covers(t):
			t.Text, found = "", true
		case t.covers(s):
			s.Text, found = "", true
		}
		if a[0].X1 < b[0].X1 {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return found
}

// covers reports whether a span has another's text in the same place. It may have more.
func (s *Span) covers(t *Span) bool {
	slack := 0.2 * s.Size
	if t.Text == "" || abs(s.Size-t.Size) > 0.1*s.Size || abs(s.Y-t.Y) > slack || t.X0 < s.X0-slack || t.X1 > s.X1+slack {
		return false
	}
	return t.X0 < s.X0+slack && strings.HasPrefix(s.Text, t.Text) ||
		t.X1 > s.X1-slack && strings.HasSuffix(s.Text, t.Text) ||
		len(t.Text) > 2 && strings.Contains(s.Text, t.Text)
}
