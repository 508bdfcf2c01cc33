package sites

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"forage/providers/clean"
)

// plainText is the words of some HTML, on one line.
func plainText(markup string) string {
	var words strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken:
			words.WriteString(token.Data)
		case token.Data == "p", token.Data == "br", token.Data == "li", token.Data == "pre":
			words.WriteByte(' ')
		}
	}
	return clean.Line(words.String())
}

// startTags calls visit with the name and attributes of each start tag, until it returns false.
func startTags(page []byte, visit func(name string, attributes map[string]string) bool) {
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken {
			continue
		}
		attributes := map[string]string{}
		for _, attribute := range token.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		if !visit(token.Data, attributes) {
			return
		}
	}
}
