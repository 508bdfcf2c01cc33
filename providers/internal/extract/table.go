package extract

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxColumns bounds what spans can add to a table, so that a few bytes cannot ask for millions of cells.
const maxColumns = 64

var isCell = tag(atom.Td, atom.Th)

// untangleTables turns tables that only lay a page out into plain blocks, and lifts captions out of the rest.
func untangleTables(root *html.Node) {
	for _, table := range findAll(root, tag(atom.Table)) {
		for n := range table.ChildNodes() {
			if n.DataAtom == atom.Caption {
				table.Parent.InsertBefore(element(atom.Div, n), table)
				break
			}
		}
		if rows := rowsOf(table); !holdsData(table, rows) {
			rename(table, atom.Div)
			for _, row := range rows {
				rename(row.Parent, atom.Div)
				rename(row, atom.Div)
				for _, cell := range cellsOf(row) {
					rename(cell, atom.Div)
				}
			}
		}
	}
}

func holdsData(table *html.Node, rows []*html.Node) bool {
	if len(rows) == 0 || attr(table, "role") == "presentation" {
		return false
	}
	if find(rows[0], tag(atom.Th)) != nil && find(rows[0], tag(atom.Table)) == nil {
		return true
	}
	widest := 0
	for _, row := range rows {
		widest = max(widest, len(cellsOf(row)))
	}
	return widest > 1 && len(rows) > 1 && find(table, func(n *html.Node) bool {
		return isHeading(n) || n.DataAtom == atom.Table || n.DataAtom == atom.Pre || n.DataAtom == atom.Blockquote || n.DataAtom == atom.Ul ||
			isCell(n) && len(rawText(n)) > thinPage
	}) == nil
}

func rowsOf(table *html.Node) (rows []*html.Node) {
	for n := range table.ChildNodes() {
		switch n.DataAtom {
		case atom.Tr:
			rows = append(rows, n)
		case atom.Thead, atom.Tbody, atom.Tfoot:
			rows = append(rows, rowsOf(n)...)
		}
	}
	return rows
}

func cellsOf(row *html.Node) (cells []*html.Node) {
	for n := range row.ChildNodes() {
		if isCell(n) {
			cells = append(cells, n)
		}
	}
	return cells
}

// tableRow is a row's cells, and the code blocks and tables that were in them.
type tableRow struct {
	cells  []string
	lifted bytes.Buffer
}

// renderTable writes a pipe table. A cell there is one line, so its code blocks and inner tables
// follow its row, and the table then resumes under its header.
func renderTable(ctx converter.Context, w converter.Writer, table *html.Node) converter.RenderStatus {
	rows, width := layOut(ctx, table)
	if len(rows) == 0 {
		return converter.RenderSuccess
	}
	header := make([]string, width)
	if rows[0].lifted.Len() == 0 && isHeader(rowsOf(table)[0]) {
		copy(header, rows[0].cells)
		rows = rows[1:]
	}
	line := func(cells []string) { _, _ = w.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	start := func() {
		_, _ = w.WriteString("\n\n")
		line(header)
		_, _ = w.WriteString(strings.Repeat("|---", width) + "|\n")
	}
	start()
	for i, row := range rows {
		line(row.cells)
		if _, _ = w.Write(row.lifted.Bytes()); row.lifted.Len() > 0 && i < len(rows)-1 && width <= maxColumns {
			if len(strings.Join(header, "")) > thinPage {
				clear(header)
			}
			start()
		}
	}
	_, _ = w.WriteString("\n\n")
	return converter.RenderSuccess
}

// isHeader asks the last cell, since a row of data may start with a header cell, and a header with an empty one.
func isHeader(row *html.Node) bool {
	cells := cellsOf(row)
	return len(cells) == 0 || row.Parent.DataAtom == atom.Thead || cells[len(cells)-1].DataAtom == atom.Th
}

// layOut renders the cells, leaving an empty one wherever another spans.
func layOut(ctx converter.Context, table *html.Node) (rows []*tableRow, width int) {
	var coveredUntil [maxColumns]int
	for y, tr := range rowsOf(table) {
		row := &tableRow{}
		for _, cell := range cellsOf(tr) {
			for len(row.cells) < maxColumns && coveredUntil[len(row.cells)] > y {
				row.cells = append(row.cells, "")
			}
			x := len(row.cells)
			row.cells = append(row.cells, renderCell(ctx, cell, &row.lifted))
			for column := x; column < min(x+span(cell, "colspan"), maxColumns); column++ {
				coveredUntil[column] = y + span(cell, "rowspan")
			}
		}
		if row.lifted.Len() > 0 || strings.Join(row.cells, "") != "" || y == 0 {
			rows, width = append(rows, row), max(width, len(row.cells), 1)
		}
	}
	return rows, width
}

func span(cell *html.Node, name string) int {
	count, _ := strconv.Atoi(attr(cell, name))
	return min(max(count, 1), 1<<16)
}

func renderCell(ctx converter.Context, cell *html.Node, lifted *bytes.Buffer) string {
	prune(cell, func(n *html.Node) bool {
		if n.DataAtom != atom.Pre && n.DataAtom != atom.Table {
			return false
		}
		ctx.RenderNodes(ctx, lifted, n)
		return true
	})
	var content bytes.Buffer
	ctx.RenderChildNodes(ctx, &content, cell)
	var lines []string
	for line := range strings.Lines(string(ctx.UnEscapeContent(content.Bytes()))) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(lines, " <br> "), `\|`, "|"), "|", `\|`)
}
