package layout

import (
	"cmp"
	"maps"
	"slices"
	"sort"
)

// column is a part of a page that is read from top to bottom.
type column struct {
	lines []*line
	// left and right are the edges of its text.
	left, right float32
	// widest is where its longest line ends.
	widest float32
	// margin is the origin from which its lines' indents are compared with another column's.
	margin float32
	// hasLeaders says that some of its lines had a row of dots.
	hasLeaders bool
	// isNote says that it is one footnote, which opens with its mark.
	isNote bool
}

// columns cuts a page at its gutters, and returns the parts in reading order.
func (s *sheet) columns(fragments []*line, n norms) (columns []*column) {
	const maxCuts = 8
	var split func(fragments []*line, cuts int, narrowed bool)
	split = func(fragments []*line, cuts int, narrowed bool) {
		if len(fragments) == 0 {
			return
		}
		g := bestGutter(fragments, s.Rules, n)
		if g.size() == 0 || cuts == maxCuts {
			c := newColumn(fragments, n, narrowed)
			c.margin = c.left
			if !narrowed {
				c.margin = n.margins[s.Number%2]
			}
			columns = append(columns, c)
			return
		}
		split(g.above, cuts+1, narrowed)
		split(g.left, cuts+1, true)
		split(g.right, cuts+1, true)
		split(g.below, cuts+1, narrowed)
	}
	fragments = slices.Clone(fragments)
	slices.SortStableFunc(fragments, func(a, b *line) int { return cmp.Compare(a.Y0, b.Y0) })
	split(fragments, 0, false)
	return columns
}

func newColumn(fragments []*line, n norms, narrowed bool) *column {
	box := bounds(fragments)
	c := &column{lines: mergeLines(fragments), left: box.X0, right: box.X1, widest: box.X1}
	c.hasLeaders = slices.ContainsFunc(c.lines, func(l *line) bool { return l.leader })
	// Justified lines show the margin better than the widest line does, which may stick out.
	ends := map[float32]int{}
	for _, l := range c.lines {
		if l.table == nil && l.Width() > 0.5*box.Width() && l.X1 > box.X1-0.25*box.Width() && l.style&Mono == 0 {
			ends[roundTo(l.X1, 1)]++
		}
	}
	end := commonest(ends)
	beyond := count(c.lines, func(l *line) bool { return l.X1 > end+2 && l.style&Mono == 0 })
	if ends[end] >= 3 && ends[end] > beyond {
		c.right = end
	} else if !narrowed {
		c.right = max(c.right, c.left+n.measure)
	}
	return c
}

// gutter is the blank strip between two columns, as the fragments around it.
type gutter struct{ above, left, right, below []*line }

func (g gutter) size() int { return len(g.left) + len(g.right) }

func gutterAt(x float32, fragments []*line, from, to int) gutter {
	left, right := partition(fragments[from:to], func(l *line) bool { return l.X0 < x-0.5 })
	return gutter{fragments[:from], left, right, fragments[to:]}
}

// bestGutter finds the gutter with the most text beside it. The fragments are in order of their tops.
func bestGutter(fragments []*line, rules []Box, n norms) (best gutter) {
	const maxCandidates = 8
	box, starts := bounds(fragments), map[float32]int{}
	for _, l := range fragments {
		if l.X0 > box.X0+0.15*box.Width() && l.X0 < box.X1-0.15*box.Width() && l.Width() > 3*l.size {
			starts[float32(int(l.X0))] += int(l.Width())
		}
	}
	candidates := slices.SortedFunc(maps.Keys(starts), func(a, b float32) int {
		return cmp.Or(starts[b]-starts[a], cmp.Compare(a, b))
	})
	for _, x := range candidates[:min(len(candidates), maxCandidates)] {
		crosses := func(l *line) bool { return l.X0 < x-0.5 && l.X1 > x-0.4*n.size && !overhangs(l, x) }
		across, _ := partition(rules, func(r Box) bool { return r.X0 < x-3*n.size && r.X1 > x+3*n.size })
		ruledOff := func(above, l *line) bool {
			return slices.ContainsFunc(across, func(r Box) bool { return r.Y0 > above.y && r.Y0 < l.y })
		}
		for start, end := 0, 0; start < len(fragments); start = max(end, start+1) {
			end = max(end, start)
			for end < len(fragments) && !crosses(fragments[end]) &&
				(end == start || !ruledOff(fragments[end-1], fragments[end])) {
				end++
			}
			if end-start > max(best.size(), 3) {
				if g := gutterWithin(x, fragments, start, end); g.size() > best.size() {
					best = g
				}
			}
		}
	}
	return best
}

// gutterWithin finds the columns in a band of fragments that do not cross x. The band may begin or
// end with a wide table or formula that has a gap there by chance: the order of drawing tells.
func gutterWithin(x float32, fragments []*line, start, end int) gutter {
	const maxTrimmed = 8
	start, end = trimBand(fragments, start, end, x)
	whole := gutterAt(x, fragments, start, end)
	if len(whole.left) == 0 || len(whole.right) == 0 {
		return gutter{}
	}
	var best gutter
	if turnsBetween(whole.left, whole.right) > 1 {
		cuts, bottom := []int{start}, fragments[start].Y1
		for i := start + 1; i < end; i++ {
			if fragments[i].Y0 > bottom+0.8*fragments[i].size {
				cuts = append(cuts, i)
			}
			bottom = max(bottom, fragments[i].Y1)
		}
		cuts = append(cuts, end)
		for _, from := range cuts[:min(len(cuts), maxTrimmed)] {
			for _, to := range cuts[max(len(cuts)-maxTrimmed, 0):] {
				if to-from <= best.size() {
					continue
				}
				g := gutterAt(x, fragments, from, to)
				if turnsBetween(g.left, g.right) == 1 && g.isEven() && areColumns(g.left, g.right) {
					best = g
				}
			}
		}
	}
	if 2*best.size() < whole.size() && areColumns(whole.left, whole.right) {
		return whole
	}
	return best
}

