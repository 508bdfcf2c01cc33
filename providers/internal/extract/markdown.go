package extract

import (
	"cmp"
	"net/url"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
	"forage/providers/wire"
)

var markdownConverter = sync.OnceValue(func() *converter.Converter {
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithListEndComment(false),
			commonmark.WithHorizontalRule("---"),
		),
		strikethrough.NewStrikethroughPlugin(),
	))
	c.Register.RendererFor("table", converter.TagTypeBlock, renderTable, converter.PriorityEarly)
	c.Register.TextTransformer(protectEntities, converter.PriorityEarly)
	c.Register.TextTransformer(plainBrackets, converter.PriorityLate)
	return c
})

// toMarkdown converts content, and finds where each of its ids ended up.
func toMarkdown(content *html.Node, base *url.URL) (string, map[string]int, error) {
	detach(content)
	root := element(atom.Div, content)
	untangleTables(root)
	simplify(root, base)
	ids := markAnchors(root)
	markdown, err := markdownConverter().ConvertNode(root)
	if err != nil {
		return "", nil, wire.Fail(wire.Schema, "The page could not be turned into text (%v). Try another provider.", err)
	}
	text, anchors := takeAnchors(withoutBinary(clean.Text(string(markdown))), ids)
	return text, anchors, nil
}

// simplify rewrites what Markdown cannot say, and unwraps what says nothing.
func simplify(parent *html.Node, base *url.URL) {
	for n := parent.FirstChild; n != nil; {
		next := n.NextSibling
		switch n.DataAtom {
		case atom.A:
			resolveLink(n, base)
		case atom.Img:
			resolveImage(n, base)
		case atom.Dt:
			if hasClass(n, "sig") || find(n, func(n *html.Node) bool { return hasClass(n, "descname", "sig-name") }) != nil {
				asSignature(n)
			}
			if find(n, tag(atom.Pre)) == nil {
				embolden(n)
			}
		case atom.Dd, atom.Summary, atom.Figcaption, atom.Caption, atom.Center:
			rename(n, atom.Div)
		case atom.Code:
			liftLink(n)
			resolveLink(n, base)
		case atom.Sup:
			// 2<sup>32</sup> must not read as 232.
			if text := textOf(n); n.FirstChild == n.LastChild && text != "" && n.FirstChild.Type == html.TextNode && strings.Trim(text, "0123456789-−+nN") == "" {
				n.FirstChild.Data = "^" + text
			}
		}
		simplify(n, base)
		n = next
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
func resolveLink(link *html.Node, base *url.URL) {
	if link.DataAtom != atom.A {
		return
	}
	id := cmp.Or(attr(link, "id"), attr(link, "name"))
	target := absolute(attr(link, "href"), base)
	link.Attr = []html.Attribute{{Key: "id", Val: id}, {Key: "href", Val: target}}
	if target == "" {
		rename(link, atom.Span)
		return
	}
	if find(link, isBlock) == nil {
		return
	}
	// A card is one link around several blocks. Its title alone carries the link.
	rename(link, atom.Div)
	title := cmp.Or(find(link, isHeading), find(link, func(n *html.Node) bool { return isBlock(n) && find(n, isBlock) == nil && textOf(n) != "" }))
	if title != nil {
		wrapChildren(title, atom.A)
		setAttr(title.FirstChild, "href", target)
	}
}

// resolveImage keeps an image only if it has words to offer.
func resolveImage(image *html.Node, base *url.URL) {
	words := clean.Line(cleanText(attr(image, "alt")))
	source := cmp.Or(absolute(attr(image, "data-src"), base), absolute(attr(image, "src"), base))
	image.Attr = []html.Attribute{{Key: "alt", Val: words}, {Key: "src", Val: source}}
	if words == "" || source == "" {
		rename(image, atom.Span)
	}
}

func absolute(reference string, base *url.URL) string {
	reference = strings.TrimSpace(reference)
	if reference == "" || reference == "#" {
		return ""
	}
	target, err := base.Parse(cleanText(reference))
	if err != nil || !isWeb(target) && target.Scheme != "mailto" && target.Scheme != "ftp" {
		return ""
	}
	return target.String()
}

var entityLike = pattern(`&(#?[0-9A-Za-z]+;)`)

// protectEntities keeps text that is about an entity from being read as one.
func protectEntities(_ converter.Context, text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entityLike().ReplaceAllString(text, "&amp;$1")
}

var (
	opensTag  = pattern(`&lt;([A-Za-z/!?]|$)`)
	innerSign = pattern(`(\S ?)&gt;`)
)

// plainBrackets undoes the converter's entities where a plain sign is safe: "a < b" is easier to read.
func plainBrackets(_ converter.Context, text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	text = strings.ReplaceAll(opensTag().ReplaceAllString(text, `\<$1`), "&lt;", "<")
	return strings.ReplaceAll(innerSign().ReplaceAllString(text, "$1>"), "&gt;", `\>`)
}
