package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxEdge is the most lines that can be furniture at either end of an article.
const maxEdge = 12

var (
	dateOrCredit = pattern(`(?i)\b\d{1,2}:\d\d\b|\b(19|20)\d\d\b|^by\s|©|^https?://\S+$`)
	endsSentence = pattern(`[.!?:…。！？؟।]["'”’»)\]」]*$`)
	appeal       = pattern(`(?i)\b(subscribe|sign up|newsletters?|follow (us|me|him|her|\S+ on)|click here|all rights reserved|affiliate)\b|©`)
)

// trimEdges removes the bylines and dates above an article's first paragraph, and the appeals below its last.
func trimEdges(content *html.Node, f facts) {
	sizes := measure(content)
	if sizes[content].prose < shortProse {
		return
	}
	lines := textBlocks(content, sizes)
	first := slices.IndexFunc(lines, func(n *html.Node) bool { return isBody(n, sizes[n]) })
	if first < 0 {
		return
	}
	if first <= maxEdge {
		for i, n := range lines[:first] {
			// A headline set apart from the text is the page's title, which is reported on its own.
			if isFurniture(n, sizes[n]) || isHeading(n) && n.Parent != lines[first].Parent && (n.DataAtom == atom.H1 || i < first-1 || strings.Contains(f.title, textOf(n))) {
				detach(n)
			}
		}
	}
	for i := len(lines) - 1; i > first && i >= len(lines)-maxEdge; i-- {
		n := lines[i]
		if !isHeading(n) && !isAppeal(n, sizes[n]) && !isFurniture(n, sizes[n]) {
			break
		}
		detach(n)
	}
}

// textBlocks lists the innermost blocks that have text, taking a list, table or quotation as one.
func textBlocks(parent *html.Node, sizes amounts) (blocks []*html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case sizes[n].text == 0:
		case isStructure(n) || find(n, isBlock) == nil:
			blocks = append(blocks, n)
		default:
			blocks = append(blocks, textBlocks(n, sizes)...)
		}
	}
	return blocks
}

var isStructure = tag(atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Blockquote, atom.Pre)

// isBody reports a block that is surely the article itself.
func isBody(n *html.Node, size amount) bool {
	return n.DataAtom == atom.Pre || n.DataAtom == atom.Table || size.prose > 0 && (size.text > 2*proseRun || endsSentence().MatchString(textOf(n)))
}

// isFurniture reports a short line that is no sentence, and is dated, linked or not set as a paragraph.
func isFurniture(n *html.Node, size amount) bool {
	text := textOf(n)
	if size.text > 2*proseRun || isHeading(n) || endsSentence().MatchString(text) || find(n, tag(atom.Code)) != nil {
		return false
	}
	if isStructure(n) {
		return n.DataAtom == atom.Ul && size.text < proseRun && dateOrCredit().MatchString(text)
	}
	return attr(n, origin) != "p" || dateOrCredit().MatchString(text)
}

// isAppeal reports a closing paragraph that asks the reader to subscribe or follow, or claims copyright.
func isAppeal(n *html.Node, size amount) bool {
	if size.text > shortProse || isStructure(n) {
		return false
	}
	text := textOf(n)
	return appeal().MatchString(text) && (size.linked > 0 || strings.Contains(text, "©"))
}
