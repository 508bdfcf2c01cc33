package layout

import (
	"slices"
)

// withRuledTables returns the page's fragments, with a table in place of those in each grid of rules.
func (s *sheet) withRuledTables(n norms) []*line {
	const leastRulesOfForm = 24
	rest, isForm := s.fragments, false
	for _, rules := range grids(s.Rules) {
		box := union(rules)
		inside, outside := partition(rest, func(l *line) bool { return box.Grown(1).Contains(l.MiddleX(), l.MiddleY()) })
		if len(inside) < 2 {
			continue
		}
		if lines := s.ruledTable(inside, outside, rules, box, n); lines != nil {
			rest = append(outside, lines...)
		} else if len(rules) >= leastRulesOfForm && count(inside, func(l *line) bool { return l.letters > 20 }) > 10 {
			isForm = true
		}
	}
	// Boxes of text that make no table are read line by line, across them.
	if isForm {
		s.heads = append(s.heads, textLine(s.doubt("form")))
	}
	return rest
}

// ruledTable gives the table that a grid holds, after any title and notes, or nil if it holds none.
func (s *sheet) ruledTable(inside, outside []*line, rules []Box, box Box, n norms) []*line {
	if slices.ContainsFunc(inside, func(l *line) bool { return l.table != nil }) || !isDivided(inside, rules, box) {
		return nil
	}
	order := inside[0].order
	turned, others := partition(s.Sideways, func(span Span) bool {
		return box.Contains(span.X0, span.Y) && span.Size < 1.6*n.size // a larger one is a watermark
	})
	for i := range turned {
		inside = append(inside, newLine(turned[i:i+1], order))
	}
	t := newTable(mergeLines(inside), rules, true)
	if t.fullRows() < 2 && !t.isShortRow() || t.cutsSentences() || s.isFigure(box, t) || t.isWithinLines(box, outside) {
		return nil
	}
	s.Sideways = others
	around := t.takeTitleAndNotes(&box)
	return append(around, s.tableLine(t, box, order))
}

// isDivided tells a grid from a frame around other text, by the upright rules beside its lines. Some
// tables rule their heads alone.
func isDivided(fragments []*line, rules []Box, box Box) bool {
	rows := rowsOf(fragments)
	divided := count(rows, func(row []*line) bool {
		return ruleBetween(rules, box.X0+2*ruleSlack, box.X1-2*ruleSlack, row[0].MiddleY())
	})
	crowded := count(rows, func(row []*line) bool { return len(row) > 1 })
	return divided > 0 && (2*divided > len(rows) || 4*divided >= 3*crowded || 4*crowded >= 3*len(rows))
}

// isWithinLines reports the boxes of a form, in a line or two that have their labels before them.
func (t *table) isWithinLines(box Box, others []*line) bool {
	labels, _ := partition(others, func(l *line) bool {
		return l.table == nil && l.y > box.Y0 && l.y < box.Y1 && l.X1 < box.X0+ruleSlack && l.X1 > box.X0-3*l.size
	})
	return len(t.rows) <= 2 && len(rowsOf(labels)) == len(t.rows) && box.Height() < 3.5*labels[0].size
}

// isShortRow reports a table with one row of several cells, which are too short to be columns of text.
func (t *table) isShortRow() bool {
	const maxLines = 3
	return t.fullRows() == 1 && !slices.ContainsFunc(slices.Concat(t.rows...), func(cell []*line) bool {
		return len(cell) > maxLines || len(cell) > 0 && (cell[0].style&Mono != 0 || len(chunksOf(cell[0], nil)) > 1)
	})
}

// isFigure tells a chart or a diagram from a table, by its curves and its empty cells.
func (s *sheet) isFigure(box Box, t *table) bool {
	drawings := count(s.Drawings, func(d Box) bool { return box.Grown(-ruleSlack).Contains(d.MiddleX(), d.MiddleY()) })
	filled, cells := t.filled(), len(t.rows)*len(t.rows[0])
	return 5*filled < cells || drawings > 4 && 10*filled < 6*cells
}

// takeTitleAndNotes takes out the long texts that fill a frame's first or last row, and shrinks its box to the rest.
func (t *table) takeTitleAndNotes(box *Box) (lines []*line) {
	text := func(row [][]*line) []*line {
		cell := slices.Concat(row...)
		if filledCells(row) == 1 && (isCaption(cell[0]) || len(row[0]) > 0 && slices.ContainsFunc(cell,
			func(l *line) bool { return l.letters > 60 && l.Width() > 0.7*box.Width() })) {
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
