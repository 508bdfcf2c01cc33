package normalise

import (
	"maps"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/style"
	"forage/providers/markdown"
)

// spoken is the attribute of an element that is styled for screen readers alone.
const spoken = "data-spoken"

// sight deals with what a visitor does not see.
type sight struct {
	// full says to label it. Otherwise it is moved to removed.
	full       bool
	removed    *html.Node
	labelled   map[*html.Node]bool
	typography map[*html.Node]style.Typography
}

func newSight(full bool) *sight {
	return &sight{
		full: full, removed: dom.Element(atom.Div), labelled: map[*html.Node]bool{},
		typography: map[*html.Node]style.Typography{},
	}
}

// TakeOutUnseen removes, or if full labels, what is hidden in HTML that is not normalised.
func TakeOutUnseen(root *html.Node, full bool) {
	s := newSight(full)
	s.applyStyles(root)
	s.takeOutHidden(root)
}

// applyStyles takes out what is concealed before any other step can copy it. What is only switched off gets the
// attribute hidden, since it may yet turn out to be a tab or a fold.
func (s *sight) applyStyles(root *html.Node) {
	styles := style.Read(root)
	maps.Copy(s.typography, styles.Typography)
	for _, unseen := range styles.Unseen {
		switch n := unseen.Node; {
		case isFormulaCopy(n):
		case n.Namespace == "math": // a formula is reduced to its text at once
			s.takeOut(n)
		case unseen.Hiding == style.Spoken:
			dom.SetAttr(n, spoken, "")
		case unseen.Hiding == style.Off, isTabPanel(n), panelNames.Names(n), style.WrapsPage(n):
			dom.SetAttr(n, "hidden", "")
		case areAlike(n, dom.PreviousElement(n)), areAlike(n, dom.NextElement(n)): // it may be a slide
			dom.SetAttr(n, "hidden", "")
		default:
			s.takeOut(n)
		}
	}
}

// isFormulaCopy reports the MathML that stands beside a drawing of the same formula.
func isFormulaCopy(n *html.Node) bool {
	only := n.FirstChild
	return n.DataAtom == atom.Math && dom.PreviousElement(n) != nil ||
		only != nil && only == n.LastChild && only.DataAtom == atom.Math
}

// takeOut removes a hidden node, or labels it if the whole page is wanted.
func (s *sight) takeOut(n *html.Node) {
	switch {
	case s.full:
		s.label(n)
	case dom.IsCell(n): // the others keep their columns
		dom.SetChildren(n)
	case n.DataAtom == atom.Input: // a styled box is drawn in its place
		if !isTick(n) {
			dom.Detach(n)
		}
	default:
		dom.Detach(n)
		s.removed.AppendChild(n)
	}
}

func isHidden(n *html.Node) bool { return dom.HasAttr(n, "hidden") && !dom.HasAttr(n, furniture) }

// takeOutHidden is takeOut for all that is still hidden below root.
func (s *sight) takeOutHidden(root *html.Node) {
	for _, n := range dom.Outermost(root, isHidden) {
		s.takeOut(n)
	}
}

// DropHidden removes the blocks that no visitor sees. They stay in Body until then, for selection to weigh.
func (p *Parsed) DropHidden() { newSight(false).takeOutHidden(p.Body) }

var (
	// spelledAttributes are those that a later step may turn into text.
	spelledAttributes = dom.Words(`alt title aria-label value`)
	// A later step may drop or move these, and half of a label with them.
	isLabelledApart = dom.Tag(atom.A, atom.Button, atom.Svg, atom.Option, atom.Script, atom.Style)
)

// label labels each line of a hidden node apart, so that no part can be quoted without its label.
func (s *sight) label(root *html.Node) {
	var line []*html.Node
	endLine := func() {
		if len(line) > 0 {
			labelTexts(line)
		}
		line = nil
	}
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		dom.RemoveAttr(n, "hidden")
		if s.labelled[n] {
			endLine()
			return
		}
		if n.Type == html.TextNode && !dom.Blank(n.Data) {
			line = append(line, n)
		}
		for i, a := range n.Attr {
			if spelledAttributes()[a.Key] {
				n.Attr[i].Val = markdown.LabelHidden(a.Val)
			}
		}
		if dom.IsBlock(n) || isLabelledApart(n) {
			endLine()
			defer endLine()
		}
		for child := range n.ChildNodes() {
			visit(child)
		}
	}
	visit(root)
	endLine()
	s.labelled[root] = true
}

// labelTexts puts one label around the text nodes of a line. The spaces at its ends stay outside.
func labelTexts(line []*html.Node) {
	const joint = "\x00" // the parser leaves none in a text
	var texts []string
	for _, n := range line {
		texts = append(texts, strings.ReplaceAll(n.Data, joint, ""))
	}
	for i, labelled := range strings.Split(markdown.LabelHidden(strings.Join(texts, joint)), joint) {
		line[i].Data = labelled
	}
}
