package library

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"forage/providers"
)

// research fills a library with one of everything, and gives the pins.
func research(t *testing.T, s *Store) (pins []int64) {
	must(s.SwitchContext(ctx, "timeouts"))
	s.Record(person, Entry{Item: Item{Kind: Search, Provider: "tavily", Key: "k", Title: "asyncio *timeout*", Body: Body{Results: []providers.Result{{Title: "Tasks", URL: site("tasks")}}}}})
	tasks := pageEntry("tasks", "Tasks [3.13]", "# Tasks\n\nA timeout cancels the task.\n\nIt raises TimeoutError in C++ and 東京.")
	tasks.Item.Anchors = map[string]int{"raises": 38}
	s.Record(person, tasks)
	s.Record(person, pageEntry("a_(b)", "Streams", "Streams have no deadline."))
	s.Record(agent, Entry{Item: tasks.Item, Find: "timeout", Cached: true})
	s.Record(person, Entry{Item: Item{Kind: Answer, Provider: "codex", Key: "q", Title: "Which error?", Body: Body{
		Text: "TimeoutError.", Results: []providers.Result{{Title: "Errors", URL: site("errors")}, {URL: site("tasks#raises")}}, Payload: json.RawMessage(`{"a":1}`)}}})
	check(t, s.SetPlaceContext(ctx, Item{URL: site("tasks")}, 9))
	for _, pin := range []Item{
		{Pinned: PinnedPassage, URL: site("tasks"), Offset: 9, Note: "use \x1b]0;x\x07this", Body: Body{Text: tasks.Item.Text[9:]}},
		{Pinned: PinnedNote, Note: "Ask about retries."},
		{Pinned: PinnedResult, URL: site("unread"), Title: "Unread", Body: Body{Text: "A snippet."}},
		{Pinned: PinnedAnswer, Title: "Which error?", Body: Body{Text: "TimeoutError."}},
	} {
		pins = append(pins, must(s.PinContext(ctx, pin)).Item.ID)
	}
	return pins
}

const wantedBrief = `# timeouts

## Notes

- Ask about retries.

## Pinned

**Tasks \[3.13\]** [1]

> A timeout cancels the task.
>
> It raises TimeoutError in C++ and 東京.

Note: use this

**Unread** [2]

> A snippet.

## Answers

### Which error?

TimeoutError.

Drawn from [4], [1].

## Searches

- asyncio \*timeout\*

## Sources

1. [Tasks \[3.13\]](https://example.org/tasks) (read DATE)
2. [Unread](https://example.org/unread) (pinned DATE)
3. [Streams](<https://example.org/a_(b)>) (read DATE)
4. [Errors](https://example.org/errors) (cited DATE)
`

func exported(write func(context.Context, io.Writer, Session) error, session Session) string {
	var out strings.Builder
	must(0, write(ctx, &out, session))
	return out.String()
}

func undated(text string) string {
	return regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllString(text, "DATE")
}

func TestSessionExportsAsACitedBrief(t *testing.T) {
	s := fresh(t)
	research(t, s)
	if got := undated(exported(s.WriteMarkdown, must(s.CurrentContext(ctx)))); got != wantedBrief {
		t.Errorf("got:\n%s", got)
	}
}

func TestSessionExportsWholeAsJSON(t *testing.T) {
	s := fresh(t)
	research(t, s)
	var got struct {
		Session string
		Entries []struct{ Kind, Pinned, Text, Note string }
	}
	check(t, json.Unmarshal([]byte(exported(s.WriteJSON, must(s.CurrentContext(ctx)))), &got))
	if got.Session != "timeouts" || len(got.Entries) != 8 || got.Entries[2].Text != "Streams have no deadline." || got.Entries[4].Note != "use this" {
		t.Errorf("got %+v", got)
	}
}

func TestMessageCitesOnlyPinsThatRemain(t *testing.T) {
	s := fresh(t)
	pins := research(t, s)
	check(t, s.DeleteContext(ctx, pins[2]))
	got := must(s.MessageContext(ctx, append(pins, pins[0])))
	if strings.Count(got, "> A timeout cancels") != 1 || !strings.Contains(got, "Note: Ask about retries.") || !strings.Contains(got, "2. [Errors]") || strings.Contains(got, "Unread") {
		t.Errorf("got:\n%s", got)
	}
	if got := must(s.MessageContext(ctx, pins[2:3])); got != "" {
		t.Errorf("with no pin left: %q", got)
	}
}

var writeFixture = flag.Bool("write-fixture", false, "keep a database of the present schema version in testdata")

// Each schema version leaves a database in testdata, which every later version must open with nothing lost.
func TestDatabaseOfEveryVersionStillOpens(t *testing.T) {
	fixture := func(version int) string { return filepath.Join("testdata", fmt.Sprintf("v%d.db.gz", version)) }
	if *writeFixture {
		s := fresh(t)
		research(t, s)
		check(t, s.Close())
		file := must(os.Create(fixture(len(migrations))))
		packed := gzip.NewWriter(file)
		must(packed.Write(must(os.ReadFile(s.path))))
		check(t, packed.Close())
		check(t, file.Close())
	}
	for version := 1; version <= len(migrations); version++ {
		s, file := openIn(t, t.TempDir()), must(os.Open(fixture(version)))
		check(t, os.WriteFile(s.path, must(io.ReadAll(must(gzip.NewReader(file)))), 0o600))
		check(t, file.Close())
		session := must(s.CurrentContext(ctx))
		page, _ := s.RecallContext(ctx, Page, site("tasks"), anyItem)
		answer, _ := s.RecallContext(ctx, Answer, "q", anyItem)
		if undated(exported(s.WriteMarkdown, session)) != wantedBrief || session.Place != page.ID || page.Anchors["raises"] != 38 || string(answer.Payload) != `{"a":1}` {
			t.Errorf("version %d lost something: %+v, %+v, %+v", version, session, page, answer)
		}
		if len(found(s, "c++ 東京")) != 2 || must(s.NamedContext(ctx, agent.Session)).Entries != 1 {
			t.Errorf("version %d: found %q", version, found(s, "c++ 東京"))
		}
		check(t, s.DeleteSessionContext(ctx, session.ID))
		checkIntegrity(t, s)
	}
}

func TestMigrationRunsOnceAndAFailedOneChangesNothing(t *testing.T) {
	dir, released := withOnePage(t), migrations
	defer func() { migrations = released }()
	migrations = append(released[:len(released):len(released)], `DELETE FROM entries; NOT SQL;`)
	if _, err := openIn(t, dir).CurrentContext(ctx); err == nil {
		t.Error("a broken step passed")
	}
	migrations[len(released)] = `UPDATE items SET title = title || '!';`
	for range 2 {
		if entries := must(openIn(t, dir).TimelineContext(ctx, 0, 9)); len(entries) != 1 || entries[0].Item.Title != "A!" {
			t.Errorf("got %+v", entries)
		}
	}
}
