package docx

import (
	"fmt"
	"strings"
)

// maxSpan is the most columns that a Word table can have.
const maxSpan = 63

type cell struct {
	content       string
	rows, columns int
}

// table takes the first row for a header, and any more that are marked to repeat on each page.
func (c *converter) table(table *node) string {
	var (
		rows    [][]*cell
		headers int
		// above holds the latest cell to start in each column, which a merged cell below it extends.
		above = map[int]*cell{}
	)
	for _, row := range table.all("tr") {
		if row.child("trPr", "del") != nil {
			continue
		}
		if len(rows) == headers && (headers == 0 || row.child("trPr", "tblHeader").on()) {
			headers++
		}
		var cells []*cell
		column := min(row.child("trPr", "gridBefore").number(0), maxSpan)
		if column > 0 {
			cells = append(cells, &cell{rows: 1, columns: column})
		}
		for _, source := range row.all("tc") {
			columns := min(max(source.child("tcPr", "gridSpan").number(1), 1), maxSpan)
			if merge := source.child("tcPr", "vMerge"); merge != nil && merge.value() != "restart" && above[column] != nil {
				above[column].rows++
			} else {
				above[column] = &cell{c.blocks(source), 1, columns}
				cells = append(cells, above[column])
			}
			column += columns
		}
		rows = append(rows, cells)
	}

	var out strings.Builder
	for i, cells := range rows {
		tag := "td"
		if i < headers && len(rows) > 1 {
			tag = "th"
		}
		out.WriteString("<tr>")
		for _, cell := range cells {
			fmt.Fprintf(&out, `<%s rowspan="%d" colspan="%d">%s</%[1]s>`, tag, cell.rows, cell.columns, cell.content)
		}
		out.WriteString("</tr>")
	}
	return "<table>" + out.String() + "</table>"
}
