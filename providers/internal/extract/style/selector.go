package style

import (
	"bytes"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"

	"forage/providers/internal/extract/dom"
)

// selector leaves its compounds to cascadia, but follows the combinators itself, so that the work can be bounded.
type selector struct {
	compounds []compound
	// names are those of its classes, ids and attributes that the page has.
	names []*name
	// subject has the names of its last compound, and key is the last of those.
	subject []*name
	key     *name
	// needs are the names that a matching element or its ancestors must have.
	needs       []*name
	specificity int
	// canMatch is false if it needs a name that the page lacks, or could take long to match.
	canMatch bool
	// afterClick says that it is matched as if its boxes were ticked and its links followed.
	afterClick bool
	// unread has the names in its last compound, if it styles them in a way that is not followed.
	unread []*name
	// isPart says that it styles a pseudo-element.
	isPart bool
}

type compound struct {
	text string
	// combinator joins it to the compound before.
	combinator     byte
	countsSiblings bool
	matcher        cascadia.Matcher
}

const (
	tagWeight, classWeight, idWeight = 1, 1 << 8, 1 << 16
	// longestSelector is in tokens.
	longestSelector = 64
)

// parseSelectors reads a list, less the selectors that have nothing to do with a page that has these names.
func parseSelectors(tokens []css.Token, onPage names) (list []*selector) {
	start, depth := 0, 0
	for i := 0; i <= len(tokens); i++ {
		if i < len(tokens) && (depth > 0 || tokens[i].TokenType != css.CommaToken) {
			depth += nesting(tokens[i])
			continue
		}
		if one := tokens[start:i]; len(one) <= longestSelector && concerns(one, onPage) {
			list = append(list, parseSelector(one, onPage))
		}
		start = i + 1
	}
	return list
}

func nesting(token css.Token) int {
	switch token.TokenType {
	case css.FunctionToken, css.LeftParenthesisToken, css.LeftBracketToken:
		return 1
	case css.RightParenthesisToken, css.RightBracketToken:
		return -1
	}
	return 0
}

// concerns spares most rules of a large sheet any further work: the page has none of their classes and ids.
func concerns(tokens []css.Token, onPage names) bool {
	named := false
	for i := range tokens {
		kind, text := nameAt(tokens, i)
		if kind != 0 && onPage[string(text)] != nil {
			return true
		}
		named = named || kind != 0
	}
	return !named && len(tokens) > 0
}

