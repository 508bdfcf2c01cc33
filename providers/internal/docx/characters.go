package docx

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"forage/providers/internal/symbols"
	"forage/providers/internal/unread"
)

// Word stores the codes of a symbol font either as they are, or from this private code point on.
const symbolBase = 0xf000

// characters gives the text that an element of a run shows, less that of its children.
func (c *conversion) characters(n *node, f runFormat) string {
	switch n.name {
	case "tab", "ptab":
		return "\t"
	case "br", "cr":
		return "\n"
	case "noBreakHyphen":
		return "-"
	case "sym", "symEx":
		code, err := strconv.ParseUint(n.attr("char"), 16, 21)
		if err != nil {
			return unread.Unknown
		}
		return string(c.inFont(rune(code), cmp.Or(n.attr("font"), f.font("ascii"))))
	}
	// A line's end in the XML is no break.
	return c.inFonts(strings.ReplaceAll(string(n.text), "\n", " "), f)
}

// inFonts gives the characters that a run's fonts draw for its text.
func (c *conversion) inFonts(text string, f runFormat) string {
	if text == "" {
		return ""
	}
	ascii, other := f.font("ascii"), f.font("hAnsi")
	private := ascii
	for _, font := range []string{f.font("cs"), f.font("eastAsia"), ascii, other} {
		if c.isSymbolFont(font) {
			private = font
		}
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return c.inFont(r, ascii)
		case r >= symbolBase:
			return c.inFont(r, private)
		}
		return c.inFont(r, other)
	}, text)
}

// inFont gives the character that a font draws for r. A private one that no known font draws is unknown.
func (c *conversion) inFont(r rune, font string) rune {
	if c.isSymbolFont(font) && !unicode.IsSpace(r) {
		code, isCode := charmap.Windows1252.EncodeRune(r)
		if r <= 0xff || r >= symbolBase && r <= symbolBase+0xff {
			code, isCode = byte(r), true
		}
		if isCode {
			text, _ := symbols.Text(font, code)
			r, _ = utf8.DecodeRuneInString(text)
		}
	}
	if r > unicode.MaxLatin1 && unicode.Is(unicode.Co, r) {
		return utf8.RuneError
	}
	return r
}

func (c *conversion) isSymbolFont(font string) bool {
	is, known := c.symbolFonts[font]
	if !known {
		_, is = symbols.Text(font, ' ')
		c.symbolFonts[font] = is
	}
	return is
}

func ballotBox(checked bool) string {
	if checked {
		return "☒"
	}
	return "☐"
}
