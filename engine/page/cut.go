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
