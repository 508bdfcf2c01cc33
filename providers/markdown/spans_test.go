package markdown

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

func TestWithoutLinksLeavesCodeAlone(t *testing.T) {
	for markdown, want := range map[string]string{
		"See [a `b` c](https://a.org/(x) \"t\").":        "See a `b` c.",
		"[![badge](b.svg)](https://a.org) done":          " done",
		"`a[i](x)` and \\[b](c) and [\\[1\\]](#n)":       "`a[i](x)` and \\[b](c) and \\[1\\]",
		"```\na[i](x)\n```\n\n[b](c)":                    "```\na[i](x)\n```\n\nb",
		"- Step\n\n  ```\n  a[i](x)\n  ```\n  [b](c) [d": "- Step\n\n  ```\n  a[i](x)\n  ```\n  b [d",
	} {
		if got := Parse(markdown).WithoutLinks(); got != want {
			t.Errorf("%q gave %q", markdown, got)
		}
	}
}

func TestCodeIsNeverALinkOrAHeading(t *testing.T) {
	const code = "handlers[name](request)"
	for _, text := range []string{
		"- a\n\n      " + code, "1. a\n   - b\n\n         " + code, "-     " + code, ">     " + code,
		"- a\n  ~~~\n  # x\n\n  " + code + "\n  ~~~", "> - ```\n>   " + code,
		"<pre>\n# x\n\n" + code + "\n</pre>", "<div><pre class=a><code>\n\n# x\n" + code + "</code></pre></div>",
		"- <pre>\n\n  " + code + "\n  </pre>", "<!--\n\n# x\n" + code + "\n-->", "a <code>" + code + "</code>",
		"a `b\n" + code + "`", "| a |\n|---|\n| `" + code + "` |",
	} {
		d := Parse(text)
		rewritten := d.RewriteTargets(func(string) string { return "changed" })
		if rewritten != text || d.WithoutLinks() != text || !strings.Contains(d.Masked(), code) || outline(d) != nil {
			t.Errorf("%q has the spans %v and the outline %v", text, d.Spans(), outline(d))
		}
	}
	if plain := (&Document{Text: code, Format: FormatPlain}); plain.WithoutLinks() != code || plain.Masked() != code {
		t.Errorf("plain text has the spans %v", plain.Spans())
	}
}

func TestPlainLineDropsOnlyMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"## A *b* **[c](d \"e\")** ~~f~~ _g_ ##": "A b c f g",
		"2*3, a * b, *args and __init__":         "2*3, a * b, *args and __init__",
		"**`-U`*\\<n>***":                        "-U<n>",
		"2*(3+4)*5":                              "2*(3+4)*5",
		"`a\\_b *c*` snake\\_case &lt;= C:\\dir": "a\\_b *c* snake_case <= C:\\dir",
		"> - a\n>   1. b":                        "- a 1. b",
		"| a | b |\n|---|---|\n| c<br>d | \\| |": "| a | b | | c d | | |",
	} {
		if got := PlainLine(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	signs := strings.Split("a,é,1.,*,**,_,`,[,],(,),!,#,-,<,<b>,>,&,amp;,~,\\, ,|,:", ",")
	for range 5000 {
		label := "a" + pick(random, signs, 6) + "z"
		url := "https://a.example/" + pick(random, []string{"a", "(", ")", " ", "<", ">", `\`}, 4)
		d := Parse(Link(label, url))
		spans := d.Spans()
		if len(spans) != 1 || spans[0].Target.Of(d.Text) != Target(url) ||
			PlainLine(d.Text) != strings.Join(strings.Fields(label), " ") {
			t.Fatalf("%q to %q is %q, which reads as %q", label, url, d.Text, PlainLine(d.Text))
		}
		written := LinkAsWritten(label, url)
		if _, targets := readByGoldmark(written); len(targets) != 1 || Target(targets[0]) != Target(url) {
			t.Fatalf("%q to %q is %q, which leads to %q", label, url, written, targets)
		}
	}
}

func pick(random *rand.Rand, pieces []string, most int) (text string) {
	for range 1 + random.IntN(most) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

// randomBlocks writes blocks nested as CommonMark nests them, with prose of any signs.
func randomBlocks(random *rand.Rand, depth int) string {
	signs := strings.Split(
		"a¦ ¦ ¦[¦]¦](u)¦](<u v>)¦](u \"t\")¦](u(v))¦](u v)¦(¦)¦![¦`¦``¦\\¦*¦<b>¦<i x=\"](y)\">¦<¦<!-- [c](d) -->¦[l](w)", "¦")
	prose := func() string { return "a" + pick(random, signs, 8) + "z" }
	var blocks []string
	for range 1 + random.IntN(3) {
		code := "# x\n\nh[n](r) " + prose()
		kinds := []func() string{
			prose,
			func() string { return prose() + "\n" + prose() },
			func() string { return Heading(1+random.IntN(6), prose()) },
			func() string { return prose() + "\n---" },
			func() string { return Fence(code, "go") },
			func() string { return "~~~\n" + code + "\n~~~" },
			func() string { return "a\n\n" + Indent(code, "    ") },
			func() string { return "<pre>\n" + code + "\n</pre>" },
			func() string { return "<!--\n# x\n\nh[n](r)\n-->" },
			func() string {
				return TableRow([]string{prose(), "b"}) + "\n" + TableDivider(2) + "\n" + TableRow([]string{prose(), prose()})
			},
		}
		if depth < 3 {
			kinds = append(kinds,
				func() string { return BlockQuote(randomBlocks(random, depth+1)) },
				func() string { return ListItem(Bullet, randomBlocks(random, depth+1)) },
				func() string { return ListItem(Numbered(random.IntN(200)), randomBlocks(random, depth+1)) })
		}
		blocks = append(blocks, kinds[random.IntN(len(kinds))]())
	}
	return Join(blocks...)
}

var gfm = goldmark.New(goldmark.WithExtensions(extension.Table))

func readByGoldmark(source string) (counts string, targets []string) {
	var headings, codeSpans, codeBlocks int
	root := gfm.Parser().Parse(text.NewReader([]byte(source)))
	walk(root, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Heading:
			if node.Parent() == root {
				headings++
			}
		case *ast.CodeSpan:
			codeSpans++
		case *ast.CodeBlock, *ast.FencedCodeBlock, *ast.HTMLBlock:
			codeBlocks++
		case *ast.Link:
			targets = append(targets, string(node.Destination))
		case *ast.Image:
			targets = append(targets, string(node.Destination))
		}
	})
	return fmt.Sprint(headings, codeSpans, codeBlocks), targets
}

func readByScanner(source string) (counts string, targets []string) {
	d, kinds, headings := Parse(source), map[SpanKind]int{}, 0
	for _, block := range d.Blocks() {
		if block.Kind == Header {
			headings++
		}
	}
	for _, span := range d.Spans() {
		kinds[span.Kind]++
		if span.Kind == SpanLink || span.Kind == SpanImage {
			targets = append(targets, span.Target.Of(source))
		}
	}
	return fmt.Sprint(headings, kinds[SpanCode], kinds[SpanCodeBlock]), targets
}

func TestTheScannerAgreesWithGoldmark(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		source := randomBlocks(random, 0)
		want, wantTargets := readByGoldmark(source)
		if got, targets := readByScanner(source); got != want || !slices.Equal(targets, wantTargets) {
			t.Fatalf("%q has %s headings, code spans and code blocks, and the targets %q; want %s and %q", source, got, targets,
				want, wantTargets)
		}
	}
}

func FuzzDocument(f *testing.F) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		f.Add(randomBlocks(random, 0))
	}
	for _, seed := range []string{
		"-", "-\n\t\ta", "```", "```\n```", ">", "#", "[a]: <b>", "é\\_é&hellip;語", "<!-->", "a|\n-|", "[a](<",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d := Parse(text)
		start := 0
		for _, span := range d.Spans() {
			if span.Start < start || span.End > len(text) ||
				span.Target.Len() > 0 && (span.Target.Start < span.Start || span.Target.End > span.End) {
				t.Fatalf("%+v is out of place", span)
			}
			start = span.Start
		}
		if masked := d.Masked(); len(masked) != len(text) || utf8.ValidString(text) && !utf8.ValidString(masked) {
			t.Fatalf("masked as %q", masked)
		}
		if unlinked := d.Unlink(d.Whole()); unlinked.Offset(len(unlinked.Text)) > len(text) || Settled(text) > len(text) {
			t.Fatal("an offset is past the end")
		}
		d.Contents()
	})
}

// BenchmarkHostile shows that each of these takes time in proportion to its size.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"[", "[a](", "![a](b)", "[a](b \"", "`a``", "<!--", "<a b=\"", "<code>", "*a ", "\\_", "> ", "- a\n  ", "&a", "<b>",
		"\n<!--\n", "\n<pre>\n\n<style>\n",
	} {
		for _, size := range []int{100_000, 1_000_000} {
			text := "a" + strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				for b.Loop() {
					d := Parse(text)
					_, _ = d.WithoutLinks(), d.Masked()
				}
			})
		}
	}
}

func TestEveryKindOfTargetIsRewritten(t *testing.T) {
	const text = "[![a](u)](u) ![b](<u v> \"t\") <code><a href=\"u\">c</a></code>\n[not]: one\n\n[d]:\n  u\n" +
		"[e[f]]: x\n[g]: <u> 'h'"
	const want = "[![a](U)](U) ![b](U \"t\") <code><a href=\"U\">c</a></code>\n[not]: one\n\n[d]:\n  U\n" +
		"[e[f]]: x\n[g]: U 'h'"
	if got := Parse(text).RewriteTargets(func(string) string { return "U" }); got != want {
		t.Errorf("got %q", got)
	}
}
