package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// normalize rewrites the many ways in which pages mark code, notes and permalinks as one way each.
func normalize(root *html.Node) {
	flattenCode(root)
	for _, n := range findAll(root, func(*html.Node) bool { return true }) {
		switch {
		case n.DataAtom == atom.A:
			dropPermalink(n)
		case isAdmonition(n):
			quoteAdmonition(n)
		case attr(n, "role") == "tablist", hasClass(n, "tabbed-labels"):
			labelTabs(n)
		}
	}
}

// dropPermalink removes the mark beside a heading, and unlinks a heading that is its own mark.
func dropPermalink(link *html.Node) {
	href := attr(link, "href")
	if !strings.Contains(href, "#") {
		return
	}
	text := textOf(link)
	switch {
	case len(text) <= 4 && !hasWord(text) && (href[0] == '#' || strings.ContainsAny(text, "¶§#🔗")), hasClass(link, "headerlink") && isMark(text):
		setChildren(link)
	case href[0] != '#' || closest(link, isHeading) == nil || len(text) < len(textOf(link.Parent))/2:
		return
	}
	if attr(link, "id") == "" {
		setAttr(link, "id", attr(link, "name"))
	}
	rename(link, atom.Span)
}

func isMark(text string) bool { return !hasWord(text) || strings.EqualFold(text, "link") }

var admonitionKinds = []string{"note", "tip", "warning", "caution", "important", "danger"}

func isAdmonition(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Div, atom.Aside, atom.Details:
		return hasClass(n, "admonition", "theme-admonition", "markdown-alert", "api_stability") || hasClass(n, admonitionKinds...)
	}
	return false
}

// quoteAdmonition makes a note a quote that starts with its title in bold.
func quoteAdmonition(note *html.Node) {
	rename(note, atom.Blockquote)
	title := find(note, func(n *html.Node) bool { return textOf(n) != "" })
	if title == nil {
		return
	}
	if name := strings.ToLower(attr(title, "class")); title.DataAtom == atom.Summary || strings.Contains(name, "title") || strings.Contains(name, "heading") {
		if !isHeading(title) || slices.Contains(admonitionKinds, strings.ToLower(textOf(title))) {
			embolden(title)
		}
	}
}

// embolden makes n a paragraph in bold.
func embolden(n *html.Node) {
	for _, inner := range findAll(n, func(n *html.Node) bool { return isBlock(n) || n.DataAtom == atom.Br }) {
		rename(inner, atom.Span)
		inner.AppendChild(textNode(" "))
	}
	rename(n, atom.P)
	wrapChildren(n, atom.Strong)
}

// asSignature sets the whole of n as code, which is easier to read than a link for each type.
func asSignature(n *html.Node) {
	var text strings.Builder
	writeCode(&text, n)
	if inner := find(n, hasID); inner != nil && attr(n, "id") == "" {
		setAttr(n, "id", attr(inner, "id"))
	}
	setChildren(n, element(atom.Code, textNode(strings.Join(strings.Fields(text.String()), " "))))
}

var tabPanel = css(`[role=tabpanel], .tabbed-block`)

// labelTabs moves each tab's label to its panel, since all the panels are shown, one after another.
func labelTabs(bar *html.Node) {
	if bar.Parent == nil {
		return
	}
	labels := slices.DeleteFunc(slices.Collect(bar.ChildNodes()), func(n *html.Node) bool { return textOf(n) == "" })
	panels := tabPanel.all(bar.Parent)
	if len(labels) != len(panels) || tabPanel.first(bar) != nil {
		return
	}
	for i, panel := range panels {
		panel.InsertBefore(element(atom.P, element(atom.Em, textNode(textOf(labels[i])))), panel.FirstChild)
		setAttr(panel, "class", "")
		panel.Attr = slices.DeleteFunc(panel.Attr, func(a html.Attribute) bool { return a.Key == "hidden" })
	}
	detach(bar)
}
