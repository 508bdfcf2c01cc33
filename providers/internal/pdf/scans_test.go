package pdf

import (
	"slices"
	"testing"

	"forage/providers/internal/pdf/layout"
)

func TestAStampOnAScanKeepsItsOwnText(t *testing.T) {
	word := func(text string, x, y float32) layout.Span {
		return layout.Span{Text: text, X0: x, X1: x + 40, Y: y, Size: 20}
	}
	guesses := []layout.Span{word("Case", 0, 100), word("01710", 50, 102), word("under", 90, 104), word("01710", 0, 300)}
	stamp := layout.Span{Text: "Case 0I7l0", X0: 0, X1: 60, Y: 50, Size: 10}
	var got []string
	for _, span := range withTyped(guesses, []layout.Span{stamp}, 2) {
		got = append(got, span.Text)
	}
	if !slices.Equal(got, []string{"under", "01710", "Case 0I7l0"}) {
		t.Errorf("got %q", got)
	}
}
