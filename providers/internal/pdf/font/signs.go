package font

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"forage/providers/internal/symbols"
)

// symbolArea is where Windows puts the codes of a symbol font.
const symbolArea = 0xf000

// signsOf gives the text of each code of Symbol or a dingbat font. It is nil for any other.
func signsOf(fontName string) *[256]string {
	if _, isSymbolFont := symbols.Text(fontName, ' '); !isSymbolFont {
		return nil
	}
	var signs [256]string
	for code := range signs {
		signs[code], _ = symbols.Text(fontName, byte(code))
	}
	return &signs
}

// asSign gives the sign that a text stands for, if it is only a symbol font's code: a private character,
// or a Latin one that the font does not have. Any other text stays as it is.
func (f *Font) asSign(text string, width float64) string {
	r, size := utf8.DecodeRuneInString(text)
	isCode := r&^0xff == symbolArea
	switch {
	case size != len(text), !isCode && f.signs == nil:
		return text
	case f.signs == nil:
		return borrowedSign(byte(r), width)
	case isCode:
		return f.signs[byte(r)]
	}
	code, isLatin := charmap.Windows1252.EncodeRune(r)
	isOwn := func(sign string) bool { return sign == text || sign == "μ" && text == "µ" }
	if isLatin && code > ' ' && r != '\u00a0' && !slices.ContainsFunc(f.signs[:], isOwn) {
		return f.signs[code]
	}
	return text
}

// wideDingbats are the codes of Wingdings' usual bullets, boxes, ticks and arrows. All are far wider than Symbol's.
const wideDingbats = "lnopqruv\xa8\xd8\xe0\xe8\xfc\xfd\xfe"

// borrowedSign tells by a glyph's width which symbol font a code belongs to, where the font's name does not:
// LibreOffice draws them all with OpenSymbol, and some printers number their fonts.
func borrowedSign(code byte, width float64) string {
	const bullet, smallSquare = 0xb7, 0xa7
	const operatorWidth, openSymbolOperatorWidth = 0.549, 0.794
	inSymbol := standardFonts["Symbol"]().codeWidths[code]
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.003 }
	var family string
	switch {
	case code == ' ', code == bullet, near(width, inSymbol),
		near(inSymbol, operatorWidth) && near(width, openSymbolOperatorWidth):
		family = "Symbol"
	case code == smallSquare && width < 0.5, strings.IndexByte(wideDingbats, code) >= 0 && width > 0.74:
		family = "Wingdings"
	}
	text, _ := symbols.Text(family, code)
	return text
}
