package epub

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
	"forage/providers/internal/archive"
	"forage/providers/internal/extract/dom"
)

// join writes the chapters one after another, keeping their ids apart.
func (b *book) join(ctx context.Context) (string, error) {
	// A link may lead to a later chapter, so all ids are named before any chapter is written.
	taken := map[string]bool{}
	for _, c := range b.chapters {
		c.nameFragments(taken)
	}
	var out strings.Builder
	out.WriteString("<style>" + strings.ReplaceAll(b.sheets.String(), "<", " ") + "</style>")
	for _, c := range b.chapters {
		dom.Walk(c.body, func(n *html.Node) bool { return b.rewrite(c, n) })
		c.body.DataAtom, c.body.Data = atom.Section, "section"
		c.body.Attr = []html.Attribute{{Key: "id", Val: c.fragments[""]}}
		if err := cmp.Or(ctx.Err(), b.budget.Err()); err != nil {
			return "", err
		}
		if err := html.Render(&out, c.body); err != nil {
			return "", archive.Damaged(c.Href, err)
		}
		c.body = nil
	}
	return out.String(), nil
}

// nameFragments leaves an id as it is unless an earlier chapter has it.
func (c *chapter) nameFragments(taken map[string]bool) {
	c.fragments = map[string]string{}
	stem := clean.Cut(strings.TrimSuffix(path.Base(c.Href), path.Ext(c.Href)), longestStem)
	name := func(id, wanted string) string {
		if c.fragments[id] == "" {
			unique := wanted
			for n := len(taken); taken[unique]; n++ {
				unique = fmt.Sprint(wanted, "-", n)
			}
			c.fragments[id], taken[unique] = unique, true
		}
		return c.fragments[id]
	}
	for n := range c.body.Descendants() {
		for i, a := range n.Attr {
			if isID(n, a) && taken[a.Val] {
				n.Attr[i].Val = name(a.Val, stem+"-"+a.Val)
			} else if isID(n, a) {
				n.Attr[i].Val = name(a.Val, a.Val)
			}
		}
	}
	name("", stem)
	// The body's own id stays a fragment.
	if id := dom.Attr(c.body, "id"); id != "" && !taken[id] {
		anchor := dom.Element(atom.A)
		dom.SetAttr(anchor, "id", name(id, id))
		c.body.InsertBefore(anchor, c.body.FirstChild)
	}
}

// A chapter's name is repeated in its ids, so a long one is cut.
const longestStem = 60

func isID(n *html.Node, a html.Attribute) bool {
	return a.Val != "" && (a.Key == "id" || a.Key == "name" && n.DataAtom == atom.A)
}

// rewrite changes an element that refers to a member, which has no address. It reports whether to enter it.
func (b *book) rewrite(c *chapter, n *html.Node) bool {
	isInside := func(attribute string) bool {
		member, _ := archive.Resolve(c.Href, dom.Attr(n, attribute))
		return member != "" || strings.HasPrefix(dom.Attr(n, attribute), "data:")
	}
	switch n.DataAtom {
	case atom.A:
		if dom.HasAttr(n, "href") && isInside("href") {
			dom.SetAttr(n, "href", b.budget.Spend(b.link(c, dom.Attr(n, "href"))))
		}
	case atom.Img:
		if isInside("src") && dom.Attr(n, "role") != "presentation" {
			b.describe(n, dom.Attr(n, "alt"))
		}
	case atom.Svg:
		if dom.Find(n, isLabel) == nil && dom.Attr(n, "aria-hidden") != "true" {
			b.describe(n, dom.Text(dom.Find(n, isDescription)))
		}
	case atom.Object, atom.Embed, atom.Iframe:
		if !isInside("data") || !isInside("src") {
			break
		}
		dom.RemoveAttr(n, "data") // which leaves its fallback
		if n.DataAtom != atom.Object || !dom.HasText(n) && !dom.Holds(n, atom.Img, atom.Object) {
			replace(n, " "+b.account.Mark("embedded object", 0)+" ")
		}
	case atom.Audio, atom.Video:
		replace(n, " "+b.account.Mark("recording", 0)+" ")
	case atom.Rt:
		if b.full {
			replace(n, " [reading: "+dom.Text(n)+"] ")
		} else {
			b.account.Omit("ruby annotation", 0)
		}
	}
	return true
}

// describe puts words in a picture's place. A mere mark goes after a heading, and so stays out of the outline.
func (b *book) describe(picture *html.Node, description string) {
	replace(picture, archive.Picture(description, b.account))
	if heading := dom.Closest(picture, dom.IsHeading); heading != nil && dom.Blank(description) {
		dom.Detach(picture)
		heading.Parent.InsertBefore(picture, heading.NextSibling)
	}
}

func isLabel(n *html.Node) bool {
	return (n.Data == "text" || n.Data == "foreignObject") && dom.HasText(n)
}

func isDescription(n *html.Node) bool { return n.Data == "title" || n.Data == "desc" }

// replace makes an element plain text, and keeps its id.
func replace(n *html.Node, text string) {
	id := dom.Attr(n, "id")
	n.DataAtom, n.Data, n.Namespace, n.Attr = atom.Span, "span", "", []html.Attribute{{Key: "id", Val: id}}
	dom.SetChildren(n, dom.TextNode(text))
}

// link is empty for a member that is no chapter.
func (b *book) link(from *chapter, reference string) string {
	member, id := archive.Resolve(from.Href, reference)
	to := b.byMember[member]
	if to == nil {
		return ""
	}
	return (&url.URL{Fragment: cmp.Or(to.fragments[id], to.fragments[""])}).String()
}
