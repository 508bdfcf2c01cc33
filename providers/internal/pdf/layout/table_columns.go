package layout

import (
	"cmp"
	"slices"
	"unicode"
)

// textColumns finds the strips that the chunks stand in. Narrow chunks go first, so that one that
// spans several strips is known for what it is.
func textColumns(lines [][]*chunk) (columns []Box) {
	var all []*chunk
	for _, chunks := range lines {
		if len(chunks) > 1 {
			all = append(all, chunks...)
		}
	}
	slices.SortStableFunc(all, func(a, b *chunk) int { return cmp.Compare(a.Width(), b.Width()) })
	for _, c := range all {
		first, last := covered(columns, c.Box)
		switch {
		case first > last && len(columns) <= 2*maxColumns:
			columns = slices.Insert(columns, first, c.Box)
		case first == last:
			columns[first] = columns[first].Union(c.Box)
		case first < last && !sideBySide(lines, columns[first:last+1]):
			columns = slices.Replace(columns, first, last+1, union(columns[first:last+1]).Union(c.Box))
		}
	}
	// A title that is centred over short cells, or between two columns, makes a strip of its own.
	for i := 0; i+1 < len(columns); i++ {
		if !sideBySide(lines, columns[i:i+2]) &&
			min(linesIn(lines, columns[i]), linesIn(lines, columns[i+1])) <= max(len(lines)/5, 1) {
			if i+2 < len(columns) && !sideBySide(lines, columns[i+1:i+3]) &&
				linesIn(lines, columns[i+1]) < linesIn(lines, columns[i]) &&
				columns[i+2].X0-columns[i+1].X1 < columns[i+1].X0-columns[i].X1 {
				continue
			}
			columns = slices.Replace(columns, i, i+2, columns[i].Union(columns[i+1]))
			i--
		}
	}
	return columns
}

// covered gives the first and the last column that a box overlaps. If none does, first is where one would go.
func covered(columns []Box, box Box) (first, last int) {
	for first < len(columns) && columns[first].X1 < box.X0 {
		first++
	}
	last = first - 1
	for last+1 < len(columns) && columns[last+1].X0 <= box.X1 {
		last++
	}
	return first, last
}

// sideBySide reports whether some line has separate chunks in two of the columns.
func sideBySide(lines [][]*chunk, columns []Box) bool {
	return slices.ContainsFunc(lines, func(chunks []*chunk) bool {
		return count(chunks, func(c *chunk) bool { first, last := covered(columns, c.Box); return first == last }) > 1
	})
}

func linesIn(lines [][]*chunk, column Box) int {
	return count(lines, func(chunks []*chunk) bool {
		return slices.ContainsFunc(chunks, func(c *chunk) bool { return c.overlapX(column) >= 0 })
	})
}

// ruledColumns are the strips between vertical rules, divided again where the text of one has columns.
func ruledColumns(lines [][]*chunk, rules []Box) (columns []Box) {
	box := union(rules)
	edges := []float32{box.X0, box.X1}
	for _, r := range rules {
		if !isHorizontal(r) {
			edges = append(edges, r.X0)
		}
	}
	slices.Sort(edges)
	edges = slices.CompactFunc(edges, func(a, b float32) bool { return abs(b-a) < 2*ruleSlack })
	for i := 1; i < len(edges) && i <= 2*maxColumns; i++ {
		strip, within := Box{X0: edges[i-1] + 0.1, X1: edges[i] - 0.1}, make([][]*chunk, len(lines))
		for j, chunks := range lines {
			within[j], _ = partition(chunks, func(c *chunk) bool {
				return c.X0 > strip.X0-ruleSlack && c.X1 < strip.X1+ruleSlack
			})
		}
		if inner := textColumns(within); fillsColumns(within, inner) {
			columns = append(columns, inner...)
		} else {
			columns = append(columns, strip)
		}
	}
	return columns
}

// fillsColumns reports whether most lines have several chunks, which end in a figure or keep well apart.
func fillsColumns(lines [][]*chunk, columns []Box) bool {
	divided := count(lines, func(chunks []*chunk) bool {
		if len(chunks) < 2 {
			return false
		}
		first, last := chunks[0], chunks[len(chunks)-1]
		from, to := covered(columns, last.Box)
		return isNumeric(last.text()) || from == to && from > 0 && !isListMarker(first.text()) &&
			(len(chunks) > 2 || last.X0-first.X1 > 1.5*last.size && !last.startsLower())
	})
	return divided >= 2 && 2*divided > count(lines, func(chunks []*chunk) bool { return len(chunks) > 0 })
}

// place gives a line's chunks their columns. It cuts one that only a narrow gap kept whole,
// and joins those of one cell.
func place(chunks []*chunk, columns, rules []Box, framed bool) (placed []*chunk) {
	for i := 0; i < len(chunks); i++ {
		c := chunks[i]
		c.first, c.last = covered(columns, c.Grown(-min(1, c.Width()/2)))
		if c.first > c.last { // between two columns: it goes to the nearer
			if c.first == len(columns) || c.last >= 0 && c.X0-columns[c.last].X1 < columns[c.first].X0-c.X1 {
				c.first = c.last
			}
			c.last = c.first
		}
		if at := cutPoint(c, columns); at > 0 {
			chunks = slices.Insert(chunks, i+1, &chunk{line: newLine(c.spans[at:], c.order)})
			c.line, c.last = newLine(c.spans[:at:at], c.order), c.first
		}
		if framed {
			c.first, c.last = ruledCell(c, columns, rules)
		}
		if n := len(placed) - 1; n >= 0 && placed[n].first >= c.first {
			placed[n].line, placed[n].last = newLine(slices.Concat(placed[n].spans, c.spans), c.order),
				max(c.last, placed[n].last)
		} else {
			placed = append(placed, c)
		}
	}
	return placed
}

// cutPoint is the index of the span that starts the next cell, in a chunk that covers several, or 0.
func cutPoint(c *chunk, columns []Box) int {
	for i := 1; i < len(c.spans) && c.first < c.last; i++ {
		before, s := &c.spans[i-1], &c.spans[i]
		if before.X1 > columns[c.first+1].X0 || s.X0 < columns[c.first].X1 || !s.SpacedFrom(before) {
			continue
		}
		apart := s.X0-before.X1 > 0.45*s.Size || abs(s.X0-columns[c.first+1].X0) < 0.5
		if apart && (!unicode.IsLower(firstRune(s.Text)) || s.X0-before.X1 > 0.65*s.Size || s.Style != before.Style) ||
			isNumeric(plainText(c.spans[i:])) {
			return i
		}
	}
	return 0
}

// ruledCell widens a chunk's columns to its cell, where a rule that separates them elsewhere is missing.
func ruledCell(c *chunk, columns, rules []Box) (first, last int) {
	open := func(right int) bool {
		x := columns[right].X0
		return x-columns[right-1].X1 < 0.3 && !ruleBetween(rules, x-2*ruleSlack, x+2*ruleSlack, c.MiddleY())
	}
	isTurned := c.Width() == 0
	if isTurned || isNumeric(c.text()) && c.first == c.last {
		return c.first, c.last
	}
	first = c.first
	for first > 0 && open(first) {
		first--
	}
	last = c.last
	for last+1 < len(columns) && open(last+1) {
		last++
	}
	// Only a title in the middle of them spans them: some tables rule their heads alone.
	if span := (Box{X0: columns[first].X0, X1: columns[last].X1}); abs(span.MiddleX()-c.MiddleX()) > 0.1*span.Width() {
		return c.first, c.last
	}
	return first, last
}
