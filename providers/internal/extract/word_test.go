package extract

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// wordFile takes more members, which replace those of the same name.
func wordFile(t testing.TB, body string, more ...string) string {
	return zipOf(t, append([]string{
		"word/document.xml", "\ufeff<w:document><w:body>" + body + "</w:body></w:document>",
		"word/_rels/document.xml.rels",
		`<Relationships><Relationship Id="r1" Target="https://example.org/spec" TargetMode="External"/></Relationships>`,
		"word/styles.xml", `<w:styles>
			<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>
			<w:style w:styleId="Clause"><w:name w:val="Clause"/><w:pPr><w:outlineLvl w:val="1"/><w:numPr><w:numId ` +
			`w:val="3"/><w:ilvl w:val="1"/></w:numPr></w:pPr></w:style>
			<w:style w:styleId="Shell"><w:name w:val="Shell"/><w:basedOn w:val="Pre"/></w:style>
			<w:style w:styleId="Pre"><w:name w:val="HTML Preformatted"/><w:basedOn w:val="Shell"/></w:style></w:styles>`,
		"word/numbering.xml", `<w:numbering>
			<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/><w:lvlText ` +
			`w:val="%1."/></w:lvl><w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText ` +
			`w:val="(%2)"/></w:lvl></w:abstractNum>
			<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:start w:val="4"/></w:lvl><w:lvl w:ilvl="1"><w:numFmt ` +
			`w:val="decimal"/><w:lvlText w:val="%1.%2"/></w:lvl></w:abstractNum>
			<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
			<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride ` +
			`w:val="1"/></w:lvlOverride></w:num>
			<w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num></w:numbering>`,
		"word/footnotes.xml", `<w:footnotes><w:footnote w:id="0"/><w:footnote w:id="5">` +
			wordParagraph("", "At spring tides.") + `</w:footnote></w:footnotes>`,
	}, more...)...)
}

func wordRun(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }

func wordParagraph(style, text string) string {
	return `<w:p><w:pPr><w:pStyle w:val="` + style + `"/></w:pPr>` + wordRun(text) + "</w:p>"
}

func wordItem(list, level, text string) string {
	return `<w:p><w:pPr><w:numPr><w:ilvl w:val="` + level + `"/><w:numId w:val="` + list + `"/></w:numPr></w:pPr>` +
		wordRun(text) + "</w:p>"
}

func TestAWordDocumentKeepsItsStructure(t *testing.T) {
	cell := func(properties, text string) string {
		return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + wordParagraph("", text) + "</w:tc>"
	}
	document := read(t, "/minutes", "application/octet-stream", wordFile(t, wordParagraph("Titre1", "Tides")+
		`<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Hi</w:t></w:r><w:r><w:rPr><w:b w:val="1"/></w:rPr><w:t>gh</w:t></w:r>`+
		wordRun(" water")+
		`<w:del><w:r><w:delText> never</w:delText></w:r></w:del><w:ins>`+wordRun(" rises")+
		`</w:ins><w:r><w:footnoteReference w:id="5"/></w:r>`+
		`<w:hyperlink r:id="r1">`+wordRun("the spec")+
		`</w:hyperlink><w:r><w:fldChar w:fldCharType="begin"/><w:instrText>HYPERLINK `+
		`"https://example.org/f"</w:instrText></w:r>`+
		wordRun("a field")+`<w:r><w:fldChar w:fldCharType="end"/></w:r>`+wordRun(" ends.")+`</w:p>`+
		`<w:bookmarkStart w:name="scope"/>`+wordParagraph("Clause", "Scope")+
		wordItem("1", "0", "Moor")+wordItem("1", "1", "Bow")+wordItem("1", "1", "Stern")+wordParagraph("", "Then:")+
		wordItem("1", "0", "Wait")+
		wordParagraph("Clause", "Gauges")+wordItem("2", "0", "Again")+
		wordParagraph("Shell", "if high:")+wordParagraph("Shell", "    ring(a &lt; b)")+
		`<w:tbl><w:tr><w:tc><w:p><w:r><w:rPr><w:rFonts w:ascii="Consolas"/></w:rPr><w:t>Port</w:t></w:r></w:p></w:tc>`+
		cell("", "Height")+"</w:tr><w:tr>"+cell(`<w:vMerge w:val="restart"/>`, "Brest")+cell("", "6.9")+
		"</w:tr><w:tr>"+cell("<w:vMerge/>", "")+cell("", "7.1")+"</w:tr></w:tbl>"))
	inOrder(t, document.Text, "# Tides\n", "**High** water rises[", "note-1)", "[the spec](https://example.org/spec)",
		"[a field](https://example.org/f) ends.",
		"## 4.1 Scope", "1. Moor", "  - (a) Bow", "  - (b) Stern", "Then:", "2. Wait", "## 4.2 Gauges", "1. Again",
		"```\nif high:\n    ring(a < b)\n```", "| `Port`", "Height", "---", "| Brest", "6.9", "| 7.1", "## Notes",
		"1. At spring tides.")
	if document.Title != "Tides" || document.MediaType != docxType ||
		!strings.HasPrefix(document.Text[document.Anchors["scope"]:], "## 4.1 Scope") {
		t.Errorf("got %q, %s, %v", document.Title, document.MediaType, document.Anchors)
	}
}

