package extract

import (
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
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
	c.Register.RendererFor("blockquote", converter.TagTypeBlock, renderQuote, converter.PriorityEarly)
	c.Register.RendererFor("ul", converter.TagTypeBlock, renderList, converter.PriorityEarly)
	c.Register.RendererFor("ol", converter.TagTypeBlock, renderList, converter.PriorityEarly)
	c.Register.TextTransformer(protectEntities, converter.PriorityEarly)
	c.Register.TextTransformer(plainBrackets, converter.PriorityLate)
	c.Register.TextTransformer(plainUnderscores, converter.PriorityLate)
	c.Register.TextTransformer(settleBrackets, converter.PriorityLate)
	return c
})

// toMarkdown converts content, and finds where each of its ids ended up.
func toMarkdown(content *html.Node, base *url.URL) (string, map[string]int, error) {
	detach(content)
	root := element(atom.Div, content)
	untangleTables(root)
	(&simplifier{base: base}).simplify(root, 0)
	ids := markAnchors(root)
	unwrapSpans(root)
	markdown, err := markdownConverter().ConvertNode(root)
	if err != nil {
		return "", nil, wire.Fail(wire.Schema, "The page could not be turned into text (%v). Try another provider.", err)
	}
	text, anchors := takeAnchors(withoutBinary(clean.Text(string(markdown))), ids)
	return text, anchors, nil
}

// unwrapSpans leaves the converter fewer, longer texts. It would join them itself, in quadratic time.
func unwrapSpans(parent *html.Node) {
	for n := parent.FirstChild; n != nil; {
		next := n.NextSibling
		if unwrapSpans(n); n.DataAtom == atom.Span {
			for n.FirstChild != nil {
				child := n.FirstChild
				detach(child)
				parent.InsertBefore(child, n)
			}
			detach(n)
		}
		n = next
	}
	isText := func(n *html.Node) bool { return n != nil && n.Type == html.TextNode }
	for n := range parent.ChildNodes() {
		if isText(n) && isText(n.NextSibling) {
			parts := []string{n.Data}
			for isText(n.NextSibling) {
				parts = append(parts, n.NextSibling.Data)
				detach(n.NextSibling)
			}
			n.Data = strings.Join(parts, "")
		}
	}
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

// plainUnderscores spares snake_case its backslashes: within a word, an underscore is never markup.
func plainUnderscores(_ converter.Context, text string) string {
	parts := strings.Split(text, string(marker.MarkerEscaping)+"_")
	for i := 1; i < len(parts); i++ {
		before, _ := utf8.DecodeLastRuneInString(parts[i-1])
		after, _ := utf8.DecodeRuneInString(parts[i])
		if before != markEnd && !isWordRune(before) || !isWordRune(after) {
			parts[i-1] += string(marker.MarkerEscaping)
		}
	}
	return strings.Join(parts, "_")
}

// settleBrackets escapes every bracket of a very long text. The converter would search the rest of the line for each.
func settleBrackets(_ converter.Context, text string) string {
	const veryLong = 16 << 10
	if len(text) < veryLong {
		return text
	}
	return strings.ReplaceAll(text, string(marker.MarkerEscaping)+"[", `\[`)
}
