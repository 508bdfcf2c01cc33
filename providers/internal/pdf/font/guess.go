package font

import (
	"maps"
	"math"
	"slices"
	"unicode"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"forage/providers/internal/pdf/syntax"
)

// This file recovers the text of glyphs that have only a number, where other facts bear out what the number suggests.

// Where TeX's encodings depart from ASCII: the two for text, and the one for the signs that go with it.
var (
	texOT1 = map[int]string{
		11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl", 16: "ı", 18: "`", 19: "´", 25: "ß",
		'"': "”", '\\': "“", '{': "–", '|': "—", 127: "¨",
	}
	texT1 = map[int]string{
		16: "“", 17: "”", 18: "„", 19: "«", 20: "»", 21: "–", 22: "—", 27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl",
	}
	texTS1 = map[int]string{
		'$': "$", '\'': "'", '*': "*", '`': "`", 132: "†", 133: "‡", 136: "•", 151: "™", 163: "£", 167: "§", 169: "©",
		174: "®", 176: "°", 177: "±", 181: "µ", 182: "¶", 183: "·", 191: "€",
	}
)

// guessByWidths gives the text of a simple font's codes, if their widths show that they are ASCII's.
func guessByWidths(v syntax.Value) map[int]string {
	widths, letters, isFigures, isSigns := map[rune]float64{}, 0, true, true
	for code := range 256 {
		width := listedWidth(v, code)
		if width == 0 {
			continue
		}
		widths[rune(code)] = width
		isFigures = isFigures && code >= ' ' && code <= ':'
		isSigns = isSigns && texTS1[code] != ""
		if code <= 'z' && unicode.IsLetter(rune(code)) {
			letters++
		}
	}
	// A few widths may fit by chance.
	const enoughLetters, enoughIfRenumbered = 3, 20
	if len(widths) == 0 || isRenumbered(v) && len(widths) < enoughIfRenumbered {
		return nil
	}
	// The other fonts whose glyphs have only numbers are TeX's bitmaps.
	isTeX := v.Key("Subtype").String() != "TrueType"
	if isTeX && isSigns {
		return texTS1
	}
	if letters < enoughLetters && !isFigures || !hasLatinWidths(widths, !isRenumbered(v)) {
		return nil
	}
	texts := map[int]string{}
	for code, text := range codePage(charmap.Windows1252) {
		if code >= ' ' && (code < 0x7f || !isTeX) {
			texts[code] = text
		}
	}
	if isTeX && widths[11]+widths[12]+widths[13]+widths[14] > 0 {
		maps.Copy(texts, texOT1)
	} else if isTeX {
		maps.Copy(texts, texT1)
		maps.Copy(texts, accentedLetters(widths))
	}
	return texts
}

// accentedLetters gives the end of TeX's T1 encoding, unless one is not as wide as its plain letter:
// other alphabets have those codes too.
func accentedLetters(widths map[rune]float64) map[int]string {
	letters := map[int]string{0xff: "ß"}
	for code := 'À'; code < 0xff; code++ {
		plain := []rune(norm.NFD.String(string(code)))[0]
		if widths[code] > 0 && widths[plain] > 0 && math.Abs(widths[code]/widths[plain]-1) > 0.02 {
			return nil
		}
		if plain != code {
			letters[int(code)] = string(code)
		}
	}
	return letters
}

// listedWidth is 0 for a code that a simple font gives no width, and so probably does not use.
func listedWidth(v syntax.Value, code int) float64 {
	return v.Key("Widths").Index(code - v.Key("FirstChar").Int()).Float()
}

// isRenumbered reports a subset whose codes may count its glyphs in the order of their first use:
// they start below the space or just after it, and have no gaps.
func isRenumbered(v syntax.Value) bool {
	first, count := v.Key("FirstChar").Int(), v.Key("Widths").Len()
	for code := first + 1; code < first+count; code++ {
		if listedWidth(v, code) == 0 {
			return false
		}
	}
	return count > 0 && count < 256 && (first < ' ' || first == '!')
}

// hasLatinWidths reports whether the ASCII characters are about as wide, in proportion, as in any text font.
// Widths that are all the same show nothing, and give the answer ifEven.
func hasLatinWidths(widths map[rune]float64, ifEven bool) bool {
	const tolerance, smallCapital = 0.18, 0.8
	times := standardFonts["Times"]().widths
	var own, plain, smallCapitals []float64
	for r := '!'; r <= '~'; r++ {
		if widths[r] <= 0 || texOT1[int(r)] != "" {
			continue
		}
		small := times[string(r)]
		if unicode.IsLower(r) {
			small = smallCapital * times[string(unicode.ToUpper(r))]
		}
		own, plain, smallCapitals = append(own, widths[r]), append(plain, times[string(r)]), append(smallCapitals, small)
	}
	if len(own) == 0 || slices.Max(own) < 1.01*slices.Min(own) {
		return ifEven
	}
	return min(disproportion(own, plain), disproportion(own, smallCapitals)) < tolerance
}

// disproportion is 0 for two lists that differ only in scale, and at most 2.
func disproportion(a, b []float64) (difference float64) {
	var sumA, sumB float64
	for i := range a {
		sumA, sumB = sumA+a[i], sumB+b[i]
	}
	for i := range a {
		difference += math.Abs(a[i]/sumA - b[i]/sumB)
	}
	return difference
}

// macintoshOrder is how far a glyph's number is below its ASCII code, in the fonts that keep Apple's order.
const macintoshOrder = ' ' - 3

// hasMacintoshOrder reports whether a composite font's widths show that order, which Arial, Times New Roman and many
// other TrueType fonts have.
func hasMacintoshOrder(widths map[int]float64) bool {
	const enough = 15
	ascii := map[rune]float64{}
	for r := '!'; r <= '~'; r++ {
		if width := widths[int(r)-macintoshOrder]; width > 0 {
			ascii[r] = width
		}
	}
	return len(ascii) >= enough && hasLatinWidths(ascii, false)
}

// between gives the text of a code that a map to Unicode skips, if the codes on both sides of it count through
// Unicode in step, as a font's Hangul syllables or Latin letters do.
func (c *cmap) between(code int) string {
	const enough = 4
	after := c.after(code)
	// implied is the character that the code has, by counting on from a range.
	implied := func(at int) rune {
		if at < 0 || at >= len(c.ranges) || len(c.ranges[at].text) != 1 {
			return 0
		}
		return c.ranges[at].text[0] + rune(code-c.ranges[at].low)
	}
	r, witnesses := implied(after), 0
	for at := after - enough; at < after+enough; at++ {
		if implied(at) == r {
			witnesses++
		}
	}
	if implied(after-1) != r || witnesses < enough {
		return ""
	}
	return string(r)
}