// in wraps content in elements, the first outermost. Each may have attributes.
func in(elements string, content ...string) string {
	markup := strings.Join(content, "")
	for _, element := range slices.Backward(strings.Split(elements, ">")) {
		name, _, _ := strings.Cut(element, " ")
		markup = "<" + element + ">" + markup + "</" + name + ">"
	}
	return markup
}

func formatted(properties, text string) string { return in("r", in("rPr", properties), in("t", text)) }

func wordField(instruction, data, result string) string {
	if result != "" {
		result = `<r><fldChar fldCharType="separate"/></r>` + result
	}
	return in(`r>fldChar fldCharType="begin"`, data) + in("r>instrText", instruction) + result +
		`<r><fldChar fldCharType="end"/></r>`
}

// related gives the members of a document that refers to more, each as its type and id, its name and its content.
func related(parts ...string) (members []string) {
	var list string
	for part := range slices.Chunk(parts, 3) {
		kind, _, _ := strings.Cut(part[0], "-")
		list += `<Relationship Id="` + part[0] + `" Type="x/` + kind + `" Target="` + part[1] + `"/>`
		members = append(members, "word/"+part[1], part[2])
	}
	return append(members, "word/_rels/document.xml.rels", in("Relationships", list))
}

func readWord(t testing.TB, file string, full bool) (text, note string) {
	t.Helper()
	document, err := Read(t.Context(), Source{URL: &url.URL{Path: "a.docx"}, Body: []byte(file), Full: full})
	if err != nil {
		t.Fatal(err)
	}
	return document.Text, strings.Join(document.Notes, "\n")
}

// wordCase has what a body reads as, what its note says, and what it reads as in full if that differs.
type wordCase struct {
	body, want, note, full string
	members                []string
}

func runWordCases(t *testing.T, cases map[string]wordCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			file := wordFile(t, c.body, append([]string{"word/footnotes.xml", "<footnotes/>"}, c.members...)...)
			text, note := readWord(t, file, false)
			same(t, text, c.want)
			if !strings.Contains(note, c.note) || c.note == "" && note != "" {
				t.Errorf("the note is %q, want %q", note, c.note)
			}
			text, note = readWord(t, file, true)
			same(t, text, cmp.Or(c.full, c.want))
			if strings.Contains(note, "Left out") {
				t.Errorf("in full, the note is %q", note)
			}
		})
	}
}

