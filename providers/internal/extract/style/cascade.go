package style

import (
	"strings"

	"golang.org/x/net/html"

	"forage/providers/internal/extract/dom"
)

// Matching takes this many steps at most: some for the page, and some more for each element.
// Past that, rules go untried.
const stepsPerPage, stepsPerElement = 2_000_000, 50

// cascade finds the declarations that win for one element after another.
type cascade struct {
	*sheet
	budget  budget
	winners map[string]winner
	// open has the names of the elements that have been entered.
	open []*name
	// own are those of the last one.
	own []*name
}

type winner struct {
	value string
	rank  uint64
	// rule is nil for a declaration in an attribute.
	rule *rule
}

// The parts of a declaration's rank, above its specificity and its rule's order.
const (
	unlayeredRank = 1 << (60 + iota)
	inlineRank
	importantRank
)

// hints are the attributes that set a property, with less weight than any rule.
var hints = map[string]string{
	"color": "color", "text": "color", "bgcolor": "background-color", "background": "background-image",
	"opacity": "opacity", "font-size": "font-size",
}

// enter finds the winners for an element whose ancestors have been entered. It returns what leave needs.
func (c *cascade) enter(n *html.Node) (depth int) {
	clear(c.winners)
	c.budget += stepsPerElement
	depth = len(c.open)
	for text := range namesOf(n) {
		if name := c.names[text]; name != nil {
			name.open++
			c.open = append(c.open, name)
		}
	}
	c.own = c.open[depth:]
	for _, name := range c.own {
		c.applyRules(n, name.rules)
	}
	for _, a := range n.Attr {
		if a.Key == "style" {
			c.apply(parseInline(a.Val), inlineRank, nil)
		} else if property := hints[a.Key]; property != "" && !strings.Contains(n.Data, "-") {
			c.apply([]declaration{{property: property, value: strings.ToLower(a.Val)}}, 0, nil)
		}
	}
	return depth
}

func (c *cascade) leave(depth int) {
	for _, name := range c.open[depth:] {
		name.open--
	}
	c.open = c.open[:depth]
}

func (c *cascade) applyRules(n *html.Node, rules []*rule) {
	for _, r := range rules {
		c.budget--
		if c.budget <= 0 {
			return
		}
		if r.mayMatch() && c.budget.matches(r.compounds, n) {
			rank := uint64(r.specificity)<<32 | uint64(r.order)
			if !r.inLayer {
				rank |= unlayeredRank
			}
			c.apply(r.declarations, rank, r)
		}
	}
}

func (c *cascade) apply(declarations []declaration, rank uint64, from *rule) {
	for _, d := range declarations {
		candidate := winner{d.value, rank, from}
		if d.important {
			candidate.rank |= importantRank
		}
		if candidate.rank >= c.winners[d.property].rank {
			c.winners[d.property] = candidate
		}
	}
}

// value is that of a property of the element, or "" if nothing sets it.
func (c *cascade) value(property string) string { return c.winners[property].value }

// steady is value, but unknown if the page has a rule that changes it in another state.
func (c *cascade) steady(property string) string {
	w := c.winners[property]
	if c.hasState(w.rule, property) {
		return unknown
	}
	return w.value
}

// sets reports a property with a value that does something.
func (c *cascade) sets(property string) bool {
	switch c.value(property) {
	case "", "none", "initial", "unset", "inherit", "auto", "static", "0", "0px":
		return false
	}
	return true
}

// mayBeRestyled reports an element that a sheet which was not read is likely to style.
func (c *cascade) mayBeRestyled(n *html.Node) bool {
	return c.isPartial && (dom.Attr(n, "class") != "" || dom.HasID(n))
}
