package markdown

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
func (d *Document) PartEnd(part Range) int {
	// leadIn is where the latest run of such blocks began, or -1.
	leadIn, previous := -1, Block{Kind: Rule}
	for block := range d.BlocksFrom(0) {
		if block.Kind == Table && leadIn < 0 && previous.MayBeCaption() {
			leadIn = previous.Offset
		}
		if block.Offset >= part.End {
			break
		}
		previous = block
		if !leadsIn(block, part.End) {
			leadIn = -1
		} else if leadIn < 0 {
			leadIn = block.Offset
		}
	}
	if leadIn > part.Start && strings.TrimSpace(d.Text[part.Start:leadIn]) != "" {
		return leadIn
	}
	return part.End
}

// leadsIn reports a block that, as far as an offset, only introduces what follows.
func leadsIn(block Block, end int) bool {
	switch block.Kind {
	case Table:
		return block.TableHeader().End+1 >= end
	case Fenced:
		return block.Offset+len(lineAt(block.Text, 0))+1 >= end
	case Paragraph:
		return block.IsBoldLine() || block.MayBeCaption() && strings.HasSuffix(block.Text, ":")
	}
	return block.Kind == Header || block.Kind == PageMark
}

// MayBeCaption reports a paragraph that is short enough to be the caption of what follows.
func (b Block) MayBeCaption() bool {
	const longest = 300
	return b.Kind == Paragraph && len(b.Text) <= longest
}
