package passages

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"forage/providers/markdown"
)

const boatManual = "# Boats\n\n## Depths\n\nSoundings are old.\n\n**Table 2. Least depths**\n\n| Place | Fathoms |\n" +
	"|---|---|\n| Harbour | 3 |\n| Sandbar | 1 |\n\n" +
	"## Engine\n\nIt is noisy. Start it like this:\n\n```sh\nignite --choke\n```\n\nCarry these:\n\n- Flares\n" +
	"- A [lifejacket](https://a.org/x)\n\n" +
	"**`moor(boat, keep_slack=True)`**\n\nTies a hull to a quay.\n\nCosts nothing.\n\n" +
	"A buoy will do if keep\\_slack is set.\n\n" +
	"**`dropAnchor()`**\n\nKeep some slack in the chain, and delete the time zone from the logbook."

func TestPassagesComeWithWhatTheyNeed(t *testing.T) {
	const (
		table = "…\n\n**Table 2. Least depths**\n\n| Place | Fathoms |\n|---|---|\n| Harbour | 3 |\n" +
			"| Sandbar | 1 |"
		list = "…\n\nCarry these:\n\n- Flares\n- A lifejacket"
		moor = "**`moor(boat, keep_slack=True)`**\n\nTies a hull to a quay.\n\n…\n\nA buoy will do if keep\\_slack is set."
		drop = "Keep some slack in the chain, and delete the time zone from the logbook."
	)
	for query, want := range map[string]string{
		"sandbar":        table,
		"least depths":   table,
		"KeepSlack buoy": moor,
		"--choke":        "It is noisy. Start it like this:\n\n```sh\nignite --choke\n```\n\n…",
		"lifejacket":     list,
		"carry":          list,
		"buoy quay":      strings.Replace(moor, "…", "Costs nothing.", 1),
		"drop_anchor":    "**`dropAnchor()`**\n\n" + drop,
		"timezone chain": "**`dropAnchor()`**\n\n" + drop,
		"erase":          drop,
	} {
		passages := Rank(query, markdown.Parse(boatManual)).Passages(Selection{})
		if len(passages) == 0 || passages[0].Text != want {
			t.Errorf("%q gave %+v", query, passages)
		}
	}
}

func TestAnIdentifierExcludesItsLooseWords(t *testing.T) {
	for _, hit := range Rank("keep_slack", markdown.Parse(boatManual)).Hits {
		if strings.Contains(hit.Of(boatManual), "chain") {
			t.Errorf("got %q", hit.Of(boatManual))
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
		ranking := Rank(query, markdown.Parse(boatManual))
		if got := fmt.Sprint(ranking.Weak, " ", ranking.Missing); got != want {
			t.Errorf("%q gave %s", query, got)
		}
	}
}

func TestAccentsAndEndingsDoNotMatter(t *testing.T) {
	for _, query := range []string{"cafe", "cancelled"} {
		if ranking := Rank(query, markdown.Parse("The café handles cancellation")); len(ranking.Hits) != 1 || ranking.Weak {
			t.Errorf("%q gave %+v", query, ranking)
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
		for _, passage := range Rank(query, markdown.Parse(text)).Passages(Selection{Links: true, Fits: fits}) {
			for _, quoted := range passage.Ranges {
				if !strings.Contains(passage.Text, quoted.Of(text)) || !utf8.ValidString(passage.Text) {
					t.Errorf("%q does not hold %q", passage.Text, quoted.Of(text))
				}
			}
		}
		part := markdown.Cut(text, budget, 50)
		if text != "" && markdown.Parse(text).PartEnd(markdown.Range{Start: 0, End: len(part)}) == 0 {
			t.Error("paging would not advance")
		}
	})
}

func TestASectionComesBeforeItsLineInTheContents(t *testing.T) {
	const text = "# Boats\n\n- [Safety at sea](#safety)\n\n## Safety at sea\n\n**`flare()`**\n\nFires one."
	passages := Rank("safety at sea", markdown.Parse(text)).Passages(Selection{})
	if len(passages) != 1 || !strings.HasSuffix(passages[0].Text, "Fires one.") {
		t.Errorf("got %+v", passages)
	}
}
