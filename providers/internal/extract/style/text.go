package style

import (
	"math"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// text is the styles that pass down to an element's text. An element within may set any of them back.
type text struct {
	colours
	// size is in pixels, and NaN if it is not known.
	size float64
	// invisible is by the property visibility. pushedOut is by an indent.
	invisible, pushedOut bool
	// inFrame says that offsets count from a positioned element, not from the page.
	inFrame bool
}

func (t text) hasNoRoom() bool {
	const smallest = 2 // pixels
	return t.size <= smallest || t.pushedOut
}

func (t text) isIllegible() bool { return t.hasNoRoom() || t.blendsIn() }

// textOf gives the text styles of the element that was entered last, whose parent has those of outer.
func (c *cascade) textOf(n *html.Node, outer text) text {
	t := outer
	t.colours = c.coloursOf(n, outer.colours)
	if c.mayBeRestyled(n) && (!outer.hasNoRoom() || !isPassage(n)) {
		t.size, t.pushedOut = math.NaN(), false
	}
	if len(c.winners) == 0 {
		return t
	}
	t.inFrame = t.inFrame || c.sets("position")
	if size := c.value("font-size"); size != "" {
		t.size = fontSize(size, outer.size)
	}
	if indent := c.value("text-indent"); indent != "" {
		t.pushedOut = c.pushesOut(indent)
	}
	if t.hasNoRoom() && c.isNamedShape(n) {
		t.size, t.pushedOut = math.NaN(), false
	}
	if visibility := c.steady("visibility"); visibility != "" && visibility != "inherit" {
		t.invisible = (visibility == "hidden" || visibility == "collapse") &&
			(c.winners["visibility"].rule == nil || !c.isAnimated(n))
	}
	return t
}

// longestName is the most bytes of a text that only names something.
const longestName = 40

// isPassage tells prose from a column of a layout, to which a sheet gives back the size that its row took away.
func isPassage(n *html.Node) bool {
	if n.DataAtom != atom.P && (dom.PreviousElement(n) != nil || dom.NextElement(n) != nil) {
		return false
	}
	return dom.Size(n, longestName) == longestName && dom.Find(n, dom.IsBlock) == nil
}

func (c *cascade) pushesOut(indent string) bool {
	return isFarBack(indent) || pixels(indent) > 3*screenWidth ||
		fraction(indent) >= 1 && strings.HasSuffix(indent, "%") && c.value("overflow") == "hidden"
}

// isNamedShape reports a logo, a swatch or a link that covers a card, whose text only names it for screen readers.
func (c *cascade) isNamedShape(n *html.Node) bool {
	isShape := c.sets("background-image") ||
		n.DataAtom == atom.A && (c.sets("background-color") || c.sets("height") || c.value("position") == "absolute")
	return isShape && dom.Size(n, longestName) < longestName
}

func fontSize(value string, outer float64) float64 {
	switch amount, unit := splitUnit(value); {
	case amount == 0:
		return 0
	case value == "inherit":
		return outer
	case unit == "em":
		return amount * outer
	case unit == "%":
		return amount / 100 * outer
	case unit == "rem" && amount > 0.02 && amount < 0.5:
		return math.NaN() // some pages scale by a root size of 100 pixels
	case unit == "":
		return math.NaN()
	}
	return pixels(value)
}

// spoilerNames mark text that is blacked out until it is pointed at.
var spoilerNames = dom.Words(`spoiler spoilers`)
