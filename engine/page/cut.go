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

// PartEnd moves the end of a part of text back, so that the part does not end on a heading, a term, a caption
// or a table's header, which go with what follows them. A part that holds nothing else is left as it is.
func PartEnd(text string, part Range) int {
	// leadIn is where the latest run of such blocks began, or -1.
	leadIn, previous := -1, Block{Kind: Rule}
	for block := range Blocks(text) {
		if block.Kind == Table && leadIn < 0 && previous.Kind == Paragraph && len(previous.Text) <= maxCaption {
			leadIn = previous.Offset
		}
		if block.Offset >= part.End {
			break
		}
		if previous = block; !leadsIn(block, part.End) {
			leadIn = -1
		} else if leadIn < 0 {
			leadIn = block.Offset
		}
	}
	if leadIn > part.Start && strings.TrimSpace(text[part.Start:leadIn]) != "" {
		return leadIn
	}
	return part.End
}

// leadsIn reports a block that, as far as an offset, only introduces what follows.
func leadsIn(block Block, end int) bool {
	switch block.Kind {
	case Table:
		return tableHeader(block).End+1 >= end
	case Fenced:
		return block.Offset+len(lineAt(block.Text, 0))+1 >= end
	case Paragraph:
		_, isPageMark := PageNumber(block.Text)
		return isPageMark || isBoldLine(block) || len(block.Text) <= maxCaption && strings.HasSuffix(block.Text, ":")
	}
	return block.Kind == Header
}
