package extract

import (
	"strings"
	"testing"
)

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

// bookOf takes the manifest's items, the ids of the spine, and the members' names and contents by turns.
func bookOf(t testing.TB, items, spine string, members ...string) string {
	var order string
	for id := range strings.FieldsSeq(spine) {
		order += `<itemref idref="` + id + `"/>`
	}
	return zipOf(t, append(members, "META-INF/container.xml", in("container>rootfiles", `<rootfile full-path="b.opf"/>`),
		"b.opf", in("package", in("manifest", items), in("spine", order)))...)
}

const (
	twoChapters = `<item id="a" href="a.xhtml"/><item id="b" href="b.xhtml"/>`
	navItem     = `<item href="nav.xhtml" properties="nav"/>`
	ncxItem     = `<item href="toc.ncx" media-type="application/x-dtbncx+xml"/>`
)

func TestABooksContentsNameItsChapters(t *testing.T) {
	chapters := []string{
		"a.xhtml", `<body><p>EBB</p><p>It falls.</p><a id="s"/><p>It stands.</p></body>`,
		"b.xhtml", `<body><p>Two</p><h2>Flood</h2><p>It rises.</p></body>`,
	}
	point := func(title, source string, inner ...string) string {
		return in("navPoint", in("navLabel>text", title), `<content src="`+source+`"/>`, strings.Join(inner, ""))
	}
	for item, contents := range map[string][]string{
		navItem: {"nav.xhtml", `<nav epub:type="page-list"><a href="a.xhtml#s">7</a></nav><nav epub:type="toc"><ol><li>` +
			`<a href="a.xhtml">Ebb</a><ol><li><a href="a.xhtml#s">Slack</a></ol><li><a href="b.xhtml">2. Flood</a></ol></nav>`},
		ncxItem: {"toc.ncx", in("ncx>navMap",
			point("Ebb", "a.xhtml", point("Slack", "a.xhtml#s")), point("2. Flood", "b.xhtml"))},
	} {
		document := read(t, "/b", "", bookOf(t, twoChapters+item, "a b", append(contents, chapters...)...))
		same(t, document.Text, "## EBB\n\nIt falls.\n\n### Slack\n\nIt stands.\n\nTwo\n\n## Flood\n\nIt rises.")
	}
}

func TestABooksOtherPartsAreReadOrMarked(t *testing.T) {
	const sheet = ".old { text-decoration: line-through }"
	for name, c := range map[string]struct{ items, content, want, note string }{
		"an SVG page": {
			`<item id="a" href="a" media-type="image/svg+xml"/>`,
			`<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><title>x</title><text>Low water</text></svg>`,
			"Low water", "",
		},
		"prefixed XHTML": {
			`<item id="a" href="a"/>`,
			`<x:html xmlns:x="http://www.w3.org/1999/xhtml"><x:title/><x:body><x:h1>Ebb</x:h1></x:body></x:html>`,
			"# Ebb", "",
		},
		"a fallback in the manifest": {
			`<item id="a" href="b.opf" media-type="image/png" fallback="f"/>` +
				`<item id="f" href="a" media-type="application/xhtml+xml" fallback="a"/>`, "<p>In words</p>", "In words", "",
		},
		"a picture as a page": {`<item id="a" href="a" media-type="image/png"/>`, "", "[picture not read]", "1 picture"},
		"objects": {
			`<item id="a" href="a"/>`,
			`<object data="t.bin"><p>A table</p></object><p><object data="t.bin"/><img src="t.png"/>` +
				`<svg><image href="t.png"/></svg></p>`,
			"A table\n\n[embedded object not read] [picture not read] [picture not read]", "1 embedded object; 2 pictures",
		},
		"an ornament in a heading": {
			`<item id="a" href="a"/>`, `<h1><img src="t.png"/>Ebb</h1>`, "# Ebb\n\n[picture not read]", "1 picture",
		},
		"marks by a style sheet": {
			`<item id="a" href="a"/><item href="s.css" media-type="text/css"/>`,
			`<style>.up { vertical-align: super }</style><p><span class="old">ten</span> m<span class="up">2</span></p>`,
			"~~ten~~ m^2", "",
		},
		"ruby": {`<item id="a" href="a"/>`, "<p><ruby>潮<rt>しお</rt></ruby>\n時</p>", "潮時", "Left out: 1 ruby annotation"},
	} {
		t.Run(name, func(t *testing.T) {
			document := read(t, "/b", "", bookOf(t, c.items, "a", "a", c.content, "s.css", sheet))
			same(t, document.Text, c.want)
			if note := strings.Join(document.Notes, "\n"); !strings.Contains(note, c.note) || c.note == "" && note != "" {
				t.Errorf("the note is %q", note)
			}
		})
	}
}

func FuzzBook(f *testing.F) {
	f.Add(twoChapters+navItem, `<body id="t"><p id="s">Ebb<img src="b"/></p><svg><text>Low</text></svg><object data="x"/>`,
		`<nav><ol><li><a href="a.xhtml#s">Ebb</a><ol><li><a href="b.xhtml">Flood</a>`, false)
	f.Add(`<item id="a" href="x" fallback="b"/>`+twoChapters+ncxItem, `<h1><a name="s" href="#s"/>潮<rt>しお</rt></h1>`,
		in("ncx>navMap>navPoint", in("navLabel>text", "Ebb"), `<content src="b.xhtml#s"/>`), true)
	f.Fuzz(func(t *testing.T, items, chapter, contents string, full bool) {
		survives(t, bookOf(t, items, "a b",
			"a.xhtml", chapter, "b.xhtml", chapter, "nav.xhtml", contents, "toc.ncx", contents), full)
	})
}
