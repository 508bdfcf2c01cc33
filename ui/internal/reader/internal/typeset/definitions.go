package typeset

import (
	"slices"
	"strings"

	"forage/engine/page"
)

// described is the marker of a level that indents a description.
const described = ":"

// definitionScanner follows a text's definitions as its pieces go by.
type definitionScanner struct{ ahead, open [][2]int }

func newDefinitionScanner(definitions [][2]int) definitionScanner {
	return definitionScanner{ahead: slices.SortedFunc(slices.Values(definitions), func(a, b [2]int) int { return a[0] - b[0] })}
}

// apply indents a piece of a top-level block under the terms that it describes, and tells whether it is a term itself.
func (s *definitionScanner) apply(p *Piece, block page.Block, afterTerm bool) {
	for len(s.ahead) > 0 && s.ahead[0][0] < p.End {
		s.open, s.ahead = append(s.open, s.ahead[0]), s.ahead[1:]
	}
	s.open = slices.DeleteFunc(s.open, func(d [2]int) bool { return d[1] <= p.Offset })
	for i, d := range s.open {
		// Several terms in a row share one description.
		switch start, innermost := d[0], i == len(s.open)-1; {
		case start >= p.Offset, innermost && afterTerm && p.isBoldLine():
			p.Term = p.kind == page.Paragraph
		case start >= block.Offset: // the definition is inside the list or quote, not around it
			p.nest = append(p.nest, level{marker: described})
		default:
			p.nest = slices.Insert(p.nest, 0, level{marker: described})
		}
	}
}

// isBoldLine reports a paragraph that is all bold, and not a label such as "Returns:".
func (p *Piece) isBoldLine() bool {
	return p.kind == page.Paragraph && p.Text != "" && !strings.HasSuffix(p.Text, ":") &&
		!slices.ContainsFunc(p.cells[0][0], func(r run) bool { return r.marks&strong == 0 })
}

// inferDefinition stands in where the bounds are unknown. A bold line is a term. If it is code, the blocks
// after it describe it, as far as a heading, a rule or the next term. It reports whether a description is open.
func (p *Piece) inferDefinition(open bool) bool {
	const longestTerm = 300
	if len(p.nest) == 0 && (p.kind == page.Header || p.kind == page.Rule) {
		return false
	}
	if len(p.nest) == 0 && p.isBoldLine() {
		p.Term = len(p.Text) <= longestTerm
		return p.Term && p.cells[0][0][0].marks&code != 0
	}
	if open {
		p.nest = slices.Insert(p.nest, 0, level{marker: described})
	}
	return open
}

// Depth counts the descriptions that the piece is in.
func (p *Piece) Depth() (depth int) {
	for _, level := range p.nest {
		if level.marker == described {
			depth++
		}
	}
	return depth
}
