package markdown

import (
	"iter"
	"slices"
	"sort"
	"strings"
)

// SpanKind is what a Span is.
type SpanKind uint8

// The kinds of span.
const (
	// SpanCode is code within a line: between backticks, or in <code> or <pre>. Its Label is the code.
	SpanCode SpanKind = iota
	// SpanCodeBlock is a whole code block, however deep in lists and quotes, or an HTML block.
	SpanCodeBlock
	SpanLink
	SpanImage
	// SpanAutolink is an address in angle brackets.
	SpanAutolink
	// SpanReference is a line that defines a label's target: [label]: target.
	SpanReference
	// SpanTag is an HTML tag, whose Target is its href or src, if it has one; or a comment.
	SpanTag
)

// Span is a stretch of a text that is not plain prose.
type Span struct {
	Kind SpanKind
	Range
	// Target is as it is written, without any angle brackets.
	Label, Target Range
}

// Spans lists those of the whole text, in order of their starts. A link, an image or <code> may have others inside it.
func (d *Document) Spans() []Span {
	return d.spans.get(func() (spans []Span) {
		for block := range d.BlocksFrom(0) {
			spans = appendSpans(spans, block, 0)
		}
		return spans
	})
}

// SpansIn lists those that start within a range.
func (d *Document) SpansIn(r Range) []Span {
	return d.Spans()[d.spansBefore(r.Start):d.spansBefore(r.End)]
}

// LinksIn yields the links that start within a range.
func (d *Document) LinksIn(r Range) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for _, span := range d.SpansIn(r) {
			if span.Kind == SpanLink && !yield(span) {
				return
			}
		}
	}
}

// CodeBlockAt finds the code block that holds an offset.
func (d *Document) CodeBlockAt(offset int) (code Range, found bool) {
	count := d.spansBefore(offset)
	if count == 0 {
		return Range{}, false
	}
	span := d.Spans()[count-1]
	return span.Range, span.Kind == SpanCodeBlock && offset < span.End
}

func (d *Document) spansBefore(offset int) int {
	spans := d.Spans()
	return sort.Search(len(spans), func(i int) bool { return spans[i].Start >= offset })
}

func appendSpans(spans []Span, b Block, depth int) []Span {
	switch b.Kind {
	case Fenced, Indented, HTML:
		return append(spans, Span{Kind: SpanCodeBlock, Range: b.Range()})
	case Item, Quote:
		if depth == MaxDepth {
			return spans
		}
		first, inner := len(spans), b.Inner()
		for child := range Blocks(inner.Text) {
			spans = appendSpans(spans, child, depth+1)
		}
		moveSpans(spans[first:], func(offset int) int { return b.Offset + inner.Outer(offset) })
	case Table:
		for row := range (Range{0, len(b.Text)}).Lines(b.Text) {
			for _, cell := range cellsOf(row.Of(b.Text)) {
				spans = appendInline(spans, cell.Of(row.Of(b.Text)), b.Offset+row.Start+cell.Start)
			}
		}
	case Paragraph, Header:
		return appendInline(spans, b.Text, b.Offset)
	}
	return spans
}

func moveSpans(spans []Span, move func(offset int) int) {
	for i := range spans {
		for _, r := range [...]*Range{&spans[i].Range, &spans[i].Label, &spans[i].Target} {
			r.Start, r.End = move(r.Start), move(r.End)
		}
	}
}

// appendInline adds the spans of some prose, which is at an offset of its text.
func appendInline(spans []Span, prose string, offset int) []Span {
	s := inlineScanner{text: prose, spans: spans}
	s.scan()
	added := s.spans[len(spans):]
	slices.SortFunc(added, func(a, b Span) int { return a.Start - b.Start })
	moveSpans(added, func(at int) int { return offset + at })
	return s.spans
}

// Settled is the length of the start of a line whose spans more text cannot change. It is for a stream.
func Settled(line string) int {
	s := inlineScanner{text: line}
	s.scan()
	settled := min(s.undecided, len(strings.TrimRight(line, `!\`)))
	if len(s.brackets) > 0 {
		return min(settled, s.brackets[0].start)
	}
	return settled
}
