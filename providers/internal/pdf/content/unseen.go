package content

import (
	"slices"

	"forage/providers/internal/pdf/layout"
)

// paintOver moves the words under an opaque rectangle to those that are not seen: they were whited out or blacked out.
func (p *painter) paintOver(cover layout.Box) {
	p.words.flush()
	spans := p.words.spans[rightward]
	// Past this the rectangles are those of a map or a plot.
	const maxComparisons = 20_000_000
	p.compared += len(spans)
	if p.compared > maxComparisons {
		return
	}
	cover = p.words.views[rightward].applyBox(cover)
	p.words.spans[rightward] = slices.DeleteFunc(spans, func(s layout.Span) bool {
		_, y := s.Middle()
		isUnder := s.X0 > cover.X0-1 && s.X1 < cover.X1+1 && y-0.3*s.Size > cover.Y0 && y+0.3*s.Size < cover.Y1
		if isUnder {
			p.unseen.spans[rightward] = append(p.unseen.spans[rightward], s)
		}
		return isUnder
	})
}

// isUnseen reports text that starts at a point and is clipped away, or is white with nothing behind it.
// Text that only runs out of its cell is kept whole.
func (p *painter) isUnseen(g *glyph, x float64) bool {
	view := p.words.views[g.direction]
	start := layout.Box{X0: float32(x), Y0: float32(g.y), X1: float32(x), Y1: float32(g.y)}
	seen := view.applyBox(p.clip).Grown(float32(g.size))
	if start.Y0 < seen.Y0 || start.Y0 > seen.Y1 || start.X0 > seen.X1 {
		return true
	}
	if p.mode != filled || p.fill.lightness < white || p.shapes.groundsLost {
		return false
	}
	// It may start with spaces, or be set on another glyph, as a number is on a disc.
	const reach, recent = 30, 8
	start.X1 += float32(reach * g.size)
	start = start.Grown(float32(g.size))
	p.words.flush()
	before := p.words.spans[g.direction]
	onGlyph := slices.ContainsFunc(before[max(len(before)-recent, 0):], func(s layout.Span) bool {
		return isOneOf(s.Text, "●⬤■◼◆▲★") && s.Box().Contains(float32(x+0.2*g.size), float32(g.y-0.3*g.size))
	})
	return !onGlyph && !slices.ContainsFunc(p.shapes.grounds, view.inverse().applyBox(start).Touches)
}

// addGround keeps the bounds of anything that white text would show on.
func (c *shapeCollector) addGround(box layout.Box) {
	const maxGrounds = 200
	if len(c.grounds) < maxGrounds {
		c.grounds = append(c.grounds, box)
	} else {
		c.groundsLost = true
	}
}
