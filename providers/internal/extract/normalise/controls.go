package normalise

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

func isTick(input *html.Node) bool {
	kind := strings.ToLower(dom.Attr(input, "type"))
	return kind == "checkbox" || kind == "radio"
}

// spellTick writes a check box or a radio button as in a task list, if it has a place in the text.
func spellTick(input *html.Node) bool {
	if !isTick(input) || isToggle(input) {
		return false
	}
	holder := input.Parent
	if holder.DataAtom == atom.Label {
		holder = holder.Parent
	}
	if !isLabelled(input) && !dom.Tag(atom.Li, atom.Td, atom.P)(holder) {
		return false
	}
	box := " [ ] "
	if dom.HasAttr(input, "checked") {
		box = " [x] "
	}
	dom.SetChildren(input, dom.TextNode(box))
	return true
}

// isLabelled reports a box with words just after it, or before it within its label.
func isLabelled(input *html.Node) bool {
	const reach = 4 // a styled box has an empty element or two beside it
	for n, i := input.NextSibling, 0; n != nil && i < reach && !dom.IsBlock(n); n, i = n.NextSibling, i+1 {
		if dom.HasText(n) {
			return true
		}
	}
	return input.Parent.DataAtom == atom.Label && input.PrevSibling != nil && dom.HasText(input.PrevSibling)
}

var toggleNames = dom.Words(`toggle toggler trigger switch menu nav tab tabs tabbed accordion hidden`)

// isToggle reports the unseen box with which a style sheet opens a menu, a tab or a fold: the block after it.
func isToggle(input *html.Node) bool {
	panel := dom.NextElement(input)
	if panel != nil && panel.DataAtom == atom.Label {
		panel = dom.NextElement(panel)
	}
	opensPanel := dom.HasID(input) && !dom.HasAttr(input, "disabled") && panel != nil && dom.IsBlock(panel)
	return opensPanel || toggleNames.Names(input)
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
