// Package render is the last stage of extraction: it writes a normalised tree as Markdown.
package render

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// Each line repeats its indentation, so this keeps a small page from becoming a huge text.
const maxIndents = 12

// Result is a tree as Markdown.
type Result struct {
	Text string
	// Anchors gives each id the offset of its line.
	Anchors map[string]int
	// Definitions are the byte ranges from a defined term's line to the end of its description, which Markdown cannot show.
	Definitions [][2]int
}

// Markdown writes root. Links are made absolute against base, but one that leads to a part of the
// page at address is written as its fragment alone. It fails only when ctx ends.
func Markdown(ctx context.Context, root *html.Node, address, base *url.URL) (Result, error) {
	r := renderer{ctx: ctx, writer: writer{anchors: map[string]int{}}, links: NewLinks(address, base), pictures: map[string]bool{}}
	r.element(root)
	r.endLine()
	slices.SortFunc(r.definitions, func(a, b [2]int) int { return a[0] - b[0] })
	return Result{Text: string(r.out), Anchors: r.anchors, Definitions: r.definitions}, ctx.Err()
}

type renderer struct {
	writer
	ctx   context.Context
	links *Links
	// lifted collects the code blocks and tables of the cell being written, which cannot hold them.
	lifted      []*html.Node
	definitions [][2]int
	// pictures are the sources of those already written on lines of their own.
	pictures map[string]bool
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
	case r.layout == inCell && (n.DataAtom == atom.Pre || n.DataAtom == atom.Table):
		r.lifted = append(r.lifted, n)
	case n.DataAtom == atom.Pre:
		r.codeBlock(n)
	case n.DataAtom == atom.Table:
		r.table(n)
	case n.DataAtom == atom.Ul, n.DataAtom == atom.Ol:
		r.list(n)
	case n.DataAtom == atom.Dt && !dom.Holds(n, atom.Pre):
		r.marked(n, mark{"**", "**"})
	case r.layout != inFlow:
		r.children(n)
	case dom.IsHeading(n):
		r.heading(n)
	case n.DataAtom == atom.Dl:
		r.definitionList(n)
	case n.DataAtom == atom.Hr:
		r.ruleAhead = len(r.out) > 0
	case n.DataAtom == atom.Blockquote:
		r.indented(n, indent{first: "> ", rest: "> "})
	default:
		r.children(n)
	}
	r.breakBlock()
}

func (r *renderer) noteID(n *html.Node) {
	for _, a := range n.Attr {
		if a.Val != "" && (a.Key == "id" || a.Key == "name" && n.Data == "a") && a.Val == dom.CleanText(a.Val) {
			r.waiting = append(r.waiting, a.Val)
		}
	}
}

func (r *renderer) heading(n *html.Node) {
	r.layout = inHeading
	written := r.indented(n, indent{first: "######"[:dom.HeadingLevel(n)] + " "})
	r.layout = inFlow
	if written {
		r.placeAnchors() // a permalink that holds the id may come after the words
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
		before := len(r.out)
		switch r.node(n); {
		case len(r.out) == before:
		case n.DataAtom == atom.Dd:
			r.endLine()
			end = len(r.out)
		case n.DataAtom == atom.Dt && (start < 0 || end >= 0):
			finish()
			start = r.lineStart
		}
	}
	finish()
}

// indented writes the children of n behind a marker, and reports whether there was anything to write.
func (r *renderer) indented(n *html.Node, marker indent) bool {
	if len(r.indents) >= maxIndents && r.layout == inFlow {
		r.children(n)
		return true
	}
	r.indents = append(r.indents, marker)
	r.children(n)
	last := len(r.indents) - 1
	written := r.indents[last].started
	r.indents = r.indents[:last]
	return written
}

func (r *renderer) list(list *html.Node) {
	number, step := 1, 1
	if dom.HasAttr(list, "reversed") {
		number, step = len(dom.Children(list)), -1
	}
	number = numberIn(list, "start", number)
	// Only a list that starts at 1 may follow a line of text directly.
	tight := number == 1 && len(r.indents) > 0 && r.indents[len(r.indents)-1].item
	for n := range list.ChildNodes() {
		if n.DataAtom != atom.Li {
			r.node(n)
			continue
		}
		bullet := "- "
		if list.DataAtom == atom.Ol {
			number = numberIn(n, "value", number)
			bullet = strconv.Itoa(max(number, 0)) + ". "
		}
		r.noteID(n)
		r.breakBlock()
		if r.indented(n, indent{first: bullet, rest: strings.Repeat(" ", len(bullet)), item: true, tight: tight}) {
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
	fence := Fence(code)
	r.line(fence + dom.Attr(pre, "data-lang"))
	for line := range strings.SplitSeq(WithoutBinary(code), "\n") {
		r.line(line)
	}
	r.line(fence)
}

// Fence is a run of backticks, at least three and longer than any in code.
func Fence(code string) string { return strings.Repeat("`", max(3, longestBackticks(code)+1)) }

// Fenced writes code as a block of its own.
func Fenced(code, language string) string {
	fence := Fence(code)
	return fence + language + "\n" + code + "\n" + fence
}

func longestBackticks(code string) (longest int) {
	run := 0
	for i := range len(code) {
		if run++; code[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
