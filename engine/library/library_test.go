package library

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

var (
	ctx    = context.Background()
	person = Who{}
	agent  = Who{Agent: true, Session: "0199-abc"}
)

func openIn(t testing.TB, dir string) *Store {
	s := New(dir)
	t.Cleanup(func() { _ = s.Close(context.Background(), nil) })
	return s
}

func fresh(t testing.TB) *Store { return openIn(t, filepath.Join(t.TempDir(), "a dir?#%20")) }

// beside is another process's view of the same library.
func beside(t testing.TB, s *Store) *Store { return openIn(t, filepath.Dir(s.path)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func site(name string) string { return "https://example.org/" + name }

func pageEntry(name, title, text string) Entry {
	return Entry{Item: PageItem(site(name), providers.Page{URL: site(name), Title: title, Text: text})}
}

func found(s *Store, text string) (labels []string) {
	for _, hit := range must(s.History.Find(ctx, Query{Text: text, Limit: 20, SnippetBytes: 100, Searches: true})) {
		labels = append(labels, hit.Item.Label())
	}
	return labels
}

func onDisk(s *Store, text string) bool {
	return slices.ContainsFunc(must(os.ReadDir(filepath.Dir(s.path))), func(file os.DirEntry) bool {
		// Closing the shared-memory file would drop this process's locks on it.
		return !strings.HasSuffix(file.Name(), "-shm") &&
			bytes.Contains(must(os.ReadFile(filepath.Join(filepath.Dir(s.path), file.Name()))), []byte(text))
	})
}

func TestNothingIsMadeUntilFirstUseAndThenItIsPrivate(t *testing.T) {
	s := fresh(t)
	check(t, beside(t, s).Close(context.Background(), nil))
	if _, err := os.Stat(filepath.Dir(s.path)); err == nil {
		t.Fatal("the folder was made without a use")
	}
	s.Append(person, pageEntry("a", "A", "text"))
	check(t, s.Flush())
	for _, path := range []string{filepath.Dir(s.path), s.path, s.path + "-wal", s.path + "-shm"} {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
}

func TestPageIsRecalledWholeBeforeAndAfterItIsWritten(t *testing.T) {
	s := fresh(t)
	page := providers.Page{
		URL: site("moved"), Title: "T", ContentType: "text/html", Text: "語 text", Anchors: map[string]int{"a": 4},
		Audience: wire.Behind("10.0.0.1"), Notes: []string{"note"},
	}
	item := PageItem(site("asked?utm_source=x"), page)
	item.Provider = "jina"
	s.Append(agent, Entry{Item: item})
	for _, view := range []*Store{s, beside(t, s)} {
		for _, key := range []string{site("asked"), site("moved")} {
			if item, ok := view.History.Recall(ctx, Page, key, anyItem); !ok || !reflect.DeepEqual(item.Page(), page) ||
				item.Provider != "jina" {
				t.Errorf("%s: got %+v", key, item)
			}
		}
		if _, ok := view.History.Recall(ctx, Page, site("asked"), func(i Item) bool { return i.Provider == "direct" }); ok {
			t.Error("recalled another provider's copy")
		}
		check(t, s.Flush())
	}
	got := s.History.Visited(ctx, []string{site("asked#top"), site("moved"), site("Asked")})
	if len(got) != 2 || got[site("Asked")] {
		t.Errorf("visited: %v", got)
	}
}

func TestTimelineKeepsTheVeryTextThatWasSeen(t *testing.T) {
	s := fresh(t)
	s.Append(agent, pageEntry("a", "A", "first wording"))
	s.Append(agent, pageEntry("a", "A", "first wording"))
	s.Append(person, pageEntry("a", "A", "second wording"))
	var got []string
	for _, entry := range must(s.History.Timeline(ctx, 0, 10)) {
		got = append(got, fmt.Sprint(entry.Session.Agent, " ", must(s.History.Item(ctx, entry.Item.ID)).Text))
	}
	if want := []string{"false second wording", "true first wording"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if item, _ := s.History.Recall(ctx, Page, site("a"), anyItem); item.Text != "second wording" {
		t.Errorf("recalled %q", item.Text)
	}
	if got := found(s, "wording"); len(got) != 1 {
		t.Errorf("one page is listed as %q", got)
	}
}

func TestUsingACachedCopyDoesNotMakeItYounger(t *testing.T) {
	s := fresh(t)
	entry := pageEntry("a", "A", "text")
	entry.Item.StoredAt = time.Now().Add(-time.Hour)
	s.Append(person, entry)
	check(t, s.Flush())
	item, _ := s.History.Recall(ctx, Page, site("a"), anyItem)
	s.Append(agent, Entry{Item: item, Cached: true})
	check(t, s.Flush())
	again, _ := s.History.Recall(ctx, Page, site("a"), anyItem)
	if again.ID != item.ID || time.Since(again.StoredAt) < time.Hour {
		t.Errorf("got %+v", again)
	}
}

func TestSessionsSwitchRenameAndResume(t *testing.T) {
	s := fresh(t)
	s.Append(person, Entry{Item: Item{Kind: Search, Key: "k1", Title: "old query"}})
	timeouts := must(s.Sessions.Switch(ctx, "  timeouts "))
	s.Append(person, Entry{Item: Item{Kind: Search, Key: "k2", Title: "new query"}})
	s.Append(agent, Entry{Item: Item{Kind: Search, Key: "k3", Title: "agent's query"}})
	s.Append(person, pageEntry("a", "A", "text"))
	check(t, s.Bookmarks.SetPlace(ctx, Item{URL: site("a#x")}, 3))
	must(s.Sessions.Switch(ctx, FirstSession))
	other := beside(t, s)
	resumed := must(other.Sessions.Switch(ctx, "Timeouts"))
	if resumed.ID != timeouts.ID || resumed.Entries != 2 || resumed.Topic != "new query" || resumed.PlaceOffset != 3 ||
		must(other.History.Item(ctx, resumed.Place)).Title != "A" {
		t.Errorf("resumed %+v", resumed)
	}
	if got := s.History.Recent(ctx, Search); !slices.Equal(got, []string{"new query", "old query"}) {
		t.Errorf("recent: %q", got)
	}
	agents := must(s.Sessions.Named(ctx, agent.Session))
	for _, name := range []string{" ", FirstSession, agents.Name, strings.Repeat("x", 61)} {
		if s.Sessions.Rename(ctx, timeouts.ID, name) == nil {
			t.Errorf("renamed to %q", name)
		}
	}
	if _, err := s.Sessions.Switch(ctx, agents.Name); err == nil {
		t.Error("switched into an agent's session")
	}
	check(t, s.Sessions.Rename(ctx, timeouts.ID, "deadlines"))
	if got := must(s.Sessions.Current(ctx)).Name; got != "deadlines" {
		t.Errorf("current is %q", got)
	}
}

func TestPinsTakeTheirPageAndItsPrivacy(t *testing.T) {
	s := fresh(t)
	early := must(s.Pin(ctx, Item{Pinned: PinnedResult, URL: site("a"), Title: "A"}))
	entry := pageEntry("a", "A", "one two three")
	entry.Item.Audience = wire.Behind("10.1.1.1")
	s.Append(person, entry)
	s.Append(person, pageEntry("a", "A", "extracted otherwise"))
	passage := Item{Pinned: PinnedPassage, URL: site("a"), Body: Body{Text: "two"}, Offset: 4}
	first := must(s.Pin(ctx, passage))
	passage.Note = "worth it"
	if again := must(s.Pin(ctx, passage)); again.Item.ID != first.Item.ID || again.Item.Note != "worth it" {
		t.Errorf("pinning twice gave %+v", again.Item)
	}
	for _, id := range []int64{early.Item.ID, first.Item.ID} {
		pin := must(s.History.Item(ctx, id))
		if pin.Audience != wire.Behind("10.1.1.1") || must(s.History.Item(ctx, pin.Source)).Text != "one two three" {
			t.Errorf("got %+v", pin)
		}
	}
}

func TestDeletedTextLeavesTheFile(t *testing.T) {
	for name, remove := range map[string]func(*Store) error{
		"entries": func(s *Store) (err error) {
			for _, entry := range must(s.History.Timeline(ctx, must(s.Sessions.Named(ctx, "secret")).ID, Everything)) {
				err = errors.Join(err, s.History.Delete(ctx, entry.Item.ID))
			}
			return err
		},
		"session":    func(s *Store) error { return s.DeleteSession(ctx, must(s.Sessions.Named(ctx, "secret")).ID, nil) },
		"everything": func(s *Store) error { return s.Clear(ctx, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			s := fresh(t)
			s.Append(person, pageEntry("kept", "Kept", "harmless"))
			must(s.Sessions.Switch(ctx, "secret"))
			s.Append(person, pageEntry("kept", "Kept", "harmless"))
			s.Append(person, pageEntry("zqxaddress", "Zqxtitle", "zqxbody "+prose(1, 5000)))
			s.Append(person, pageEntry("zqxaddress", "Zqxtitle", "zqxchanged"))
			s.Append(person, Entry{Item: Item{
				Kind: Search, Key: "zqxkey", Title: "zqxquery", Body: Body{Results: []providers.Result{{Snippet: "zqxsnippet"}}},
			}})
			must(s.Pin(ctx, Item{Pinned: PinnedPage, URL: site("zqxaddress"), Note: "zqxnote"}))
			check(t, s.Bookmarks.SetPlace(ctx, Item{URL: site("zqxaddress")}, 1))
			for i := range 40 {
				s.Append(agent, pageEntry(fmt.Sprint(i), "Other", prose(i, 300)))
				check(t, s.Flush())
			}
			other := beside(t, s)
			if !onDisk(s, "zqx") || len(found(other, "zqxbody")) == 0 {
				t.Fatal("nothing to delete")
			}
			check(t, remove(s))
			if name == "entries" {
				eventually(t, "the text to leave the file", func() bool { return !onDisk(s, "zqx") })
			}
			if onDisk(s, "zqx") || len(found(other, "zqx")) > 0 {
				t.Error("the text is still there")
			}
			if kept := len(found(other, "harmless")) == 1; kept != (name == "session") {
				t.Errorf("the page that another session read too: kept is %v", kept)
			}
			checkIntegrity(t, s)
		})
	}
}

func TestReplacedNoteLeavesTheFile(t *testing.T) {
	s := fresh(t)
	note := must(s.Pin(ctx, Item{Pinned: PinnedNote, Note: "zqxfirst"}))
	must(s.Pins.EditNote(ctx, note.Item.ID, note.Item.Note, "second"))
	eventually(t, "the old note to leave the file", func() bool { return !onDisk(s, "zqx") })
	if len(found(s, "second")) != 1 {
		t.Error("the note was not replaced")
	}
}

func TestSizeBoundDropsOldestUnpinnedPages(t *testing.T) {
	s := fresh(t)
	s.Limit(1 << 20)
	s.Append(person, Entry{Item: Item{Kind: Search, Key: "k", Title: "query"}})
	const pages = 60
	for i := range pages {
		s.Append(person, pageEntry(fmt.Sprint(i), fmt.Sprint("Page ", i), prose(i, 100)+strings.Repeat("-", 20_000)))
		if i == 0 {
			must(s.Pin(ctx, Item{Pinned: PinnedResult, URL: site("0"), Note: "keeper"}))
		}
		check(t, s.Flush())
	}
	check(t, s.Close(context.Background(), nil))
	s = beside(t, s)
	var kept []int
	for i := range pages {
		if _, ok := s.History.Recall(ctx, Page, site(fmt.Sprint(i)), anyItem); ok {
			kept = append(kept, i)
		}
	}
	if len(kept) < 15 || kept[0] != 0 || kept[1] != pages-len(kept)+1 {
		t.Errorf("kept %v", kept)
	}
	if len(found(s, "keeper")) != 1 || len(s.History.Recent(ctx, Search)) != 1 ||
		must(s.Sessions.Current(ctx)).Entries != len(kept)+2 {
		t.Errorf("the pin or the search went, or the count is off: %+v", must(s.Sessions.Current(ctx)))
	}
	check(t, s.Close(context.Background(), nil))
	if size := s.History.Size(); size > 1<<20 {
		t.Errorf("%d bytes", size)
	}
}

func TestWatchSeesARecordThatNobodyFlushed(t *testing.T) {
	s := fresh(t)
	watcher := beside(t, s)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var counts []int
	watcher.History.Watch(ctx, func() {
		counts = append(counts, len(must(watcher.History.Timeline(ctx, 0, 9))))
		if len(counts) == 1 {
			s.Append(agent, pageEntry("a", "A", "text"))
		} else {
			stop()
		}
	})
	if !slices.Equal(counts, []int{0, 1}) {
		t.Errorf("saw %v entries", counts)
	}
}

func TestLoweredBoundIsReachedInOneWrite(t *testing.T) {
	s := fresh(t)
	for i := range 300 {
		s.Append(agent, pageEntry(fmt.Sprint(i), "Page", strings.Repeat("-", 8000)))
	}
	check(t, s.Flush())
	s.Limit(1 << 20)
	s.Append(agent, pageEntry("last", "Last", "text"))
	check(t, s.Close(context.Background(), nil))
	kept := len(must(beside(t, s).History.Timeline(ctx, 0, Everything)))
	if kept < 30 || must(os.Stat(s.path)).Size() > 1<<20 {
		t.Errorf("%d pages in %d bytes", kept, s.History.Size())
	}
}

// research fills a library with one of everything, and gives the pins.
func research(t *testing.T, s *Store) (pins []int64) {
	must(s.Sessions.Switch(ctx, "timeouts"))
	s.Append(person, Entry{Item: Item{
		Kind: Search, Provider: "tavily", Key: "k", Title: "asyncio *timeout*",
		Body: Body{Results: []providers.Result{{Title: "Tasks", URL: site("tasks")}}},
	}})
	tasks := pageEntry("tasks", "Tasks [3.13]",
		"# Tasks\n\nA timeout cancels the task.\n\nIt raises TimeoutError in C++ and 東京.")
	tasks.Item.Anchors = map[string]int{"raises": 38}
	s.Append(person, tasks)
	s.Append(person, pageEntry("a_(b)", "Streams", "Streams have no deadline."))
	s.Append(agent, Entry{Item: tasks.Item, Find: "timeout", Cached: true})
	s.Append(person, Entry{Item: Item{Kind: Answer, Provider: "codex", Key: "q", Title: "Which error?", Body: Body{
		Text: "TimeoutError.", Results: []providers.Result{{Title: "Errors", URL: site("errors")},
			{URL: site("tasks#raises")}}, Payload: json.RawMessage(`{"a":1}`)}}})
	check(t, s.Bookmarks.SetPlace(ctx, Item{URL: site("tasks")}, 9))
	for _, pin := range []Item{
		{
			Pinned: PinnedPassage, URL: site("tasks"), Offset: 9, Note: "use \x1b]0;x\x07this",
			Body: Body{Text: tasks.Item.Text[9:]},
		},
		{Pinned: PinnedNote, Note: "Ask about retries."},
		{Pinned: PinnedResult, URL: site("unread"), Title: "Unread", Body: Body{Text: "A snippet."}},
		{Pinned: PinnedAnswer, Title: "Which error?", Body: Body{Text: "TimeoutError."}},
	} {
		pins = append(pins, must(s.Pin(ctx, pin)).Item.ID)
	}
	return pins
}

func answer(s *Store, parent int64, question string, body Body) int64 {
	return s.Append(person, Entry{Item: Item{Kind: Answer, Key: question, Title: question, Parent: parent, Body: body}}).
		ItemID(ctx)
}

// contentsOf is all that a session holds, as text.
func contentsOf(s *Store, session Session) (text string) {
	_ = s.History.Read(ctx, func(stored Snapshot) {
		for _, entry := range slices.Concat(stored.Entries(session), stored.Pins(session.ID)) {
			item, _ := stored.Whole(entry.Item)
			text += fmt.Sprintln(item.ID, item.Kind, item.Title, item.URL, item.Note, item.Source, item.Parent,
				entry.At, item.Body)
		}
	})
	return text
}
