package content

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"forage/providers/internal/pdf/layout"
)

// stroke is a rule that shows on white.
type stroke struct {
	layout.Box
	thickness float32
	// covers is how many of the page's covers were painted before it.
	covers int
}

// strikes are horizontal strokes, from the top of the page down.
type strikes []stroke

// across gives the range of those that are at the height of the small letters on a baseline.
func (s strikes) across(baseline, size float32) (from, to int) {
	const lowest, highest, most = 0.15, 0.52, 200 // ems, and strokes
	from = sort.Search(len(s), func(i int) bool { return s[i].Y0 > baseline-highest*size })
	to = from
	for to < min(len(s), from+most) && s[to].Y0 < baseline-lowest*size {
		to++
	}
	return from, to
}

func (s strikes) cross(g *glyph) bool {
	from, to := s.across(float32(g.y), float32(g.size))
	middle := float32(g.x0+g.x1) / 2
	return slices.ContainsFunc(s[from:to], func(r stroke) bool { return r.X0 < middle && middle < r.X1 })
}

// takeStrikes takes out the rules that run through words. A chart's grid or a leader may do so too,
// but goes on past them, or is painted over.
func (page *Painted) takeStrikes(shapes *shapeCollector, view matrix) (struck strikes) {
	var level strikes
	for _, s := range shapes.strokes {
		s.Box = view.applyBox(s.Box)
		if s.Height() == 0 {
			level = append(level, s)
		}
	}
	if len(level) == 0 {
		return nil
	}
	slices.SortFunc(level, func(a, b stroke) int { return cmp.Compare(a.Y0, b.Y0) })
	startsInWord, endsInWord := make([]bool, len(level)), make([]bool, len(level))
	for i := range page.Spans {
		s := &page.Spans[i]
		from, to := level.across(s.Y, s.Size)
		for j := from; j < to; j++ {
			if level[j].runsThrough(s) {
				startsInWord[j] = startsInWord[j] || level[j].X0 > s.X0-s.Size
				endsInWord[j] = endsInWord[j] || level[j].X1 < s.X1+s.Size
			}
		}
	}
	taken := map[layout.Box]bool{}
	for i, rule := range level {
		if startsInWord[i] && endsInWord[i] && !rule.isCovered(shapes.covers, view) {
			struck, taken[rule.Box] = append(struck, rule), true
		}
	}
	if len(struck) > 0 {
		page.Rules = slices.DeleteFunc(page.Rules, func(rule layout.Box) bool { return taken[rule] })
	}
	return struck
}

func (rule stroke) runsThrough(s *layout.Span) bool {
	return min(rule.X1, s.X1)-max(rule.X0, s.X0) > min(0.35*s.Size, 0.8*(s.X1-s.X0)) && rule.thickness < 0.2*s.Size &&
		strings.ContainsFunc(s.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func (rule stroke) isCovered(covers []layout.Box, view matrix) bool {
	const reach = 200
	return slices.ContainsFunc(covers[rule.covers:min(rule.covers+reach, len(covers))], func(cover layout.Box) bool {
		cover = view.applyBox(cover)
		return cover.Y0 < rule.Y0 && cover.Y1 > rule.Y0 && cover.Intersection(rule.Box).Width() > rule.Width()/3
	})
}
