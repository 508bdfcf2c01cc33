package typeset

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	columnRule = " │ "
	ruleWidth  = 3
	// narrowest is the least that a column is squeezed to before the table becomes a list of records.
	narrowest = 12
	// longestWord is the longest that a column keeps whole.
	longestWord = 36
	// From firstWide on, most characters belong to scripts that break anywhere.
	firstWide = 0x2e80
)

// tableRows draws a grid whose cells wrap, so nothing is cut off.
func (s *Styled) tableRows(width int) (rows []Row) {
	widths, squeezed := s.columnWidths(width)
	if widths == nil {
		return s.recordRows(width)
	}
	dashes := make([]string, len(widths))
	for i, cells := range widths {
		dashes[i] = strings.Repeat("─", cells)
	}
	rule := Row{decoration(strings.Join(dashes, "─┼─"), s.faint)}
	_, divider, _ := strings.Cut(s.piece.lead, "\n")
	aligns := strings.Split(strings.Trim(divider, " \t\r|"), "|")
	for i, cells := range s.cells {
		if i == 0 && isEmpty(cells) {
			continue
		}
		if len(rows) > 0 && (i == 1 || squeezed) {
			rows = append(rows, rule)
		}
		rows = append(rows, s.gridRows(cells, widths, aligns)...)
	}
	return rows
}

func isEmpty(cells [][]Span) bool {
	return !slices.ContainsFunc(cells, func(cell []Span) bool { return len(cell) > 0 })
}

// columnWidths narrows the widest columns until the table fits, keeping words whole. It gives nil if it cannot.
func (s *Styled) columnWidths(width int) (widths []int, squeezed bool) {
	var minimums []int
	for _, cells := range s.cells {
		for i, cell := range cells {
			if i == len(widths) {
				widths, minimums = append(widths, 1), append(minimums, 1)
			}
			for _, row := range wrap(cell, MaxProseWidth, false) {
				widths[i] = max(widths[i], row.width())
			}
			for word := range strings.FieldsFuncSeq(words(cell), func(r rune) bool { return r <= ' ' || r >= firstWide }) {
				minimums[i] = max(minimums[i], min(utf8.RuneCountInString(word), longestWord))
			}
		}
	}
	for limit := MaxProseWidth; limit >= narrowest; limit-- {
		total := ruleWidth * (len(widths) - 1)
		for i := range widths {
			if allowed := max(limit, minimums[i]); widths[i] > allowed {
				widths[i], squeezed = allowed, true
			}
			total += widths[i]
		}
		if total <= width {
			return widths, squeezed
		}
	}
	return nil, false
}

func words(cell []Span) string {
	var text strings.Builder
	for _, span := range cell {
		text.WriteString(span.Text)
	}
	return text.String()
}

// gridRows draws one row of the table.
func (s *Styled) gridRows(cells [][]Span, widths []int, aligns []string) []Row {
	wrapped, height := make([][]Row, len(widths)), 1
	for i, cell := range cells {
		wrapped[i] = wrap(cell, widths[i], false)
		height = max(height, len(wrapped[i]))
	}
	rows := make([]Row, height)
	for y := range rows {
		for x, column := range wrapped {
			var line Row
			if y < len(column) {
				line = column[y]
			}
			spare, left := widths[x]-line.width(), 0
			if x < len(aligns) {
				if align := strings.TrimSpace(aligns[x]); strings.HasSuffix(align, ":") {
					if left = spare; align[0] == ':' {
						left /= 2
					}
				}
			}
			rows[y] = append(append(rows[y], spaces(left)), line...)
			if x < len(widths)-1 {
				rows[y] = append(rows[y], spaces(spare-left), decoration(columnRule, s.faint))
			}
		}
	}
	return rows
}

// recordRows lists each row of a table that is too wide as lines of "header: value".
func (s *Styled) recordRows(width int) (rows []Row) {
	const longestLabel = 40
	header := s.cells[0]
	labels, used := make([]string, len(header)), make([]bool, len(header))
	for i, cell := range header {
		labels[i] = words(cell)
	}
	rule := Row{decoration(strings.Repeat("─", min(width, 20)), s.faint)}
	for _, cells := range s.cells[1:] {
		if !isEmpty(cells) {
			rows = append(rows, rule)
		}
		for i, cell := range cells {
			if len(cell) == 0 {
				continue
			}
			if i < len(labels) && labels[i] != "" && len(labels[i]) <= longestLabel {
				cell, used[i] = slices.Concat([]Span{decoration(labels[i]+": ", s.muted)}, cell), true
			}
			rows = append(rows, wrap(cell, width, false)...)
		}
	}
	// A header that labels nothing is still the page's text.
	var unused []Row
	for i, cell := range header {
		if !used[i] && len(cell) > 0 {
			unused = append(unused, wrap(cell, width, false)...)
		}
	}
	return append(unused, rows...)
}
