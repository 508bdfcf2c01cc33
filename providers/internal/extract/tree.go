package extract

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// selector is a CSS selector, compiled on first use.
type selector func() cascadia.Selector

func css(text string) selector {
	return sync.OnceValue(func() cascadia.Selector { return cascadia.MustCompile(text) })
}

func (s selector) matches(n *html.Node) bool { return n.Type == html.ElementNode && s()(n) }

func (s selector) first(root *html.Node) *html.Node { return find(root, s.matches) }

func (s selector) all(root *html.Node) []*html.Node { return findAll(root, s.matches) }

// find returns the first element below root that passes test, or nil.
func find(root *html.Node, test func(*html.Node) bool) *html.Node {
	for n := root.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		}
		if test(n) {
			return n
		}
		if found := find(n, test); found != nil {
			return found
		}
	}
	return nil
}

func findAll(root *html.Node, test func(*html.Node) bool) (found []*html.Node) {
	find(root, func(n *html.Node) bool {
		if test(n) {
			found = append(found, n)
		}
		return false
	})
	return found
}

// tag tests for any of the given elements.
func tag(names ...atom.Atom) func(*html.Node) bool {
	return func(n *html.Node) bool { return slices.Contains(names, n.DataAtom) }
}

// prune removes the elements below root that are unwanted, from the top down.
func prune(root *html.Node, unwanted func(*html.Node) bool) {
	for n := root.FirstChild; n != nil; {
		next := n.NextSibling
		if n.Type == html.ElementNode {
			if unwanted(n) {
				root.RemoveChild(n)
			} else {
				prune(n, unwanted)
			}
		}
		n = next
	}
}

func closest(n *html.Node, test func(*html.Node) bool) *html.Node {
	for parent := range n.Ancestors() {
		if test(parent) {
			return parent
		}
	}
	return nil
}

func nextElement(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; n = n.NextSibling {
	}
	return n
}

func lookUp(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func attr(n *html.Node, name string) string {
	value, _ := lookUp(n, name)
	return value
}

func setAttr(n *html.Node, name, value string) {
	n.Attr = append(slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }), html.Attribute{Key: name, Val: value})
}

func hasClass(n *html.Node, names ...string) bool {
	for class := range strings.FieldsSeq(attr(n, "class")) {
		if slices.Contains(names, class) {
			return true
		}
	}
	return false
}

// vocabulary is a set of lower-case words.
type vocabulary func() map[string]bool

func words(list string) vocabulary {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
}

// names reports whether one of the words is in n's class, id or itemprop, as in "share-bar" or "shareBar".
func (v vocabulary) names(n *html.Node) bool {
	for _, a := range n.Attr {
		if a.Key != "class" && a.Key != "id" && a.Key != "itemprop" {
			continue
		}
		for name := range strings.FieldsSeq(a.Val) {
			// Blogs list a post's topics as classes, and a topic can be any word.
			if !strings.HasPrefix(name, "tag-") && !strings.HasPrefix(name, "category-") && v.within(name) {
				return true
			}
		}
	}
	return false
}

func (v vocabulary) within(name string) bool {
	set, word := v(), make([]byte, 0, 32)
	for i := range len(name) {
		c := name[i]
		upper := c >= 'A' && c <= 'Z'
		letter := upper || c >= 'a' && c <= 'z'
		if !letter || upper && i > 0 && name[i-1] >= 'a' {
			if set[string(word)] {
				return true
			}
			word = word[:0]
		}
		if letter {
			word = append(word, c|0x20)
		}
	}
	return set[string(word)]
}

// rawText is all the text below n, as written.
func rawText(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		} else if d.DataAtom == atom.Br || isBlock(d) {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// textOf is the text below n on one line; nil has none.
func textOf(n *html.Node) string {
	if n == nil {
		return ""
	}
	return strings.Join(strings.Fields(rawText(n)), " ")
}

func hasText(n *html.Node) bool {
	for d := range n.Descendants() {
		if d.Type == html.TextNode && !blank(d.Data) {
			return true
		}
	}
	return false
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasWord(text string) bool { return strings.ContainsFunc(text, isWordRune) }

func isHeading(n *html.Node) bool {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return false
}

func isBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center, atom.Dd, atom.Details,
		atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.Header, atom.Hr,
		atom.Li, atom.Main, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Tbody, atom.Td,
		atom.Tfoot, atom.Th, atom.Thead, atom.Tr, atom.Ul:
		return true
	}
	return isHeading(n)
}

func element(name atom.Atom, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: name, Data: name.String()}
	for _, child := range children {
		detach(child)
		n.AppendChild(child)
	}
	return n
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

func rename(n *html.Node, name atom.Atom) { n.DataAtom, n.Data = name, name.String() }

func detach(n *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
}

func setChildren(n *html.Node, children ...*html.Node) {
	for n.FirstChild != nil {
		n.RemoveChild(n.FirstChild)
	}
	for _, child := range children {
		detach(child)
		n.AppendChild(child)
	}
}

// wrapChildren puts a new element between n and its children.
func wrapChildren(n *html.Node, name atom.Atom) {
	n.AppendChild(element(name, slices.Collect(n.ChildNodes())...))
}
