package content

import (
	"math"
	"slices"
	"strings"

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
	// grounds bound what is not white. groundsLost says that there were too many to keep.
	grounds     []layout.Box
	groundsLost bool
	// paths counts those that were painted.
	paths int
	small smallShapes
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

// do runs an operator. For one that fills an opaque rectangle, it returns that.
func (c *shapeCollector) do(operator []byte, n [6]float64, s *state) (cover layout.Box) {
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
		isStroked, isFilled := strings.IndexByte("sSbB", paint) >= 0, strings.IndexByte("fFbB", paint) >= 0
		if isFilled && c.isRectangle() && s.isOpaque() && !s.roughClip {
			cover = c.bounds().Intersection(s.clip)
		}
		if isStroked || isFilled {
			c.paint(isStroked, isFilled, s)
		}
		c.path = c.path[:0]
	}
	return cover
}

func (c *shapeCollector) isRectangle() bool {
	if len(c.path) != 4 && len(c.path) != 3 {
		return false
	}
	return !slices.ContainsFunc(c.path[1:], func(s segment) bool { return !s.straight || s.opens }) && c.path[0].straight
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

func (c *shapeCollector) paint(isStroked, isFilled bool, s *state) {
	c.paths++
	thickness := float32(s.lineWidth * math.Hypot(s.ctm[2], s.ctm[3]))
	shape := smallShape{
		stroked: isStroked && s.stroke.lightness < white, filled: isFilled, faint: s.faint, lightness: 1, path: c.paths,
	}
	if isFilled {
		shape.lightness, shape.hasHue = s.fill.lightness, s.fill.hasHue
	}
	if shape.lightness < white || shape.stroked && thickness > 1.5 {
		c.addGround(c.bounds().Grown(thickness))
	}
	for start, end := 0, 0; start < len(c.path); start = end {
		box, straight := c.path[start].box, c.path[start].straight
		for end++; end < len(c.path) && !c.path[end].opens; end++ {
			box, straight = box.Union(c.path[end].box), straight && c.path[end].straight
		}
		short, long := min(box.Width(), box.Height()), max(box.Width(), box.Height())
		if isFilled && short > maxRuleWidth {
			add(&c.covers, box)
		}
		if shape.lightness < white {
			c.fill(box, straight)
		}
		if isStroked {
			c.stroke(c.path[start:end])
		}
		// A strike is a line by itself, which may slope, and not the side of a frame.
		isLine := short <= maxRuleWidth && straight || end-start == 1 && !c.path[start].curved && short < maxBoxSide
		if isLine && len(c.strokes) < maxShapes {
			line := stroke{Box: middleLine(box), covers: len(c.covers), isWhite: !shape.stroked && shape.lightness >= white}
			line.thickness = short
			if isStroked {
				line.thickness = thickness
			}
			c.strokes = append(c.strokes, line)
		}
		if short > 1.5 && long < maxBoxSide && len(c.small) <= maxSmallShapes {
			shape.Box, shape.outline = box, outlineOf(c.path[start:end], box)
			c.small = append(c.small, shape)
		}
	}
}

func (c *shapeCollector) stroke(path []segment) {
	for _, part := range path {
		if part.straight {
			add(&c.rules, middleLine(part.box))
		} else {
			add(&c.drawings, part.box)
		}
	}
}

func (c *shapeCollector) fill(box layout.Box, straight bool) {
	short, long := min(box.Width(), box.Height()), max(box.Width(), box.Height())
	switch {
	case short <= maxRuleWidth && (straight && long > 1.5*short || long > 2*maxRuleWidth):
		add(&c.rules, middleLine(box))
	case !straight || long <= 2*maxRuleWidth:
		add(&c.drawings, box)
	default:
		add(&c.fills, box)
	}
}

// middleLine is the line along the middle of a thin box.
func middleLine(b layout.Box) layout.Box {
	if b.Width() > b.Height() {
		b.Y0, b.Y1 = b.MiddleY(), b.MiddleY()
	} else {
		b.X0, b.X1 = b.MiddleX(), b.MiddleX()
	}
	return b
}

func add(boxes *[]layout.Box, b layout.Box) {
	// The comparison also drops what is not a number.
	if len(*boxes) < maxShapes && b.X1-b.X0+b.Y1-b.Y0 < 1e5 {
		*boxes = append(*boxes, b)
	}
}
