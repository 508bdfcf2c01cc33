package font

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"forage/providers/clean"
)

// blank is what a font's tables say of a glyph that is known to be no text. An empty string there means "not known".
const blank = "\u200b"

// glyph makes a Glyph from the first of the sources that names it. A source is only asked if those before it fail.
func (f *Font) glyph(width float64, sources ...func() string) Glyph {
	if f.drawsLines {
		return Glyph{Width: width}
	}
	for _, source := range sources {
		text, named := Tidy(f.asSign(source(), width))
		if !named {
			continue
		}
		if text == "\u00ad" && width > 0 { // one that is drawn is a hyphen like any other, and may not end a line
			text = "-"
		}
		if len(text) == 1 && text[0] >= 'A' && text[0] <= 'Z' && f.capitals != nil {
			text = string(f.capitals[text[0]-'A'])
		}
		return Glyph{Text: text, Width: width}
	}
	return Glyph{Text: Unknown, Width: width}
}

// Tidy normalises a glyph's text, so that it can be searched for, and reports whether it names the glyph at all.
func Tidy(text string) (_ string, named bool) {
	if len(text) == 1 && text[0] >= ' ' && text[0] < 0x7f {
		return text, true
	}
	var out strings.Builder
	for _, r := range text {
		if isPrivate(r) && adobePrivate()[r] == "" || r == utf8.RuneError {
			return "", false
		}
		if unicode.IsControl(r) && !unicode.IsSpace(r) || r == 0xfffe || r == 0xffff {
			continue
		}
		named = true
		out.WriteString(plainForm(r))
	}
	// Hebrew and Arabic are drawn from the left, and reversed later. So must a ligature's letters be.
	letters := []rune(out.String())
	if len(letters) > 1 && unicode.In(letters[0], unicode.Arabic, unicode.Hebrew) {
		slices.Reverse(letters)
	}
	return string(letters), named
}

func isPrivate(r rune) bool { return r >= 0xe000 && unicode.Is(unicode.Co, r) }

// Each of these characters is written as the one below it: signs, the forms for vertical writing, and the radicals
// that fonts draw with the glyph of an ideograph.
var (
	variantForms = []rune("\u20dd‐‑−ℎ" + "︐︑︒︓︔︕︖︙︰︵︶︷︸﹇﹈" +
		"⺂⺃⺅⺉⺎⺏⺐⺒⺓⺔⺕⺖⺘⺙⺛⺞⺟⺠⺡⺣⺤⺦⺨⺫⺭⺯⺰⺱⺲⺹⺺⺾⺿⻂⻃⻄⻅⻆" +
		"⻈⻉⻋⻌⻍⻎⻐⻑⻒⻓⻔⻖⻘⻙⻚⻛⻜⻝⻟⻠⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳")
	plainForms = []rune("◯---h" + "，、。：；！？…‥（）｛｝［］" +
		"乛乚亻刂兀尣尢巳幺彑彐忄扌攵旡歺母民氵灬爫丬犭罒礻糹纟罓罒耂肀艹艹衤覀西见角" +
		"讠贝车辶辶辶钅長镸长门阝青韦页风飞食飠饣马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟")
)

// fillers are the characters that take no room, and the middle pieces of tall brackets.
const fillers = blank + "\u2060⎜⎟⎢⎥⎨⎬⎪⎮"

func plainForm(r rune) string {
	if at := slices.Index(variantForms, r); at >= 0 {
		return string(plainForms[at])
	}
	switch {
	case isPrivate(r):
		return strings.Trim(adobePrivate()[r], blank)
	case unicode.IsSpace(r):
		return " "
	case clean.Unsafe(r), strings.ContainsRune(fillers, r), unicode.Is(unicode.Variation_Selector, r):
		return ""
	case r >= 0x1d49c && r <= 0x1d59f, r >= 0x1d7d8 && r <= 0x1d7e1: // script, Fraktur and double-struck: 𝔼 is not E
		return string(r)
	// ligatures, positional forms, second codes of ideographs, radicals, bold and italic letters
	case r >= 0xf900 && r < 0xfeff, r >= 0x2f00 && r <= 0x2fdf, r >= 0x1d400 && r <= 0x1d7ff:
		return norm.NFKC.String(string(r))
	}
	return string(r)
}
