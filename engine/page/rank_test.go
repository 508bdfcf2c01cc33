package page

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

const boatManual = "# Boats\n\n## Depths\n\nSoundings are old.\n\n**Table 2. Least depths**\n\n| Place | Fathoms |\n|---|---|\n| Harbour | 3 |\n| Sandbar | 1 |\n\n" +
	"## Engine\n\nIt is noisy. Start it like this:\n\n```sh\nignite --choke\n```\n\nCarry these:\n\n- Flares\n- A [lifejacket](https://a.org/x)\n\n" +
	"**`moor(boat, keep_slack=True)`**\n\nTies a hull to a quay.\n\nCosts nothing.\n\nA buoy will do if keep\\_slack is set.\n\n" +
	"**`dropAnchor()`**\n\nKeep some slack in the chain, and delete the time zone from the logbook."

func TestPassagesComeWithWhatTheyNeed(t *testing.T) {
	for query, want := range map[string]string{
		"sandbar":        "**Table 2. Least depths**\n\n| Place | Fathoms |\n|---|---|\n| Sandbar | 1 |",
		"least depths":   "**Table 2. Least depths**\n\n| Place | Fathoms |\n|---|---|\n| Harbour | 3 |\n| Sandbar | 1 |",
		"KeepSlack buoy": "**`moor(boat, keep_slack=True)`**\n\n…\n\nA buoy will do if keep\\_slack is set.",
		"--choke":        "It is noisy. Start it like this:\n\n```sh\nignite --choke\n```",
		"lifejacket":     "Carry these:\n\n…\n\n- A lifejacket",
		"carry":          "Carry these:\n\n- Flares\n- A lifejacket",
		"buoy quay":      "**`moor(boat, keep_slack=True)`**\n\nTies a hull to a quay.\n\n…\n\nA buoy will do if keep\\_slack is set.",
		"drop_anchor":    "**`dropAnchor()`**\n\nKeep some slack in the chain, and delete the time zone from the logbook.",
		"timezone chain": "**`dropAnchor()`**\n\nKeep some slack in the chain, and delete the time zone from the logbook.",
		"erase":          "Keep some slack in the chain, and delete the time zone from the logbook.",
	} {
		if passages := Rank(query, Source{Text: boatManual}).Passages(Selection{}); len(passages) == 0 || passages[0].Text != want {
			t.Errorf("%q gave %+v", query, passages)
		}
	}
}

func TestAnIdentifierExcludesItsLooseWords(t *testing.T) {
	for _, hit := range Rank("keep_slack", Source{Text: boatManual}).Hits {
		if strings.Contains(hit.of(boatManual), "chain") {
			t.Errorf("got %q", hit.of(boatManual))
		}
	}
}

func TestAGuessSaysWhatIsMissing(t *testing.T) {
	for query, want := range map[string]string{
		"least fathoms at the sandbar":              "false []",
		"is the engine noisy":                       "false []",
		"doesn't the café sell Petrol for engines?": "true [café sell Petrol]",
		"zebra": "true [zebra]",
	} {
		ranking := Rank(query, Source{Text: boatManual})
		if got := fmt.Sprint(ranking.Weak, " ", ranking.Missing); got != want {
			t.Errorf("%q gave %s", query, got)
		}
	}
}

func TestAccentsAndEndingsDoNotMatter(t *testing.T) {
	for _, query := range []string{"cafe", "cancelled"} {
		if ranking := Rank(query, Source{Text: "The café handles cancellation"}); len(ranking.Hits) != 1 || ranking.Weak {
			t.Errorf("%q gave %+v", query, ranking)
		}
	}
}

func TestWithoutLinksLeavesCodeAlone(t *testing.T) {
	for markdown, want := range map[string]string{
		"See [a `b` c](https://a.org/(x) \"t\").":        "See a `b` c.",
		"[![badge](b.svg)](https://a.org) done":          " done",
		"`a[i](x)` and \\[b](c) and [\\[1\\]](#n)":       "`a[i](x)` and \\[b](c) and \\[1\\]",
		"```\na[i](x)\n```\n\n[b](c)":                    "```\na[i](x)\n```\n\nb",
		"- Step\n\n  ```\n  a[i](x)\n  ```\n  [b](c) [d": "- Step\n\n  ```\n  a[i](x)\n  ```\n  b [d",
	} {
		if got := WithoutLinks(markdown); got != want {
			t.Errorf("%q gave %q", markdown, got)
		}
	}
}

func FuzzRank(f *testing.F) {
	f.Add(boatManual, "keep_slack || sandbar", 200)
	f.Add("```\n"+strings.Repeat("ebb 語\n", 900), "ebb", 100)
	f.Add("| a |\n|---|\n| "+strings.Repeat("[b](c). ", 900), "b", 300)
	f.Fuzz(func(t *testing.T, text, query string, budget int) {
		if !utf8.ValidString(text) {
			return
		}
		fits := func(passages []Passage) bool { return len(passages[0].Text) <= budget }
		for _, passage := range Rank(query, Source{Text: text}).Passages(Selection{Links: true, Fits: fits}) {
			for _, quoted := range passage.Ranges {
				if !strings.Contains(passage.Text, quoted.of(text)) || !utf8.ValidString(passage.Text) {
					t.Errorf("%q does not hold %q", passage.Text, quoted.of(text))
				}
			}
		}
		if part := Cut(text, budget, 50); text != "" && PartEnd(text, Range{0, len(part)}) == 0 {
			t.Error("paging would not advance")
		}
	})
}

func TestASectionComesBeforeItsLineInTheContents(t *testing.T) {
	const text = "# Boats\n\n- [Safety at sea](#safety)\n\n## Safety at sea\n\n**`flare()`**\n\nFires one."
	if passages := Rank("safety at sea", Source{Text: text}).Passages(Selection{}); len(passages) != 1 || !strings.HasSuffix(passages[0].Text, "Fires one.") {
		t.Errorf("got %+v", passages)
	}
}
