package normalise

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// untangleTable turns a table that only lays a page out into plain blocks, and lifts the caption out of any other.
func untangleTable(table *html.Node) {
	rows := dom.Rows(table)
	if holdsData(table, rows) {
		for _, n := range dom.Children(table) {
			if n.DataAtom == atom.Caption {
				dom.Detach(n)
				table.Parent.InsertBefore(n, table)
				dom.Walk(n, func(inner *html.Node) bool {
					if inner.DataAtom == atom.A {
						dropPermalink(inner)
					}
					return true
				})
			}
		}
		return
	}
	dom.Recast(table, atom.Div)
	for _, row := range rows {
		dom.Recast(row.Parent, atom.Div)
		dom.Recast(row, atom.Div)
		// Short cells side by side are one line, such as a rank and a title.
		cells, meaning := dom.Children(row), atom.Div
		if dom.Size(row, shortText) < shortText {
			meaning = atom.Span
		}
		for _, cell := range cells {
			dom.Recast(cell, meaning)
			cell.AppendChild(dom.TextNode(" "))
		}
	}
}

func holdsData(table *html.Node, rows []*html.Node) bool {
	const longestCell = 1500
	if len(rows) == 0 || dom.Attr(table, "role") == "presentation" {
		return false
	}
	if dom.Holds(rows[0], atom.Th) && !dom.Holds(rows[0], atom.Table) {
		return true
	}
	return len(rows) > 1 && slices.ContainsFunc(rows, func(row *html.Node) bool { return len(dom.Children(row)) > 1 }) &&
		dom.Find(table, func(n *html.Node) bool {
			return dom.IsHeading(n) || dom.Tag(atom.Table, atom.Pre, atom.Blockquote, atom.Form)(n) ||
				dom.IsCell(n) && dom.Size(n, longestCell) >= longestCell
		}) == nil
}

// buildTable makes a table of elements that have a table's ARIA roles.
func buildTable(table *html.Node) {
	hasRole := func(roles ...string) dom.Test {
		return func(n *html.Node) bool { return slices.Contains(roles, dom.Attr(n, "role")) }
	}
	if table.Data == "table" {
		return
	}
	rows, size := dom.Outermost(table, hasRole("row")), 0
	cells := make([][]*html.Node, len(rows))
	for y, row := range rows {
		cells[y] = dom.Outermost(row, hasRole("cell", "gridcell", "columnheader", "rowheader"))
		for _, cell := range cells[y] {
			size += dom.Size(cell, 1<<30)
		}
	}
	if len(rows) < 2 || size < dom.Size(table, 1<<30) {
		return // text outside the cells would be lost
	}
	for y, row := range rows {
		for _, cell := range cells[y] {
			dom.Recast(cell, atom.Td)
			if dom.Attr(cell, "role") == "columnheader" {
				dom.Recast(cell, atom.Th)
			}
		}
		dom.Recast(row, atom.Tr)
		dom.SetChildren(row, cells[y]...)
	}
	dom.Recast(table, atom.Table)
	dom.SetChildren(table, rows...)
}
