package extract

import (
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
)

// stripUnseen removes what a browser would not show as text, and cleans the text that is left.
func stripUnseen(body *html.Node) {
	rewriteMath(body)
	strip(body)
	// What a page offers in place of its scripts counts only when it has little else.
	fallbacks, sizes, offered := findAll(body, tag(atom.Noscript)), amounts{}, 0
	for _, n := range fallbacks {
		offered += sizes.add(n, false).text
	}
	keep := offered > 0 && sizes.add(body, false).text-offered < shortProse
	for _, n := range fallbacks {
		if rename(n, atom.Div); !keep {
			detach(n)
		}
	}
}

func strip(parent *html.Node) {
	for n := parent.FirstChild; n != nil; {
		next := n.NextSibling
		switch {
		case n.Type == html.TextNode:
			n.Data = cleanText(n.Data)
		case n.DataAtom == atom.Textarea && hasClass(n, "code"): // an example that the reader may edit
			rename(n, atom.Pre)
			strip(n)
		case n.Type != html.ElementNode || unseen(n):
			parent.RemoveChild(n)
		default:
			strip(n)
		}
		n = next
	}
}

// cleanText also evens out soft hyphens and hard spaces, which hinder find and wrapping, and removes the marks used in conversion.
func cleanText(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\u00ad' || r == '\u200b' || r == markStart || r == markEnd || r == marker.MarkerCodeBlockNewline {
			return -1
		}
		if r == '\u00a0' {
			return ' '
		}
		return r
	}, clean.Text(text))
}

func unseen(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Link, atom.Meta, atom.Title, atom.Template, atom.Svg, atom.Canvas, atom.Iframe, atom.Object,
		atom.Embed, atom.Video, atom.Audio, atom.Source, atom.Input, atom.Select, atom.Textarea, atom.Dialog, atom.Rp, atom.Rt, atom.Wbr:
		return true
	case atom.Button:
		// An accordion puts its heading's words in a button.
		return !isHeading(n.Parent) || textOf(n.Parent) != textOf(n)
	}
	// Other tabs, and the parts of a streamed page, are hidden only until a script shows them.
	return hidden(n) && attr(n, "role") != "tabpanel" && !strings.HasPrefix(attr(n, "id"), "S:") && find(n, tag(atom.H1, atom.Pre)) == nil
}

func hidden(n *html.Node) bool {
	for _, a := range n.Attr {
		switch a.Key {
		case "hidden":
			if a.Val != "until-found" {
				return true
			}
		case "style":
			if style := strings.ReplaceAll(a.Val, " ", ""); strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden") {
				return true
			}
		}
	}
	return hasClass(n, "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text")
}

// rewriteMath leaves one spelling of each formula, its TeX where the page has that.
func rewriteMath(body *html.Node) {
	for _, formula := range findAll(body, tag(atom.Math)) {
		tex := attr(formula, "alttext")
		if source := find(formula, tag(atom.Annotation)); source != nil {
			tex = textOf(source)
		}
		if tex == "" {
			continue
		}
		if whole := closest(formula, func(n *html.Node) bool { return hasClass(n, "katex", "mwe-math-element") }); whole != nil {
			formula = whole
		}
		rename(formula, atom.Code)
		setChildren(formula, textNode(tex))
	}
}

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
	id := attr(n, "id")
	return id != "" && strings.EqualFold(strings.ReplaceAll(id, "-", " "), textOf(find(n, isHeading)))
}

var mainRegions = []selector{css(`main, [role=main]`), css(`#content, #main, #main-content`)}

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
