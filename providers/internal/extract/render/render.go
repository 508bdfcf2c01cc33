// Package render is the last stage of extraction: it writes a normalised tree as Markdown.
package render

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/markdown"
)

// Markdown writes root. Links are made absolute against base, but one that leads to a part of the
// page at address is written as its fragment alone. It fails only when ctx ends.
func Markdown(ctx context.Context, root *html.Node, address, base *url.URL) (*markdown.Document, error) {
	r := renderer{ctx: ctx, links: NewLinks(address, base), pictures: map[string]bool{}, holders: map[*html.Node]bool{}}
	r.element(root)
	slices.SortFunc(r.definitions, func(a, b [2]int) int { return a[0] - b[0] })
	return &markdown.Document{Text: r.String(), Anchors: r.Anchors(), Definitions: r.definitions}, ctx.Err()
}

type renderer struct {
	markdown.Writer
	ctx   context.Context
	links *Links
	// lifted collects the code blocks and tables of the cell being written, which cannot hold them.
	lifted      []*html.Node
	definitions [][2]int
	// pictures are the sources of those already written on lines of their own, or without words.
	pictures map[string]bool
	holders  map[*html.Node]bool
	// texEnd is the delimiter that will end the TeX being written, if any is.
	texEnd string
}

func (r *renderer) breakBlock() {
	r.BreakBlock()
	r.texEnd = ""
}

func (r *renderer) children(parent *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		r.node(n)
	}
}

func (r *renderer) node(n *html.Node) {
	switch n.Type {
	case html.TextNode:
		r.prose(n)
	case html.ElementNode:
		r.element(n)
	}
}

func (r *renderer) element(n *html.Node) {
	r.noteID(n)
	if !dom.IsBlock(n) {
		r.inline(n)
		return
	}
	if r.ctx.Err() != nil {
		return
	}
	r.breakBlock()
	switch {
	case r.InCell() && (n.DataAtom == atom.Pre || n.DataAtom == atom.Table):
		r.lifted = append(r.lifted, n)
	case n.DataAtom == atom.Pre:
		r.codeBlock(n)
	case n.DataAtom == atom.Table:
		r.table(n)
	case n.DataAtom == atom.Ul, n.DataAtom == atom.Ol:
		r.list(n)
	case n.DataAtom == atom.Dt && !dom.Holds(n, atom.Pre):
		r.marked(n, markdown.Strong)
	case r.InCell(), r.InHeading():
		r.children(n)
	case dom.IsHeading(n):
		r.Heading(dom.HeadingLevel(n), func() { r.children(n) })
	case n.DataAtom == atom.Dl:
		r.definitionList(n)
	case n.DataAtom == atom.Hr:
		r.Rule()
	case n.DataAtom == atom.Blockquote:
		r.Quote(func() { r.children(n) })
	default:
		r.children(n)
	}
	r.breakBlock()
}

func (r *renderer) noteID(n *html.Node) {
	for _, a := range n.Attr {
		if a.Val != "" && (a.Key == "id" || a.Key == "name" && n.Data == "a") && a.Val == dom.CleanText(a.Val) {
			r.Anchor(a.Val)
		}
	}
}

func (r *renderer) definitionList(list *html.Node) {
	start, end := -1, -1
	finish := func() {
		if start >= 0 && end > start {
			r.definitions = append(r.definitions, [2]int{start, end})
		}
		start, end = -1, -1
	}
	for n := range list.ChildNodes() {
		before := r.Len()
		r.node(n)
		switch {
		case r.Len() == before:
		case n.DataAtom == atom.Dd:
			r.EndLine()
			end = r.Len()
		case n.DataAtom == atom.Dt && (start < 0 || end >= 0):
			finish()
			start = r.LineStart()
		}
	}
	finish()
}

func (r *renderer) list(list *html.Node) {
	number, step := 1, 1
	if dom.HasAttr(list, "reversed") {
		number, step = len(dom.Children(list)), -1
	}
	number = numberIn(list, "start", number)
	// Only a list that starts at 1 may follow a line of text directly.
	tight := number == 1 && r.InItem()
	for n := range list.ChildNodes() {
		if n.DataAtom != atom.Li {
			r.node(n)
			continue
		}
		bullet := markdown.Bullet
		if list.DataAtom == atom.Ol {
			number = numberIn(n, "value", number)
			bullet = markdown.Numbered(max(number, 0))
		}
		r.noteID(n)
		r.breakBlock()
		if r.Item(bullet, tight, func() { r.children(n) }) {
			number, tight = number+step, true
		}
		r.breakBlock()
	}
}

func numberIn(n *html.Node, attribute string, otherwise int) int {
	if number, err := strconv.Atoi(dom.Attr(n, attribute)); err == nil && number >= 0 && number < 1e8 {
		return number
	}
	return otherwise
}

func (r *renderer) codeBlock(pre *html.Node) {
	var code string
	for n := range pre.ChildNodes() {
		if n.Type == html.TextNode {
			code += n.Data
		}
		r.noteID(n)
	}
	r.Lines(markdown.Fence(WithoutBinary(code), dom.Attr(pre, "data-lang")))
}
