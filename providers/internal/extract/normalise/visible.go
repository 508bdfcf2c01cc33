package normalise

import (
	"cmp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// keepVisible removes what a browser would not show as text, brings in what it would, and cleans the text.
func (t *tidier) keepVisible(parent *html.Node) {
	for n := parent.FirstChild; n != nil; {
		next := n.NextSibling
		if n.Type == html.TextNode {
			n.Data = dom.CleanText(n.Data)
		} else if n.Type == html.ElementNode && t.ctx.Err() == nil && t.prepare(n) {
			t.keepVisible(n)
		} else {
			parent.RemoveChild(n)
		}
		n = next
	}
}

// prepare rewrites an element as it would be shown, and reports whether it has anything to show.
func (t *tidier) prepare(n *html.Node) bool {
	if rewriteFormula(n) {
		return true
	}
	attachShadow(n)
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Link, atom.Meta, atom.Title, atom.Template, atom.Canvas, atom.Video, atom.Audio,
		atom.Source, atom.Datalist, atom.Rp, atom.Rt, atom.Wbr, atom.Noframes, atom.Noembed, atom.Param:
		return false
	case atom.Svg:
		if !t.openDrawing(n) {
			return false
		}
	case atom.Object, atom.Embed:
		if !openObject(n) {
			return false
		}
	case atom.Input:
		if !spellTick(n) && !spellValue(n) {
			return false
		}
	case atom.Select:
		if !spellChoice(n) {
			return false
		}
	case atom.Textarea: // an example to copy or edit, unless it is a form's
		dom.Recast(n, atom.Pre)
		if !dom.HasClass(n, "code") && (!dom.HasAttr(n, "readonly") || isPlainCopy(n)) {
			return false
		}
	case atom.Xmp, atom.Listing, atom.Plaintext:
		dom.Recast(n, atom.Pre)
	case atom.Iframe, atom.Frame:
		return t.openFrame(n)
	case atom.Noscript:
		if !adoptFallback(n) {
			t.fallbacks = append(t.fallbacks, n)
		}
	case atom.Picture:
		adoptSource(n)
	case atom.Img:
		source := realSource(n)
		if dom.Attr(n, "aria-hidden") != "true" {
			source = cmp.Or(t.figures.AddDataURL(source), source)
		}
		settleImage(n, source)
	case atom.Td:
		t.spellIcon(n)
	case atom.Dialog:
		dom.Recast(n, atom.Div)
		if !dom.HasAttr(n, "open") {
			dom.SetAttr(n, "hidden", "")
		}
	}
	if len(n.Attr) == 0 {
		return true
	}
	l := t.lookOf(n)
	if l.icon || l.onlySpoken && labelsControl(n) || l.noSelect && isNumber(n) || isTooltip(n) {
		return false
	}
	if l != (look{}) || dom.HasAttr(n, "hidden") {
		l.spell(n)
	}
	return true
}

var (
	tooltipNames = dom.Words(`tooltip popover hovercard rollover`)
	tooltipParts = dom.Words(`content text block card body box`)
)

// isTooltip reports words that show only under the pointer, and would otherwise land in the middle of a sentence.
// The words that they explain are often named alike, but are few.
func isTooltip(n *html.Node) bool {
	const longestTerm = 60
	return n.DataAtom == atom.Span && dom.HasText(n) && (dom.Attr(n, "role") == "tooltip" ||
		dom.Size(n, longestTerm) == longestTerm && tooltipNames.Names(n) &&
			tooltipParts.Names(n) && n.Parent.DataAtom == atom.Span)
}

var isControl = dom.Tag(atom.A, atom.Button, atom.Label, atom.Summary)

// labelsControl reports a few words that say what a link or a button does, such as "opens in a new tab".
func labelsControl(n *html.Node) bool {
	return dom.Size(n, shortText) < shortText &&
		(isControl(n) || dom.Closest(n, isControl) != nil || dom.Find(n, isControl) != nil)
}

// shortText is more than a label has, and less than a paragraph.
const shortText = 150

// spellIcon keeps the meaning of an icon that is all of a table's cell.
func (t *tidier) spellIcon(cell *html.Node) {
	if dom.Size(cell, shortText) >= shortText || dom.Holds(cell, atom.Table, atom.Img, atom.Button, atom.Input) {
		return
	}
	label := func(n *html.Node) string { return cmp.Or(dom.Attr(n, "aria-label"), dom.Attr(n, "title")) }
	icon := dom.Find(cell, func(n *html.Node) bool {
		return t.lookOf(n).onlySpoken || n.DataAtom == atom.Svg && !t.isFigure(n) ||
			dom.Tag(atom.I, atom.Span)(n) && label(n) != "" && !dom.HasText(n)
	})
	if icon != nil && dom.Find(cell, isHidden) == nil && dom.Text(cell) == dom.Text(icon) {
		dom.Prune(icon, dom.Tag(atom.Style))
		icon.Parent.InsertBefore(dom.TextNode(cmp.Or(label(icon), dom.Text(icon))), icon)
		dom.Detach(icon)
	}
}
