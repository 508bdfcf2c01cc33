package extract

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// rewriteMath leaves one spelling of each formula, its TeX where the page has that.
func rewriteMath(body *html.Node) {
	for _, formula := range findAll(body, tag(atom.Math)) {
		tex := attr(formula, "alttext")
		if source := find(formula, tag(atom.Annotation)); source != nil {
			tex = textOf(source)
		}
		if tex == "" {
			tex = linear(formula)
		}
		if whole := closest(formula, func(n *html.Node) bool { return hasClass(n, "katex", "mwe-math-element") }); whole != nil {
			formula = whole
		}
		rename(formula, atom.Code)
		setChildren(formula, textNode(tex))
	}
}

// mathSigns go before the second and third parts of a MathML element.
var mathSigns = map[string][]string{
	"mfrac": {"/"}, "msup": {"^"}, "msub": {"_"}, "msubsup": {"_", "^"}, "mover": {"^"}, "munder": {"_"}, "munderover": {"_", "^"},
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
