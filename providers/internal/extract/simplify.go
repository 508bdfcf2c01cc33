package extract

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
	"forage/providers/wire"
)

// Each line repeats its indentation, and each link its base. These keep a small page from becoming a huge text.
const (
	maxIndents   = 12
	maxLinkBytes = wire.MaxBody
)

// simplifier rewrites what Markdown cannot say, and unwraps what says nothing.
type simplifier struct {
	base      *url.URL
	linkBytes int
}

func (s *simplifier) simplify(parent *html.Node, indents int) {
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode {
			continue
		}
		switch n.DataAtom {
		case atom.Code:
			liftLink(n)
		case atom.Em, atom.I:
			// The converter would put spaces around it.
			if n.FirstChild != nil && n.FirstChild == n.LastChild && n.FirstChild.DataAtom == atom.Code {
				rename(n, atom.Span)
			}
		case atom.Dl:
			listTerms(n)
		case atom.Dt:
			emboldenTerm(n)
		case atom.Summary:
			if rename(n, atom.Div); strings.HasSuffix(textOf(n), "?") && find(n, isBlock) == nil {
				embolden(n)
			}
		case atom.Dd, atom.Figcaption, atom.Caption, atom.Center:
			rename(n, atom.Div)
		case atom.Sup:
			markPower(n)
		}
		within := indents
		switch n.DataAtom {
		case atom.A:
			s.resolveLink(n)
		case atom.Img:
			s.resolveImage(n)
		case atom.Ul, atom.Ol, atom.Blockquote:
			if within++; within > maxIndents {
				rename(n, atom.Div)
			}
		case atom.Li:
			if parent.DataAtom != atom.Ul && parent.DataAtom != atom.Ol {
				rename(n, atom.Div)
			}
		}
		s.simplify(n, within)
	}
}

// listTerms makes a list of a definition list that defines nothing, as DocBook's tables of contents do.
func listTerms(list *html.Node) {
	for n := range list.ChildNodes() {
		if n.Type == html.ElementNode && n.DataAtom != atom.Dt && (n.FirstChild == nil || n.FirstChild.DataAtom != atom.Dl || n.FirstChild != n.LastChild) ||
			n.DataAtom == atom.Dt && hasClass(n, "sig") {
			return
		}
	}
	rename(list, atom.Ul)
	for n := range list.ChildNodes() {
		switch n.DataAtom {
		case atom.Dt:
			rename(n, atom.Li)
		case atom.Dd:
			rename(n, atom.Div)
		}
	}
}

func emboldenTerm(term *html.Node) {
	if hasClass(term, "sig") || find(term, func(n *html.Node) bool { return hasClass(n, "descname", "sig-name") }) != nil {
		asSignature(term)
	}
	if find(term, tag(atom.Pre)) == nil {
		embolden(term)
	}
}

// markPower keeps 2<sup>32</sup> from reading as 232.
func markPower(power *html.Node) {
	if text := power.FirstChild; text != nil && text == power.LastChild && text.Type == html.TextNode && strings.Trim(text.Data, "0123456789-−+nN") == "" {
		text.Data = "^" + text.Data
	}
}

// liftLink turns code that is all one link into a link that is all code, which Markdown can say.
func liftLink(code *html.Node) {
	if link := code.FirstChild; link != nil && link == code.LastChild && link.DataAtom == atom.A {
		code.Attr, link.Attr = link.Attr, code.Attr
		rename(code, atom.A)
		rename(link, atom.Code)
	}
}

// resolveLink makes a link absolute, or plain text if it leads nowhere that a reader can go.
func (s *simplifier) resolveLink(link *html.Node) {
	id, target := cmp.Or(attr(link, "id"), attr(link, "name")), s.absolute(attr(link, "href"))
	link.Attr = []html.Attribute{{Key: "id", Val: id}, {Key: "href", Val: target}}
	switch {
	case find(link, isBlock) != nil:
		// A card is one link around several blocks. Its title alone carries the link.
		rename(link, atom.Div)
		title := cmp.Or(find(link, isHeading), find(link, func(n *html.Node) bool { return isBlock(n) && find(n, isBlock) == nil && hasText(n) }))
		if title != nil && title.DataAtom != atom.Pre && target != "" {
			wrapChildren(title, atom.A)
			setAttr(title.FirstChild, "href", target)
		}
	case target == "":
		rename(link, atom.Span)
	}
}

// resolveImage keeps an image only if it has words to offer.
func (s *simplifier) resolveImage(image *html.Node) {
	words, source := clean.Line(cleanText(attr(image, "alt"))), ""
	if words != "" {
		source = cmp.Or(s.absolute(attr(image, "data-src")), s.absolute(attr(image, "src")))
	}
	image.Attr = []html.Attribute{{Key: "id", Val: attr(image, "id")}, {Key: "alt", Val: words}, {Key: "src", Val: source}}
	if source == "" {
		rename(image, atom.Span)
	}
}

func (s *simplifier) absolute(reference string) string {
	reference = strings.TrimSpace(reference)
	if reference == "" || reference == "#" || s.linkBytes > maxLinkBytes {
		return ""
	}
	target, err := s.base.Parse(cleanText(reference))
	if err != nil || !isWeb(target) && target.Scheme != "mailto" && target.Scheme != "ftp" {
		return ""
	}
	address := target.String()
	s.linkBytes += len(address)
	return address
}
