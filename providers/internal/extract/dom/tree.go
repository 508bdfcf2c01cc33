// Package dom holds the small operations on an HTML tree that every stage of extraction uses.
//
// The stages tell an element's meaning by its DataAtom, which Recast may change. Its Data stays
// the name that the page gave it.
package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Test is a predicate on an element.
type Test = func(*html.Node) bool

// Tag tests for any of the given elements.
func Tag(names ...atom.Atom) Test {
	return func(n *html.Node) bool { return slices.Contains(names, n.DataAtom) }
}

// Find returns the first element below root that passes test, or nil.
func Find(root *html.Node, test Test) *html.Node {
	for n := root.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		}
		if test(n) {
			return n
		}
		if found := Find(n, test); found != nil {
			return found
		}
	}
	return nil
}

// Holds reports whether any of the given elements is below root.
func Holds(root *html.Node, names ...atom.Atom) bool { return Find(root, Tag(names...)) != nil }

// FindAll returns the elements below root that pass test, in order.
func FindAll(root *html.Node, test Test) (found []*html.Node) {
	Find(root, func(n *html.Node) bool {
		if test(n) {
			found = append(found, n)
		}
		return false
	})
	return found
}

// Outermost is FindAll without the elements that are inside another one found.
func Outermost(root *html.Node, test Test) (found []*html.Node) {
	Walk(root, func(n *html.Node) bool {
		passes := test(n)
		if passes {
			found = append(found, n)
		}
		return !passes
	})
	return found
}

// Walk visits the elements below root from the top down, and enters those for which visit returns true.
// visit may change or detach the element that it is given.
func Walk(root *html.Node, visit Test) {
	for n := root.FirstChild; n != nil; {
		next := n.NextSibling
		if n.Type == html.ElementNode && visit(n) {
			Walk(n, visit)
		}
		n = next
	}
}

// Prune removes the elements below root that are unwanted.
func Prune(root *html.Node, unwanted Test) {
	Walk(root, func(n *html.Node) bool {
		if unwanted(n) {
			Detach(n)
		}
		return n.Parent != nil
	})
}

// Closest returns the nearest ancestor that passes test, or nil.
func Closest(n *html.Node, test Test) *html.Node {
	n = n.Parent
	for n != nil && !test(n) {
		n = n.Parent
	}
	return n
}

// FirstElement returns the first element directly below n, or nil.
func FirstElement(n *html.Node) *html.Node {
	n = n.FirstChild
	if n != nil && n.Type != html.ElementNode {
		return NextElement(n)
	}
	return n
}

// NextElement returns the first element among the later siblings of n, or nil.
func NextElement(n *html.Node) *html.Node {
	n = n.NextSibling
	for n != nil && n.Type != html.ElementNode {
		n = n.NextSibling
	}
	return n
}

// PreviousElement returns the last element among the earlier siblings of n, or nil.
func PreviousElement(n *html.Node) *html.Node {
	n = n.PrevSibling
	for n != nil && n.Type != html.ElementNode {
		n = n.PrevSibling
	}
	return n
}

// Children lists the elements directly below n.
func Children(n *html.Node) []*html.Node {
	return Outermost(n, func(*html.Node) bool { return true })
}

// Attr is the value of an attribute, or empty.
func Attr(n *html.Node, name string) string {
	for i := range n.Attr {
		if n.Attr[i].Key == name {
			return n.Attr[i].Val
		}
	}
	return ""
}

// HasAttr reports an attribute, even an empty one.
func HasAttr(n *html.Node, name string) bool {
	for i := range n.Attr {
		if n.Attr[i].Key == name {
			return true
		}
	}
	return false
}

// SetAttr gives n one attribute of that name.
func SetAttr(n *html.Node, name, value string) {
	RemoveAttr(n, name)
	n.Attr = append(n.Attr, html.Attribute{Key: name, Val: value})
}

func RemoveAttr(n *html.Node, name string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

// HasID reports an element that a fragment can name.
func HasID(n *html.Node) bool { return Attr(n, "id") != "" }

// HasClass reports whether n has any of the classes.
func HasClass(n *html.Node, names ...string) bool {
	for class := range strings.FieldsSeq(Attr(n, "class")) {
		if slices.Contains(names, class) {
			return true
		}
	}
	return false
}

// HeadingLevel is 1 to 6 for a heading, and otherwise 0.
func HeadingLevel(n *html.Node) int {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(n.DataAtom.String()[1] - '0')
	}
	return 0
}

// IsHeading reports h1 to h6.
func IsHeading(n *html.Node) bool { return HeadingLevel(n) > 0 }

func IsCell(n *html.Node) bool { return n.DataAtom == atom.Td || n.DataAtom == atom.Th }

// IsBlock reports an element that starts and ends a line.
func IsBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center,
		atom.Dd, atom.Details,
		atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.Header,
		atom.Hgroup, atom.Hr,
		atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary,
		atom.Table, atom.Tbody,
		atom.Td, atom.Tfoot, atom.Th, atom.Thead, atom.Tr, atom.Ul, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return false
}

// Rows lists a table's own rows.
func Rows(table *html.Node) (rows []*html.Node) {
	for n := range table.ChildNodes() {
		switch n.DataAtom {
		case atom.Tr:
			rows = append(rows, n)
		case atom.Thead, atom.Tbody, atom.Tfoot:
			rows = append(rows, Rows(n)...)
		}
	}
	return rows
}

// Element makes an element, and moves children into it.
func Element(name atom.Atom, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: name, Data: name.String()}
	SetChildren(n, children...)
	return n
}

func TextNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

func Link(words, target string) *html.Node {
	link := Element(atom.A, TextNode(words))
	SetAttr(link, "href", target)
	return link
}

// Recast makes the later stages treat n as another element. Its Data keeps the original name.
func Recast(n *html.Node, meaning atom.Atom) { n.DataAtom = meaning }

// TeX is the attribute of a code element that is a formula in TeX.
const TeX = "data-forage-tex"

// Ornament is the attribute of an image that is no figure: an icon, an avatar, a badge or a tracker.
const Ornament = "data-forage-ornament"

// Detach takes n from its parent, if it has one.
func Detach(n *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
}

// SetChildren replaces all that is in n.
func SetChildren(n *html.Node, children ...*html.Node) {
	for n.FirstChild != nil {
		n.RemoveChild(n.FirstChild)
	}
	for _, child := range children {
		Detach(child)
		n.AppendChild(child)
	}
}

// WrapChildren puts a new element between n and its children, and returns it.
func WrapChildren(n *html.Node, name atom.Atom) *html.Node {
	wrapper := Element(name, slices.Collect(n.ChildNodes())...)
	n.AppendChild(wrapper)
	return wrapper
}
