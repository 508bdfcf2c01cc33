package docx

import (
	"fmt"
	"slices"
	"strings"
)

// maxSpan is the most columns that a Word table can have.
const maxSpan = 63

// table collects rows. It takes the first for a header, and any more that are marked to repeat on each page.
type table struct {
	*part
	rows    [][]*cell
	headers int
	// column is where the next cell of the last row starts.
	column int
	// above holds the latest cell to start in each column, which a merged cell below it extends.
	above map[int]*cell
	// others holds what stands among the rows and is no cell, such as a bookmark.
	others strings.Builder
}

type cell struct {
	content       []byte
	rows, columns int
}

func newTable(p *part) *table { return &table{part: p, above: map[int]*cell{}} }

// read takes in the table or any element within it.
func (t *table) read(n *node, m marks) {
	m = m.within(n)
	switch {
	case n.isProperties(), n.name == "tblGrid", n.name == "tblPrEx":
		return
	case n.name == "tc" && m.omission == deleted && t.skips(m):
		t.blocks(m, n.children...) // only to count it
		return
	case n.name == "tc":
		t.addCell(n, m)
		return
	case n.name == "tr":
		if m.omission != deleted || !t.skips(m) {
			t.addRow(n.child("trPr"))
		}
	case n.name != "tbl" && n.find("tc") == nil:
		t.others.WriteString(t.blocks(m, n))
		return
	}
	for _, child := range n.children {
		t.read(child, m)
	}
}

func (t *table) addRow(settings *node) {
	if len(t.rows) == t.headers && (t.headers == 0 || settings.child("tblHeader").on()) {
		t.headers++
	}
	t.budget.Spend("<tr>")
	t.rows = append(t.rows, nil)
	t.column = 0
	if skipped := min(settings.child("gridBefore").number(0), maxSpan); skipped > 0 {
		t.place(&cell{rows: 1, columns: skipped})
	}
}

func (t *table) addCell(source *node, m marks) {
	if len(t.rows) == 0 {
		t.addRow(nil)
	}
	content := t.blocks(m, source.children...)
	columns := min(max(source.child("tcPr", "gridSpan").number(1), 1), maxSpan)
	merge, above := source.child("tcPr", "vMerge"), t.above[t.column]
	if merge != nil && merge.value() != "restart" && above != nil {
		above.rows++
		above.content = append(above.content, content...)
		t.column += columns
		return
	}
	t.place(&cell{[]byte(content), 1, columns})
}

func (t *table) place(c *cell) {
	t.budget.Spend("<td>")
	last := len(t.rows) - 1
	t.rows[last], t.above[t.column] = append(t.rows[last], c), c
	t.column += c.columns
}

func (t *table) writeTo(out *strings.Builder) {
	out.WriteString(t.others.String() + "<table>")
	for i, cells := range t.rows {
		tag := "td"
		if i < t.headers && (len(t.rows) > 1 || isRecord(cells)) {
			tag = "th"
		}
		out.WriteString("<tr>")
		for _, c := range cells {
			spans := ""
			if c.rows > 1 || c.columns > 1 {
				spans = fmt.Sprintf(` rowspan="%d" colspan="%d"`, c.rows, c.columns)
			}
			fmt.Fprintf(out, "<%s%s>%s</%[1]s>", tag, spans, c.content)
		}
		out.WriteString("</tr>")
	}
	out.WriteString("</table>")
}

// isRecord tells a table of one row from a frame or columns of text, by its several short cells.
func isRecord(cells []*cell) bool {
	const longest = 150
	return len(cells) > 1 && !slices.ContainsFunc(cells, func(c *cell) bool { return len(c.content) > longest })
}
