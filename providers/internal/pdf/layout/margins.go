package layout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"forage/providers/internal/lazy"
)

// marginRow is a row of text at the top or the bottom of a page, apart from the rest.
type marginRow struct {
	fragments []*line
	// place is its baseline, counted from the nearer edge: negative at the bottom.
	place int
	// words is its text without numbers, and offsets holds how far its outer numbers are from the page's.
	words   string
	offsets []int
	// numberOnly says that it is a number and nothing else.
	numberOnly, recurs bool
}

var pageNumber = lazy.Regexp(`(?i)^[-–— ]*(page )?(\d{1,4}|[ivxl]{1,7})( ?(of|/) ?\d+)?[-–— ]*$`)

// echoes reports the same words at the same place on another page, or a number that has counted on with the pages.
func (row *marginRow) echoes(other *marginRow) bool {
	return other.place >= row.place-1 && other.place <= row.place+1 &&
		(row.words != "" && row.words == other.words || slices.ContainsFunc(row.offsets, func(offset int) bool {
			return slices.Contains(other.offsets, offset)
		}))
}

// dropRunningHeads removes what recurs in the margins of neighbouring pages. Farther ones do not
// count: in a long manual, most headings open some other page too.
func dropRunningHeads(sheets []*sheet, n norms) {
	const reach = 2
	margins := make([][2][]*marginRow, len(sheets))
	for i, s := range sheets {
		rows := rowsOf(s.fragments)
		margins[i][0] = s.marginRows(rows, n, false)
		slices.Reverse(rows)
		margins[i][1] = s.marginRows(rows, n, true)
	}
	rowsAt, recurringAt := map[int]int{}, map[int]int{}
	for i := range margins {
		for edge, margin := range margins[i] {
			for _, row := range margin {
				row.recurs = row.numberOnly
				for j := max(i-reach, 0); j <= min(i+reach, len(sheets)-1); j++ {
					row.recurs = row.recurs || j != i && slices.ContainsFunc(margins[j][edge], row.echoes)
				}
				rowsAt[row.place]++
				if row.recurs {
					recurringAt[row.place]++
				}
			}
		}
	}
	for i, s := range sheets {
		for _, margin := range margins[i] {
			for depth, row := range margin {
				recurring, rows := recurringAt[row.place], rowsAt[row.place]
				// An inner row may be the first of the text, so it needs more proof.
				usual := 2*recurring >= rows && (depth == 0 || row.recurs && 3*recurring >= len(sheets))
				if !usual || !row.recurs && (recurring < 3 || 4*recurring < 3*rows) {
					break
				}
				s.fragments = slices.DeleteFunc(s.fragments, func(l *line) bool { return slices.Contains(row.fragments, l) })
			}
		}
	}
}

// marginRows takes rows from one edge inward, and returns those before a clear gap.
func (s *sheet) marginRows(rows [][]*line, n norms, bottom bool) (margin []*marginRow) {
	const maxRows, maxFragments = 3, 6
	kept := 0
	for i, fragments := range rows[:min(len(rows), maxRows)] {
		l := mergeRow(slices.Clone(fragments))
		if l == nil {
			break
		}
		depth, place := l.y, int(l.y/2)
		if bottom {
			depth, place = s.Height-l.y, -2-int((s.Height-l.y)/2)
		}
		if depth > 0.22*s.Height || len(fragments) > maxFragments || l.size > 1.25*n.size && depth > 0.07*s.Height {
			break
		}
		text := l.text()
		row := &marginRow{fragments: fragments, place: place, numberOnly: i == 0 && pageNumber().MatchString(text)}
		row.words = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
		fields := strings.FieldsFunc(text, func(r rune) bool { return !isWord(r) })
		for _, field := range slices.Compact(slices.Concat(fields[:min(len(fields), 1)], fields[max(len(fields)-1, 0):])) {
			// A raised number opens a footnote.
			if number, err := strconv.Atoi(field); err == nil && !l.raised(&l.spans[0]) {
				row.offsets = append(row.offsets, number-s.Number)
			}
		}
		// The head of a long table recurs too.
		if len(row.offsets) == 0 && (len(fragments) > 3 || ruleBetween(s.Rules, l.X0, l.X1, l.middleY())) {
			break
		}
		margin = append(margin, row)
		if i+1 == len(rows) || row.numberOnly || abs(rows[i+1][0].y-l.y) > 1.6*min(l.size, n.size) {
			kept = i + 1
		}
	}
	return margin[:kept]
}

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
		for _, l := range run {
			dropped[l] = len(run) >= 8 && 2*prose > len(run) || len(run) >= 3 && 2*listed > len(run)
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
