package page

import (
	"slices"
	"strings"
)

const (
	// A section ends at the first block past sectionSize bytes of readable text.
	sectionSize = 1200
	// A block past largeBlock bytes is searched in pieces.
	largeBlock = 4000
	// A code block is never cut, unless it is too large for any reply, as a whole source file may be.
	hugeCode = 40_000
)

// Section is a readable piece of a page.
type Section struct {
	// Path holds the titles above it, outermost first. A defined term, such as a signature, is one.
	Path   []string
	Offset int
	// Text is the page's own from Offset, except that a piece of a huge code block is fenced anew.
	Text string
}

// Sections splits text at headings and defined terms, and splits again what is too long to read at once.
func Sections(text string) (all []Section) {
	var (
		levels []int
		path   []string
		// size is the readable bytes under the last section's titles, or -1 when it is closed.
		size = -1
	)
	for block := range Blocks(text) {
		heading, titled := titleOf(block)
		if titled {
			depth, _ := slices.BinarySearch(levels, heading.Level)
			levels, path = append(levels[:depth], heading.Level), append(path[:depth:depth], heading.Title)
		}
		if len(block.Text) > largeBlock && block.Kind != Indented && (block.Kind != Fenced || len(block.Text) > hugeCode) {
			opening, closing := "", ""
			_, body, _ := fenceParts(block)
			if body.Start > block.Offset {
				opening, closing = text[block.Offset:body.Start], "\n"+fenceOf(lineAt(block.Text, 0))
			}
			for _, piece := range split(text, body, sectionSize, block.Kind != Fenced) {
				all = append(all, Section{Path: path, Offset: piece.Start, Text: opening + piece.of(text) + closing})
			}
			size = -1
			continue
		}
		// An example stays with the words that introduce it.
		full := size > sectionSize && (block.Kind != Fenced || size > largeBlock)
		if size < 0 || full || titled && (size > 0 || block.Kind == Header) {
			all, size = append(all, Section{Offset: block.Offset}), 0
		}
		last := &all[len(all)-1]
		last.Path, last.Text = path, text[last.Offset:block.End()]
		if !titled {
			size += len(WithoutLinks(block.Text))
		}
	}
	return all
}

// fenceParts parts a code block's fence lines from its body. Any other block is all body.
func fenceParts(block Block) (opening, body, closing Range) {
	opening, body, closing = Range{block.Offset, block.Offset}, block.extent(), Range{block.End(), block.End()}
	first, rest, ok := strings.Cut(block.Text, "\n")
	if !ok || block.Kind != Fenced {
		return opening, body, closing
	}
	opening.End, body.Start = block.Offset+len(first), block.Offset+len(first)+1
	if last := strings.LastIndexByte(rest, '\n'); last >= 0 && closes(strings.TrimLeft(rest[last+1:], " "), fenceOf(first)) {
		body.End, closing.Start = body.Start+last, body.Start+last+1
	}
	return opening, body, closing
}

// split cuts a range of text into pieces of about size bytes: between lines, or inside a long one,
// but not inside code that is nested in it.
func split(text string, whole Range, size int, nestsCode bool) (pieces []Range) {
	for at := whole.Start; at < whole.End; {
		end := at + pieceEnd(text[at:whole.End], size, nestsCode)
		if piece := strings.TrimRight(text[at:end], " \n"); piece != "" {
			pieces = append(pieces, Range{at + runOf(piece, '\n'), at + len(piece)})
		}
		at = end
	}
	return pieces
}

func pieceEnd(text string, size int, nestsCode bool) (end int) {
	fence := ""
	for end < len(text) && (end < size || fence != "" && end < hugeCode) {
		// Looking no further than this keeps one enormous line from being scanned again for each piece.
		window := text[end:min(end+2*size, len(text))]
		line := lineAt(window, 0)
		if len(line) == 2*size && (fence == "" || end >= size) {
			return RuneStart(text, end+size+breakIn(line[size:]))
		}
		bare := strings.TrimLeft(line, "> \t")
		bare = strings.TrimSpace(strings.TrimPrefix(bare, Marker(bare)))
		switch {
		case fence != "" && closes(bare, fence):
			fence = ""
		case fence == "" && nestsCode:
			fence = fenceOf(bare)
		}
		end += min(len(line)+1, len(window))
	}
	return RuneStart(text, end)
}

// breakIn finds the first place to cut a line: after a sentence, else a word, else at once.
func breakIn(line string) int {
	for _, stop := range []string{". ", "。", " "} {
		if at := strings.Index(line, stop); at >= 0 {
			return at + len(stop)
		}
	}
	return 0
}

func (r Range) of(text string) string { return text[r.Start:r.End] }
func (r Range) size() int             { return r.End - r.Start }
func (b Block) extent() Range         { return Range{b.Offset, b.End()} }
