package extract

import "testing"

var generatedPages = map[string]struct{ markup, want string }{
	"Sphinx": {`<div class="related">index</div><div class="body" role="main"><section id="tide"><h1>Tide<a ` +
		`class="headerlink" href="#tide">¶</a></h1>
		<dl class="py function"><dt class="sig" id="tide.at"><span class="sig-name">at</span>(<em>when</em>, ` +
		`<em>*args</em>)<a href="s.html"><span class="viewcode-link">[source]</span></a><a class="headerlink" ` +
		`href="#tide.at">¶</a></dt>
		<dd><p>The height.</p><div class="admonition warning"><p class="admonition-title">Warning</p><p>In metres.</p></div>
		<div class="highlight-python3 notranslate"><div class="highlight"><pre><span class="linenos">1</span>if x:
<span class="linenos">2</span>    at(x)</pre></div></div></dd></dl></section></div><div ` +
		`class="sphinxsidebar">Next topic</div>`,
		"# Tide\n\n**´at(when, *args)´**\n\nThe height.\n\n> **Warning**\n>\n> In metres.\n\n´´´python\n" +
			"if x:\n    at(x)\n´´´"},
	"MkDocs": {`<nav class="md-nav">Home</nav><article class="md-content__inner"><a class="md-content__button" ` +
		`href="/edit">Edit</a>
		<h2 id="use">Use<a class="headerlink" href="#use">&para;</a></h2><details class="tip"><summary>Tip</summary><p>Be ` +
		`quick.</p></details>
		<div class="tabbed-set"><div class="tabbed-labels"><label>pip</label></div><div class="tabbed-content"><div ` +
		`class="tabbed-block">
		<div class="language-sh highlight"><table class="highlighttable"><tr><td class="linenos"><pre>1</pre><td ` +
		`class="code"><div><pre><code>pip install tide</code></pre></div></table></div></div></div></div></article>`,
		"## Use\n\n> **Tip**\n>\n> Be quick.\n\n*pip*\n\n´´´sh\npip install tide\n´´´"},
	"Docusaurus": {`<div id="__docusaurus"><nav>Docs</nav><article><div class="theme-doc-markdown"><header>` +
		`<h1>Start</h1></header>
		<h2 id="a">Add<a href="#a" class="hash-link">&#8203;</a></h2><div class="theme-admonition alert"><div ` +
		`class="admonitionHeading_x"><svg></svg>info</div><div><p>Free.</p></div></div>
		<div><ul role="tablist"><li role="tab">JS<li role="tab">TS</ul><div><div role="tabpanel"><pre class="prism-code ` +
		`language-js"><code><span class="token-line">f(<br></span><span class="token-line">  ` +
		`1)<br></span></code></pre><button>Copy</button></div>
		<div role="tabpanel" hidden><p>The same.</p></div></div></div></div><footer>Edit this page</footer></article></div>`,
		"# Start\n\n## Add\n\n> **info**\n>\n> Free.\n\n*JS*\n\n´´´js\nf(\n  1)\n´´´\n\n*TS*\n\nThe same."},
	"mdBook": {`<nav><div class="sidebar-scrollbox">1. ` +
		`Intro</div></nav><h1 class="menu-title">Book</h1><main><h1 id="a"><a class="header" href="#a">Loops</a></h1>
		<pre class="playground"><code class="language-rust,ignore"><span class="boring">fn main() {
</span>loop {}</code></pre></main>`, "# Loops\n\n´´´rust\nloop {}\n´´´"},
	"rustdoc": {`<body class="rustdoc"><nav class="sidebar">Methods</nav><section id="main-content"><h1>Struct ` +
		`Tide<button>Copy item path</button></h1>
		<pre class="rust item-decl"><code>pub struct Tide&lt;T&gt;<div class="where">where T: Copy</div>{ }</code></pre>
		<details><summary><section id="method.at"><span class="rightside"><span class="since">1.2.0</span> ·
		<a class="src" href="s.html">Source</a></span><a class="anchor" ` +
		`href="#method.at">§</a>
		<h4 class="code-header">pub fn <a href="#method.at">at</a>() -&gt; ` +
		`<a href="f.html">f32</a></h4></section></summary><div class="docblock"><p>The height.</p></div></details></section>`,
		"# Struct Tide\n\n´´´rust\npub struct Tide<T>\nwhere T: Copy\n{ }\n´´´\n\n#### ´pub fn at() -> f32´\n\n" +
			"Since 1.2.0\n\nThe height."},
	"pkg.go.dev": {`<header>Why Go</header><div class="UnitDetails"><div class="Documentation-content"><h4 id="At">` +
		`<span>func <a class="Documentation-source" href="/s">At</a> <a class="Documentation-idLink" href="#At">¶</a></span>
		<span class="Documentation-sinceVersion">added in v1</span></h4><div class="Documentation-declaration"><pre>func ` +
		`At(t <a href="/time">Time</a>)</pre></div><p>At tells.</p>
		<details><summary>Example <a href="#example-At">¶</a></summary><div><textarea class="Documentation-exampleCode ` +
		`code">At(now)</textarea></div><div class="Documentation-exampleButtonsContainer">Share</div></details></div></div>`,
		"#### func [At](https://site.example/s)\n\nadded in v1\n\n´´´go\nfunc At(t Time)\n´´´\n\nAt tells.\n\nExample\n\n" +
			"´´´go\nAt(now)\n´´´"},
	"DocBook": {`<div class="navheader"><table><tr><th>Prev</table></div><div class="sect1"><h2 class="title">1. ` +
		`Tides</h2><dl class="toc"><dt>Ebb</dt><dd><dl><dt>Low</dt></dl></dd></dl>
		<div class="note"><h3 class="title">Note</h3><p>Twice a day.</p></div><dl><dt><code>ebb</code> ` +
		`(<em><code>n</code></em>)</dt><dd><pre class="programlisting">
SELECT 1;
</pre></dd></dl></div><div class="navfooter">Next</div>`,
		"## 1. Tides\n\n- Ebb\n  - Low\n\n> **Note**\n>\n> Twice a day.\n\n**´ebb´ (´n´)**\n\n´´´\nSELECT 1;\n´´´"},
	"Doxygen": {`<div id="top">Main Page</div><div class="header"><div class="summary">Functions</div><div ` +
		`class="headertitle"><div class="title">Tides</div></div></div><div class="contents">
		<table class="memberdecls"><tr class="memitem:a"><td class="memItemLeft">int&#160;</td><td class="memItemRight">` +
		`<a href="#a">at</a> (int t)</td></tr><tr class="memdesc:a"><td>&#160;</td><td>The height.</td></tr></table>
		<a id="a"></a><h2 class="memtitle"><span class="permalink"><a href="#a">◆</a></span>at()</h2><div class="memitem">` +
		`<div class="memproto"><table class="memname"><tr><td>int at </td><td>(</td><td>int&#160;</td><td>t</td><td>)</td>` +
		`</tr></table></div>
		<div class="memdoc"><div class="fragment"><div class="line"><span class="lineno">  1</span>if (t)</div>
		<div class="line"><span class="lineno">  2</span>  at(t);</div><div class="ttc">A ` +
		`tooltip</div></div></div></div></div><address class="footer">Generated</address>`,
		"# Tides\n\n[´int at (int t)´](#a)\n\nThe height.\n\n### at()\n\n**´int at(int t)´**\n\n´´´\nif (t)\n  at(t);\n´´´"},
	"Node": {`<div id="column2">Buffer</div><div id="apicontent"><h3><code>tide.at()</code><span><a class="mark" ` +
		`href="#at" id="at">#</a></span></h3>
		<details class="changelog"><summary>History</summary><table><tr><th>Version<tr><td>v1</table></details><div ` +
		`class="api_stability">Stability: 2</div>
		<pre><input type="checkbox"><code class="language-js mjs">import a;</code><code class="language-js ` +
		`cjs">require(a);</code><button>copy</button></pre></div>`,
		"### ´tide.at()´\n\nHistory\n\n| Version |\n|---|\n| v1 |\n\n> Stability: 2\n\n´´´js\nimport a;\nrequire(a);\n´´´"},
	"MediaWiki": {`<div id="mw-panel">Tools</div><div id="mw-content-text"><h2>Tide<span ` +
		`class="mw-editsection">[edit]</span></h2><p>It turns.</p><div class="navbox">Seas</div></div>`,
		"## Tide\n\nIt turns."},
}

func TestGeneratedDocumentationIsKeptWhole(t *testing.T) {
	for name, page := range generatedPages {
		t.Run(name, func(t *testing.T) { same(t, readPage(t, page.markup).Text, page.want) })
	}
}
