package page

import (
	"strings"
	"unicode/utf8"
)

// Cut returns the start of text that fits in maxBytes and holds at most maxNewlines line ends.
// It ends at a paragraph or line if one is near, else inside the line, but never inside a
// character. It is empty only if text is, so that paging always advances.
func Cut(text string, maxBytes, maxNewlines int) string {
	end := RuneStart(text, maxBytes)
	for at, seen := 0, 0; at < end; seen++ {
		next := strings.IndexByte(text[at:end], '\n')
		if next < 0 {
			break
		}
		if seen >= maxNewlines {
			end = at + next
			break
		}
		at += next + 1
	}
	if end == len(text) {
		return text
	}
	for _, boundary := range []string{"\n\n", "\n", " "} {
		if at := strings.LastIndex(text[:end], boundary); at > end*3/4 {
			return text[:at+len(boundary)]
		}
	}
	_, first := utf8.DecodeRuneInString(text)
	return text[:max(end, first)]
}

// RuneStart moves an offset into text, and back to the start of the character that it falls in.
func RuneStart(text string, offset int) int {
	offset = min(max(offset, 0), len(text))
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

// CutPart is Cut for paging: the part does not end on a heading, a term, a caption or a table's header,
// which go with the text after them, unless it holds nothing else.
func CutPart(text string, maxBytes, maxNewlines int) string {
	part := Cut(text, maxBytes, maxNewlines)
	if len(part) == len(text) {
		return part
	}
	// leadIn is where the run of blocks that introduce what follows began, or -1.
	leadIn, previous := -1, Block{Kind: Rule}
	for block := range Blocks(text[:min(len(part)+maxTitle, len(text))]) {
		if block.Kind == Table && leadIn < 0 && previous.Kind == Paragraph && len(previous.Text) <= maxCaption {
			leadIn = previous.Offset
		}
		if block.Offset >= len(part) {
			break
		}
		_, isPageMark := PageNumber(block.Text)
		opening, _, _ := fenceParts(block)
		switch {
		case block.Kind == Header, isPageMark, isBoldLine(block), block.Kind == Paragraph && len(block.Text) <= maxCaption && strings.HasSuffix(block.Text, ":"),
			block.Kind == Table && tableHeader(block).End+1 >= len(part), opening.End+1 >= len(part):
			if leadIn < 0 {
				leadIn = block.Offset
			}
		default:
			leadIn = -1
		}
		previous = block
	}
	if leadIn > 0 && !blank(strings.ReplaceAll(part[:leadIn], "\n", "")) {
		return part[:leadIn]
	}
	return part
}
