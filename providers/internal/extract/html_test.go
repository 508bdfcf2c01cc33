package extract

import (
	"fmt"
	"strings"
	"testing"

	"forage/providers/wire"
)

func sentence(n int) string {
	return fmt.Sprintf("Paragraph %d says that the tide, which turns twice a day, rose higher than the harbour wall, and that the boats were moved inland before dark.", n)
}

func paragraphs(from, to int) (markup string) {
	for n := from; n <= to; n++ {
		markup += "<p>" + sentence(n) + "</p>"
	}
	return markup
}

func repeated(count int, format string) string {
	var markup strings.Builder
	for n := range count {
		markup.WriteString(strings.ReplaceAll(strings.ReplaceAll(format, "{n}", fmt.Sprint(n)), "{text}", sentence(100+n)))
	}
	return markup.String()
}

// site puts content within a site's usual surroundings, all of which say CHROME.
func site(content string) string {
	return `<title>High water at the harbour wall | The Log</title><meta property="og:title" content="High water at the harbour wall">
		<header><a href="/">CHROME</a></header><nav><a href="/a">CHROME</a></nav><div class="cookie-notice">CHROME ` + sentence(0) + `</div>` +
		content + `<aside>CHROME</aside><footer>CHROME</footer>`
}

func newsPage(inserted string) string {
	return site(`<article><h1>High water at the harbour wall</h1><div>` + paragraphs(1, 4) + inserted + paragraphs(5, 8) + `</div></article>`)
}

func holds(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
	if strings.Contains(text, "CHROME") {
		t.Errorf("the surroundings are in:\n%s", text)
	}
}

func TestArticlesLoseTheirClutter(t *testing.T) {
	plain := readPage(t, newsPage(""))
	same(t, plain.Title, "High water at the harbour wall")
	same(t, plain.Text, strings.TrimSpace(strings.NewReplacer("<p>", "", "</p>", "\n\n").Replace(paragraphs(1, 8))))
	for name, markup := range map[string]string{
		"a credit":          newsPage(`<div class="photoCredit">An agency</div>`),
		"a share bar":       newsPage(`<ul class="share-bar"><li>Send this to a friend</ul>`),
		"a newsletter box":  newsPage(`<div class="signup"><p>` + sentence(9) + `</p></div>`),
		"a teaser":          newsPage(`<p>Related: <a href="/b">Another story about the sea and its ways</a></p>`),
		"a list of teasers": newsPage(`<p>Read more:</p><ul><li><a href="/b">One story</a><li><a href="/c">Another</a></ul>`),
		"a shouted link":    newsPage(`<p><a href="https://app.example/">CLICK HERE TO GET THE APP NOW</a></p>`),
		"a byline and date": site(`<article><div>A Writer</div><p>1 May 2020, 10:15</p>` + paragraphs(1, 8) + `</article>`),
		"a closing appeal":  site(`<article>` + paragraphs(1, 8) + `<p>For more like this, <a href="/s">subscribe</a> to our weekly letter.</p><h3>Replies</h3></article>`),
		"many comments":     site(`<article>` + paragraphs(1, 8) + `</article><div id="comments">` + repeated(30, `<div class="comment"><time>today</time><p>{text}</p></div>`) + `</div>`),
	} {
		t.Run(name, func(t *testing.T) { same(t, readPage(t, markup).Text, plain.Text) })
	}
}

func TestADeclaredArticleIsTrimmedAndSaysWhenCommentsWent(t *testing.T) {
	page := func(below string) Document {
		return readPage(t, `<meta property="og:type" content="article">`+site(`<main><div>`+paragraphs(1, 8)+`</div>`+below+`</main>`))
	}
	plain, discussed := page(`<div class="byline">A Writer</div>`), page(`<div id="comments"><div class="comment"><p>`+sentence(9)+`</div></div>`)
	same(t, plain.Text, readPage(t, newsPage("")).Text)
	same(t, discussed.Text, plain.Text)
	same(t, strings.Join(plain.Notes, ""), "")
	holds(t, strings.Join(discussed.Notes, ""), "comments")
}

func TestASectionNamedForItsHeadingKeepsItsFragment(t *testing.T) {
	document := readPage(t, newsPage(`<section id="comments"><h2>Comments</h2><p>They start with a hash.</p></section>`))
	line, _, _ := strings.Cut(document.Text[document.Anchors["comments"]:], "\n")
	same(t, line, "## Comments")
}

func TestAFramesetListsItsFrames(t *testing.T) {
	same(t, readPage(t, `<frameset><frame src="/a" title="Classes"><frame src="/b"></frameset>`).Text, "- [Classes](https://site.example/a)\n- [/b](https://site.example/b)")
}

