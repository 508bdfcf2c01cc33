package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/style"
	"forage/providers/markdown"
)

// withoutHidden takes from Markdown its comments and what its HTML hides. If full, they stay, with a label.
func withoutHidden(text string, full bool) string {
	hidden := slices.Concat(markdown.Comments(text), markdown.MDXComments(text), hiddenByTags(text))
	return markdown.TakeOut(text, hidden, full)
}

func hiddenByTags(text string) (hidden []markdown.Hidden) {
	if !strings.Contains(text, "</") {
		return nil
	}
	tree := treeOfTags(text)
	for _, unseen := range style.Read(tree.root).Unseen {
		if place, found := tree.places[unseen.Node]; found && unseen.Hiding != style.Spoken {
			hidden = append(hidden, place)
		}
	}
	for _, n := range dom.Outermost(tree.root, isHiddenElement) {
		hidden = append(hidden, tree.places[n])
	}
	return hidden
}

// isHiddenElement passes over MDX components, whose attributes mean whatever their authors like.
func isHiddenElement(n *html.Node) bool {
	return n.DataAtom != 0 && dom.HasAttr(n, "hidden") && dom.Attr(n, "hidden") != "until-found" &&
		dom.Attr(n, "role") != "tabpanel"
}

// tagTree is the elements of a Markdown text, with the Markdown between their tags as text nodes.
// The HTML parser would not do: it keeps no offsets, and would take code for tags.
type tagTree struct {
	root   *html.Node
	open   []*html.Node
	places map[*html.Node]markdown.Hidden
}

func treeOfTags(text string) *tagTree {
	t := &tagTree{root: dom.Element(atom.Div), places: map[*html.Node]markdown.Hidden{}}
	t.open = []*html.Node{t.root}
	at := 0
	for _, span := range markdown.Parse(text).Spans() {
		written := span.Of(text)
		isSheet := span.Kind == markdown.SpanCodeBlock && strings.HasPrefix(written, "<style")
		if span.Start < at || span.Kind != markdown.SpanTag && !isSheet {
			continue
		}
		t.addText(text, markdown.Range{Start: at, End: span.Start})
		at = span.End
		tokens := html.NewTokenizer(strings.NewReader(written))
		switch kind := tokens.Next(); {
		case isSheet:
			tokens.Next()
			t.root.AppendChild(dom.Element(atom.Style, dom.TextNode(string(tokens.Text()))))
		case kind == html.StartTagToken:
			t.start(tokens.Token(), span.Range)
		case kind == html.EndTagToken:
			t.end(tokens.Token().Data, span.Range)
		}
	}
	for _, n := range t.open {
		disarm(n)
	}
	return t
}

// disarm keeps a tag that is never closed from hiding the rest of the text.
func disarm(n *html.Node) { n.Attr, n.DataAtom, n.Data = nil, atom.Span, "span" }

func (t *tagTree) add(n *html.Node, place markdown.Range) {
	t.open[len(t.open)-1].AppendChild(n)
	t.places[n] = markdown.Hidden{Range: place, Words: place}
}

func (t *tagTree) addText(text string, place markdown.Range) {
	t.add(dom.TextNode(place.Of(text)), place)
}

var voidTags = dom.Words(`area base br col embed hr img input link meta source track wbr`)

func (t *tagTree) start(tag html.Token, place markdown.Range) {
	const deepest = 256
	if voidTags()[tag.Data] || len(t.open) == deepest {
		return
	}
	n := &html.Node{Type: html.ElementNode, DataAtom: tag.DataAtom, Data: tag.Data, Attr: tag.Attr}
	t.add(n, place)
	t.open = append(t.open, n)
}

func (t *tagTree) end(name string, place markdown.Range) {
	for depth, n := range slices.Backward(t.open) {
		if n.Data != name || depth == 0 {
			continue
		}
		start := t.places[n].Range
		t.places[n] = markdown.Hidden{
			Range: markdown.Range{Start: start.Start, End: place.End},
			Words: markdown.Range{Start: start.End, End: place.Start},
		}
		for _, inner := range t.open[depth+1:] {
			disarm(inner)
		}
		t.open = t.open[:depth]
		return
	}
}
