package normalise

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// settle makes a block of each inline element that holds one, removes the buttons and hidden words
// that are left, and reports whether parent holds a block.
func (t *tidier) settle(parent *html.Node) (holdsBlock bool) {
	for n := parent.FirstChild; n != nil; {
		next := n.NextSibling
		switch {
		case n.Type == html.TextNode && parent.DataAtom != atom.Pre:
			joinLines(n)
			if next != nil && next.Type == html.ElementNode && runsInto(n, next) {
				n.Data += " "
			}
		case n.Type != html.ElementNode:
		case n.DataAtom == atom.Button && !inSentence(n):
			parent.RemoveChild(n)
		case dom.IsBlock(n):
			t.settle(n)
			holdsBlock = true
		default:
			holdsBlock = t.settleInline(n) || holdsBlock
		}
		n = next
	}
	return holdsBlock
}

// settleInline is settle for one inline element. It reports whether that became a block.
func (t *tidier) settleInline(n *html.Node) bool {
	holdsBlock := t.settle(n)
	hidden := dom.HasAttr(n, "hidden")
	switch {
	case !holdsBlock && hidden && isContinuation(n):
		dom.RemoveAttr(n, "hidden")
	case holdsBlock, hidden && dom.Size(n, shortText) == shortText && standsAlone(n):
		makeBlock(n)
		return true
	case hidden && t.full: // it is labelled with the blocks
	case hidden:
		dom.Detach(n)
	case runsInto(n, n.NextSibling):
		n.Parent.InsertBefore(dom.TextNode(" "), n.NextSibling)
	}
	return false
}

var continuationNames = dom.Words(`more readmore moretext truncated rest remaining`)

// isContinuation reports the rest of a text that is cut short until "read more" is pressed.
func isContinuation(n *html.Node) bool {
	const longestLabel = 25
	before := dom.Text(n.PrevSibling)
	return dom.Size(n, longestLabel) == longestLabel &&
		(continuationNames.Names(n) || strings.HasSuffix(before, "...") || strings.HasSuffix(before, "…"))
}

func inSentence(n *html.Node) bool {
	before, after := n.PrevSibling, n.NextSibling
	return before != nil && after != nil && before.Type == html.TextNode && after.Type == html.TextNode &&
		dom.HasWord(before.Data) && !dom.Blank(after.Data)
}

func makeBlock(n *html.Node) {
	switch n.DataAtom {
	case atom.A:
		// A card is one link around several blocks. Its title alone carries the link.
		title := cmp.Or(dom.Find(n, dom.IsHeading), dom.Find(n, func(n *html.Node) bool {
			return dom.IsBlock(n) && dom.Find(n, dom.IsBlock) == nil && dom.HasText(n)
		}))
		if title != nil && title.DataAtom != atom.Pre && dom.Find(title, dom.IsBlock) == nil {
			dom.SetAttr(dom.WrapChildren(title, atom.A), "href", dom.Attr(n, "href"))
		}
	case atom.Del, atom.S, atom.Strike:
		markText(n, atom.Del)
	}
	dom.Recast(n, atom.Div)
}

// dropPermalink removes the mark beside a heading, and unlinks a heading that is its own mark.
func dropPermalink(link *html.Node) {
	href := dom.Attr(link, "href")
	if !strings.Contains(href, "#") {
		return
	}
	const longestMark = 9
	if dom.Size(link, longestMark+1) <= longestMark && !dom.Holds(link, atom.Img) {
		text := dom.Text(link)
		if !dom.HasWord(text) && (href[0] == '#' || strings.ContainsAny(text, "¶§#🔗")) ||
			(strings.EqualFold(text, "link") || strings.EqualFold(text, "permalink")) && dom.IsHeading(link.Parent) {
			dom.SetChildren(link, dom.FindAll(link, func(n *html.Node) bool { return dom.HasID(n) && !dom.HasText(n) })...)
			dom.Recast(link, atom.Span)
			return
		}
	}
	if href[0] == '#' && dom.Closest(link, dom.IsHeading) != nil && isMostOf(link.Parent, link) {
		dom.Recast(link, atom.Span)
	}
}

// isMostOf reports a child with at most a mark or a number beside it.
func isMostOf(parent, child *html.Node) bool {
	siblings := 0
	for range parent.ChildNodes() {
		siblings++
		if siblings > 5 {
			return false
		}
	}
	return 2*len(dom.Text(child)) >= len(dom.Text(parent))
}

// listTerms makes a list of a definition list that defines nothing, as DocBook's tables of contents do.
func listTerms(list *html.Node) {
	parts := dom.Children(list)
	for _, n := range parts {
		if n.DataAtom != atom.Dt && (n.FirstChild == nil || n.FirstChild.DataAtom != atom.Dl ||
			n.FirstChild != n.LastChild) || dom.HasClass(n, "sig") {
			return
		}
	}
	dom.Recast(list, atom.Ul)
	for _, n := range parts {
		if n.DataAtom == atom.Dt {
			dom.Recast(n, atom.Li)
		}
	}
	repairList(list)
}

// flattenTerm makes a defined term one line.
func flattenTerm(term *html.Node) {
	if dom.HasClass(term, "sig") ||
		dom.Find(term, func(n *html.Node) bool { return dom.HasClass(n, "descname", "sig-name") }) != nil {
		asSignature(term)
	}
	if !dom.Holds(term, atom.Pre) {
		makeOneLine(term)
	}
}

// asSignature sets the whole of n as code, which is easier to read than a link for each type.
func asSignature(n *html.Node) {
	for _, link := range dom.FindAll(n, dom.Tag(atom.A)) {
		dropPermalink(link)
	}
	if inner := dom.Find(n, dom.HasID); inner != nil && !dom.HasID(n) {
		dom.SetAttr(n, "id", dom.Attr(inner, "id"))
	}
	dom.SetChildren(n, dom.Element(atom.Code, dom.TextNode(strings.Join(strings.Fields(codeText(n)), " "))))
}

// repairList moves an inner list that stands between items into the item before it.
// A list of whole articles or cards is layout, and becomes plain blocks.
func repairList(list *html.Node) {
	items := dom.Children(list)
	isCard := func(n *html.Node) bool {
		return n.DataAtom == atom.Article || dom.IsHeading(n) && list.DataAtom != atom.Ol
	}
	if len(items) > 0 && dom.Find(items[0], isCard) != nil && dom.Find(items[len(items)-1], isCard) != nil {
		dom.Recast(list, atom.Div)
		return
	}
	if list.DataAtom == atom.Menu {
		dom.Recast(list, atom.Ul)
	}
	var item *html.Node
	for _, n := range items {
		switch {
		case n.DataAtom == atom.Li:
			item = n
		case item != nil && slices.Contains([]atom.Atom{atom.Ul, atom.Ol, atom.Dd}, n.DataAtom):
			dom.Detach(n)
			item.AppendChild(n)
		}
	}
}
