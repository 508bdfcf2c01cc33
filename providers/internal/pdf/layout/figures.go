package layout

import (
	"cmp"
	"slices"
	"strings"
)

// cluster is shapes that are close together.
type cluster struct {
	Box
	shapes int
}

// clusters joins the boxes that come within a distance of each other.
func clusters(boxes []Box, distance float32) (all []cluster) {
	const maxClusters = 300
	for _, box := range boxes {
		joined, reach := cluster{box, 1}, box.Grown(distance)
		crowded := len(all) == maxClusters
		all = slices.DeleteFunc(all, func(c cluster) bool {
			if !crowded && !reach.Touches(c.Box) {
				return false
			}
			joined = cluster{joined.Union(c.Box), joined.shapes + c.shapes}
			return true
		})
		all = append(all, joined)
	}
	return all
}

// takeFigures gives a line for each picture, chart or diagram: its mark, and then the labels of one that
// is drawn. Those, and its rules, are taken off the page, where they would pass for a table or headings.
func (s *sheet) takeFigures(n norms) (figures []*line) {
	const leastShapes, leastSide, leastArea = 6, 28, 1500
	isLarge := func(b Box) bool { return min(b.Width(), b.Height()) >= leastSide && b.Width()*b.Height() >= leastArea }
	isNew := func(b Box) bool {
		return !slices.ContainsFunc(figures, func(l *line) bool { return l.Contains(b.MiddleX(), b.MiddleY()) })
	}
	add := func(box Box, labels []string) {
		l := textLine(strings.TrimSpace(s.mark("figure") + " " + strings.Join(labels, " · ")))
		l.Box, figures = box, append(figures, l)
	}
	s.dropCorners()
	drawn := clusters(s.Drawings, 12)
	slices.SortStableFunc(drawn, func(a, b cluster) int { return b.shapes - a.shapes })
	for _, c := range append(s.barCharts(), drawn...) {
		if c.shapes < leastShapes || c.Width()+c.Height() < 3*leastSide || !isNew(c.Box) {
			continue
		}
		box := s.withAxes(c.Box, n)
		switch {
		case !isLarge(box) || s.isBehindText(box, n):
		case s.holdsTable(box, n): // with bars or shading in its cells
			add(box, nil)
		default:
			add(box, s.takeLabels(box, n))
			s.Rules = slices.DeleteFunc(s.Rules, box.Grown(ruleSlack).Encloses)
		}
	}
	var icons []Box
	for _, c := range clusters(s.Pictures, 1) {
		switch {
		case !isNew(c.Box) || s.isBehindText(c.Box, n) && s.inkIn(c.Box) > 0.05: // a background, or a scan that OCR has read
		case isLarge(c.Box):
			add(c.Box, nil)
		case min(c.Width(), c.Height()) > 5:
			icons = append(icons, c.Box)
		}
	}
	for _, c := range clusters(s.Drawings, 1) {
		if min(c.Width(), c.Height()) > 5 && max(c.Width(), c.Height()) < leastSide && isNew(c.Box) && s.inkIn(c.Box) == 0 {
			icons = append(icons, c.Box)
		}
	}
	s.Pictures = icons
	return figures
}

// dropCorners removes the curves that only round the corners of a frame.
func (s *sheet) dropCorners() {
	const maxPairs, maxRadius = 5_000_000, 40
	if len(s.Drawings)*len(s.Rules) > maxPairs {
		return
	}
	s.Drawings = slices.DeleteFunc(s.Drawings, func(d Box) bool {
		endsAt := func(horizontal bool) bool {
			return slices.ContainsFunc(s.Rules, func(r Box) bool {
				shared := r.Intersection(d.Grown(1))
				return isHorizontal(r) == horizontal && r.Touches(d.Grown(1)) && shared.Width()+shared.Height() < ruleSlack
			})
		}
		return max(d.Width(), d.Height()) < maxRadius && endsAt(true) && endsAt(false)
	})
}

