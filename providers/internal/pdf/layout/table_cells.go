package layout

// widths gives that of the longest line in each column, among the cells that cannot be spanning the next.
func (t *table) widths() []float32 {
	widths := make([]float32, len(t.rows[0]))
	for _, row := range t.rows {
		for column, cell := range row {
			if column+1 < len(row) && len(row[column+1]) == 0 {
				continue
			}
			for _, l := range cell {
				widths[column] = max(widths[column], l.Width())
			}
		}
	}
	return widths
}

// parts cuts a cell where a line was ended on purpose, and not by the cell's width.
func parts(cell []*line, width float32, isHead bool) (parts [][]*line) {
	start := 0
	for i := 1; i < len(cell); i++ {
		if marker, _ := listMarker(cell[i]); marker != "" || !isHead && endsOnPurpose(cell[i-1], cell[i], width) {
			parts, start = append(parts, cell[start:i]), i
		}
	}
	return append(parts, cell[start:])
}

func endsOnPurpose(above, l *line, width float32) bool {
	wouldFit := above.Width()+l.firstWordWidth()+above.size < width
	return wouldFit && !goesOn(above, l) && !l.startsLower() && isWord(firstRune(l.spans[0].Text)) ||
		(above.style^l.style)&Bold != 0 || l.y-above.y > 1.9*l.size || isFigure(above) && isFigure(l)
}
