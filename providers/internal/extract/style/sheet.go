package style

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

// sheet is those rules of a page's style elements that bear on its text.
type sheet struct {
	// names has each tag, class, id and attribute of the page.
	names names
	count int
	// states has the highest specificity with which any rule shows something.
	states map[state]int
	// isPartial says that the page also has styles that were not read.
	isPartial  bool
	hasScripts bool
	mayBeDark  bool
}

// names does not tell a class from a tag of the same spelling: it only narrows down the rules to try.
type names map[string]*name

type name struct {
	// rules are those that only an element of this name can match.
	rules []*rule
	// open counts the elements of this name from the root to the one that is being matched.
	open int
	// These say that a rule which is not followed may give it a colour, or a background.
	hasUnreadInk, hasUnreadPaper bool
}

// anyElement is a name that every element has.
const anyElement = "*"

func namesOf(n *html.Node) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := yield(anyElement) && yield(n.Data)
		for _, a := range n.Attr {
			switch a.Key {
			case "class":
				for class := range strings.FieldsSeq(a.Val) {
					more = more && yield(class)
				}
			case "id":
				more = more && yield(a.Val)
			}
			more = more && yield(a.Key)
		}
	}
}

type rule struct {
	*selector
	declarations []declaration
	order        int
	inLayer      bool
}

// state is a property as it is set for a subject, by a selector that also has a name anywhere in it.
type state struct {
	property      string
	subject, name *name
}

// styleScripts write a sheet for the classes of a page.
var styleScripts = lazy.Regexp(`tailwind|twind|unocss`)

func readSheet(root *html.Node) *sheet {
	s := &sheet{names: names{}, states: map[state]int{}}
	var sources []string
	dom.Walk(root, func(n *html.Node) bool {
		switch n.DataAtom {
		case atom.Script:
			s.hasScripts = s.hasScripts || !strings.Contains(dom.Attr(n, "type"), "json")
			s.isPartial = s.isPartial || styleScripts().MatchString(dom.Attr(n, "src"))
		case atom.Meta:
			s.mayBeDark = s.mayBeDark ||
				dom.Attr(n, "name") == "color-scheme" && strings.Contains(dom.Attr(n, "content"), "dark")
		case atom.Link:
			s.isPartial = s.isPartial || strings.Contains(strings.ToLower(dom.Attr(n, "rel")+dom.Attr(n, "as")), "style")
		case atom.Style:
			if n.FirstChild != nil && mediaApplies(dom.Attr(n, "media")) &&
				dom.Closest(n, dom.Tag(atom.Noscript, atom.Template)) == nil {
				sources = append(sources, n.FirstChild.Data)
			}
		}
		return true
	})
	if len(sources) > 0 {
		s.noteNames(root)
	}
	for _, source := range sources {
		input := parse.NewInputString(source)
		s.readRules(input, css.NewParser(input, false), 0, false)
	}
	return s
}

// untilLoaded are the names that a script takes off at once.
var untilLoaded = dom.Words(`no-js nojs v-cloak x-cloak ng-cloak data-ng-cloak`)

func (s *sheet) noteNames(root *html.Node) {
	dom.Walk(root, func(n *html.Node) bool {
		for text := range namesOf(n) {
			if s.names[text] == nil && !untilLoaded()[text] {
				s.names[text] = &name{}
			}
		}
		return true
	})
}

// deepestBlock bounds the nesting of rules.
const deepestBlock = 16

// readRules reads to the end of the sheet, or of the at-rule that the parser is in.
func (s *sheet) readRules(input *parse.Input, parser *css.Parser, depth int, inLayer bool) {
	for {
		switch grammar, _, keyword := parser.Next(); grammar {
		case css.AtRuleGrammar:
			s.isPartial = s.isPartial || string(keyword) == "@import"
		case css.BeginAtRuleGrammar:
			if depth < deepestBlock && atRuleApplies(string(keyword), textOf(parser.Values())) {
				s.readRules(input, parser, depth+1, inLayer || string(keyword) == "@layer")
			} else {
				skipBlock(parser)
			}
		case css.BeginRulesetGrammar:
			if selectors := parseSelectors(parser.Values(), s.names); len(selectors) > 0 {
				s.add(selectors, readDeclarations(parser), inLayer)
			} else {
				skipPlainDeclarations(input)
				skipBlock(parser)
			}
		case css.EndAtRuleGrammar:
			return
		case css.ErrorGrammar:
			if isAtEnd(parser) {
				return
			}
		}
	}
}

// isAtEnd tells the end of the text from a fault in it, after which the parser goes on.
func isAtEnd(parser *css.Parser) bool { return !parser.HasParseError() && parser.Err() != nil }

// skipPlainDeclarations saves the parser most of a large sheet. It stops at whatever could hold or hide a brace.
func skipPlainDeclarations(input *parse.Input) {
	rest := input.Bytes()[input.Offset():]
	if end := bytes.IndexAny(rest, `{}"'\*`); end > 0 && rest[end] == '}' {
		input.Move(end)
		input.Skip()
	}
}

func skipBlock(parser *css.Parser) {
	for depth := 1; depth > 0; {
		switch grammar, _, _ := parser.Next(); grammar {
		case css.BeginAtRuleGrammar, css.BeginRulesetGrammar:
			depth++
		case css.EndAtRuleGrammar, css.EndRulesetGrammar:
			depth--
		case css.ErrorGrammar:
			if isAtEnd(parser) {
				return
			}
		}
	}
}

func (s *sheet) add(selectors []*selector, declarations []declaration, inLayer bool) {
	if len(declarations) == 0 {
		return
	}
	s.count++
	for _, selector := range selectors {
		applied := declarations
		if selector.afterClick { // what a click shows is content, and what it hides was seen before
			applied = slices.DeleteFunc(slices.Clone(applied), func(d declaration) bool { return !d.shows() })
		}
		if selector.canMatch {
			selector.key.rules = append(selector.key.rules, &rule{selector, applied, s.count, inLayer})
		}
		for _, d := range declarations {
			if d.shows() {
				s.addStates(d.property, selector)
			}
			for _, name := range selector.unread {
				name.hasUnreadInk = name.hasUnreadInk || d.property == "color" && !selector.isPart
				name.hasUnreadPaper = name.hasUnreadPaper || strings.HasPrefix(d.property, "background")
			}
		}
	}
}

func (s *sheet) addStates(property string, selector *selector) {
	const most = 4 // of each, counted from the end
	for _, subject := range selector.subject[max(len(selector.subject)-most, 0):] {
		for _, name := range selector.names[max(len(selector.names)-most, 0):] {
			key := state{property, subject, name}
			s.states[key] = max(s.states[key], selector.specificity)
		}
	}
}

// hasState reports whether a narrower rule undoes a property of r, as ".panel.open" does for ".panel".
func (s *sheet) hasState(r *rule, property string) bool {
	return r != nil && len(r.names) > 0 && s.states[state{property, r.key, r.names[len(r.names)-1]}] > r.specificity
}

func textOf(tokens []css.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.Write(token.Data)
	}
	return text.String()
}
