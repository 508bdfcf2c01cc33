package tool

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"forage/engine"
	"forage/providers"
)

func TestTextAtTheBudgetIsUntouched(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for _, text := range []string{strings.Repeat("a\n", maxLines), strings.Repeat("a", maxBytes)} {
		if got := (reply{text: text}).result(); got.Text() != text {
			t.Errorf("%d bytes were cut", len(text))
		}
		over := (reply{text: text + "a"}).result()
		saved, err := os.ReadFile(fmt.Sprint(over.Details["fullOutputPath"]))
		if err != nil || string(saved) != text+"a" || len(over.Text()) > maxBytes || countLines(over.Text()) > maxLines {
			t.Errorf("one byte more gave %d bytes in %d lines, %v", len(over.Text()), countLines(over.Text()), err)
		}
	}
}

func TestAnUnwritableTemporaryFolderLosesOnlyTheFile(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	result := reply{text: strings.Repeat("word ", maxBytes)}.result()
	if text := result.Text(); result.Details["fullOutputPath"] != nil || !strings.HasPrefix(text, "word word") ||
		!strings.Contains(text, "could not be saved") {
		t.Errorf("got …%s", text[len(text)-200:])
	}
}

func TestAnyPagePagesWithinBudgetAndRejoins(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	pieces := []string{
		"\n", "\n\n", "語", "word ", "\n\n## " + strings.Repeat("長い見出し", 20) + "\n\n", "\n# A\n", "```\n", "😀",
	}
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for size := random.IntN(200_000); text.Len() <= size; {
			text.WriteString(strings.Repeat(pieces[random.IntN(len(pieces))], 1<<random.IntN(int(seed%12)+1)))
		}
		report := engine.FetchReport{URL: "https://example.org/", Outcomes: engine.Outcomes[providers.Page]{
			{Status: engine.Status{Provider: "direct", Done: true}, Value: providers.Page{Text: text.String()}},
		}}
		var joined strings.Builder
		for more := true; more; {
			answer := pageReply(newReading(report, View{Offset: joined.Len()}), wholeBudget)
			result := answer.result()
			if got := result.Text(); len(got) > maxBytes || countLines(got) > maxLines || !utf8.ValidString(got) {
				t.Fatalf("seed %d: %d bytes in %d lines", seed, len(got), countLines(got))
			}
			outside, pages := SplitFences(t, result.Text())
			part := pages[0]
			var next int
			next, more = result.Details["nextOffset"].(int)
			if more {
				if next <= joined.Len() || !strings.Contains(outside, fmt.Sprintf("Continue with offset=%d", next)) {
					t.Fatalf("seed %d: from %d, the footer does not lead on to %d", seed, joined.Len(), next)
				}
				part = part[:next-joined.Len()]
			}
			joined.WriteString(part)
		}
		if joined.String() != text.String() {
			t.Fatalf("seed %d: the parts do not rejoin", seed)
		}
	}
}

func TestTitlesAndURLsCannotBreakOutOfTheirLink(t *testing.T) {
	for hit, want := range map[providers.Result]string{
		{Title: "[PDF] Go (game)", URL: "https://a.org/Go_(game)"}: "1. [[PDF] Go (game)](https://a.org/Go_(game))",
		{Title: "x](https://b.org) [y", URL: "https://a.org/a) b"}: `1. [x\](https://b.org) \[y](https://a.org/a%29%20b)`,
	} {
		if got := ResultEntry(0, hit); got != want {
			t.Errorf("got %s", got)
		}
	}
}
