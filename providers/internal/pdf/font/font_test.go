package font

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"testing"

	"forage/providers/clean"
	"forage/providers/internal/pdf/syntax"
	"forage/teatest/fake"
)

// load reads a font with these entries, which may refer to a stream as 3 0 R.
func load(entries, stream string) *Font {
	written := fake.PDF{Catalog: "/F<<" + entries + ">>", Objects: []string{fake.PDFStream("", stream)}}
	file, err := syntax.Open(written.Bytes(), "")
	if err != nil {
		return Load(syntax.Value{})
	}
	return Load(file.Trailer().Key("Root").Key("F"))
}

func glyphsOf(f *Font, shown []byte) (text string, widths []float64) {
	for len(shown) > 0 {
		g, length := f.Next(shown)
		text, widths, shown = text+g.Text, append(widths, g.Width), shown[length:]
	}
	return text, widths
}

func unhex(digits string) string {
	data, _ := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	return string(data)
}

func simple(subtype, name string) string { return "/Subtype/" + subtype + "/BaseFont/" + name }

func type0(encoding, descendant string) string {
	return "/Subtype/Type0/Encoding " + encoding + "/DescendantFonts[<</Subtype/CIDFontType2" + descendant + ">>]"
}

func differences(list string) string { return "/Encoding<</Differences[" + list + "]>>" }

const (
	mapped   = "/ToUnicode 3 0 R"
	embedded = "/FontDescriptor<</FontFile2 3 0 R>>"
	japanese = "/CIDSystemInfo<</Ordering(Japan1)>>"
	winAnsi  = "/Encoding/WinAnsiEncoding"
	macRoman = "/Encoding/MacRomanEncoding"
)

var (
	helvetica = simple("Type1", "Helvetica")
	identity  = type0("/Identity-H", "")
)

// trueType is a program with these tables, each a tag and its bytes in hex.
func trueType(tables ...string) string {
	directory, data := fmt.Sprintf("00010000 %04x 000000000000", len(tables)), ""
	for _, table := range tables {
		content := unhex(table[4:])
		directory += fmt.Sprintf("%x 00000000 %08x %08x", table[:4], 12+16*len(tables)+len(data), len(content))
		data += content
	}
	return unhex(directory) + data
}

// characterMap is a table with one subtable.
func characterMap(encoding, subtable string) string {
	return "cmap 0000 0001" + encoding + "0000000c" + subtable
}

// glyphNames calls glyph 1 by the standard name "A", and glyph 2 "beta".
var glyphNames = "post 00020000" + strings.Repeat("00", 28) + "0003 0000 0024 0102 04 62657461"

// compactFont has the glyphs "fi" and "alpha" at A and B, and "alpha" again at C.
var compactFont = unhex("01000401 0001 01 0102 58 0001 01 0107 aa10b20fb711 0001 01 0106 616c706861" +
	"80 02 4142 01 430187" + "00 006d 0187" + "0003")

