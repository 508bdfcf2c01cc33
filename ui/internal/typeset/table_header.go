package typeset

import (
	"fmt"
	"slices"
	"strings"

	"forage/providers/markdown"
)

// headerGroup is what the headers of the columns from one up to another begin with, shown once above them.
type headerGroup struct {
	from, to int
	label    []Span
}

// groupSeparators may stand between the parts of a merged header.
const groupSeparators = ":/›>–—·,-"

// isSubHeader reports whether a table's first row is the second of its header, as converters write a header
// that spans columns: the header has empty cells to the right of a label, and the row starts with one.
func isSubHeader(header, row string) bool {
	labels, cells := markdown.Cells(header), markdown.Cells(row)
	isBlank := func(cell string) bool { return strings.TrimSpace(cell) == "" }
	first := slices.IndexFunc(labels, func(cell string) bool { return !isBlank(cell) })
	return first >= 0 && slices.ContainsFunc(labels[first:], isBlank) && len(cells) == len(labels) &&
		isBlank(cells[0]) && !slices.ContainsFunc(cells[1:], isBlank)
}

// mergeHeaders gives each column one header. Of two rows, a label in the upper also stands for the
// empty cells to its right.
func mergeHeaders(rows [][][]Span) [][]Span {
	if len(rows) == 1 {
		return rows[0]
	}
	merged := make([][]Span, max(len(rows[0]), len(rows[1])))
	copy(merged, rows[1])
	var upper []Span
	for i, lower := range merged {
		if i < len(rows[0]) && len(rows[0][i]) > 0 {
			upper = rows[0][i]
		}
		merged[i] = slices.Concat(upper, lower)
		if len(upper) > 0 && len(lower) > 0 {
			merged[i] = slices.Concat(upper, []Span{decoration(": ", "")}, lower)
		}
	}
	return merged
}

// withHeaderGroups takes out of neighbouring headers the words that they all begin with, which makes room.
func (g grid) withHeaderGroups() grid {
	g.header, g.columns = slices.Clone(g.header), slices.Clone(g.columns)
	for from := 0; from < len(g.header); {
		prefix, to := words(g.header[from]), from+1
		for ; to < len(g.header) && sharedWords(prefix, words(g.header[to])) != ""; to++ {
			prefix = sharedWords(prefix, words(g.header[to]))
		}
		label := strings.TrimRight(prefix, " "+groupSeparators)
		// Two neighbours may begin alike by chance, unless a separator follows.
		if separated := len(label) < len(prefix)-1; to-from < 2 || to-from == 2 && !separated {
			from++
			continue
		}
		head, _ := splitSpans(g.header[from], len(label))
		g.groups = append(g.groups, headerGroup{from, to, head})
		for ; from < to; from++ {
			_, g.header[from] = splitSpans(g.header[from], len(prefix))
			g.columns[from].header, g.columns[from].headerWord = measure(g.header[from])
		}
	}
	return g
}

// sharedWords is the whole words that two texts begin with, up to and including a space.
func sharedWords(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:strings.LastIndexByte(a[:n], ' ')+1]
}

func splitSpans(spans []Span, bytes int) (head, tail []Span) {
	at := point{at: bytes}
	for ; at.span < len(spans) && at.at >= len(spans[at.span].Text); at.span++ {
		at.at -= len(spans[at.span].Text)
	}
	return between(spans, point{}, at), between(spans, at, point{span: len(spans)})
}

// groupRows draws the labels that span columns.
func (g *grid) groupRows() []Row {
	if len(g.groups) == 0 {
		return nil
	}
	var cells [][]Span
	var widths []int
	for i, groups := 0, g.groups; i < len(g.columns); {
		group := headerGroup{from: i, to: i + 1}
		if len(groups) > 0 && groups[0].from == i {
			group, groups = groups[0], groups[1:]
		}
		cells, widths, i = append(cells, group.label), append(widths, g.span(group.from, group.to)), group.to
	}
	return g.cellRows(cells, widths, nil)
}

// label names the column of a value in a list. Under no header that is its number,
// where an empty cell before it leaves doubt.
func (g *grid) label(column int, row [][]Span) []Span {
	switch {
	case column < len(g.header) && len(g.header[column]) > 0:
		return []Span{decoration(strings.TrimSuffix(words(g.header[column]), ":")+": ", g.muted)}
	case column > 0 &&
		(!isEmpty(g.header) || slices.ContainsFunc(row[:column], func(cell []Span) bool { return len(cell) == 0 })):
		return []Span{decoration(fmt.Sprintf("Column %d: ", column+1), g.muted)}
	}
	return nil
}
