package typeset

import (
	"slices"
	"strings"

	"forage/engine/page"
)

// Definition bounds a defined term, or several, and the description under it.
type Definition struct{ Term, Description, End int }

// described is the marker of a level that indents a description.
const described = ":"

// definitionScanner follows a text's definitions, in order of their terms, as its pieces go by.
type definitionScanner struct{ ahead, open []Definition }

// apply indents a piece of a top-level block under the terms that it describes, and tells whether it is a term itself.
func (s *definitionScanner) apply(p *Piece, block page.Block) {
	for len(s.ahead) > 0 && s.ahead[0].Term < p.End {
		s.open, s.ahead = append(s.open, s.ahead[0]), s.ahead[1:]
	}
	s.open = slices.DeleteFunc(s.open, func(d Definition) bool { return d.End <= p.Offset })
	for _, d := range s.open {
		switch {
		case p.End <= d.Description:
			p.Term = p.kind == page.Paragraph
		case d.Term >= block.Offset: // the definition is inside the list or quote, not around it
			p.nest = append(p.nest, level{marker: described})
		default:
			p.nest = slices.Insert(p.nest, 0, level{marker: described})
		}
	}
}

// inferDefinition stands in where the bounds are unknown. A bold line is a term. If it is code, the blocks
// after it describe it, as far as a heading, a rule or the next term. It reports whether a description is open.
func (p *Piece) inferDefinition(open bool) bool {
	const longestTerm = 300
	if len(p.nest) == 0 && (p.kind == page.Header || p.kind == page.Rule) {
		return false
	}
	if len(p.nest) == 0 && p.kind == page.Paragraph && !strings.HasSuffix(p.Text, ":") {
		runs := p.cells[0][0]
		if !slices.ContainsFunc(runs, func(r run) bool { return r.marks&strong == 0 }) {
			p.Term = len(runs) > 0 && len(p.Text) <= longestTerm
			return p.Term && runs[0].marks&code != 0
		}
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
