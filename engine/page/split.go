package page

import "strings"

const (
	// largeBlock is the most that is quoted in one piece.
	largeBlock = 4000
	// Code that is nested in a block is not cut, unless it is past hugeCode bytes and so too large for any reply.
	hugeCode = 40_000
)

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