var textCases = []struct{ name, font, stream, shown, want string }{
	// Encodings and names
	{"line ends in a string", helvetica + winAnsi, "", "a\r\x00b", "a b"},
	{"a code that no encoding has", helvetica + winAnsi, "", "a\x01", "a�"},
	{"names that say nothing", helvetica + differences("65/g123/.notdef/logo/uniE001/f_g7"), "", "ABCDE", "�����"},
	{"variants", helvetica + differences("1/Asmall/oneoldstyle/u1D53C/u1D400/union"), "", "\x01\x02\x03\x04\x05", "a1𝔼A∪"},
	{"a drawn soft hyphen", helvetica + mapped, "beginbfchar <2d> <00ad> endbfchar", "e-mail", "e-mail"},
	{"a name that ends like a symbol font's", simple("TrueType", "Light-Headings") + winAnsi, "", "Tide", "Tide"},

	// Maps to Unicode
	{"glyph ranges for characters", identity + mapped, "begincidrange <0020> <007e> 32 endcidrange", "\x00h\x00i", "hi"},
	{"a glyph for a character", identity + mapped, "begincidchar <0001> 26085 endcidchar", "\x00\x01", "日"},
	{"Identity by name", identity + "/ToUnicode/Identity-H", "", "\x04\x16", "Ж"},
	{"Identity by use", identity + mapped, "/Identity-H usecmap", "\x00b", "b"},
	{
		"many codes within a range", identity + mapped,
		"beginbfrange <0000> <00ff> <0000> <0001> <0009> [" + strings.Repeat("<0041>", 9) + "] endbfrange", "\x00z", "z",
	},
	{"a partial map", helvetica + mapped, "beginbfchar <61> <03b1> <62> <0000> <63> <e000> endbfchar", "abcd", "αbcd"},
	{
		"a partial map that belies the encoding", helvetica + winAnsi + mapped + "/FirstChar 33/Widths[5 5 5 5]",
		"beginbfrange <21> <23> <0061> endbfrange", `!"#$`, "abc�",
	},
	{"a halved ligature", helvetica + differences("1/f_i") + mapped, "beginbfchar <01> <0066> endbfchar", "\x01", "fi"},
	{
		"private characters and controls", identity + mapped,
		"beginbfrange <0001> <0004> [<e123><f731><001b><db80dc00>] endbfrange",
		unhex("0001 0002 0003 0004"), "�1��",
	},
	{
		"what is no text", identity + mapped, "beginbfrange <0001> <0004> [<200b><><f8ec><0041fe01>] endbfrange",
		unhex("0001 0002 0003 0004"), "A",
	},
	{
		"a gap in a map that counts in step", identity + mapped,
		"beginbfchar <0001> <ac01> <0002> <ac02> <0006> <ac06> <0008> <ac08> endbfchar", unhex("0004 0009"), "간�",
	},
	{
		"a gap in one that does not", identity + mapped,
		"beginbfchar <0001> <0078> <0002> <0061> <0004> <0063> <0005> <0064> endbfchar", unhex("0003"), "�",
	},

	// Symbol fonts
	{"Symbol", simple("Type1", "Symbol"), "", "m\"\xc8\xb9", "μ∀∪≠"},
	{"Symbol under the Macintosh's encoding", simple("TrueType", "AAAAAB+SymbolMT") + macRoman, "", "\xa5\xb5a", "•µα"},
	{"Symbol under Windows'", simple("TrueType", "Symbol") + winAnsi, "", "\xb7\xb5m", "•∝μ"},
	{"Wingdings under the Macintosh's encoding", simple("TrueType", "Wingdings") + macRoman, "", "\x9f", "✓"},
	{"dingbats by name", simple("Type1", "ZapfDingbats") + differences("1/a20"), "", "\x01l", "✔●"},
	{
		"Wingdings in a composite font", type0("/Identity-H", "/BaseFont/Wingdings-Regular") + mapped,
		"beginbfrange <0001> <0003> [<f0fe><00a8><2192>] endbfrange", unhex("0001 0002 0003 0004"), "☑☐→�",
	},
	{
		"a renumbered subset of Wingdings", simple("TrueType", "AAAAAC+Wingdings") + embedded + "/FirstChar 33/Widths[891]",
		trueType(characterMap("00030000", "0006 0000 0000 f021 0001 0001")), "!", "�",
	},
	{
		"signs in a nameless font", type0("/Identity-H", "/BaseFont/F3/W[1[576 786 600]]") + mapped,
		"beginbfrange <0001> <0003> [<f06d><f0fc><f041>] endbfrange", unhex("0001 0002 0003"), "μ✓�",
	},

	// TeX
	{"a negation", simple("Type1", "CMSY10") + differences("54/negationslash"), "", "6", "\u0338"},
	{
		"big signs", simple("Type1", "CMEX10") +
			differences("1/parenlefttp/parenleftex/parenleftbt/floorleftBig/uniondisplay"),
		"", "\x01\x02\x03\x04\x05", "⎛⎝⌊∪",
	},
	{"numbered signs", simple("Type1", "LASY10") + differences("50/a50") + "/FirstChar 50/Widths[747]", "", "2", "�"},
	{"lines of a diagram", simple("Type1", "LINE10") + differences("45/a45"), "", "-", ""},
	{"a bitmap of a bullet", "/Subtype/Type3/FirstChar 136/Widths[50]" + differences("136/a136"), "", "\x88", "•"},

	// Font programs
	{"a compact program's encoding", helvetica + embedded, compactFont, "ABCD", "fiαα�"},
	{"a compact program's names", type0("/Identity-H", embedded), compactFont, unhex("0002"), "α"},
	{
		"TrueType names", simple("TrueType", "X") + embedded,
		trueType(glyphNames, characterMap("00010000", "0006 0000 0000 0021 0003 0002 0001 0003")), `!"#`, "βA�",
	},
	{
		"TrueType segments, and a glyph with no outline", type0("/Identity-H", embedded),
		trueType("loca 0000 0001 0002 0003 0004 0004", characterMap("00030001",
			"0004 0000 0000 0004 000000000000 0042 0416 0000 0041 0416 ffc0 0000 0000 0002 0003")),
		unhex("0001 0002 0004 0003 0005"), "AB Ж�",
	},
	{
		"TrueType groups", type0("/Identity-H", embedded),
		trueType(characterMap("0003000a", "000c 0000 00000000 00000000 00000001 0001f30a 0001f30b 00000007")),
		unhex("0008"), "🌋",
	},

	// Chinese, Japanese and Korean
	{"a CMap that uses another", type0("3 0 R", ""), "/90ms-RKSJ-H usecmap", unhex("93fa 41 b1"), "日Aｱ"},
	{
		"an embedded CMap", type0("3 0 R", japanese),
		"begincodespacerange <00> <7f> <8000> <ffff> endcodespacerange begincidchar <41> 3284 <8001> 3722 endcidchar",
		unhex("41 8001 42"), "日本�",
	},
	{"an unknown CMap", type0("/Own-H", japanese), "", unhex("0cd4"), "�"},
	{"four-byte codes", type0("/GBK2K-H", ""), "", unhex("d6d0 8139ee39 41"), "中㐀A"},
	{"the second plane of CNS", type0("/CNS-EUC-H", ""), "", unhex("c4e3 8ea2a1a1"), "中乂"},
	{"surrogates", type0("/UniJIS-UTF16-V", ""), "", unhex("d842dfb7 3002"), "𠮷。"},
	{"UTF-8", type0("/UniKS-UTF8-H", ""), "", "a한", "a한"},
	{"vertical forms and radicals", type0("/UniGB-UCS2-V", ""), "", unhex("fe35 2ec4 2f24 fe36 fe12"), "（西大）。"},
}

