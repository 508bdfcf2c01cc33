package clean

import (
	"strings"
	"unicode/utf8"
)

// longestRun is the most characters of no width that emoji or any script need in a row.
const longestRun = 3

// isTag reports the invisible copies of ASCII, which a model reads and a person cannot.
func isTag(r rune) bool { return r >= 0xe0000 && r <= 0xe007f }

// isZeroWidth reports joiners, direction marks, variation selectors and the like. A run of them can spell a message.
func isZeroWidth(r rune) bool {
	return r >= 0x200b && r <= 0x200f || r >= 0x2060 && r <= 0x2064 || r >= 0xfe00 && r <= 0xfe0f ||
		r >= 0xe0100 && r <= 0xe01ef || r >= 0x180b && r <= 0x180f || r == 0x034f
}

// flags are the only emoji that are spelled with tags: those of England, Scotland and Wales.
var flags = []string{
	"🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f",
	"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	"🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
}

// withoutInvisible drops tag characters, and long runs of characters of no width.
func withoutInvisible(s string) string {
	var (
		out strings.Builder
		run []rune
	)
	endRun := func() {
		if len(run) > 0 && len(run) <= longestRun {
			out.WriteString(string(run))
		}
		run = run[:0]
	}
	out.Grow(len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case isTag(r):
		case isZeroWidth(r):
			run = append(run, r)
		default:
			endRun()
			size = max(size, flagSize(s))
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	endRun()
	return out.String()
}

// flagSize is the length of the flag that s starts with, or 0.
func flagSize(s string) int {
	for _, flag := range flags {
		if strings.HasPrefix(s, flag) {
			return len(flag)
		}
	}
	return 0
}
