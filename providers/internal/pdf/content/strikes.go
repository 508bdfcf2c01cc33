package content

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"forage/providers/internal/pdf/layout"
)

// stroke is the middle of a line that may strike words out.
type stroke struct {
	layout.Box
	thickness float32
	// covers is how many of the page's covers were painted before it.
	covers  int
	isWhite bool
	// direction is that of the view which it was turned to.
	direction int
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
	return slices.ContainsFunc(s[from:to], func(r stroke) bool {
		return r.direction == g.direction && r.X0 < middle && middle < r.X1
	})
}

// takeStrikes takes out the rules that run through words. A chart's grid or a leader may do so too,
// but goes on far past its one label, or is painted over.
func (page *Painted) takeStrikes(shapes *shapeCollector, view matrix, direction int) (struck strikes) {
	var level strikes
	for _, s := range shapes.strokes {
		s.Box, s.direction = view.applyBox(s.Box), direction
		onColour := func(fill layout.Box) bool { return fill.Encloses(s.Box) }
		if s.Height() == 0 && (!s.isWhite || slices.ContainsFunc(page.Fills[:min(len(page.Fills), 200)], onColour)) {
			level = append(level, s)
		}
	}
	if len(level) == 0 {
		return nil
	}
	slices.SortFunc(level, func(a, b stroke) int { return cmp.Compare(a.Y0, b.Y0) })
	crossed := make([]crossing, len(level))
	for i := range page.Spans {
		s := &page.Spans[i]
		from, to := level.across(s.Y, s.Size)
		for j := from; j < to; j++ {
			crossed[j].add(level[j], s)
		}
	}
	taken := map[layout.Box]bool{}
	for i, rule := range level {
		if c := crossed[i]; c.isStrike(rule) && !rule.isCovered(c.text, shapes.covers, view) {
			struck, taken[rule.Box] = append(struck, rule), true
		}
	}
	if len(struck) > 0 {
		page.Rules = slices.DeleteFunc(page.Rules, func(rule layout.Box) bool { return taken[rule] })
	}
	return struck
}

// crossing is what a stroke runs through.
type crossing struct {
	// text bounds the spans, and ink is their width.
	text      layout.Box
	ink, size float32
	hasWord   bool
}

func (c *crossing) add(rule stroke, s *layout.Span) {
	if min(rule.X1, s.X1)-max(rule.X0, s.X0) < min(0.35*s.Size, 0.8*(s.X1-s.X0)) || rule.thickness > 0.2*s.Size {
		return
	}
	if c.size == 0 {
		c.text = s.Box()
	}
	c.text, c.ink, c.size = c.text.Union(s.Box()), c.ink+s.X1-s.X0, max(c.size, s.Size)
	c.hasWord = c.hasWord || strings.ContainsFunc(s.Text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	})
}

// isStrike reports a rule that ends with its text, or that runs through several cells of a row.
func (c crossing) isStrike(rule stroke) bool {
	return c.hasWord && (rule.X0 > c.text.X0-c.size && rule.X1 < c.text.X1+c.size ||
		c.text.Width() > 0.4*rule.Width() && c.text.Width() > 1.3*c.ink+2*c.size)
}

// strikeStacks strikes the characters of vertical writing that an upright stroke runs through.
func (c *wordCollector) strikeStacks(strokes []stroke) {
	const maxPairs = 5_000_000
	spans := c.spans[rightward]
	for i := range spans {
		if !isLoneIdeograph(spans[i]) || len(spans)*len(strokes) > maxPairs {
			continue
		}
		x, y := spans[i].Middle()
		if slices.ContainsFunc(strokes, func(s stroke) bool {
			line := c.views[rightward].applyBox(s.Box)
			return line.Width() == 0 && !s.isWhite && line.Grown(0.15*spans[i].Size).Contains(x, y)
		}) {
			spans[i].Style |= layout.Struck
		}
	}
}

func (rule stroke) isCovered(text layout.Box, covers []layout.Box, view matrix) bool {
	const reach = 200
	return slices.ContainsFunc(covers[rule.covers:min(rule.covers+reach, len(covers))], func(cover layout.Box) bool {
		cover = view.applyBox(cover)
		return cover.Y0 < rule.Y0 && cover.Y1 > rule.Y0 && cover.Intersection(text).Width() > text.Width()/3
	})
}
