package extract

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"forage/providers/internal/extract/blocks"
	"forage/providers/internal/extract/normalise"
	"forage/providers/internal/extract/selection"
	"forage/providers/wire"
)

func sentence(n int) string {
	return fmt.Sprintf("Paragraph %d says that the tide, which turns twice a day, rose higher than the harbour wall, "+
		"and that the boats were moved inland before dark.", n)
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
	return `<title>High water at the harbour wall | The Log</title><meta property="og:title" content="High water ` +
		`at the harbour wall">
		<header><a href="/">CHROME</a></header><nav><a href="/a">CHROME</a></nav><div class="cookie-notice">CHROME ` +
		sentence(0) + `</div>` +
		content + `<aside>CHROME</aside><footer>CHROME</footer>`
}

func newsPage(inserted string) string {
	return site(`<article><h1>High water at the harbour wall</h1><div>` + paragraphs(1, 4) + inserted + paragraphs(5, 8) +
		`</div></article>`)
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
	same(t, readPage(t, newsPage("")).Title, "High water at the harbour wall")
	for name, clutter := range map[string]string{
		"a credit":    `<div class="photoCredit">CHROME</div>`,
		"a share bar": `<ul class="share-bar"><li><a href="https://social.example/">Share on CHROME</a></ul>`,
		"a newsletter box": `<div class="newsletter-signup"><p>Sign up for our CHROME ` +
			`newsletter.</p><form><input></form></div>`,
		"a list of teasers": `<div class="related"><h3>Read more</h3><ul><li><a href="/b">One CHROME story</a><li><a ` +
			`href="/c">Another</a></ul></div>`,
		"hidden text": `<p style="display:none">CHROME ` + sentence(9) + `</p>`,
	} {
		t.Run(name, func(t *testing.T) { holds(t, readPage(t, newsPage(clutter)).Text, sentence(1), sentence(8)) })
	}
}

func TestWhatAControlShowsStaysInItsSentence(t *testing.T) {
	text := readPage(t, newsPage(
		`<p>Set the gauge to <input value="4.2"> metres at <select><option>low<option selected>high</select> water.</p>
		<p>Then run this: <input readonly value="gauge --start"></p><textarea readonly>gauge --stop</textarea>
		<p>Reply: <input value="CHROME"><textarea>CHROME</textarea><input type="hidden" readonly value="CHROME"></p>`)).Text
	holds(t, text, "Set the gauge to `4.2` metres at high water.", "Then run this: `gauge --start`",
		"```\ngauge --stop\n```")
}

func TestEditorsAndComponentsReadAsTheyLook(t *testing.T) {
	text := readPage(t,
		newsPage(`<div><div class="cm-gutters"><div>1</div><div>2</div></div><div><div class="cm-line">ebb()</div><div `+
			`class="cm-line">flood()</div></div></div>
		<div><div><textarea readonly>slack()</textarea></div><div class="code"><div `+
			`class="crayon-line">slack()</div></div></div>
		<p>The states are <x-tag>ebb</x-tag><x-tag>flood</x-tag> and slack.</p>`)).Text
	holds(t, text, sentence(4)+"\n\n```\nebb()\nflood()\n```\n\n```\nslack()\n```\n\nThe states are ebb flood and slack.")
}

func TestAnAuthorWithAShortNameSignsTheirPost(t *testing.T) {
	var posts string
	for n, name := range []string{"ann", "bob", "cy"} {
		posts += `<div class="post"><div class="author"><a href="/u/` + name + `">` + name + `</a></div><div class="body">` +
			paragraphs(n, n) + `</div></div>`
	}
	inOrder(t, readPage(t, site("<h1>High water</h1>"+posts)).Text, "[ann]", sentence(0), "[bob]", sentence(1),
		"[cy]", sentence(2))
}

