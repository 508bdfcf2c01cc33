package blocks

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

// Topics is the set of categories that an element's tag, class and id suggest, one bit for each of topicWords.
type Topics uint64

// The topics that the next stage asks about.
const (
	Author Topics = 1 << iota
	Comment
	Question
	Answer
	Navigation
	Aside
	Footer
	Overlay
	Consent
	Footnote
	Related
	Share
	Signup
	Advert
	Caption
	Date
	Signature
	Meta
	Price
	post
	product
	card
)

// topicWords starts in the order of the constants above. A word in angle brackets is a tag.
var topicWords = [...]string{
	"author authors byline username poster nickname commenter hnuser creator user member",
	"comment comments disqus respond discussion commtext",
	"question",
	"answer answers",
	"<nav> nav navbar navigation menu submenu megamenu menubar menuitem",
	"<aside> sidebar aside complementary rail",
	"<footer> footer contentinfo colophon",
	"<dialog> modal popup dialog overlay drawer lightbox offcanvas",
	"cookie cookies consent gdpr onetrust",
	"footnote footnotes endnotes references citation bibliography",
	"related recommended recommendations trending popular similar upsell recent latest outbrain taboola",
	"share sharing social follow",
	"newsletter subscribe subscription signup login register",
	"ad ads advert advertisement sponsor sponsored promo promotion",
	"<figcaption> caption credit credits",
	"<time> date time timestamp published updated",
	"signature sig",
	"meta metadata tags categories",
	"price prices",
	"post reply replies message thread topic forum",
	"product products sku",
	"card teaser tile excerpt",
	"<main> main", "<article>", "<header> header masthead banner", "<form> <label> form", "<section>", "<ul> <ol>",
	"<table>", "<blockquote> quote",
	"<figure> image img photo picture media", "<details> faq accordion", "<a>",
	"article story entry blog", "content body text prose rich markdown richtext rte",
	"description details specs specifications features overview",
	"toc contents", "widget", "review reviews rating testimonial testimonials",
	"hero intro lead summary subtitle standfirst",
	"cta button btn", "pagination pager next prev previous",
	"gallery slider carousel slide swiper slideshow",
	"hidden hide none invisible", "mobile", "list grid results listing collection", "item", "title heading headline",
	"search", "disclaimer disclosure legal copyright notice", "tab tabs tabpanel",
}

var topicsByWord = sync.OnceValue(func() map[uint32]Topics {
	table := map[uint32]Topics{}
	for topic, words := range topicWords {
		for word := range strings.FieldsSeq(words) {
			if tag, ok := strings.CutPrefix(word, "<"); ok {
				table[tagHash(tag[:len(tag)-1])] |= 1 << topic
			} else {
				table[hashOf(word)] |= 1 << topic
			}
		}
	}
	return table
})

func tagHash(name string) uint32 { return mix(hashOf(name), '<') }

var profilePath = lazy.Regexp(
	`/(u|users?|members?|profiles?|people|authors?)/[^/]|(user|member|memberlist|profile)(\.php)?\?`)

// name adds the words of an element's tag, class, id and role to the page's names, and returns their topics.
func (s *splitter) name(n *html.Node) (topics Topics) {
	const mostNames = 24
	from, known := len(s.names), topicsByWord()
	add := func(hash uint32) {
		topics |= known[hash]
		if len(s.names)-from < mostNames && !slices.Contains(s.names[from:], hash) {
			s.names = append(s.names, hash)
		}
	}
	add(tagHash(n.Data))
	for _, a := range n.Attr {
		switch a.Key {
		case "id":
			if namedForHeading(n, a.Val) {
				continue
			}
		case "class", "role", "itemprop", "rel", "data-testid", "slot":
		case "aria-hidden":
			if a.Val == "true" {
				add(hashOf("hidden"))
			}
			continue
		case "href":
			// The substring tests spare most links the slower pattern.
			mayBeProfile := strings.Contains(a.Val, "/u/") || strings.Contains(a.Val, "user") ||
				strings.Contains(a.Val, "member") || strings.Contains(a.Val, "profile")
			if mayBeProfile && profilePath().MatchString(a.Val) {
				topics |= Author
			}
			continue
		default:
			continue
		}
		for name := range strings.FieldsSeq(a.Val) {
			// Blogs list a post's subjects as classes, and a subject can be any word.
			if strings.HasPrefix(name, "tag-") || strings.HasPrefix(name, "category-") {
				continue
			}
			for word := range dom.NameWords(name) {
				if len(word) > 1 {
					add(hashOf(word))
				}
			}
		}
	}
	if n.DataAtom == 0 || strings.Contains(n.Data, "-") {
		for word := range dom.NameWords(n.Data) {
			add(hashOf(word))
		}
	}
	return topics
}

// namedForHeading reports a heading, or a section of text, whose id only repeats its words,
// as "comments" may in a manual.
func namedForHeading(n *html.Node, id string) bool {
	if dom.IsHeading(n) {
		return true
	}
	heading := dom.FirstElement(n)
	if heading == nil || !dom.IsHeading(heading) {
		return false
	}
	next := dom.NextElement(heading)
	letters := func(text string) string {
		return strings.Join(slices.Collect(dom.NameWords(strings.ToLower(text))), "")
	}
	return next != nil && next.DataAtom != atom.Div && next.DataAtom != atom.Ul && next.DataAtom != atom.Ol &&
		letters(id) == letters(dom.Text(heading))
}
