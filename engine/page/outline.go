package page

import (
	"html"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"forage/providers/clean"
)

// maxTitle bounds the Markdown parsed for one title. Links make a heading far longer than it reads.
const maxTitle = 2000

// Heading is one entry of a page's outline.
type Heading struct {
	Level int
	// Title is one line of plain text.
	Title  string
	Offset int
}

// Outline lists the top-level headings of a text that have a title, in order.
func Outline(text string) (headings []Heading) {
	for block := range Blocks(text) {
		if block.Kind != Header {
			continue
		}
		if heading := headingOf(block); heading.Title != "" {
			headings = append(headings, heading)
		}
	}
	return headings
}

func headingOf(block Block) Heading {
	level, title := SplitHeading(block.Text)
	title = withoutMarkup(title[:min(len(title), maxTitle)])
	return Heading{Level: level, Title: clean.Line(strings.TrimRight(title, " ¶")), Offset: block.Offset}
}

// SplitHeading gives the level of a Header block, and its Markdown without the hashes or underline.
func SplitHeading(block string) (level int, title string) {
	title = strings.TrimSpace(block)
	if level = hashes(title); level > 0 {
		title = title[level:]
		if bare := strings.TrimRight(title, "#"); bare == "" || spaceAt(bare, len(bare)-1) {
			title = bare
		}
		return level, title
	}
	if strings.HasSuffix(title, "=") {
		return 1, strings.TrimRight(title, "=")
	}
	return 2, strings.TrimRight(title, "-")
}

var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
	)
})

// withoutMarkup gives the words of inline Markdown. What looks like a tag stays, as in Vec<String>,
// unless it is an anchor.
func withoutMarkup(inline string) string {
	if !strings.ContainsAny(inline, "*_`[<&\\") {
		return inline
	}
	source := []byte(strings.TrimSpace(inline))
	root := inlineParser().Parse(text.NewReader(source))
	var words strings.Builder
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Text:
			if node.IsRaw() {
				words.Write(node.Value(source))
			} else {
				words.WriteString(html.UnescapeString(string(util.UnescapePunctuations(node.Value(source)))))
			}
			if node.SoftLineBreak() || node.HardLineBreak() {
				words.WriteByte(' ')
			}
		case *ast.AutoLink:
			words.Write(node.Label(source))
		case *ast.RawHTML:
			if tag := string(node.Segments.Value(source)); !strings.HasPrefix(tag, "</") && !strings.Contains(tag, `="`) {
				words.WriteString(tag)
			}
		}
		return ast.WalkContinue, nil
	})
	return words.String()
}
