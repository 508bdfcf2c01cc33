package words

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestIndexFoldsAndSplits(t *testing.T) {
	for text, want := range map[string]string{
		"Café CAFÉ cafe\u0301 Ｃａｆｅ":                    "cafe cafe cafe cafe",
		"C++ and C#, a_b":                              "c + + and c # a b",
		"東京タワーへGo":                                     "東 京 タ ワ ー へ go",
		"[the **docs**](https://example.org/hidden) x": "the docs x",
		"ΟΔΟΣ οδος":                                    "οδοσ οδοσ",
	} {
		if got := strings.TrimSpace(Index(text)); got != want {
			t.Errorf("Index(%q) = %q, want %q", text, got, want)
		}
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
	text := "The top of alpha alone.\n\n" + strings.Repeat("filler ", 100) + "\n\n## Here\n\nBoth [alpha](https://example.org/a) and **beta** stand in `code`."
	got := Parse("the beta of alpha").Snippet(text, 120)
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
