package normalise

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

var (
	tabNames      = dom.Words(`tab tabs tabbed tablist tabbar tabset`)
	tabPanelWords = dom.Words(`pane panel content block tabcontent tabpanel`)
)

func isTabPanel(n *html.Node) bool {
	return dom.Attr(n, "role") == "tabpanel" || tabNames.Names(n) && tabPanelWords.Names(n)
}

// labelTabs moves each tab's label to its panel, since all the panels are shown, one after another.
func (t *tidier) labelTabs(bar *html.Node) {
	const longestBar = 1000
	if dom.Size(bar, longestBar) >= longestBar || dom.Find(bar, isTabPanel) != nil || dom.Holds(bar, atom.Pre) {
		return
	}
	labels := dom.Outermost(bar, func(n *html.Node) bool { return dom.Attr(n, "role") == "tab" })
	if len(labels) == 0 {
		labels = slices.DeleteFunc(dom.Children(bar), func(n *html.Node) bool { return !dom.HasText(n) })
	}
	leaves := func(n *html.Node) bool {
		return n.DataAtom == atom.A && !strings.Contains(cmp.Or(dom.Attr(n, "href"), "#"), "#")
	}
	panels := t.panelsOf(bar, labels)
	if len(panels) == 0 || dom.Find(bar, leaves) != nil {
		return
	}
	for i, panel := range panels {
		if panel.DataAtom == atom.Pre || panel.DataAtom == atom.Table {
			dom.WrapChildren(panel, panel.DataAtom).Attr = slices.Clone(panel.Attr)
			unfold(panel.FirstChild)
			dom.Recast(panel, atom.Div)
		}
		t.takeOutHidden(labels[i])
		label := dom.Element(atom.P, dom.Element(atom.Em, dom.TextNode(dom.Text(labels[i]))))
		dom.SetAttr(label, "role", "caption")
		panel.InsertBefore(label, panel.FirstChild)
		unfold(panel)
	}
	dom.Detach(bar)
}

// showsOne reports several blocks of which all but one are hidden.
func showsOne(blocks []*html.Node) bool {
	return len(blocks) > 1 && len(slices.DeleteFunc(slices.Clone(blocks), isHidden)) == 1
}

// panelsOf finds a panel for each label: by what it points at, else by order among what follows the bar.
func (t *tidier) panelsOf(bar *html.Node, labels []*html.Node) (panels []*html.Node) {
	for _, label := range labels {
		panel := t.target(label)
		if inner := dom.Find(label, dom.Tag(atom.A, atom.Button)); panel == nil && inner != nil {
			panel = t.target(inner)
		}
		if panel != nil && !slices.Contains(panels, panel) &&
			dom.Closest(bar, func(n *html.Node) bool { return n == panel }) == nil {
			panels = append(panels, panel)
		}
	}
	if len(panels) == len(labels) {
		return panels
	}
	// The bar may have wrappers of its own.
	for range 3 {
		if dom.NextElement(bar) != nil || bar.Parent.Parent == nil {
			break
		}
		bar = bar.Parent
	}
	var following []*html.Node
	for n := dom.NextElement(bar); n != nil && len(following) < len(labels); n = dom.NextElement(n) {
		following = append(following, n)
	}
	if len(following) == 0 {
		return nil
	}
	isFull := func(candidates []*html.Node) bool { return len(candidates) == len(labels) }
	named := dom.Outermost(following[0], isTabPanel)
	switch inner := dom.Children(following[0]); {
	case isFull(named):
		return named
	case isFull(following) && !slices.ContainsFunc(following, func(n *html.Node) bool { return !isTabPanel(n) }):
		return following
	case isFull(following) && len(t.Scripts) > 0 && showsOne(following):
		return following
	case isFull(inner) && len(inner) > 1 && !slices.ContainsFunc(inner, func(n *html.Node) bool {
		return n.DataAtom != atom.Div && n.DataAtom != atom.Pre
	}):
		return inner
	}
	return nil
}