func TestWhatIsLeftOutIsSaidAndFullHasIt(t *testing.T) {
	markup := `<meta property="og:type" content="article">` +
		site(`<main><article><h1>High water</h1>`+paragraphs(1, 8)+`</article><div id="comments"><h3>2 comments</h3>`+
			repeated(2, `<div class="comment"><a class="author" href="/u">user{n}</a><p>Great post, `+
				`thanks for sharing this! I will be sure to tell all my friends about it, number {n}.</div>`)+`</div></main>`)
	selected := readPage(t, markup)
	if strings.Contains(selected.Text, "Great post") {
		t.Errorf("the comments are in:\n%s", selected.Text)
	}
	holds(t, strings.Join(selected.Notes, ""), "comments", FullHint)
	same(t, strings.Join(readPage(t, newsPage("")).Notes, ""), "")

	full, err := Read(t.Context(), Source{
		URL: &url.URL{Scheme: "https", Host: "site.example"}, ContentType: "text/html", Body: []byte(markup), Full: true,
	})
	if err != nil || len(full.Notes) > 0 || strings.Count(full.Text, "CHROME") != 5 ||
		strings.Count(full.Text, "Great post") != 2 || !strings.Contains(full.Text, sentence(8)) {
		t.Errorf("%v, %v:\n%s", err, full.Notes, full.Text)
	}
}

