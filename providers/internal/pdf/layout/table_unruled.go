package layout

import (
	"slices"
)

// findTables puts a table in place of each run of lines whose wide gaps line up.
func (c *column) findTables(s *sheet, n norms) {
	_, upright := partition(s.Rules, isHorizontal)
	chunks := make([][]*chunk, len(c.lines))
	for i, l := range c.lines {
		if l.table == nil && l.heading == 0 && !l.formula && !c.isEntry(l) && !isCaption(l) {
			chunks[i] = chunksOf(l, upright)
		}
	}
	var lines []*line
	done := 0
	for i := 0; i < len(c.lines); i++ {
		if !isTableRow(c.lines[i], chunks[i], n) || i > done && c.endsProse(i) {
			continue
		}
		end := c.tableEnd(chunks, i, n)
		// What lines up by chance below a table with a head must not sink it.
		ends := []int{end}
		if len(chunks[i]) > 2 || c.lines[i].style&Bold != 0 {
			ends = c.possibleEnds(i, end)
		}
		for _, end := range ends {
			start := done + c.tableStart(chunks[done:end], i-done, s.Rules)
			if table := s.unruledTable(c.lines[start:end], n); table != nil {
				lines = append(append(lines, c.lines[done:start]...), table)
				done = end
				break
			}
		}
		if done > i {
			i = done - 1
		} else if end-i > 40 {
			i = end - 1
		}
	}
	c.lines = append(lines, c.lines[done:]...)
}

// endsProse reports a line that is the rest of a sentence, whatever stands beside it.
func (c *column) endsProse(i int) bool {
	l, above := c.lines[i], c.lines[i-1]
	return runsOn(above, l) && l.y-above.y < 1.3*l.size && len(chunksOf(above, nil)) == 1 && !isCaption(above)
}

// possibleEnds gives the end of a run of lines, and then the last few places where the gap widens.
func (c *column) possibleEnds(start, end int) (ends []int) {
	const most = 4
	for i := start + 2; i < end; i++ {
		if step := c.lines[i].y - c.lines[i-1].y; step > 1.2*(c.lines[i-1].y-c.lines[i-2].y) && step > 1.5*c.lines[i].size {
			ends = append(ends, i)
		}
	}
	ends = append(ends, end)
	slices.Reverse(ends)
	return ends[:min(len(ends), most)]
}

// unruledTable is nil if the lines make no convincing one.
func (s *sheet) unruledTable(lines []*line, n norms) *line {
	if len(lines) < 2 {
		return nil
	}
	box := bounds(lines)
	rules, _ := partition(s.Rules, func(r Box) bool { return r.Touches(box.Grown(n.size)) })
	t := newTable(lines, rules, false)
	if t.fullRows() < 2 || !t.isConvincing(box, rules) || t.cutsSentences() || s.isFigure(box, t) {
		return nil
	}
	return s.tableLine(t, box, lines[0].order)
}

// isTableRow reports a line with a gap that neither justifying, nor a list's marker, nor code explains.
func isTableRow(l *line, chunks []*chunk, n norms) bool {
	if len(chunks) < 2 || isCode(l, n) {
		return false
	}
	if marker, _ := listMarker(l); marker != "" && len(chunks) == 2 && chunks[0].text() == marker {
		return false
	}
	var narrowest, widest float32 = l.Width(), 0
	for i := 1; i < len(l.spans); i++ {
		if gap := l.spans[i].X0 - l.spans[i-1].X1; gap > wordGap*l.size {
			narrowest, widest = min(narrowest, gap), max(widest, gap)
		}
	}
	return widest > 1.3*l.size && (widest > 1.5*narrowest || len(chunks) < 5) || widest > 3.2*narrowest ||
		2*count(chunks, func(c *chunk) bool { return isNumeric(c.text()) }) >= len(chunks)
}

// tableEnd follows a table down from its first row, as long as lines keep to its columns.
func (c *column) tableEnd(chunks [][]*chunk, first int, n norms) (end int) {
	const window = 12
	end = first + 1
	rows := [][]*chunk{chunks[first]}
	for i := end; i < len(c.lines) && chunks[i] != nil; i++ {
		l, above := c.lines[i], c.lines[i-1]
		step := l.y - above.y
		if step > 3.2*max(l.size, above.size) || l.size > 1.25*c.lines[first].size {
			break
		}
		columns := textColumns(rows[max(len(rows)-window, 0):])
		from, to := covered(columns, chunks[i][0].Box)
		switch {
		case len(chunks[i]) > 1 && (isTableRow(l, chunks[i], n) || from == to && len(rows) > 1):
			isNewHead := l.style&^above.style&Bold != 0 && len(chunks[i]) >= len(columns) && !hasDigit(l) &&
				step > 1.5*l.size
			if len(rows) > 2 && !fits(chunks[i], columns) || i > first+1 && isNewHead {
				return end
			}
			rows, end = append(rows, chunks[i]), i+1
		case from < to && (from == 0 && (l.Width() > 0.6*union(columns).Width() || len(rows) < 2) || i > end+1), i > end+8,
			isCode(l, n) && step > 1.5*l.size:
			return end
		case i == end && step < 1.35*l.size && (from > 0 || l.startsLower()) && l.size > 0.95*above.size:
			end = i + 1 // the rest of a cell
		case i == end && step < 2.4*l.size && from == to && from > 0 && abs(l.X0-columns[from].X0) < 3 && len(rows) > 1:
			end = i + 1 // a row with one cell
		}
	}
	return end
}

// fits reports whether a line's gaps fall between columns, rather than its text across them.
func fits(chunks []*chunk, columns []Box) bool {
	across := count(chunks, func(c *chunk) bool {
		first, last := covered(columns, c.Box)
		return first < last && !isNumeric(c.text())
	})
	first, last := covered(columns, chunks[0].Box)
	return across < len(chunks) &&
		(first > 0 || first >= last || across == 1 && len(chunks) > 2 || len(columns) > 3 && last == 1)
}

// tableStart looks above the first row for titles that span columns, up to the table's top rule.
func (c *column) tableStart(chunks [][]*chunk, first int, rules []Box) (start int) {
	columns := textColumns(chunks[first:])
	box := union(columns)
	for start = first; start > 0 && start > first-3 && len(chunks[start-1]) == 1; start-- {
		l, below := chunks[start-1][0], chunks[start][0]
		topRule := slices.ContainsFunc(rules, func(r Box) bool {
			return r.Y0 > l.y && r.Y1 < below.y && r.overlapX(box) > 0.95*box.Width()
		})
		if topRule || below.y-l.y > 2*l.size || l.X0 < columns[0].X1 || l.size > 1.1*below.size || l.endsSentence() {
			break
		}
	}
	return start
}
