package layout

import "slices"

// placeIcons marks the small pictures that stand as cells do, and so may be ticks or crosses: clear of the text,
// and between a table's rules, or after a label and in line with another.
func (s *sheet) placeIcons(n norms) {
	var marks []*line
	for _, icon := range s.Pictures {
		level, _ := partition(s.fragments, func(l *line) bool { return l.Y0 < icon.Y1 && l.Y1 > icon.Y0 })
		label := slices.IndexFunc(level, func(l *line) bool { return l.X1 < icon.X0 })
		crowded := slices.ContainsFunc(level, func(l *line) bool { return l.overlapX(icon) > -l.size })
		if crowded || !s.isInCell(icon) && (label < 0 || !s.isInSeries(icon)) {
			continue
		}
		mark, order := Span{Text: s.mark("picture"), X0: icon.X0, X1: icon.X1, Y: icon.MiddleY(), Size: n.size}, 0
		if label >= 0 {
			mark.Y, mark.Size, order = level[label].y, level[label].size, level[label].order
		}
		marks = append(marks, newLine([]Span{mark}, order))
	}
	s.fragments = append(s.fragments, marks...)
}

// isInCell reports upright rules on both sides of a box, and more than a frame has.
func (s *sheet) isInCell(box Box) bool {
	beside, _ := partition(s.Rules, func(r Box) bool { return r.Y0 < box.Y0 && r.Y1 > box.Y1 })
	left := count(beside, func(r Box) bool { return r.X0 < box.X0 })
	return len(beside) > 2 && left > 0 && left < len(beside)
}

// isInSeries reports another icon of its size in the same row or column. One on a rule is a frame's corner.
func (s *sheet) isInSeries(icon Box) bool {
	return !slices.ContainsFunc(s.Rules, icon.Grown(0.5).Touches) && slices.ContainsFunc(s.Pictures, func(other Box) bool {
		return other != icon && abs(other.Height()-icon.Height()) < 0.3*icon.Height() &&
			(abs(other.MiddleX()-icon.MiddleX()) < 2 || abs(other.MiddleY()-icon.MiddleY()) < 2)
	})
}
