package style

import (
	"cmp"
	"math"
	"strings"

	"github.com/mazznoer/csscolorparser"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// text is the styles that pass down to an element's text. An element within may set any of them back.
type text struct {
	// size is in pixels, and NaN if it is not known.
	size float64
	// colour and background are nil if they are not known.
	colour, background *csscolorparser.Color
	// invisible is by the property visibility. pushedOut is by an indent.
	invisible, pushedOut bool
	// painted says that a gradient, an outline or a shadow shows the letters, whatever their colour.
	painted bool
}

func defaultText() text {
	return text{
		size: defaultFontSize, colour: &csscolorparser.Color{A: 1}, background: &csscolorparser.Color{R: 1, G: 1, B: 1, A: 1},
	}
}

func (t text) isIllegible() bool {
	const smallest = 2 // pixels
	return t.size <= smallest || t.pushedOut || !t.painted && t.blendsIn()
}

func (t text) blendsIn() bool {
	const leastContrast = 0.07
	ink, paper := t.colour, t.background
	if ink == nil || paper == nil {
		return ink != nil && ink.A <= faintest
	}
	return ink.A*max(math.Abs(ink.R-paper.R), math.Abs(ink.G-paper.G), math.Abs(ink.B-paper.B)) <= leastContrast
}

// textOf gives the text styles of the element that was entered last, whose parent has those of outer.
func (c *cascade) textOf(n *html.Node, outer text) text {
	t := outer
	if c.mayBeRestyled(n) {
		t.size, t.colour, t.background, t.pushedOut = math.NaN(), nil, nil, false
	}
	if n.DataAtom == atom.A || n.DataAtom == atom.Button || n.DataAtom == atom.Mark || n.Namespace != "" {
		t.colour = nil // they have colours of their own
	}
	if len(c.winners) == 0 {
		return t
	}
	if size := c.value("font-size"); size != "" {
		t.size = fontSize(size, outer.size)
	}
	if indent := c.value("text-indent"); indent != "" {
		t.pushedOut = c.pushesOut(indent)
	}
	if t.isIllegible() && c.isNamedShape(n) {
		t.size, t.pushedOut = math.NaN(), false
	}
	if visibility := c.steady("visibility"); visibility != "" && visibility != "inherit" {
		t.invisible = (visibility == "hidden" || visibility == "collapse") &&
			(c.winners["visibility"].rule == nil || !c.isAnimated(n))
	}
	switch colour := cmp.Or(c.value("text-fill-color"), c.value("color")); colour {
	case "":
	case "inherit", "currentcolor":
		t.colour = outer.colour
	default:
		t.colour = parseColour(colour)
	}
	t.background = c.backgroundOver(t.background)
	t.painted = t.painted || c.value("background-clip") == "text" || c.sets("text-shadow") || c.sets("animation")
	return t
}

func (c *cascade) pushesOut(indent string) bool {
	return isFarBack(indent) || pixels(indent) > 3*screenWidth ||
		fraction(indent) >= 1 && strings.HasSuffix(indent, "%") && c.value("overflow") == "hidden"
}

// isNamedShape reports a logo, a swatch or a link that covers a card, whose text only names it for screen readers.
func (c *cascade) isNamedShape(n *html.Node) bool {
	const longestName = 40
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

// backgroundOver gives what lies behind the element's text, when behind lies behind the element.
func (c *cascade) backgroundOver(behind *csscolorparser.Color) *csscolorparser.Color {
	if c.sets("background-image") || strings.Contains(c.value("color-scheme"), "dark") {
		return nil
	}
	// A positioned element may lie over anything, or hold a picture that its text lies over.
	if c.sets("position") || pixels(c.value("margin-top")) < 0 {
		behind = nil
	}
	if !c.sets("background-color") {
		return behind
	}
	switch own := parseColour(c.value("background-color")); {
	case own != nil && own.A == 0:
		return behind
	case own != nil && own.A == 1:
		return own
	}
	return nil
}

func parseColour(value string) *csscolorparser.Color {
	colour, err := csscolorparser.Parse(value)
	if err != nil {
		return nil
	}
	return &colour
}

// spoilerNames mark text that is blacked out until it is pointed at.
var spoilerNames = dom.Words(`spoiler spoilers`)
