package sites

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Only blocks matter here, and some runs of inline marks are slow to parse.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
})

// edit replaces source[start:end].
type edit struct {
	start, end int
	with       string
}

// nest makes a post's Markdown fit under a heading of the given level. Its own headings move below
// that one, and a fence or HTML block that it leaves open cannot swallow the posts after it.
// HTML comments, which the site hides and issue templates are full of, go.
func nest(body string, level int) string {
	if !strings.ContainsAny(body, "#<`~=-") {
		return strings.Trim(body, "\n")
	}
	source := []byte(strings.TrimRight(body, " \t\n") + "\n")
	var (
		edits    []edit
		headings []*ast.Heading
	)
	// Anything left open takes in the blank line and the rule that follow.
	root := blockParser().Parse(text.NewReader(append(slices.Clip(source), "\n***\n"...)))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		open := node == root.LastChild()
		switch node := node.(type) {
		case *ast.Heading:
			if node.Lines().Len() > 0 {
				headings = append(headings, node)
			}
		case *ast.FencedCodeBlock:
			if open {
				edits = append(edits, edit{len(source), len(source), openingFence(source[node.Pos():])})
			}
		case *ast.HTMLBlock:
			if open {
				edits = append(edits, escapeBlock(source, node.Pos()))
			} else if end, isComment := commentEnd(source, node.Pos()); isComment && node.Parent() == root {
				edits = append(edits, edit{node.Pos(), end, ""})
			}
		}
		return ast.WalkContinue, nil
	})
	edits = append(edits, demote(source, headings, level)...)
	slices.SortFunc(edits, func(a, b edit) int { return a.start - b.start })
	var nested strings.Builder
	from := 0
	for _, e := range edits {
		if e.start >= from {
			nested.Write(source[from:e.start])
			nested.WriteString(e.with)
			from = e.end
		}
	}
	nested.Write(source[from:])
	return strings.Trim(nested.String(), "\n")
}

func openingFence(block []byte) string {
	block = bytes.TrimLeft(block, " \t")
	return string(block[:len(block)-len(bytes.TrimLeft(block, string(block[:1])))])
}

// escapeBlock shows as it is the rest of a post, from an HTML block that never ends.
func escapeBlock(source []byte, start int) edit {
	return edit{bytes.LastIndexByte(source[:start], '\n') + 1, len(source), fenced("", string(source[start:]))}
}

// commentEnd finds the end of a comment that has its lines to itself.
func commentEnd(source []byte, start int) (end int, isComment bool) {
	_, after, closed := bytes.Cut(source[start:], []byte("-->"))
	restOfLine, _, _ := bytes.Cut(after, []byte("\n"))
	return len(source) - len(after), closed && bytes.HasPrefix(source[start:], []byte("<!--")) && len(bytes.TrimSpace(restOfLine)) == 0
}

// demote moves the headings so that the highest is one below level.
func demote(source []byte, headings []*ast.Heading, level int) (edits []edit) {
	if len(headings) == 0 {
		return nil
	}
	shift := level + 1 - slices.MinFunc(headings, func(a, b *ast.Heading) int { return a.Level - b.Level }).Level
	for _, heading := range headings {
		lines := heading.Lines()
		marks := strings.Repeat("#", min(heading.Level+shift, maxHeadingLevel)) + " "
		first, last := lines.At(0), lines.At(lines.Len()-1)
		if before := bytes.TrimRight(source[:first.Start], " \t"); bytes.HasSuffix(before, []byte("#")) {
			edits = append(edits, edit{len(bytes.TrimRight(before, "#")), first.Start, marks})
			continue
		}
		// An underlined heading has only two levels, so it becomes the other kind.
		var words []string
		for _, line := range lines.Sliced(0, lines.Len()) {
			words = append(words, strings.TrimSpace(string(line.Value(source))))
		}
		underline := last.Start + bytes.IndexByte(source[last.Start:], '\n') + 1
		edits = append(edits, edit{first.Start, underline + bytes.IndexByte(source[underline:], '\n'), marks + strings.Join(words, " ")})
	}
	return edits
}