// holdsTable reports several rows in the size of the text, each with words and more that lines up with the row above.
func (s *sheet) holdsTable(box Box, n norms) bool {
	box.X0, box.Y0, box.Y1 = box.X0-10*n.size, box.Y0-2*n.size, box.Y1+n.size // its labels and head may be outside
	inside, _ := partition(s.fragments, func(l *line) bool {
		return box.Contains(l.MiddleX(), l.MiddleY()) && l.size > 0.85*n.size
	})
	rows, _ := partition(rowsOf(inside), func(row []*line) bool { return len(row) > 1 && !isFigure(row[0]) })
	aligned := 0
	for i := 1; i < len(rows); i++ {
		if rows[i-1][1].misalignment(rows[i][1].Box) < 1 {
			aligned++
		}
	}
	return aligned >= 2 && 2*aligned >= len(rows)
}

// isBehindText reports a background, a watermark or a frame, by the sentences or the crowd of words on it.
func (s *sheet) isBehindText(box Box, n norms) bool {
	sentences := count(s.fragments, func(l *line) bool {
		return box.Contains(l.MiddleX(), l.MiddleY()) && l.letters > 45 && l.size > 0.9*n.size
	})
	return sentences > 2 || s.inkIn(box) > 0.2
}

// inkIn is the share of a box that lines of text cover.
func (s *sheet) inkIn(box Box) (share float32) {
	for _, l := range s.fragments {
		if box.Contains(l.MiddleX(), l.MiddleY()) {
			share += l.Width() * l.size / (box.Width() * box.Height())
		}
	}
	return share
}

// takeLabels takes the text in a figure, and the numbers and small print along its edges.
func (s *sheet) takeLabels(box Box, n norms) (labels []string) {
	reach := box.Grown(2.2 * n.size)
	s.fragments = slices.DeleteFunc(s.fragments, func(l *line) bool {
		inside := box.Contains(l.MiddleX(), l.MiddleY())
		beside := reach.Encloses(l.Box) && l.size < 0.9*n.size && l.letters < 25
		isLabel := (inside || beside) && l.size < 1.3*n.size && !isCaption(l)
		// A plot's markers look like the boxes and ticks of a form.
		words, _ := partition(l.spans, func(s Span) bool { return !s.isBox() && s.Text != "✓" && s.Text != "✗" })
		if isLabel && len(words) > 0 {
			labels = append(labels, oneLine(words))
		}
		return isLabel
	})
	s.Sideways = slices.DeleteFunc(s.Sideways, func(span Span) bool {
		isLabel := reach.Contains(span.X0, span.Y) && span.Size < 1.3*n.size
		if isLabel {
			labels = append(labels, span.Text)
		}
		return isLabel
	})
	return labels
}

// withFigures puts each figure before the first block that is under it, or else last.
func withFigures(blocks []*block, figures []*line) []*block {
	slices.SortStableFunc(figures, func(a, b *line) int { return cmp.Compare(a.Y0, b.Y0) })
	for _, figure := range figures {
		at := slices.IndexFunc(blocks, func(b *block) bool {
			return !b.aside && b.first().Y0 > figure.MiddleY() && figure.overlapX(Box{X0: b.column.left, X1: b.column.right}) > 0
		})
		if at < 0 {
			at = len(blocks)
		}
		blocks = slices.Insert(blocks, at, &block{aside: true, lines: []*line{figure}})
	}
	return blocks
}

// dropRepeatedPictures leaves a logo on the first page that has it: a picture in the same place in the margin.
func dropRepeatedPictures(sheets []*sheet) {
	seen := map[Box]int{}
	for _, s := range sheets {
		s.Pictures = slices.DeleteFunc(s.Pictures, func(picture Box) bool {
			first, repeated := seen[picture]
			if !repeated {
				seen[picture] = s.Number
			}
			return repeated && first < s.Number && (picture.Y1 < marginShare*s.Height || picture.Y0 > (1-marginShare)*s.Height)
		})
	}
}
