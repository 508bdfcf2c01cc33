package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Nest fits a text under a heading of the given level. Its own headings go below that, skipping no level,
// and a fence or an HTML block that it leaves open cannot swallow what is put after it.
func Nest(body string, level int) string {
	if !strings.ContainsAny(body, "#<`~=-") {
		return strings.Trim(body, "\n")
	}
	source := strings.TrimRight(body, " \t\n") + "\n"
	var edits []Edit
	var outerLevels []int
	// Anything left open takes in the blank line and the rule that follow.
	root := blockParser().Parse(text.NewReader([]byte(source + "\n***\n")))
	walk(root, func(node ast.Node) {
		isOpen := node == root.LastChild()
		switch node := node.(type) {
		case *ast.Heading:
			if node.Lines().Len() > 0 {
				outerLevels = slices.DeleteFunc(outerLevels, func(outer int) bool { return outer >= node.Level })
				outerLevels = append(outerLevels, node.Level)
				edits = append(edits, moveHeading(source, node.Lines(), level+len(outerLevels)))
			}
		case *ast.FencedCodeBlock:
			if isOpen {
				edits = append(edits, Edit{Range{len(source), len(source)}, FenceOf(lineAt(source, node.Pos()))})
			}
		case *ast.HTMLBlock:
			if isOpen {
				rest := Range{strings.LastIndexByte(source[:node.Pos()], '\n') + 1, len(source)}
				edits = append(edits, Edit{rest, Fence(strings.TrimRight(source[node.Pos():], "\n"), "")})
			}
		}
	})
	// Our scanner also sees a <pre> that is inside other tags.
	return closeHTML(strings.Trim(Apply(source, edits), "\n"))
}

func moveHeading(source string, lines *text.Segments, level int) Edit {
	first, last := lines.At(0), lines.At(lines.Len()-1)
	if before := strings.TrimRight(source[:first.Start], " \t"); strings.HasSuffix(before, "#") {
		return Edit{Range{len(strings.TrimRight(before, "#")), first.Start}, Heading(level, "")}
	}
	// An underlined heading has only two levels, so it becomes the other kind.
	var words []string
	for _, line := range lines.Sliced(0, lines.Len()) {
		words = append(words, strings.TrimSpace(source[line.Start:line.Stop]))
	}
	underline := last.Start + len(lineAt(source, last.Start)) + 1
	return Edit{Range{first.Start, underline + len(lineAt(source, underline))}, Heading(level, strings.Join(words, " "))}
}
