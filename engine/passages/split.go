package passages

import (
	"strings"

	"forage/providers/markdown"
)

const (
	// largeBlock is the most that is quoted in one piece.
	largeBlock = 4000
	// Code that is nested in a block is not cut, unless it is past hugeCode bytes and so too large for any reply.
	hugeCode = 40_000
)

// split cuts a range into pieces of about size bytes: between lines, or inside a long one,
// but not inside code that is nested in it, nor inside a link.
func (d *rankedPage) split(whole markdown.Range, size int) (pieces []markdown.Range) {
	for at := whole.Start; at < whole.End; {
		end := at + pieceEnd(d.Text[at:whole.End], size)
		if code, inCode := d.CodeBlockAt(end); inCode && code.Start > whole.Start && code.End-at < hugeCode {
			end = min(code.End+1, whole.End)
		}
		for link := range d.LinksIn(markdown.Range{Start: at, End: end}) {
			if link.End > end && link.Len() < 2*size {
				end = min(link.End, whole.End)
			}
		}
		if piece := strings.TrimRight(d.Text[at:end], " \n"); piece != "" {
			last := at + len(piece)
			pieces = append(pieces, markdown.Range{Start: last - len(strings.TrimLeft(piece, "\n")), End: last})
		}
		at = end
	}
	return pieces
}

func pieceEnd(text string, size int) (end int) {
	for end < min(len(text), size) {
		// Looking no further than this keeps one enormous line from being scanned again for each piece.
		window := text[end:min(end+2*size, len(text))]
		line, _, _ := strings.Cut(window, "\n")
		if len(line) == 2*size {
			return markdown.RuneStart(text, end+size+breakIn(line[size:]))
		}
		end += min(len(line)+1, len(window))
	}
	return end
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