func TestArticlesKeepTheirContent(t *testing.T) {
	for name, c := range map[string][2]string{
		"a caption, as the picture's words": {`<figure><img src="/w.jpg"><figcaption>The wall</figcaption></figure>`, "![The wall](https://site.example/w.jpg)"},
		"references to other sites":         {`<p><a href="https://other.example/">The survey</a></p>`, "[The survey](https://other.example/)"},
		"an embedded post":                  {`<div class="social-embed"><blockquote><p>So wet <a href="https://t.example/1">t.example/1</a></p></blockquote></div>`, "> So wet"},
		"a date in a sentence":              {`<p>` + sentence(9) + ` That was on <span class="date">1 May</span>.</p>`, "on 1 May."},
		"code with comments":                {`<div class="widget"><pre class="lang-c"><span class="comment">// why</span></pre></div>`, "```c\n// why\n```"},
		"a section named like clutter":      {`<section id="cookies"><h2>Cookies</h2><p>` + sentence(9) + `</p></section>`, "## Cookies"},
		"a table":                           {`<table><tr><th>Day<th>Height<tr><td class="date">Monday<td>4</table>`, "| Monday | 4 |"},
		"a heading like the title":          {`<h2>High water at the wall</h2>`, "## High water at the wall"},
		"a section named for its heading":   {`<section id="2-related-work"><h2>2. Related work</h2><p>Smith showed this.</p></section>`, "## 2. Related work\n\nSmith showed this."},
		"a heading named for itself":        {`<h2 id="pagination">Pagination</h2>`, "## Pagination"},
		"footnotes":                         {`<footer class="footnotes"><ol><li>At spring tides.</ol></footer>`, "1. At spring tides."},
		"a code block's title":              {`<div class="code-header">tide.yml</div><pre>a: 1</pre>`, "tide.yml\n\n```"},
		"an accordion":                      {`<div><h2 class="accordion-header"><button>Why?</button></h2><div hidden><p>` + sentence(9) + `</div></div>`, "## Why?\n\n" + sentence(9)},
		"a note":                            {`<aside class="note"><p>Mind the gap.</p></aside>`, "> Mind the gap."},
	} {
		t.Run(name, func(t *testing.T) { holds(t, readPage(t, newsPage(c[0])).Text, c[1], sentence(1), sentence(8)) })
	}
	t.Run("a wrapper named like clutter", func(t *testing.T) {
		holds(t, readPage(t, site(`<div class="has-sidebar share-enabled">`+paragraphs(1, 8)+`</div>`)).Text, sentence(1), sentence(8))
	})
	t.Run("a title that is part of the text", func(t *testing.T) {
		holds(t, readPage(t, site(`<article><h1>High water at the harbour wall</h1>`+paragraphs(1, 8)+`</article>`)).Text, "# High water at the harbour wall\n")
	})
	t.Run("short first and last lines", func(t *testing.T) {
		holds(t, readPage(t, site(`<article><p>Dear all</p>`+paragraphs(1, 8)+`<p>The end</p></article>`)).Text, "Dear all", "The end")
	})
}

func TestListsOfEntriesKeepThemAll(t *testing.T) {
	post := `<div class="post bg{n}"><a class="username" href="/u">user{n}</a><div class="comment">{text}</div></div>`
	short := `<div class="post"><a class="username" href="/u">last</a><div class="comment">Thanks!</div></div>`
	for name, c := range map[string]struct {
		path, markup string
		wants        []string
	}{
		"links":    {"/", `<h1>Index</h1><ul>` + repeated(40, `<li><a href="/{n}">Page {n}</a>`) + `</ul>`, []string{"# Index", "[Page 0]", "[Page 39]"}},
		"excerpts": {"/", repeated(9, `<article><h2><a href="/{n}">Post {n}</a></h2><p>{text}</p></article>`), []string{"[Post 0]", "[Post 8]", sentence(104)}},
		"a thread": {"/", repeated(9, post) + short, []string{"user0", sentence(108), "Thanks!"}},
		"a thread by its address": {"/threads/12", `<div>` + paragraphs(1, 9) + `</div><div>` + repeated(2, post) + short + `</div>`,
			[]string{sentence(1), "user1", "Thanks!"}},
		"answers": {"/", `<div class="question">` + paragraphs(1, 9) + `</div><div>` + repeated(2, `<div class="answer"><p>{text}</p><time>today</time></div>`) + `</div>`,
			[]string{sentence(1), sentence(100), sentence(101)}},
		"short replies to a long post": {"/", `<div class="post"><a class="username" href="/u">first</a>` + paragraphs(1, 9) + `</div>` + short + short,
			[]string{sentence(9), "Thanks!"}},
		"a single answer": {"/", `<div class="question">` + paragraphs(1, 9) + `</div><div id="answers"><div class="answer">Wait.</div></div>`, []string{sentence(9), "Wait."}},
		"a page that is no article": {"/", `<main><h1>Buoy</h1><div class="price">$49</div><div>` + paragraphs(1, 9) + `</div><div class="meta"><dl><dt>Weight<dd>2 kg</dl></div></main>`,
			[]string{"$49", sentence(9), "2 kg"}},
		"a declared product":           {"/", `<meta property="og:type" content="product"><div class="price">$49</div><div>` + paragraphs(1, 9) + `</div>`, []string{"$49", sentence(9)}},
		"a table apart from the prose": {"/", `<div>` + paragraphs(1, 9) + `</div><div><div><table><tr><th>Power<td>2 kW</table></div><p>In stock</div>`, []string{"2 kW", sentence(9)}},
		"a recipe": {"/", `<meta property="og:type" content="article"><script type="application/ld+json">{"recipeIngredient":[]}</script><div>` + paragraphs(1, 9) + `</div><div><ul><li>2 eggs</ul></div>`,
			[]string{sentence(9), "- 2 eggs"}},
		"a declared question":  {"/", `<div itemtype="https://schema.org/QAPage"><div>` + paragraphs(1, 9) + `</div>` + short + `</div>`, []string{sentence(9), "Thanks!"}},
		"a thread in noscript": {"/", `<script src="/app.js"></script><noscript>` + repeated(9, post) + `</noscript>`, []string{sentence(100), sentence(108)}},
		"reference from an unknown generator": {"/", `<main><div>` + paragraphs(1, 9) + `</div><div><div>` + repeated(5, `<h3>f{n}</h3><pre>f{n}()</pre>`) + `</div></div></main>`,
			[]string{sentence(1), "### f4", "f4()"}},
	} {
		t.Run(name, func(t *testing.T) { holds(t, read(t, c.path, "text/html", site(c.markup)).Text, c.wants...) })
	}
}

