package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var chromeNames = words(`nav navbar navigation menu breadcrumb breadcrumbs sidebar masthead footer toolbar cookie cookies consent gdpr
	modal popup newsletter share sharing advert advertisement ad ads skip`)

// stripChrome removes the site around a page. A wrapper with most of the page in it stays, whatever its name.
func stripChrome(body *html.Node) {
	sizes := measure(body)
	whole := sizes[body]
	prune(body, func(n *html.Node) bool {
		if !isChrome(n) {
			return false
		}
		if whole.prose >= shortProse {
			return sizes[n].prose*2 < whole.prose && (n.DataAtom == atom.Header || find(n, tag(atom.H1, atom.Main)) == nil || sizes[n].prose < shortProse)
		}
		return sizes[n].text*10 < whole.text*9 && find(n, tag(atom.Main)) == nil
	})
}

func isChrome(n *html.Node) bool {
	switch attr(n, "role") {
	case "navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar":
		return true
	}
	switch n.DataAtom {
	case atom.Nav, atom.Aside:
		return true
	case atom.Header, atom.Footer:
		// Within an article or an entry, these hold its title and its author.
		return closest(n, tag(atom.Article, atom.Main, atom.Section, atom.Li, atom.Blockquote)) == nil && find(n, tag(atom.H1, atom.Time)) == nil
	case atom.Div, atom.Ul, atom.Ol, atom.Form, atom.Table, atom.Section:
		return chromeNames.names(n) && !namedForHeading(n) && find(n, tag(atom.Pre)) == nil
	}
	return false
}

// namedForHeading reports a section whose id only repeats its heading, as "cookies" may in a manual.
func namedForHeading(n *html.Node) bool {
	id := slug(attr(n, "id"))
	return id != "" && id == slug(textOf(find(n, isHeading)))
}

// slug is what the many ways of making an id from a heading agree on: its letters, without a section's number.
func slug(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

var (
	mainLandmark = css(`main, [role=main]`)
	mainRegions  = []selector{mainLandmark, css(`#content, #main, #main-content`)}
)

// mainRegion is the part that the page marks as its content, if much of the text is there.
func mainRegion(body *html.Node) *html.Node {
	sizes := measure(body)
	for _, region := range mainRegions {
		if n := region.first(body); n != nil && sizes[n].text*2 > sizes[body].text {
			return n
		}
	}
	return body
}
