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
	openAccordions(body)
	spellSigns(body)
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
		atom.Button, atom.Embed, atom.Video, atom.Audio, atom.Source, atom.Input, atom.Select, atom.Textarea, atom.Dialog, atom.Rp, atom.Rt, atom.Wbr:
		return true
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
	return onlySpoken(n)
}

func onlySpoken(n *html.Node) bool {
	return hasClass(n, "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text")
}
