package markdown

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

func TestNestSkipsNoLevelAndClosesCode(t *testing.T) {
	for text, want := range map[string]string{
		"### A\n\n###### B\n\n# C":              "### A\n\n#### B\n\n### C",
		"Title\n=====\ntext\n\nPart\n----":      "### Title\ntext\n\n#### Part",
		"# 1\n## 2\n### 3\n#### 4\n##### 5":     "### 1\n#### 2\n##### 3\n###### 4\n###### 5",
		"```sh\n# a comment\n```\n\n- a\n- b\n": "```sh\n# a comment\n```\n\n- a\n- b",
		"~~~~go\n# left open":                   "~~~~go\n# left open\n~~~~",
	} {
		if got := Nest(text, 2); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestQuoteStandsAlone(t *testing.T) {
	const passage = "## Usage\nSee [below](#more).\n\n<!-- page 3 -->\n\n```\nx[0](#y)\n\n# z"
	const want = "> **Usage**\n>\n> See [below](https://a.example/f_%28x%29#more).\n>\n> ```\n> x[0](#y)\n>\n> # z\n> ```"
	if got := QuotePassage(Parse(passage), "https://a.example/f_(x)#top"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestLinesBreaksParagraphsOnly(t *testing.T) {
	if got := KeepLines("one\ntwo\n\n```\na\nb\n```"); got != "one  \ntwo\n\n```\na\nb\n```" {
		t.Errorf("got %q", got)
	}
}

func TestEscapeHTMLLeavesCodeAndLinks(t *testing.T) {
	for markdown, want := range map[string]string{
		"a <b>c</b>":           "a &lt;b>c&lt;/b>",
		"<div>\n`<b>`\n</div>": "&lt;div>\n`<b>`\n&lt;/div>",
		"```\n<b>\n```":        "```\n<b>\n```",
		"<https://a.example>":  "<https://a.example>",
		`1 < 2, \<b> x<br>y`:   `1 < 2, \<b> x<br>y`,
	} {
		if got := EscapeHTML(markdown); got != want {
			t.Errorf("%q gave %q, want %q", markdown, got, want)
		}
	}
}

func TestNestTakesAnyPost(t *testing.T) {
	for body, want := range map[string]string{
		"# A\n\n## B":                  "### A\n\n#### B",
		"#### A\n\n> ##### B #":        "### A\n\n> #### B #",
		"A\nand B\n===\n\nC\n---\n\nD": "### A and B\n\n#### C\n\nD",
		"```sh\n# not one\n```":        "```sh\n# not one\n```",
		" ~~~~\nopen":                  " ~~~~\nopen\n~~~~",
		"<!-- a\n\nhint -->\nText":     "Text",
		"Text\n\n<!-- never closed":    "Text\n\n```\n<!-- never closed\n```",
		"<div><pre>\n\nText":           "<div><pre>\n</pre>\n\nText",
		"    indented code":            "    indented code",
		"Vec<String> in #12":           "Vec<String> in #12",
	} {
		if got := Nest(WithoutComments(body), 2); got != want {
			t.Errorf("nest(%q) = %q, want %q", body, got, want)
		}
	}
}

func TestNoBodyHidesOrOutranksThePostAfterIt(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n\n", "# ", "## a", "#", "```", "~~~", "<!--", "-->", "<pre>", "<div>", "<?", "> ", "- ", "1. ", "    ",
		"\t", "word", "===", "---", "[a]: b", " ",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var body strings.Builder
		for range 1 + random.IntN(10) {
			body.WriteString(pieces[random.IntN(len(pieces))])
		}
		page := Nest(body.String(), 2) + "\n\n## next"
		root := goldmark.DefaultParser().Parse(text.NewReader([]byte(page)))
		for node := root.FirstChild(); node != nil; node = node.NextSibling() {
			heading, isHeading := node.(*ast.Heading)
			if last := node == root.LastChild(); last != (isHeading && heading.Level <= 2 && heading.Lines().Len() > 0) {
				t.Fatalf("%q became %q", body.String(), page)
			}
		}
	}
}

func TestAPlainPassageIsQuotedAsItIs(t *testing.T) {
	got := QuotePassage(&Document{Text: "# x\na[0](#b)", Format: FormatPlain}, "https://a.example")
	if got != "> ```\n> # x\n> a[0](#b)\n> ```" {
		t.Errorf("got %q", got)
	}
}