func TestText(t *testing.T) {
	for _, c := range textCases {
		if got, _ := glyphsOf(load(c.font, c.stream), []byte(c.shown)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// Each of the standard's CMaps spells 中, and A at half its width.
func TestPredefinedCMaps(t *testing.T) {
	for shown, names := range map[string]string{
		"d6d0 41": "GB-EUC- GBpc-EUC- GBK-EUC- GBKp-EUC- GBK2K-",
		"a4a4 41": "B5pc- HKscs-B5- ETen-B5- ETenms-B5-",
		"c4e3 41": "CNS-EUC-",
		"9286 41": "83pv-RKSJ- 90ms-RKSJ- 90msp-RKSJ- 90pv-RKSJ- Add-RKSJ- Ext-RKSJ-",
		"c3e6 41": "EUC-",
		"f1e9 41": "KSC-EUC- KSCms-UHC- KSCms-UHC-HW- KSCpc-EUC-",
		"4e2d 0041": "UniGB-UCS2- UniGB-UTF16- UniCNS-UCS2- UniCNS-UTF16- " +
			"UniJIS-UCS2- UniJIS-UCS2-HW- UniJIS-UTF16- UniKS-UCS2- UniKS-UTF16-",
	} {
		for name := range strings.FieldsSeq(names) {
			for _, direction := range []string{"H", "V"} {
				f := load(type0("/"+name+direction, japanese), "")
				text, widths := glyphsOf(f, []byte(unhex(shown)))
				if text != "中A" || fmt.Sprint(widths) != "[1 0.5]" || f.Vertical != (direction == "V") {
					t.Errorf("%s%s: %q, %v wide, vertical %v", name, direction, text, widths, f.Vertical)
				}
			}
		}
	}
	if f := load(type0("/V", ""), ""); !f.Vertical || f.composite.decode(0x4366, nil).Text != "中" {
		t.Error("V is not JIS, written downward")
	}
}

func TestWidthsGoByGlyph(t *testing.T) {
	for name, want := range map[string]string{"UniJIS-UCS2-H": "[0.7 0.4]", "UniJIS-UCS2-HW-H": "[0.6 0.4]"} {
		f := load(type0("/"+name, japanese+"/W[34[700] 264[600] 327 389 400]"), "")
		if _, widths := glyphsOf(f, []byte(unhex("0041 ff71"))); fmt.Sprint(widths) != want {
			t.Errorf("%s: %v, want %s", name, widths, want)
		}
	}
}

func TestMathFonts(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "ABCDEF+CMMI10 CMSY7 CMEX10 MSBM10 LMMathItalic10-Regular CambriaMath STIXGeneral-Italic MTMI MT-Extra txsy",
		false: "CMR10 CMTI10 Cambria OpenSymbol Symbol STIXTwoText-Regular ArialMT",
	} {
		for name := range strings.FieldsSeq(names) {
			if load(simple("Type1", name), "").Math != want {
				t.Errorf("%s: Math is not %v", name, want)
			}
		}
	}
}

// shownText is the strings of a file's first page, one after another.
func shownText(data []byte) (text string) {
	file, _ := syntax.Open(data, "")
	page := file.Trailer().Key("Root").Key("Pages").Key("Kids").Index(0)
	s, name := syntax.Scanner{Data: page.Key("Contents").Data()}, ""
	var f *Font
	for token, inDict := s.Next(), false; token.Kind != syntax.End; token = s.Next() {
		switch {
		case token.Kind == syntax.DictStart, token.Kind == syntax.DictEnd:
			inDict = token.Kind == syntax.DictStart
		case token.Kind == syntax.Name:
			name = string(token.Bytes)
		case token.Is("Tf"):
			f = Load(page.Key("Resources").Key("Font").Key(name))
		case token.Kind == syntax.String && !inDict:
			more, _ := glyphsOf(f, token.Bytes)
			text += more
		}
	}
	return text
}

func TestRealFonts(t *testing.T) {
	for _, c := range []struct{ name, want, withoutMap string }{
		{"tex-math", "ℝ⊈∈\u0338𝒪≤", "ℝ⊈∈\u0338𝒪≤"},
		{"tex-bitmap", "“Thefirsttide—atsix”Harbour���", "“Thefirsttide—atsix”Harbour���"},
		{"office-symbol", "•μ≠", "���"},
		{"office-wingdings", "▪☐☑✓", "����"},
		{"office-japanese", "潮の満ち", "����"},
		{"browser-latin", "The quick tide flows by Wharf 12.", "The quick tide flows by Wharf 12."},
		{"browser-chinese", "西风（长江），水。", "���������"},
	} {
		data, err := os.ReadFile("testdata/" + c.name + ".pdf")
		if err != nil {
			t.Fatal(err)
		}
		if got := shownText(data); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if got := shownText(bytes.ReplaceAll(data, []byte("/ToUnicode"), []byte("/NoUnicode"))); got != c.withoutMap {
			t.Errorf("%s without its map: got %q, want %q", c.name, got, c.withoutMap)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, c := range textCases {
		f.Add(c.font, c.stream, []byte(c.shown))
	}
	f.Fuzz(func(t *testing.T, entries, stream string, shown []byte) {
		text, _ := glyphsOf(load(entries, stream), shown)
		if text != clean.Text(text) || strings.ContainsFunc(text, isPrivate) {
			t.Errorf("got %q", text)
		}
	})
}
