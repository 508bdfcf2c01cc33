package markdown

import (
	"html"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"forage/providers/clean"
	"forage/providers/internal/lazy"
)

// goldmark is too slow for a whole page on its way to the screen. It reads the pieces that are styled, and
// the texts that go into an export, where what matters is exactly how another viewer will read them.

func newParser(blocks, inlines []util.PrioritizedValue, options ...parser.Option) parser.Parser {
	return parser.NewParser(append(options, parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...))...)
}

var (
	// blockParser reads no inline marks, some runs of which are slow to parse.
	blockParser = sync.OnceValue(func() parser.Parser { return newParser(parser.DefaultBlockParsers(), nil) })
	// parserWithoutHTML reads a text as it will be read once its tags are escaped.
	parserWithoutHTML = sync.OnceValue(func() parser.Parser {
		isHTML := func(p util.PrioritizedValue) bool {
			return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
		}
		return newParser(
			slices.DeleteFunc(parser.DefaultBlockParsers(), isHTML),
			slices.DeleteFunc(parser.DefaultInlineParsers(), isHTML),
			parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 0)))
	})
	proseParser = sync.OnceValue(func() parser.Parser { return newProseParser() })
	// urlParser also finds bare URLs, at twice the cost.
	urlParser = sync.OnceValue(func() parser.Parser {
		return newProseParser(util.Prioritized(extension.NewLinkifyParser(), 999))
	})
)

// anyParagraph takes every line as prose: the blocks have been found already.
type anyParagraph struct{ parser.BlockParser }

func (anyParagraph) CanAcceptIndentedLine() bool { return true }

func newProseParser(extra ...util.PrioritizedValue) parser.Parser {
	paragraphs := []util.PrioritizedValue{util.Prioritized(anyParagraph{parser.NewParagraphParser()}, 0)}
	strikethrough := util.Prioritized(extension.NewStrikethroughParser(), 500)
	formulas := util.Prioritized(formulaParser{}, 50)
	footnotes := util.Prioritized(footnoteParser{}, 60)
	inlines := append(parser.DefaultInlineParsers(), strikethrough, formulas, footnotes)
	return newParser(paragraphs, append(inlines, extra...))
}

// ParseProse gives the tree of one of the document's paragraphs, headings or cells, or nil if that is only words.
func (d *Document) ParseProse(prose string) ast.Node {
	reader := proseParser
	if strings.Count(prose, "://") > strings.Count(prose, "](http") {
		reader = urlParser
	} else if !strings.ContainsAny(prose, "*_`[<&\\~$\n") {
		return nil
	}
	return reader().Parse(text.NewReader([]byte(prose)), parser.WithContext(referenceContext{parser.NewContext(), d}))
}

// referenceContext lets the parser of one piece see the definitions of the whole document.
type referenceContext struct {
	parser.Context
	document *Document
}

func (c referenceContext) Reference(label string) (parser.Reference, bool) {
	target, found := c.document.Reference(label)
	return parser.NewReference([]byte(label), []byte(target), nil), found
}

var escapePattern = lazy.Regexp(`\\[[:punct:]]|&#?\w{1,32};`)

// Unescape resolves the escapes and entities of prose or of a target. The result is cleaned, so that no
// entity can spell a control character.
func Unescape(written string) string {
	if !strings.ContainsAny(written, `\&`) {
		return written
	}
	return clean.Text(escapePattern().ReplaceAllStringFunc(written, func(match string) string {
		if match[0] == '\\' {
			return match[1:]
		}
		return html.UnescapeString(match)
	}))
}

// walk visits each node of a text's tree, in order.
func walk(root ast.Node, visit func(ast.Node)) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			visit(node)
		}
		return ast.WalkContinue, nil
	})
}
