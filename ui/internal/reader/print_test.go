package reader

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/providers/markdown"
)

func printed(t testing.TB, markdown string, width int) string {
	var out strings.Builder
	if err := Print(&out, markdown, width); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestRendering(t *testing.T) {
	for markdown, want := range map[string]string{
		"Vec<String> and <your-key> in a <div>":          "Vec<String> and <your-key> in\na <div>",
		"<p align=center><b>Hi</b><br>all<!-- x --></p>": "Hi\nall",
		`a\_b \&amp; &lt;c&gt; C:\dir ?x=1&copy=2`:       "a_b &amp; <c> C:\\dir\n?x=1&copy=2",
		"`&amp; \\* \\\\` [`a\\.b`](javascript:x)":       "`&amp; \\* \\\\` `a\\.b`",
		"1. one two three four five six seven\n1. b":     "1. one two three four five six\n   seven\n2. b",
		"- a\n  - b\n\n  ```\n  c\n  ```\n- [x] d\n-":    "• a\n  • b\n\n    c\n[✓] d\n• ",
		"> a\n>\n> > b": "│ a\n│ \n│ │ b",
		"```\n\tx := \"a line that is too long to fit\"": "      x := \"a line that is too\n↪  long to fit\"",
		"a|b\n-|-:\n`x\\|y`|22|extra":                    "a   │  b │ \n────┼────┼──────\nx|y │ 22 │ extra",
		"## Title[¶](#title)\ntext":                      "Title " + strings.Repeat("─", 24) + "\n\ntext",
		"[![Build](/badge.svg)](/ci) ![A cat](c.png)":    "Build[1] Image: A cat[2]\n\n[1] /ci\n[2] c.png",
		"[![A cat](c.png)](/cats)":                       "Image[1]: A cat[2]\n\n[1] c.png\n[2] /cats",
		"See ![](/d.png)![](/pixel.gif)":                 "See Image: d.png[1]\n\n[1] /d.png",
		"[a](/1) https://example.org/x\n# B\n[b][r]\n\n[r]: /2": "a[1] https://example.org/x\n\n[1] /1\n\nB " +
			strings.Repeat("═", 28) + "\n\nb[2]\n\n[2] /2",
		"one|two|three\n-|-|-\nunbreakable|uncompressible|indivisible": "────────────────────\none: unbreakable\n" +
			"two: uncompressible\nthree: indivisible",
	} {
		if got := printed(t, markdown, 30); got != want+"\n" {
			t.Errorf("%q:\n%s\nwant:\n%s", markdown, got, want)
		}
	}
}

func TestNoTextIsLostOrOverflows(t *testing.T) {
	inColour(t)
	for name, markdown := range map[string]string{
		"kanji":      strings.Repeat("語", 200),
		"no spaces":  strings.Repeat("Z語", 13<<10),
		"deep quote": strings.Repeat("> ", 100) + "Z語",
		"deep list": func() (s string) {
			for i := range 100 {
				s += strings.Repeat("  ", i) + "- Z\n"
			}
			return s
		}(),
		"long table":   "| a | b |\n|---|---|\n" + strings.Repeat("| Z | 語語語語語語語語語語語語語語語語語語語語語語語語語 ZZ |\n", 2000),
		"wide table":   strings.Repeat("| a ", 30) + "\n" + strings.Repeat("|-", 30) + "\n" + strings.Repeat("| Z語 ", 31),
		"huge row":     "a|b\n-|-\nZ|" + strings.Repeat("Z ", 20<<10) + "\nZ|Z",
		"long code":    "```go\n" + strings.Repeat("Z := `語` // "+strings.Repeat("Z", 50)+"\n", 300) + "```",
		"long heading": "# " + strings.Repeat("Z ", 5000),
	} {
		out := printed(t, markdown, 40)
		for _, letter := range []string{"Z", "語"} {
			equal(t, name+": count of "+letter, strings.Count(out, letter), strings.Count(markdown, letter))
		}
		if width := lipgloss.Width(out); width > 40 {
			t.Errorf("%s: %d cells wide", name, width)
		}
	}
}

const hostile = "a &#27;]0;X&#7; " +
	"b ~~&**#27;**[2J~~ &#27;[8mhidden &#x1b;[8m &amp;#27;[8m &#27[8m \x1b[8m \u009b8m &#x202e; \u202e\r\n\n" +
	"# &#27;[8m \x1b]52;c;eA==\a\n\n" +
	"`&#27;[8m` ![&#27;[8m](x) [&*#*27;[8m](/&#27;[8m) <a href=\"&#27;[8m\">x</a> <img alt=\"&#27;[8m\">\n\n" +
	"&#27;[8m | b\n-|-\n&<b></b>#27;[8m | &#1;&#2;\x01\x02\n\n```sh\n\x1b[8m &#27;[8m\n```\n"

// ourStyle matches the escape sequences that the reader itself uses. Conceal and blink are not among them.
var ourStyle = regexp.MustCompile(`\x1b\[(;?([34]8;2;\d+;\d+;\d+|[013479]))*m`)

func wantInert(t testing.TB, output string) {
	t.Helper()
	if bare := ourStyle.ReplaceAllString(output, ""); strings.ContainsFunc(bare, clean.Unsafe) || !utf8.ValidString(bare) {
		t.Fatalf("a control character got out: %q", bare)
	}
}

func TestNothingOfThePageBecomesAnEscapeSequence(t *testing.T) {
	if out := printed(t, hostile, 60); strings.Contains(out, "\x1b") {
		t.Fatalf("an escape byte without colour: %q", out)
	}
	inColour(t)
	wantInert(t, printed(t, hostile, 60))
	h := show(t, hostile, 60, 30)
	h.wantOnScreen("hidden")
	for _, name := range []string{"tab", "tab", "tab", "t", "esc", "/", "\x1b[8m"} {
		h.keys(name)
		wantInert(t, h.View()+h.Status())
	}
}

func TestAPrintedStreamComesBlockByBlockAndMatchesTheWhole(t *testing.T) {
	text := "First.\n\nso:\na | b\n--|--\n1 | 2\n\n1. one\n\n   more\n1. two\n\n```\na\n\nb\n```\n" + manual(1500)
	var out strings.Builder
	stream := NewPrinter(&out, 50)
	for i := range len(text) {
		if _, err := stream.Write([]byte{text[i]}); err != nil {
			t.Fatal(err)
		}
		if text[:i+1] == "First.\n\n" {
			equal(t, "the output so far", out.String(), "First.\n")
		}
	}
	if err := stream.Close(); err != nil {
		t.Fatal(err)
	}
	equal(t, "the output", out.String(), printed(t, text, 50))
}

func FuzzRendering(f *testing.F) {
	for _, seed := range []string{
		hostile, manual(1), "> - a\n>\n>   ```go\n>\tb\r\n\n1) [x] <a href=x>¶</a>", "|\n-|\n[a]: b",
	} {
		f.Add(seed, uint8(30))
	}
	inColour(f)
	f.Fuzz(checkRendering)
}

func TestJumbledMarkdownRendersSafelyAndStreamsAsItReads(t *testing.T) {
	inColour(t)
	parts := strings.Split("\n,\n,\n,\n\n, ,  ,    ,\t,\r,- ,1. ,> ,# ,```,~~~,|,-|-,---,=,*,**,`,[,](x),](#a),]: "+
		"y,[ ] ,![,<b>,</b>,<a href=x>,<br>,&#27;,&,\\,¶,語,e\u0301,👍🏽,word,word,\xff", ",")
	random := rand.New(rand.NewPCG(3, 3))
	for range 300 {
		text, h := "", show(t, "", 30, 99)
		for range random.IntN(30) {
			text += parts[random.IntN(len(parts))]
			h.run(h.Replace(Content{Document: markdown.Parse(text)}))
		}
		checkRendering(t, text, uint8(random.IntN(40)))
		equal(t, fmt.Sprintf("the stream of %q", text), h.View(), show(t, text, 30, 99).View())
	}
}

func checkRendering(t *testing.T, markdown string, width uint8) {
	wantInert(t, printed(t, markdown, int(width)))
	h := show(t, markdown, int(width)+4, 50)
	wantInert(t, h.View())
	for _, l := range h.frame.lines {
		if p := l.piece; p.Offset < 0 || p.Offset > p.End || p.End > len(markdown) {
			t.Fatalf("a piece spans %d to %d", p.Offset, p.End)
		}
		cells := 0
		for _, span := range h.visible(l).row {
			cells += ansi.StringWidth(span.Text)
		}
		if cells > h.width-h.gutter() {
			t.Fatalf("%q: %q is wider than %d", markdown, l.row.String(), h.width)
		}
	}
}
