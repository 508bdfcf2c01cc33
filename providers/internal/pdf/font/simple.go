package font

import (
	"cmp"
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"

	"forage/providers/internal/pdf/syntax"
)

// loadSimple reads a font with one-byte codes.
func (f *Font) loadSimple(v syntax.Value) {
	widths, listed := simpleWidths(v)
	toUnicode := loadCMap(v.Key("ToUnicode"))
	encoding := f.simpleEncoding(v, toUnicode)
	f.simple = new([256]Glyph)
	for code, width := range widths {
		switch {
		case listed:
		case f.Monospaced:
			width = 0.6
		case f.signs != nil:
			width = cmp.Or(f.standardMetrics().codeWidths[code], 0.5)
		default:
			width = cmp.Or(f.standardMetrics().widths[encoding[code]], 0.5)
		}
		mapped, named := toUnicode.text(code), encoding[code]
		if isPartOfLigature(mapped, named) {
			mapped = named
		}
		f.simple[code] = f.glyph(width, func() string { return mapped }, func() string { return named })
	}
	f.Monospaced = f.Monospaced || evenWidths(f.simple[:])
	if v.Key("Subtype").String() == "Type3" {
		f.Em = bitmapEm(f.simple[:])
	}
}

// isPartOfLigature reports the fault of some maps to Unicode, which keep only one letter of "fi" or "ffl".
func isPartOfLigature(mapped, named string) bool {
	if len(mapped) != 1 || len(named) < 2 {
		return false
	}
	letters := norm.NFKC.String(named)
	return letters[0] == 'f' && strings.Contains(letters, mapped)
}

// simpleWidths gives the width of each code, and reports whether the font lists any.
func simpleWidths(v syntax.Value) (_ *[256]float64, listed bool) {
	list, first, unit := v.Key("Widths"), v.Key("FirstChar").Int(), 0.001
	if scale := v.Key("FontMatrix").Index(0); scale.IsNumber() {
		unit = math.Abs(scale.Float())
	}
	var widths [256]float64
	missing := v.Key("FontDescriptor").Key("MissingWidth").Float()
	for code := range widths {
		widths[code] = missing * unit
		if width := list.Index(code - first); width.IsNumber() {
			widths[code] = width.Float() * unit
		}
	}
	return &widths, list.Len() > 0
}

func (f *Font) standardMetrics() *metrics {
	family := "Helvetica"
	switch {
	case f.signs != nil && strings.Contains(f.name, "sym"):
		return standardFonts["Symbol"]()
	case f.signs != nil:
		return standardFonts["ZapfDingbats"]()
	case strings.Contains(f.name, "times"):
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
