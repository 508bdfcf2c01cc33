package normalise

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

// An API reference puts each endpoint, and each response's status and meaning, on the button that unfolds it.
var (
	endpoint = lazy.Regexp(`(?i)^(get|post|put|patch|delete|head|options) ?(/.*)`)
	response = lazy.Regexp(`^([1-5](?:\d\d|XX)|default) ?(.+)`)
)

func isAPIButton(button *html.Node) bool {
	if dom.Size(button, 2*shortText) >= 2*shortText {
		return false
	}
	text := dom.Text(button)
	return endpoint().MatchString(text) || dom.Holds(button, atom.P) && response().MatchString(text)
}

func spellAPIButton(button *html.Node) {
	text := dom.Text(button)
	dom.Recast(button, atom.P)
	if parts := endpoint().FindStringSubmatch(text); parts != nil {
		dom.SetChildren(button, dom.Element(atom.Code, dom.TextNode(strings.ToUpper(parts[1])+" "+parts[2])))
		return
	}
	dom.SetChildren(button, dom.TextNode(response().ReplaceAllString(text, "$1 $2")))
}
