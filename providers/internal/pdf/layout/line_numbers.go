package layout

import (
	"cmp"
	"slices"
	"strconv"
)

// dropLineNumbers removes the small numbers that count the lines of a manuscript or a listing.
func (s *sheet) dropLineNumbers() {
	numberOf := func(l *line) int {
		if len(l.spans) > 1 || l.letters > 4 {
			return 0
		}
		number, _ := strconv.Atoi(l.spans[0].Text)
		return number
	}
	if count(s.fragments, func(l *line) bool { return numberOf(l) > 0 }) < 3 {
		return
	}
	var run []*line
	prose, listed, dropped := 0, 0, map[*line]bool{}
	endRun := func() {
		// The text may refer to those of a manuscript.
		numbersProse := len(run) >= 8 && 2*prose > len(run)
		if numbersProse {
			s.Omitted = append(s.Omitted, Omitted{Noun: "line number column"})
		}
		for _, l := range run {
			dropped[l] = numbersProse || len(run) >= 3 && 2*listed > len(run)
		}
		run, prose, listed = nil, 0, 0
	}
	for _, row := range rowsOf(s.fragments) {
		slices.SortStableFunc(row, func(a, b *line) int { return cmp.Compare(a.X0, b.X0) })
		first := row[0]
		if numberOf(first) <= 0 {
			continue
		}
		if n := len(run) - 1; n >= 0 && (numberOf(first) != numberOf(run[n])+1 || abs(first.X1-run[n].X1) > first.size) {
			endRun()
		}
		run = append(run, first)
		if len(row) > 1 && first.size < 0.9*row[1].size {
			if row[1].style&Mono != 0 {
				listed++
			} else if row[1].letters >= 30 {
				prose++
			}
		}
	}
	endRun()
	s.fragments = slices.DeleteFunc(s.fragments, func(l *line) bool { return dropped[l] })
}
