package content

import (
	"math"

	"forage/providers/internal/pdf/layout"
)

// maxRuleWidth is the thickness up to which a filled rectangle is a line.
const maxRuleWidth = 3.5

// shapeCollector sorts painted paths into rules and drawings, in the page's coordinates.
type shapeCollector struct {
	rules, drawings []layout.Box
	// path is the one being built.
	path []segment
	// start is where its last subpath began, and at is the current point.
	start, at point
	opening   bool
}

type segment struct {
	box layout.Box
	// straight segments are horizontal or vertical. The first of a subpath opens it.
	straight, opens bool
}

func (c *shapeCollector) do(operator []byte, n [6]float64, s *state) {
	switch string(operator) {
	case "m":
		c.moveTo(s.ctm.apply(n[0], n[1]))
	case "l":
		c.lineTo(s.ctm.apply(n[0], n[1]), false)
	case "c":
		c.lineTo(s.ctm.apply(n[4], n[5]), true)
	case "v", "y":
		c.lineTo(s.ctm.apply(n[2], n[3]), true)
	case "h":
		c.lineTo(c.start, false)
	case "re":
		c.moveTo(s.ctm.apply(n[0], n[1]))
		for _, corner := range [...]point{{n[2], 0}, {n[2], n[3]}, {0, n[3]}, {0, 0}} {
			c.lineTo(s.ctm.apply(n[0]+corner.x, n[1]+corner.y), false)
		}
	default:
		paint := operator[0]
		if paint == 's' || paint == 'b' {
			c.lineTo(c.start, false)
		}
		if paint != 'n' && paint != 'f' && paint != 'F' {
			c.stroke()
		}
		if paint != 'n' && paint != 's' && paint != 'S' && !s.whiteFill {
			c.fill()
		}
		c.path = c.path[:0]
	}
}

func (c *shapeCollector) moveTo(to point) { c.start, c.at, c.opening = to, to, true }

func (c *shapeCollector) lineTo(to point, curved bool) {
	if to != c.at && len(c.path) < maxShapes {
		straight := !curved && min(math.Abs(to.x-c.at.x), math.Abs(to.y-c.at.y)) < 0.8
		c.path = append(c.path, segment{box: boxOf(c.at, to), straight: straight, opens: c.opening})
		c.at, c.opening = to, false
	}
}

func (c *shapeCollector) stroke() {
	for _, s := range c.path {
		if s.straight {
			c.addRule(s.box)
		} else {
			add(&c.drawings, s.box)
		}
	}
}

func (c *shapeCollector) fill() {
	for start, end := 0, 0; start < len(c.path); start = end {
		box, straight := c.path[start].box, c.path[start].straight
		for end++; end < len(c.path) && !c.path[end].opens; end++ {
			box, straight = box.Union(c.path[end].box), straight && c.path[end].straight
		}
		width, height := box.X1-box.X0, box.Y1-box.Y0
		switch {
		case min(width, height) <= maxRuleWidth &&
			(straight && max(width, height) > 1.5*min(width, height) || max(width, height) > 2*maxRuleWidth):
			c.addRule(box)
		case !straight || max(width, height) <= 2*maxRuleWidth: // a larger rectangle is only a background
			add(&c.drawings, box)
		}
	}
}

// addRule keeps the line along the middle of a thin box.
func (c *shapeCollector) addRule(b layout.Box) {
	if b.X1-b.X0 > b.Y1-b.Y0 {
		b.Y0, b.Y1 = (b.Y0+b.Y1)/2, (b.Y0+b.Y1)/2
	} else {
		b.X0, b.X1 = (b.X0+b.X1)/2, (b.X0+b.X1)/2
	}
	add(&c.rules, b)
}

func add(boxes *[]layout.Box, b layout.Box) {
	// The comparison also drops what is not a number.
	if len(*boxes) < maxShapes && b.X1-b.X0+b.Y1-b.Y0 < 1e5 {
		*boxes = append(*boxes, b)
	}
}
