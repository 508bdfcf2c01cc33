package extract

import (
	"net/url"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
	"forage/providers/wire"
)

var markdownConverter = sync.OnceValue(func() *converter.Converter {
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithListEndComment(false),
			commonmark.WithHorizontalRule("---"),
		),
		strikethrough.NewStrikethroughPlugin(),
	))
	c.Register.RendererFor("table", converter.TagTypeBlock, renderTable, converter.PriorityEarly)
	c.Register.TextTransformer(protectEntities, converter.PriorityEarly)
	c.Register.TextTransformer(plainBrackets, converter.PriorityLate)
	return c
})

// toMarkdown converts content, and finds where each of its ids ended up.
func toMarkdown(content *html.Node, base *url.URL) (string, map[string]int, error) {
	detach(content)
	root := element(atom.Div, content)
	untangleTables(root)
	(&simplifier{base: base}).simplify(root, 0)
	ids := markAnchors(root)
	markdown, err := markdownConverter().ConvertNode(root)
	if err != nil {
		return "", nil, wire.Fail(wire.Schema, "The page could not be turned into text (%v). Try another provider.", err)
	}
	text, anchors := takeAnchors(withoutBinary(clean.Text(string(markdown))), ids)
	return text, anchors, nil
}

var entityLike = pattern(`&(#?[0-9A-Za-z]+;)`)

// protectEntities keeps text that is about an entity from being read as one.
func protectEntities(_ converter.Context, text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entityLike().ReplaceAllString(text, "&amp;$1")
}

var (
	opensTag  = pattern(`&lt;([A-Za-z/!?]|$)`)
	innerSign = pattern(`(\S ?)&gt;`)
)

// plainBrackets undoes the converter's entities where a plain sign is safe: "a < b" is easier to read.
func plainBrackets(_ converter.Context, text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	text = strings.ReplaceAll(opensTag().ReplaceAllString(text, `\<$1`), "&lt;", "<")
	return strings.ReplaceAll(innerSign().ReplaceAllString(text, "$1>"), "&gt;", `\>`)
}
