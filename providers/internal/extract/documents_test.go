package extract

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"forage/providers/wire"
)

// zipOf takes names and contents by turns.
func zipOf(t testing.TB, members ...string) string {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		member, err := writer.Create(members[i])
		if err != nil {
			t.Fatal(err)
		}
		_, _ = member.Write([]byte(members[i+1]))
	}
	_ = writer.Close()
	return out.String()
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func wordFile(t testing.TB, body string) string {
	return zipOf(t,
		"word/document.xml", "\ufeff<w:document><w:body>"+body+"</w:body></w:document>",
		"word/_rels/document.xml.rels",
		`<Relationships><Relationship Id="r1" Target="https://example.org/spec" TargetMode="External"/></Relationships>`,
		"word/styles.xml", `<w:styles>
			<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>
			<w:style w:styleId="Clause"><w:name w:val="Clause"/><w:pPr><w:outlineLvl w:val="1"/><w:numPr><w:numId `+
			`w:val="3"/><w:ilvl w:val="1"/></w:numPr></w:pPr></w:style>
			<w:style w:styleId="Shell"><w:name w:val="Shell"/><w:basedOn w:val="Pre"/></w:style>
			<w:style w:styleId="Pre"><w:name w:val="HTML Preformatted"/><w:basedOn w:val="Shell"/></w:style></w:styles>`,
		"word/numbering.xml", `<w:numbering>
			<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/><w:lvlText `+
			`w:val="%1."/></w:lvl><w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText `+
			`w:val="(%2)"/></w:lvl></w:abstractNum>
			<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:start w:val="4"/></w:lvl><w:lvl w:ilvl="1"><w:numFmt `+
			`w:val="decimal"/><w:lvlText w:val="%1.%2"/></w:lvl></w:abstractNum>
			<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
			<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride `+
			`w:val="1"/></w:lvlOverride></w:num>
			<w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num></w:numbering>`,
		"word/footnotes.xml", `<w:footnotes><w:footnote w:id="0"/><w:footnote w:id="5">`+
			wordParagraph("", "At spring tides.")+`</w:footnote></w:footnotes>`)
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

func bookFile(t testing.TB, more ...string) string {
	return zipOf(t, append(more,
		"META-INF/container.xml", `<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>`,
		"OPS/a%.xhtml", `<html><head><title/><script src="x.js"/></head><body><h1 id="top">Ebb</h1><a id="empty"/><p>It `+
			`falls.</p></body></html>`,
		"OPS/text/z.xhtml", `<html><body><h1 id="top">Flood</h1><p>See <a href="../a%25.xhtml#top">the ebb</a>.<img `+
			`src="m.png" alt="The moon"/></p></body></html>`,
		"OPS/book.opf", `<package><metadata><dc:title>Tides</dc:title></metadata>
			<manifest><item id="a" href="a%25.xhtml"/><item id="z" href="text/z.xhtml"/><item id="gone" `+
			`href="gone.xhtml"/></manifest>
			<spine><itemref idref="z"/><itemref idref="a"/><itemref idref="gone"/></spine></package>`)...)
}

func TestABookIsItsChaptersInReadingOrder(t *testing.T) {
	document := read(t, "/tides.epub", epubType, bookFile(t))
	inOrder(t, document.Text, "# Flood", "[the ebb](", "#a%25-top)", "(Image: The moon)", "# Ebb\n\nIt falls.")
	if document.Title != "Tides" || !strings.HasPrefix(document.Text[document.Anchors["a%-top"]:], "# Ebb") {
		t.Errorf("got %q, %v", document.Title, document.Anchors)
	}
	inOrder(t, strings.Join(document.Notes, "\n"), "OPS/gone.xhtml")
}

func TestANotebookIsItsCellsAndTheirTextOutput(t *testing.T) {
	document := read(t, "/levels", "text/plain",
		"\ufeff"+`{"nbformat": 4, "metadata": {"kernelspec": {"language": "R"}}, "cells": [
		{"cell_type": "markdown", "source": ["# Levels\r\n", "With $h_1 * h_2$."]},
		{"cell_type": "code", "source": "mean(h)", "outputs": [
			{"output_type": "stream", "text": ["10%\r100%\n"]}, {"output_type": "stream", "text": "3.92\n"},
			{"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo=", "application/json": {"a": 1}}},
			{"output_type": "execute_result", "data": {"text/plain": "dull", "text/html": `+
			`"<table><tr><th>port<th>h<tr><td>Brest<td>7</table>"}},
			{"output_type": "error", "ename": "Error", "evalue": "no \u001b[31mh"}]},
		{"cell_type": "code", "source": [], "outputs": []}]}`)
	inOrder(t, document.Text, "# Levels\nWith $h_1 * h_2$.\n\n```r\nmean(h)\n```\n\nOutput:\n\n```text\n100%\n3.92\n"+
		"```\n\n| port", "| Brest", "```text\nError: no h\n```")
	if document.Title != "Levels" || document.MediaType != notebookType {
		t.Errorf("got %q, %s", document.Title, document.MediaType)
	}
}

func TestADocumentThatCannotBeReadSaysWhy(t *testing.T) {
	var bomb bytes.Buffer
	writer := zip.NewWriter(&bomb)
	_, _ = writer.CreateRaw(&zip.FileHeader{Name: "word/document.xml", Method: zip.Deflate, UncompressedSize64: 257 << 20})
	_ = writer.Close()
	for _, c := range []struct {
		media, body string
		kind        wire.Kind
		says        string
	}{
		{docxType, bomb.String(), wire.Refused, "expands past the limit of 256 MiB"},
		{docxType, wordFile(t, "")[:100], wire.Schema, "damaged or incomplete"},
		{docxType, wordFile(t, "<w:p>"), wire.Schema, `"word/document.xml" is damaged`},
		{docxType, compoundFileSignature + "\x00\x00\x00", wire.Refused, "has a password"},
		{
			epubType, bookFile(t, "META-INF/encryption.xml",
				`<e><EncryptedData><CipherData><CipherReference URI="OPS/text/z.xhtml"/></CipherData></EncryptedData></e>`),
			wire.Schema, "DRM",
		},
		{notebookType, `{"cells": [`, wire.Schema, "JSON is damaged"},
		{"application/octet-stream", zipOf(t, "xl/workbook.xml", "<x/>"), wire.Refused, "an archive"},
	} {
		_, err := tryRead("/file", c.media, c.body)
		fails(t, err, c.kind, c.says)
	}
}

func FuzzWordBody(f *testing.F) {
	f.Add(wordItem("1", "8", "x") + wordParagraph("Clause", "y") +
		`<w:tbl><w:tr><w:tc><w:tcPr><w:vMerge/></w:tcPr></w:tc></w:tr></w:tbl>`)
	f.Fuzz(func(t *testing.T, body string) {
		if _, err := tryRead("/a.docx", docxType, wordFile(t, body)); err != nil && wire.AsError(err).Kind != wire.Schema {
			t.Error(err)
		}
	})
}
