package style

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mazznoer/csscolorparser"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// colour is not known if it is the zero value. A variable is not resolved, but is the same as itself.
type colour struct {
	rgba     *csscolorparser.Color
	variable string
}

func parseColour(value string) colour {
	if strings.HasPrefix(value, "var(") {
		return colour{variable: value}
	}
	if strings.HasPrefix(value, "color(") {
		return parseColourFunction(value)
	}
	rgba, err := csscolorparser.Parse(value)
	if err != nil {
		return colour{}
	}
	return colour{rgba: &rgba}
}

// parseColourFunction reads color(srgb 1 1 1 / 0.5). The other RGB spaces are near enough to tell contrast by.
func parseColourFunction(value string) colour {
	parts := append(arguments(strings.Replace(value, "/", " ", 1), "color"), "1")
	if len(parts) < 5 || strings.HasPrefix(parts[0], "xyz") {
		return colour{}
	}
	r, g, b, a := fraction(parts[1]), fraction(parts[2]), fraction(parts[3]), fraction(parts[4])
	if math.IsNaN(r + g + b + a) {
		return colour{}
	}
	return colour{rgba: &csscolorparser.Color{R: r, G: g, B: b, A: a}}
}

// colours are those of a text and of what lies behind it.
type colours struct {
	ink, paper colour
	// inDoubt says that something unknown may lie between the text and its paper.
	inDoubt bool
	// painted says that a gradient, an outline or a shadow shows the letters, whatever their colour.
	painted bool
}

// defaultColours are the browser's. They count only if the page has no unseen way to change them.
func (s *sheet) defaultColours() colours {
	if s.isPartial || s.mayBeDark {
		return colours{}
	}
	return colours{ink: parseColour("black"), paper: parseColour("white")}
}

func (c colours) blendsIn() bool {
	const leastContrast = 0.07
	ink, paper := c.ink.rgba, c.paper.rgba
	switch {
	case c.painted:
		return false
	case ink == nil:
		return c.ink.variable != "" && c.ink == c.paper
	case paper == nil:
		return c.isTransparent()
	}
	return ink.A*max(math.Abs(ink.R-paper.R), math.Abs(ink.G-paper.G), math.Abs(ink.B-paper.B)) <= leastContrast
}

func (c colours) isTransparent() bool { return c.ink.rgba != nil && c.ink.rgba.A <= faintest }

// coloursOf is for the element that was entered last, whose parent has those of outer.
func (c *cascade) coloursOf(n *html.Node, outer colours) colours {
	own := outer
	if c.mayBeRestyled(n) && (!outer.blendsIn() || !isPassage(n)) {
		own.ink, own.inDoubt = colour{}, true
	}
	if strings.Contains(c.value("color-scheme"), "dark") {
		own.ink, own.paper = colour{}, colour{}
	}
	// Whoever gives a box a background gives its text a colour, perhaps in another sheet.
	if hasOwnInk(n) || n.Namespace != "" || c.isPartial && c.sets("background-color") ||
		slices.ContainsFunc(c.own, func(n *name) bool { return n.hasUnreadInk }) {
		own.ink = colour{}
	}
	switch ink := cmp.Or(c.value("text-fill-color"), c.value("color")); ink {
	case "":
	case "inherit", "currentcolor":
		own.ink = outer.ink
	default:
		own.ink = parseColour(ink)
	}
	c.layPaper(n, &own)
	own.painted = own.painted || c.value("background-clip") == "text" || c.sets("text-shadow") || c.sets("animation")
	isRoot := n.DataAtom == atom.Html || n.DataAtom == atom.Body
	if own.blendsIn() && (isRoot || own.inDoubt && !own.isTransparent() && c.isBadge(n)) {
		own.ink, own.paper = colour{}, colour{}
	}
	return own
}

var (
	hasOwnInk = dom.Tag(atom.A, atom.Button, atom.Mark)
	isPicture = dom.Tag(atom.Img, atom.Picture, atom.Video, atom.Canvas, atom.Svg)
)

// isBadge reports a few words that a sheet which was not read is likely to give a background.
func (c *cascade) isBadge(n *html.Node) bool {
	return c.mayBeRestyled(n) && dom.Size(n, longestName) < longestName
}

// layPaper finds what lies behind the element's text.
func (c *cascade) layPaper(n *html.Node, own *colours) {
	if c.mayOverlap(n) {
		own.paper = colour{}
	}
	own.inDoubt = own.inDoubt || c.sets("position")
	if c.sets("background-color") {
		switch paper := parseColour(c.value("background-color")); {
		case paper.rgba == nil || paper.rgba.A == 1:
			own.paper, own.inDoubt = paper, false
		case paper.rgba.A > 0:
			own.paper = colour{}
		}
	}
	if c.sets("background-image") || strings.Contains(c.value("box-shadow"), "inset") ||
		slices.ContainsFunc(c.own, func(n *name) bool { return n.hasUnreadPaper }) {
		own.paper = colour{}
	}
}

// mayOverlap reports an element that is moved over others, or that lays its text over a picture.
func (c *cascade) mayOverlap(n *html.Node) bool {
	if c.isOutOfFlow() || c.sets("grid-area") || pixels(c.value("margin-top")) < 0 {
		return true
	}
	if c.sets("position") && (c.sets("top") || c.sets("bottom")) {
		return true
	}
	return (c.sets("position") || c.value("display") == "grid") && slices.ContainsFunc(dom.Children(n), isPicture)
}

// isBackdrop reports an empty box that may be laid behind the text of its siblings. A low one is a rule or a bullet.
func (c *cascade) isBackdrop(n *html.Node) bool {
	const lineHeight = 16
	if !c.isOutOfFlow() || pixels(c.value("height")) < lineHeight || dom.HasText(n) {
		return false
	}
	return c.sets("background-color") && c.value("background-color") != "transparent" || c.sets("background-image") ||
		isPicture(n) || dom.Find(n, isPicture) != nil
}
