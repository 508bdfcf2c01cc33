package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/normalise"
)

var (
	// Whole pages load these later, and lose nothing by it.
	extraNames = dom.Words(`comment comments disqus related recommended recommendations share social ad ads advert
		newsletter subscribe signup search cart modal popup sidebar widget footer header nav menu more video player map
		review reviews chat cookie consent like likes`)
	isExtraTag = dom.Tag(atom.Nav, atom.Aside, atom.Header, atom.Footer, atom.Form, atom.Button, atom.A, atom.Pre,
		atom.Code, atom.Figure, atom.Select, atom.Blockquote)
)

// awaitsScripts reports a page with no more than an introduction, and then a place that scripts are to fill.
// It must be asked before the content is selected, which drops such a place.
// Once the scripts have run, a place that they left empty is no sign of more to come.
func awaitsScripts(page *normalise.Parsed, rendered bool) bool {
	if len(page.Scripts) == 0 || normalise.ProseIn(page.Body) >= thinPage {
		return false
	}
	shown, waits := 0, false
	dom.Walk(page.Body, func(n *html.Node) bool {
		if dom.HasAttr(n, "hidden") || n != page.Body && (isExtraTag(n) || extraNames.Names(n)) {
			return false
		}
		waits = waits || !rendered && isEmptyMount(n) || isPlaceholder(n)
		for child := range n.ChildNodes() {
			if child.Type == html.TextNode {
				shown += dom.Size(child, thinPage)
			}
		}
		return true
	})
	return waits && shown < thinPage
}

// isPlaceholder reports a line that says only "Loading…".
func isPlaceholder(n *html.Node) bool {
	return dom.IsBlock(n) && !dom.IsHeading(n) && dom.Size(n, bareShell) < bareShell &&
		dom.Find(n, dom.IsBlock) == nil && dom.Find(n, isExtraTag) == nil && placeholder().MatchString(dom.Text(n))
}
