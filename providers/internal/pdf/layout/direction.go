package layout

import (
	"slices"
	"strings"
	"unicode"
)

func isRightToLeft(r rune) bool { return r >= 0x590 && r <= 0x8ff && unicode.IsLetter(r) }

// AsDrawn gives a word's letters from the left, as a Span has them.
func AsDrawn(word string) string {
	if !isBackward(word) {
		return word
	}
	letters := []rune(word)
	slices.Reverse(letters)
	return string(letters)
}

func isBackward(word string) bool {
	return max(word[0], word[len(word)/2]) >= 0x80 && strings.ContainsFunc(word, isRightToLeft)
}

// inReadingOrder reverses the Hebrew or Arabic of a line, which is drawn from the left like any text.
func inReadingOrder(spans []Span) []Span {
	backward := func(s Span) bool { return isBackward(s.Text) }
	turned := count(spans, backward)
	if turned == 0 {
		return spans
	}
	spans = slices.Clone(spans)
	// mirror reverses spans, and their places with them, so that the gaps between them stay.
	mirror := func(spans []Span) {
		slices.Reverse(spans)
		sum := spans[0].X1 + spans[len(spans)-1].X0
		for i := range spans {
			spans[i].X0, spans[i].X1 = sum-spans[i].X1, sum-spans[i].X0
		}
	}
	mainly := 2*turned >= len(spans)
	if mainly {
		mirror(spans)
	}
	for start, end := 0, 0; start < len(spans); start = end {
		end++
		for end < len(spans) && backward(spans[end]) == backward(spans[start]) {
			end++
		}
		if backward(spans[start]) != mainly {
			mirror(spans[start:end])
		}
	}
	for i, s := range spans {
		spans[i].Text = AsDrawn(s.Text)
	}
	return spans
}
