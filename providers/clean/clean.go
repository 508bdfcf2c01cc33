// Package clean makes text from the web safe to print, store and pass on.
package clean

import (
	"encoding/binary"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// escapeSequence matches CSI, string (OSC, DCS and the like) and two-byte sequences.
// A string sequence counts only when it ends on its own line, so a stray ESC cannot swallow a page.
var escapeSequence = regexp.MustCompile(`(?:\x1b\[|\x{9b})[0-?]*[ -/]*[@-~]` +
	`|(?:\x1b[\]PX^_]|\x{9d})[^\x07\x1b\x{9c}\n]*(?:\x07|\x1b\\|\x{9c})` +
	`|\x1b[()*+#][0-~]|\x1b[78c=>]`)

// Unsafe reports whether r can steer a terminal or reorder the text around it.
// Newline and tab are layout, not control.
func Unsafe(r rune) bool {
	switch {
	case r < 0x20:
		return r != '\n' && r != '\t'
	case r < 0xa0:
		return r >= 0x7f
	default:
		return r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 || r == 0xfeff
	}
}

// Text returns s as valid UTF-8 with LF line ends and no escape sequence, unsafe character or invisible message.
func Text(s string) string {
	if isSafe(s) {
		return s
	}
	s = strings.ReplaceAll(strings.ToValidUTF8(s, "\ufffd"), "\r\n", "\n")
	if strings.ContainsAny(s, "\x1b\u009b\u009d") {
		s = escapeSequence.ReplaceAllString(s, "")
	}
	s = strings.Map(func(r rune) rune {
		switch {
		case r == '\r' || r == '\f' || r == '\v' || r == 0x85:
			return '\n'
		case Unsafe(r):
			return -1
		}
		return r
	}, s)
	return withoutInvisible(s)
}

// isSafe passes over ASCII eight bytes at a time, since every page comes through here more than once.
func isSafe(s string) bool {
	run := 0 // characters of no width
	for i := 0; i < len(s); {
		if i+8 <= len(s) && isPrintable(binary.LittleEndian.Uint64([]byte(s[i:i+8]))) {
			i, run = i+8, 0
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		run++
		if !isZeroWidth(r) {
			run = 0
		}
		if Unsafe(r) || isTag(r) || run > longestRun || r == utf8.RuneError && size == 1 {
			return false
		}
		i += size
	}
	return true
}

// isPrintable reports eight bytes that are each a line end, or from the space to the tilde.
func isPrintable(word uint64) bool {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	// Adding to an ASCII byte sets its top bit from some value on, and never carries into the next byte.
	fromSpace, pastTilde, notNewline := word+(0x80-' ')*ones, word+ones, (word^'\n'*ones)+0x7f*ones
	return (word|pastTilde|notNewline&^fromSpace)&tops == 0
}

// Line is Text for one-line fields: trimmed, with each run of white space as one space.
func Line(s string) string {
	return strings.Join(strings.FieldsFunc(Text(s), unicode.IsSpace), " ")
}

// Cut shortens s to at most limit characters, the last an ellipsis.
func Cut(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	if limit <= 0 {
		return ""
	}
	return strings.TrimRight(string([]rune(s)[:limit-1]), " ") + "…"
}

// Paragraphs is Text without the blank lines around it. The first line keeps its indent if more follow.
func Paragraphs(s string) string {
	s = strings.TrimRightFunc(Text(s), unicode.IsSpace)
	trimmed := strings.TrimLeftFunc(s, unicode.IsSpace)
	if !strings.Contains(trimmed, "\n") {
		return trimmed
	}
	return s[strings.LastIndex(s[:len(s)-len(trimmed)], "\n")+1:]
}
