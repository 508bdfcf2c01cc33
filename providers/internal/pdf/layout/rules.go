package layout

import (
	"cmp"
	"slices"
)

// ruleSlack is how far apart, in points, the ends of two rules may be and still meet.
const ruleSlack = 2.5

func isHorizontal(rule Box) bool { return rule.width() > rule.height() }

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
	return slices.DeleteFunc(joined, func(rule Box) bool { return rule.width() < 2*ruleSlack })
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
			reach := rest[i].grown(ruleSlack)
			for j := size; j < len(rest); j++ {
				if reach.touches(rest[j]) {
					rest[size], rest[j] = rest[j], rest[size]
					size++
				}
			}
		}
		if size >= 3 {
			groups = append(groups, rest[:size:size])
		}
		rest = rest[size:]
	}
	area := func(group []Box) float32 { box := union(group); return box.width() * box.height() }
	slices.SortStableFunc(groups, func(a, b []Box) int { return cmp.Compare(area(a), area(b)) })
	return groups
}

func union(boxes []Box) Box {
	box := boxes[0]
	for _, b := range boxes[1:] {
		box = box.Union(b)
	}
	return box
}

// withRuledTables returns the page's fragments, with a table in place of those in each grid of rules.
func (s *sheet) withRuledTables() []*line {
	rest := s.fragments
	for _, rules := range grids(s.Rules) {
		box := union(rules)
		inner := count(rules, func(r Box) bool {
			return !isHorizontal(r) && r.X0 > box.X0+2*ruleSlack && r.X0 < box.X1-2*ruleSlack
		})
		if inner == 0 {
			continue
		}
		inside, outside := partition(rest, func(l *line) bool { return box.grown(1).contains(l.middleX(), l.middleY()) })
		if len(inside) < 2 || slices.ContainsFunc(inside, func(l *line) bool { return l.table != nil }) {
			continue
		}
		order := inside[0].order
		turned, others := partition(s.Sideways, func(span Span) bool { return box.contains(span.X0, span.Y) })
		for i := range turned {
			inside = append(inside, newLine(turned[i:i+1], order))
		}
		t := newTable(mergeLines(inside), rules, true)
		if t.isPlausible() && !s.isFigure(box, t) {
			outside = append(outside, t.takeTitleAndNotes(&box)...)
			rest, s.Sideways = append(outside, t.asLine(box, order)), others
		}
	}
	return rest
}

// isFigure tells a chart or a diagram from a table, by its curves and its empty cells.
func (s *sheet) isFigure(box Box, t *table) bool {
	drawings := count(s.Drawings, func(d Box) bool { return box.grown(-ruleSlack).contains(d.middleX(), d.middleY()) })
	filled, cells := t.filled(), len(t.rows)*len(t.rows[0])
	return 5*filled < cells || drawings > 4 && 10*filled < 6*cells
}

// takeTitleAndNotes takes out the long texts that fill a frame's first or last row, and shrinks its box to the rest.
func (t *table) takeTitleAndNotes(box *Box) (lines []*line) {
	text := func(row [][]*line) []*line {
		cell := slices.Concat(row...)
		if filledCells(row) == 1 && (isCaption(cell[0]) || len(row[0]) > 0 && slices.ContainsFunc(cell,
			func(l *line) bool { return l.letters > 60 && l.width() > 0.7*box.width() })) {
			return cell
		}
		return nil
	}
	if title := text(t.rows[0]); title != nil {
		t.rows, lines, box.Y0 = t.rows[1:], title, bounds(title).Y1
	}
	if notes := text(t.rows[len(t.rows)-1]); notes != nil {
		t.rows, lines, box.Y1 = t.rows[:len(t.rows)-1], append(lines, notes...), bounds(notes).Y0
	}
	return lines
}
