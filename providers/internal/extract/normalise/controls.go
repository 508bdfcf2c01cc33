package normalise

import (
	"cmp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// spellCheckbox turns a task list's checkbox into a symbol. One with an id is usually the toggle of a CSS-only menu.
func spellCheckbox(input *html.Node) bool {
	if dom.Attr(input, "type") != "checkbox" || dom.HasID(input) || !dom.Tag(atom.Li, atom.Td, atom.P)(input.Parent) {
		return false
	}
	sign := "☐ "
	if dom.HasAttr(input, "checked") {
		sign = "☑ "
	}
	dom.SetChildren(input, dom.TextNode(sign))
	return true
}

// spellValue keeps the value of an input that is read-only, such as an install command, or that is inside a sentence.
func spellValue(input *html.Node) bool {
	kind, value := dom.Attr(input, "type"), dom.Attr(input, "value")
	isText := kind == "" || kind == "text" || kind == "url" || kind == "number"
	if !isText || dom.Blank(value) || !dom.HasAttr(input, "readonly") && !inSentence(input) {
		return false
	}
	dom.Recast(input, atom.Code)
	dom.SetChildren(input, dom.TextNode(value))
	return true
}

// spellChoice keeps the shown option of a select that is inside a sentence.
func spellChoice(menu *html.Node) bool {
	selected := dom.Find(menu, func(n *html.Node) bool { return dom.HasAttr(n, "selected") })
	shown := cmp.Or(selected, dom.Find(menu, dom.Tag(atom.Option)))
	if shown == nil || !inSentence(menu) {
		return false
	}
	dom.Recast(menu, atom.Span)
	dom.SetChildren(menu, dom.TextNode(dom.Text(shown)))
	return true
}

// isPlainCopy reports the text box in which a highlighter keeps its code again, for copying.
func isPlainCopy(box *html.Node) bool {
	beside := cmp.Or(dom.NextElement(box), dom.NextElement(box.Parent))
	return beside != nil && dom.Find(beside, isLine) != nil
}
