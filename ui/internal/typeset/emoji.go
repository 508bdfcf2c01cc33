package typeset

import (
	"strings"
	"unicode"
)

// simplifyEmoji leaves only what all terminals give the same width. They disagree on an emoji that has a variation
// selector, a keycap or a skin tone, or is joined to another, and one cell too few bends a table's columns.
func simplifyEmoji(word string) string {
	const joiner, asEmoji, keycap, lightestSkin, darkestSkin = 0x200d, 0xfe0f, 0x20e3, 0x1f3fb, 0x1f3ff
	afterSymbol := false
	return strings.Map(func(r rune) rune {
		// Between letters a joiner is part of the spelling.
		if r == asEmoji || r == keycap || afterSymbol && (r == joiner || lightestSkin <= r && r <= darkestSkin) {
			return -1
		}
		afterSymbol = r > unicode.MaxLatin1 && unicode.IsSymbol(r)
		return r
	}, word)
}
