package normalise

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// look is the styles of an element that affect its text.
type look struct {
	hidden, onlySpoken, icon                 bool
	struck, raised, lowered, bold, italic    bool
	upright, keepsLines, monospace, noSelect bool
}

func (t *tidier) lookOf(n *html.Node) (l look) {
	for _, a := range n.Attr {
		switch a.Key {
		case "hidden":
			l.hidden = a.Val != "until-found"
		case spoken:
			l.onlySpoken = true
		case "class":
			for class := range strings.FieldsSeq(a.Val) {
				l.classify(class)
			}
		}
	}
	for property, value := range t.typography[n] {
		l.declare(property, value)
	}
	return l
}

// classify handles the classes that the common style libraries define.
func (l *look) classify(class string) {
	switch class {
	case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only", "show-for-sr":
		l.onlySpoken = true
	case "material-icons", "material-icons-outlined", "material-symbols-outlined", "material-symbols-rounded":
		l.icon = true
	case "line-through", "strike", "strikethrough", "text-decoration-line-through":
		l.struck = true
	case "superscript", "align-super":
		l.raised = true
	case "subscript", "align-sub":
		l.lowered = true
	case "whitespace-pre", "whitespace-pre-wrap", "whitespace-pre-line":
		l.keepsLines = true
	case "font-mono", "font-monospace":
		l.monospace = true
	case "select-none":
		l.noSelect = true
	}
}

func (l *look) declare(property, value string) {
	switch property {
	case "text-decoration":
		l.struck = strings.Contains(value, "line-through")
	case "vertical-align":
		l.raised, l.lowered = value == "super", value == "sub"
	case "font-weight":
		l.bold = value == "bold" || value == "bolder" || len(value) == 3 && value >= "600" && value <= "900"
		l.upright = value == "normal" || value == "400"
	case "font-style":
		l.italic = value == "italic"
	case "white-space":
		l.keepsLines = strings.HasPrefix(value, "pre")
	case "font-family":
		l.monospace = strings.Contains(value, "mono") || strings.Contains(value, "courier") ||
			strings.Contains(value, "consolas")
	case "user-select":
		l.noSelect = value == "none"
	}
}

// spell turns the styles of n into the equivalent tags.
func (l look) spell(n *html.Node) {
	if l.hidden {
		dom.SetAttr(n, "hidden", "")
	} else {
		dom.RemoveAttr(n, "hidden")
	}
	if l.upright && n.DataAtom == atom.B {
		dom.Recast(n, atom.Span)
	}
	if (l.keepsLines || l.monospace) && n.DataAtom != atom.Pre && spellLines(n, l) {
		return
	}
	isSpan := n.DataAtom == atom.Span || n.DataAtom == atom.Font
	if l.struck {
		markText(n, atom.Del)
	}
	if l.raised && isSpan {
		markText(n, atom.Sup)
	}
	if l.lowered && isSpan {
		markText(n, atom.Sub)
	}
	if l.bold && isSpan {
		markText(n, atom.Strong)
	}
	if l.italic && isSpan {
		markText(n, atom.Em)
	}
}

// markText puts the text of n within an inline mark, block by block.
func markText(n *html.Node, mark atom.Atom) {
	if dom.Find(n, dom.IsBlock) == nil {
		if n.DataAtom != atom.Pre && dom.HasText(n) {
			dom.WrapChildren(n, mark)
		}
		return
	}
	for _, child := range dom.Children(n) {
		markText(child, mark)
	}
}

var codeNames = dom.Words(
	`code codeblock highlight hljs sourcecode syntax snippet terminal console listing programlisting`)

// spellLines makes a code block of lines that are set as code, and reports that. Other kept lines get breaks.
func spellLines(n *html.Node, l look) bool {
	if dom.Closest(n, dom.Tag(atom.Pre)) != nil ||
		dom.Holds(n, atom.Pre, atom.Table, atom.H1, atom.H2, atom.H3, atom.Li, atom.A) && !l.keepsLines {
		return false
	}
	isCode := n.DataAtom == atom.Code || l.monospace || codeNames.Names(n)
	canHoldCode := n.DataAtom == atom.Div || n.DataAtom == atom.P || dom.HasText(n) && standsAlone(n)
	if isCode && canHoldCode && !dom.Holds(n, atom.Pre) &&
		(l.keepsLines && (hasLines(n) || dom.Holds(n, atom.Div)) || dom.Holds(n, atom.Br) && !dom.Holds(n, atom.P)) {
		dom.Recast(n, atom.Pre)
		return true
	}
	for text := n.FirstChild; l.keepsLines && !isCode && text != nil; text = text.NextSibling {
		if text.Type != html.TextNode || dom.Blank(text.Data) {
			continue
		}
		for line, rest, more := strings.Cut(text.Data, "\n"); more; line, rest, more = strings.Cut(rest, "\n") {
			n.InsertBefore(dom.TextNode(line), text)
			n.InsertBefore(dom.Element(atom.Br), text)
			text.Data = rest
		}
	}
	return false
}
