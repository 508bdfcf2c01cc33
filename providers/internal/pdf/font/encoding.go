package font

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/encoding/charmap"

	"forage/providers/internal/pdf/syntax"
)

// simpleEncoding gives the text of each code, by the font's encoding and its differences. It is "" for a nameless one.
func (f *Font) simpleEncoding(v syntax.Value, toUnicode *cmap) *[256]string {
	guesses := sync.OnceValue(func() map[int]string { return guessByWidths(v) })
	texts := f.baseEncoding(v, guesses)
	code := 0
	for _, item := range v.Key("Encoding").Key("Differences").All() {
		if item.IsNumber() {
			code = item.Int()
			continue
		}
		if code >= 0 && code < len(texts) {
			texts[code] = f.namedText(item.String())
			if texts[code] == "" && !f.Math && f.signs == nil && spellsCode(item.String(), code) {
				texts[code] = guesses()[code]
			}
		}
		code++
	}
	if isRenumbered(v) && contradicts(toUnicode, &texts) {
		clear(texts[:])
	}
	return &texts
}

func (f *Font) baseEncoding(v syntax.Value, guesses func() map[int]string) (texts [256]string) {
	encoding, subtype := v.Key("Encoding"), v.Key("Subtype").String()
	base := cmp.Or(encoding.String(), encoding.Key("BaseEncoding").String())
	switch {
	case base == "MacRomanEncoding":
		return codePage(charmap.Macintosh)
	case f.signs != nil && (!isEmbedded(v) || !isRenumbered(v)):
		return *f.signs
	case base == "WinAnsiEncoding" && f.signs == nil, subtype == "TrueType" && !isEmbedded(v):
		return codePage(charmap.Windows1252)
	case base == "MacExpertEncoding":
		return texts
	case base == "StandardEncoding", !isEmbedded(v):
		return standardEncoding()
	}
	program := f.loadProgram(v.Key("FontDescriptor"))
	if len(program.byCode) == 0 && subtype != "TrueType" && subtype != "Type3" && f.signs == nil {
		return standardEncoding()
	}
	renumbered := isRenumbered(v)
	for code := range texts {
		if glyph, found := program.byCode[code]; found {
			texts[code] = program.texts[glyph]
		}
		repeatsCode := texts[code] == string(rune(symbolArea+code))
		if repeatsCode && renumbered {
			texts[code] = ""
		}
		if subtype == "TrueType" && (repeatsCode || texts[code] == "") {
			texts[code] = cmp.Or(guesses()[code], texts[code])
		}
	}
	return texts
}

func isEmbedded(v syntax.Value) bool {
	descriptor := v.Key("FontDescriptor")
	return v.Key("Subtype").String() == "Type3" ||
		descriptor.Key("FontFile").Exists() || descriptor.Key("FontFile2").Exists() || descriptor.Key("FontFile3").Exists()
}

func standardEncoding() [256]string { return withControls(standardFonts["Times"]().encoding) }

func codePage(page *charmap.Charmap) (texts [256]string) {
	for code := ' '; code < 256; code++ {
		// Windows' unused codes are bullets, by the standard.
		texts[code] = string(page.DecodeByte(byte(code)))
		if texts[code] == Unknown || code == 0x7f {
			texts[code] = "•"
		}
	}
	return withControls(texts)
}

// withControls adds the codes that writers leave in their strings, and for which a text font draws nothing.
func withControls(texts [256]string) [256]string {
	texts[0], texts['\t'], texts['\n'], texts['\r'] = blank, " ", " ", " "
	return texts
}

// contradicts reports that a font's map to Unicode differs from its encoding on most codes. A subset has then
// been given the name of an encoding that it does not follow, which must not fill the map's gaps.
func contradicts(toUnicode *cmap, encoding *[256]string) bool {
	balance := 0
	for code, text := range encoding {
		switch mapped := toUnicode.text(code); {
		case mapped == "" || text == "" || strings.ContainsFunc(mapped, isPrivate):
		case strings.EqualFold(mapped, text):
			balance++
		default:
			balance--
		}
	}
	return balance < 0
}

// namedText is glyphText for a glyph of this font.
func (f *Font) namedText(name string) string {
	if f.signs != nil && strings.Contains(f.name, "dingbats") {
		return cmp.Or(glyphLists["zapfdingbats.txt"]()[name], glyphText(name))
	}
	return glyphText(name)
}

// spellsCode reports a name such as a65 or G41 at code 65. Bitmap fonts have no other names.
func spellsCode(name string, code int) bool {
	decimal, err := strconv.Atoi(strings.TrimLeftFunc(name, unicode.IsLetter))
	return err == nil && decimal == code || strings.HasSuffix(strings.ToLower(name), fmt.Sprintf("%02x", code))
}
