package normalise

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

var (
	gutterNames = dom.Words(
		`gutter gutters lineno linenos linenodiv linenum linenumber linenumbers ln lnt num nums number numbers`)
	highlighterNames = dom.Words(`highlighter syntaxhighlighter geshi prettyprint codeblock`)
	// lineClasses mark an element that is one line of code; a bare "line" may also be one of a poem.
	lineClasses = []string{
		"line", "cm-line", "CodeMirror-line", "view-line", "ace_line", "code-line", "token-line", "ec-line", "crayon-line",
	}
)

// isCodeBlock detects a block of code, however it is marked up.
func isCodeBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Pre:
		return true
	case atom.Code:
		return n.Data != "math" && dom.HasText(n) && standsAlone(n) && !dom.Holds(n, atom.Pre) &&
			(dom.Holds(n, atom.Br, atom.Div) || n.Parent.DataAtom == atom.Div && hasLines(n))
	case atom.Table:
		return isNumberedCode(n)
	case atom.Div:
		first := dom.FirstElement(n)
		return first != nil && dom.IsBlock(first) && (dom.HasClass(n, "CodeMirror-code") ||
			isLine(first) && (!dom.HasClass(first, "line") || dom.HasClass(n, "fragment") || codeNames.Names(n) ||
				codeNames.Names(n.Parent)))
	case atom.Ol: // a highlighter's way to number lines
		return (highlighterNames.Names(n.Parent) || dom.HasClass(n, "linenums")) && !dom.Holds(n, atom.P, atom.A, atom.Pre)
	}
	return false
}

func isLine(n *html.Node) bool {
	return dom.HasClass(n, lineClasses...) || n.DataAtom == atom.Span && (dom.HasAttr(n, "data-line") || isSetAsBlock(n))
}

func isSetAsBlock(n *html.Node) bool {
	_, display, _ := strings.Cut(dom.Attr(n, "style"), "display:")
	display = strings.TrimSpace(display)
	return strings.HasPrefix(display, "block") || strings.HasPrefix(display, "table-row") ||
		dom.HasClass(n, "block", "table-row")
}

// standsAlone reports an element that has no text beside it.
func standsAlone(n *html.Node) bool {
	for before := n.PrevSibling; before != nil && !dom.IsBlock(before); before = before.PrevSibling {
		if dom.HasText(before) && before.DataAtom != atom.Button {
			return false
		}
	}
	for after := n.NextSibling; after != nil && !dom.IsBlock(after); after = after.NextSibling {
		if dom.HasText(after) && after.DataAtom != atom.Button {
			return false
		}
	}
	return dom.IsBlock(n.Parent)
}

func hasLines(n *html.Node) bool {
	text := false
	for d := range n.Descendants() {
		if d.Type != html.TextNode {
			continue
		}
		data := d.Data
		if !text {
			data = strings.TrimLeft(data, " \t\n")
		}
		text = text || data != ""
		if strings.Contains(data, "\n") {
			return true
		}
	}
	return false
}

// isNumberedCode reports a table that sets line numbers beside code, in one row or in a row for each line.
func isNumberedCode(table *html.Node) bool {
	rows := dom.Rows(table)
	for _, row := range rows {
		cells := dom.Children(row)
		if len(cells) != 2 || dom.HasText(cells[0]) && !isNumber(cells[0]) {
			return false
		}
		named := gutterNames.Names(cells[0]) && (codeNames.Names(cells[1]) || codeNames.Names(table))
		if !named && !dom.HasAttr(cells[0], "data-line-number") &&
			(len(rows) > 1 || !dom.HasText(cells[0]) || !dom.Holds(cells[1], atom.Pre)) {
			return false
		}
	}
	return len(rows) > 0
}

// isNumber reports an element whose text is only digits.
func isNumber(n *html.Node) (digits bool) {
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			if strings.Trim(d.Data, "0123456789 \t\n\u00a0") != "" {
				return false
			}
			digits = digits || !dom.Blank(d.Data)
		}
	}
	return digits
}

// isGutter reports the line numbers within a code block. A highlighter calls a literal "number" too.
func isGutter(n *html.Node) bool {
	if len(n.Attr) == 0 || dom.HasText(n) && !isNumber(n) || isLine(n) {
		return false
	}
	class := strings.ToLower(dom.Attr(n, "class"))
	return dom.HasClass(n, "ln", "lnt", "gutter") || dom.Attr(n, "aria-hidden") == "true" ||
		gutterNames.Names(n) && (strings.Contains(class, "line") || strings.Contains(class, "gutter"))
}

