package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	postNames     = words(`author user username poster byline date time timestamp age`)
	questionNames = words(`question`)
	answerNames   = words(`answer answers`)
	threadPath    = pattern(`(?i)/(questions?|threads?|showthread|viewtopic|t|comments|issues|discussions?|pull)[/.].*\d`)
)

// listsEntries tells an index, a thread or a question with its answers from an article. An article
// may have comments and teasers too, but it has its own prose apart from them.
func listsEntries(body *html.Node, sizes amounts, f facts) bool {
	if sizes[body].prose < shortProse/2 || isAnswered(body, sizes) {
		return true
	}
	inEntries, found, answered := 0, false, false
	var visit func(parent *html.Node)
	visit = func(parent *html.Node) {
		entries := entriesOf(parent, sizes)
		for n := range parent.ChildNodes() {
			if entries[n] {
				inEntries, found = inEntries+sizes[n].prose, true
				answered = answered || answerNames.names(n)
			} else if sizes[n].text > 0 {
				visit(n)
			}
		}
	}
	visit(body)
	apart := sizes[body].prose - inEntries
	return found && (answered || threadPath().MatchString(f.address.Path) || apart < shortProse && inEntries > 2*apart)
}

// isAnswered reports a page that is mostly what it names a question and answers, however few or short.
func isAnswered(body *html.Node, sizes amounts) bool {
	question := find(body, func(n *html.Node) bool { return sizes[n].prose > 0 && questionNames.names(n) })
	if question == nil {
		return false
	}
	answers := find(body, func(n *html.Node) bool { return sizes[n].text > 0 && answerNames.names(n) })
	return answers != nil && (sizes[question].prose+sizes[answers].prose)*2 > sizes[body].prose
}

// hasComments reports prose that the page names as its readers'.
func hasComments(root *html.Node, sizes amounts) bool {
	return find(root, func(n *html.Node) bool {
		return sizes[n].prose > 0 && hasClass(n, "comment") && n.DataAtom != atom.Pre
	}) != nil
}

// entriesOf finds the children of parent that are alike, each with an author, a date or a linked title.
func entriesOf(parent *html.Node, sizes amounts) map[*html.Node]bool {
	groups := map[string][]*html.Node{}
	for n := range parent.ChildNodes() {
		if sizes[n].text > 0 && isBlock(n) && n.DataAtom != atom.P {
			groups[kindOf(n)] = append(groups[kindOf(n)], n)
		}
	}
	entries := map[*html.Node]bool{}
	for _, group := range groups {
		if len(group) > 1 && areEntries(group, sizes) {
			for _, n := range group {
				entries[n] = true
			}
		}
	}
	return entries
}

// areEntries rules out the rows of a page's layout, which are alike outside but not inside,
// and an article followed by others, which has the page's one title and most of its prose.
func areEntries(group []*html.Node, sizes amounts) bool {
	marks, total := map[string]int{}, 0
	for _, n := range group {
		total += sizes[n].prose
	}
	commonest, soleProse := 0, slices.ContainsFunc(group, func(n *html.Node) bool { return sizes[n].prose == total })
	for _, n := range group {
		// A long post may have only short replies, but those are not mostly links.
		if sizes[n].prose*2 > total && find(n, tag(atom.H1)) != nil || soleProse && sizes[n].linkShare() > 0.5 {
			return false
		}
		if mark := find(n, marksEntry); mark != nil {
			marks[kindOf(mark)]++
			commonest = max(commonest, marks[kindOf(mark)])
		}
	}
	return commonest >= 2 && commonest*3 >= len(group)*2
}

// kindOf is the same for elements made from one template. Later classes tell states, such as "odd" or "accepted".
func kindOf(n *html.Node) string {
	class, _, _ := strings.Cut(strings.TrimSpace(attr(n, "class")), " ")
	return n.Data + "." + strings.TrimRight(class, "0123456789")
}

func marksEntry(n *html.Node) bool {
	if isHeading(n) {
		return n.Parent.DataAtom == atom.A || find(n, tag(atom.A)) != nil
	}
	return n.DataAtom == atom.Time || postNames.names(n)
}
