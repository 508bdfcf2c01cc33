package extract

import (
	"context"
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"forage/providers/clean"
	"forage/providers/wire"
)

func tryRead(path, contentType, body string) (Result, error) {
	address, _ := url.Parse("https://site.example" + path)
	return Read(context.Background(), Source{URL: address, ContentType: contentType, Body: []byte(body)})
}

func read(t testing.TB, path, contentType, body string) Result {
	t.Helper()
	document, err := tryRead(path, contentType, body)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func readPage(t testing.TB, markup string) Result {
	t.Helper()
	return read(t, "/docs/page.html", "text/html", markup)
}

func same(t *testing.T, got, want string) {
	t.Helper()
	// Go's raw strings cannot hold a backtick, so the tests write an acute accent.
	want = strings.ReplaceAll(want, "´", "`")
	if got != want {
		t.Errorf("got:\n%s\n\nwant:\n%s", got, want)
	}
}

func fails(t *testing.T, err error, kind wire.Kind, says string) {
	t.Helper()
	if failure := wire.AsError(err); failure == nil || failure.Kind != kind || !strings.Contains(failure.Message, says) {
		t.Errorf("got %#v, want %s saying %q", failure, kind, says)
	}
}

func TestTextThatIsNotHTML(t *testing.T) {
	for name, c := range map[string]struct{ path, contentType, body, title, want string }{
		"Markdown as it is": {
			"/a", "text/markdown", "# Tides\n\n*  odd   <b>spacing</b>\n", "Tides", "# Tides\n\n*  odd   <b>spacing</b>",
		},
		"Markdown by its name":  {"/README.md", "text/plain", "---\ntitle: \"Tides\"\n---\nText", "Tides", "Text"},
		"a comment is no title": {"/a.md", "text/plain", "```sh\n# install\n```", "a.md", "```sh\n# install\n```"},
		"BOM and CRLF":          {"/a.txt", "text/plain", "\ufeffone\r\ntwo\r\n", "a.txt", "one\ntwo"},
		"JSON on one line": {
			"/v1", "application/vnd.api+json", `{"a":[1.10]}`, "v1", "```json\n{\n  \"a\": [\n    1.10\n  ]\n}\n```",
		},
		"JSON called text":       {"/v1", "text/plain", `[]`, "v1", "```json\n[]\n```"},
		"broken JSON":            {"/v1", "application/json", `{"a":`, "v1", "```json\n{\"a\":\n```"},
		"source by its name":     {"/main.go", "text/plain", "\tx := \"```\"\n", "main.go", "````go\n\tx := \"```\"\n````"},
		"source by its type":     {"/get", "application/x-sh", "ls", "get", "```bash\nls\n```"},
		"source with no type":    {"/lib.rs", "application/octet-stream", "fn f() {}", "lib.rs", "```rust\nfn f() {}\n```"},
		"TypeScript, not video":  {"/a.ts", "video/mp2t", "let a", "a.ts", "```typescript\nlet a\n```"},
		"a Makefile":             {"/Makefile", "text/plain", "all:", "Makefile", "```makefile\nall:\n```"},
		"a page named like code": {"/go", "text/plain", "Words.", "go", "Words."},
		"XML that is no feed":    {"/map", "application/xml", "<urlset/>", "map", "```xml\n<urlset/>\n```"},
		"RSS": {"/feed", "application/rss+xml",
			`<?xml version="1.0" encoding="ISO-8859-1"?><rss><channel><title>Log</title><item>
			<title>Ebb &amp; flow</title><link>/1</link><atom:link href="/self" rel="self"/><pubDate>1 May</pubDate>
			<description><![CDATA[<p>Low&nbsp;water.</p><script>x</script>]]></description></item><item><title>Two</title>` +
				`</item></channel></rss>`,
			"Log", "# Log\n\n- [Ebb & flow](https://site.example/1) · 1 May  \n  Low water.\n- Two"},
		"RSS titles are text": {"/feed", "text/xml",
			`<rss><channel><title>Log</title><item><title>Why &lt;br&gt; is void, ?a&amp;copy=2</title></item></channel></rss>`,
			"Log", "# Log\n\n- Why \\<br> is void, ?a&copy=2"},
		"Atom says what is HTML": {"/feed", "text/xml",
			`<feed><title>Log</title><entry><title type="text">Use &lt;p&gt; not &lt;br/&gt;</title></entry>
			<entry><title type="html">Use &lt;b&gt;it&lt;/b&gt;</title></entry></feed>`,
			"Log", "# Log\n\n- Use \\<p> not \\<br/>\n- Use it"},
		"Atom": {"/feed", "text/xml",
			`<feed xmlns="http://www.w3.org/2005/Atom"><title>Log</title><entry><title>Vec&lt;T&gt;</title>
			<link rel="edit" href="/e"/><link href="/1"/><updated>2020</updated><content ` +
				`type="xhtml"><div>Hi</div></content></entry></feed>`,
			"Log", "# Log\n\n- [Vec\\<T>](https://site.example/1) · 2020  \n  Hi"},
	} {
		t.Run(name, func(t *testing.T) {
			document := read(t, c.path, c.contentType, c.body)
			same(t, document.Text, c.want)
			same(t, document.Title, c.title)
		})
	}
}

func TestCharsets(t *testing.T) {
	const tide = "\xcf\xf0\xe8\xeb\xe8\xe2" // Прилив, in Windows-1251
	padding := "<!--" + strings.Repeat(" ", 2000) + "-->"
	declared := func(label string) string { return `<?xml version="1.0" encoding="` + label + `"?>` }
	feed := func(title string) string {
		return "<rss><channel><item><title>" + title + "</title></item></channel></rss>"
	}
	for name, c := range map[string]struct{ contentType, body, want string }{
		"header":             {"text/html; charset=ISO-8859-1", "<p>caf\xe9", "café"},
		"meta":               {"text/html", "<meta charset=shift_jis><p>\x93\xfa\x96\x7b", "日本"},
		"meta of seven bits": {"text/html", "<meta charset=\"iso-2022-jp\"><p>\x1b$BF|K\\\x1b(B", "日本"},
		"late UTF-8":         {"text/html", padding + "<p>café", "café"},
		"late 1252":          {"text/html", padding + "<p>caf\xe9", "café"},
		"undeclared 1252":    {"text/html", "<p>\x93caf\xe9\x94", "“café”"},
		"UTF-16":             {"text/html", "\xff\xfe<\x00p\x00>\x00h\x00\xe9\x00", "hé"},
		"no type at all":     {"", "<!doctype html><p>café", "café"},
		"XHTML": {
			xhtmlType, declared("windows-1251") + "<html><body><p>" + tide + "</p></body></html>", "Прилив",
		},
		"RSS":               {"application/rss+xml", "\n" + declared("windows-1251") + feed(tide), "- Прилив"},
		"meta before XML":   {"text/html", declared("iso-8859-1") + `<html><meta charset="utf-8"><p>Прилив</p>`, "Прилив"},
		"header before XML": {"text/xml; charset=utf-8", declared("windows-1251") + feed("Прилив"), "- Прилив"},
		"UTF-16 in name":    {"text/xml", declared("utf-16") + feed("Прилив"), "- Прилив"},
		"other XML": {
			"text/xml", declared("cp1251") + "<a>" + tide + "</a>", "´´´xml\n" + declared("cp1251") + "<a>Прилив</a>\n´´´",
		},
		"text about a meta":  {"text/plain", "<meta charset=koi8-r> café", "<meta charset=koi8-r> café"},
		"late UTF-8 in text": {"text/plain", padding + "é", padding + "é"},
	} {
		t.Run(name, func(t *testing.T) { same(t, read(t, "/", c.contentType, c.body).Text, c.want) })
	}
}

func TestFilesWithoutTextAreRefused(t *testing.T) {
	fails(t, Refuse("image/png", "", 2048), wire.Refused, "an image (image/png, 2.0 KiB)")
	fails(t, Refuse("Video/MP4; codecs=x", "", -1), wire.Refused, "a video (video/mp4, size unknown)")
	fails(t, Refuse("application/x-tar", "", 1<<30), wire.Refused, "an archive (application/x-tar, 1.0 GiB)")
	for _, claimed := range []string{"", "application/octet-stream", "text/html"} {
		_, err := tryRead("/", claimed, "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
		fails(t, err, wire.Unknown, "This PNG picture is damaged")
	}
	_, err := tryRead("/", "text/plain", " \n")
	fails(t, err, wire.Unknown, "has no text")
}

func TestEmbeddedBinaryDataIsLeftOut(t *testing.T) {
	noise := make([]byte, 6000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	encoded := base64.StdEncoding.EncodeToString(noise)
	var wrapped strings.Builder
	for at := 0; at < len(encoded); at += 80 {
		wrapped.WriteString(encoded[at:at+80] + "\n")
	}
	for name, c := range map[string][2]string{
		"an image":       {"text/html", `<p>Kept <img alt="dot" src="data:image/png;base64,` + encoded + `">`},
		"a link":         {"text/html", `<p><a href="data:application/zip;base64,` + encoded + `">Kept</a>`},
		"a code block":   {"text/html", `<p>Kept<pre>url(data:font/woff;base64,` + encoded[:200] + `)</pre>`},
		"Markdown":       {"text/markdown", "Kept ![dot](data:image/png;base64," + encoded[:200] + ")"},
		"a notebook":     {"application/json", `{"Kept":"` + encoded + `"}`},
		"wrapped, as is": {"text/plain", "Kept:\n" + wrapped.String()},
	} {
		if text := read(t, "/", c[0], c[1]).Text; !strings.Contains(text, "Kept") || len(text) > 150 {
			t.Errorf("%s: %.300s", name, text)
		}
	}
	for _, text := range []string{
		"ssh-rsa " + encoded[:700], strings.Repeat("GATTACA", 1000), strings.Repeat("3141592653", 1000),
	} {
		same(t, read(t, "/", "text/plain", text).Text, text)
	}
}

func FuzzRead(f *testing.F) {
	types := []string{"text/html", "text/markdown", "application/json", "application/xml", "text/plain; charset=utf-16"}
	for _, page := range generatedPages {
		f.Add(page.markup, uint8(0))
	}
	for _, rule := range markupRules {
		f.Add(rule[0], uint8(0))
	}
	f.Add(newsPage(`<figure><img src=a><figcaption>b</figcaption></figure><ul><li><a href=/a>c</a></ul>`), uint8(0))
	f.Add("<title>\x1b[2J\u202e</title><p id=a>a &#27;]0;X&#7; b", uint8(0))
	f.Add("<rss><channel><item><title>&#x9b;a</title></item></channel></rss>", uint8(3))
	f.Add(`{"a":"data:;base64,AAAA"}`, uint8(2))
	f.Fuzz(func(t *testing.T, body string, kind uint8) {
		if strings.HasPrefix(body, "%PDF-") {
			t.Skip()
		}
		document, err := tryRead("/a", types[int(kind)%len(types)], body)
		if err != nil {
			if _, isExplained := errors.AsType[*wire.Error](err); !isExplained {
				t.Error(err)
			}
			return
		}
		if document.Text != clean.Text(document.Text) || document.Title != clean.Line(document.Title) {
			t.Errorf("not clean: %q, %q", document.Title, document.Text)
		}
		for id, offset := range document.Anchors {
			if offset >= len(document.Text) || offset > 0 && document.Text[offset-1] != '\n' {
				t.Errorf("%q is at %d, which starts no line of %q", id, offset, document.Text)
			}
		}
	})
}
