package markdown

import (
	"slices"
	"strings"
	"testing"

	"forage/providers/clean"
)

var blockCases = map[string][]Block{
	"one\ntwo\n\n\nthree\n":             {{Paragraph, 0, "one\ntwo"}, {Paragraph, 10, "three"}},
	"# A\ntext\n## B":                   {{Header, 0, "# A"}, {Paragraph, 4, "text"}, {Header, 9, "## B"}},
	"A\n===\n#hashtag":                  {{Header, 0, "A\n==="}, {Paragraph, 6, "#hashtag"}},
	"````\n```\n\n# no\n````\nafter":    {{Fenced, 0, "````\n```\n\n# no\n````"}, {Paragraph, 20, "after"}},
	"a\n~~~go\nopen\n\nstill":           {{Paragraph, 0, "a"}, {Fenced, 2, "~~~go\nopen\n\nstill"}},
	"```code``` span\n\nb":              {{Paragraph, 0, "```code``` span"}, {Paragraph, 17, "b"}},
	"- a\n  - b\n\n  c\n- d\nlazy":      {{Item, 0, "- a\n  - b\n\n  c"}, {Item, 15, "- d\nlazy"}},
	"in\n1984. That year\n1. one":       {{Paragraph, 0, "in\n1984. That year"}, {Item, 19, "1. one"}},
	"> a\nb\n\n> c":                     {{Quote, 0, "> a\nb"}, {Quote, 7, "> c"}},
	"so:\na | b\n--|--\n1 | 2\n\n* * *": {{Paragraph, 0, "so:"}, {Table, 4, "a | b\n--|--\n1 | 2"}, {Rule, 23, "* * *"}},
	"    a\n\n\tb\nc":                   {{Indented, 0, "    a\n\n\tb"}, {Paragraph, 10, "c"}},
	"a\r\n\r\n# B\r\n":                  {{Paragraph, 0, "a\r"}, {Header, 5, "# B\r"}},
	"a\n<pre>\n\n# x\n</PRE> b\nc":      {{Paragraph, 0, "a"}, {HTML, 2, "<pre>\n\n# x\n</PRE> b"}, {Paragraph, 22, "c"}},
	"<!-- page 2 -->\n<!--\n\n# x":      {{PageMark, 0, "<!-- page 2 -->"}, {HTML, 16, "<!--"}, {Header, 22, "# x"}},
	"<Textarea />\n\n# A":               {{Paragraph, 0, "<Textarea />"}, {Header, 14, "# A"}},
	"<pre>\n\n# A\n<pre>b</pre>":        {{HTML, 0, "<pre>"}, {Header, 7, "# A"}, {HTML, 11, "<pre>b</pre>"}},
	"<script> tags run\n\n# A":          {{Paragraph, 0, "<script> tags run"}, {Header, 19, "# A"}},
	" \n\n":                             nil,
}

func TestBlocks(t *testing.T) {
	for text, want := range blockCases {
		if got := slices.Collect(Blocks(text)); !slices.Equal(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", text, got, want)
		}
	}
}

type heading struct {
	Level  int
	Title  string
	Offset int
}

func outline(d *Document) (all []heading) {
	for _, entry := range d.Contents().Entries {
		all = append(all, heading{entry.Level, entry.Title, entry.Offset})
	}
	return all
}

func TestPlainTextHasOnlyUnderlinedTitles(t *testing.T) {
	const text = "=====\na *b*\n=====\nwords\n\n# x\n\n**y**\n\nTwo\n---\n"
	got := outline(&Document{Text: text, Format: FormatPlain})
	if !slices.Equal(got, []heading{{1, "a *b*", 0}, {2, "Two", 37}}) {
		t.Errorf("got %+v", got)
	}
}

func TestThePagesOwnDefinitionsSayWhatIsATerm(t *testing.T) {
	const text = "**Warning**\n\nCare.\n\n**a**\n\n**b**\n\nBoth.\n\n**Tip**\n\nMore."
	got := outline(&Document{Text: text, Definitions: [][2]int{{20, 39}}})
	if !slices.Equal(got, []heading{{7, "a", 20}, {7, "b", 27}}) {
		t.Errorf("got %+v", got)
	}
}

func TestOutlineGivesPlainTitles(t *testing.T) {
	for text, want := range map[string][]heading{
		"# One #\n\n```\n# code\n```\nTwo\n---":   {{1, "One", 0}, {2, "Two", 24}},
		"### [`a_b*`](x) and **C#**[¶](#a)":       {{3, "a_b* and C#", 0}},
		`## <a name="v"></a>Vec<String> \_ &amp;`: {{2, "Vec<String> _ &", 0}},
		"Long\ntitle\n=":                          {{1, "Long title", 0}},
		"# 1. a &#27;[2J b":                       {{1, "1. a [2J b", 0}},
		"#\n\n## ##":                              nil,
	} {
		if got := outline(Parse(text)); !slices.Equal(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func FuzzBlocks(f *testing.F) {
	for text := range blockCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for block := range Blocks(text) {
			if block.Text != text[block.Offset:block.End()] || strings.Trim(text[end:block.Offset], " \t\r\n") != "" {
				t.Fatalf("text is lost before or in %+v", block)
			}
			for again := range Blocks(text[block.Offset:]) {
				if again.Kind != block.Kind || again.Text != block.Text {
					t.Fatalf("%+v is %+v when split from its own start", block, again)
				}
				break
			}
			end = block.End()
		}
		if strings.Trim(text[end:], " \t\r\n") != "" {
			t.Fatalf("the end is lost: %q", text[end:])
		}
		for _, heading := range outline(Parse(text)) {
			if heading.Level < 1 || heading.Level > TermLevel || heading.Title != clean.Line(heading.Title) {
				t.Fatalf("bad heading %+v", heading)
			}
		}
	})
}

func TestCloseBlockEndsEachOneThatIsOpen(t *testing.T) {
	if got, want := CloseBlock("<!-- a\n\nb\n\n```\nc"), "<!-- a\n-->\n\nb\n\n```\nc\n```"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
