package extract

import (
	"strings"
	"testing"
)

// menus make a page too large to be kept for being plain.
var menus = `<nav><ul>` + repeated(90, `<li><a href="/{n}">CHROME {n}</a>`) + `</ul></nav>`

func TestAProductKeepsItsNameAndPrice(t *testing.T) {
	const declared = `<meta property="og:type" content="product">`
	others := `<div class="related">` +
		repeated(6, `<div class="card"><a href="/p{n}">CHROME {n}</a><div class="price">$1{n}</div></div>`) + `</div>`
	for name, c := range map[string]struct{ head, offer, want string }{
		"in a sidebar":   {declared, `<div class="price">$239.99</div>`, "$239.99"},
		"with no class":  {declared, `<p>Free shipping on all orders over $49</p><div>79,00 €</div>`, "79,00 €"},
		"in words":       {declared, `<div class="price">1 299 kr</div>`, "1 299 kr"},
		"in a sale":      {declared, `<div><s>$90</s></div><div>$75</div>`, "~~$90~~\n\n$75"},
		"not called one": {"", `<div>£675</div>`, "£675"},
	} {
		t.Run(name, func(t *testing.T) {
			markup := c.head + menus + `<div class="cart-drawer"><p>CHROME</p><p>$0.00</p></div><main>` +
				`<div class="sidebar"><h1>Harbour buoy</h1>` + c.offer + `</div><div>` + paragraphs(1, 8) + `</div>` +
				others + `</main>`
			holds(t, readPage(t, markup).Text, "# Harbour buoy", c.want, sentence(8))
		})
	}
}

func TestALabelKeepsItsValue(t *testing.T) {
	sheet := `<div><div class="release_date"><div class="name">Released:</div><div class="date">8 Nov, 2021</div></div>
		<div class="row"><div class="name">Maker:</div><div><a href="/makers/1">Quay Games</a></div></div></div>`
	text := readPage(t, menus+site(`<main><h1>Harbour pilot</h1>`+sheet+`<div>`+paragraphs(1, 8)+`</div></main>`)).Text
	holds(t, text, "Released:\n\n8 Nov, 2021", "Maker:\n\n[Quay Games]")
}

func TestAVersionStaysWithItsEntry(t *testing.T) {
	entry := `<section><h2>tide{n}</h2><div class="meta">Since v1.{n}</div><p>{text}</p></section>`
	holds(t, readPage(t, menus+site(`<main>`+repeated(5, entry)+`</main>`)).Text, "Since v1.0", "Since v1.4")
}

func TestAShortReplyToAQuotationStays(t *testing.T) {
	post := func(author, quoted, reply string) string {
		return `<article class="post"><h3 class="author"><a href="/u/` + author + `">` + author + `</a></h3>` +
			`<div class="text"><blockquote class="quote"><div class="quoted">` + quoted + `</div></blockquote><p>` + reply +
			`</p></div></article>`
	}
	posts := post("ann", paragraphs(1, 2), "Is it so high?") + post("bob", paragraphs(3, 3), "No.") +
		post("cyril", paragraphs(1, 2), "+1")
	text := read(t, "/topic/12", "text/html", menus+site(`<h1>High water</h1>`+posts)).Text
	inOrder(t, text, "# High water", "[ann]", "Is it so high?", "[bob]", "No.", "[cyril]", sentence(1), "+1")
}

func TestCopiesForOtherScreensAreDropped(t *testing.T) {
	for name, c := range map[string]struct {
		markup string
		times  int
	}{
		"a second layout":  {repeated(2, `<div>`+paragraphs(9, 11)+`</div>`), 1},
		"a refrain":        {repeated(3, paragraphs(9, 11)), 3},
		"two like entries": {repeated(2, `<div>`+paragraphs(9, 10)+`</div>`), 2},
		"a flat copy":      {paragraphs(9, 18) + "<p>" + strings.ReplaceAll(paragraphs(9, 18), "</p><p>", " "), 1},
		"a quotation":      {paragraphs(9, 9) + `<blockquote>` + paragraphs(9, 9) + `</blockquote>`, 2},
		"a note twice":     {repeated(2, `<h2>Part {n}</h2><p>{text}</p>`+paragraphs(9, 9)), 2},
	} {
		if text := readPage(t, newsPage(c.markup)).Text; strings.Count(text, sentence(9)) != c.times {
			t.Errorf("%s: want it %d times in:\n%s", name, c.times, text)
		}
	}
}

func TestAStoryEndsBeforeItsPrompts(t *testing.T) {
	ending := `<p><a href="/b">Another CHROME story from the quay</a></p>
		<p><em>Follow CHROME on <a href="https://social.example/">Twitter</a> and subscribe to our newsletter.</em></p>`
	story := site(`<article><h1>High water</h1>` + paragraphs(1, 12) + ending + `</article>`)
	declared := `<script type="application/ld+json">{"@type":"NewsArticle"}</script>`
	holds(t, readPage(t, declared+menus+story).Text, sentence(1), sentence(12))
}
