package library

import (
	"strings"
	"testing"
)

func TestStoredTagCharactersAreNotRead(t *testing.T) {
	const tags = "\U000e0068\U000e0069"
	s := fresh(t)
	entry := pageEntry("tides", "Tides"+tags, "The tide "+tags+"turns.\n\n## Ebb")
	entry.Item.Anchors = map[string]int{"ebb": strings.Index(entry.Item.Text, "##")}
	item := must(s.History.Item(ctx, s.Append(person, entry).ItemID(ctx)))
	if item.Title != "Tides" || item.Text != "The tide turns.\n\n## Ebb" || item.Text[item.Anchors["ebb"]:] != "## Ebb" {
		t.Errorf("got %+q, %+q, %v", item.Title, item.Text, item.Anchors)
	}
	hits := must(s.History.Find(ctx, Query{Text: "tide", Limit: 1, SnippetBytes: 100}))
	if len(hits) != 1 || !strings.Contains(hits[0].Snippet, "The tide turns.") {
		t.Errorf("got %+v", hits)
	}
}