func TestWordMarksThatChangeTheMeaning(t *testing.T) {
	const symbolFont = `<rFonts ascii="Symbol" hAnsi="Symbol"/>`
	styles := []string{"word/styles.xml", in("styles",
		in(`style styleId="Greek">rPr`, symbolFont), in(`style styleId="Void">rPr`, "<strike/>"),
		in(`style styleId="Old"`, `<basedOn val="Void"/>`), in(`style styleId="Up">rPr`, `<vertAlign val="superscript"/>`))}
	micrograms := func(micro string) wordCase {
		return wordCase{body: in("p", wordRun("5 "), micro, wordRun("g")), want: "5 μg", members: styles}
	}
	runWordCases(t, map[string]wordCase{
		"a symbol":             micrograms(`<r><sym font="Symbol" char="F06D"/></r>`),
		"a symbol's bare code": micrograms(`<r><sym font="Symbol" char="006D"/></r>`),
		"a symbol font":        micrograms(formatted(symbolFont, "m")),
		"a private code":       micrograms(formatted(symbolFont, "\uf06d")),
		"a font by style":      micrograms(formatted(`<rStyle val="Greek"/>`, "m")),
		"a symbol field":       micrograms(wordField(`SYMBOL 109 \f "Symbol" \s 10`, "", "")),
		"a theme's font over a style's": {
			body: in("p", `<pPr><pStyle val="Greek"/></pPr>`, wordRun("a"), formatted(`<rFonts asciiTheme="minor"/>`, "b")),
			want: "αb", members: styles,
		},
		"an unknown symbol": {
			body: in("p", wordRun("5 \uf06dg"), `<r><sym font="Private" char="F041"/></r>`), want: "5 �g�",
			note: "2 characters",
		},
		"strikes": {
			body: in("p", formatted("<dstrike/>", "ten"), wordRun(" or "), formatted(`<rStyle val="Old"/>`, "six")) +
				in("p", `<pPr><pStyle val="Old"/></pPr>`, wordRun("no "), formatted(`<strike val="0"/>`, "yes")),
			want: "~~ten~~ or ~~six~~\n\n~~no~~ yes", members: styles,
		},
		"struck code": {body: in("p", formatted(`<rFonts ascii="Courier"/><strike/>`, "rm")), want: "~~´rm´~~"},
		"raised and lowered": {
			body: in("p", wordRun("10"), formatted(`<rStyle val="Up"/>`, "-"), formatted(`<rStyle val="Up"/><b/>`, "3"),
				wordRun(" m"), formatted(`<position val="8"/>`, "2"), wordRun(" CO"), formatted(`<position val="-3pt"/>`, "2")),
			want: "10^-3 m^2 CO₂", members: styles,
		},
		"a shifted line": {body: in("p", formatted(`<position val="8"/>`, "Level")), want: "Level"},
		"a linked sign":  {body: in("p", in(`hyperlink anchor="a"`, wordRun("§")), wordRun(" 4")), want: "§ 4"},
		"a Chinese heading": {
			body: in("p", `<pPr><outlineLvl val="0"/></pPr>`, in("r", "<t>潮汐</t><br/><t>时间</t>")), want: "# 潮汐时间",
		},
		"a drop cap": {
			body: in("p", `<pPr><framePr dropCap="margin"/></pPr>`, formatted(`<position val="-9"/>`, "E")) +
				wordParagraph("", "bb tide"),
			want: "Ebb tide",
		},
	})
}

