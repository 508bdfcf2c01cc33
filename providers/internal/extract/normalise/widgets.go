package normalise

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

// Folded is the attribute of a block that a visitor sees after a click: a tab's panel, or an accordion's.
const Folded = "data-folded"

// respellWidget opens up tabs and accordions, and gives notes and ARIA's roles their tags.
func (t *tidier) respellWidget(n *html.Node) {
	switch role := dom.Attr(n, "role"); {
	case role == "table", role == "grid":
		buildTable(n)
	// Some forums give each comment this role, for a screen reader to jump by.
	case role == "heading" && !dom.IsHeading(n) && !dom.Holds(n, atom.P) && dom.Size(n, shortText) < shortText:
		dom.Recast(n, atom.Lookup([]byte("h"+dom.Attr(n, "aria-level"))))
		if !dom.IsHeading(n) {
			dom.Recast(n, atom.H2)
		}
	case role == "tabpanel":
		unfold(n)
	case isAdmonition(n):
		quoteAdmonition(n)
	case role == "tablist", dom.IsBlock(n) && tabNames.Names(n):
		t.labelTabs(n)
	case n.DataAtom == atom.Button && isAPIButton(n):
		spellAPIButton(n)
	case n.DataAtom == atom.Button, dom.HasAttr(n, "aria-expanded"):
		t.openFold(n)
	}
	if dom.HasAttr(n, "hidden") && t.isPanel(n) {
		unfold(n)
	}
	spellAuthor(n)
}

// spellAuthor writes at the top of a post the name that it has only as an attribute, for a script to show.
func spellAuthor(post *html.Node) {
	name := dom.CleanText(cmp.Or(dom.Attr(post, "data-author"), dom.Attr(post, "author")))
	if !strings.ContainsFunc(name, unicode.IsLetter) || !dom.HasText(post) || dom.Find(post, dom.IsBlock) == nil ||
		post.DataAtom == atom.Tr {
		return
	}
	for n := range post.Descendants() {
		if n.Type == html.TextNode && strings.Contains(n.Data, name) {
			return
		}
	}
	byline := dom.Element(atom.P, dom.Element(atom.Strong, dom.TextNode(name)))
	dom.SetAttr(byline, "class", "author")
	post.InsertBefore(byline, post.FirstChild)
}

func unfold(n *html.Node) {
	dom.RemoveAttr(n, "hidden")
	dom.SetAttr(n, Folded, "")
}

// openFold makes text of a button that is a heading or a question, and shows the panel that it opens.
func (t *tidier) openFold(button *html.Node) {
	if dom.Size(button, 2*shortText) >= 2*shortText {
		if button.DataAtom == atom.Button {
			dom.Recast(button, atom.Span)
		}
		return
	}
	label, text, panel := button, dom.Text(button), t.target(button)
	switch parent := button.Parent; {
	case text == "":
		return
	case (dom.IsHeading(parent) || parent.DataAtom == atom.Dt) && isMostOf(parent, button) && dom.Text(parent) == text:
		label = parent
		dom.Recast(button, atom.Span)
	case dom.Find(button, dom.IsHeading) != nil:
		dom.Recast(button, atom.Div)
	case strings.HasSuffix(text, "?") && (dom.HasAttr(button, "aria-expanded") || strings.Count(text, " ") > 2),
		button.DataAtom == atom.Button && (panelNames.Names(button) || panel != nil && hasParagraph(panel)) &&
			!opensMore().MatchString(text):
		embolden(button)
	default:
		if panel != nil && hasParagraph(panel) {
			unfold(panel)
		}
		return
	}
	panel = cmp.Or(panel, dom.NextElement(label))
	if panel != nil {
		unfold(panel)
	}
}

var opensMore = lazy.Regexp(`(?i)\b(more|less|all|menu|close|toggle|expand|collapse)\b`)

func hasParagraph(n *html.Node) bool {
	return dom.Holds(n, atom.P, atom.Pre) && !dom.Holds(n, atom.Nav, atom.Form)
}

// target is the element that a button or a tab controls, or nil.
func (t *tidier) target(control *html.Node) *html.Node {
	for _, name := range []string{"aria-controls", "data-bs-target", "data-target", "data-tab", "href"} {
		if n := t.byID[strings.TrimPrefix(dom.Attr(control, name), "#")]; n != nil && n.Parent != nil && n.FirstChild != nil {
			return n
		}
	}
	return nil
}

var admonitionKinds = []string{"note", "tip", "warning", "caution", "important", "danger"}

func isAdmonition(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Div, atom.Aside, atom.Details:
		return dom.HasClass(n, "admonition", "theme-admonition", "markdown-alert", "api_stability", "starlight-aside") ||
			dom.HasClass(n, admonitionKinds...) || n.DataAtom == atom.Aside && dom.HasClass(n, "callout")
	}
	return false
}

// quoteAdmonition makes a note a quote that starts with its title in bold.
func quoteAdmonition(note *html.Node) {
	dom.Recast(note, atom.Blockquote)
	title := dom.Find(note, dom.HasText)
	if title == nil {
		return
	}
	name := strings.ToLower(dom.Attr(title, "class"))
	if title.DataAtom == atom.Summary || strings.Contains(name, "title") || strings.Contains(name, "heading") {
		if !dom.IsHeading(title) || slices.Contains(admonitionKinds, strings.ToLower(dom.Text(title))) {
			embolden(title)
		}
	}
}

// embolden makes n a paragraph in bold.
func embolden(n *html.Node) {
	makeOneLine(n)
	dom.Recast(n, atom.P)
	dom.WrapChildren(n, atom.Strong)
}

func makeOneLine(n *html.Node) {
	for _, inner := range dom.FindAll(n, func(n *html.Node) bool { return dom.IsBlock(n) || n.DataAtom == atom.Br }) {
		dom.Recast(inner, atom.Span)
		inner.AppendChild(dom.TextNode(" "))
	}
}
