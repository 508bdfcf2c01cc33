package normalise

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// keepVisible removes what a browser would not show as text, brings in what it would, and cleans the text.
func (t *tidier) keepVisible(parent *html.Node) {
	for n := parent.FirstChild; n != nil; {
		next := n.NextSibling
		switch {
		case n.Type == html.TextNode:
			n.Data = dom.CleanText(n.Data)
		case n.Type == html.ElementNode && t.ctx.Err() == nil && t.shows(n):
			t.keepVisible(n)
		default:
			parent.RemoveChild(n)
		}
		n = next
	}
}

// shows prepares an element, and reports whether it has anything to show.
func (t *tidier) shows(n *html.Node) bool {
	if rewriteFormula(n) {
		return true
	}
	attachShadow(n)
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Link, atom.Meta, atom.Title, atom.Template, atom.Svg, atom.Canvas, atom.Embed, atom.Video, atom.Audio,
		atom.Source, atom.Select, atom.Datalist, atom.Rp, atom.Rt, atom.Wbr, atom.Noframes, atom.Noembed, atom.Object:
		return false
	case atom.Input:
		return spellCheckbox(n)
	case atom.Textarea: // an example that the reader may edit
		dom.Recast(n, atom.Pre)
		return dom.HasClass(n, "code")
	case atom.Xmp, atom.Listing, atom.Plaintext:
		dom.Recast(n, atom.Pre)
	case atom.Iframe, atom.Frame:
		return t.openFrame(n)
	case atom.Noscript:
		t.fallbacks = append(t.fallbacks, n)
	case atom.Td:
		t.spellIcon(n)
	case atom.Dialog:
		if dom.Recast(n, atom.Div); !dom.HasAttr(n, "open") {
			dom.SetAttr(n, "hidden", "")
		}
	}
	if len(n.Attr) == 0 {
		return true
	}
	l := t.lookOf(n)
	if l.icon || l.onlySpoken && dom.Size(n, shortText) < shortText || l.noSelect && isNumber(n) || isTooltip(n) {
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
	return n.DataAtom == atom.Span && dom.Size(n, 1) > 0 && (dom.Attr(n, "role") == "tooltip" ||
		dom.Size(n, longestTerm) == longestTerm && tooltipNames.Names(n) && tooltipParts.Names(n) && n.Parent.DataAtom == atom.Span)
}

// shortText is more than a label has, and less than a paragraph.
const shortText = 150

// placeStreamedParts does what React's scripts do: each part that came late, with an id such as
// "S:1", replaces the placeholder "B:1" or "P:1" and whatever was shown while it loaded.
func placeStreamedParts(byID map[string]*html.Node) {
	for id, part := range byID {
		prefix, number, streamed := strings.Cut(id, "S:")
		if !streamed {
			continue
		}
		dom.RemoveAttr(part, "hidden")
		place := cmp.Or(byID[prefix+"B:"+number], byID[prefix+"P:"+number])
		if place == nil || place.Parent == nil || dom.Closest(place, func(n *html.Node) bool { return n == part }) != nil {
			continue
		}
		if place == byID[prefix+"B:"+number] {
			removePlaceholder(place)
		}
		dom.Detach(part)
		place.Parent.InsertBefore(part, place)
		dom.RemoveAttr(part, "id")
		if part.DataAtom == atom.Div {
			dom.Recast(part, atom.Span) // it may be a few words of a sentence
		}
	}
}

// removePlaceholder removes what follows start, up to the comment that ends its boundary.
func removePlaceholder(start *html.Node) {
	var placeholder []*html.Node
	for n, depth := start.NextSibling, 0; n != nil; n = n.NextSibling {
		if n.Type == html.CommentNode && strings.HasPrefix(n.Data, "$") {
			depth++
		} else if n.Type == html.CommentNode && n.Data == "/$" {
			if depth--; depth < 0 {
				dom.Element(atom.Div, placeholder...)
				return
			}
		}
		placeholder = append(placeholder, n)
	}
}

