package extract

import (
	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// origin is an attribute that remembers an element's tag, which readability may change.
const origin = "data-forage-tag"

// article trims a page to its prose.
func article(root, body *html.Node, f facts) *html.Node {
	stripClutter(body)
	for _, n := range findAll(body, tag(atom.P, atom.H1)) {
		setAttr(n, origin, n.Data)
	}
	unwrapQuotes(body)
	parser := readability.NewParser()
	parser.KeepClasses, parser.DisableJSONLD = true, true
	// It picks from a copy of the tree, so body is still whole afterwards.
	found, err := parser.ParseAndMutate(root, nil)
	if err != nil || found.Node == nil {
		return mainRegion(body)
	}
	if region := mainRegion(body); losesReference(region, found.Node) {
		return region
	}
	for _, n := range findAll(found.Node, func(n *html.Node) bool { return attr(n, origin) == "h1" }) {
		rename(n, atom.H1)
	}
	stripTeasers(found.Node, f)
	trimEdges(found.Node, f)
	return found.Node
}

// losesReference reports that trimming dropped code or definitions, the sign of documentation from an unknown generator.
func losesReference(region, trimmed *html.Node) bool {
	blocks := func(root *html.Node) int { return len(findAll(root, tag(atom.Pre))) }
	defined := func(root *html.Node) (prose int) {
		for _, definition := range findAll(root, tag(atom.Dd)) {
			prose += measure(definition)[definition].prose
		}
		return prose
	}
	return blocks(region) > blocks(trimmed) || defined(region)-defined(trimmed) > shortProse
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
