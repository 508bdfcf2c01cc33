package normalise

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// rewriteFormula reduces a formula to one form, as code: its TeX where the page has that. It reports whether n is one.
func rewriteFormula(n *html.Node) bool {
	var tex string
	var mathML *html.Node
	switch {
	case n.DataAtom == atom.Math:
		mathML = n
	case n.DataAtom == atom.Script && strings.HasPrefix(dom.Attr(n, "type"), "math/tex"):
		tex = dom.Text(n)
		// MathJax 2 sets its drawings before the source.
		for drawn := dom.PreviousElement(n); drawn != nil &&
			strings.Contains(dom.Attr(drawn, "class"), "MathJax"); drawn = dom.PreviousElement(n) {
			dom.Detach(drawn)
		}
	case n.DataAtom == atom.Img && dom.HasClass(n, "math", "latex", "tex", "formulaInl", "formulaDsp"):
		tex = dom.Attr(n, "alt")
	case n.Data == "mjx-container", n.DataAtom == atom.Span && dom.HasClass(n, "katex", "mwe-math-element"):
		mathML = dom.Find(n, dom.Tag(atom.Math))
	}
	if mathML != nil {
		tex = cmp.Or(dom.Text(dom.Find(mathML, dom.Tag(atom.Annotation))), dom.Attr(mathML, "alttext"))
	}
	if tex != "" {
		dom.SetAttr(n, dom.TeX, "")
	} else if mathML != nil {
		tex = linear(mathML)
	}
	if tex == "" {
		return false
	}
	n.Data, n.Namespace = "math", ""
	dom.Recast(n, atom.Code)
	dom.SetChildren(n, dom.TextNode(strings.Join(strings.Fields(tex), " ")))
	return true
}

// mathSigns go before the second and third parts of a MathML element.
var mathSigns = map[string][]string{
	"mfrac": {"/"}, "msup": {"^"}, "msub": {"_"}, "msubsup": {"_", "^"}, "mover": {"^"}, "munder": {"_"},
	"munderover": {"_", "^"},
}

// linear writes MathML on one line, so that a half does not read as 12.
func linear(n *html.Node) string {
	if n.Type == html.TextNode {
		return strings.TrimSpace(n.Data)
	}
	var parts []string
	for child := range n.ChildNodes() {
		if part := linear(child); part != "" {
			parts = append(parts, part)
		}
	}
	switch signs := mathSigns[n.Data]; {
	case len(parts) == 2 && n.Data == "mroot":
		return grouped(parts[0]) + "^(1/" + grouped(parts[1]) + ")"
	case len(signs) > 0 && len(parts) == len(signs)+1:
		text := grouped(parts[0])
		for i, sign := range signs {
			text += sign + grouped(parts[i+1])
		}
		return text
	case n.Data == "msqrt":
		return "√" + grouped(strings.Join(parts, ""))
	case n.Data == "mtr":
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return strings.Join(parts, "")
}

func grouped(part string) string {
	if utf8.RuneCountInString(part) == 1 || strings.Trim(part, "0123456789") == "" {
		return part
	}
	return "(" + part + ")"
}
