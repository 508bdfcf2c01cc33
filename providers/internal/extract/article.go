package extract

import (
	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// These attributes remember an element's tag, which readability may change, and an id that it must not see.
const origin, originalID = "data-forage-tag", "data-forage-id"

// article trims a page to its prose.
func article(root, body *html.Node, f facts) *html.Node {
	shelter(body)
	stripClutter(body)
	// Readability is not shown the title: it would drop any heading that resembles it.
	prune(root, tag(atom.Head))
	for _, n := range findAll(body, tag(atom.P, atom.H1)) {
		if setAttr(n, origin, n.Data); n.DataAtom == atom.H1 {
			rename(n, atom.H3)
		}
	}
	unwrapQuotes(body)
	flattenDeep(body, 0)
	parser := readability.NewParser()
	parser.KeepClasses, parser.DisableJSONLD = true, true
	// It picks from a copy of the tree, so body is still whole afterwards.
	found, err := parser.ParseAndMutate(root, nil)
	restore(body)
	if region := mainRegion(body); err != nil || found.Node == nil || losesReference(region, found.Node) || !f.article && losesTable(region, found.Node) {
		return region
	}
	restore(found.Node)
	stripTeasers(found.Node, f)
	trimEdges(found.Node, f)
	return found.Node
}

var footnoteNames = words(`footnote footnotes endnotes`)

// shelter takes their names from the parts that are content whatever they are called: a section
// whose id is its heading ("comments", "related-work"), footnotes, and the title of a code block.
func shelter(body *html.Node) {
	find(body, func(n *html.Node) bool {
		switch {
		case isHeading(n) && hasID(n) && slug(attr(n, "id")) == slug(textOf(n)), isBlock(n) && namedForHeading(n) && isSection(n):
			setAttr(n, originalID, attr(n, "id"))
			setAttr(n, "id", "")
		case isBlock(n) && (footnoteNames.names(n) || attr(n, "role") == "doc-endnotes") && find(n, tag(atom.Ol)) != nil:
			rename(n, atom.Section)
			setAttr(n, "class", "")
		case n.DataAtom == atom.Div && nextElement(n) != nil && nextElement(n).DataAtom == atom.Pre && find(n, isBlock) == nil:
			rename(n, atom.P)
			setAttr(n, "class", "")
		}
		return false
	})
}

// isSection tells a part of the text from a box of the site's with the same name, which has no paragraphs of its own.
func isSection(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.DataAtom == atom.P || child.DataAtom == atom.Pre {
			return find(n, tag(atom.Form)) == nil
		}
	}
	return false
}

// restore undoes what was changed for readability's sake.
func restore(root *html.Node) {
	find(root, func(n *html.Node) bool {
		if attr(n, origin) == "h1" {
			rename(n, atom.H1)
		}
		if id := attr(n, originalID); id != "" {
			setAttr(n, "id", id)
		}
		return false
	})
}

// losesReference reports that trimming dropped code, definitions, or several sections of a page
// with code: the signs of documentation from an unknown generator.
func losesReference(region, trimmed *html.Node) bool {
	const several = 3
	blocks := func(root *html.Node) int { return len(findAll(root, tag(atom.Pre))) }
	lostHeadings := len(findAll(region, isHeading)) - len(findAll(trimmed, isHeading))
	defined := func(root *html.Node) (prose int) {
		for _, definition := range findAll(root, tag(atom.Dd)) {
			prose += measure(definition)[definition].prose
		}
		return prose
	}
	return blocks(region) > blocks(trimmed) || defined(region)-defined(trimmed) > shortProse ||
		blocks(region) >= several && lostHeadings >= several
}

// losesTable reports that trimming dropped a table of data.
func losesTable(region, trimmed *html.Node) bool {
	return len(findAll(region, tag(atom.Th))) > len(findAll(trimmed, tag(atom.Th)))
}

// unwrapQuotes takes each quotation, code block and table out of wrappers that hold nothing else.
// Readability would judge the wrapper by its name and its links, and drop an embedded post.
func unwrapQuotes(body *html.Node) {
	sizes := measure(body)
	for _, n := range findAll(body, tag(atom.Blockquote, atom.Pre, atom.Table)) {
		outer := n
		for outer.Parent.DataAtom == atom.Div && sizes[outer.Parent].text == sizes[n].text && sizes[n].text > 0 {
			outer = outer.Parent
		}
		if outer != n && sizes[n].text*2 < sizes[body].text {
			detach(n)
			outer.Parent.InsertBefore(n, outer)
			if id := attr(outer, "id"); id != "" {
				setAttr(n, "id", id)
			}
			detach(outer)
		}
	}
}

// flattenDeep unwraps each div that is far deeper than real layouts go, since readability's work grows with depth.
func flattenDeep(parent *html.Node, depth int) {
	const deepest = 48
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		for depth > deepest && n.DataAtom == atom.Div && n.FirstChild != nil && n.FirstChild == n.LastChild && isBlock(n.FirstChild) {
			only := n.FirstChild
			detach(only)
			parent.InsertBefore(only, n)
			detach(n)
			n = only
		}
		flattenDeep(n, depth+1)
	}
}
