// Package font turns the strings that a PDF shows into text and widths (ISO 32000, clause 9).
package font

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"forage/providers/clean"
	"forage/providers/internal/lazy"
	"forage/providers/internal/pdf/syntax"
)

// Unknown is the text of a glyph whose font does not say what it means.
const Unknown = "\ufffd"

// Glyph is what one character code stands for.
type Glyph struct {
	// Text is safe to print. Any white space is one space.
	Text string
	// Width is in units of the font size.
	Width float64
}

// Font is a font dictionary, ready to decode strings from any goroutine.
type Font struct {
	Bold, Italic, Monospaced bool
	// Math fonts set mathematics.
	Math bool
	// Vertical fonts write downward.
	Vertical bool
	// Em is the height of the glyphs, in units of the font size. It is 1, but for some bitmap fonts.
	Em float64

	simple    *[256]Glyph
	composite *composite
}

// Load reads a font dictionary. A missing one gives a plain Latin font.
func Load(v syntax.Value) *Font {
	f, base := &Font{Em: 1}, v
	if v.Key("Subtype").String() == "Type0" {
		for _, descendant := range v.Key("DescendantFonts").All() {
			base = descendant
		}
	}
	name := f.readStyle(base)
	if base.Key("Subtype").String() != v.Key("Subtype").String() {
		f.loadComposite(v, base, name)
	} else {
		f.loadSimple(v, name)
	}
	return f
}

// Next decodes the first glyph of a string that is not empty, and says how many bytes it took.
func (f *Font) Next(text []byte) (Glyph, int) {
	if f.simple != nil {
		return f.simple[text[0]], 1
	}
	return f.composite.next(text)
}

// Names are more reliable than flags, which many writers leave out. The short forms are those of TeX's families.
var (
	boldName = lazy.Regexp(`bold|black|heavy|demi|-medi(ital)?$|-bd|^(cm|ec|sf|tc)(ss)?(bx|b\d|sx|mib|bsy|bi|bl|btt)|` +
		`^lin\w+t[bz]i?$|^r?[tp]x\w*b`)
	italicName = lazy.Regexp(`ital|obli|slant|-(\w*)it$|^(cm|ec|sf|tc)(bx|ss)?(ti|sl|i\d|itt|bi|si)|^lin\w+t[bz]?i$`)
	monoName   = lazy.Regexp(`mono($|[^t])|courier|consol|menlo|monaco|typewriter|code(pro|-|$)|nimbusmon|cursor|` +
		`lettergothic|^(cm|ec|sf|tc|tx|t1x)(sl|i|b|v)?tt|^(ec|sf)(st|it)\d`)
)

// mathName matches TeX's math italic, symbol and extension families, MathTime, MathType's, and any that is called Math.
var mathName = lazy.Regexp(`math|^(cm(mib?|b?sy|ex)|ms[abxy]m|eu[fsr][mb]|euex|rsfs|stmary|wasyb?|lasyb?|esint|bbm|` +
	`bbold|dsrom)\d|^(r|n|new)?[tp]xb?(mia?|sy[a-cs]?|ex[asx]?)(\d|$)|^(r|bl)?mt2?b?(mi|sy|ex|gu|ms)|^mt-?extra|` +
	`^euclid-?(symbol|extra)|^mnsymbol|^stix-?(general|size|integrals|variants|nonunicode)`)

// drawingName matches TeX's fonts whose glyphs are the arcs, lines and arrowheads of frames and diagrams.
var drawingName = lazy.Regexp(`^(lcirclew?|linew?)10$|^xy(atip|btip|bsql|circ|cmat|cmbt|dash|line|qc)`)

// readStyle returns the font's name in lower case, without the tag of a subset.
func (f *Font) readStyle(v syntax.Value) string {
	const italicFlag, forceBoldFlag = 1 << 6, 1 << 18
	descriptor := v.Key("FontDescriptor")
	name := strings.ToLower(cmp.Or(v.Key("BaseFont").String(), descriptor.Key("FontName").String()))
	name = name[strings.IndexByte(name, '+')+1:]
	flags := descriptor.Key("Flags").Int()
	f.Bold = boldName().MatchString(name) || flags&forceBoldFlag != 0 ||
		descriptor.Key("FontWeight").Int() >= 600 && !strings.Contains(name, "regular")
	f.Italic = italicName().MatchString(name) || flags&italicFlag != 0 && !strings.HasPrefix(name, "cm")
	f.Monospaced = monoName().MatchString(name)
	f.Math = mathName().MatchString(strings.ReplaceAll(name, " ", ""))
	return name
}

// evenWidths reports whether letters that differ in width in any proportional font are all alike.
func evenWidths(glyphs []Glyph) bool {
	width, narrow, wide := 0.0, false, false
	for _, g := range glyphs {
		if len(g.Text) != 1 || g.Width == 0 || !unicode.IsLetter(rune(g.Text[0])) {
			continue
		}
		if width != 0 && (g.Width > width*1.02 || g.Width < width*0.98) {
			return false
		}
		width = g.Width
		narrow = narrow || strings.Contains("fijlrtI", g.Text)
		wide = wide || !strings.Contains("fijlrtI", g.Text)
	}
	return narrow && wide
}

// tidy normalises a glyph's text, so that it can be searched for.
func tidy(text, fontName string) string {
	if len(text) == 1 && text[0] >= ' ' && text[0] < 0x7f {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\u20dd':
			out.WriteString("◯")
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case r == '\u2010' || r == '\u2011' || r == '−':
			out.WriteByte('-')
		// ligatures, positional forms, radicals, styled letters
		case r >= 0xfb00 && r < 0xfeff, r >= 0x2f00 && r <= 0x2fdf, r >= 0x1d400 && r <= 0x1d7ff:
			out.WriteString(norm.NFKC.String(string(r)))
		case r >= 0xf020 && r <= 0xf0ff: // where Windows puts the glyphs of symbol fonts
			out.WriteString(symbolText(byte(r), fontName))
		case clean.Unsafe(r), isPrivate(r), r == '\u200b', r >= 0xfffe && r <= 0xffff:
		default:
			out.WriteRune(r)
		}
	}
	// Hebrew and Arabic are drawn from the left, and reversed later. So must a ligature's letters be.
	letters := []rune(out.String())
	if len(letters) > 1 && unicode.In(letters[0], unicode.Arabic, unicode.Hebrew) {
		slices.Reverse(letters)
	}
	return string(letters)
}

// symbolText is the text of a code in a font of signs. Those of the dingbat fonts are nearly always bullets.
func symbolText(code byte, fontName string) string {
	switch {
	case code == ' ':
		return " "
	case !strings.Contains(fontName, "dings"):
		return standardFonts["Symbol"]().encoding[code]
	case code == 0xfc || code == 0xfe:
		return "✓"
	case code == 0xfb || code == 0xfd:
		return "✗"
	}
	return "•"
}
