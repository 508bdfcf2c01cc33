package match

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"forage/engine/words"
	"forage/providers/markdown"
)

func TestPartsOfIdentifiersAreIndexedAfterThePhrase(t *testing.T) {
	if got := Index(words.Of("asyncio.wait_for cancels")); got != "asyncio wait_for cancel wait for " {
		t.Errorf("got %q", got)
	}
}

func TestMarksCoverWhatMatched(t *testing.T) {
	const line = "Timeouts in C++, not C: 東京都 and a red fox"
	var got []string
	for _, span := range Parse(`timeout c++ 京都 "red fox"`).Marks(line) {
		got = append(got, line[span.Start:span.End])
	}
	if want := []string{"Timeouts", "C++", "京都", "red fox"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSnippetShowsWhereTheTermsMeet(t *testing.T) {
	text := "The top of alpha alone.\n\n" + strings.Repeat("filler ", 100) +
		"\n\n## Here\n\nBoth [alpha](https://example.org/a) and **beta** stand in `code`."
	got := Parse("the beta of alpha").Snippet(markdown.Parse(text).Masked(), 120)
	if got.Text != "Both alpha and beta stand in code." || !strings.HasPrefix(text[got.Offset:], "alpha](") {
		t.Errorf("got %+v", got)
	}
}

func FuzzSnippet(f *testing.F) {
	f.Add(`c++ "a b`, "x [c++](http://a) **語語** \\*")
	f.Add("語", strings.Repeat("語", 200))
	f.Fuzz(func(t *testing.T, typed, text string) {
		query := Parse(typed)
		if snippet := query.Snippet(text, 40); utf8.ValidString(text) && !utf8.ValidString(snippet.Text) {
			t.Errorf("snippet %q is not UTF-8", snippet.Text)
		}
		end := 0
		for _, mark := range query.Marks(text) {
			if mark.Start < end || mark.End <= mark.Start || mark.End > len(text) {
				t.Errorf("mark %v after %d in %d bytes", mark, end, len(text))
			}
			end = mark.End
		}
	})
}
