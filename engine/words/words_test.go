package words

import (
	"iter"
	"strings"
	"testing"
	"unicode/utf8"

	"forage/providers/markdown"
)

// spell writes a Part in brackets.
func spell(tokens iter.Seq[Token]) string {
	var terms []string
	for token := range tokens {
		if token.Kind == Part {
			token.Term = "(" + token.Term + ")"
		}
		terms = append(terms, token.Term)
	}
	return strings.Join(terms, " ")
}

func TestMarkdownTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Café CAFÉ cafe\u0301 Ｃａｆｅ":      "cafe cafe cafe cafe",
		"cancelled cancellation cancels": "cancel cancel cancel",
		"ΟΔΟΣ οδος":                      "οδοσ οδοσ",
		"東京タワーへGo":                       "東 京 タ ワ ー へ go",
		"exist_ok exist\\_ok `__init__`": "exist_ok (exist) (ok) exist_ok (exist) (ok) __init__ (init)",
		"TaskGroups taskgroup HTTPServer URLs IPv6": "taskgroup (task) (group) taskgroup httpserver (http) " +
			"(server) url ipv6",
		"_stress_ and ___": "stress and",
		"[the **docs**](https://example.org/a_(b)) x":        "the doc x",
		"Why **C++**? C++: or C#, well-known and/or 2 * 3":   "whi c ++ c ++ or c # well known and or 2 * 3",
		"## Title\n\n- item\n> quote\n\n---\n* star":         "titl item quot star",
		"| Op | Use |\n|---|:-:|\n| `?\\|` | a \\|\\| b |":   "op use ?| a || b",
		"`a ->> b`, `?`, `**` and x &lt;= y":                 "a ->> b ? ** and x <= y",
		"```sql\nSELECT * FROM t WHERE a[1](x) || b\n```\n*": "sql select * from t where a 1 x || b",
	} {
		if got := spell(Of(markdown.Parse(text).Masked())); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestPlainTextHasNoMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"||": "||", "?| operator": "?| oper", "# operator": "# oper", "**kwargs": "** kwarg",
		"what is ? for?": "what is ? for", "a::b": "a :: b",
	} {
		if got := spell(Of(text)); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestStopWordsAreKnownBySpellingNotByStem(t *testing.T) {
	var stops []string
	const text = "Why does a willing doe"
	for token := range Of(text) {
		if token.Stop {
			stops = append(stops, text[token.Start:token.End])
		}
	}
	if got := strings.Join(stops, " "); got != "Why does a" {
		t.Errorf("got %q", got)
	}
}

func FuzzTokensStayInTheText(f *testing.F) {
	for _, seed := range []string{"a\\_b \\", "＂a＂ ´ ㈱ \u0301", "\x00\xff", "x\\? _a_ ](", "|*", "_\\__", "a&amp;: "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, tokens := range []iter.Seq[Token]{Of(markdown.Parse(text).Masked()), Of(text)} {
			start := 0
			for token := range tokens {
				if token.Start < start || token.End <= token.Start || token.End > len(text) || token.Term == "" ||
					!utf8.ValidString(token.Term) || strings.ContainsAny(token.Term, ` "`) {
					t.Errorf("%+v after %d in %q", token, start, text)
				}
				start = token.Start
			}
		}
	})
}

func BenchmarkMarkdown(b *testing.B) {
	text := strings.Repeat("If *timeout* is `None`, "+
		"[`wait_for()`](https://example.org/tasks#wait) blocks until the TaskGroup completes.\n\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for range Of(markdown.Parse(text).Masked()) {
		}
	}
}
