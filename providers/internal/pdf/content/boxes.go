package content

import (
	"slices"

	"forage/providers/internal/pdf/layout"
)

// The sides of a box to be ticked, in points. Hollow bullets are smaller.
const minBoxSide, maxBoxSide = 5.5, 24

// maxSmallShapes is more than a form has. A page with more is a plot or a map.
const maxSmallShapes = 1000

type outline uint8

const (
	square outline = iota
	round
	// tick is a stroke or a shape with slanted sides: a tick, or one line of a cross.
	tick
	other
)

// smallShape is a subpath that may be a box, or what is put in one.
type smallShape struct {
	layout.Box
	outline outline
	// solid says that it is filled with a colour that shows on white.
	stroked, solid bool
}

func outlineOf(path []segment, box layout.Box) outline {
	var straight, slanted, curved float32
	for _, s := range path {
		length := max(s.box.Width(), s.box.Height())
		switch {
		case s.straight:
			straight += length
		case s.curved:
			curved += length
		default:
			slanted += length
		}
	}
	side := max(box.Width(), box.Height())
	even := min(box.Width(), box.Height()) > 0.8*side
	switch {
	case even && straight > 2.2*side && straight+curved+slanted < 4.4*side && slanted < 0.5*side:
		return square
	case even && straight+slanted < 0.2*side && curved > 1.9*side && curved < 3*side:
		return round
	case slanted > straight || curved > straight:
		return tick
	}
	return other
}

// drawnBoxes is the small shapes of a page, as they are seen.
type drawnBoxes []smallShape

func (c *shapeCollector) boxes(view matrix) drawnBoxes {
	if len(c.small) > maxSmallShapes {
		return nil
	}
	for i := range c.small {
		c.small[i].Box = view.applyBox(c.small[i].Box)
	}
	return c.small
}

// inkIn reports a tick, a cross or a dot in a box.
func (shapes drawnBoxes) inkIn(box layout.Box) bool {
	return slices.ContainsFunc(shapes, func(s smallShape) bool {
		share := max(s.Width(), s.Height()) / box.Height()
		return box.Contains(s.MiddleX(), s.MiddleY()) && share > 0.25 &&
			(s.outline == tick || s.solid && s.outline != other && share < 0.72)
	})
}

// isBox tells a box from a swatch of colour, an icon, and a cell in a row of cells.
func (shapes drawnBoxes) isBox(box smallShape) bool {
	if box.outline > round || box.Width() < minBoxSide || !box.stroked && !box.solid {
		return false
	}
	const maxParts = 6 // more make a picture
	hollow, ticks, parts := !box.solid, 0, 0
	for _, s := range shapes {
		inside := box.Contains(s.MiddleX(), s.MiddleY())
		share := s.Width() / box.Width()
		if box.Touches(s.Box) {
			parts++
		}
		switch {
		case s.outline == box.outline && !inside && share > 0.9 && share < 1.1 && box.Grown(0.5).Touches(s.Box):
			return false
		case s.outline <= round && (s.stroked || s.solid) && s.Contains(box.MiddleX(), box.MiddleY()) && share > 1.02:
			return false // the outer one counts
		case s.outline == box.outline && inside && share >= 0.72 && share < 0.99:
			hollow = true // a frame is also drawn as one filled shape within another
		case s.outline == tick && inside && s.stroked:
			ticks++
		case s.outline == other && inside:
			return false
		}
	}
	return parts <= maxParts && (hollow || box.outline == square && ticks == 1)
}
