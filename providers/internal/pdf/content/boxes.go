package content

import (
	"slices"

	"forage/providers/internal/pdf/layout"
)

// The sides of a box to be ticked, in points. Bullets are smaller.
const minBoxSide, maxBoxSide = 5.5, 24

// maxSmallShapes is more than a form has. A page with more is a plot or a map.
const maxSmallShapes = 1000

type outline uint8

const (
	square outline = iota
	round
	// slanted is any shape with slanted sides, diagonal one line of a cross, and check a ✓.
	slanted
	diagonal
	check
	other
)

// smallShape is a subpath or a picture that may be a box, a bullet, or what is put in a box.
type smallShape struct {
	layout.Box
	outline outline
	// stroked says that its outline shows on white, and lightness is that of its filling, or 1.
	stroked               bool
	lightness             float64
	filled, faint, hasHue bool
	// path is the number of the path that it is part of.
	path int
}

func (s smallShape) isSolid() bool  { return s.lightness < pale }
func (s smallShape) shows() bool    { return s.stroked || s.isSolid() }
func (s smallShape) isClosed() bool { return s.outline == square || s.outline == round }
func (s smallShape) isTick() bool   { return !s.isClosed() && s.outline != other }

func (s smallShape) isIn(box layout.Box) bool { return box.Contains(s.MiddleX(), s.MiddleY()) }

func (s smallShape) isLike(box smallShape) bool {
	return s.outline == box.outline && s.Width() > 0.9*box.Width() && s.Width() < 1.1*box.Width()
}

func outlineOf(path []segment, box layout.Box) outline {
	var level, sloping, curved float32
	for _, s := range path {
		length := max(s.box.Width(), s.box.Height())
		switch {
		case s.straight:
			level += length
		case s.curved:
			curved += length
		default:
			sloping += length
		}
	}
	side := max(box.Width(), box.Height())
	even := min(box.Width(), box.Height()) > 0.8*side
	switch {
	case even && level > 2.2*side && level+curved+sloping < 4.4*side && sloping < 0.5*side:
		return square
	case even && level+sloping < 0.2*side && curved > 1.9*side && curved < 3*side:
		return round
	case len(path) == 1 && sloping > 0:
		return diagonal
	case len(path) == 2 && level+curved == 0 && path[0].box.Y0 == path[1].box.Y0 &&
		(path[0].box.X0 < path[1].box.X0) == (path[0].box.Height() < 0.7*path[1].box.Height()):
		return check
	case sloping > level || curved > level:
		return slanted
	}
	return other
}

// smallShapes is those of a page, as they are seen.
type smallShapes []smallShape

// smallShapes takes in the page's small pictures, and the squares that are drawn a side at a time.
func (page *Painted) smallShapes(shapes smallShapes, view matrix) smallShapes {
	for i := range shapes {
		shapes[i].Box = view.applyBox(shapes[i].Box)
	}
	for _, picture := range page.Pictures {
		if max(picture.Width(), picture.Height()) < maxBoxSide {
			shapes = append(shapes, smallShape{Box: picture, outline: slanted})
		}
	}
	var sides []layout.Box
	for _, rule := range page.Rules {
		if length := rule.Width() + rule.Height(); length > minBoxSide && length < maxBoxSide {
			sides = append(sides, rule)
		}
	}
	if len(shapes) > maxSmallShapes || len(sides) > 4*maxSmallShapes {
		return nil
	}
	for _, top := range sides {
		box := layout.Box{X0: top.X0, Y0: top.Y0, X1: top.X1, Y1: top.Y0 + top.Width()}
		has := func(side layout.Box) bool {
			return slices.ContainsFunc(sides, func(s layout.Box) bool {
				return s.Grown(1.2).Encloses(side) && side.Grown(1.2).Encloses(s)
			})
		}
		if top.Height() == 0 && !slices.ContainsFunc(shapes,
			func(s smallShape) bool { return s.isClosed() && s.isIn(box) }) &&
			has(layout.Box{X0: box.X0, Y0: box.Y1, X1: box.X1, Y1: box.Y1}) &&
			has(layout.Box{X0: box.X0, Y0: box.Y0, X1: box.X0, Y1: box.Y1}) &&
			has(layout.Box{X0: box.X1, Y0: box.Y0, X1: box.X1, Y1: box.Y1}) {
			shapes = append(shapes, smallShape{Box: box, outline: square, stroked: true, lightness: 1, path: -1})
		}
	}
	return shapes
}