// nameAt reads the class, id or attribute that a token names. For any other token, kind is 0.
func nameAt(tokens []css.Token, i int) (kind byte, text []byte) {
	switch token := tokens[i]; {
	case token.TokenType == css.HashToken:
		kind, text = '#', token.Data[1:]
	case token.TokenType == css.IdentToken && i > 0 && isSign(tokens[i-1], ".["):
		kind, text = tokens[i-1].Data[0], token.Data
	}
	if bytes.IndexByte(text, '\\') >= 0 {
		text = bytes.ReplaceAll(text, []byte(`\`), nil)
	}
	return kind, text
}

func isSign(token css.Token, signs string) bool {
	return len(token.Data) == 1 && strings.IndexByte(signs, token.Data[0]) >= 0
}

// unreadFunctions are slow to match, or not known to cascadia.
var unreadFunctions = dom.Words(`is( where( has( haschild( contains( containsown( matches( matchesown( lang(`)

func parseSelector(tokens []css.Token, onPage names) *selector {
	s := &selector{canMatch: true, key: onPage[anyElement]}
	start, depth, combinator, isUnread := 0, 0, byte(0), false
	for i, token := range tokens {
		switch kind, text := nameAt(tokens, i); {
		case isSign(token, " >+~") && depth > 0:
			isUnread = true
		case isSign(token, " >+~"):
			s.addCompound(tokens[start:i], combinator)
			if isSign(token, " >") {
				s.needs = append(s.needs, s.subject...)
			}
			start, combinator, s.subject, s.key = i+1, token.Data[0], nil, onPage[anyElement]
		case token.TokenType == css.FunctionToken:
			isUnread = isUnread || unreadFunctions()[strings.ToLower(string(token.Data))]
		case token.TokenType == css.ColonToken && depth == 0:
			s.specificity += classWeight
		case kind == '#' && depth == 0:
			s.addName(onPage[string(text)], idWeight)
		case kind == '.' && depth == 0, kind == '[' && depth == 1:
			s.addName(onPage[string(text)], classWeight)
		case token.TokenType == css.IdentToken && i == start:
			s.addName(onPage[strings.ToLower(string(token.Data))], tagWeight)
		}
		depth += nesting(token)
	}
	s.addCompound(tokens[start:], combinator)
	s.needs = append(s.needs, s.subject...)
	last := s.compounds[len(s.compounds)-1].text
	switch {
	case strings.HasSuffix(last, ":before"), strings.HasSuffix(last, ":after"):
		if s.canMatch {
			return &selector{isPart: true, unread: namesIn(tokens[start:], onPage)}
		}
		return &selector{}
	case strings.Contains(last, "::"):
		return &selector{} // it styles no element
	case isUnread && s.canMatch:
		s.canMatch, s.unread = false, namesIn(tokens[start:], onPage)
	}
	return s
}

// namesIn lists the classes, ids and attributes of a compound that the page has, or else its tags.
func namesIn(tokens []css.Token, onPage names) []*name {
	var named, tags []*name
	for i, token := range tokens {
		if kind, text := nameAt(tokens, i); kind != 0 {
			named = append(named, onPage[string(text)])
		} else if token.TokenType == css.IdentToken {
			tags = append(tags, onPage[string(token.Data)])
		}
	}
	if len(named) == 0 {
		named = tags
	}
	return slices.DeleteFunc(named, func(n *name) bool { return n == nil })
}

// addName takes nil for a name that the page lacks.
func (s *selector) addName(n *name, weight int) {
	s.specificity += weight
	if n == nil {
		s.canMatch = false
		return
	}
	s.subject, s.key = append(s.subject, n), n
	if weight != tagWeight {
		s.names = append(s.names, n)
	}
}

// clickable turns a state into what an element needs to get into it.
var clickable = strings.NewReplacer(":checked", "[type]", ":target", "[id]")

func (s *selector) addCompound(tokens []css.Token, combinator byte) {
	text := textOf(tokens)
	if (strings.Contains(text, ":checked") || strings.Contains(text, ":target")) && !strings.Contains(text, ":not(") {
		text, s.afterClick = clickable.Replace(text), true
	}
	counts := strings.Contains(text, ":nth-") || strings.Contains(text, "-of-type") || strings.Contains(text, ":only-")
	s.compounds = append(s.compounds, compound{text: text, combinator: combinator, countsSiblings: counts})
}

// mayMatch is a quick test of the element that is being matched.
func (s *selector) mayMatch() bool {
	return !slices.ContainsFunc(s.needs, func(n *name) bool { return n.open == 0 })
}

// budget is the number of steps that matching may still take.
type budget int

// matches reports whether n matches the last of compounds, in the place that those before it describe.
func (b *budget) matches(compounds []compound, n *html.Node) bool {
	last, before := &compounds[len(compounds)-1], compounds[:len(compounds)-1]
	if !b.spend(last, n) || !last.matches(n) {
		return false
	}
	if len(before) == 0 {
		return true
	}
	step := func(n *html.Node) *html.Node { return n.Parent }
	if last.combinator == '+' || last.combinator == '~' {
		step = dom.PreviousElement
	}
	for other := step(n); other != nil && *b > 0; other = step(other) {
		if b.matches(before, other) {
			return true
		}
		if last.combinator == '>' || last.combinator == '+' {
			break
		}
	}
	return false
}

// spend pays for one comparison, and reports whether it can be afforded.
func (b *budget) spend(c *compound, n *html.Node) bool {
	const bytesPerStep = 128
	size := len(c.text)
	for _, a := range n.Attr {
		size += len(a.Key) + len(a.Val)
	}
	*b -= budget(1 + size/bytesPerStep)
	if c.countsSiblings && n.Parent != nil {
		for sibling := n.Parent.FirstChild; sibling != nil && *b > 0; sibling = sibling.NextSibling {
			*b--
		}
	}
	return *b > 0
}

func (c *compound) matches(n *html.Node) bool {
	if c.matcher == nil {
		compiled, err := cascadia.Parse(c.text)
		c.matcher = compiled
		if err != nil {
			c.matcher = cascadia.SelectorGroup{} // which matches nothing
		}
	}
	return c.matcher.Match(n)
}
