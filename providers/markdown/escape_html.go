package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// EscapeHTML keeps the tags in Markdown as text, so that a viewer neither runs nor hides what a page wrote.
// Code is left as it is, and so is the <br> that parts the lines of a table's cell.
func EscapeHTML(source string) string {
	var edits []Edit
	walk(parserWithoutHTML().Parse(text.NewReader([]byte(source))), func(node ast.Node) {
		words, isText := node.(*ast.Text)
		if !isText || node.Parent().Kind() == ast.KindCodeSpan {
			return
		}
		for i := words.Segment.Start; i < words.Segment.Stop; i++ {
			if opensTag(source, i) {
				edits = append(edits, Edit{Range{i, i + 1}, "&lt;"})
			}
		}
	})
	return Apply(source, edits)
}

func opensTag(source string, i int) bool {
	if source[i] != '<' || strings.HasPrefix(source[i:], "<br>") {
		return false
	}
	backslashes := i - len(strings.TrimRight(source[:i], `\`))
	return backslashes%2 == 0 && mayFollowTagStart(rune(byteAt(source, i+1)))
}

func mayFollowTagStart(r rune) bool {
	return r == '/' || r == '!' || r == '?' || r|0x20 >= 'a' && r|0x20 <= 'z'
}
