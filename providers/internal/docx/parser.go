package docx

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"forage/providers/internal/archive"
)

const maxDepth, maxParagraphs = 500, 500_000

// parser reads a part an element at a time, since its whole tree is many times the size of its text.
// After a failure it gives no more elements.
type parser struct {
	ctx     context.Context
	name    string
	decoder *xml.Decoder
	// held counts the elements of the tree being read.
	depth, held int
	err         error
}

// newParser gives the part's root, whose content is yet to be read.
func newParser(ctx context.Context, a archive.Archive, name string) (p *parser, root *node) {
	text, err := a.Text(name)
	// Counting by the usual prefix refuses at once what would pass the budget only after a long wait.
	if bytes.Count(text, []byte("</w:p>"))+bytes.Count(text, []byte("<w:p/>")) > maxParagraphs {
		err = archive.LimitError("it is over the limit of " + humanize.Comma(maxParagraphs) + " paragraphs and table cells")
	}
	p = &parser{ctx: ctx, name: name, decoder: archive.XML(text), err: err}
	return p, cmp.Or(p.next(&node{}), &node{})
}

// next starts the next child of parent, or is nil at the parent's end.
func (p *parser) next(parent *node) *node {
	for p.err == nil {
		token, err := p.decoder.RawToken()
		p.err = archive.Damaged(p.name, err)
		switch token := token.(type) {
		case xml.StartElement:
			p.depth++
			p.held++
			p.err = p.overLimit()
			return &node{name: token.Name.Local, attrs: token.Attr}
		case xml.CharData:
			// Other white space only indents the XML.
			if parent.name == "t" || strings.HasSuffix(parent.name, "Text") || len(bytes.TrimSpace(token)) > 0 {
				parent.text = append(parent.text, token...)
			}
		case xml.EndElement:
			p.depth--
			if token.Name.Local != parent.name {
				p.err = archive.Damaged(p.name, fmt.Errorf("<%.40s> is not closed", parent.name))
			}
			return nil
		}
	}
	return nil
}

func (p *parser) overLimit() error {
	switch {
	case p.depth > maxDepth:
		return archive.LimitError(fmt.Sprintf("its elements are nested over %d deep", maxDepth))
	case p.held > archive.MaxElements:
		return archive.ErrTooManyElements
	}
	return p.ctx.Err()
}

// tree reads the content of an element that has just started.
func (p *parser) tree(n *node) *node {
	p.held = 0
	return p.fill(n)
}

func (p *parser) fill(n *node) *node {
	for child := p.next(n); child != nil; child = p.next(n) {
		n.children = append(n.children, p.fill(child))
	}
	switch n.name {
	case "AlternateContent":
		chooseAlternative(n)
	case "sdt":
		settleControl(n)
	}
	return n
}

// knownExtensions are the usual prefixes of the extensions that this reader follows: shapes, groups and charts.
var knownExtensions = strings.Fields("wps wpg wpc wp14 w14 w15 a14 cx cx1 cx2 cx4")

// chooseAlternative keeps one of the forms in which the same content is given.
func chooseAlternative(n *node) {
	chosen := cmp.Or(n.child("Fallback"), n.child("Choice"))
	for _, choice := range n.children {
		if slices.Contains(knownExtensions, choice.attr("Requires")) {
			chosen = choice
			break
		}
	}
	if chosen != nil {
		n.children = chosen.children
	}
}
