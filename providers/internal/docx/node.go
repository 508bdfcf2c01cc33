package docx

import (
	"encoding/xml"
	"strconv"
)

// node is an element of any part. Names are matched without their namespace, so that both the
// transitional and the strict form of the format are read. Its methods accept nil.
type node struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []*node    `xml:",any"`
}

func (n *node) name() string { return n.XMLName.Local }

// child follows a path of names, taking the first match at each step.
func (n *node) child(path ...string) *node {
	if n == nil || len(path) == 0 {
		return n
	}
	for _, c := range n.Children {
		if c.name() == path[0] {
			return c.child(path[1:]...)
		}
	}
	return nil
}

// all gives the children with a name, looking through the wrappers of content controls and tracked insertions.
func (n *node) all(name string) (found []*node) {
	if n == nil {
		return nil
	}
	for _, c := range n.Children {
		switch c.name() {
		case name:
			found = append(found, c)
		case "sdt", "sdtContent", "customXml", "ins":
			found = append(found, c.all(name)...)
		}
	}
	return found
}

func (n *node) attr(name string) string {
	if n != nil {
		for _, a := range n.Attrs {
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
