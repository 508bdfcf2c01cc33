package library

import (
	"slices"
	"strings"
	"testing"
	"time"

	"forage/providers"
)

func sortedLabels(entries []Entry) string {
	var labels []string
	for _, entry := range entries {
		labels = append(labels, entry.Item.Label())
	}
	slices.Sort(labels)
	return strings.Join(labels, " ")
}

func TestFiltersNarrowASearchAndAListAlike(t *testing.T) {
	s := fresh(t)
	const elsewhere = "https://docs.harbour.net:8443/example.org"
	s.Append(person, Entry{Item: PageItem(elsewhere, providers.Page{URL: elsewhere, Title: "Opened", Text: "tide"})})
	s.Append(agent, pageEntry("agent", "Agent", "tide"))
	for _, title := range []string{"Skimmed", "Followed"} {
		entry := pageEntry(title, title, "tide")
		entry.Find = "tide"
		s.Append(person, entry)
	}
	check(t, s.Flush())
	check(t, s.Bookmarks.Save(ctx, []Bookmark{{Page: Item{URL: site("Followed")}}}))
	kept := keep(s, "docs", keptPage("docs/a", "Kept", "tide"))
	note := must(s.Pin(ctx, Item{Pinned: PinnedNote, Note: "tide"}))

	for want, filter := range map[string]Filter{
		"Agent Followed Kept Opened Skimmed tide": {},
		"Followed Opened tide":                    {Opened: true},
		"Followed Opened":                         {Opened: true, Kind: Page},
		"Opened":                                  {Site: "Harbour"},
		"Agent Followed Kept Skimmed":             {Site: "example.org"},
		"Kept":                                    {Collections: []int64{kept.ID}},
		"tide":                                    {Since: note.At},
		"":                                        {Since: note.At.Add(time.Hour)},
	} {
		var matches []Entry
		for _, hit := range must(s.History.Find(ctx, Query{Text: "tide", Limit: 20, Filter: filter})) {
			matches = append(matches, hit.Entry)
		}
		found, listed := sortedLabels(matches), sortedLabels(must(s.History.List(ctx, filter, Everything)))
		if found != want || listed != want {
			t.Errorf("%+v: found %q and listed %q, want %q", filter, found, listed, want)
		}
	}
	if got := sortedLabels(must(s.History.RecentPages(ctx, Everything))); got != "Agent Followed Opened" {
		t.Errorf("the recent pages are %q", got)
	}
}
