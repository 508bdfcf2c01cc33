package normalise

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

// This file makes a picture of an svg element.

var (
	shapeTags = dom.Words(`path rect circle ellipse line polyline polygon use image`)
	// geometry is what stays the same when a script draws a picture again, with new ids.
	geometry = dom.Words(`viewBox d points x y x1 y1 x2 y2 cx cy r`)
	xmlName  = lazy.Regexp(`^[A-Za-z][\w.-]*$`)
)

// openDrawing shows an SVG drawing as a picture, if it is a figure, and then its labels.
// It reports whether it has either.
func (t *tidier) openDrawing(svg *html.Node) bool {
	if dom.Attr(svg, "aria-hidden") == "true" || decorationNames.Names(svg) || decorationNames.Names(svg.Parent) ||
		dom.Tag(atom.A, atom.Button)(svg.Parent) {
		return false
	}
	if t.figures == nil || !isFigure(svg) {
		return t.spellDrawing(svg)
	}
	image := dom.Element(atom.Img)
	dom.SetAttr(image, "src", t.figures.Add(fileOf(svg), identityOf(svg)))
	dom.SetAttr(image, "alt", cmp.Or(dom.Attr(svg, "aria-label"), titleOf(svg)))
	parts := []*html.Node{dom.Element(atom.P, image)}
	if t.spellDrawing(svg) {
		parts = append(parts, dom.WrapChildren(svg, atom.P))
	}
	dom.SetChildren(svg, parts...)
	dom.Recast(svg, atom.Div)
	return true
}

// isFigure tells a diagram or a chart from an icon, which may claim any size but has few shapes and no labels.
func isFigure(svg *html.Node) bool {
	const leastSide, manyShapes = 100, 20
	size := max(side(svg, "width"), side(svg, "height"))
	if box := strings.Fields(strings.ReplaceAll(dom.Attr(svg, "viewBox"), ",", " ")); size < 0 && len(box) == 4 {
		width, _ := strconv.ParseFloat(box[2], 64)
		height, _ := strconv.ParseFloat(box[3], 64)
		size = int(max(width, height))
	}
	if size >= 0 && size < leastSide || inSentence(svg) {
		return false
	}
	shapes, labelled := 0, false
	dom.Walk(svg, func(n *html.Node) bool {
		if shapeTags()[n.Data] {
			shapes++
		}
		labelled = labelled || isDrawnText(n) && dom.HasText(n)
		return !undrawnTags()[n.Data] && !isDrawnText(n)
	})
	return shapes >= manyShapes || shapes > 1 && labelled || shapes > 0 && svg.Parent.DataAtom == atom.Figure
}

func titleOf(svg *html.Node) string {
	for child := range svg.ChildNodes() {
		if child.Data == "title" {
			return dom.Text(child)
		}
	}
	return ""
}

func identityOf(svg *html.Node) (identity []byte) {
	dom.Walk(svg, func(n *html.Node) bool {
		for _, a := range n.Attr {
			if geometry()[a.Key] {
				identity = append(append(identity, a.Val...), ' ')
			}
		}
		if isDrawnText(n) {
			identity = append(identity, strings.Join(strings.Fields(dom.Text(n)), "")...)
		}
		return !isDrawnText(n)
	})
	return identity
}

// fileOf writes a drawing as an SVG file.
func fileOf(svg *html.Node) []byte {
	root := asXML(svg)
	dom.SetAttr(root, "xmlns:xlink", "http://www.w3.org/1999/xlink")
	var file bytes.Buffer
	_ = html.Render(&file, root) // it fails only for a void element with children, which no parser makes
	return file.Bytes()
}

// asXML copies a tree without the names that HTML allows and XML does not.
func asXML(n *html.Node) *html.Node {
	copied := &html.Node{Type: n.Type, Data: n.Data, Namespace: n.Namespace}
	copied.Attr = slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool {
		return !xmlName().MatchString(a.Key) || a.Key == "xmlns" || a.Namespace == "xmlns"
	})
	if n.Type == html.ElementNode && n.Namespace != n.Parent.Namespace {
		dom.SetAttr(copied, "xmlns", namespaces[n.Namespace])
	}
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode || child.Type == html.ElementNode && xmlName().MatchString(child.Data) {
			copied.AppendChild(asXML(child))
		}
	}
	return copied
}

var namespaces = map[string]string{
	"": "http://www.w3.org/1999/xhtml", "svg": "http://www.w3.org/2000/svg", "math": "http://www.w3.org/1998/Math/MathML",
}
