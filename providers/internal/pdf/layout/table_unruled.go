package layout

import (
	"slices"
	"strings"

	"forage/providers/internal/lazy"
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
		if !isTableRow(c.lines[i], chunks[i], n) {
			continue
		}
		end := c.tableEnd(chunks, i, n)
		start := done + c.tableStart(chunks[done:end], i-done, s.Rules)
		box := bounds(c.lines[start:end])
		rules, _ := partition(s.Rules, func(r Box) bool { return r.Touches(box.Grown(n.size)) })
		t := newTable(c.lines[start:end], rules, false)
		if t.fullRows() >= 2 && t.isConvincing(box, rules) && !t.cutsSentences() && !s.isFigure(box, t) {
			lines = append(append(lines, c.lines[done:start]...), s.tableLine(t, box, c.lines[start].order))
			done, i = end, end-1
		} else if end-i > 40 {
			i = end - 1
		}
	}
	c.lines = append(lines, c.lines[done:]...)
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
			if len(rows) > 2 && !fits(chunks[i], columns) {
				return end
			}
			rows, end = append(rows, chunks[i]), i+1
		case from < to && (from == 0 && (l.Width() > 0.6*union(columns).Width() || len(rows) < 2) || i > end+1), i > end+8,
			isCode(l, n) && step > 1.5*l.size:
			return end
		case i == end && step < 1.35*l.size && (from > 0 || l.startsLower()) && l.size > 0.95*above.size:
			end = i + 1 // the rest of a cell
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

var (
	formulaNumber = lazy.Regexp(`^[,.]? ?\([A-Z]?[\d.]{1,5}[a-z]?\)$`)
	figure        = lazy.Regexp(`^[^\pL=]*\d[^\pL=]*( ?\pL{1,3})?$`)
	word          = lazy.Regexp(`\p{Latin}{2}|\p{Cyrillic}|\p{Lo}|\p{Greek}{4}|^[-–—✓✗xX•☐☑☒]$|\p{Lu}\d`)
)

// isConvincing tells a table without a grid from other text that happens to line up: a few
// terms with long descriptions, numbered formulas, or names side by side.
func (t *table) isConvincing(box Box, rules []Box) bool {
	var rows, lines, figures, words, longest, formulas, linked int
	for _, row := range t.rows {
		if filledCells(row) > 1 {
			rows++
		}
		for column, cell := range row {
			lines += len(cell)
			if len(cell) == 0 {
				continue
			}
			if link := cell[0].spans[0].link; link != nil && IsPageLink(link.Target) {
				linked++
			}
			longest = max(longest, len(cell))
			switch text := cell[0].text(); {
			case column == len(row)-1 && formulaNumber().MatchString(text),
				strings.ContainsAny(text, "∑∫∏√") && len(text) < 12, text == "=":
				formulas++
			case column > 0 && figure().MatchString(text):
				figures++
			case column == 0 && figure().MatchString(text), word().MatchString(text): // a number in the first column is a label
				words++
			}
		}
	}
	ruled := count(rules, func(r Box) bool { return r.overlapX(box) > 0.9*box.Width() }) >= 2 ||
		slices.ContainsFunc(rules, func(r Box) bool {
			return r.X0 > box.X0 && r.X1 < box.X1 && r.Y0 < box.Y0+ruleSlack && r.Y1 > box.Y1-2*ruleSlack
		})
	columns, filled := len(t.rows[0]), t.filled()
	switch {
	case linked == filled: // a table of contents
		return false
	case ruled:
		return true
	case 2*filled < len(t.rows)*columns, 2*(words+figures) <= filled, formulas > 0 && 4*(words+figures) < 3*filled,
		longest > 2 && filled < 2*rows+rows/2:
		return false
	case columns > 2:
		return rows >= 3 || figures >= columns-1 || t.isHeadAndRow()
	}
	return rows >= 3 && 10*lines <= 12*filled
}

// isHeadAndRow reports two rows of short cells, of which the first is bold or has words over figures.
func (t *table) isHeadAndRow() bool {
	isFigures := func(cell []*line) bool { return hasDigit(cell[0]) }
	isBold := func(cell []*line) bool { return cell[0].style&Bold != 0 }
	head, row := t.rows[0], t.rows[1]
	if t.filled() != 2*len(head) || len(t.rows) != 2 || filledCells(head) != filledCells(row) {
		return false
	}
	return count(head, isFigures) == 0 && 2*count(row, isFigures) >= len(row) ||
		count(head, isBold) == len(head) && count(row, isBold) == 0 && count(row, isFigures) > 0
}