func TestBarriersAreNotTakenForThePage(t *testing.T) {
	for name, c := range map[string]struct {
		markup string
		kind   wire.Kind
		says   string
	}{
		"an empty mount":         {`<title>App</title><div id="root"></div><footer>Terms and privacy</footer><script src="/a.js"></script>`, wire.Schema, "JavaScript"},
		"a notice":               {`<noscript>You need to enable JavaScript to run this app.</noscript><script>go()</script>`, wire.Schema, "JavaScript"},
		"a spinner":              {`<div>Loading…</div><script src="/a.js"></script>`, wire.Schema, "JavaScript"},
		"a challenge's title":    {`<title>Just a moment...</title><p>site.example</p>`, wire.Auth, "bot check"},
		"a challenge's words":    {`<h1>Please verify you are a human</h1>`, wire.Auth, "bot check"},
		"a challenge's script":   {`<p>Hold on</p><script src="https://ct.captcha-delivery.example/c.js"></script>`, wire.Auth, "bot check"},
		"a login form":           {`<title>Sign in</title><form><label>Name<input><label>Password<input type="password"></form>`, wire.Auth, "login"},
		"a login notice":         {`<h1>Members</h1><p>Log in to continue.</p>`, wire.Auth, "login"},
		"nesting past all sense": {strings.Repeat("<div>", 600), wire.Schema, "nested"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := tryRead("/", "text/html", c.markup)
			fails(t, err, c.kind, c.says)
		})
	}
	for name, markup := range map[string]string{
		"an article about them":    newsPage(`<p>It said "verify you are human", then "enable JavaScript".</p><script></script>`),
		"a short page with script": `<p>Paragraph 1.</p><script src="/count.js"></script>`,
		"a login box in a corner":  `<form><input type="password"></form>` + paragraphs(1, 2),
		"a title like a challenge": `<title>Access denied</title>` + paragraphs(1, 6),
	} {
		t.Run(name, func(t *testing.T) { holds(t, readPage(t, markup).Text, "Paragraph 1") })
	}
}

// BenchmarkPageSize shows how time and memory grow: MB/s should hold steady, and B/op grow tenfold.
func BenchmarkPageSize(b *testing.B) {
	section := `<section id="s{n}"><h2>Part {n}<a class="headerlink" href="#s{n}">¶</a></h2><p>{text} See <a href="#s0"><code>part_0</code></a>.</p>` +
		`<pre class="language-go">if tide {` + "\n\t" + `<span>turn({n})</span>` + "\n" + `}</pre><table><tr><th>Day<th>Height<tr><td>{n}<td>4</table></section>`
	for _, kind := range []struct {
		name, unit string
		page       func(string) string
	}{
		{"documentation", section, documentation},
		{"article", `<h2>Part {n}</h2><p>{text} <em>So</em> <a href="/{n}">they say</a>.</p><p>{text}</p>`, newsPage},
		{"thread", `<div class="post"><a class="author" href="/u">user{n}</a><p>{text}</p></div>`, site},
	} {
		for _, size := range []int{700_000, 7_000_000} {
			b.Run(fmt.Sprintf("%s/%.1fMB", kind.name, float64(size)/1e6), func(b *testing.B) {
				markup := kind.page(repeated(size/len(repeated(1, kind.unit)), kind.unit))
				b.SetBytes(int64(len(markup)))
				b.ReportAllocs()
				for b.Loop() {
					readPage(b, markup)
				}
			})
		}
	}
}
