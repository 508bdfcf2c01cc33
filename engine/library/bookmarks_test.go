package library

import (
	"strings"
	"testing"

	"forage/providers"
)

func openTitles(s *Store, session int64) string {
	var titles []string
	for _, page := range must(s.Bookmarks.LeftOpen(ctx, session)).Pages {
		titles = append(titles, page.Title)
	}
	return strings.Join(titles, " ")
}

func TestEachSessionKeepsItsOpenPagesWhicheverRunOpenedThem(t *testing.T) {
	s := fresh(t)
	for _, name := range []string{"a", "b", "c"} {
		s.Append(person, pageEntry(name, name, "text"))
	}
	a, b, c := Item{URL: site("a")}, Item{URL: site("b")}, Item{URL: site("c")}
	check(t, s.write(ctx, func(w *txn) { // as an earlier format has it
		w.exec(`INSERT INTO open_pages VALUES ('RUN', 0, ?, 1, 1)`, w.copyInUse(a))
	}))
	if got := openTitles(s, 0); got != "a" {
		t.Errorf("of an earlier format's pages, got %q", got)
	}
	first := must(s.Bookmarks.SaveOpen(ctx, OpenPages{Pages: []Item{a, b}}, []Item{a}))
	must(s.Bookmarks.SaveOpen(ctx, OpenPages{Pages: []Item{c}}, []Item{a})) // another run closes a
	if got := openTitles(s, 0); got != "c b" {
		t.Errorf("after two runs, got %q", got)
	}
	must(s.Sessions.Switch(ctx, "other"))
	if own, left := openTitles(s, 0), openTitles(s, first); own != "" || left != "c b" {
		t.Errorf("a new session has %q, and the one before %q", own, left)
	}
}

func TestTheLastSearchIsEachProvidersFirstPage(t *testing.T) {
	s := fresh(t)
	search := func(who Who, key string, names ...string) {
		call := NewCall()
		for _, name := range names {
			s.Append(who, Entry{Call: call, Item: Item{
				Kind: Search, Key: key, Title: key, Provider: name, Body: Body{Results: []providers.Result{{URL: site(name)}}},
			}})
			check(t, s.Flush())
		}
	}
	search(person, "moon\n5", "exa")
	search(person, "tides\n5", "brave", "tavily")
	search(person, "tides\n5 after 5", "brave")
	search(agent, "winds\n5", "exa")
	answers := s.Bookmarks.LastSearch(ctx)
	if len(answers) != 2 || answers[0].Key != "tides\n5" || answers[1].Key != "tides\n5" || len(answers[1].Results) != 1 {
		t.Errorf("got %+v", answers)
	}
	must(s.Sessions.Switch(ctx, "other"))
	if answers := s.Bookmarks.LastSearch(ctx); len(answers) > 0 {
		t.Errorf("a new session has %+v", answers)
	}
}