// inkIn reports a tick, a cross or a dot in a box. On a solid one it may be white.
func (shapes smallShapes) inkIn(box smallShape) bool {
	return slices.ContainsFunc(shapes, func(s smallShape) bool {
		share := max(s.Width(), s.Height()) / box.Height()
		return s.isIn(box.Box) && share > 0.25 &&
			(s.isTick() && (s.shows() || box.isSolid()) || s.isClosed() && s.isSolid() && share < 1.02 && s.path != box.path)
	})
}

// stateOf tells a box from a swatch of colour, an icon, and a cell in a row of cells. It is "" for those.
func (shapes smallShapes) stateOf(box smallShape) string {
	const maxParts = 6 // more make a picture
	if !box.isClosed() || box.Width() < minBoxSide || !box.shows() {
		return ""
	}
	hollow, besideHollow, parts := !box.isSolid() || box.faint, false, 0
	for _, s := range shapes {
		inside := s.isIn(box.Box)
		switch {
		case !inside && s.isLike(box) && box.Grown(0.5).Touches(s.Box),
			s.isClosed() && s.shows() && box.isIn(s.Box) && s.Width() > 1.02*box.Width(), // the outer one counts
			s.outline == other && inside,
			!inside && s.isLike(box) && s.hasHue && box.hasHue && s.lightness != box.lightness && !shapes.hasTickIn(s, box):
			return ""
		case inside && s.isLike(box) && s.hasHue && !shapes.hasTickIn(box) && s.isSolid(): // a swatch in a frame
			return ""
		case s.outline == box.outline && inside && s.Width() >= 0.72*box.Width() && s.Width() < 0.99*box.Width():
			// A frame is also drawn as one filled shape within another.
			hollow = hollow || s.filled && !s.isSolid() || s.path == box.path
		case s.isLike(box) && !inside && s.stroked && !s.isSolid():
			besideHollow = true
		}
		if box.Touches(s.Box) {
			parts++
		}
	}
	switch inked := shapes.inkIn(box); {
	case parts > maxParts, shapes.isInLegend(box):
		return ""
	case inked && (hollow || box.outline == square),
		box.outline == square && !hollow && besideHollow && !box.hasHue && box.lightness < 0.3:
		return layout.TickedBox
	case hollow:
		return layout.EmptyBox
	}
	return ""
}

// isInLegend reports a row of like shapes that are filled in more ways than a ticked and an empty box are.
func (shapes smallShapes) isInLegend(box smallShape) bool {
	var fills []float64
	var last smallShape
	for _, s := range shapes {
		// What is drawn next in the same place is its frame.
		if !s.isLike(box) || !s.filled || s.MiddleY() < box.Y0 || s.MiddleY() > box.Y1 || s.isIn(last.Box) {
			continue
		}
		last = s
		if len(fills) < 3 && !slices.Contains(fills, s.lightness) && !shapes.hasTickIn(s) {
			fills = append(fills, s.lightness)
		}
	}
	return len(fills) > 2 || len(fills) == 2 && max(fills[0], fills[1]) < pale
}

func (shapes smallShapes) hasTickIn(boxes ...smallShape) bool {
	return slices.ContainsFunc(shapes, func(s smallShape) bool {
		return s.isTick() && slices.ContainsFunc(boxes, func(box smallShape) bool { return s.isIn(box.Box) })
	})
}

// signOf reads a shape that stands by itself: a bullet, a tick or a cross. It is "" for any other.
func (shapes smallShapes) signOf(shape smallShape) string {
	const leastBullet = 2.5
	var touching smallShapes
	for _, s := range shapes {
		if s.Touches(shape.Box) {
			touching = append(touching, s)
		}
	}
	switch {
	case len(touching) == 0 || touching[0] != shape || !shape.shows() || len(touching) > 2:
	case shape.isClosed() && shape.Width() > leastBullet && shape.Width() < minBoxSide && len(touching) == 1:
		return "•"
	case shape.Width() < minBoxSide:
	case shape.outline == check && len(touching) == 1:
		return "✓"
	case len(touching) == 2 && shape.outline == diagonal && touching[1].isLike(shape) && touching[1].isIn(shape.Box):
		return "✗"
	}
	return ""
}
