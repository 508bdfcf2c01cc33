package extract

import (
	"html"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

// markupRules pairs a piece of documentation with its Markdown.
var markupRules = map[string][2]string{
	"links are absolute": {
		`<a href=" ../a b.html#c " title="t">A</a> <a href="#d">D</a>`, `[A](https://site.example/a%20b.html#c) [D](#d)`,
	},
	"script links are text": {`<a href="javascript:go()">Go</a>`, `Go`},
	"a link inside code":    {`<code><a href="/t">T</a></code>`, `[´T´](https://site.example/t)`},
	"a card": {
		`<a href="/c"><h3>Title</h3><p>Words</p></a>`, "### [Title](https://site.example/c)\n\nWords",
	},
	"images have a place with or without words": {
		`<img src="a.png"><img alt="A chart" src="data:," data-src="b.png">`,
		`![](https://site.example/docs/a.png)![A chart](https://site.example/docs/b.png)`,
	},
	"an image gets its real address": {
		`<p><img src="placeholder.png" data-lazy-src="a.png"></p>` +
			`<p><img src="s.png" srcset="s.png 300w, w_1,b.png 1200w,huge.png 4000w"></p>` +
			`<p><picture><source srcset="c.webp 2x"><img></picture></p>` +
			`<p><img src="data:,"><noscript><img src="d.png"></noscript></p>`,
		"![](https://site.example/docs/a.png)\n\n![](https://site.example/docs/w_1,b.png)\n\n" +
			"![](https://site.example/docs/c.webp)\n\n![](https://site.example/docs/d.png)",
	},
	"ornaments leave only words that count": {
		`<p><img class="avatar" alt="Ann" src="a.png">Press <img alt="Save" src="s.png" width="16"> now` +
			`<img src="t.gif" width="1" height="1"><img src="/hit?id=2"><img src="https://img.shields.io/x"></p>`,
		`Press Save now`,
	},
	"an image in a cell needs no words": {
		`<table><tr><th>A<th>B<tr><td>x<td><img src="a.png"></table>`,
		"| A | B |\n|---|---|\n| x | ![](https://site.example/docs/a.png) |",
	},
	"signs stay readable": {
		`<p>a &lt; b &gt; c, Vec&lt;T&gt;, &amp;lt; and snake_case but _this_`,
		`a < b > c, Vec\<T>, &amp;lt; and snake_case but \_this\_`,
	},
	"text is not markup":   {`<p id=a>1. one<p id=b># two<p id=c>&gt; three`, "1\\. one\n\n\\# two\n\n\\> three"},
	"controls are dropped": {"<p>a &#27;]0;X&#7; b\u202e hy\u00adphen", "a b hyphen"},
	"hard spaces":          {"<p>a&nbsp;b<p>&nbsp;<pre>&nbsp; c</pre>", "a b\n\n´´´\n  c\n´´´"},
	"hidden text": {
		`<p>a<span hidden>b</span><span style="display: none">c</span><a class="sr-only">d</a><button>e</button>`, "a",
	},
	"an accordion's heading": {`<h2><button>Why?</button></h2><h2>How<button>Copy</button></h2>`, "## Why?\n\n## How"},
	"powers and formulas": {
		`2<sup>32</sup> <span class="katex"><math><mi>x</mi><annotation>x^2</annotation></math><span>x2</span></span>`,
		"2^32 $´x^2´$",
	},
	"a question's panel": {
		`<button aria-expanded="false" aria-controls="p">Why?</button><hr><div id="p" style="display:none">So.</div><div ` +
			`hidden>x</div>`, "**Why?**\n\n---\n\nSo.",
	},
	"a formula with no TeX": {
		`<math><mfrac><mn>1</mn><mrow><mi>x</mi><mo>+</mo><msup><mn>10</mn><mn>3</mn></msup></mrow></mfrac><mo>=</mo>` +
			`<msqrt><mi>y</mi></msqrt></math>`, "´1/(x+10^3)=√y´",
	},
	"icons in cells": {
		`<table><tr><th>A<th>B<th>C<tr><td><svg aria-label="Yes"></svg><td><span class="sr-only">No</span><td>c<svg ` +
			`aria-label="Info"></svg></table>`, "| A | B | C |\n|---|---|---|\n| Yes | No | c |",
	},
	"a question that unfolds": {`<details><summary>Why?</summary>So.</details>`, "**Why?**\n\nSo."},
	"a task list": {
		`<ul><li><input type="checkbox" checked> a<li><input type="checkbox">b</ul>`, "- [x] a\n- [ ] b",
	},
	"a choice": {
		`<div><input type=radio id=y><label for=y>Yes</label><label><input type=radio checked>No</label></div>`,
		"[ ] Yes [x] No",
	},
	"a fold's unseen box":   {`<div><input type=checkbox id=f><label for=f>More</label><p>a</div>`, "More\n\na"},
	"a thread's unseen box": {`<ul><li><input type=checkbox id=f><div>a</div></ul>`, "- a"},
	"a drawing's labels": {
		`<svg><title>t</title><defs><text>d</text></defs><text y=1>High</text><text y=1>water</text><text y=2><tspan ` +
			`x=0>Low</tspan><tspan x=0>water</tspan></text><text display=none>n</text><switch><foreignObject><p>Slack</p>` +
			`</foreignObject><text>Sla…</text></switch></svg>`, "High water  \nLow water  \nSlack",
	},
	"icons and logos": {
		`<p>a<svg><title>Search</title></svg><svg><text>i</text></svg><svg class=logo><text>The Log</text></svg>`, "a",
	},
	"objects": {
		`<p><object data="/a.svg"></object><p><embed src="/b.pdf" title="Tides"><p><object data="/c.pdf">No viewer.` +
			`</object><p><object data="/d.svg"><img src="/d.png" alt="D"></object><p><object data="/e.swf">Get it</object>`,
		"![Figure](https://site.example/a.svg)\n\n[Tides](https://site.example/b.pdf)\n\n" +
			"[Embedded document](https://site.example/c.pdf) No viewer.\n\n![D](https://site.example/d.png)",
	},
	"line breaks in Chinese and Japanese": {
		"<p>潮が\n  満\nちる。\n<a>港</a>\nへ Go\n语言 中文<p>밀물\n썰물<pre>潮\n港</pre>",
		"潮が満ちる。港へ Go 语言 中文\n\n밀물 썰물\n\n´´´\n潮\n港\n´´´",
	},
	"lines with breaks too": {
		`<pre><span class=line>a</span><br><span class=line></span><br><span class=line> b</span><br></pre>`,
		"´´´\na\n\n b\n´´´",
	},
	"an item's own number": {`<ol><li>a<li value="9">b<li>c</ol>`, "1. a\n9. b\n10. c"},
	"lists": {
		`<ol start="9"><li>a<ul><li>b</ul><li><p>c<pre>d` + "\n\n e</pre></ol>",
		"9. a\n   - b\n10. c\n\n    ´´´\n    d\n    \n     e\n    ´´´",
	},
	"code in a quote": {"<blockquote><pre>a\n  b</pre></blockquote>", "> ´´´\n> a\n>   b\n> ´´´"},
	"a fence in code": {"<pre>```\n_a_ &lt;b&gt;</pre>", "´´´´\n´´´\n_a_ <b>\n´´´´"},
	"lines as elements": {
		`<pre data-lang="Go"><div><span class="ln">1</span>a</div><div>  b</div></pre>`, "´´´go\na\n  b\n´´´",
	},
	"definitions": {
		`<dl><dt>ebb<dd>Falling.<dt>flood<dd>Rising.</dl>`, "**ebb**\n\nFalling.\n\n**flood**\n\nRising.",
	},
	"a table with spans": {`<table><caption>Cap</caption><tr><th>A<th>B<th>C<tr><td rowspan=2>a|b<td ` +
		`colspan=2><p>c<p>d<tr><td>e<td><code>f|g</code></table>`,
		"Cap\n\n| A | B | C |\n|---|---|---|\n| a\\|b | c <br> d |  |\n| a\\|b | e | ´f\\|g´ |"},
	"a table with no header": {`<table><tr><td>a<td>b<tr><td>c<td>d</table>`, "|  |  |\n|---|---|\n| a | b |\n| c | d |"},
	"code in a table": {
		`<table><tr><th>A<tr><td>a<pre>b</pre><tr><td>c</table>`, "| A |\n|---|\n| a |\n\n´´´\nb\n´´´\n\n| A |\n|---|\n| c |",
	},
	"a row that heads others": {`<table><tr><th>A<th>B<tr><td colspan=2>Removed<tr><td>c<td></table>`,
		"| A | B |\n|---|---|\n| **Removed** |  |\n| c |  |"},
	"header rows that span": {`<table><thead><tr><th rowspan=2>Asked<th colspan=2>Held<tr><th>Share<th>Own</thead><tr>` +
		`<td>Share<td><td>X</table>`,
		"| Asked | Held: Share | Held: Own |\n|---|---|---|\n| Share |  | X |"},
	"a table by its roles": {
		`<div role=table><div role=row><b role=columnheader>A</b><b role=columnheader>B</b></div><div role=row><i ` +
			`role=cell>1</i><i role=cell>2</i></div></div>`, "| A | B |\n|---|---|\n| 1 | 2 |",
	},
	"links to this page": {
		`<a href="page.html#e">E</a> <a href="page.html?v=2#f">F</a> <a href="#/route">G</a>`,
		`[E](#e) [F](https://site.example/docs/page.html?v=2#f) [G](https://site.example/docs/page.html#/route)`,
	},
	"no link to a file": {
		`<a href="file:///etc/hosts">H</a> <a href="/a(b)">I</a>`, `H [I](https://site.example/a%28b%29)`,
	},
	"text is no link": {
		`<p>a[0](b) and !<a href="#c">[c]</a><p>[d]: e`, "a[0\\](b) and \\![\\[c\\]](#c)\n\n[d\\]: e",
	},
	"marks by their tags": {
		`<s>old</s> H<sub>2</sub>O x<sub>i</sub> e<sup>a+b</sup> x<sup>2</sup>y 1<sup>st</sup> <q>so</q>`,
		"~~old~~ H₂O x_i e^(a+b) x^(2)y 1st “so”",
	},
	"marks by their style": {
		`<style>.a,.was{color:red;text-decoration:line-through}</style><span class=was>$9</span> 10<span ` +
			`style="vertical-align:super">6</span> <span style="font-weight:700">not</span>`, "~~$9~~ 10^6 **not**",
	},
	"marks that touch": {
		`<b>Note:</b>this <b>a</b><b>b</b><i> c </i>d <code>e</code><code>f</code>`, "**Note:** this **ab** *c* d ´ef´",
	},
	"TeX as it is": {
		`<p>\(a_{k} * b\), $x_i*y_j$ and $$ \sum_{k}<br>a_{k} $$ cost $5 * 2 or _$6`,
		"\\(a_{k} * b\\), $x_i*y_j$ and $$ \\sum_{k}  \na_{k} $$ cost $5 * 2 or \\_$6",
	},
	"MathJax's source":       {`<span class="MathJax_Preview">x2</span><script type="math/tex">x^2</script>`, "$´x^2´$"},
	"a button in a sentence": {`<p>Press <button>Save</button> to go on.`, "Press Save to go on."},
	"labels side by side": {
		`<span>Weight</span><span>2 kg</span> <span>Java</span><span>script</span>`, "Weight 2 kg Javascript",
	},
	"words that only a style sets apart": {
		`<p><em class=title>GPS</em>GPS finds you.<p><b>Long life</b>The cell lasts.<p>See the tides.<a>Read on</a>` +
			`<p><s>$9</s><b>$7</b> <span>ACME</span><span>Buoy</span>`,
		"*GPS* GPS finds you.\n\n**Long life** The cell lasts.\n\nSee the tides. Read on\n\n~~$9~~ **$7** ACME Buoy",
	},
	"words that markup cuts": {
		`<p>Use <b>Java</b>Script or System.<a>String</a> for it. <span>T</span><span>HE</span>`,
		"Use **Java**Script or System.String for it. THE",
	},
	"a comment is no heading": {
		`<div role=heading aria-level=3>Tides</div><div role=heading aria-level=3><p>I agree.</p></div>`,
		"### Tides\n\nI agree.",
	},
	"lines kept by a style": {"<div style='white-space: pre-wrap'>a\nb</div>", "a  \nb"},
	"code without pre": {
		"<div><code style='white-space:pre'>a\n  b</code></div><div style='font-family:monospace'>c<br>&nbsp; d</div>",
		"´´´\na\n  b\n´´´\n\n´´´\nc\n  d\n´´´",
	},
	"code in a row a line": {
		`<table><tr><td data-line-number=1><td>a<tr><td data-line-number=2><td><tr><td data-line-number=3><td>  b</table>`,
		"´´´\na\n\n  b\n´´´",
	},
	"code in an editor": {
		"<div class=cm-content>\n  <div class=cm-line>a</div>\n" +
			"  <div class=cm-line><br></div><div class=cm-line> b</div></div>", "´´´\na\n\n b\n´´´",
	},
	"numbers beside code": {
		"<div><pre>1\n2</pre><pre>a\n<span class='token number'>7</span></pre></div>", "´´´\na\n7\n´´´",
	},
	"a picture once": {`<p><img alt=a src=/a><p><img alt=a src=/a>`, "![a](https://site.example/a)"},
	"code as a list": {"<div class=dp-highlighter><ol><li>a<li>&nbsp; b</ol></div>", "´´´\na\n  b\n´´´"},
	"lines set as blocks": {
		`<pre><span style="display: block">a</span><span style="display:block"> b</span></pre>`, "´´´\na\n b\n´´´",
	},
	"the rest of a text": {
		`<p>a…<span hidden> which goes on for a good while longer</span><p>b<span hidden> but this was never meant to be ` +
			`seen</span>`, "a… which goes on for a good while longer\n\nb",
	},
	"an author in an attribute": {
		`<div data-author="ann"><p>a</div><div data-author="bob"><p>bob<p>b</div>`, "**ann**\n\na\n\nbob\n\nb",
	},
	"tabs by their targets": {
		`<ul class=nav-tabs><li><a href=#x>X</a><li><a href=#y>Y</a></ul><div><div id=y style="display:none">y</div><div ` +
			`id=x>x</div></div>`, "*Y*\n\ny\n\n*X*\n\nx",
	},
	"a streamed part": {
		`<p>a</p><!--$?--><template id="B:0"></template><p>Loading</p><!--/$--><p>c</p><div hidden id="S:0"><p>b</p></div>`,
		"a\n\nb\n\nc",
	},
	"a web component": {
		`<x-note><template shadowrootmode=open><h2><slot name=t></slot></h2><p>a <slot></slot></template>b<span ` +
			`slot=t>T</span></x-note>`, "## T\n\na b",
	},
	"frames": {
		`<iframe src="/u" title="Unit"></iframe><iframe src="https://ads.example/"></iframe><iframe ` +
			`srcdoc="<p>Inner"></iframe>`, "[Unit](https://site.example/u)\n\nInner",
	},
	"a table for layout": {`<table><tr><td><h2>A</h2><td>b<tr><td>c</table>`, "## A\n\nb\n\nc"},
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
	document := readPage(t, documentation(
		`<p>語 first</p><section id="s"><span id="alias"></span><h2>Two<a class="headerlink" id="mark" href="#s">¶</a></h2>
		<a name="old"></a><p>Old</p><pre>a <span id="field">b</span></pre><table><tr><th>H<tr `+
			`id="row"><td>cell</table><ul><li>x<li id="item">y</ul></section>`))
	for id, want := range map[string]string{
		"s": "## Two", "alias": "## Two", "mark": "## Two", "old": "Old", "field": "```", "row": "| cell |", "item": "- y",
	} {
		if line, _, _ := strings.Cut(document.Text[document.Anchors[id]:], "\n"); line != want {
			t.Errorf("#%s leads to %q, want %q", id, line, want)
		}
	}
}

func TestDefinitionsRunFromTermToDescription(t *testing.T) {
	document := readPage(t, documentation(`<p>a<dl><dt>b<dt>c<dd><p>d<dl><dt>e<dd><i>f</i></dl><dt>g<dd>h</dl><p>i`))
	var got []string
	for _, span := range document.Definitions {
		got = append(got, strings.NewReplacer("*", "", "\n", "").Replace(document.Text[span[0]:span[1]]))
	}
	same(t, strings.Join(got, " "), "bcdef ef gh")
}

func TestXHTMLClosesItsEmptyTags(t *testing.T) {
	markup := `<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script ` +
		`src="a.js"/></head><body><h2/><p>a<br/><![CDATA[b < c]]></p></body></html>`
	same(t, read(t, "/", "application/xhtml+xml", markup).Text, "a  \nb < c")
}

func TestXHTMLMayPrefixItsElements(t *testing.T) {
	document, _ := RenderHTML(t.Context(), `<h:html xmlns:h="http://www.w3.org/1999/xhtml" xmlns:o="urn:office"
		xmlns:m="http://www.w3.org/1998/Math/MathML" xmlns:s='http://www.w3.org/2000/svg'>
		<h:head><h:title>T</h:title><h:script src="a.js"/></h:head><h:body><h:h1>Tides</h:h1>
		<h:p>a<h:br/>b <o:p>c</o:p> <m:math><m:msup><m:mi>x</m:mi><m:mn>2</m:mn></m:msup></m:math></h:p>
		<s:svg><s:text>High water</s:text></s:svg></h:body></h:html>`, &url.URL{})
	same(t, document.Text, "# Tides\n\na  \nb c ´x^2´\n\nHigh water")
}

func TestServedMarkdownIsTidied(t *testing.T) {
	for name, c := range map[string][2]string{
		"front matter": {"---\ntitle: A\ntags:\n  - b\n---\n\nc", "c"},
		"TOML":         {"+++\ntitle = 'A'\n+++\nc", "c"},
		"a rule first": {"---\n\nNote: c\n\n---\nd", "---\n\nNote: c\n\n---\nd"},
		"imports": {
			"import A from './a';\nimport {\n  B,\n} from \"b\"\n\nimport duties are high\n\n```js\nimport C from 'c'\n```",
			"import duties are high\n\n```js\nimport C from 'c'\n```",
		},
		"links": {
			"[a](../a.md) ![b](<b c.png> \"t\") [c](#c)\n\n[d]: /d",
			"[a](https://site.example/a.md) ![b](https://site.example/docs/b%20c.png \"t\") [c](#c)\n\n" +
				"[d]: https://site.example/d",
		},
		"code":           {"`a[0](b)`\n\n    c[0](d)\n\n~~~\n[e](f)\n~~~", "`a[0](b)`\n\n    c[0](d)\n\n~~~\n[e](f)\n~~~"},
		"a nested item":  {"- a\n\n    [b](b)", "- a\n\n    [b](https://site.example/docs/b)"},
		"a link to file": {"[a](file:///etc/hosts)", "[a](#)"},
	} {
		t.Run(name, func(t *testing.T) { same(t, read(t, "/docs/page", "text/markdown", c[0]).Text, c[1]) })
	}
}

// TestProseSurvivesAnotherParser writes random signs as text, and reads the Markdown back with goldmark.
func TestProseSurvivesAnotherParser(t *testing.T) {
	pieces := strings.Split("a|b|1|2.|*|**|_|`|[|]|(|)|!|#|-|+|=|<|>|&|amp;|~|:| | |é|<b>|</b>|<i>|</i>|<br>|<p>|<span>",
		"|")
	random, tags := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`<[^<>]+>`)
	squeeze := func(markup string) string {
		return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(markup, ""))), "")
	}
	for range 2000 {
		markup := "<p>"
		for range 8 {
			piece := pieces[random.IntN(len(pieces))]
			if len(piece) == 1 {
				piece = html.EscapeString(piece)
			}
			markup += piece
		}
		document, _ := RenderHTML(t.Context(), markup, &url.URL{})
		var again strings.Builder
		err := goldmark.New(goldmark.WithExtensions(extension.Strikethrough)).Convert([]byte(document.Text), &again)
		if err != nil {
			t.Fatal(err)
		}
		if squeeze(again.String()) != squeeze(markup) {
			t.Errorf("%s became %q, which reads as %q", markup, document.Text, again.String())
		}
	}
}

func TestSmallPagesCannotBecomeHugeTexts(t *testing.T) {
	for name, markup := range map[string]string{
		"quotes": strings.Repeat("<blockquote>", 400) + strings.Repeat("<p>a", 2000),
		"spans":  "<table><tr><th>a" + strings.Repeat(`<tr><td colspan=99999 rowspan=99999>a`, 300),
		"repeats": "<table><tr><th>a<tr>" + strings.Repeat(`<td rowspan=9999>`+strings.Repeat("a", 100), 60) +
			strings.Repeat("<tr>", 5000),
		"link":   `<a href="/` + strings.Repeat("a", 5000) + `">` + strings.Repeat("a<br>", 1000),
		"header": "<table><tr><th>" + strings.Repeat("a ", 5000) + strings.Repeat(`<tr><td><pre>a</pre>`, 500),
	} {
		if text := readPage(t, documentation(markup)).Text; len(text) > 20*len(markup) {
			t.Errorf("%s: %d bytes became %d", name, len(markup), len(text))
		}
	}
}
