package library

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestQueriesAreJustText(t *testing.T) {
	s := fresh(t)
	for i, text := range []string{
		"Templates in **C++** are checked late.",
		"Plain C has no templates.",
		"Cats AND dogs, NOT mice; NEAR enough.",
		"Cats, dogs.",
		"Run `SELECT * FROM t` on col:name.",
		"Select one from the list.",
		`He said "red fox" and it's don't.`,
		"A fox that is red.",
		"東京都の天気予報です。",
		"京は都の東にある。",
		"异步编程的超时处理 with a café",
	} {
		s.Record(person, pageEntry(string(rune('m'+i))+"x", fmt.Sprint(i), text))
	}
	for query, want := range map[string]string{
		"c++": "0", "templates": "0 1", "templ": "0 1", "templ*": "", "cats AND dogs": "2", "NOT": "2", "NEAR(": "2", "cats OR mice": "",
		"*": "4", "select *": "4", "col:name": "4", `"red fox"`: "6", `“red fox”`: "6", `"red fox`: "6 7", "it's": "6", `"`: "", `-^("'`: "",
		"東京": "8", "天気": "8", "都": "8 9", "超时": "10", "CAFE": "10",
	} {
		got := found(s, query)
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s: found %q, want %q", query, got, want)
		}
	}
}

func TestPinsComeFirstThenTitles(t *testing.T) {
	s := fresh(t)
	s.Record(person, pageEntry("p", "Pinned page", "one timeout"))
	must(s.PinContext(ctx, Item{Pinned: PinnedPage, URL: site("p")}))
	s.Record(person, pageEntry("t", "Timeout guide", "nothing"))
	s.Record(person, Entry{Item: Item{Kind: Search, Key: "k", Title: "timeout query"}})
	s.Record(person, pageEntry("b", "Body", "timeout timeout timeout"))
	s.Record(person, pageEntry("c", "Passing", "a timeout "+prose(1, 200)))
	if got, want := found(s, "timeout"), []string{"Pinned page", "Timeout guide", "Body", "Passing", "timeout query"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestLooseSearchAnswersAQuestion(t *testing.T) {
	s := fresh(t)
	s.Record(person, pageEntry("a", "A", "asyncio has a timeout"))
	s.Record(person, pageEntry("b", "B", "what is the weather"))
	hits := must(s.FindContext(ctx, Query{Text: "what is the asyncio timeout default", Limit: 5, SnippetBytes: 80, Loose: true}))
	if len(hits) != 1 || !hits[0].Partial || hits[0].Snippet != "asyncio has a timeout" {
		t.Errorf("got %+v", hits)
	}
}

func TestOldMatchIsFoundBehindManyThatAreTurnedDown(t *testing.T) {
	s := fresh(t)
	for i := range 2*ranked + 1 {
		s.Record(person, pageEntry(fmt.Sprint(i), fmt.Sprint(i), "common"))
	}
	check(t, s.Flush())
	if hits := must(s.FindContext(ctx, Query{Text: "common", Limit: 5, Accept: func(i Item) bool { return i.Title == "0" }})); len(hits) != 1 {
		t.Errorf("got %+v", hits)
	}
}

func FuzzAnyQueryRuns(f *testing.F) {
	s := fresh(f)
	s.Record(person, pageEntry("a", "A", "some c++ text 語"))
	for _, seed := range []string{`a" OR "b`, "head:x", "＂a＂ ´ ㈱ \u0301", "\x00\xff", "{a b}: ^c*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := s.FindContext(ctx, Query{Text: text, Limit: 5, SnippetBytes: 40, Loose: true, Searches: true})
		check(t, err)
	})
}
