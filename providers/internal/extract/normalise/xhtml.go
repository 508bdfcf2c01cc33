package normalise

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"forage/providers/internal/extract/dom"
)

var voidTags = dom.Words(`area base br col embed hr img input link meta source track wbr`)

// closeEmptyTags rewrites what XML reads differently from HTML: <script/> ends at once, and CDATA is text.
func closeEmptyTags(markup string) string {
	var out strings.Builder
	out.Grow(len(markup))
	tokens := html.NewTokenizer(strings.NewReader(markup))
	tokens.AllowCDATA(true)
	for {
		kind := tokens.Next()
		switch raw := tokens.Raw(); {
		case kind == html.ErrorToken:
			return out.String()
		case kind == html.TextToken && bytes.HasPrefix(raw, []byte("<![CDATA[")):
			out.WriteString(html.EscapeString(strings.TrimSuffix(string(raw[len("<![CDATA["):]), "]]>")))
		case kind == html.SelfClosingTagToken:
			tokens.NextIsNotRawText()
			out.Write(raw[:len(raw)-len("/>")])
			out.WriteByte('>')
			if name, _ := tokens.TagName(); !voidTags()[string(name)] {
				out.WriteString("</" + string(name) + ">")
			}
		default:
			out.Write(raw)
		}
	}
}
