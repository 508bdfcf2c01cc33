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
	"forage/providers/wire"
)

// This file makes a picture of an svg element.

var (
	shapeTags = dom.Words(`path rect circle ellipse line polyline polygon use image`)
	reference = lazy.Regexp(`(?:^|url\(["']?)#([\w.:-]+)`)
	xmlName   = lazy.Regexp(`^[A-Za-z][\w.-]*$`)
)

// openDrawing shows an SVG drawing as a picture, if it is a figure, and then its labels.
// It reports whether it has either.
func (t *tidier) openDrawing(svg *html.Node) bool {
	if dom.Attr(svg, "aria-hidden") == "true" || decorationNames.Names(svg) || decorationNames.Names(svg.Parent) ||
		svg.Parent.DataAtom == atom.Button {
		return false
	}
	if !t.isFigure(svg) {
		return svg.Parent.DataAtom != atom.A && t.spellDrawing(svg)
	}
	image := dom.Element(atom.Img)
	dom.SetAttr(image, "src", t.addFigure(svg))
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
func (t *tidier) isFigure(svg *html.Node) bool {
	const leastSide, manyShapes = 100, 20
	if t.figures == nil || t.figureBytes > wire.MaxDocument || isHidden(svg) || t.isUndrawn(svg) {
		return false
	}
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

// identityOf is a drawing's file without its long ids, which a script may make anew each time that it draws.
func identityOf(root *html.Node, file []byte) []byte {
	const shortest = 6
	var pairs []string
	for _, n := range append(dom.FindAll(root, dom.HasID), root) {
		if id := dom.Attr(n, "id"); len(id) >= shortest {
			pairs = append(pairs, id, "id"+strconv.Itoa(len(pairs)))
		}
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(file)))
}

// addFigure keeps a drawing as an SVG file, and returns its target.
func (t *tidier) addFigure(svg *html.Node) string {
	root := asXML(svg)
	dom.SetAttr(root, "xmlns:xlink", "http://www.w3.org/1999/xlink")
	t.addDefinitions(root)
	var file bytes.Buffer
	_ = html.Render(&file, root) // it fails only for a void element with children, which no parser makes
	t.figureBytes += file.Len()
	return t.figures.Add(file.Bytes(), identityOf(root, file.Bytes()))
}

// addDefinitions copies in the shapes, markers and gradients that a drawing takes from elsewhere in its page.
func (t *tidier) addDefinitions(root *html.Node) {
	has := map[string]bool{"": true, dom.Attr(root, "id"): true}
	defs := &html.Node{Type: html.ElementNode, Data: "defs", Namespace: "svg"}
	for parts := []*html.Node{root}; len(parts) > 0; parts = parts[1:] {
		nodes := dom.FindAll(parts[0], func(n *html.Node) bool { return len(n.Attr) > 0 })
		for _, n := range nodes {
			has[dom.Attr(n, "id")] = true
		}
		for _, n := range append(nodes, parts[0]) {
			for _, a := range n.Attr {
				match := reference().FindStringSubmatch(a.Val)
				if match == nil || has[match[1]] || t.byID[match[1]] == nil || t.byID[match[1]].Namespace != "svg" {
					continue
				}
				has[match[1]], parts = true, append(parts, asXML(t.byID[match[1]]))
				defs.AppendChild(parts[len(parts)-1])
			}
		}
	}
	root.AppendChild(defs)
}

// asXML copies a tree without the names that HTML allows and XML does not.
func asXML(n *html.Node) *html.Node {
	copied := &html.Node{Type: n.Type, Data: n.Data, Namespace: n.Namespace}
	copied.Attr = slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool {
		return !xmlName().MatchString(a.Key) || a.Key == "xmlns" || a.Namespace == "xmlns"
	})
	if n.Type == html.ElementNode && (n.Parent == nil || n.Namespace != n.Parent.Namespace) {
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
