package docx

import (
	"encoding/xml"
	"iter"
	"strconv"
	"strings"
)

// node is an element of any part. Names are matched without their namespace, so that both the
// transitional and the strict form of the format are read. Its methods accept nil.
type node struct {
	name     string
	attrs    []xml.Attr
	text     []byte
	children []*node
}

// child follows a path of names, taking the first match at each step.
func (n *node) child(path ...string) *node {
	if n == nil || len(path) == 0 {
		return n
	}
	for _, c := range n.children {
		if c.name == path[0] {
			return c.child(path[1:]...)
		}
	}
	return nil
}

// all yields the outermost elements with a name, at any depth.
func (n *node) all(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) { n.walk(name, yield) }
}

func (n *node) walk(name string, yield func(*node) bool) (more bool) {
	if n == nil {
		return true
	}
	for _, c := range n.children {
		if c.name == name && !yield(c) || c.name != name && !c.walk(name, yield) {
			return false
		}
	}
	return true
}

// find gives the first element with a name, at any depth.
func (n *node) find(name string) *node {
	for found := range n.all(name) {
		return found
	}
	return nil
}

// words is all the text in an element, with a line for each paragraph.
func (n *node) words() string {
	var text strings.Builder
	n.writeWords(&text)
	return strings.TrimSpace(text.String())
}

func (n *node) writeWords(text *strings.Builder) {
	if n == nil {
		return
	}
	if n.name == "p" || n.name == "br" {
		text.WriteByte('\n')
	}
	text.Write(n.text)
	for _, c := range n.children {
		c.writeWords(text)
	}
}

func (n *node) attr(name string) string {
	if n != nil {
		for _, a := range n.attrs {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

func (n *node) value() string { return n.attr("val") }

func (n *node) number(otherwise int) int {
	if number, err := strconv.Atoi(n.value()); err == nil {
		return number
	}
	return otherwise
}

// on reads a switch, which is on by its presence unless its value says not.
func (n *node) on() bool {
	return n != nil && n.value() != "0" && n.value() != "false" && n.value() != "off"
}

// isProperties reports an element that describes its parent, such as pPr, and is no content.
func (n *node) isProperties() bool { return strings.HasSuffix(n.name, "Pr") }
