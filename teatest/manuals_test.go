package teatest

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/andybalholm/cascadia"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"

	"forage/providers"
	"forage/providers/catalog"
	"forage/providers/wire"
)

// Where Debian's python3.11-doc and postgresql-doc-15 put their pages.
const (
	pythonLibrary  = "/usr/share/doc/python3.11/html/library"
	postgresManual = "/usr/share/doc/postgresql-doc-15/html"
)

// manualReader serves a folder on loopback, and reads its pages with direct.
func manualReader(t *testing.T, folder string) func(name string) providers.Page {
	need(t, folder)
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	t.Cleanup(server.Close)
	catalog := catalog.Providers(nil)
	direct := catalog[slices.IndexFunc(catalog, func(p providers.Provider) bool { return p.Name == "direct" })]
	return func(name string) providers.Page {
		address, err := wire.ParseURL(server.URL + "/" + name)
		if err != nil {
			t.Fatal(err)
		}
		page, err := direct.Fetch(t.Context(), providers.Access{},
			providers.Target{URL: address, Policy: wire.PersonPolicy(nil)})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		return page
	}
}

// TestManualsKeepTheirStructure turns each page's Markdown back into HTML with another parser,
// and looks there for every heading, code block and table of the original.
func TestManualsKeepTheirStructure(t *testing.T) {
	for name, manual := range map[string]struct{ folder, content, chrome string }{
		"Python":     {pythonLibrary, "[role=main]", ".headerlink"},
		"PostgreSQL": {postgresManual, "body", ".navheader, .navfooter"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			read := manualReader(t, manual.folder)
			files, _ := filepath.Glob(filepath.Join(manual.folder, "*.html"))
			kept, total := map[string]int{}, map[string]int{}
			for _, file := range files {
				source, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				original := cascadia.MustCompile(manual.content).MatchFirst(parseHTML(t, source))
				for _, n := range cascadia.MustCompile(manual.chrome).MatchAll(original) {
					n.Parent.RemoveChild(n)
				}
				compareStructure(t, original, read(filepath.Base(file)), func(kind, what string, ok bool) {
					total[kind]++
					if ok {
						kept[kind]++
					} else {
						t.Logf("%s: lost from %s: %.100q", filepath.Base(file), kind, what)
					}
				})
			}
			for _, kind := range []string{"headings", "code blocks", "tables", "anchors"} {
				t.Logf("%d pages, %s: %d of %d", len(files), kind, kept[kind], total[kind])
				if total[kind] == 0 || kept[kind]*100 < total[kind]*99 {
					t.Errorf("only %d of %d %s were kept", kept[kind], total[kind], kind)
				}
			}
		})
	}
}

var (
	// DocBook sets the word "Note" as a heading; it becomes the bold title of a quote.
	manualHeadings = cascadia.MustCompile("h1, h2, h3, h4, h5, h6, blockquote > p:first-child > strong:only-child")
	manualCode     = cascadia.MustCompile("pre")
	manualTables   = cascadia.MustCompile("table:has(th)")
	manualCells    = cascadia.MustCompile("th, td")
	manualTargets  = cascadia.MustCompile("dt[id], section[id], div[id].sect2")
)

func compareStructure(t *testing.T, original *html.Node, page providers.Page, note func(kind, what string, ok bool)) {
	var rendered bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.Table)).Convert([]byte(page.Text), &rendered); err != nil {
		t.Fatal(err)
	}
	result := parseHTML(t, rendered.Bytes())
	// Each element of the result answers for one of the original.
	taker := func(selector cascadia.Selector, key func(*html.Node) string) func(*html.Node) bool {
		left := map[string]int{}
		for _, n := range selector.MatchAll(result) {
			left[key(n)]++
		}
		return func(n *html.Node) bool { left[key(n)]--; return left[key(n)] >= 0 }
	}
	exactCode := func(n *html.Node) string {
		code := strings.NewReplacer("\u00a0", " ", "\u200b", "").Replace(nodeText(n, false))
		return strings.TrimLeft(strings.TrimRight(code, " \t\n"), "\n")
	}
	takeHeading := taker(manualHeadings, nodeLetters)
	takeCode := taker(manualCode, exactCode)
	takeCell := taker(manualCells, nodeLetters)
	for _, n := range manualHeadings.MatchAll(original) {
		note("headings", nodeText(n, false), takeHeading(n))
	}
	for _, n := range manualCode.MatchAll(original) {
		note("code blocks", exactCode(n), takeCode(n))
	}
	for _, table := range manualTables.MatchAll(original) {
		lost := ""
		for _, cell := range manualCells.MatchAll(table) {
			if nodeLetters(cell) != "" && !inMergedHeader(cell, result) && !takeCell(cell) {
				lost = nodeText(cell, true)
			}
		}
		note("tables", lost, lost == "")
	}
	for _, n := range manualTargets.MatchAll(original) {
		id := n.Attr[slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "id" })].Val
		offset, known := page.Anchors[id]
		line, _, _ := strings.Cut(page.Text[offset:], "\n")
		note("anchors", id, known && strings.Contains(line, firstWord(n)))
	}
}

var stackedHeaderCells, headerCells = cascadia.MustCompile("thead > tr:not(:only-child) > th"),
	cascadia.MustCompile("th")

// inMergedHeader looks for a cell of a header of several rows, which the result has as one row.
func inMergedHeader(cell, result *html.Node) bool {
	return stackedHeaderCells.Match(cell) &&
		slices.ContainsFunc(headerCells.MatchAll(result), func(n *html.Node) bool {
			return strings.Contains(nodeLetters(n), nodeLetters(cell))
		})
}

func firstWord(n *html.Node) string {
	for d := range n.Descendants() {
		words := strings.FieldsFunc(d.Data, func(r rune) bool { return !unicode.IsLetter(r) })
		if d.Type == html.TextNode && len(words) > 0 {
			return words[0]
		}
	}
	return ""
}

func parseHTML(t *testing.T, source []byte) *html.Node {
	root, err := html.Parse(bytes.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func nodeText(n *html.Node, skipBlocks bool) string {
	var text strings.Builder
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			text.WriteString(child.Data)
		} else if !skipBlocks || child.Data != "pre" && child.Data != "table" {
			text.WriteString(nodeText(child, skipBlocks))
		}
	}
	return text.String()
}

// nodeLetters leaves out a cell's code blocks and inner tables, which are looked for on their own.
func nodeLetters(n *html.Node) string {
	return strings.Join(strings.FieldsFunc(nodeText(n, true), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}
