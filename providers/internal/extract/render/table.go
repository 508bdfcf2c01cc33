package render

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/markdown"
)

// These bound what spans can add to a table, so that a few bytes cannot ask for millions of cells.
const (
	maxColumns    = 64
	maxHeaderRows = 4
	// A table may fill slotsPerCell slots for each cell so far, and spareSlots more.
	slotsPerCell, spareSlots = 4, 100
	// A cell that spans is repeated only if it is no longer than this.
	longestRepeat = 120
	longestHeader = 1500
)

// slot is one place in a table's grid. A cell that spans fills several.
type slot struct {
	cell *html.Node
	// below and beside say that the cell starts in an earlier row, or in an earlier column.
	below, beside bool
}

// table writes a pipe table. A cell there is one line, so its code blocks and inner tables
// follow its row, and the table then resumes under its header.
func (r *renderer) table(table *html.Node) {
	rows := dom.Rows(table)
	grid, width := layOut(rows)
	cells := cellWriter{renderer: renderer{ctx: r.ctx, links: r.links, pictures: r.pictures, holders: r.holders}}
	headed := headerRows(rows, grid)
	header, open := cells.header(grid[:headed], width), false
	start := func() {
		r.breakBlock()
		r.Lines(markdown.TableRow(header))
		r.Lines(markdown.TableDivider(width))
		open = true
		if len(markdown.TableRow(header)) > longestHeader {
			header = make([]string, min(width, maxColumns))
			width = len(header)
		}
	}
	if headed > 0 {
		r.TakeAnchors(&cells.Writer)
		start()
	}
	for y := headed; y < len(rows) && r.ctx.Err() == nil; y++ {
		texts := cells.row(grid[y])
		if slices.ContainsFunc(texts, func(text string) bool { return text != "" }) {
			if !open {
				start()
			}
			r.noteID(rows[y])
			r.TakeAnchors(&cells.Writer)
			r.Lines(markdown.TableRow(texts))
		}
		for _, n := range cells.lifted {
			r.element(n)
			open = false
		}
		cells.lifted = nil
	}
}

func layOut(rows []*html.Node) (grid [][]slot, width int) {
	var (
		above [maxColumns]slot
		until [maxColumns]int
	)
	grid, width = make([][]slot, len(rows)), 1
	spare := spareSlots
	for y, tr := range rows {
		row := make([]slot, 0, min(width, maxColumns))
		fill := func() {
			for x := len(row); x < maxColumns && until[x] > y && spare > 0; x++ {
				spare--
				row = append(row, slot{cell: above[x].cell, below: true, beside: above[x].beside})
			}
		}
		for cell := range tr.ChildNodes() {
			if !dom.IsCell(cell) {
				continue
			}
			spare += slotsPerCell
			fill()
			for i := range span(cell, "colspan") {
				x := len(row)
				spare--
				if i > 0 && (x >= maxColumns || spare < 0) {
					break
				}
				row = append(row, slot{cell: cell, beside: i > 0})
				if x < maxColumns {
					above[x], until[x] = row[x], y+span(cell, "rowspan")
				}
			}
		}
		fill()
		grid[y] = row
		for x := len(row); x > width; x-- {
			if !row[x-1].beside {
				width = x
			}
		}
	}
	for y, row := range grid {
		grid[y] = row[:min(len(row), width)]
	}
	return grid, width
}

func span(cell *html.Node, name string) int {
	value := dom.Attr(cell, name)
	if value == "" {
		return 1
	}
	count, _ := strconv.Atoi(strings.TrimSpace(value))
	return min(max(count, 1), 1<<16)
}

// headerRows counts the rows that name the columns. A later row counts if a span ties it to the one before.
func headerRows(rows []*html.Node, grid [][]slot) (count int) {
	for ; count < min(len(rows), maxHeaderRows); count++ {
		row := grid[count]
		// The last cell tells, since a row of data may start with a header cell, and a header with an empty one.
		isHeader := rows[count].Parent.DataAtom == atom.Thead || len(row) > 0 && row[len(row)-1].cell.DataAtom == atom.Th
		if !isHeader || dom.Holds(rows[count], atom.Pre, atom.Table) {
			break
		}
		if count > 0 && (!slices.ContainsFunc(grid[count-1], func(s slot) bool { return s.beside }) ||
			len(row) > 1 && row[0].cell == row[len(row)-1].cell) {
			break
		}
	}
	return count
}

// cellWriter writes cells, each as one line.
type cellWriter struct {
	renderer
	// spanning holds the text of the cells that fill several slots.
	spanning map[*html.Node]string
}

func (c *cellWriter) text(s slot) string {
	if s.below || s.beside {
		return c.spanning[s.cell]
	}
	c.texEnd = ""
	c.noteID(s.cell)
	text := c.Cell(func() { c.children(s.cell) })
	if len(text) <= longestRepeat && (span(s.cell, "rowspan") > 1 || span(s.cell, "colspan") > 1) {
		if c.spanning == nil {
			c.spanning = map[*html.Node]string{}
		}
		c.spanning[s.cell] = text
	}
	return text
}

// row repeats a cell that spans rows in each of them, so that a row can be read alone.
func (c *cellWriter) row(slots []slot) []string {
	texts := make([]string, len(slots))
	for x, s := range slots {
		if !s.beside {
			texts[x] = c.text(s)
		}
	}
	// A short cell across the whole table heads the rows below it. Bold tells it from a row with empty cells.
	if len(slots) > 1 && !slots[0].below && slots[len(slots)-1].cell == slots[0].cell && texts[0] != "" &&
		len(texts[0]) <= longestRepeat && !strings.Contains(texts[0], "*") {
		texts[0] = "**" + texts[0] + "**"
	}
	return texts
}

// header gives each column all the names above it, as in "Depth: Least".
func (c *cellWriter) header(rows [][]slot, width int) []string {
	names := make([]string, width)
	for _, row := range rows {
		for x, s := range row {
			if s.below || s.beside && len(rows) == 1 {
				continue
			}
			text := c.text(s)
			if names[x] != "" && text != "" {
				names[x] += ": "
			}
			names[x] += text
		}
	}
	return names
}
