package render

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
	"forage/providers/internal/extract/dom"
	"forage/providers/markdown"
)

func (r *renderer) inline(n *html.Node) {
	switch n.DataAtom {
	case atom.Br:
		if r.InLink() { // each line would repeat the target
			r.Space()
		} else {
			r.BreakLine()
		}
	case atom.Strong, atom.B:
		r.emphasis(n, markdown.Strong)
	case atom.Em, atom.I:
		r.emphasis(n, markdown.Emphasis)
	case atom.Del, atom.S, atom.Strike:
		r.marked(n, markdown.Struck)
	case atom.A:
		r.link(n, r.children)
	case atom.Img:
		r.image(n)
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt, atom.Var:
		r.code(n)
	case atom.Sup:
		r.superscript(n)
	case atom.Sub:
		r.subscript(n)
	case atom.Q:
		r.Raw("“")
		r.children(n)
		r.Raw("”")
	default:
		r.children(n)
	}
}

func (r *renderer) marked(n *html.Node, m markdown.Mark) { r.Marked(m, func() { r.children(n) }) }

// emphasis is left out where it adds nothing: bold in a heading, and italics around code or a sign.
func (r *renderer) emphasis(n *html.Node, m markdown.Mark) {
	only := n.FirstChild
	if only != n.LastChild {
		only = nil
	}
	if r.InHeading() && m == markdown.Strong ||
		only != nil && (only.DataAtom == atom.Code && m == markdown.Emphasis ||
			only.Type == html.TextNode && !dom.HasWord(only.Data)) {
		r.children(n)
		return
	}
	r.marked(n, m)
}

// link writes content as a link, or as plain text if its target cannot be followed.
func (r *renderer) link(n *html.Node, content func(*html.Node)) {
	target := r.links.Resolve(dom.Attr(n, "href"))
	if target == "" || r.InLink() {
		content(n)
		return
	}
	r.Marked(markdown.LinkTo(target), func() { content(n) })
}

// image writes a figure. An ornament leaves only its words, and those only where they stand for something.
func (r *renderer) image(n *html.Node) {
	words := clean.Line(dom.CleanText(dom.Attr(n, "alt")))
	if dom.HasAttr(n, dom.Ornament) {
		if words != "" && r.standsForWords(n, words) {
			r.Text(words)
		}
		return
	}
	source := r.links.Resolve(dom.Attr(n, "src"))
	if source == "" || words == "" && (r.pictures[source] || r.isThumbnail(n)) {
		return
	}
	// A gallery repeats its pictures. One in a line of text or a cell may mean something each time.
	alone := r.StartsTopBlock() && n.NextSibling == nil
	if alone && r.pictures[source] {
		return
	}
	if alone || words == "" {
		r.pictures[source] = true
	}
	r.Image(words, source)
}

// standsForWords reports an emoji, and an icon that is in a sentence or is all of a link or a cell.
func (r *renderer) standsForWords(icon *html.Node, words string) bool {
	isWords := func(n *html.Node) bool { return n != nil && n.Type == html.TextNode && dom.HasWord(n.Data) }
	holder := dom.Closest(icon, dom.Tag(atom.A, atom.Td, atom.Th))
	return !dom.HasWord(words) || isWords(icon.PrevSibling) || holder != nil && !r.hasText(holder)
}

// isThumbnail reports an image in a link that has words, as in a list of other pages.
func (r *renderer) isThumbnail(image *html.Node) bool {
	link := dom.Closest(image, dom.Tag(atom.A))
	return link != nil && r.hasText(link) && dom.Closest(image, dom.Tag(atom.Figure)) == nil
}

// hasText remembers its answers, since each of many images may ask about the same element.
func (r *renderer) hasText(holder *html.Node) bool {
	if _, known := r.holders[holder]; !known {
		r.holders[holder] = dom.HasText(holder)
	}
	return r.holders[holder]
}

func (r *renderer) code(n *html.Node) {
	// Code that is all one link becomes a link that is all code, which Markdown can say.
	if link := n.FirstChild; link != nil && link == n.LastChild && link.DataAtom == atom.A {
		r.noteID(link)
		r.link(link, r.code)
		return
	}
	var text string
	if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode {
		text = only.Data
	} else {
		text = r.codeText(n)
	}
	code := strings.TrimSpace(text)
	if !strings.HasPrefix(text, code) || code == "" && text != "" {
		r.Space()
	}
	if code == "" {
		return
	}
	if line := WithoutBinary(clean.Line(code)); dom.HasAttr(n, dom.TeX) {
		r.Formula(line)
	} else {
		r.Code(line)
	}
	if !strings.HasSuffix(text, code) {
		r.Space()
	}
}

func (r *renderer) codeText(code *html.Node) string {
	var text strings.Builder
	for n := range code.Descendants() {
		r.noteID(n)
		switch {
		case n.Type == html.TextNode:
			text.WriteString(n.Data)
		case n.DataAtom == atom.Br:
			text.WriteByte(' ')
		case n.DataAtom == atom.Sup:
			text.WriteByte('^')
		case n.DataAtom == atom.Sub:
			text.WriteByte('_')
		}
	}
	return text.String()
}

// superscript keeps 2<sup>32</sup> from reading as 232. Ordinals, signs and links to notes need no help.
func (r *renderer) superscript(n *html.Node) {
	switch text := dom.Text(n); {
	case !dom.HasWord(text), text[0] == '[', dom.Holds(n, atom.A), r.InLink() && n.PrevSibling == nil,
		slices.Contains([]string{"st", "nd", "rd", "th", "er", "re", "ème", "TM", "SM"}, text):
		r.children(n)
	default:
		r.script(n, "^", text)
	}
}

func (r *renderer) subscript(n *html.Node) {
	switch text := dom.Text(n); {
	case !dom.HasWord(text), !r.Touches(): // a line of small print, not an index
		r.children(n)
	case strings.Trim(text, "0123456789") == "":
		r.Raw(strings.Map(func(digit rune) rune { return digit - '0' + '₀' }, text))
	default:
		r.script(n, "_", text)
	}
}

// script puts a raised or lowered text after its sign, in brackets where its end would be unclear.
func (r *renderer) script(n *html.Node, sign, text string) {
	next := ' '
	if after := n.NextSibling; after != nil && after.Type == html.TextNode {
		next, _ = utf8.DecodeRuneInString(after.Data)
	}
	if !dom.IsWordRune(next) && !strings.ContainsFunc(strings.TrimLeft(text, "-−+"),
		func(r rune) bool { return !dom.IsWordRune(r) }) {
		r.Raw(sign)
		r.children(n)
		return
	}
	r.Raw(sign + "(")
	r.children(n)
	r.Raw(")")
}
