package font

import (
	"cmp"
	"math"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"forage/providers/internal/pdf/syntax"
)

// loadSimple reads a font with one-byte codes.
func (f *Font) loadSimple(v syntax.Value, name string) {
	standard := f.standardMetrics(name)
	encoding, toUnicode := simpleEncoding(v, name), parseCMap(v.Key("ToUnicode").Data())
	widths, first, unit := v.Key("Widths"), v.Key("FirstChar").Int(), 0.001
	if scale := v.Key("FontMatrix").Index(0); scale.IsNumber() {
		unit = math.Abs(scale.Float())
	}
	missing := v.Key("FontDescriptor").Key("MissingWidth").Float() * unit
	drawsLines := drawingName().MatchString(name)
	f.simple = new([256]Glyph)
	for code := range f.simple {
		g := Glyph{Text: cmp.Or(tidy(toUnicode.text(code), name), tidy(encoding[code], name)), Width: missing}
		switch width := widths.Index(code - first); {
		case width.IsNumber():
			g.Width = width.Float() * unit
		case widths.Len() > 0:
		case f.Monospaced:
			g.Width = 0.6
		default:
			g.Width = cmp.Or(standard.widths[encoding[code]], 0.5)
		}
		if drawsLines {
			g.Text = ""
		}
		if strings.Contains(name, "dings") && toUnicode.text(code) == "" {
			g.Text = symbolText(byte(code), name)
		}
		f.simple[code] = g
	}
	f.Monospaced = f.Monospaced || evenWidths(f.simple[:])
	if v.Key("Subtype").String() == "Type3" {
		f.Em = bitmapEm(f.simple[:])
	}
}

func (f *Font) standardMetrics(name string) *metrics {
	family := "Helvetica"
	switch {
	case strings.HasPrefix(name, "symbol"):
		return standardFonts["Symbol"]()
	case strings.Contains(name, "dingbats"):
		return standardFonts["ZapfDingbats"]()
	case strings.Contains(name, "times"):
		family = "Times"
	}
	if f.Bold {
		family += "-Bold"
	}
	if f.Italic && strings.HasPrefix(family, "Times") {
		family += "-Italic"
	}
	return standardFonts[family]()
}

// bitmapEm guesses the size of a Type 3 font whose glyphs are not drawn to the usual scale.
func bitmapEm(glyphs []Glyph) float64 {
	const usualWidth = 0.55
	sum, count := 0.0, 0.0
	for _, g := range glyphs {
		if g.Width > 0 {
			sum, count = sum+g.Width, count+1
		}
	}
	if count == 0 || sum/count > 0.25 && sum/count < 1.3 {
		return 1
	}
	return sum / count / usualWidth
}

// texCodes are the places of ligatures, quotes and dashes in TeX's encodings, OT1 and T1, where
// they do not clash with ASCII. Bitmap fonts name their glyphs by number alone.
var texCodes = map[int]string{
	11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl", 16: "“", 17: "”", 21: "–", 22: "—", 27: "ff", 28: "fi", 29: "fl",
	30: "ffi", 31: "ffl", 136: "•",
}

// simpleEncoding gives the text of each code, by the font's encoding and its differences.
func simpleEncoding(v syntax.Value, name string) (texts [256]string) {
	encoding, descriptor := v.Key("Encoding"), v.Key("FontDescriptor")
	base := cmp.Or(encoding.String(), encoding.Key("BaseEncoding").String())
	builtIn := base == "" && builtInEncoding(descriptor, &texts)
	switch {
	case builtIn:
	case strings.HasPrefix(name, "symbol"):
		texts = standardFonts["Symbol"]().encoding
	case strings.Contains(name, "dingbats"):
		texts = standardFonts["ZapfDingbats"]().encoding
	case base == "MacRomanEncoding":
		texts = codePage(charmap.Macintosh)
	case base == "WinAnsiEncoding", v.Key("Subtype").String() == "TrueType":
		texts = codePage(charmap.Windows1252)
	default:
		texts = standardFonts["Times"]().encoding
	}
	code := 0
	for _, item := range encoding.Key("Differences").All() {
		if item.IsNumber() {
			code = item.Int()
			continue
		}
		if code >= 0 && code < len(texts) {
			texts[code] = namedText(item.String(), code, name)
		}
		code++
	}
	return texts
}

func namedText(glyph string, code int, fontName string) string {
	text := glyphText(glyph)
	switch {
	case text != "" || glyph == ".notdef":
		return text
	case strings.Contains(fontName, "dingbats"):
		return glyphLists["zapfdingbats.txt"]()[glyph]
	case !strings.ContainsAny(glyph, "0123456789"):
		return "" // a piece of a large bracket, an arrow's hook or the like
	case texCodes[code] == "" && code >= ' ':
		return string(rune(code))
	}
	return cmp.Or(texCodes[code], Unknown)
}

func codePage(page *charmap.Charmap) (texts [256]string) {
	for code := ' '; code < 256; code++ {
		// Windows' unused codes are bullets, by the standard.
		texts[code] = string(page.DecodeByte(byte(code)))
		if texts[code] == Unknown || code == 0x7f {
			texts[code] = "•"
		}
	}
	texts[0xad] = strings.ReplaceAll(texts[0xad], "\u00ad", "-")
	return texts
}
