package extract

import (
	"strings"
	"testing"
)

// markupRules pairs a piece of documentation with its Markdown.
var markupRules = map[string][2]string{
	"links are absolute":      {`<a href=" ../a b.html#c " title="t">A</a> <a href="#d">D</a>`, `[A](https://site.example/a%20b.html#c) [D](https://site.example/docs/page.html#d)`},
	"script links are text":   {`<a href="javascript:go()">Go</a>`, `Go`},
	"a link inside code":      {`<code><a href="/t">T</a></code>`, `[´T´](https://site.example/t)`},
	"a card":                  {`<a href="/c"><h3>Title</h3><p>Words</p></a>`, "### [Title](https://site.example/c)\n\nWords"},
	"images need words":       {`<img src="a.png"><img alt="A chart" src="data:," data-src="b.png">`, `![A chart](https://site.example/docs/b.png)`},
	"signs stay readable":     {`<p>a &lt; b &gt; c, Vec&lt;T&gt;, &amp;lt; and snake_case but _this_`, `a < b > c, Vec\<T>, &amp;lt; and snake_case but \_this_`},
	"text is not markup":      {`<p id=a>1. one<p id=b># two<p id=c>&gt; three`, "1\\. one\n\n\\# two\n\n\\> three"},
	"controls are dropped":    {"<p>a &#27;]0;X&#7; b\u202e hy\u00adphen", "a b hyphen"},
	"hard spaces":             {"<p>a&nbsp;b<p>&nbsp;<pre>&nbsp; c</pre>", "a b\n\n´´´\n  c\n´´´"},
	"hidden text":             {`<p>a<span hidden>b</span><span style="display: none">c</span><span class="sr-only">d</span><button>e</button>`, "a"},
	"an accordion's heading":  {`<h2><button>Why?</button></h2><h2>How<button>Copy</button></h2>`, "## Why?\n\n## How"},
	"powers and formulas":     {`2<sup>32</sup> <span class="katex"><math><mi>x</mi><annotation>x^2</annotation></math><span>x2</span></span>`, "2^32 ´x^2´"},
	"a question's panel":      {`<button aria-expanded="false" aria-controls="p">Why?</button><hr><div id="p" style="display:none">So.</div><div hidden>x</div>`, "**Why?**\n\n---\n\nSo."},
	"a formula with no TeX":   {`<math><mfrac><mn>1</mn><mrow><mi>x</mi><mo>+</mo><msup><mn>10</mn><mn>3</mn></msup></mrow></mfrac><mo>=</mo><msqrt><mi>y</mi></msqrt></math>`, "´1/(x+10^3)=√y´"},
	"icons in cells":          {`<table><tr><th>A<th>B<th>C<tr><td><svg aria-label="Yes"></svg><td><span class="sr-only">No</span><td>c<svg aria-label="Info"></svg></table>`, "| A | B | C |\n|---|---|---|\n| Yes | No | c |"},
	"a question that unfolds": {`<details><summary>Why?</summary>So.</details>`, "**Why?**\n\nSo."},
	"a task list":             {`<ul><li><input type="checkbox" checked> a<li><input type="checkbox">b</ul>`, "- ☑ a\n- ☐ b"},
	"an item's own number":    {`<ol><li>a<li value="9">b<li>c</ol>`, "1. a\n9. b\n10. c"},
	"lists":                   {`<ol start="9"><li>a<ul><li>b</ul><li><p>c<pre>d` + "\n\n e</pre></ol>", "9. a\n   - b\n10. c\n\n    ´´´\n    d\n    \n     e\n    ´´´"},
	"code in a quote":         {"<blockquote><pre>a\n  b</pre></blockquote>", "> ´´´\n> a\n>   b\n> ´´´"},
	"a fence in code":         {"<pre>```\n_a_ &lt;b&gt;</pre>", "´´´´\n´´´\n_a_ <b>\n´´´´"},
	"lines as elements":       {`<pre data-lang="Go"><div><span class="ln">1</span>a</div><div>  b</div></pre>`, "´´´go\na\n  b\n´´´"},
	"definitions":             {`<dl><dt>ebb<dd>Falling.<dt>flood<dd>Rising.</dl>`, "**ebb**\n\nFalling.\n\n**flood**\n\nRising."},
	"a table with spans": {`<table><caption>Cap</caption><tr><th>A<th>B<th>C<tr><td rowspan=2>a|b<td colspan=2><p>c<p>d<tr><td>e<td><code>f|g</code></table>`,
		"Cap\n\n| A | B | C |\n|---|---|---|\n| a\\|b | c <br> d |\n|  | e | ´f\\|g´ |"},
	"a table with no header": {`<table><tr><td>a<td>b<tr><td>c<td>d</table>`, "|  |  |\n|---|---|\n| a | b |\n| c | d |"},
	"code in a table":        {`<table><tr><th>A<tr><td>a<pre>b</pre><tr><td>c</table>`, "| A |\n|---|\n| a |\n\n´´´\nb\n´´´\n\n| A |\n|---|\n| c |"},
	"a table for layout":     {`<table><tr><td><h2>A</h2><td>b<tr><td>c</table>`, "## A\n\nb\n\nc"},
}

func documentation(markup string) string {
	return `<meta name="generator" content="mkdocs-1.6"><div role="main">` + markup + `</div>`
}

func TestMarkupBecomesMarkdown(t *testing.T) {
	for name, rule := range markupRules {
		t.Run(name, func(t *testing.T) { same(t, readPage(t, documentation(rule[0])).Text, rule[1]) })
	}
}

func TestLinksFollowTheBaseTag(t *testing.T) {
	same(t, readPage(t, `<base href="/v2/"><a href="a">A</a>`).Text, "[A](https://site.example/v2/a)")
}

func TestFragmentsLeadToTheirLines(t *testing.T) {
	document := readPage(t, documentation(`<p>語 first</p><section id="s"><span id="alias"></span><h2>Two<a class="headerlink" id="mark" href="#s">¶</a></h2>
		<a name="old"></a><p>Old</p><pre>a <span id="field">b</span></pre><table><tr><th>H<tr id="row"><td>cell</table><ul><li>x<li id="item">y</ul></section>`))
	for id, want := range map[string]string{"s": "## Two", "alias": "## Two", "mark": "## Two", "old": "Old", "field": "```", "row": "| cell |", "item": "- y"} {
		if line, _, _ := strings.Cut(document.Text[document.Anchors[id]:], "\n"); line != want {
			t.Errorf("#%s leads to %q, want %q", id, line, want)
		}
	}
}

func TestSmallPagesCannotBecomeHugeTexts(t *testing.T) {
	for name, markup := range map[string]string{
		"quotes": strings.Repeat("<blockquote>", 400) + strings.Repeat("<p>a", 2000),
		"spans":  "<table><tr><th>a" + strings.Repeat(`<tr><td colspan=99999 rowspan=99999>a`, 300),
		"header": "<table><tr><th>" + strings.Repeat("a ", 5000) + strings.Repeat(`<tr><td><pre>a</pre>`, 500),
	} {
		if text := readPage(t, documentation(markup)).Text; len(text) > 20*len(markup) {
			t.Errorf("%s: %d bytes became %d", name, len(markup), len(text))
		}
	}
}
