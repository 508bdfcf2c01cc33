package typeset

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"forage/providers/clean"
)

// tag reads what the parser took for HTML. The tags that people format Markdown with are applied or
// dropped. Anything else is text, as in Vec<String> or <your-key>.
func (in *inline) tag(raw string) {
	if strings.HasPrefix(raw, "<!--") {
		return
	}
	tokens := html.NewTokenizer(strings.NewReader(raw))
	closing := tokens.Next() == html.EndTagToken
	token := tokens.Token()
	attribute := func(name string) string {
		for _, attr := range token.Attr {
			if attr.Key == name {
				return clean.Line(attr.Val)
			}
		}
		return ""
	}
	name := token.Data
	// A bare opening tag is markup only if it is closed here or stands first: not so in "a <div> or List<b>".
	markup := closing || len(token.Attr) > 0 || bytes.Contains(in.source, []byte("</"+name+">")) ||
		bytes.HasPrefix(bytes.TrimSpace(in.source), []byte("<"))
	if !markup && name != "br" {
		name = ""
	}
	style := marks(0)
	switch name {
	case "a":
		in.openLink(attribute("href"))
	case "img":
		var describe func()
		if alt := attribute("alt"); alt != "" {
			describe = func() { in.words(alt) }
		}
		in.image(attribute("src"), describe)
	case "h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt":
		in.separator, style = "\n", strong
	case "br", "hr", "p", "div", "center", "details", "blockquote", "pre", "table", "tr", "ul", "ol", "li", "dl", "dd",
		"figure", "figcaption":
		in.separator = "\n"
	case "td", "th", "thead", "tbody", "picture", "source":
		in.space()
	case "b", "strong":
		style = strong
	case "i", "em":
		style = emphasis
	case "s", "del":
		style = struck
	case "code", "kbd", "tt", "samp":
		style = code
	case "span", "sub", "sup", "small", "u", "ins", "mark", "abbr", "font":
	default:
		in.words(raw)
	}
	if closing {
		in.marks &^= style
	} else {
		in.marks |= style
	}
}
