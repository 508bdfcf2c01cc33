package layout

import (
	"slices"
	"strings"
	"unicode"
)

// table is rows of cells, each of which is lines.
type table struct {
	rows [][][]*line
	// doubt is the mark of a table whose cells may not be the page's, or "".
	doubt string
}

// chunk is the part of a line that is in one cell.
type chunk struct {
	*line
	// first and last are the columns that it covers.
	first, last int
}

// cellGap is the least space between two cells, in ems. That between two numbers may be as little as any space.
const cellGap = 0.75

// chunksOf cuts a line at its wide gaps, and where a vertical rule crosses it.
func chunksOf(l *line, rules []Box) (chunks []*chunk) {
	start, least := 0, max(cellGap*l.size, 1.9*stretchedSpace(l))
	for i := 1; i <= len(l.spans); i++ {
		if i < len(l.spans) {
			before, s := &l.spans[i-1], &l.spans[i]
			gap := least
			if before.Style&s.Style&Mono != 0 {
				gap = max(gap, 0.9*s.Size)
			}
			// A bullet or a currency sign stands apart from what it belongs to.
			wide := s.X0-before.X1 > gap && (i > start+1 || isBullet(s.Text) ||
				!isBulletSign(before.Text) && (i == 1 || !strings.Contains("$€£", before.Text)))
			ruled := !wide && s.X0-before.X1 > 0.1*s.Size &&
				ruleBetween(rules, (before.X0+before.X1)/2, (s.X0+s.X1)/2, l.MiddleY())
			if !wide && !ruled {
				continue
			}
		}
		if start == 0 && i == len(l.spans) {
			return []*chunk{{line: l}}
		}
		chunks, start = append(chunks, &chunk{line: newLine(l.spans[start:i:i], l.order)}), i
	}
	return chunks
}

// stretchedSpace is the width of the spaces in a justified line, which are all alike, or 0.
func stretchedSpace(l *line) float32 {
	var space float32
	alike := 0
	for i := 1; i < len(l.spans); i++ {
		switch gap := l.spans[i].X0 - l.spans[i-1].X1; {
		case gap < 0.3*l.size || gap > 2.5*l.size || !unicode.IsLower(firstRune(l.spans[i].Text)):
		case abs(gap-space) < 0.04*gap:
			alike++
			if alike == 3 {
				return space
			}
		default:
			space, alike = gap, 1
		}
	}
	return 0
}

func ruleBetween(rules []Box, left, right, y float32) bool {
	return slices.ContainsFunc(rules, func(r Box) bool {
		return r.X0 == r.X1 && r.X0 > left && r.X0 < right && r.Y0 < y && r.Y1 > y
	})
}

func hasDigit(l *line) bool {
	return slices.ContainsFunc(l.spans, func(s Span) bool { return strings.ContainsAny(s.Text, "0123456789") })
}

// isNumeric reports a figure, with any signs and units around it, or a dash that stands for one.
func isNumeric(text string) bool {
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters == 0 || digits > 2*letters
}

// newTable arranges lines in rows and columns. A framed table is one whose rules form a grid.
func newTable(lines []*line, rules []Box, framed bool) *table {
	chunks := make([][]*chunk, len(lines))
	for i, l := range lines {
		chunks[i] = chunksOf(l, rules)
	}
	var columns []Box
	if framed {
		columns = ruledColumns(chunks, rules)
	} else {
		columns = textColumns(chunks)
	}
	t := new(table)
	if len(columns) < 2 || len(columns) > maxColumns {
		return t
	}
	for i := range chunks {
		chunks[i] = place(chunks[i], columns, rules, framed)
	}
	t.rows = tableRows(chunks, columns, rules, framed)
	t.dropEmptyColumns()
	return t
}

const maxColumns = 60

func (t *table) dropEmptyColumns() {
	for column := len(t.rows[0]) - 1; column >= 0; column-- {
		if !slices.ContainsFunc(t.rows, func(row [][]*line) bool { return len(row[column]) > 0 }) {
			for i := range t.rows {
				t.rows[i] = slices.Delete(t.rows[i], column, column+1)
			}
		}
	}
}

func filledCells(row [][]*line) int {
	return count(row, func(cell []*line) bool { return len(cell) > 0 })
}

func (t *table) filled() (cells int) {
	for _, row := range t.rows {
		cells += filledCells(row)
	}
	return cells
}

// fullRows counts the rows that have more than one cell.
func (t *table) fullRows() int {
	return count(t.rows, func(row [][]*line) bool { return filledCells(row) > 1 })
}

// cutsSentences reports columns of prose, whose sentences run on from one supposed row to the next.
func (t *table) cutsSentences() bool {
	cut := 0
	for i := 1; i < len(t.rows); i++ {
		for column, cell := range t.rows[i] {
			above := t.rows[i-1][column]
			if len(cell) > 0 && len(above) > 0 && runsOn(above[len(above)-1], cell[0]) && !above[0].startsLower() {
				cut++
			}
		}
	}
	return cut >= 3 && 8*cut > t.filled()
}

// isIrregular reports a form or the like: many columns that are mostly empty beside long labels,
// or cells that each hold several side by side.
func (t *table) isIrregular() bool {
	cells := slices.Concat(t.rows...)
	crowded := count(cells, func(cell []*line) bool {
		return slices.ContainsFunc(cell, func(l *line) bool {
			chunks := chunksOf(l, nil)
			return len(chunks) > 1 && !l.leader && l.style&Mono == 0 && chunks[1].X0-chunks[0].X1 > 3*l.size &&
				chunks[0].letters > 3
		})
	})
	return crowded > 1+t.filled()/50 || len(t.rows[0]) > 4 && 5*t.filled() < 2*len(cells)
}

// tableLine is the line that stands for a table among the others.
func (s *sheet) tableLine(t *table, box Box, order int) *line {
	if t.isIrregular() {
		t.doubt = s.doubt("table")
	}
	return &line{Box: box, y: box.Y0, order: order, table: t}
}