func TestWordRulesThatLeaveTextOut(t *testing.T) {
	cell := func(properties, text string) string { return in("tc", in("tcPr", properties), wordParagraph("", text)) }
	const numbered = `<numPr><numId val="1"/></numPr>`
	runWordCases(t, map[string]wordCase{
		"a deletion in two runs": {
			body: in("p", wordRun("In "), in("del", in("r>delText", "t"), in("r>delText", "en")), in("ins", wordRun("six"))),
			want: "In six", note: "1 tracked deletion. " + FullHint, full: "In [deleted: ~~ten~~] six",
		},
		"a move": {
			body: in("p", in("moveFrom", wordRun("B")), wordRun("A "), in("moveTo", wordRun("B"))),
			want: "A B", note: "1 tracked deletion", full: "[deleted: ~~B~~] A B",
		},
		"a deleted break": {
			body: in("p", in("pPr>rPr", "<del/>"), wordRun("高")) + "<bookmarkEnd/>" +
				wordParagraph("", "潮"), want: "高潮",
		},
		"a deletion over a break": {
			body: in("p", in("pPr>rPr", "<del/>"), wordRun("A "), in("del", wordRun("b"))) +
				in("p", in("del", wordRun("c")), wordRun("D")),
			want: "A D", note: "1 tracked deletion", full: "A [deleted: ~~b c~~] D",
		},
		"a deleted last break": {body: in("p", in("pPr>rPr", "<del/>"), wordRun("End")), want: "End"},
		"a deleted item takes no number": {
			body: in("p", in("pPr", numbered, in("rPr", "<del/>")), in("del", wordRun("Old"))) + wordItem("1", "0", "New"),
			want: "1. New", note: "1 tracked deletion", full: "[deleted: ~~Old~~]\n\n1. New",
		},
		"rows and cells": {
			body: in("tbl", in("tr", cell("", "a"), cell("<cellDel/>", "b")), in("tr", in("trPr", "<del/>"), cell("", "c")),
				in("tr", in("trPr", "<ins/>"), cell("<cellIns/>", "d"))),
			want: "| a |\n|---|\n| d |", note: "1 tracked deletion",
			full: "| a | [deleted: ~~b~~] |\n|---|---|\n| [deleted: ~~c~~] |\n| d |",
		},
		"hidden text": {
			body: in("p", wordRun("Shown"), formatted("<vanish/>", "secret")),
			want: "Shown", note: "1 hidden passage", full: "Shown [hidden: secret]",
		},
		"a comment": {
			body:    in("p", wordRun("Six"), `<r><commentReference id="0"/></r>`),
			members: []string{"word/comments.xml", in(`comments>comment id="0" author="Ann">p`, wordRun("Sure?"))},
			want:    "Six", note: "1 comment",
			full: "Six[\\[comment 1\\]](#comment-1)\n\n## Comments\n\n1. **Ann:**\n\n   Sure?",
		},
		"ruby": {
			body: in("p", in("r>ruby", in("rt", wordRun("しお")), in("rubyBase", wordRun("潮"))),
				wordRun("と"), wordField(`EQ \* jc2 \o\ad(\s\up 9(なみ),波)`, "", "")),
			want: "潮と波", note: "2 ruby annotations", full: "潮 [reading: しお] と波 [reading: なみ]",
		},
		"a prompt is no answer": {
			body: in("p", wordRun("Name:"), in("sdt", in("sdtPr", "<showingPlcHdr/>"), in("sdtContent", wordRun("Type here")))),
			want: "Name:", note: "1 unfilled placeholder", full: "Name: [placeholder: Type here]",
		},
		"headers and footers": {
			body: wordParagraph("", "Body") + in("sectPr", `<headerReference type="first" id="header-3"/>`),
			members: related("header-1", "h1.xml", in("hdr", wordParagraph("Titre1", "Invoice 77")),
				"header-2", "h2.xml", in("hdr", wordParagraph("Titre1", "Invoice 77")),
				"header-3", "h3.xml", in("hdr", wordParagraph("", "Unused")),
				"footer", "f.xml", in("ftr>p", wordRun("Page "), wordField("PAGE", "", wordRun("2")))),
			want: "Body\n\n## Page headers and footers\n\nInvoice 77", note: "1 hidden passage",
			full: "Body\n\n## Page headers and footers\n\nInvoice 77\n\n[hidden: Unused]\n\nPage #",
		},
	})
}

