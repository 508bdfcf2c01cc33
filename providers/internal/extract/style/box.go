package style

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

// This file has the ways to hide an element with all that is in it.

const (
	// faintest is the opacity up to which text cannot be made out.
	faintest = 0.05
	// farAway is a shift, in pixels, that no layout needs.
	farAway = 900
)

func isFaint(opacity string) bool { return fraction(opacity) <= faintest }
func isTiny(length string) bool   { return pixels(length) <= 1 }

// hidingOf judges the element that was entered last.
func (c *cascade) hidingOf(n *html.Node, inFrame bool) Hiding {
	switch {
	case c.steady("display") == "none" && !isShownWhenWide(n), c.value("content-visibility") == "hidden":
		return Off
	case c.isOnePixel():
		return Spoken
	case c.isCollapsed() && !c.isAnimated(n):
		return Off
	case c.isTransparent() && c.hasScripts && isSection(n): // a script fades it in
		return Shown
	case c.isTransparent(), c.isShrunk(), c.isClipped(), c.isOffScreen(), c.isPlacedOutside(inFrame):
		if !c.isAnimated(n) {
			return Concealed
		}
	}
	return Shown
}

var wideDisplay = lazy.Regexp(`(sm|md|lg|xl):(block|flex|grid|inline|table|contents)`)

// isShownWhenWide reports classes such as "hidden md:block", whose second rule may not have been read.
func isShownWhenWide(n *html.Node) bool {
	return dom.HasClass(n, "hidden") && wideDisplay().MatchString(dom.Attr(n, "class"))
}

// isSection reports a part of a page's design, as against a passage of text.
func isSection(n *html.Node) bool {
	const manyElements = 12
	count := 0
	return dom.Find(n, func(inner *html.Node) bool {
		count++
		return count == manyElements || dom.IsHeading(inner)
	}) != nil
}

// isOnePixel reports the usual recipe for text that is meant for screen readers.
func (c *cascade) isOnePixel() bool {
	return c.value("width") == "1px" && c.value("height") == "1px" && (c.isClipped() || c.isOffScreen())
}

func (c *cascade) isCollapsed() bool {
	if overflow := c.value("overflow"); overflow == "" || overflow == "visible" {
		return false
	}
	// Padding gives a box of no height a fixed shape.
	hasRoom := c.sets("padding-top") || c.sets("padding-bottom") || c.sets("min-height")
	return isTiny(c.steady("width")) || isTiny(c.steady("max-width")) ||
		(isTiny(c.steady("height")) || isTiny(c.steady("max-height"))) && !hasRoom
}

func (c *cascade) isTransparent() bool {
	return isFaint(c.steady("opacity")) || slices.ContainsFunc(arguments(c.value("filter"), "opacity"), isFaint)
}

func (c *cascade) isShrunk() bool {
	transform := c.steady("transform")
	factors := slices.Concat(strings.Fields(c.steady("scale")),
		arguments(transform, "scale"), arguments(transform, "scalex"), arguments(transform, "scaley"))
	return slices.ContainsFunc(factors, func(factor string) bool { return math.Abs(fraction(factor)) <= faintest })
}

func (c *cascade) isClipped() bool {
	if edges := arguments(c.steady("clip"), "rect"); len(edges) == 4 {
		return pixels(edges[2])-pixels(edges[0]) <= 1 || pixels(edges[1])-pixels(edges[3]) <= 1
	}
	path := c.steady("clip-path")
	if circle := arguments(path, "circle"); len(circle) > 0 {
		return isTiny(circle[0])
	}
	inset := strings.Join(arguments(path, "inset"), " ")
	share := func(number int) float64 {
		if amount, unit := splitUnit(side(inset, number)); unit == "%" {
			return amount
		}
		return 0
	}
	return inset != "" && (share(0)+share(2) >= 100 || share(1)+share(3) >= 100)
}

func (c *cascade) isOffScreen() bool {
	if pixels(c.value("width")) > screenWidth { // the track of a carousel
		return false
	}
	transform := c.steady("transform")
	shifts := slices.Concat([]string{c.value("margin-left"), c.value("margin-top")}, strings.Fields(c.value("translate")),
		arguments(transform, "translate"), arguments(transform, "translatex"), arguments(transform, "translatey"))
	if c.sets("position") {
		shifts = append(shifts, c.steady("left"), c.steady("top"), c.value("right"))
		if pixels(c.steady("left")) > 3*screenWidth || pixels(c.value("right")) > 3*screenWidth ||
			pixels(c.value("bottom")) <= -9*farAway {
			return true
		}
	}
	return slices.ContainsFunc(shifts, isFarBack)
}

func (c *cascade) isOutOfFlow() bool {
	return c.value("position") == "absolute" || c.value("position") == "fixed"
}

// isPlacedOutside reports shorter shifts than isOffScreen, which hide only because of where they count from.
func (c *cascade) isPlacedOutside(inFrame bool) bool {
	if !c.isOutOfFlow() || pixels(c.value("width")) > screenWidth {
		return false
	}
	// A passage is not as high or as wide as these shares of the screen.
	const above, before = -0.3, -1
	left, top := screens(c.steady("left"), screenWidth), screens(c.steady("top"), screenHeight)
	if c.value("position") == "fixed" {
		return left <= before || top <= above || left >= 1 || top >= 1
	}
	return left <= before || !inFrame && (top <= above || left >= 2)
}

// screens measures a length by a side of the screen.
func screens(length string, side float64) float64 {
	if strings.HasSuffix(length, "%") {
		return fraction(length)
	}
	return math.Round(pixels(length)) / side
}

// isFarBack reports a large negative length. A percentage is how a carousel moves.
func isFarBack(shift string) bool {
	return pixels(shift) <= -farAway && (!strings.HasSuffix(shift, "%") || fraction(shift) <= -9)
}

var (
	animationNames = dom.Words(`fade fadein animate animated animation anim reveal aos wow appear motion transition
		scroll slide slider carousel swiper lazy lazyload`)
	animationAttribute = lazy.Regexp(`^data-(w-id|aos|sal|framer|scroll|sr-id)|anim|reveal|fade|motion`)
)

// isAnimated reports an element that is hidden only until it is brought in.
func (c *cascade) isAnimated(n *html.Node) bool {
	// A script that slides an element into place starts it a little way off.
	slidesIn := isFaint(c.value("opacity")) && c.value("transform") != "" && !c.isShrunk() && !c.isOffScreen()
	return c.isTransitioned() || slidesIn || c.sets("animation") ||
		animationNames.Names(n) || slices.ContainsFunc(n.Attr, isAnimationData)
}

// revealingTransition names a property that can hide, or all of them.
var revealingTransition = lazy.Regexp(
	`all|opacity|visibility|transform|translate|scale|clip|filter|height|width|left|top|^(var|[\d.])`)

// isTransitioned passes over a rule for every element of a kind, unless it is also the one that hides.
func (c *cascade) isTransitioned() bool {
	from := c.winners["transition"].rule
	isBlanket := from != nil && len(from.names) == 0 && from != c.winners["opacity"].rule
	return c.sets("transition") && !isBlanket && revealingTransition().MatchString(c.value("transition"))
}

func isAnimationData(a html.Attribute) bool {
	return animationAttribute().MatchString(a.Key) || a.Key == "data-settings" && strings.Contains(a.Val, "animation")
}
