package extract

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A number between these two, which Unicode keeps for a program's own use, follows an id through the conversion.
const markStart, markEnd = '\ufdd0', '\ufdd1'

// markAnchors puts a mark in the first text at or after each id, and returns the ids of each mark.
func markAnchors(root *html.Node) (marked [][]string) {
	var waiting []string
	mark := func() string {
		marked, waiting = append(marked, waiting), nil
		return string(markStart) + strconv.Itoa(len(marked)-1) + string(markEnd)
	}
	for n := range root.Descendants() {
		if hasID(n) {
			waiting = append(waiting, attr(n, "id"))
		}
		if isHeading(n) {
			// A permalink that holds the id may come after the heading's words.
			for _, inner := range findAll(n, hasID) {
				waiting = append(waiting, attr(inner, "id"))
			}
		}
		switch {
		case n.Type != html.TextNode || len(waiting) == 0 || blank(n.Data):
		case n.Parent.DataAtom == atom.Pre:
			// As part of the language, it lands on the opening fence.
			setAttr(n.Parent, "class", attr(n.Parent, "class")+mark())
		default:
			at := afterFirstLetter(n.Data)
			n.Data = n.Data[:at] + mark() + n.Data[at:]
		}
	}
	return marked
}

func hasID(n *html.Node) bool { return attr(n, "id") != "" }

// afterFirstLetter is where a mark cannot hide from the converter that a line starts like Markdown.
func afterFirstLetter(text string) int {
	at := strings.IndexFunc(text, unicode.IsLetter)
	if at < 0 || strings.Contains(text[:at], "&") {
		return len(strings.TrimRightFunc(text, unicode.IsSpace))
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	return at + size
}

// takeAnchors removes the marks, and gives each id the offset of the line that held its mark.
func takeAnchors(markdown string, marked [][]string) (string, map[string]int) {
	var text strings.Builder
	text.Grow(len(markdown))
	anchors, lineStart := make(map[string]int, len(marked)), 0
	for more := true; more; {
		var before, number string
		before, markdown, more = strings.Cut(markdown, string(markStart))
		if end := strings.LastIndexByte(before, '\n'); end >= 0 {
			lineStart = text.Len() + end + 1
		}
		text.WriteString(before)
		number, markdown, _ = strings.Cut(markdown, string(markEnd))
		if i, err := strconv.Atoi(number); err == nil && i < len(marked) {
			for _, id := range marked[i] {
				if _, taken := anchors[id]; !taken && id == cleanText(id) {
					anchors[id] = lineStart
				}
			}
		}
	}
	return text.String(), anchors
}
