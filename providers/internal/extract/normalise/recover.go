package normalise

import (
	"hash/maphash"
	"iter"
	"maps"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/style"
	"forage/providers/internal/lazy"
)

const (
	// A block with this much text outside links reads as prose, not as a label.
	proseRun = 70
	// Less recovered text than this is a summary or a slogan, not the page.
	leastRecovered = 300
	// A framework's data is read only if the page shows less prose than this: it is large, and much of it is not content.
	thinProse = 1200
)

// recoverText adds to body the text that the page holds only as data, when that is most of its prose.
func (t *tidier) recoverText(body *html.Node) *html.Node {
	t.revealIfMost(body)
	// A shop's or an index's content is labels and links, so those count too.
	shown := (ProseIn(body) + sizeApartFromMenus(body)) / 2
	sources := []func() *html.Node{func() *html.Node { return linkedText(t.linkedData) }}
	if shown < thinProse {
		sources = append(sources, t.flightText, t.templateText, t.stateText)
	}
	var (
		onPage phrases
		best   *html.Node
		most   = max(leastRecovered, shown/2)
	)
	for _, source := range sources {
		found := source()
		if dom.Size(found, most) < most || t.ctx.Err() != nil {
			continue
		}
		if onPage == nil {
			onPage = phrasesOf(body)
			maps.Copy(onPage, phrasesOf(t.removed))
		}
		t.applyStyles(found)
		t.tidy(found)
		dom.Prune(found, func(n *html.Node) bool {
			return dom.IsBlock(n) && !dom.IsCell(n) && dom.Find(n, dom.IsBlock) == nil && onPage.has(dom.Text(n))
		})
		if size := ProseIn(found); size > most {
			best, most = found, size
		}
	}
	if best != nil {
		body.AppendChild(best)
	}
	return best
}

func sizeApartFromMenus(parent *html.Node) (size int) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case n.Type == html.TextNode:
			size += dom.Size(n, len(n.Data))
		case n.DataAtom != atom.Nav && n.DataAtom != atom.Header && n.DataAtom != atom.Footer && !dom.HasAttr(n, "hidden"):
			size += sizeApartFromMenus(n)
		}
	}
	return size
}

// revealIfMost shows a hidden block without which the page has next to nothing, or has no heading and less prose.
// A script would reveal it.
func (t *tidier) revealIfMost(body *html.Node) {
	shown := ProseIn(body)
	lacksHeading := dom.Find(body, func(n *html.Node) bool {
		return n.DataAtom == atom.H1 && !isHidden(n) && dom.Closest(n, isHidden) == nil
	}) == nil
	for _, n := range dom.Outermost(body, func(n *html.Node) bool { return dom.HasAttr(n, "hidden") }) {
		if dom.HasAttr(n, furniture) || overlayNames.Names(n) || n.Data == "dialog" {
			continue
		}
		prose := ProseIn(n)
		if shown < leastRecovered && prose > max(3*shown, leastRecovered) ||
			lacksHeading && style.WrapsPage(n) && prose > max(shown, leastRecovered) {
			dom.RemoveAttr(n, "hidden")
		}
	}
}

var overlayNames = dom.Words(`modal popup dialog cookie cookies consent gdpr privacy onetrust`)

// ProseIn counts the bytes of prose that n shows: its long runs of text outside links.
func ProseIn(n *html.Node) int {
	prose, run := measureProse(n)
	if run >= proseRun {
		prose += run
	}
	return prose
}

func measureProse(parent *html.Node) (prose, run int) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case n.Type == html.TextNode:
			run += dom.Size(n, len(n.Data))
		case n.DataAtom == atom.A, dom.HasAttr(n, "hidden"):
		case dom.IsBlock(n):
			prose += ProseIn(n)
		default:
			_, inner := measureProse(n)
			run += inner
		}
	}
	return prose, run
}

// phrases is the set of the runs of three words in a text.
type phrases map[uint64]struct{}

var phraseSeed = maphash.MakeSeed()

// phrasesOf takes the text that root shows.
func phrasesOf(root *html.Node) phrases {
	set := phrases{}
	var words window
	var visit func(*html.Node)
	visit = func(parent *html.Node) {
		for n := range parent.ChildNodes() {
			if n.Type == html.TextNode {
				for phrase := range words.slide(n.Data) {
					set[phrase] = struct{}{}
				}
			} else if !dom.HasAttr(n, "hidden") {
				visit(n)
			}
		}
	}
	visit(root)
	return set
}

// has reports that text is in the set. A whole article as one text need only be mostly so: its captions may differ.
func (p phrases) has(text string) bool {
	var words window
	known, all := 0, 0
	for phrase := range words.slide(text) {
		if _, ok := p[phrase]; ok {
			known++
		}
		all++
	}
	const paragraph = 100
	return known*20 > all*19 || all > paragraph && known*3 > all*2
}

// window holds the hashes of the last two words.
type window [2]uint64

func (w *window) slide(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !dom.IsWordRune(r) }) {
			hash := maphash.String(phraseSeed, word)
			full, phrase := w[0] != 0, (w[0]*31+w[1])*31+hash
			*w = (window{w[1], hash})
			if full && !yield(phrase) {
				return
			}
		}
	}
}

var (
	looksLikeHTML = lazy.Regexp(`</(p|div|li|h[1-6]|a|span|strong|b|em)>|<(br ?/?|p|li)>`)
	unfilled      = lazy.Regexp(`\{\{|<%|\$\{`)
)

// appendText adds a string from a page's data, which may be HTML or lines of plain text.
func appendText(to *html.Node, text string) {
	if strings.Contains(text, "&lt;/") {
		text = html.UnescapeString(text)
	}
	if looksLikeHTML().MatchString(text) {
		to.AppendChild(fragment(text))
		return
	}
	for line := range strings.Lines(html.UnescapeString(text)) {
		if !dom.Blank(line) {
			to.AppendChild(dom.Element(atom.P, dom.TextNode(line)))
		}
	}
}

// templateText is the prose in templates that a script would put on the page as they are.
func (t *tidier) templateText() *html.Node {
	found := dom.Element(atom.Article)
	for _, n := range t.payloads {
		kind := dom.Attr(n, "type")
		if n.DataAtom == atom.Script && n.FirstChild != nil && (strings.HasSuffix(kind, "template") || kind == "text/html") {
			n = fragment(n.FirstChild.Data)
		} else if n.DataAtom != atom.Template || n.Parent != nil {
			continue
		}
		if ProseIn(n) >= leastRecovered && !unfilled().MatchString(dom.Text(n)) && !overlayNames.Names(n) &&
			dom.Find(n, overlayNames.Names) == nil {
			dom.Recast(n, atom.Div)
			found.AppendChild(n)
		}
	}
	return found
}