func TestWordFormsKeepEveryAnswer(t *testing.T) {
	control := func(settings, content string) string {
		return in("sdt", in("sdtPr", settings), in("sdtContent", content))
	}
	bullet := func(id, font, text string) string {
		return in(`abstractNum abstractNumId="`+id+`">lvl`, `<numFmt val="bullet"/><lvlText val="`+text+`"/>`,
			in("rPr", `<rFonts ascii="`+font+`"/>`)) + in(`num numId="`+id+`"`, `<abstractNumId val="`+id+`"/>`)
	}
	runWordCases(t, map[string]wordCase{
		"fields": {
			body: in("p", wordField("FORMCHECKBOX", in("ffData>checkBox", `<default val="1"/><checked val="0"/>`), ""),
				wordRun("Sail"), wordField("FORMCHECKBOX", in("ffData>checkBox", `<default val="1"/>`), ""), wordRun("Row to "),
				wordField("FORMDROPDOWN",
					in("ffData>ddList", `<result val="1"/><listEntry val="Brest"/><listEntry val="Cork"/>`), ""),
				wordField("FORMTEXT", in("ffData>textInput", `<default val="never"/>`), wordRun(" today"))),
			want: "[ ] Sail [x] Row to Cork today",
		},
		"controls": {
			body: in("p", control(in("checkbox", `<checked val="1"/>`), formatted(`<rFonts ascii="Wingdings"/>`, "a")),
				wordRun("Sail"), control("<checkbox/>", ""), wordRun("Row to "),
				control(in(`dropDownList lastValue="c"`, `<listItem value="c" displayText="Cork"/>`), ""), wordRun(" on "),
				control(`<date fullDate="2031-05-04T00:00:00Z"/>`, wordRun("4 May"))),
			want: "[x] Sail [ ] Row to Cork on 4 May",
		},
		"glyphs": {
			body: in("p", wordRun("☐a ☑b ☒c"), `<r><sym font="Wingdings" char="F0FE"/></r>`), want: "[ ] a [x] b [x] c [x]",
		},
		"bullets": {
			body: wordItem("1", "0", "open") + wordItem("2", "0", "done") + wordItem("3", "0", "no") + wordItem("4", "0", "dot"),
			members: []string{"word/numbering.xml", in("numbering", bullet("1", "Wingdings", "\uf0a8"), bullet("2", "", "☒"),
				bullet("3", "Wingdings", "\uf0fb"), bullet("4", "Symbol", "\uf0b7"))},
			want: "- [ ] open\n- [x] done\n- ✗ no\n- dot",
		},
	})
}

