package content

import (
	"math"

	"forage/providers/internal/pdf/layout"
)

// maxRuleWidth is the thickness up to which a filled rectangle is a line.
const maxRuleWidth = 3.5

// shapeCollector sorts painted paths into rules, drawings and fills, in the page's coordinates.
type shapeCollector struct {
	rules, drawings, fills []layout.Box
	// strokes are the rules that may strike words out, and covers the rectangles that may hide them again.
	strokes []stroke
	covers  []layout.Box
	small   []smallShape
	// path is the one being built.
	path []segment
	// start is where its last subpath began, and at is the current point.
	start, at point
	opening   bool
}

type segment struct {
	box layout.Box
	// straight segments are horizontal or vertical. The first of a subpath opens it.
	straight, curved, opens bool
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
		if paint != 'n' {
			c.paint(paint != 'f' && paint != 'F', paint != 's' && paint != 'S', s)
		}
		c.path = c.path[:0]
	}
}

// bounds is that of the path being built, or empty if it is not all known.
func (c *shapeCollector) bounds() (box layout.Box) {
	if len(c.path) == 0 || len(c.path) == maxShapes {
		return box
	}
	box = c.path[0].box
	for _, s := range c.path {
		box = box.Union(s.box)
		if s.curved { // it may bulge past its ends
			box = box.Union(s.box.Grown(max(s.box.Width(), s.box.Height()) / 2))
		}
	}
	return box
}

func (c *shapeCollector) moveTo(to point) { c.start, c.at, c.opening = to, to, true }

func (c *shapeCollector) lineTo(to point, curved bool) {
	if to != c.at && len(c.path) < maxShapes {
		straight := !curved && min(math.Abs(to.x-c.at.x), math.Abs(to.y-c.at.y)) < 0.8
		c.path = append(c.path, segment{box: boxOf(c.at, to), straight: straight, curved: curved, opens: c.opening})
		c.at, c.opening = to, false
	}
}

// The lightness of a colour that does not show on white, and of one that only tints it.
const white, pale = 0.99, 0.8

func (c *shapeCollector) paint(stroked, filled bool, s *state) {
	for start, end := 0, 0; start < len(c.path); start = end {
		box, straight := c.path[start].box, c.path[start].straight
		for end++; end < len(c.path) && !c.path[end].opens; end++ {
			box, straight = box.Union(c.path[end].box), straight && c.path[end].straight
		}
		if filled && min(box.Width(), box.Height()) > maxRuleWidth {
			add(&c.covers, box)
		}
		if filled && s.fillLightness < white {
			c.fill(box, straight)
		}
		if stroked {
			c.stroke(c.path[start:end], s)
		}
		if min(box.Width(), box.Height()) > 1.5 && max(box.Width(), box.Height()) < maxBoxSide &&
			len(c.small) <= maxSmallShapes {
			c.small = append(c.small, smallShape{
				Box: box, outline: outlineOf(c.path[start:end], box), stroked: stroked, solid: filled && s.fillLightness < pale,
			})
		}
	}
}

func (c *shapeCollector) stroke(path []segment, s *state) {
	thickness := float32(s.lineWidth * math.Hypot(s.ctm[2], s.ctm[3]))
	isOutline := len(path) > 2 // whose sides are no strikes
	for _, part := range path {
		if part.straight {
			c.addRule(part.box, thickness, s.strokeLightness < white && !isOutline)
		} else {
			add(&c.drawings, part.box)
		}
	}
}

func (c *shapeCollector) fill(box layout.Box, straight bool) {
	short, long := min(box.Width(), box.Height()), max(box.Width(), box.Height())
	switch {
	case short <= maxRuleWidth && (straight && long > 1.5*short || long > 2*maxRuleWidth):
		c.addRule(box, short, true)
	case !straight || long <= 2*maxRuleWidth:
		add(&c.drawings, box)
	default:
		add(&c.fills, box)
	}
}

// addRule keeps the line along the middle of a thin box.
func (c *shapeCollector) addRule(b layout.Box, thickness float32, mayStrike bool) {
	if b.Width() > b.Height() {
		b.Y0, b.Y1 = b.MiddleY(), b.MiddleY()
	} else {
		b.X0, b.X1 = b.MiddleX(), b.MiddleX()
	}
	add(&c.rules, b)
	if mayStrike && len(c.strokes) < maxShapes {
		c.strokes = append(c.strokes, stroke{b, thickness, len(c.covers)})
	}
}

func add(boxes *[]layout.Box, b layout.Box) {
	// The comparison also drops what is not a number.
	if len(*boxes) < maxShapes && b.X1-b.X0+b.Y1-b.Y0 < 1e5 {
		*boxes = append(*boxes, b)
	}
}
