package marker

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestStripWholeOrStreamed(t *testing.T) {
	for text, want := range map[string]string{
		"Blue.\ue200cite\ue202turn0search1\ue202turn0news2\ue201 Yes.": "Blue. Yes.",
		"\ue200finance\ue202turn0finance0\ue201Up":                     "Up",
		"a\ue201b\ue202c":                 "abc",
		"Cut\ue200cite\ue202turn0sea\nOn": "Cut\nOn",
		"A \ue200stray one\nstays":        "A stray one\nstays",
	} {
		var stream Stream
		streamed := ""
		for _, r := range text {
			streamed += stream.Add(string(r))
		}
		if got := Strip(text); got != want || streamed != want {
			t.Errorf("%q gave %q whole and %q streamed, want %q", text, got, streamed, want)
		}
	}
}

func FuzzNoMarkerCharacterSurvives(f *testing.F) {
	f.Add("a\ue200cite\ue202tu", "rn0search1\ue201\ue200\ue200b")
	f.Fuzz(func(t *testing.T, first, second string) {
		if !utf8.ValidString(first) || !utf8.ValidString(second) {
			t.Skip("JSON strings decode to valid UTF-8")
		}
		var stream Stream
		if out := stream.Add(first) + stream.Add(second) + Strip(first+second); strings.ContainsAny(out, Open+Close+Next) {
			t.Errorf("got %q", out)
		}
	})
}
