package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	captionNames = words(`caption captions credit credits cutline copyright`)
	clutterNames = words(`byline author authors bio dateline timestamp date published updated meta metadata tags related recommended
		recommendations trending popular promo promotion sponsor sponsored subscribe subscription signup social comments disqus
		gallery slideshow carousel rollover tooltip popover hovercard share advert advertisement ad newsletter print`)
)

// stripClutter removes what a page itself names as standing beside the article.
func stripClutter(body *html.Node) {
	sizes := measure(body)
	whole := sizes[body].prose
	prune(body, func(n *html.Node) bool {
		// A wrapper can have any name, and code and embedded posts are content wherever they are.
		if sizes[n].text == 0 || sizes[n].prose*3 > whole {
			return false
		}
		switch {
		case n.DataAtom == atom.Figcaption || captionNames.names(n) && !isHeading(n):
			return sizes[n].text < 2*shortProse && foldCaption(n)
		case isHeading(n), isCell(n), n.DataAtom == atom.Pre, n.DataAtom == atom.Code, n.DataAtom == atom.Blockquote, !clutterNames.names(n):
			return false
		case !isBlock(n):
			return !inSentence(n, sizes)
		}
		return !namedForHeading(n) && find(n, tag(atom.Pre, atom.Blockquote, atom.Th)) == nil
	})
}

// foldCaption makes a caption the words of its picture, if that has none, and reports whether the caption can go.
func foldCaption(caption *html.Node) bool {
	if find(caption, tag(atom.Img)) != nil {
		return false // a wrapper: the caption itself is within
	}
	if caption.DataAtom == atom.Figcaption && find(caption.Parent, tag(atom.Pre, atom.Table, atom.Blockquote)) != nil {
		return false
	}
	for n := caption.PrevSibling; n != nil; n = n.PrevSibling {
		if n.Type != html.ElementNode {
			continue
		}
		if n.DataAtom != atom.Img {
			n = find(n, tag(atom.Img))
		}
		if n != nil && blank(attr(n, "alt")) {
			setAttr(n, "alt", textOf(caption))
		}
		break
	}
	return true
}

// inSentence reports an inline element that is a few words of a paragraph, such as a date or a name.
func inSentence(n *html.Node, sizes amounts) bool {
	block := closest(n, isBlock)
	isCard := len(findAll(n, tag(atom.A))) > 2
	return (sizes[block].prose > 0 || isCell(block)) && (!isCard || n.Parent == block)
}

// stripTeasers removes the lines and lists that only advertise other pages of the same site.
// Links to other sites are an author's references, and stay.
func stripTeasers(content *html.Node, f facts) {
	sizes := measure(content)
	if sizes[content].linkShare() > 0.4 || find(content, tag(atom.Pre)) != nil {
		return // the links are the point, or a manual's cross-references
	}
	var visit func(parent *html.Node)
	visit = func(parent *html.Node) {
		for n := parent.FirstChild; n != nil; {
			next := n.NextSibling
			switch {
			case !isBlock(n), n.DataAtom == atom.Table, n.DataAtom == atom.Blockquote, n.DataAtom == atom.Dl:
			case isTeaser(n, sizes[n], f):
				if label := previousText(n, sizes); label != nil && isLabel(label, sizes[label]) && !isHeading(n) && !introducesProse(label, n, sizes) {
					detach(label)
				}
				detach(n)
			case n.DataAtom != atom.Ul && n.DataAtom != atom.Ol:
				visit(n)
			}
			n = next
		}
	}
	visit(content)
}

func isTeaser(n *html.Node, size amount, f facts) bool {
	if size.prose > 0 || size.linkShare() < 0.7 || isHeading(n) || find(n, tag(atom.Code, atom.Pre, atom.Table)) != nil {
		return false
	}
	own, links := 0, findAll(n, tag(atom.A))
	for _, link := range links {
		if f.onSite(attr(link, "href")) {
			own++
		}
	}
	// Capitals are how an advertisement, not an author, writes a link.
	text := textOf(n)
	return own*2 > len(links) || len(text) > 20 && text == strings.ToUpper(text) && text != strings.ToLower(text)
}

func previousText(n *html.Node, sizes amounts) *html.Node {
	for n = n.PrevSibling; n != nil && sizes[n].text == 0; n = n.PrevSibling {
	}
	return n
}

// introducesProse reports a heading whose section goes on after the teaser.
func introducesProse(label, teaser *html.Node, sizes amounts) bool {
	n := teaser.NextSibling
	for n != nil && sizes[n].text == 0 {
		n = n.NextSibling
	}
	return isHeading(label) && n != nil && !isHeading(n)
}

// isLabel reports a few words that announce what follows, such as "Read more:".
func isLabel(n *html.Node, size amount) bool {
	text := textOf(n)
	return size.text < proseRun && (isHeading(n) || strings.HasSuffix(text, ":") || strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…"))
}
