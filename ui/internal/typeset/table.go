package typeset

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// A column of long text is squeezed to no less than narrowestProse, and one of short text to narrowest.
	narrowest, narrowestProse = 4, 14
	// scrollingColumn is the width of a column of long text in a table that scrolls.
	scrollingColumn = 32
	// longestWord is the longest that a column keeps whole.
	longestWord = 36
	// manyColumns is the number from which the padding of the rules costs more than it is worth.
	manyColumns = 5
	// From firstWide on, most characters belong to scripts that break anywhere.
	firstWide = 0x2e80
)

// columnRules are ever narrower.
var columnRules = []string{" │ ", "│ ", "│"}

// tableLayout draws a grid whose cells wrap. One that is still too wide scrolls if it may, or else becomes a list.
func (s *Styled) tableLayout(width int, mayScroll bool) Layout {
	g := s.newGrid()
	if g.fitUnwrapped(width) {
		return g.layout()
	}
	if grouped := g.withHeaderGroups(); grouped.fit(width) {
		return grouped.layout()
	}
	if mayScroll {
		if overflow := g.fitScrolling(width); overflow != nil {
			layout := g.layout()
			layout.Overflow = overflow
			return layout
		}
	}
	return Layout{Rows: g.records(width)}
}

// grid is a table with the widths chosen for its columns.
type grid struct {
	*Styled
	groups  []headerGroup
	header  [][]Span
	body    [][][]Span
	columns []column
	// rule stands between two columns.
	rule string
}

// column has the widths of a column's header and widest cell, of the longest word in each, and its own.
type column struct{ header, headerWord, body, bodyWord, width int }

func (c column) minimum() int { return max(c.headerWord, c.bodyWord, 1) }

func (s *Styled) newGrid() grid {
	headerRows := s.piece.headerRows
	g := grid{Styled: s, header: mergeHeaders(s.cells[:headerRows]), body: s.cells[headerRows:], rule: columnRules[0]}
	count := len(g.header)
	for _, cells := range g.body {
		count = max(count, len(cells))
	}
	g.columns = make([]column, count)
	for i, cell := range g.header {
		g.columns[i].header, g.columns[i].headerWord = measure(cell)
	}
	for _, cells := range g.body {
		for i, cell := range cells {
			width, word := measure(cell)
			g.columns[i].body, g.columns[i].bodyWord = max(g.columns[i].body, width), max(g.columns[i].bodyWord, word)
		}
	}
	return g
}

// measure returns the width of a cell, and the least that breaks none of its words.
func measure(cell []Span) (width, word int) {
	for _, row := range wrap(cell, MaxProseWidth, false) {
		width = max(width, row.width())
	}
	word = min(width, narrowest)
	for part := range strings.FieldsFuncSeq(words(cell), func(r rune) bool { return r <= ' ' || r >= firstWide }) {
		word = max(word, min(utf8.RuneCountInString(part), longestWord, width))
	}
	return width, word
}

func words(cell []Span) string {
	var text strings.Builder
	for _, span := range cell {
		text.WriteString(span.Text)
	}
	return text.String()
}

func isEmpty(cells [][]Span) bool {
	return !slices.ContainsFunc(cells, func(cell []Span) bool { return len(cell) > 0 })
}

func (g *grid) ruleWidth() int { return utf8.RuneCountInString(g.rule) }

// span is the width of the columns from one up to another, with the rules between them.
func (g *grid) span(from, to int) int {
	total := g.ruleWidth() * (to - from - 1)
	for _, c := range g.columns[from:to] {
		total += c.width
	}
	return total
}

func (g *grid) width() int { return g.span(0, len(g.columns)) }

func (g *grid) fitUnwrapped(width int) bool {
	for i, c := range g.columns {
		g.columns[i].width = max(c.header, c.body, 1)
	}
	return g.width() <= width
}

// limitColumns wraps the cells that are wider than a limit, and the headers as far as their words allow.
func (g *grid) limitColumns(limit int) {
	for i, c := range g.columns {
		g.columns[i].width = max(min(c.body, limit), c.minimum())
	}
}

// fit narrows the headers, then the widest columns, until the table fits with its words whole.
func (g *grid) fit(width int) bool {
	const tallestRow = 5
	widest := 0
	for _, c := range g.columns {
		widest = max(widest, c.body)
	}
	rules := columnRules
	if len(g.columns) < manyColumns {
		rules = rules[:1]
	}
	// A narrow rule is better than a wrapped cell.
	for _, least := range []int{widest, max(min(widest/tallestRow, narrowestProse), narrowest)} {
		for _, rule := range rules {
			g.rule = rule
			for limit := max(widest, least); limit >= least; limit-- {
				g.limitColumns(limit)
				if g.width() <= width {
					g.share(width - g.width())
					return true
				}
			}
		}
	}
	return false
}

