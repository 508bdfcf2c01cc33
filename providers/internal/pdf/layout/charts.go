package layout

import (
	"cmp"
	"slices"
)

// barCharts finds rectangles of one thickness and of several lengths, that start from one line.
// Those that mostly hold text are shaded cells.
func (s *sheet) barCharts() (charts []cluster) {
	const maxBars = 100
	holdsWords := func(bar Box) bool {
		return slices.ContainsFunc(s.fragments, func(l *line) bool {
			return bar.Touches(l.Grown(-2)) && !isFigure(l)
		})
	}
	for _, upright := range []bool{true, false} {
		groups := map[[2]float32][]Box{}
		for _, bar := range s.Fills {
			key := [2]float32{roundTo(bar.Y1, 1), roundTo(bar.Width(), 2)}
			if !upright {
				key = [2]float32{roundTo(bar.X0, 1), roundTo(bar.Height(), 2)}
			}
			groups[key] = append(groups[key], bar)
		}
		for _, bars := range groups {
			lengths := map[float32]bool{}
			for _, bar := range bars {
				lengths[roundTo(bar.Width()+bar.Height(), 3)] = true
			}
			if len(lengths) >= 3 && len(bars) < maxBars && 2*count(bars, holdsWords) < len(bars) {
				charts = append(charts, cluster{union(bars), 2 * len(bars)})
			}
		}
	}
	slices.SortFunc(charts, func(a, b cluster) int {
		return cmp.Or(b.shapes-a.shapes, cmp.Compare(a.Y0, b.Y0), cmp.Compare(a.X0, b.X0), cmp.Compare(a.X1, b.X1))
	})
	return charts[:min(len(charts), 20)]
}

// withAxes extends a drawing to the rules that it touches, and then to the frame around those.
func (s *sheet) withAxes(box Box, n norms) Box {
	longest := 2.5 * max(box.Width(), box.Height())
	for range 2 {
		reach := box.Grown(ruleSlack)
		for _, r := range s.Rules {
			if reach.Touches(r) && r.Width()+r.Height() < longest {
				box = box.Union(r)
			}
		}
	}
	const far = 1e6
	frame := Box{-far, -far, far, far}
	for _, r := range s.Rules {
		across, along := r.X0 <= box.X0-3 && r.X1 >= box.X1+3, r.Y0 <= box.Y0-3 && r.Y1 >= box.Y1+3
		switch {
		case across && r.Y0 < box.Y0:
			frame.Y0 = max(frame.Y0, r.Y0)
		case across && r.Y0 > box.Y1:
			frame.Y1 = min(frame.Y1, r.Y0)
		case along && r.X0 < box.X0:
			frame.X0 = max(frame.X0, r.X0)
		case along && r.X0 > box.X1:
			frame.X1 = min(frame.X1, r.X0)
		}
	}
	if frame.Width()*frame.Height() < 5*box.Width()*box.Height() && !s.isBehindText(frame, n) {
		return frame
	}
	return box
}
