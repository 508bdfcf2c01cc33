package typeset

import (
	"sort"
	"strings"
)

// checkpoint ties a position in a piece's Text to its offset in the source. Between two, offsets are interpolated.
type checkpoint struct{ at, offset int }

// markLines gives each line of code a checkpoint, unless it has lost the margin of a list or a quote.
func (p *Piece) markLines(text string) {
	if len(p.nest) > 0 {
		return
	}
	at, offset := 0, p.Offset+p.fence
	for line := range strings.Lines(p.source) {
		p.rowStarts = append(p.rowStarts, checkpoint{at, offset})
		shown, _, _ := strings.Cut(text[at:], "\n")
		at, offset = min(at+len(shown)+1, len(text)), offset+len(line)
	}
}

// checkpointsAround returns the first checkpoint that is past what the caller looks for, and the one before it.
func (p *Piece) checkpointsAround(past func(checkpoint) bool) (from, to checkpoint) {
	from, to = checkpoint{0, p.Offset}, checkpoint{len(p.Text), p.End}
	i := sort.Search(len(p.rowStarts), func(i int) bool { return past(p.rowStarts[i]) })
	if i > 0 {
		from = p.rowStarts[i-1]
	}
	if i < len(p.rowStarts) {
		to = p.rowStarts[i]
	}
	return from, to
}

// OffsetAt estimates the source offset of a position in Text. In a table or in code it is in the right row.
func (p *Piece) OffsetAt(at int) int {
	from, to := p.checkpointsAround(func(c checkpoint) bool { return c.at > at })
	size, words := to.offset-from.offset, max(to.at-from.at, 1)
	return from.offset + max(min(((at-from.at)*size+words-1)/words, size-1), 0)
}

// PositionAt undoes OffsetAt.
func (p *Piece) PositionAt(offset int) int {
	if offset <= p.Offset+p.fence {
		return 0
	}
	from, to := p.checkpointsAround(func(c checkpoint) bool { return c.offset > offset })
	size := max(to.offset-from.offset, 1)
	return from.at + min(offset-from.offset, size)*(to.at-from.at)/size
}