// isVariant reports one of several versions of an example, between which a visitor can switch.
func isVariant(n *html.Node) bool { return n.DataAtom == atom.Code && declaredLanguage(n, false) != "" }

// takeOutHiddenCode spares the versions of an example, if there is a switch in the block or before it.
func (t *tidier) takeOutHiddenCode(block *html.Node) {
	hidden := dom.Outermost(block, isHidden)
	if len(hidden) > 0 && (dom.Holds(block, atom.Input, atom.Select) || isSwitch(dom.PreviousElement(block))) {
		hidden = slices.DeleteFunc(hidden, isVariant)
	}
	for _, n := range hidden {
		t.takeOut(n)
	}
}

// flattenCode reduces a code block to its text and its language.
func flattenCode(block *html.Node) {
	if block.DataAtom == atom.Table {
		for _, row := range dom.Rows(block) {
			cells := dom.Children(row)
			dom.SetChildren(row, cells[1])
			dom.SetAttr(row, "class", "line")
		}
	}
	language := languageOf(block)
	text := strings.TrimLeft(strings.TrimRight(codeText(block), " \t\n"), "\n")
	// Ids stay, as empty elements: a constant or a field is linked to within its declaration.
	children := dom.FindAll(block, dom.HasID)
	for _, n := range children {
		dom.Recast(n, atom.Span)
		dom.SetChildren(n)
	}
	dom.Recast(block, atom.Pre)
	dom.SetAttr(block, "data-lang", language)
	dom.SetChildren(block, append(children, dom.TextNode(text))...)
	if text == "" || strings.HasPrefix(strings.TrimSpace(text), "1\n2") && isNumber(block) && besideCode(block) {
		dom.Recast(block, atom.Div)
		dom.SetChildren(block)
	}
}

// besideCode reports a block that has code right after it, as a column of line numbers has.
func besideCode(n *html.Node) bool {
	next := dom.NextElement(n)
	if next == nil {
		next = dom.NextElement(n.Parent)
	}
	return next != nil && (next.DataAtom == atom.Pre || next.DataAtom == atom.Code || dom.Holds(next, atom.Pre))
}

func codeText(n *html.Node) string {
	var code codeWriter
	code.children(n)
	return string(code.text)
}

type codeWriter struct {
	text []byte
	// ended says that the last line end was added for an element, so one that follows it is the same.
	ended bool
}

func (c *codeWriter) children(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			c.write(n)
		case n.DataAtom == atom.Br:
			if !c.ended {
				c.text = append(c.text, '\n')
			}
			c.ended = false
		case n.DataAtom == atom.Button, n.DataAtom == atom.Input:
		case dom.HasAttr(n, "hidden") && !isVariant(n), isGutter(n):
		case isLine(n), n.DataAtom == atom.Li:
			c.endLine()
			before := len(c.text)
			c.children(n)
			if len(c.text) == before {
				c.text = append(c.text, '\n')
			}
			c.endLine()
			c.ended = true
		case dom.IsCell(n):
			c.children(n)
		// Node.js sets each module system's version of an example in one block.
		case dom.IsBlock(n), isVariant(n) && n.PrevSibling != nil && n.PrevSibling.DataAtom == atom.Code:
			c.endLine()
			c.children(n)
			c.endLine()
		default:
			c.children(n)
		}
	}
}

func (c *codeWriter) write(n *html.Node) {
	text := n.Data
	next := n.NextSibling
	switch {
	case dom.Blank(text) && n.Parent.DataAtom != atom.Pre && dom.IsBlock(n.Parent) &&
		(next != nil && dom.IsBlock(next) || next == nil && n.PrevSibling != nil && dom.IsBlock(n.PrevSibling)):
		return // the page's own layout, between lines that are elements
	case c.ended:
		text = strings.TrimPrefix(text, "\n")
	}
	c.text, c.ended = append(c.text, text...), false
}

func (c *codeWriter) endLine() {
	if len(c.text) > 0 && !bytes.HasSuffix(c.text, []byte("\n")) {
		c.text, c.ended = append(c.text, '\n'), true
	}
}