// isEven reports prose of about one width on both sides.
func (g gutter) isEven() bool {
	isAlike := func(left, right float32) bool { return left > 0.8*right && left < 1.25*right }
	return min(proseLines(g.left), proseLines(g.right)) >= 4 &&
		(isAlike(bounds(g.left).Width(), bounds(g.right).Width()) ||
			isAlike(measureOf(g.left), measureOf(g.right)) && flows(g.left) && flows(g.right))
}

// measureOf is the width of the longer fragments, on a side that may itself be several columns.
func measureOf(fragments []*line) float32 {
	widths := make([]float32, len(fragments))
	for i, l := range fragments {
		widths[i] = l.Width()
	}
	slices.Sort(widths)
	return widths[len(widths)*4/5]
}

// flows reports whether many fragments take up a sentence from the line before.
func flows(fragments []*line) bool {
	return 4*count(fragments, func(l *line) bool { return len(l.spans) > 0 && l.startsLower() }) > len(fragments)
}

// overhangs reports a long line that ends just within the gutter.
func overhangs(l *line, x float32) bool { return l.X1 < x && l.Width() > 15*l.size }

// trimBand drops from a band the lines that belong to a full-width paragraph above or below it.
func trimBand(fragments []*line, start, end int, x float32) (from, to int) {
	for start > 0 && start < end-1 {
		l, above, next := fragments[start], fragments[start-1], fragments[start+1]
		if above.table != nil || l.y-above.y > 0.3*l.size && (l.X0 >= x-0.5 || l.y-above.y > 1.4*l.size || next.Y0 < l.Y1) {
			break
		}
		start++
	}
	for end < len(fragments) && end > start && fragments[end].Y0-fragments[end-1].Y0 < 0.3*fragments[end].size {
		end--
	}
	return start, end
}

// areColumns tells two columns of text from those of a table, or from terms and their descriptions.
func areColumns(left, right []*line) bool {
	if len(left) < 2 || len(right) == 0 {
		return false
	}
	leftBox, rightBox := bounds(left), bounds(right)
	if min(leftBox.Y1, rightBox.Y1) <= max(leftBox.Y0, rightBox.Y0) {
		return false
	}
	leftProse, rightProse := proseLines(left), proseLines(right)
	leftRows, rightRows := len(rowsOf(left)), len(rowsOf(right))
	if runsBeside(left, right) || runsBeside(right, left) {
		return true
	}
	// Nearly all writers draw a column to its end before the next, and a table row by row.
	switch turns := turnsBetween(left, right); {
	case turns > 3 && 4*turns > min(leftRows, rightRows) || turns > 1 && min(leftRows, rightRows) < 4:
		return 10*leftProse >= 6*leftRows && 10*rightProse >= 6*rightRows && gutter{left: left, right: right}.isEven()
	case leftProse >= 3 && 2*leftProse >= leftRows && (rightRows >= 3 || leftRows >= 8), rightProse >= 3 && leftProse >= 2,
		turns == 1 && rightProse >= 6 && flows(right) && leftBox.Width() > 0.8*rightBox.Width():
		return true
	}
	// Short lines, as in an index. Those of a form are labels, whose answers were drawn last.
	return 2*count(left, endsInColon) < leftRows && min(leftRows, rightRows) >= 8 &&
		rightBox.X0-leftBox.X0 > 10*left[0].size &&
		(2*count(right, isFigure) < len(right) || rightProse >= 3 || leftProse >= 3)
}

// runsBeside reports a long column of prose whose lines take no account of those beside it, as a cell's would.
func runsBeside(prose, other []*line) bool {
	const leastRows = 12
	rows, otherRows := rowsOf(prose), rowsOf(other)
	if len(rows) < leastRows || len(otherRows) < leastRows/2 || 10*proseLines(prose) < 7*len(rows) || !flows(prose) {
		return false
	}
	level := count(otherRows, func(row []*line) bool {
		at := sort.Search(len(rows), func(i int) bool { return rows[i][0].y > row[0].y-0.5 })
		return at < len(rows) && rows[at][0].y < row[0].y+0.5
	})
	return 3*level < len(otherRows) && bounds(other).Width() > 0.8*bounds(prose).Width()
}

func isFigure(l *line) bool { return len(l.spans) > 0 && len(l.spans) < 5 && isNumeric(l.text()) }

// proseLines counts the fragments that are long, and fill most of the width of them all.
func proseLines(fragments []*line) int {
	width := bounds(fragments).Width()
	return count(fragments, func(l *line) bool {
		// The side may itself be two or three columns.
		return l.letters >= 20 && l.Width() > min(0.75*width, 12*l.size)
	})
}

// turnsBetween counts how often the order of drawing goes from one side to the other.
func turnsBetween(left, right []*line) (turns int) {
	var sides []int // twice the order, plus one on the right
	for _, l := range left {
		sides = append(sides, 2*l.order)
	}
	for _, l := range right {
		sides = append(sides, 2*l.order+1)
	}
	slices.Sort(sides)
	for i := 1; i < len(sides); i++ {
		if sides[i]%2 != sides[i-1]%2 {
			turns++
		}
	}
	return turns
}
