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
		case isTabBar(n):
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
	case href[0] != '#' || closest(link, isHeading) == nil || !isMostOf(link.Parent, link):
		return
	}
	if attr(link, "id") == "" {
		setAttr(link, "id", attr(link, "name"))
	}
	rename(link, atom.Span)
}

// isMostOf reports a child with at most a mark or a number beside it.
func isMostOf(parent, child *html.Node) bool {
	siblings := 0
	for range parent.ChildNodes() {
		if siblings++; siblings > 5 {
			return false
		}
	}
	return 2*len(textOf(child)) >= len(textOf(parent))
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
	title := find(note, hasText)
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

func isTabBar(n *html.Node) bool { return attr(n, "role") == "tablist" || hasClass(n, "tabbed-labels") }

// labelTabs moves each tab's label to its panel, since all the panels are shown, one after another.
func labelTabs(bar *html.Node) {
	var panels []*html.Node
	for n := bar.NextSibling; n != nil && !isTabBar(n); n = n.NextSibling {
		if tabPanel.matches(n) {
			panels = append(panels, n)
		} else {
			panels = append(panels, tabPanel.all(n)...)
		}
	}
	labels := slices.DeleteFunc(slices.Collect(bar.ChildNodes()), func(n *html.Node) bool { return !hasText(n) })
	if len(labels) != len(panels) || len(panels) == 0 || tabPanel.first(bar) != nil {
		return
	}
	for i, panel := range panels {
		panel.InsertBefore(element(atom.P, element(atom.Em, textNode(textOf(labels[i])))), panel.FirstChild)
		setAttr(panel, "class", "")
		show(panel)
	}
	detach(bar)
}