func TestTextThatOnlyAScriptWouldShow(t *testing.T) {
	quote := func(value any) string {
		text, _ := json.Marshal(value)
		return string(text)
	}
	var lines, elements, spans []any
	for n := 1; n <= 8; n++ {
		lines = append(lines, sentence(n))
		elements = append(elements, []any{"$", "p", nil, map[string]any{"children": sentence(n)}})
		spans = append(spans, map[string]any{"type": "paragraph", "children": []any{
			map[string]any{"type": "text", "text": sentence(n)[:9]}, map[string]any{"type": "text", "text": sentence(n)[9:]},
		}})
	}
	shell := `<main><h1>High water</h1>` + paragraphs(1, 1) + `</main>`
	for name, markup := range map[string]string{
		"hidden until shown": `<h1>High water</h1><div style="visibility: hidden">` + paragraphs(1, 8) + `</div>`,
		"noscript":           shell + `<noscript>` + paragraphs(2, 8) + `</noscript>`,
		"a template":         shell + `<script type="text/template">` + paragraphs(1, 8) + `</script>`,
		"JSON-LD": shell + `<script type="application/ld+json">{"@graph":[{"@type":"Article","articleBody":` +
			quote(fmt.Sprintf(strings.Repeat("%s\n", 8), lines...)) + `}]}</script>`,
		"server components": shell + `<script>self.__next_f.push([1,` +
			quote(`1:["$","div",null,{"children":"$L2"}]`+"\n2:"+quote(elements)+"\n") + `])</script>`,
		"an app's state": shell + `<script id="__NEXT_DATA__" type="application/json">{"messages":{"text":"CHROME ` +
			sentence(0) + `"},"post":{"bodyHtml":` + quote(paragraphs(1, 8)) + `}}</script>`,
		"rich text": shell + `<script>window.__STATE__ = {"post":` + quote(spans) + `};</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			text := readPage(t, site(markup)).Text
			holds(t, text, sentence(2), sentence(8))
			if strings.Count(text, sentence(1)) != 1 {
				t.Errorf("the first paragraph is not there once:\n%s", text)
			}
		})
	}
	t.Run("not when the page has it", func(t *testing.T) {
		data := `<script type="application/ld+json">{"articleBody":` +
			quote(fmt.Sprintf(strings.Repeat("%s ", 8), lines...)) + `}</script>`
		same(t, readPage(t, newsPage("")+data).Text, readPage(t, newsPage("")).Text)
	})
}

func TestEveryStageEndsWithItsContext(t *testing.T) {
	page, _ := normalise.Parse(t.Context(), newsPage(""), &url.URL{}, normalise.Options{})
	split, _ := blocks.Split(t.Context(), page)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, parsing := normalise.Parse(ctx, newsPage(""), &url.URL{}, normalise.Options{})
	_, splitting := blocks.Split(ctx, page)
	_, choosing := selection.Choose(ctx, split, selection.Trained(), nil)
	written, writing := write(ctx, page, page.Body)
	for stage, err := range []error{parsing, splitting, choosing, writing} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("stage %d: got %v", stage+1, err)
		}
	}
	same(t, written.Text, "")
}

func TestTheModelFitsTheFeatures(t *testing.T) {
	page, _ := normalise.Parse(t.Context(), newsPage(""), &url.URL{}, normalise.Options{})
	split, _ := blocks.Split(t.Context(), page)
	features, model := split.Describe(), selection.Trained()
	features.Consider(model.Linears.Opinions(split))
	if count := len(features.Row(0, nil)); count != model.Features {
		t.Errorf("a block has %d features, but the model was trained on %d: see docs/evaluation.md", count, model.Features)
	}
}

func TestASectionNamedForItsHeadingKeepsItsFragment(t *testing.T) {
	document := readPage(t, newsPage(`<section id="comments"><h2>Comments</h2><p>They start with a hash.</p></section>`))
	line, _, _ := strings.Cut(document.Text[document.Anchors["comments"]:], "\n")
	same(t, line, "## Comments")
}

func TestAFramesetLinksToItsFrames(t *testing.T) {
	same(t, readPage(t, `<frameset><frame src="/a" title="Classes"><frame src="/b"></frameset>`).Text,
		"[Classes](https://site.example/a)\n\n[Embedded page](https://site.example/b)")
}

func TestArticlesKeepTheirContent(t *testing.T) {
	for name, c := range map[string][2]string{
		"a caption": {
			`<figure><img src="/w.jpg"><figcaption>The wall</figcaption></figure>`, "The wall",
		},
		"references to other sites": {
			`<p><a href="https://other.example/">The survey</a></p>`, "[The survey](https://other.example/)",
		},
		"an embedded post": {
			`<div class="social-embed"><blockquote><p>So wet <a href="https://t.example/1">t.example/1</a></p></blockquote>` +
				`</div>`, "> So wet",
		},
		"a date in a sentence": {
			`<p>` + sentence(9) + ` That was on <span class="date">1 May</span>.</p>`, "on 1 May.",
		},
		"code with comments": {
			`<div class="widget"><pre class="lang-c"><span class="comment">// why</span></pre></div>`, "```c\n// why\n```",
		},
		"a section named like clutter": {
			`<section id="cookies"><h2>Cookies</h2><p>` + sentence(9) + `</p></section>`, "## Cookies",
		},
		"a table": {
			`<table><tr><th>Day<th>Height<tr><td class="date">Monday<td>4</table>`, "| Monday | 4 |",
		},
		"a heading like the title": {`<h2>High water at the wall</h2>`, "## High water at the wall"},
		"a section named for its heading": {
			`<section id="2-related-work"><h2>2. Related work</h2><p>Smith showed this.</p></section>`,
			"## 2. Related work\n\nSmith showed this.",
		},
		"a heading named for itself": {`<h2 id="pagination">Pagination</h2>`, "## Pagination"},
		"footnotes": {
			`<footer class="footnotes"><ol><li>At spring tides.</ol></footer>`, "1. At spring tides.",
		},
		"a code block's title": {`<div class="code-header">tide.yml</div><pre>a: 1</pre>`, "tide.yml\n\n```"},
		"an accordion": {
			`<div><h2 class="accordion-header"><button>Why?</button></h2><div hidden><p>` + sentence(9) + `</div></div>`,
			"## Why?\n\n" + sentence(9),
		},
		"links that a sentence leads into": {
			`<p>These are the tools that we used:</p><ul><li><a href="/a">A gauge</a><li><a href="/b">A chart</a></ul>`,
			"- [A chart]",
		},
		"a note": {`<aside class="note"><p>Mind the gap.</p></aside>`, "> Mind the gap."},
	} {
		t.Run(name, func(t *testing.T) { holds(t, readPage(t, newsPage(c[0])).Text, c[1], sentence(1), sentence(8)) })
	}
	t.Run("a wrapper named like clutter", func(t *testing.T) {
		holds(t, readPage(t, site(`<div class="has-sidebar share-enabled">`+paragraphs(1, 8)+`</div>`)).Text,
			sentence(1), sentence(8))
	})
	t.Run("a title that is part of the text", func(t *testing.T) {
		holds(t, readPage(t, site(`<article><h1>High water at the harbour wall</h1>`+paragraphs(1, 8)+`</article>`)).Text,
			"# High water at the harbour wall\n")
	})
	t.Run("lines like an advertisement, an appeal and a date", func(t *testing.T) {
		ending := `<p>After that, ` +
			`each client must <a href="/s">subscribe</a> to the topic again.</p><p>Minimum supported version: ` +
			`SQL Server 2019</p>`
		link := `<p><a href="https://rfc.example/9110">RFC 9110: HTTP SEMANTICS</a></p>`
		holds(t, readPage(t, site(`<article>`+paragraphs(1, 4)+link+paragraphs(5, 8)+ending+`</article>`)).Text,
			"HTTP SEMANTICS", "topic again", "Server 2019")
	})
	t.Run("among a large site's menus", func(t *testing.T) {
		menu := `<nav><ul>` + repeated(90, `<li><a href="/{n}">CHROME {n}</a>`) + `</ul></nav>`
		parts := `<figure><img src="/a" alt="A chart"><figcaption>Figure 2: ` +
			`the range</figcaption></figure><dl class="meta"><dt>Datum<dd>Newlyn</dl>`
		holds(t, readPage(t, menu+newsPage(parts)).Text, "Figure 2", "Newlyn")
	})
	t.Run("short first and last lines", func(t *testing.T) {
		holds(t, readPage(t, site(`<article><p>Dear all</p>`+paragraphs(1, 8)+`<p>The end</p></article>`)).Text,
			"Dear all", "The end")
	})
}

