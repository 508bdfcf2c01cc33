// Package font turns the strings that a PDF shows into text and widths (ISO 32000, clause 9).
package font

import (
	"cmp"
	"strings"
	"unicode"

	"forage/providers/internal/lazy"
	"forage/providers/internal/pdf/syntax"
	"forage/providers/internal/unread"
)

// Unknown is the text of a glyph whose font does not say what it means.
const Unknown = unread.Unknown

// Glyph is what one character code stands for.
type Glyph struct {
	// Text is safe to print. Any white space is one space. It is empty only for what is known to be no text.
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

	// name is in lower case, without the tag of a subset.
	name string
	// signs is the text of each code of a symbol font, and capitals what a mathematical alphabet has for A to Z.
	signs      *[256]string
	capitals   []rune
	drawsLines bool

	simple    *[256]Glyph
	composite *composite
}

// Load reads a font dictionary. A missing one gives a plain Latin font.
func Load(v syntax.Value) *Font {
	f := &Font{Em: 1}
	if v.Key("Subtype").String() != "Type0" {
		f.readStyle(v)
		f.loadSimple(v)
		return f
	}
	descendant := v
	for _, each := range v.Key("DescendantFonts").All() {
		descendant = each
	}
	f.readStyle(descendant)
	f.loadComposite(v, descendant)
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
	`bbold|dsrom)\d|^(r|n|new)?[tp]xb?(mia?|sy[a-cms]?|ex[asx]?)(\d|$)|^(r|bl)?mt2?b?(mi|sy|ex|gu|ms)|^mt-?extra|` +
	`^euclid-?(symbol|extra)|^mnsymbol|^stix-?(general|size|integrals|variants|nonunicode)`)

// drawingName matches TeX's fonts whose glyphs are the arcs, lines and arrowheads of frames and diagrams.
var drawingName = lazy.Regexp(`^(lcirclew?|linew?)10$|^xy(atip|btip|bsql|circ|cmat|cmbt|dash|line|qc)`)

// TeX's alphabets, whose glyphs are named as plain capitals are.
var (
	doubleStruckName = lazy.Regexp(`^(ms[by]m|bbm|bbold|dsrom|dsss)\d|^[tp]xsy[bm]`)
	scriptName       = lazy.Regexp(`^(cmb?sy|rsfs|eus[mb]|lmmathsymbols)\d|^[tp]xsys?$`)
	frakturName      = lazy.Regexp(`^euf[mb]\d`)
)

// readStyle takes what the font's name and descriptor tell.
func (f *Font) readStyle(v syntax.Value) {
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
	f.name, f.signs, f.drawsLines = name, signsOf(name), drawingName().MatchString(name)
	switch {
	case !f.Math:
	case doubleStruckName().MatchString(name):
		f.capitals = []rune("𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤ")
	case scriptName().MatchString(name):
		f.capitals = []rune("𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵")
	case frakturName().MatchString(name):
		f.capitals = []rune("𝔄𝔅ℭ𝔇𝔈𝔉𝔊ℌℑ𝔍𝔎𝔏𝔐𝔑𝔒𝔓𝔔ℜ𝔖𝔗𝔘𝔙𝔚𝔛𝔜ℨ")
	}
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
