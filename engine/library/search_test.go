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
		s.Append(person, pageEntry(string(rune('m'+i))+"x", fmt.Sprint(i), text))
	}
	for query, want := range map[string]string{
		"c++": "0", "templates": "0 1", "templ": "0 1", "templ*": "", "cats AND dogs": "2 3", "NOT": "2", "NEAR(": "2",
		"cats OR mice": "2",
		"*":            "4", "select *": "4", "col:name": "4", `"red fox"`: "6", `“red fox”`: "6",
		`"red fox`: "6 7", "it's": "6",
		`"`: "", `-^("'`: "",
		"東京": "8", "天気": "8", "都": "8 9", "超时": "10", "CAFE": "10",
	} {
		got := found(s, query)
		slices.Sort(got)
		if strings.Join(got, " ") != want {
			t.Errorf("%s: found %q, want %q", query, got, want)
		}
	}
}

func TestTitlesComeFirstAndSearchesLast(t *testing.T) {
	s := fresh(t)
	s.Append(person, pageEntry("t", "Timeout guide", "nothing"))
	s.Append(person, Entry{Item: Item{Kind: Search, Key: "k", Title: "timeout query"}})
	s.Append(person, Entry{Item: Item{Kind: Search, Key: "l", Provider: "library", Title: "timeout"}})
	s.Append(person, pageEntry("b", "Body", "timeout timeout timeout"))
	s.Append(person, pageEntry("c", "Passing", "a timeout "+prose(1, 200)))
	must(s.Pin(ctx, Item{Pinned: PinnedQuestion, Note: "Which timeout?"}))
	got, want := found(s, "timeout"), []string{"Timeout guide", "Body", "Passing", "timeout query"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAPinLeadsOnlyWhenItMatchesAsWellAsTheRest(t *testing.T) {
	s := fresh(t)
	const shared = "\n\n## Shared\n\nSlack water is brief."
	s.Append(person, pageEntry("tasks", "Tasks",
		"## One\n\nBy default.\n\n## Two\n\nIn isolation.\n\n## Three\n\nA level."+shared))
	s.Append(person, pageEntry("db", "Database", "## Modes\n\nThe default isolation level is strict."+shared))
	s.Append(person, pageEntry("other", "Other", "## Quays\n\nA crane lifts boats onto the quay."))
	must(s.Pin(ctx, Item{Pinned: PinnedPage, URL: site("tasks")}))
	must(s.Pin(ctx, Item{Pinned: PinnedResult, URL: site("hire"), Title: "Hire", Body: Body{Text: "A crane for quays."}}))
	must(s.Pin(ctx, Item{Pinned: PinnedNote, Note: "Ask about strict modes"}))
	for query, want := range map[string]string{
		"default isolation level":       "page Database, pin Tasks",
		"slack water":                   "pin Tasks, page Database",
		"crane":                         "pin Hire, page Other",
		"quays":                         "page Other, pin Hire",
		"strict modes":                  "pin Ask about strict modes, page Database",
		"which crane lifts heavy boats": "page Other, pin Hire",
		"a big crane":                   "pin Hire, page Other",
	} {
		var got []string
		for _, hit := range must(s.History.Find(ctx, Query{Text: query, Limit: 5})) {
			got = append(got, string(hit.Item.Kind)+" "+hit.Item.Label())
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %s", query, got, want)
		}
	}
	hit := must(s.History.Find(ctx, Query{Text: "slack water", Limit: 1}))[0]
	if hit.URL() != site("tasks#shared") {
		t.Errorf("the pinned page opens at %s", hit.URL())
	}
	check(t, s.History.Delete(ctx, hit.Item.Source))
	if got := found(s, "slack water"); !slices.Equal(got, []string{"Database", "Tasks"}) {
		t.Errorf("with the pin's page deleted, found %q", got)
	}
}

func TestAnEntryIsFoundByItsNameAndItsPage(t *testing.T) {
	s := fresh(t)
	keep(s, "docs",
		keptPage("paths", "paths", "# paths\n\n## Path.rename\n\nGives it a new name. "+prose(1, 100)+
			"\n\n## Renaming\n\nSee above.\n\n## Compared\n\n| os | paths |\n|---|---|\n| rename | paths rename |"),
		keptPage("dump", "dump", "# dump\n\nA dump has jobs, many jobs.\n\n## -j n --jobs=n\n\nIn parallel."),
		keptPage("news", "News", "# News\n\n## Renaming paths\n\nFaster."))
	for query, want := range map[string]string{
		"paths rename": "Path.rename", "Rename paths": "Path.rename", "dump jobs": "-j n --jobs=n",
		"renaming paths": "Renaming",
	} {
		if got := must(s.History.Find(ctx, Query{Text: query, Limit: 5}))[0].Section(); got != want {
			t.Errorf("%s: opens at %q, want %q", query, got, want)
		}
	}
}

func TestAQuestionFindsWhatHasSomeOfItsWords(t *testing.T) {
	s := fresh(t)
	s.Append(person, pageEntry("a", "A", "asyncio has a timeout"))
	s.Append(person, pageEntry("b", "B", "what is the weather"))
	hits := must(s.History.Find(ctx,
		Query{Text: "what is the asyncio timeout default", Limit: 5, SnippetBytes: 80}))
	if len(hits) != 1 || !hits[0].Partial || hits[0].Snippet != "asyncio has a timeout" {
		t.Errorf("got %+v", hits)
	}
}

func TestOldMatchIsFoundBehindManyThatAreTurnedDown(t *testing.T) {
	s := fresh(t)
	for i := range 200 {
		s.Append(person, pageEntry(fmt.Sprint(i), fmt.Sprint(i), "common"))
	}
	check(t, s.Flush())
	hits := must(s.History.Find(ctx, Query{Text: "common", Limit: 5, Accept: func(i Item) bool { return i.Title == "0" }}))
	if len(hits) != 1 {
		t.Errorf("got %+v", hits)
	}
}

func FuzzAnyQueryRuns(f *testing.F) {
	s := fresh(f)
	s.Append(person, pageEntry("a", "A", "some c++ text 語"))
	for _, seed := range []string{`a" OR "b`, "head:x", "＂a＂ ´ ㈱ \u0301", "\x00\xff", "{a b}: ^c*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := s.History.Find(ctx, Query{Text: text, Limit: 5, SnippetBytes: 40, Searches: true})
		check(t, err)
	})
}

func TestWordsMatchByStemAndIdentifiersExactlyOrByParts(t *testing.T) {
	s := fresh(t)
	for i, text := range []string{
		"The café handles cancellation", "Pass `exist_ok`.", "It is ok if they exist.", "Use a TaskGroup.",
		"| `?\\|` | any key |", "| a | b |",
	} {
		s.Append(person, pageEntry(string(rune('m'+i))+"x", fmt.Sprint(i), text))
	}
	for query, want := range map[string]string{
		"cafe": "0", "cancelled": "0", "exist_ok": "1", "exist ok": "1 2", "taskgroup": "3", "task groups": "3",
		"?|": "4", "|": "",
	} {
		got := found(s, query)
		slices.Sort(got)
		if strings.Join(got, " ") != want {
			t.Errorf("%s: found %q, want %q", query, got, want)
		}
	}
}

func TestOldestMatchIsRankedWithTheRest(t *testing.T) {
	s := fresh(t)
	s.Append(person, pageEntry("first", "First", "common common common"))
	for i := range 310 {
		s.Append(person, pageEntry(fmt.Sprint(i), "Later", "common "+"and other words"))
	}
	check(t, s.Flush())
	if got := found(s, "common"); got[0] != "First" {
		t.Errorf("got %q", got)
	}
}

func TestReferenceEntryComesFirstAndOpensAtItsSection(t *testing.T) {
	s := fresh(t)
	keep(s, "docs",
		keptPage("contents", "Contents",
			"- [wait_for](https://example.org/a)\n- [path_query](https://example.org/b)\n- [retry](https://example.org/c)"),
		keptPage("news", "News",
			"# News\n\nMended `wait_for` and `path_query`. Faster `wait_for` and `path_query`. It can retry."),
		keptPage("tasks", "Tasks", "# Tasks\n\nAbout.\n\n## Waiting\n\n**`aio.wait_for(task, limit)`**\n\nWaits.\n\n"+
			"## JSON\n\n| Function |\n|---|\n| `path_exists` (x) |\n| `path_query` (x) gives all |\n"))
	for query, want := range map[string]string{
		"aio.wait_for": "tasks#waiting **`aio.wait_for", "wait_for": "tasks#waiting **`aio.wait_for",
		"path_query": "tasks#json | `path_query`", "retry": "news It can retry",
	} {
		hit := must(s.History.Find(ctx, Query{Text: query, Limit: 5, SnippetBytes: 60}))[0]
		address, start, _ := strings.Cut(want, " ")
		at := strings.Index(must(s.History.Item(ctx, hit.Item.ID)).Text, start)
		if hit.URL() != site(address) || hit.MatchOffset < at || hit.MatchOffset > at+len(start) {
			t.Errorf("%s: got %s at %d", query, hit.URL(), hit.MatchOffset)
		}
	}
	if got := found(s, "waits gives"); got[0] != "Tasks" {
		t.Errorf("words of different sections found %q", got)
	}
}

func TestSearchKeepsToACollection(t *testing.T) {
	s := fresh(t)
	s.Append(person, pageEntry("read", "Read", "a deadlock"))
	keep(s, "other", keptPage("other/a", "Other", "a deadlock"))
	within := []int64{keptManual(s).ID}
	for _, text := range []string{"deadlock", "what aborts after a deadlock timeout"} {
		hits := must(s.History.Find(ctx, Query{Text: text, Limit: 5, Filter: Filter{Collections: within}}))
		if len(hits) != 1 || hits[0].Heading != "Locks › Deadlocks" {
			t.Errorf("%s: got %+v", text, hits)
		}
	}
}

func TestNearestSpellingIsOfferedWhenNothingMatches(t *testing.T) {
	s := fresh(t)
	keptManual(s)
	for typed, want := range map[string]string{
		"Dedlock abrots": "deadlocks aborts", "transacti": "transaction", "deadlock": "", "zqxw": "none",
	} {
		got := "none"
		if hits := must(s.History.Find(ctx, Query{Text: typed, Limit: 5})); len(hits) > 0 {
			got = hits[0].Respelled
		}
		if got != want {
			t.Errorf("%s: offered %q, want %q", typed, got, want)
		}
	}
	if hits := must(s.History.Find(ctx,
		Query{Text: "dedlock", Limit: 5, Accept: func(Item) bool { return false }})); len(hits) != 0 {
		t.Errorf("a page that may not be seen gave %+v", hits)
	}
}

func TestASnippetFromTheMiddleOfALongBlockKeepsItsCode(t *testing.T) {
	s := fresh(t)
	code := strings.Repeat("step()\n", 600) + "handlers[name](request)\n"
	s.Append(person, pageEntry("p", "Routing", "# Routing\n\nIntro.\n\n## Code\n\n<pre>\n"+code+"</pre>"))
	hits := must(s.History.Find(ctx, Query{Text: "handlers", Limit: 1, SnippetBytes: 100}))
	if len(hits) != 1 || !strings.Contains(hits[0].Snippet, "handlers[name](request)") {
		t.Errorf("got %+v", hits)
	}
}