// share hands spare cells, one by one, to the columns whose cells wrap and then to those whose headers do.
func (g *grid) share(spare int) {
	for _, wanted := range []func(column) int{
		func(c column) int { return c.body }, func(c column) int { return c.header },
	} {
		for before := -1; spare > 0 && spare != before; {
			before = spare
			for i, c := range g.columns {
				if spare > 0 && c.width < wanted(c) {
					g.columns[i].width, spare = c.width+1, spare-1
				}
			}
		}
	}
}

// fitScrolling holds the first column and shows whole columns beside it. It returns nil if one has no room there.
func (g *grid) fitScrolling(width int) *Overflow {
	if len(g.columns) < 3 {
		return nil
	}
	first := max(min(g.columns[0].body, scrollingColumn, width/3), g.columns[0].minimum())
	o := &Overflow{held: first + g.ruleWidth(), markStyle: g.mark}
	room := width - o.held - g.ruleWidth()
	g.limitColumns(max(min((room-g.ruleWidth())/2, scrollingColumn), narrowestProse)) // two show at once
	g.columns[0].width = first
	if slices.ContainsFunc(g.columns[1:], func(c column) bool { return c.width > room }) {
		return nil
	}
	for from, to := 1, 1; to < len(g.columns); from++ {
		for to < len(g.columns) && g.span(from, to+1) <= room {
			to++
		}
		// The window takes in the rule after its last column.
		o.windows = append(o.windows, window{g.span(0, from) + g.ruleWidth(), g.span(0, to) + g.ruleWidth() - 1})
	}
	return o
}

func (g *grid) layout() Layout {
	dashes := make([]string, len(g.columns))
	widths := make([]int, len(g.columns))
	for i, c := range g.columns {
		dashes[i], widths[i] = strings.Repeat("─", c.width), c.width
	}
	rule := Row{
		decoration(strings.Join(dashes, strings.ReplaceAll(strings.ReplaceAll(g.rule, " ", "─"), "│", "┼")), g.faint),
	}
	_, divider, _ := strings.Cut(g.piece.lead, "\n")
	divider, _, _ = strings.Cut(divider, "\n")
	aligns := strings.Split(strings.Trim(divider, " \t\r|"), "|")
	rows := g.groupRows()
	if !isEmpty(g.header) {
		rows = append(rows, g.cellRows(g.header, widths, aligns)...)
	}
	if len(rows) > 0 && len(g.body) > 0 {
		rows = append(rows, rule)
	}
	headerRows := len(rows)
	// Rules between rows halve what a screen holds, so they are left out where the first column shows
	// where each row starts.
	const tallestUnruled = 3
	body, ruled := make([][]Row, len(g.body)), false
	for i, cells := range g.body {
		body[i] = g.cellRows(cells, widths, aligns)
		height := len(body[i])
		ruled = ruled || height > tallestUnruled ||
			height > 1 && (len(cells[0]) == 0 || len(wrap(cells[0], widths[0], false)) > 1)
	}
	for i := range body {
		if i > 0 && ruled {
			rows = append(rows, rule)
		}
		rows = append(rows, body[i]...)
	}
	return Layout{Rows: rows, HeaderRows: headerRows}
}

// cellRows draws one row of the table.
func (g *grid) cellRows(cells [][]Span, widths []int, aligns []string) []Row {
	wrapped, height := make([][]Row, len(widths)), 1
	for i, cell := range cells {
		wrapped[i] = wrap(cell, widths[i], false)
		height = max(height, len(wrapped[i]))
	}
	rule := decoration(g.rule, g.faint)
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
					left = spare
					if align[0] == ':' {
						left /= 2
					}
				}
			}
			rows[y] = append(append(rows[y], spaces(left)), line...)
			if x < len(widths)-1 {
				rows[y] = append(rows[y], spaces(spare-left), rule)
			}
		}
	}
	return rows
}

// records lists each row as lines of "header: value".
func (g *grid) records(width int) (rows []Row) {
	used := make([]bool, len(g.columns))
	rule := Row{decoration(strings.Repeat("─", min(width, 20)), g.faint)}
	for _, cells := range g.body {
		if !isEmpty(cells) {
			rows = append(rows, rule)
		}
		for i, cell := range cells {
			if len(cell) > 0 {
				used[i] = true
				rows = append(rows, wrap(slices.Concat(g.label(i, cells), cell), width, false)...)
			}
		}
	}
	// A header that labels nothing is still the page's text.
	var unused []Row
	for i, cell := range g.header {
		if !used[i] && len(cell) > 0 {
			unused = append(unused, wrap(cell, width, false)...)
		}
	}
	return append(unused, rows...)
}
