package typeset

import (
	"slices"

	"forage/providers/markdown"
)

// described is the marker of a level that indents a description.
const described = ":"

// definitionScanner follows a text's definitions as its pieces go by.
type definitionScanner struct{ ahead, open [][2]int }

// apply indents a piece of a top-level block under the terms that it describes, and tells whether it is a term itself.
func (s *definitionScanner) apply(p *Piece, block markdown.Block, afterTerm bool) {
	for len(s.ahead) > 0 && s.ahead[0][0] < p.End {
		s.open, s.ahead = append(s.open, s.ahead[0]), s.ahead[1:]
	}
	s.open = slices.DeleteFunc(s.open, func(d [2]int) bool { return d[1] <= p.Offset })
	for i, d := range s.open {
		// Several terms in a row share one description.
		switch start, innermost := d[0], i == len(s.open)-1; {
		case start >= p.Offset, innermost && afterTerm && markdown.Block{Kind: p.kind, Text: p.source}.IsBoldLine():
			p.Term = p.kind == markdown.Paragraph
		case start >= block.Offset: // the definition is inside the list or quote, not around it
			p.nest = append(p.nest, level{marker: described})
		default:
			p.nest = slices.Insert(p.nest, 0, level{marker: described})
		}
	}
}

// inferDefinition stands in where the bounds are unknown. If a term is code, the blocks after it
// describe it, as far as a heading, a rule or the next term. It reports whether a description is open.
func (p *Piece) inferDefinition(isTerm, open bool) bool {
	const longestTerm = 300
	switch {
	case len(p.nest) == 0 && (p.kind == markdown.Header || p.kind == markdown.Rule):
		return false
	case isTerm:
		p.Term = len(p.Text) <= longestTerm
		return p.Term && p.cells[0][0][0].marks&code != 0
	case open:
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
