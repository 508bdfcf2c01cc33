package normalise

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

// This file tells a hidden block that a visitor can open from one that stays hidden.

var (
	panelNames = dom.Words(`accordion collapse collapsed collapsible answer faq spoiler tab tabs tabcontent pane toggle
		expandable slide slides`)
	foldNames = dom.Words(`accordion collapsible readmore`)
	readMore  = lazy.Regexp(`(?i)^\W*(read|show|see) more\W*$`)
)

// isPanel reports a hidden block that is one click away: by its name, role or holder, or by what stands beside it.
func (t *tidier) isPanel(n *html.Node) bool {
	if !dom.IsBlock(n) || n.Parent == nil {
		return false
	}
	if panelNames.Names(n) || foldNames.Names(n.Parent) ||
		continuationNames.Names(n) && dom.Size(n, proseRun) == proseRun ||
		dom.Attr(n, "role") == "region" && dom.HasAttr(n, "aria-labelledby") ||
		strings.HasSuffix(dom.Attr(n, "epub:type"), "note") {
		return true
	}
	before := elementBefore(n)
	if offersMore(before) || offersMore(dom.NextElement(n)) {
		return true
	}
	hasScripts := len(t.Scripts) > 0
	if strings.HasSuffix(shortTextOf(before), "?") {
		return hasScripts || isSwitch(before)
	}
	if overlayNames.Names(n) || n.Data == "dialog" {
		return false
	}
	return hasScripts && (isSwitch(before) && hasParagraph(n) || takesTurns(n))
}

// elementBefore looks past the wrappers that hold nothing but n.
func elementBefore(n *html.Node) *html.Node {
	const mostWrappers = 2
	for range mostWrappers {
		if n.Parent.DataAtom == atom.Div && n.Parent.Parent != nil && n.PrevSibling == nil && n.NextSibling == nil {
			n = n.Parent
		}
	}
	return dom.PreviousElement(n)
}

// offersMore reports a "read more" that stays on the page.
func offersMore(n *html.Node) bool {
	return readMore().MatchString(shortTextOf(n)) && !leavesPage(n) && dom.Find(n, leavesPage) == nil &&
		dom.Closest(n, leavesPage) == nil
}

func leavesPage(n *html.Node) bool {
	target := dom.Attr(n, "href")
	return n.DataAtom == atom.A && target != "" && target[0] != '#' && !strings.HasPrefix(target, "javascript:")
}

// isSwitch reports a control that acts on its page, or a bar with nothing but those.
func isSwitch(n *html.Node) bool {
	if shortTextOf(n) == "" {
		return false
	}
	if n.Data == "button" || n.Data == "label" || dom.HasAttr(n, "onclick") || dom.Attr(n, "role") == "button" {
		return true
	}
	if n.DataAtom == atom.A {
		return dom.HasAttr(n, "href") && !leavesPage(n)
	}
	for child := range n.ChildNodes() {
		if dom.HasText(child) && !isSwitch(child) {
			return false
		}
	}
	return n.Type == html.ElementNode
}

// takesTurns reports one of a run of like boxes of which another is shown, as slides and the panels of tabs are.
func takesTurns(n *html.Node) bool {
	const longestRun = 20
	for _, step := range []func(*html.Node) *html.Node{dom.PreviousElement, dom.NextElement} {
		for other, count := step(n), 0; count < longestRun && areAlike(n, other); other, count = step(other), count+1 {
			if !dom.HasAttr(other, "hidden") && dom.HasText(other) {
				return true
			}
		}
	}
	return false
}

var isBox = dom.Tag(atom.Div, atom.Section, atom.Article, atom.Figure)

// areAlike reports two boxes with the same classes, but for one that marks a state.
func areAlike(a, b *html.Node) bool {
	const longestClasses = 500
	if b == nil || !isBox(a) || a.Data != b.Data || len(dom.Attr(a, "class"))+len(dom.Attr(b, "class")) > longestClasses {
		return false
	}
	fewer, more := strings.Fields(dom.Attr(a, "class")), strings.Fields(dom.Attr(b, "class"))
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	return len(fewer) > 0 && len(more) <= len(fewer)+1 &&
		!slices.ContainsFunc(fewer, func(class string) bool { return !slices.Contains(more, class) })
}

// shortTextOf is the text of a label, and "" for anything longer.
func shortTextOf(n *html.Node) string {
	if n == nil || dom.Size(n, shortText) >= shortText {
		return ""
	}
	return dom.Text(n)
}
