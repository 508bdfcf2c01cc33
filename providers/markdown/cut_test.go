package markdown

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestCutPrefersANearbyBoundary(t *testing.T) {
	for _, c := range []struct {
		text            string
		bytes, newlines int
		want            string
	}{
		{"all of it\n", 10, 1, "all of it\n"},
		{"one two three four\n\nfive\nsix", 23, 9, "one two three four\n\n"},
		{"a\nb\nc\nd\n", 99, 2, "a\nb\nc"},
		{"a\n語語語語語語", 10, 9, "a\n語語"},
		{"語語", 1, 9, "語"},
	} {
		if got := Cut(c.text, c.bytes, c.newlines); got != c.want {
			t.Errorf("Cut(%q, %d, %d) = %q", c.text, c.bytes, c.newlines, got)
		}
	}
}

func FuzzCutPartsRejoin(f *testing.F) {
	f.Add("\n\n\n語 a\n\nb", uint8(0), uint8(0))
	f.Add(strings.Repeat("word 語\n", 99), uint8(40), uint8(3))
	f.Fuzz(func(t *testing.T, text string, bytes, newlines uint8) {
		maxBytes, maxNewlines := int(bytes)+utf8.UTFMax, int(newlines)+1
		for rest := strings.ToValidUTF8(text, ""); rest != ""; {
			part := Cut(rest, maxBytes, maxNewlines)
			if part == "" || !strings.HasPrefix(rest, part) || !utf8.ValidString(part) || len(part) > maxBytes ||
				strings.Count(part, "\n") > maxNewlines {
				t.Fatalf("Cut(%q, %d, %d) = %q", rest, maxBytes, maxNewlines, part)
			}
			rest = rest[len(part):]
		}
	})
}

func TestResolveForgivesSpelling(t *testing.T) {
	const text = "# Top\n\ntext\n\n## What's new?\n\nmore"
	for fragment, want := range map[string]int{
		"whats-new": 13, "what_s_new": 13, "term": 7, "note": 29, "absent": 0, "": 0,
	} {
		if got, _ := anchored(text, map[string]int{"term": 7, "user-content-note": 29}).Resolve(fragment); got != want {
			t.Errorf("#%s is at %d, want %d", fragment, got, want)
		}
	}
}
