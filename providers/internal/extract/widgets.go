package extract

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// openAccordions makes text of each button that is a heading or a question, and shows the panel that it opens.
func openAccordions(body *html.Node) {
	controlled := map[string]bool{}
	for _, button := range findAll(body, tag(atom.Button)) {
		label, text := button, textOf(button)
		_, expands := lookUp(button, "aria-expanded")
		if parent := button.Parent; (isHeading(parent) || parent.DataAtom == atom.Dt) && isMostOf(parent, button) && textOf(parent) == text {
			label = parent
			rename(button, atom.Span)
		} else if expands && strings.HasSuffix(text, "?") {
			embolden(button)
		} else {
			continue
		}
		// Names such as "accordion-header" would have it taken for part of the site.
		setAttr(label, "class", "")
		controlled[attr(button, "aria-controls")] = true
		if panel := nextElement(label); panel != nil {
			show(panel)
		}
	}
	if delete(controlled, ""); len(controlled) > 0 {
		for _, panel := range findAll(body, func(n *html.Node) bool { return controlled[attr(n, "id")] }) {
			show(panel)
		}
	}
}

func show(n *html.Node) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" || a.Key == "aria-hidden" || a.Key == "style" })
}

// spellSigns keeps the meaning of a task list's boxes, and of an icon that is all of a table's cell.
func spellSigns(body *html.Node) {
	for _, n := range findAll(body, tag(atom.Input, atom.Td)) {
		switch {
		case n.DataAtom == atom.Td:
			if find(n, tag(atom.Table, atom.Img)) == nil {
				spellIcon(n)
			}
		// A box with an id is a switch for a label, as menus and tabs without scripts have.
		case attr(n, "type") == "checkbox" && !hasID(n) && tag(atom.Li, atom.Td, atom.P)(n.Parent):
			sign := "☐ "
			if _, checked := lookUp(n, "checked"); checked {
				sign = "☑ "
			}
			n.Parent.InsertBefore(textNode(sign), n)
		}
	}
}

func spellIcon(cell *html.Node) {
	label := func(n *html.Node) string { return cmp.Or(attr(n, "aria-label"), attr(n, "title")) }
	icon := find(cell, func(n *html.Node) bool {
		return onlySpoken(n) || n.DataAtom == atom.Svg || tag(atom.I, atom.Span)(n) && label(n) != "" && !hasText(n)
	})
	if icon != nil && textOf(cell) == textOf(icon) && find(cell, tag(atom.Button, atom.Input)) == nil {
		if icon.DataAtom == atom.Svg {
			prune(icon, tag(atom.Style))
		}
		icon.Parent.InsertBefore(textNode(cmp.Or(label(icon), textOf(icon))), icon)
	}
}
