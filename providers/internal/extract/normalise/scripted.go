package normalise

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// placeStreamedParts does what React's scripts do: each part that came late, with an id such as
// "S:1", replaces the placeholder "B:1" or "P:1" and whatever was shown while it loaded.
func placeStreamedParts(byID map[string]*html.Node) {
	const mostParts = 1000 // parts nest, so more could make a tree of any depth
	var ids []string
	for id, part := range byID {
		if strings.Contains(id, "S:") {
			dom.RemoveAttr(part, "hidden")
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for _, id := range ids[:min(len(ids), mostParts)] {
		part := byID[id]
		prefix, number, _ := strings.Cut(id, "S:")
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
			depth--
			if depth < 0 {
				dom.Element(atom.Div, placeholder...) // moves them out of the page
				return
			}
		}
		placeholder = append(placeholder, n)
	}
}

// attachShadow shows a web component as its declared template, with its own children in the slots.
func attachShadow(host *html.Node) {
	shadow := dom.FirstElement(host)
	if shadow == nil || shadow.DataAtom != atom.Template ||
		!dom.HasAttr(shadow, "shadowrootmode") && !dom.HasAttr(shadow, "shadowroot") {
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
		t.applyStyles(frame)
		return true
	}
	source := strings.TrimSpace(cmp.Or(dom.Attr(frame, "src"), dom.Attr(frame, "data-src")))
	target, err := t.Base.Parse(source)
	const smallest = 50
	height, unsized := strconv.Atoi(dom.Attr(frame, "height"))
	if source == "" || err != nil || !isWeb(target) || !t.OnSite(source) || t.lookOf(frame).hidden ||
		unsized == nil && height < smallest {
		return false
	}
	dom.SetChildren(frame, dom.Link(cmp.Or(dom.Attr(frame, "title"), dom.Attr(frame, "name"), "Embedded page"), source))
	return true
}

// settleFallbacks keeps the content of noscript elements when that is prose which it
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
		dom.RemoveAttr(n, "hidden")
		if shown.has(dom.Text(n)) {
			dom.Detach(n)
		}
	}
}