func TestWordPartsAreWrittenOrMarked(t *testing.T) {
	chunk := func(name, content, want, note string) wordCase {
		return wordCase{
			body: `<altChunk id="aFChunk"/>` + wordParagraph("", "After"), members: related("aFChunk", name, content),
			want: want + "\n\nAfter", note: note,
		}
	}
	box := in("txbxContent", wordParagraph("", "Boxed"))
	point := func(id, text string) string { return in(`pt modelId="`+id+`">t>p`, wordRun(text)) }
	series := in("ser", in("tx>pt>v", "Height"), in("cat", in("formatCode", "d-mmm-yy"), in(`pt idx="0">v`, "47848")),
		in("val", in("formatCode", "General"), in(`pt idx="0">v`, "4.4000000000000004")))
	runWordCases(t, map[string]wordCase{
		"an imported document": chunk("a.docx",
			zipOf(t, "word/document.xml", in("document>body", wordParagraph("Title", "In"))), "# In", ""),
		"an imported page": chunk("a.html", `<h2>In</h2><img src="a.png"><script>`,
			"## In\n\n[picture not read]", "1 picture"),
		"a saved page": chunk("a.mht", "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\n"+
			"Content-Type: text/html; charset=latin1\nContent-Transfer-Encoding: quoted-printable\n\n<p>Caf=E9\n--b--",
			"Café", ""),
		"imported text": chunk("a.txt", "one\r\n<two>", "one\n\n\\<two>", ""),
		"imported RTF":  chunk("a.rtf", `{\rtf1 In}`, "[RTF part not read]", "1 RTF part"),
		"a text box is written once": {
			body: in("p", wordRun("Text"),
				in("r>AlternateContent", in(`Choice Requires="wps">drawing`, box), in("Fallback>pict", box))),
			want: "Text\n\nBoxed",
		},
		"the fallback of an unknown extension": {
			body: in("p>AlternateContent", in(`Choice Requires="w99"`, wordRun("New")), in("Fallback", wordRun("Old"))),
			want: "Old",
		},
		"an unknown element": {
			body: in("novel", "Loose") + in("p>novel", "Inner ", wordRun("run")), want: "Loose\n\nInner run",
		},
		"pictures and objects": {
			body: in("p>r", in("drawing", `<docPr descr="A buoy"/><blip embed="a"/><posOffset>7</posOffset>`),
				in("drawing", `<blip embed="a"/>`), in("drawing", `<decorative val="1"/><blip embed="a"/>`),
				in("object", `<imagedata id="a"/><OLEObject ProgID="Equation.3"/>`), in("object", `<OLEObject ProgID="Excel"/>`),
				in("drawing", `<chart id="gone"/>`), in("pict", `<textpath string="DRAFT"/>`)),
			want: "(Image: A buoy) [picture not read] [formula not read] [embedded object not read]" +
				"\n\n[chart not read]\n\nDRAFT",
			note: "1 picture; 1 formula; 1 embedded object; 1 chart.",
		},
		"a picture in a heading": {
			body: in("p", `<pPr><pStyle val="Titre1"/></pPr>`, in("r>drawing", `<blip embed="a"/>`), wordRun("Ebb")),
			want: "# Ebb\n\n[picture not read]", note: "1 picture",
		},
		"a diagram": {
			body: in("p>r>drawing", `<relIds dm="diagramData"/>`),
			members: related("diagramData", "d.xml", in("dataModel", point("b", "Flood"), point("a", "Ebb"), point("t", "Tide"),
				`<cxn srcId="t" destId="b" srcOrd="1"/><cxn srcId="t" destId="a" srcOrd="0"/>`)),
			want: "- Tide\n  - Ebb\n  - Flood",
		},
		"a chart": {
			body:    in("p>r>drawing", `<chart id="chart"/>`),
			members: related("chart", "c.xml", in("chartSpace", in("title>tx>p", wordRun("Levels")), series)),
			want:    "Levels\n\n|  | Height |\n|---|---|\n| 2030-12-31 | 4.4 |",
		},
		"endnotes": {
			body: in("p", wordRun("A"), strings.Repeat(`<r><t>b</t><endnoteReference id="2"/></r>`, 2),
				`<r><footnoteReference id="9"/></r>`),
			members: []string{"word/endnotes.xml", in(`endnotes>endnote id="2"`, wordParagraph("", "Last"))},
			want:    "Ab[\\[1\\]](#note-1)b[\\[1\\]](#note-1) [footnote not read]\n\n## Notes\n\n1. Last", note: "1 footnote",
		},
		"a damaged part": {
			body: wordParagraph("", "Text"), members: []string{"word/styles.xml", "<styles>"},
			want: "Text\n\n[damaged part not read]", note: "1 damaged part",
		},
		"fields with no result": {
			body: in("p", wordField(`XE "tide"`, "", ""), wordField("MACROBUTTON Go Press", "", ""), wordField("DATE", "", "")),
			want: "Press [field not read]", note: "1 field",
		},
		"contents are no headings": {
			body: wordParagraph("TOCHeading", "Contents") +
				in("p", `<pPr><outlineLvl val="0"/></pPr>`, wordField("TOC", "", wordRun("Ebb"))) + wordParagraph("Titre1", "Ebb"),
			want: "Contents\n\nEbb\n\n# Ebb",
		},
		"a strict package with its own main part": {
			members: []string{
				"_rels/.rels", in("Relationships", `<Relationship Target="/word/main.xml" `+
					`Type="http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument"/>`),
				"word/main.xml", in(`document xmlns="http://purl.oclc.org/ooxml/wordprocessingml/main">body>p`,
					formatted(`<b val="true"/><i val="false"/>`, "Strict")),
			},
			want: "**Strict**",
		},
	})
}

