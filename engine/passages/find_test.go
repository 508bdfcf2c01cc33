package passages

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"forage/providers/markdown"
)

const tideManual = "# Tides\n\n- [Spring tides](https://site.example/#spring)\n" +
	"- [Mooring](https://site.example/#mooring)\n\n" +
	"## Spring tides\n\nThe range is greatest at a new moon.\n\nBoats may ground at low water.\n\n" +
	"## Water\n\nWater, water and more water: low, low, low. See [the chart](https://site.example/almanac).\n\n" +
	"## Reference\n\n**`tide.removeoffset(height)`**\n\nCancels a correction.\n\n**Returns:**\n\nA depth in fathoms.\n\n" +
	"**`a @> b`**\n\nTrue if one span holds the other.\n\n## 潮汐\n\n大潮は新月と満月のころに起こる。\n\n## 天気\n\n月曜日は大雨になる。"

func find(text, query string) []Passage {
	return Rank(query, markdown.Parse(text)).Passages(Selection{})
}

func TestFindRanksTheRightSectionFirst(t *testing.T) {
	for query, want := range map[string]string{
		"low water":                   "Tides > Spring tides", // the phrase, before more of its words
		"spring tides":                "Tides > Spring tides", // the section, before the contents
		"when is the range greatest?": "Tides > Spring tides",
		"cancellation":                "Tides > Reference > tide.removeoffset",
		"FATHOMS":                     "Tides > Reference > tide.removeoffset",
		"removeoff":                   "Tides > Reference > tide.removeoffset",
		"@>":                          "Tides > Reference > a @> b",
		"大潮はいつ起こる":                    "Tides > 潮汐",
		"雨":                           "Tides > 天気",
		"almanac":                     "",
		"what is a volcano":           "",
		" ":                           "",
	} {
		got := ""
		if found := find(tideManual, query); len(found) > 0 {
			got = strings.Join(found[0].Path, " > ")
		}
		if got != want {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
}

func TestFindReturnsSmallPiecesOfLargeBlocks(t *testing.T) {
	for name, c := range map[string][3]string{
		"a table":       {"| A |\n|---|\n", "| ebb |\n", "| needle |\n"},
		"one line":      {"", "It ebbs. ", "A needle. "},
		"no spaces":     {"", "語", "needle"},
		"a source file": {"```c\n", "ebb();\n", "needle();\n"},
	} {
		text := c[0] + strings.Repeat(c[1], 20_001) + c[2] + strings.Repeat(c[1], 20_000)
		found := find(text, "needle")
		if len(found) != 1 || len(found[0].Text) > largeBlock || !utf8.ValidString(found[0].Text) ||
			strings.Count(found[0].Text, "```")%2 != 0 {
			t.Errorf("%s: got %.300v", name, found)
		}
	}
}

func TestLocateFindsTheCitedBlock(t *testing.T) {
	for sentence, want := range map[string]string{
		"Boats may ground at low water.":                  "Boats may",
		"Around a new moon, the tidal range is greatest.": "The range",
		"大潮は満月のころに起こります":                                  "大潮は",
	} {
		if offset, found := Locate(markdown.Parse(tideManual), sentence); !found ||
			!strings.HasPrefix(tideManual[offset:], want) {
			t.Errorf("%q is at %d (%v)", sentence, offset, found)
		}
	}
	if _, found := Locate(markdown.Parse(tideManual), "Parliament debated the new budget for hours."); found {
		t.Error("a sentence from elsewhere was found")
	}
}

func FuzzFind(f *testing.F) {
	f.Add(tideManual, "low water")
	f.Add("- a\n  ```\n"+strings.Repeat("語", 3000), "語語")
	f.Add("**a**\n\n](b", "a b")
	f.Fuzz(func(t *testing.T, text, query string) {
		for _, passage := range find(text, query) {
			for _, part := range passage.Ranges {
				if part.Start < 0 || part.Start > part.End || part.End > len(text) {
					t.Errorf("%v is no part of %d bytes", part, len(text))
				}
			}
		}
		if offset, _ := Locate(markdown.Parse(text), query); offset > len(text) {
			t.Errorf("located at %d of %d", offset, len(text))
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for _, size := range []int{700_000, 7_000_000} {
		b.Run(fmt.Sprintf("%.1fMB", float64(size)/1e6), func(b *testing.B) {
			text := strings.Repeat(tideManual+"\n\n", size/len(tideManual))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Rank("boats at low water", markdown.Parse(text)).Passages(Selection{})
			}
		})
	}
}

func TestHighlighterMarksTheQuerysOwnWords(t *testing.T) {
	const text = "The TaskGroup is cancelled if exist_ok is not ok."
	var marked []string
	for _, span := range Highlighter("how is the task cancellation done with exist_ok")(text) {
		marked = append(marked, span.Of(text))
	}
	if got := fmt.Sprint(marked); got != "[Task cancelled exist_ok]" {
		t.Errorf("got %s", got)
	}
}
