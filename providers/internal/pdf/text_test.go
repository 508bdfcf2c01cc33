package pdf

import (
	"testing"

	"forage/teatest/fake"
)

// textCase is a page that shows text in the font /F, which may refer to one stream as 3 0 R.
type textCase struct{ name, font, stream, content, want string }

func (c textCase) file() []byte {
	return fake.PDF{
		Fonts: "/F<<" + c.font + ">>", Objects: []string{fake.PDFStream("", c.stream)},
		Pages: []string{"BT /F 10 Tf 72 600 Td " + c.content + " ET"},
	}.Bytes()
}

const helvetica = "/Subtype/Type1/BaseFont/Helvetica"

func composite(encoding, descendant string) string {
	return "/Subtype/Type0/Encoding/" + encoding + "/DescendantFonts[<</Subtype/CIDFontType0" + descendant + ">>]"
}

var textCases = []textCase{
	{"escapes in strings", helvetica, "", `(a\(b\) \143\` + "\n" + `d (e)) Tj`, "a(b) cd (e)"},
	{"gaps for spaces, and kerning", helvetica, "", "[(Wa)80(ter)-280(line)]TJ", "Water line"},
	{"spaced-out letters", helvetica, "", "2 Tc (Harbour) Tj", "Harbour"},
	{"character spacing for spaces", helvetica, "", "(a) Tj 2.5 Tc (sal) Tj 0 Tc [250(ine)]TJ", "as a line"},
	{"text drawn twice", helvetica, "", "(Bold) Tj 0.3 0 Td (Bold) Tj", "Bold"},
	{"an accent over a letter", helvetica, "", `[(caf\302)444(e)]TJ`, "café"},
	{"a ligature", helvetica, "", `(\256sh) Tj`, "fish"},
	{"actual text", helvetica, "", "(e) Tj /Span <</ActualText(ff)>> BDC (X) Tj EMC (ort) Tj", "effort"},
	{"a turned page", helvetica, "", "0 1 -1 0 300 100 Tm (Turned on its side) Tj", "Turned on its side"},
	{"slanted text", helvetica, "", "(Text) Tj .7 .7 -.7 .7 99 99 Tm (NOT PAID) Tj", "Text\n\nNOT PAID"},
	{"a raised figure as actual text", helvetica, "", "(m) Tj /Span <</ActualText<feff00b2>>> BDC (2) Tj EMC", "m²"},
	{"text off the page", helvetica, "", "(Text) Tj 900 0 Td (Slug) Tj", "Text"},
	{"hidden text beside visible", helvetica, "", "(Visible text) Tj 3 Tr ( hidden) Tj", "Visible text"},
	{"the hidden text of a scan", helvetica, "", "3 Tr (Found by OCR) Tj", "Found by OCR"},
	{"an inline image", helvetica, "", "(Before) Tj BI /W 1 ID \x00(EI\xff\xfe EI ( after) Tj", "Before after"},
	{"EI within ASCII85", helvetica, "", "(Before) Tj BI /F /A85 ID 9jEI\n(qo^~> EI ( after) Tj", "Before after"},
	{
		"EI within plain samples", helvetica, "", "(Before) Tj BI /W 9 /H 1 /BPC 8 ID EI (abcde EI ( after) Tj",
		"Before after",
	},
	{"Windows' encoding", helvetica + "/Encoding/WinAnsiEncoding", "", `(\223Gr\374n\224) Tj`, "“Grün”"},
	{"the Macintosh's encoding", helvetica + "/Encoding/MacRomanEncoding", "", `(Gr\237n) Tj`, "Grün"},
	{"the Symbol font", "/Subtype/Type1/BaseFont/Symbol", "", "(abg) Tj", "αβγ"},
	{
		"differences", helvetica + "/Encoding<</Differences[1/uni0416/f_t/eacute.sc/summationdisplay]>>", "",
		`(\1\2\3\4) Tj`, "Жfté∑",
	},
	{
		"a Type 1 program's encoding", helvetica + "/FontDescriptor<</FontFile 3 0 R>>",
		"/Encoding 256 array dup 65 /beta put readonly def", "(A) Tj", "β",
	},
	{
		"the corners of a frame", "/Subtype/Type1/BaseFont/ABCDEF+LCIRCLE10/Encoding<</Differences[10/a10/a11]>>", "",
		`(\12\13) Tj /Roman 10 Tf (Framed) Tj`, "Framed",
	},
	{
		"even widths", "/Subtype/TrueType/BaseFont/F1/FirstChar 104/Widths[600 600]", "",
		"/Roman 10 Tf (Say ) Tj /F 10 Tf (hi) Tj", "Say `hi`",
	},
	{
		"a map to Unicode", composite("Identity-H", "") + "/ToUnicode 3 0 R",
		"1 beginbfchar <0001> <d83cdf0a> endbfchar 2 beginbfrange <0002> <0003> <0061> <0004> <0005> [<00660069> " +
			"<001b>] endbfrange",
		"<00010002000300040005> Tj", "🌊abfi�",
	},
	{"Adobe's Japanese glyphs", composite("Identity-H", "/CIDSystemInfo<</Ordering(Japan1)>>"), "", "<0cd40e8a> Tj", "日本"},
	{"Shift JIS, written downward", composite("90ms-RKSJ-V", ""), "", "<93fa967b> Tj", "日本"},
	{"UTF-16", composite("UniGB-UTF16-H", ""), "", "<6f6e6c50> Tj", "潮汐"},
	{"Hebrew", composite("UniGB-UTF16-H", ""), "", "<05d105d0002005d305d2> Tj", "גד אב"},
}

func TestText(t *testing.T) {
	for _, c := range textCases {
		t.Run(c.name, func(t *testing.T) { expectText(t, c.file(), c.want) })
	}
}

func TestLinesMakeATableHoweverTheyAreDrawn(t *testing.T) {
	const cells = "BT /Roman 10 Tf 75 606 Td (Port) Tj 25 0 Td (Feet) Tj -25 -20 Td (Hull) Tj 25 0 Td (low) Tj ET "
	for name, lines := range map[string]string{
		"strokes": "72 620 m 130 620 l 72 600 m 130 600 l 72 580 m 130 580 l 72 580 m 72 620 l 97 580 m 97 620 l " +
			"130 580 m 130 620 l S",
		"cells": "72 600 25 20 re 97 600 33 20 re 72 580 25 20 re 97 580 33 20 re S",
		"thin fillings": "72 620 58 .5 re 72 600 58 .5 re 72 580 58 .5 re 72 580 .5 40 re 97 580 .5 40 re " +
			"130 580 .5 40 re f",
		"a scaled frame": "q .1 0 0 .1 0 0 cm 720 5800 580 400 re 970 5800 m 970 6200 l 720 6000 m 1300 6000 l S Q",
	} {
		t.Run(name, func(t *testing.T) {
			expectText(t, fake.PDF{Pages: []string{cells + lines}}.Bytes(), "| Port | Feet |\n|---|---|\n| Hull | low |")
		})
	}
}
