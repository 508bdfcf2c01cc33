package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"forage/providers/internal/extract/selection"
)

const (
	bins = 32
	// Each tree sees this many rows, drawn by the size of their errors, and this share of the features.
	rowsPerTree  = 48000
	featureShare = 0.35
	// These are in the unit of the weights, in which a page counts about 1.
	ridge, lightestLeaf = 1.5, 0.1
)

// table holds rows of features, each reduced to the number of its bin.
type table struct {
	width int
	// edges are the upper bounds of each feature's bins, but for the last.
	edges                   [][]float32
	cells                   []uint8
	target, weight, logOdds []float32
	site                    []uint32
}

// bin fills the table's cells, with edges at the quantiles of values.
func (t *table) bin(values []float32) {
	rows := len(t.target)
	t.edges, t.cells = make([][]float32, t.width), make([]uint8, len(values))
	for feature := range t.width {
		var column []float32
		for row := 0; row < rows; row += rows/8000 + 1 {
			column = append(column, values[row*t.width+feature])
		}
		slices.Sort(column)
		// A value that most rows share, such as "absent", must not use up the bins.
		run := 0
		column = slices.DeleteFunc(slices.Clone(column), func(value float32) bool {
			first, _ := slices.BinarySearch(column, value)
			run++
			return run-first > len(column)/bins+1
		})
		for i := range bins - 1 {
			t.edges[feature] = append(t.edges[feature], column[i*len(column)/(bins-1)])
		}
		t.edges[feature] = slices.Compact(t.edges[feature])
	}
	for row := range rows {
		for feature, edges := range t.edges {
			value, bin := values[row*t.width+feature], 0
			for bin < len(edges) && value > edges[bin] {
				bin++
			}
			t.cells[row*t.width+feature] = uint8(bin)
		}
	}
}

// sums are the first and second derivatives of the loss.
type sums struct{ gradient, hessian float32 }

func (s sums) plus(o sums) sums  { return sums{s.gradient + o.gradient, s.hessian + o.hessian} }
func (s sums) minus(o sums) sums { return sums{s.gradient - o.gradient, s.hessian - o.hessian} }
func (s sums) gain() float32     { return s.gradient * s.gradient / (s.hessian + ridge) }

type drawnRow struct {
	cells []uint8
	sums
}

// boost fits trees to the cross-entropy that the table's log-odds leave, on the sites that it may use.
func (t table) boost(trees int, rate float32, mayUse func(site uint32) bool, random *rand.Rand) selection.Forest {
	t.weight, t.logOdds = slices.Clone(t.weight), slices.Clone(t.logOdds)
	for row, site := range t.site {
		if !mayUse(site) {
			t.weight[row] = 0
		}
	}
	forest := make(selection.Forest, trees)
	for i := range forest {
		g := grower{table: &t, tree: &forest[i], rate: rate}
		for feature := range t.width {
			if random.Float32() < featureShare {
				g.features = append(g.features, feature)
			}
		}
		rows := t.draw(random)
		g.grow(1, rows, g.histogram(rows))
		for row := range t.logOdds {
			cells, node := t.cells[row*t.width:], 1
			for range selection.Depth {
				// The sign bit chooses the child, without a branch.
				node = 2*node + int(uint(int(g.lastLeftBin[node])-int(cells[g.tree.Feature[node]]))>>63)
			}
			t.logOdds[row] += g.tree.Leaf[node-len(g.tree.Leaf)]
		}
	}
	return forest
}

// draw picks rows with a chance in proportion to their effect, and scales them to stand for the rest.
func (t *table) draw(random *rand.Rand) (rows []drawnRow) {
	all, total := make([]sums, len(t.target)), float32(0)
	effect := func(s sums) float32 { return max(s.gradient, -s.gradient) + s.hessian/2 }
	for row := range all {
		chance := selection.Chance(t.logOdds[row])
		all[row] = sums{(chance - t.target[row]) * t.weight[row], chance * (1 - chance) * t.weight[row]}
		total += effect(all[row])
	}
	for row, s := range all {
		if chance := min(1, effect(s)*rowsPerTree/total); random.Float32() < chance {
			rows = append(rows, drawnRow{t.cells[row*t.width:][:t.width], sums{s.gradient / chance, s.hessian / chance}})
		}
	}
	return rows
}

// grower grows one tree.
type grower struct {
	*table
	tree        *selection.Tree
	rate        float32
	features    []int
	lastLeftBin [1 << selection.Depth]uint8
}

type histogram [][bins]sums

func (g *grower) histogram(rows []drawnRow) histogram {
	h := make(histogram, len(g.features))
	for _, row := range rows {
		for i, feature := range g.features {
			bin := &h[i][row.cells[feature]%bins]
			*bin = bin.plus(row.sums)
		}
	}
	return h
}

func (g *grower) grow(node int, rows []drawnRow, h histogram) {
	var total sums
	for _, row := range rows {
		total = total.plus(row.sums)
	}
	if leaves := len(g.tree.Leaf); node >= leaves {
		g.tree.Leaf[node-leaves] = -g.rate * total.gradient / (total.hessian + ridge)
		return
	}
	g.chooseSplit(node, total, h)
	left := 0
	for i, row := range rows {
		if row.cells[g.tree.Feature[node]] <= g.lastLeftBin[node] {
			rows[i], rows[left] = rows[left], row
			left++
		}
	}
	// Only the smaller side is counted: the other is what remains.
	sides, histograms, smaller := [2][]drawnRow{rows[:left], rows[left:]}, [2]histogram{h, h}, 0
	if left > len(rows)/2 {
		smaller = 1
	}
	if 2*node < len(g.tree.Leaf) {
		histograms[smaller] = g.histogram(sides[smaller])
		for i := range h {
			for bin := range bins {
				h[i][bin] = h[i][bin].minus(histograms[smaller][i][bin])
			}
		}
	}
	g.grow(2*node, sides[0], histograms[0])
	g.grow(2*node+1, sides[1], histograms[1])
}

// chooseSplit sends every row left if no question gains anything.
func (g *grower) chooseSplit(node int, total sums, h histogram) {
	g.tree.Threshold[node], g.lastLeftBin[node] = math.MaxFloat32, bins
	best := total.gain()
	for i, feature := range g.features {
		var left sums
		for bin, edge := range g.edges[feature] {
			left = left.plus(h[i][bin])
			right := total.minus(left)
			if gain := left.gain() + right.gain(); gain > best && left.hessian >= lightestLeaf && right.hessian >= lightestLeaf {
				best, g.tree.Feature[node], g.tree.Threshold[node], g.lastLeftBin[node] = gain, uint8(feature), edge, uint8(bin)
			}
		}
	}
}
