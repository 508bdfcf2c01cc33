package normalise

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

var decorationNames = dom.Words(`icon logo logotype wordmark brand avatar spinner`)

// spellDrawing reduces an SVG drawing to its labels, a line each, and reports whether they say anything.
func (t *tidier) spellDrawing(svg *html.Node) bool {
	const leastText = 3
	if !dom.HasText(svg) {
		return false
	}
	var lines []*html.Node
	baseline := ""
	for i, label := range t.labelsOf(svg) {
		// A fixed layout may place each word of a line by itself.
		y := dom.Attr(label, "y")
		if i > 0 && y != "" && y == baseline {
			lines = append(lines, dom.TextNode(" "))
		} else if i > 0 {
			lines = append(lines, dom.Element(atom.Br))
		}
		lines, baseline = append(lines, dom.TextNode(dom.Text(label))), y
	}
	dom.SetChildren(svg, lines...)
	dom.Recast(svg, atom.P)
	if inSentence(svg) {
		dom.Recast(svg, atom.Span)
	}
	return dom.Size(svg, leastText) == leastText && strings.ContainsFunc(dom.Text(svg), unicode.IsLetter)
}

var undrawnTags = dom.Words(`defs symbol clipPath mask pattern marker title desc metadata style script`)

// labelsOf lists the elements of a drawing that show text.
func (t *tidier) labelsOf(svg *html.Node) []*html.Node {
	dom.Prune(svg, func(n *html.Node) bool {
		isFallback := n.Parent.Data == "switch" && dom.PreviousElement(n) != nil
		return isFallback || t.isUndrawn(n)
	})
	for _, span := range dom.FindAll(svg, startsLabelLine) {
		span.Parent.InsertBefore(dom.TextNode(" "), span)
	}
	labels := dom.Outermost(svg, isDrawnText)
	return slices.DeleteFunc(labels, func(n *html.Node) bool { return !dom.HasText(n) })
}

func (t *tidier) isUndrawn(n *html.Node) bool {
	return undrawnTags()[n.Data] || t.lookOf(n).hidden ||
		dom.Attr(n, "display") == "none" || dom.Attr(n, "visibility") == "hidden"
}

func isDrawnText(n *html.Node) bool { return n.Data == "text" || n.Data == "foreignObject" }

func startsLabelLine(n *html.Node) bool {
	return n.Data == "tspan" && (dom.HasAttr(n, "x") || dom.HasAttr(n, "y"))
}

var (
	pictureFile = lazy.Regexp(`(?i)^image/|\.(svgz?|png|jpe?g|gif|webp)($|[?#])`)
	playerFile  = lazy.Regexp(`(?i)^(audio|video)/|flash|silverlight|\.swf($|[?#])`)
)

// openObject shows an object or an embed as a picture or a link, before its fallback content.
// It reports false for a player, whose fallback only asks for a plug-in.
func openObject(object *html.Node) bool {
	source := strings.TrimSpace(cmp.Or(dom.Attr(object, "data"), dom.Attr(object, "src")))
	kind, title := dom.Attr(object, "type"), cmp.Or(dom.Attr(object, "title"), dom.Attr(object, "aria-label"))
	if dom.HasAttr(object, "classid") || playerFile().MatchString(kind) || playerFile().MatchString(source) {
		return false
	}
	dom.Recast(object, atom.Span)
	showsItself := func(n *html.Node) bool {
		return n.DataAtom == atom.Object || n.DataAtom == atom.Embed || dom.Attr(n, "alt") != ""
	}
	if source == "" || strings.HasPrefix(source, "data:") || dom.Find(object, showsItself) != nil {
		return true
	}
	shown := dom.Link(cmp.Or(title, "Embedded document"), source)
	if pictureFile().MatchString(kind) || pictureFile().MatchString(source) {
		shown = dom.Element(atom.Img)
		dom.SetAttr(shown, "src", source)
		dom.SetAttr(shown, "alt", cmp.Or(title, "Figure"))
	}
	if dom.HasText(object) {
		object.InsertBefore(dom.TextNode(" "), object.FirstChild)
	}
	object.InsertBefore(shown, object.FirstChild)
	return true
}
