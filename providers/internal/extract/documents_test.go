package extract

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"forage/providers/wire"
)

// zipOf takes names and contents by turns.
func zipOf(t testing.TB, members ...string) string {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		member, err := writer.CreateHeader(&zip.FileHeader{Name: members[i], Method: zip.Store})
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

func TestANotebookIsItsCellsAndTheirTextOutput(t *testing.T) {
	document := read(t, "/levels", "text/plain",
		"\ufeff"+`{"nbformat": 4, "metadata": {"kernelspec": {"language": "R"}}, "cells": [
		{"cell_type": "markdown", "source": ["# Levels\r\n", "With $h_1 * h_2$."]},
		{"cell_type": "code", "source": "mean(h)", "outputs": [
			{"output_type": "stream", "text": ["10%\r100%\n"]}, {"output_type": "stream", "text": "3.92\n"},
			{"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo=", "application/json": {"a": 1}}},
			{"output_type": "execute_result", "data": {"text/plain": "dull", "text/html": `+
			`"<table><tr><th>port<th>h<tr><td>Brest<td>7</table>"}},
			{"output_type": "error", "ename": "Error", "evalue": "no \u001b[31mh", "traceback": ["in mean"]}]},
		{"cell_type": "code", "source": [], "outputs": []}]}`)
	inOrder(t, document.Text, "# Levels\nWith $h_1 * h_2$.\n\n```r\nmean(h)\n```\n\nOutput:\n\n```text\n100%\n3.92\n"+
		"```\n\n[picture not read]\n\n| port", "| Brest", "```text\nError: no h\n```")
	inOrder(t, document.Notes[0], "1 picture", "Left out: 1 traceback")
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
		{docxType, wordFile(t, "")[:100], wire.Unknown, "damaged or incomplete"},
		{docxType, wordFile(t, "<w:p>"), wire.Unknown, `"word/document.xml" is damaged`},
		{docxType, compoundFileSignature + "\x00\x00\x00", wire.Refused, "has a password"},
		{
			epubType, bookFile(t, "META-INF/encryption.xml",
				`<e><EncryptedData><CipherData><CipherReference URI="OPS/text/z.xhtml"/></CipherData></EncryptedData></e>`),
			wire.Unknown, "DRM",
		},
		{notebookType, `{"cells": [`, wire.Unknown, "JSON is damaged"},
		{"application/octet-stream", zipOf(t, "main.go", "package main"), wire.Refused, "an archive"},
		{docxType, wordFile(t, strings.Repeat("<w:p/>", 500_001)), wire.Refused, "limit of 500,000 paragraphs"},
		{docxType, wordFile(t, strings.Repeat("<sdt>", 501)), wire.Refused, "nested over 500 deep"},
	} {
		_, err := tryRead("/file", c.media, c.body)
		fails(t, err, c.kind, c.says)
	}
}

func TestOfficeFormatsAreRefusedByName(t *testing.T) {
	const junk = "\x00\x01\x00\x02\x00\x03"
	oldFile := compoundFileSignature + strings.Repeat("\x00", 124) + "W\x00o\x00r\x00k\x00b\x00o\x00o\x00k\x00\x00\x00"
	for _, c := range []struct{ path, media, body, says string }{
		{"/a", "", zipOf(t, "ppt/presentation.xml", ""), "a PowerPoint presentation"},
		{"/a.docx", docxType, zipOf(t, "xl/workbook.xml", ""), "an Excel spreadsheet"},
		{"/a", "application/zip", zipOf(t, "mimetype", openDocument+"text"), "an OpenDocument text"},
		{"/a.txt", "text/plain", `{\rtf1 Tides}`, "--convert-to docx --outdir converted FILE.rtf && forage fetch - <"},
		{"/a", "", `<?xml ?><office:document office:mimetype="` + openDocument + `graphics">`, "an OpenDocument drawing"},
		{"/a", "", oldFile, "an old Excel spreadsheet"},
		{"/a.PPT", "text/plain", junk, "an old PowerPoint presentation"},
	} {
		_, err := tryRead(c.path, c.media, c.body)
		fails(t, err, wire.Refused, c.says)
	}
	fails(t, Refuse("text/rtf; charset=ascii", "", -1), wire.Refused, "an RTF document")
	fails(t, Refuse("application/zip", "/a.ods", -1), wire.Refused, "an OpenDocument spreadsheet")
	same(t, read(t, "/README.doc", "text/plain", "Only text.").Text, "Only text.")
}

// BenchmarkManyParts shows that time is linear: each kind should take ten times as long at ten times the size.
func BenchmarkManyParts(b *testing.B) {
	numbered := func(count int, pattern string) string {
		var all strings.Builder
		for i := range count {
			all.WriteString(strings.ReplaceAll(pattern, "@", strconv.Itoa(i)))
		}
		return all.String()
	}
	word := func(around, each string) func(int) string {
		return func(count int) string { return wordFile(b, in(around, numbered(count, each))) }
	}
	for name, file := range map[string]func(count int) string{
		"runs":       word("p", wordRun("High water ")),
		"paragraphs": word("body", wordParagraph("", "High water")),
		"bookmarks":  word("p", `<bookmarkStart name="b@"/>`+wordRun("tide ")),
		"cells":      word("tbl", in("tr>tc", wordParagraph("", "@"))),
		"footnotes": func(count int) string {
			return wordFile(b, in("p>r", numbered(count, `<footnoteReference id="@"/>`)),
				"word/footnotes.xml", in("footnotes", numbered(count, in(`footnote id="@"`, wordParagraph("", "Note")))))
		},
		"chapters": func(count int) string {
			members := strings.Fields(numbered(count, "c@ <p>Ebb</p> "))
			return bookOf(b, numbered(count, `<item id="c@" href="c@"/>`), numbered(count, "c@ "), members...)
		},
		"outputs": func(count int) string {
			return `{"nbformat": 4, "cells": [{"cell_type": "code", "outputs": [` +
				numbered(count, `{"output_type": "stream", "text": "High water at @\n"},`) + "{}]}]}"
		},
	} {
		for _, count := range []int{2000, 20_000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				body := file(count)
				for b.Loop() {
					read(b, "/file", "", body)
				}
			})
		}
	}
}
