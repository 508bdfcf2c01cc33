package layout

import (
	"context"
	"regexp"
	"strings"
	"testing"
)

// The test pages are drawn as text: a character is a cell of this size, in 10-point type.
const cellWidth, cellHeight, margin = 5, 12, 72

// typeset makes a page of a drawing. Words take their places in it, less these signs: `code`,
// *bold*, ^raised^, and at the start of a line # for large type or ~ for small. Runs of _ are
// horizontal rules, and each ! is a piece of a vertical one. Words are drawn line by line, but
// those after a ¦ come when all before it are done.
func typeset(number int, drawing string) Sheet {
	page := Sheet{Number: number, Height: 792}
	var later []Span
	for row, text := range strings.Split(strings.TrimPrefix(drawing, "\n"), "\n") {
		x := float32(margin)
		y := float32(margin + row*cellHeight)
		size := float32(10)
		style := Style(0)
		raised := false
		spans := &page.Spans
		inWord := false
		for i, r := range text {
			switch {
			case i == 0 && r == '#':
				size = 14
			case i == 0 && r == '~':
				size = 8
			case r == '`' || r == '*' || r == '^':
				style, raised, inWord = style^map[rune]Style{'`': Mono, '*': Bold}[r], raised != (r == '^'), false
			case r == '_':
				page.Rules, x = append(page.Rules, Box{x - cellWidth/2, y - 3, x + 1.5*cellWidth, y - 3}), x+cellWidth
			case r == '!':
				page.Rules, x, inWord = append(page.Rules, Box{x + 2, y - 15, x + 2, y + 9}), x+cellWidth, false
			case r == '¦':
				spans, x, inWord = &later, x+cellWidth, false
			case r == ' ':
				x, inWord = x+cellWidth, false
			default:
				if !inWord {
					*spans, inWord = append(*spans, Span{X0: x, Y: y, Size: size, Style: style}), true
				}
				s := &(*spans)[len(*spans)-1]
				s.Text, s.X1, x = s.Text+string(r), x+cellWidth, x+cellWidth
				if raised {
					s.Y, s.Size = y-0.35*size, 0.7*size
				}
			}
		}
	}
	page.Spans = append(page.Spans, later...)
	return page
}

// markdownOf sets drawings, in which ´ stands for a backtick, as the pages of a document.
func markdownOf(t *testing.T, bookmarks []Bookmark, drawings ...string) string {
	t.Helper()
	var pages []Sheet
	for i, drawing := range drawings {
		pages = append(pages, typeset(i+1, strings.ReplaceAll(drawing, "´", "`")))
	}
	result, err := Markdown(context.Background(), pages, bookmarks, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, offset := range result.Marks {
		if !regexp.MustCompile(`^<!-- page \d+ -->\n\n`).MatchString(result.Text[offset:]) {
			t.Errorf("no mark at %d", offset)
		}
	}
	return strings.ReplaceAll(strings.TrimPrefix(result.Text, "<!-- page 1 -->\n\n"), "`", "´")
}
