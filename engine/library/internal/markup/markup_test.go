package markup

import "testing"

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
	if got := Quote(passage, "https://a.example/f_(x)#top"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestLinesBreaksParagraphsOnly(t *testing.T) {
	if got := Lines("one\ntwo\n\n```\na\nb\n```"); got != "one  \ntwo\n\n```\na\nb\n```" {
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
