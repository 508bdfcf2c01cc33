package layout

import (
	"cmp"
	"slices"
)

// ruleSlack is how far apart, in points, the ends of two rules may be and still meet.
const ruleSlack = 2.5

func isHorizontal(rule Box) bool { return rule.Width() > rule.Height() }

func transposed(b Box) Box { return Box{b.Y0, b.X0, b.Y1, b.X1} }

// joinRules makes one rule of those that continue or double each other.
func joinRules(rules []Box) []Box {
	horizontal, vertical := partition(rules, isHorizontal)
	for i := range vertical {
		vertical[i] = transposed(vertical[i])
	}
	joined := joinHorizontal(horizontal)
	for _, rule := range joinHorizontal(vertical) {
		joined = append(joined, transposed(rule))
	}
	return joined
}

func joinHorizontal(rules []Box) (joined []Box) {
	slices.SortFunc(rules, func(a, b Box) int { return cmp.Compare(a.Y0, b.Y0) })
	for start, end := 0, 0; start < len(rules); start = end {
		y := rules[start].Y0
		end++
		for end < len(rules) && rules[end].Y0-y < ruleSlack {
			end++
		}
		slices.SortFunc(rules[start:end], func(a, b Box) int { return cmp.Compare(a.X0, b.X0) })
		for i, rule := range rules[start:end] {
			if last := len(joined) - 1; i > 0 && rule.X0 <= joined[last].X1+ruleSlack {
				joined[last].X1 = max(joined[last].X1, rule.X1)
			} else {
				joined = append(joined, Box{rule.X0, y, rule.X1, y})
			}
		}
	}
	return slices.DeleteFunc(joined, func(rule Box) bool { return rule.Width() < 2*ruleSlack })
}

// grids groups the rules that touch, smallest group first.
func grids(rules []Box) (groups [][]Box) {
	const maxRules = 3000 // more is a drawing
	if len(rules) > maxRules {
		return nil
	}
	for rest := slices.Clone(rules); len(rest) > 0; {
		size := 1
		for i := 0; i < size; i++ {
			reach := rest[i].Grown(ruleSlack)
			for j := size; j < len(rest); j++ {
				if reach.Touches(rest[j]) {
					rest[size], rest[j] = rest[j], rest[size]
					size++
				}
			}
		}
		if size >= 3 {
			groups = append(groups, unstacked(rest[:size:size])...)
		}
		rest = rest[size:]
	}
	area := func(group []Box) float32 { box := union(group); return box.Width() * box.Height() }
	slices.SortStableFunc(groups, func(a, b []Box) int { return cmp.Compare(area(a), area(b)) })
	return groups
}

// unstacked cuts a grid in two where its inner upright rules all end, and others begin elsewhere.
func unstacked(rules []Box) [][]Box {
	box := union(rules)
	inner, _ := partition(rules, func(r Box) bool {
		return !isHorizontal(r) && r.X0 > box.X0+2*ruleSlack && r.X0 < box.X1-2*ruleSlack
	})
	slices.SortFunc(inner, func(a, b Box) int { return cmp.Compare(a.Y0, b.Y0) })
	var bottom float32
	for i, r := range inner {
		goesOnBelow := func(above Box) bool {
			return slices.ContainsFunc(inner[i:], func(below Box) bool { return abs(below.X0-above.X0) < 2*ruleSlack })
		}
		if i > 0 && r.Y0 > bottom-ruleSlack && !slices.ContainsFunc(inner[:i], goesOnBelow) {
			return [][]Box{within(rules, Box{box.X0, box.Y0, box.X1, r.Y0}), within(rules, Box{box.X0, r.Y0, box.X1, box.Y1})}
		}
		bottom = max(bottom, r.Y1)
	}
	return [][]Box{rules}
}

// within gives the parts of rules that are in a box.
func within(rules []Box, box Box) (parts []Box) {
	for _, r := range rules {
		if part := r.Intersection(box.Grown(1)); r.Touches(box.Grown(1)) && part.Width()+part.Height() > ruleSlack {
			parts = append(parts, part)
		}
	}
	return parts
}

func union(boxes []Box) Box {
	box := boxes[0]
	for _, b := range boxes[1:] {
		box = box.Union(b)
	}
	return box
}

// dropUnderlines removes the rules that only underline words, and would be taken to end a table's row.
func (s *sheet) dropUnderlines() {
	const maxPairs = 5_000_000
	if len(s.Rules)*len(s.fragments) > maxPairs {
		return
	}
	s.Rules = slices.DeleteFunc(s.Rules, func(r Box) bool {
		return r.Height() == 0 && slices.ContainsFunc(s.fragments, func(l *line) bool {
			return r.Y0 > l.y && r.Y0 < l.y+0.25*l.size && r.X0 > l.X0-1 && r.X1 < l.X1+1 && r.Width() > l.size
		})
	})
}

// stripeEdges gives the tops and bottoms of the shaded rows of a table, which part its rows as rules do.
func (s *sheet) stripeEdges() (edges []Box) {
	const maxFills = 2000
	if len(s.Fills) > maxFills {
		return nil
	}
	var stripes []Box
	for _, fill := range s.Fills { // cells are shaded one by one, from the left
		last := len(stripes) - 1
		if last >= 0 && abs(stripes[last].X1-fill.X0) < 1 && abs(stripes[last].Y0-fill.Y0)+abs(stripes[last].Y1-fill.Y1) < 1 {
			stripes[last].X1 = fill.X1
		} else {
			stripes = append(stripes, fill)
		}
	}
	stripes = slices.DeleteFunc(stripes, func(stripe Box) bool {
		inside, _ := partition(s.fragments, func(l *line) bool { return stripe.Contains(l.MiddleX(), l.MiddleY()) })
		return len(inside) < 2 || stripe.Height() > 5*inside[0].size || len(rowsOf(inside)) == len(inside) ||
			inside[0].style&Mono != 0
	})
	for _, stripe := range stripes {
		if count(stripes, func(other Box) bool { return abs(other.X0-stripe.X0)+abs(other.X1-stripe.X1) < 1 }) > 1 {
			edges = append(edges, Box{stripe.X0, stripe.Y0, stripe.X1, stripe.Y0},
				Box{stripe.X0, stripe.Y1, stripe.X1, stripe.Y1})
		}
	}
	return edges
}