func TestWordEquationsAreTeX(t *testing.T) {
	arg := func(name, text string) string { return in(name, wordRun(text)) }
	set := func(structure, settings string, content ...string) string {
		return in(structure, in(structure+"Pr", settings), strings.Join(content, ""))
	}
	x, half := arg("e", "x"), in("f", arg("num", "1"), arg("den", "2"))
	for _, c := range []struct{ want, omml string }{
		{`∑_{k=1}^{n} x`, set("nary", `<chr val="∑"/>`, arg("sub", "k=1"), arg("sup", "n"), x)},
		{`∫ x`, set("nary", "", "<sub/><sup/>", x)},
		{`{n \atop k}`, set("f", `<type val="noBar"/>`, arg("num", "n"), arg("den", "k"))},
		{`\sqrt[3]{x}`, in("rad", arg("deg", "3"), x)},
		{`\sqrt{x}`, in("rad", "<deg/>", x)},
		{`{ab}_{i}^{2}`, in("sSubSup", arg("e", "ab"), arg("sub", "i"), arg("sup", "2"))},
		{`{}_{6}^{14}x`, in("sPre", arg("sub", "6"), arg("sup", "14"), x)},
		{`[x;x)`, set("d", `<begChr val="["/><sepChr val=";"/>`, x, x)},
		{`\left\{\frac{1}{2}\right.`, set("d", `<begChr val="{"/><endChr val=""/>`, in("e", half))},
		{`\hat{x}\vec{x}`, in("acc", x) + set("acc", `<chr val="⃗"/>`, x)},
		{`\overline{x}\underline{x}`, set("bar", `<pos val="top"/>`, x) + in("bar", x)},
		{`\lim_{n→∞} x`, in("func", in("fName>limLow", arg("e", "lim"), arg("lim", "n→∞")), x)},
		{`\operatorname{erf} {2x}`, in("func", arg("fName", "erf"), arg("e", "2x"))},
		{`\overset{?}{=}`, in("limUpp", arg("e", "="), arg("lim", "?"))},
		{`\underbrace{x}_{in\ all}`, in("limLow", in("e>groupChr", x), arg("lim", "in all"))},
		{`\boxed{x}\phantom{x}`, in("borderBox", x) + set("phant", `<show val="0"/>`, x)},
		{`\begin{matrix} x & x \\ x & x \end{matrix}`, in("m", in("mr", x, x), in("mr", x, x))},
		{`\begin{aligned} a&=1 \\ b&=2 \end{aligned}`, in("eqArr", arg("e", "a&amp;=1"), arg("e", "b&amp;=2"))},
		{
			`\mathbb{R}\text{ if }5\%`,
			formatted(`<scr val="double-struck"/>`, "R") + formatted("<nor/>", " if ") + wordRun("5%"),
		},
		{`\cancel{2}μ`, formatted("<strike/>", "2") + `<r><sym font="Symbol" char="F06D"/></r>`},
		{`y`, in("del>rad", x) + in("r>del>t", "z") + set("rad", in("ctrlPr", "<del/>"), arg("e", "y"))},
	} {
		text, _ := readWord(t, wordFile(t, in("p>oMathPara>oMath", c.omml)), false)
		same(t, text, "$´"+c.want+"´$")
	}
}