// attachShadow shows a web component as its declared template, with its own children in the slots.
func attachShadow(host *html.Node) {
	shadow := host.FirstChild
	if shadow != nil && shadow.Type != html.ElementNode {
		shadow = dom.NextElement(shadow)
	}
	if shadow == nil || shadow.DataAtom != atom.Template || !dom.HasAttr(shadow, "shadowrootmode") && !dom.HasAttr(shadow, "shadowroot") {
		return
	}
	dom.Recast(shadow, atom.Span)
	assigned := map[string][]*html.Node{}
	for child := range host.ChildNodes() {
		if name := dom.Attr(child, "slot"); child != shadow {
			assigned[name] = append(assigned[name], child)
		}
	}
	for _, slot := range dom.FindAll(shadow, dom.Tag(atom.Slot)) {
		if name := dom.Attr(slot, "name"); len(assigned[name]) > 0 {
			dom.SetChildren(slot, assigned[name]...)
			delete(assigned, name)
		}
	}
}

// openFrame puts in a frame's place its text, if the page has that, or else a link to it, if it is of the same site.
func (t *tidier) openFrame(frame *html.Node) bool {
	dom.Recast(frame, atom.Div)
	if markup := dom.Attr(frame, "srcdoc"); markup != "" {
		dom.SetChildren(frame, fragment(markup))
		return true
	}
	source := strings.TrimSpace(cmp.Or(dom.Attr(frame, "src"), dom.Attr(frame, "data-src")))
	target, err := t.Base.Parse(source)
	const smallest = 50
	height, unsized := strconv.Atoi(dom.Attr(frame, "height"))
	if source == "" || err != nil || !isWeb(target) || !t.OnSite(source) || t.lookOf(frame).hidden || unsized == nil && height < smallest {
		return false
	}
	dom.SetChildren(frame, dom.Link(cmp.Or(dom.Attr(frame, "title"), dom.Attr(frame, "name"), "Embedded page"), source))
	return true
}

// settleFallbacks keeps what a page offers in place of its scripts when that is prose which it
// does not show otherwise, or when it has little else.
func (t *tidier) settleFallbacks(body *html.Node) {
	const littleElse = 400
	offered := 0
	for _, n := range t.fallbacks {
		offered += dom.Size(n, 1<<30)
	}
	bare := offered > 0 && dom.Size(body, offered+littleElse) < offered+littleElse
	var long []*html.Node
	for _, n := range t.fallbacks {
		switch {
		case bare:
		case dom.Size(n, littleElse) < littleElse:
			dom.Detach(n)
		default:
			dom.SetAttr(n, "hidden", "")
			long = append(long, n)
		}
	}
	if len(long) == 0 {
		return
	}
	shown := phrasesOf(body)
	for _, n := range long {
		if dom.RemoveAttr(n, "hidden"); shown.has(dom.Text(n)) {
			dom.Detach(n)
		}
	}
}

// spellCheckbox keeps the meaning of a task list's box. One with an id is a switch for a label, as menus without scripts have.
func spellCheckbox(input *html.Node) bool {
	if dom.Attr(input, "type") != "checkbox" || dom.HasID(input) || !dom.Tag(atom.Li, atom.Td, atom.P)(input.Parent) {
		return false
	}
	sign := "☐ "
	if dom.HasAttr(input, "checked") {
		sign = "☑ "
	}
	dom.SetChildren(input, dom.TextNode(sign))
	return true
}

// spellIcon keeps the meaning of an icon that is all of a table's cell.
func (t *tidier) spellIcon(cell *html.Node) {
	if dom.Size(cell, shortText) >= shortText || dom.Holds(cell, atom.Table, atom.Img, atom.Button, atom.Input) {
		return
	}
	label := func(n *html.Node) string { return cmp.Or(dom.Attr(n, "aria-label"), dom.Attr(n, "title")) }
	icon := dom.Find(cell, func(n *html.Node) bool {
		return t.lookOf(n).onlySpoken || n.DataAtom == atom.Svg || dom.Tag(atom.I, atom.Span)(n) && label(n) != "" && !dom.HasText(n)
	})
	if icon != nil && dom.Text(cell) == dom.Text(icon) {
		dom.Prune(icon, dom.Tag(atom.Style))
		icon.Parent.InsertBefore(dom.TextNode(cmp.Or(label(icon), dom.Text(icon))), icon)
	}
}