func TestListsOfEntriesKeepThemAll(t *testing.T) {
	post := `<div class="post bg{n}"><a class="username" href="/u">user{n}</a><div class="comment">{text}</div></div>`
	short := `<div class="post"><a class="username" href="/u">last</a><div class="comment">Thanks!</div></div>`
	for name, c := range map[string]struct {
		path, markup string
		wants        []string
	}{
		"links": {
			"/", `<h1>Index</h1><ul>` + repeated(40, `<li><a href="/{n}">Page {n}</a>`) + `</ul>`,
			[]string{"# Index", "[Page 0]", "[Page 39]"},
		},
		"a site map": {
			"/", `<main><h1>Map</h1><nav><ul>` + repeated(40, `<li><a href="/{n}">Page {n}</a>`) + `</ul></nav></main>`,
			[]string{"[Page 0]", "[Page 39]"},
		},
		"excerpts": {
			"/", repeated(9, `<article><h2><a href="/{n}">Post {n}</a></h2><p>{text}</p></article>`),
			[]string{"[Post 0]", "[Post 8]", sentence(104)},
		},
		"a thread": {"/", repeated(9, post) + short, []string{"user0", sentence(108), "Thanks!"}},
		"a thread by its address": {"/threads/12",
			`<div>` + paragraphs(1, 9) + `</div><div>` + repeated(2, post) + short + `</div>`,
			[]string{sentence(1), "user1", "Thanks!"}},
		"answers": {"/", `<div class="question">` + paragraphs(1, 9) + `</div><div>` +
			repeated(2, `<div class="answer"><p>{text}</p><time>today</time></div>`) + `</div>`,
			[]string{sentence(1), sentence(100), sentence(101)}},
		"short replies to a long post": {"/",
			`<div class="post"><a class="username" href="/u">first</a>` + paragraphs(1, 9) + `</div>` + short + short,
			[]string{sentence(9), "Thanks!"}},
		"answers, signed below": {"/", `<div class="question">` + paragraphs(1, 9) + `</div>` + repeated(2,
			`<div class="answer"><p>Wait {n}.</p><div class="user-info"><a href="/users/{n}">user{n}</a></div></div>`),
			[]string{sentence(9), "Wait 0.", "user0", "Wait 1.", "user1"}},
		"a single answer": {
			"/", `<div class="question">` + paragraphs(1, 9) + `</div><div id="answers"><div class="answer">Wait.</div></div>`,
			[]string{sentence(9), "Wait."},
		},
		"a page that is no article": {"/", `<main><h1>Buoy</h1><div class="price">$49</div><div>` + paragraphs(1, 9) +
			`</div><div class="meta"><dl><dt>Weight<dd>2 kg</dl></div></main>`,
			[]string{"$49", sentence(9), "2 kg"}},
		"a declared product": {
			"/", `<meta property="og:type" content="product"><div class="price">$49</div><div>` + paragraphs(1, 9) + `</div>`,
			[]string{"$49", sentence(9)},
		},
		"a table apart from the prose": {
			"/", `<div>` + paragraphs(1, 9) + `</div><div><div><table><tr><th>Power<td>2 kW</table></div><p>In stock</div>`,
			[]string{"2 kW", sentence(9)},
		},
		"a recipe": {"/",
			`<meta property="og:type" content="article"><script ` +
				`type="application/ld+json">{"recipeIngredient":[]}</script><div>` + paragraphs(1, 9) +
				`</div><div><ul><li>2 eggs</ul></div>`,
			[]string{sentence(9), "- 2 eggs"}},
		"a declared question": {
			"/", `<div itemtype="https://schema.org/QAPage"><div>` + paragraphs(1, 9) + `</div>` + short + `</div>`,
			[]string{sentence(9), "Thanks!"},
		},
		"a thread in noscript": {
			"/", `<script src="/app.js"></script><noscript>` + repeated(9, post) + `</noscript>`,
			[]string{sentence(100), sentence(108)},
		},
		"reference from an unknown generator": {"/", `<main><div>` + paragraphs(1, 9) + `</div><div><div>` +
			repeated(5, `<h3>f{n}</h3><pre>f{n}()</pre>`) + `</div></div></main>`,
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
		"an empty mount": {
			`<title>App</title><div id="root"></div><footer>Terms and privacy</footer><script src="/a.js"></script>`,
			wire.Unknown, "JavaScript",
		},
		"a notice": {
			`<noscript>You need to enable JavaScript to run this app.</noscript><script>go()</script>`,
			wire.Unknown, "JavaScript",
		},
		"a spinner":           {`<div>Loading…</div><script src="/a.js"></script>`, wire.Unknown, "JavaScript"},
		"a challenge's title": {`<title>Just a moment...</title><p>site.example</p>`, wire.Auth, "bot check"},
		"a challenge's words": {`<h1>Please verify you are a human</h1>`, wire.Auth, "bot check"},
		"a challenge's script": {
			`<p>Hold on</p><script src="https://ct.captcha-delivery.example/c.js"></script>`, wire.Auth, "bot check",
		},
		"Anubis": {
			`<title>Un instant</title><script id="anubis_challenge" type="application/json">{}</script>` + paragraphs(1, 8),
			wire.Auth, "bot check",
		},
		"a spinner among menus": {
			site(`<main><h1>Tides</h1><p>Loading…</p></main><script src="/a.js"></script>`), wire.Unknown, "JavaScript",
		},
		"only a title": {site(`<main><h1>Tides</h1></main>`), wire.Unknown, "no content"},
		"a cookie wall": {
			`<h1>Before you go on</h1><p>We and our partners use cookies to store and access personal data, ` +
				`such as your browsing, in order to show you personalised advertising.</p><p>You can withdraw your consent at ` +
				`any time.</p><button>Accept all</button>`, wire.Auth, "cookies",
		},
		"a login form": {
			`<title>Sign in</title><form><label>Name<input><label>Password<input type="password"></form>`, wire.Auth, "login",
		},
		"a login notice":         {`<h1>Members</h1><p>Log in to continue.</p>`, wire.Auth, "login"},
		"nesting past all sense": {strings.Repeat("<div>", 600), wire.Refused, "nested"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := tryRead("/", "text/html", c.markup)
			fails(t, err, c.kind, c.says)
		})
	}
	for name, markup := range map[string]string{
		"an article about them": newsPage(
			`<p>It said "verify you are human", then "enable JavaScript".</p><script></script>`),
		"a short page with script": `<p>Paragraph 1.</p><script src="/count.js"></script>`,
		"a short page on cookies":  `<h1>Sessions</h1><p>We use cookies for sessions.</p>` + paragraphs(1, 1),
		"a login box in a corner":  `<form><input type="password"></form>` + paragraphs(1, 2),
		"a title like a challenge": `<title>Access denied</title>` + paragraphs(1, 6),
	} {
		t.Run(name, func(t *testing.T) { holds(t, readPage(t, markup).Text, "Paragraph 1") })
	}
}

// BenchmarkPageSize shows how time and memory grow: MB/s should hold steady, and B/op grow tenfold.
func BenchmarkPageSize(b *testing.B) {
	section := `<section id="s{n}"><h2>Part {n}<a class="headerlink" href="#s{n}">¶</a></h2><p>{text} See <a ` +
		`href="#s0"><code>part_0</code></a>.</p>` +
		`<pre class="language-go">if tide {` + "\n\t" + `<span>turn({n})</span>` + "\n" +
		`}</pre><table><tr><th>Day<th>Height<tr><td>{n}<td>4</table></section>`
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
