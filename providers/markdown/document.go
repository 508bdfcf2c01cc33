// Package markdown is the only code that knows Markdown's syntax. It scans a text into blocks, spans and
// contents, each with its byte offsets, and it has the one way to write each part of the syntax.
//
// Lines end in LF. The scanner follows CommonMark with tables, and a property test holds it to goldmark.
// goldmark itself must parse a whole page before the first screen, and gives no offsets for a link.
// As in real pages, Markdown inside most HTML is still Markdown, and an unclosed <pre> or comment ends at a blank line.
package markdown

import (
	"iter"
	"slices"
	"sync"
)

// Format says how a text is to be read.
type Format uint8

// The formats. In plain text no sign is markup.
const (
	FormatMarkdown Format = iota
	FormatPlain
)

// Document is a text with what is derived from it. Each part is derived once, when it is first asked for.
// A Document is safe for concurrent use, and its fields must not change.
type Document struct {
	Text   string
	Format Format
	// Anchors maps the page's own fragment ids to offsets.
	Anchors map[string]int
	// Definitions has the offset of each defined term and that of its description's end, in order.
	// Markdown cannot show them.
	Definitions [][2]int

	anchors    derived[anchors]
	blocks     derived[[]Block]
	spans      derived[[]Span]
	linkMarkup derived[[]Range]
	masked     derived[string]
	contents   derived[*Contents]
	file       derived[*File]
	lineIndex  derived[*lineIndex]
	labels     derived[map[int]string]
	references derived[map[string]string]
	footnotes  derived[map[string]int]
}

// Parse gives the Document of a Markdown text that has no anchors.
func Parse(text string) *Document { return &Document{Text: text} }

// IsPlain reports plain text.
func (d *Document) IsPlain() bool { return d.Format == FormatPlain }

// Whole is the range of all the text.
func (d *Document) Whole() Range { return Range{0, len(d.Text)} }

// Blocks lists the top-level blocks.
func (d *Document) Blocks() []Block {
	return d.blocks.get(func() []Block { return slices.Collect(d.BlocksFrom(0)) })
}

// BlocksFrom scans only as far as it is asked, from the start of a block on.
func (d *Document) BlocksFrom(offset int) iter.Seq[Block] {
	if d.IsPlain() {
		return scanBlocks(d.Text, offset, scanVerbatim)
	}
	return scanBlocks(d.Text, offset, scanBlock)
}

// Around is the document of only those blocks that a range touches, and the range within that.
func (d *Document) Around(r Range) (*Document, Range) {
	blocks := r
	for block := range d.BlocksFrom(0) {
		if block.Offset >= r.End {
			break
		}
		if block.End() > r.Start {
			blocks = Range{min(blocks.Start, block.Offset), max(blocks.End, block.End())}
		}
	}
	return &Document{Text: blocks.Of(d.Text), Format: d.Format}, Range{r.Start - blocks.Start, r.End - blocks.Start}
}

// Range is the bytes of a text from Start up to End.
type Range struct{ Start, End int }

// Of is that part of a text.
func (r Range) Of(text string) string { return text[r.Start:r.End] }

// Len is the number of bytes.
func (r Range) Len() int { return r.End - r.Start }

// Lines yields the lines of text within r, without their line ends.
func (r Range) Lines(text string) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for at := r.Start; at < r.End; {
			end := at + len(lineAt(text[:r.End], at))
			if !yield(Range{at, end}) {
				return
			}
			at = end + 1
		}
	}
}

type derived[T any] struct {
	once  sync.Once
	value T
}

func (d *derived[T]) get(derive func() T) T {
	d.once.Do(func() { d.value = derive() })
	return d.value
}
