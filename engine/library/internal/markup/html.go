package markup

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// EscapeHTML keeps the tags in Markdown as text, so that a viewer neither runs nor hides what a page wrote.
// Code is left as it is, and so is the <br> that parts the lines of a table's cell.
func EscapeHTML(markdown string) string {
	source := []byte(markdown)
	var tags []int
	_ = ast.Walk(parserWithoutHTML().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if words, isText := node.(*ast.Text); isText && entering && node.Parent().Kind() != ast.KindCodeSpan {
			for i := words.Segment.Start; i < words.Segment.Stop; i++ {
				if opensTag(markdown, i) {
					tags = append(tags, i)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	slices.Sort(tags)
	var out strings.Builder
	copied := 0
	for _, at := range tags {
		out.WriteString(markdown[copied:at] + "&lt;")
		copied = at + 1
	}
	return out.String() + markdown[copied:]
}

func opensTag(markdown string, i int) bool {
	if markdown[i] != '<' || i+1 == len(markdown) || strings.HasPrefix(markdown[i:], "<br>") {
		return false
	}
	backslashes := i - len(strings.TrimRight(markdown[:i], `\`))
	next := markdown[i+1]
	return backslashes%2 == 0 && (next == '/' || next == '!' || next == '?' || 'a' <= next|0x20 && next|0x20 <= 'z')
}

// parserWithoutHTML reads the text as it will be read once its tags are escaped.
func parserWithoutHTML() parser.Parser {
	isHTML := func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
	}
	return parser.NewParser(
		parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), isHTML)...),
		parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), isHTML)...),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 0)))
}
