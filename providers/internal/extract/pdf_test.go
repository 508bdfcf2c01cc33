package extract

import (
	"context"
	"errors"
	"fmt"
	"image"
	"net/url"
	"strings"
	"testing"

	"forage/providers/wire"
	"forage/settings"
	"forage/teatest/fake"
)

func TestPDFIsReadByPage(t *testing.T) {
	file := fake.PDF{Trailer: "/Info<</Title(Tide tables)>>", Pages: []string{
		fake.PDFText("Heights", "The tide turns twice a day, and the har-", "bour empties as it goes out to the sea.",
			"# of boats: 4"),
		fake.PDFScan, "", fake.PDFScan, fake.PDFScan, fake.PDFText("Last page"),
	}}
	document := read(t, "/t.pdf", "application/octet-stream", string(file.Bytes()))
	const last = "<!-- page 6 -->\n\nLast page"
	const rest = "<!-- page 4 -->\n\n[scan on page 4 not read]\n\n<!-- page 5 -->\n\n[scan on page 5 not read]\n\n" + last
	same(t, document.Title, "Tide tables")
	same(t, document.Text, "<!-- page 1 -->\n\nHeights\n\n"+
		"The tide turns twice a day, and the harbour empties as it goes out to the sea. # of boats: 4\n\n"+
		"<!-- page 2 -->\n\n[scan on page 2 not read]\n\n"+rest)
	same(t, document.Text[document.Anchors["page=6"]:], last)
	same(t, document.Text[document.Anchors["page=3"]:], rest)
	same(t, strings.Join(document.Notes, ""),
		"Not read, and marked in the text: 3 scans (pages 2, 4-5).")
}

func TestPDFTitleFallsBackOnHeadingThenName(t *testing.T) {
	body := fake.PDFText("The tide turns twice a day, and the harbour empties.")
	file := fake.PDF{
		Trailer: "/Info<</Title(Microsoft Word - draft3.doc)>>",
		Pages:   []string{"BT /Bold 20 Tf 72 700 Td (Tides) Tj ET " + body},
	}
	same(t, read(t, "/t.pdf", pdfType, string(file.Bytes())).Title, "Tides")
	file.Pages = []string{body}
	same(t, read(t, "/t.pdf", pdfType, string(file.Bytes())).Title, "t.pdf")
}

func TestPDFLinksAreOnlyThoseOfAPage(t *testing.T) {
	web := Source{URL: &url.URL{Scheme: "https", Host: "a.org", Path: "/d/a.pdf"}}
	local := Source{URL: &url.URL{Scheme: "file", Path: "/d/a.pdf"}}
	for target, want := range map[string]string{
		"b.pdf": "https://a.org/d/b.pdf", "www.b.org/x": "https://www.b.org/x",
		"https://b.org/Go_(game)?q=a b": "https://b.org/Go_(game)?q=a b",
		"file:///d/b.pdf":               "", "javascript:go()": "", "https://b.org/\x1b[2Jx": "https://b.org/x",
	} {
		same(t, web.pdfLink(target), want)
	}
	same(t, local.pdfLink("b.pdf"), "file:///d/b.pdf")
}

func TestUnreadablePDFSaysWhy(t *testing.T) {
	key := "<" + strings.Repeat("ab", 32) + ">"
	plain := fake.PDF{Pages: []string{fake.PDFText("Secret")}}
	locked := plain
	locked.Trailer = "/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + key + "/U" + key + ">>"
	stamped := fake.PDF{Pages: []string{
		fake.PDFScan + fake.PDFText("Scanned with Snap"), fake.PDFScan + fake.PDFText("Scanned with Snap"),
	}}
	nameless := fake.PDF{
		Fonts: "/Subset<</Subtype/Type0/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2>>]>>",
		Pages: []string{"BT /Subset 9 Tf 72 700 Td <" + strings.Repeat("0041", 40) + "> Tj ET"},
	}
	for _, c := range []struct {
		file []byte
		kind wire.Kind
		says string
	}{
		{locked.Bytes(), wire.Auth, "needs a password"},
		{fake.PDF{Pages: []string{fake.PDFScan, ""}}.Bytes(), wire.Unknown, "scanned"},
		{stamped.Bytes(), wire.Unknown, "scanned"},
		{nameless.Bytes(), wire.Unknown, "fonts"},
		{plain.Bytes()[:60], wire.Unknown, "damaged"},
	} {
		_, err := tryRead("/", pdfType, string(c.file))
		fails(t, err, c.kind, c.says)
	}
	_, err := DrawPage(t.Context(), settings.NewEnv(nil), locked.Bytes(), Place{Page: 1}, image.Point{})
	fails(t, err, wire.Refused, "has a password")
}

func longPDF() []byte {
	var file fake.PDF
	for i := range 40 {
		file.Pages = append(file.Pages, fake.PDFText(fmt.Sprintf("This is sheet %d.", i+1)))
	}
	return file.Bytes()
}

func TestLongPDFIsPreviewedFromThePageAskedFor(t *testing.T) {
	var preview Result
	whole, err := Read(t.Context(),
		Source{URL: &url.URL{}, Body: longPDF(), FirstPage: 39, Preview: func(part Result, _, _ int) { preview = part }})
	if err != nil || len(whole.Anchors) != 40 {
		t.Fatalf("read %d pages: %v", len(whole.Anchors), err)
	}
	same(t, preview.Text, "<!-- page 39 -->\n\nThis is sheet 39.\n\n<!-- page 40 -->\n\nThis is sheet 40.")
	same(t, whole.Text[whole.Anchors["page=39"]:], preview.Text)
}

func TestCancelledPDFGivesNoText(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	document, err := Read(ctx, Source{URL: &url.URL{}, Body: longPDF(), Preview: func(Result, int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) || document.Text != "" {
		t.Errorf("got %q, %v", document.Text, err)
	}
}
