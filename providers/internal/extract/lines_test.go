package extract

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"forage/providers"
)

func TestLinesAreTheServedFiles(t *testing.T) {
	encoded := strings.Repeat(strings.Repeat("aZ3+", 16)+"\n", 3)
	for name, file := range map[string]string{
		"blank.py":  "\n\n\nimport os\nTARGET\nend\n",
		"feeds.c":   "\ufeffint a;\r\n\f\r\nint b;\fint c;\r\nTARGET\r\nend",
		"build.log": "\n10%\r50%\r100%\n\x1b[31mfailed\x1b[0m\nTARGET\nend",
		"image.js":  "a = `data:image/png;base64," + encoded + "aZ==`\nTARGET\nend",
		"guide.md":  "---\ntitle: A\n---\n\nimport B from 'b'\n\n[TARGET](a.md)\n\nend",
		"data.json": "\n{\n  \"TARGET\": 1\n}",
	} {
		read := readText(file, "text/plain", Source{URL: &url.URL{Scheme: "https", Host: "a.org", Path: "/" + name}})
		page := providers.Page{Text: read.Text, ContentType: "text/plain", Anchors: read.Anchors}.Document()
		number := strings.Count(file[:strings.Index(file, "TARGET")], "\n") + 1
		lines, _ := page.LineRange(fmt.Sprintf("L%d-L%d", number, number))
		if got := lines.Of(page.Text); !strings.Contains(got, "TARGET") || strings.Contains(got, "end") ||
			page.Line(lines.Start) != number {
			t.Errorf("%s: line %d is %q, and is numbered %d", name, number, got, page.Line(lines.Start))
		}
	}
}

func TestScriptIsKnownByItsFirstLine(t *testing.T) {
	source := Source{URL: &url.URL{Scheme: "https", Host: "a.org", Path: "/install"}}
	got := readText("#!/usr/bin/env sh\nmain() { :; }", "text/plain", source).Text
	if !strings.HasPrefix(got, "```bash\n") {
		t.Errorf("got %q", got)
	}
}
