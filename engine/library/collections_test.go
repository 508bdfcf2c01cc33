package library

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func keptPage(name, title, text string) CrawlResult {
	page := pageEntry(name, title, text).Item
	return CrawlResult{CrawlURL: CrawlURL{Key: page.Key, URL: page.URL, Kept: true, ETag: `"1"`}, Page: &page}
}

func keep(s *Store, name string, results ...CrawlResult) Collection {
	collection := must(s.Collections.Add(ctx,
		Collection{Name: name, Root: site(name + "/"), Rules: Rules{MaxPages: 5000, Exclude: []string{"old/*"}}}))
	return update(s, collection, results...)
}

func update(s *Store, collection Collection, results ...CrawlResult) Collection {
	crawl := must(s.Collections.StartCrawl(ctx, collection.ID, collection.Rules))
	must(crawl.Save(ctx, results))
	return must(crawl.Commit(ctx, true))
}

func keptManual(s *Store) Collection {
	return keep(s, "manual",
		keptPage("manual/vacuum", "Vacuuming", "# Vacuuming\n\n## Cost\n\nSet `vacuum_cost` low."),
		keptPage("manual/locks", "Locks", "# Locks\n\n## Deadlocks\n\nA deadlock aborts one transaction."),
		CrawlResult{CrawlURL: CrawlURL{Key: site("manual/moved"), URL: site("manual/moved"), SameAs: site("manual/locks")}})
}

func TestKeptPagesAreInNoTimelineAndOutliveSessions(t *testing.T) {
	s := fresh(t)
	manual := keptManual(s)
	if manual.Pages != 2 || manual.Bytes == 0 || manual.Unfinished || len(must(s.History.Timeline(ctx, 0, 9))) != 0 ||
		len(s.History.Visited(ctx, []string{site("manual/locks")})) != 0 {
		t.Errorf("got %+v", manual)
	}
	for _, remove := range []func(Item) error{
		func(page Item) error { return s.History.Delete(ctx, page.ID) },
		func(Item) error { return s.DeleteSession(ctx, must(s.Sessions.Current(ctx)).ID, nil) },
	} {
		page, _ := s.Collections.Kept(ctx, site("manual/moved"), anyItem)
		if id := s.Append(person, Entry{Item: page}).ItemID(ctx); id != page.ID || page.Title != "Locks" {
			t.Fatalf("read %+v as item %d", page, id)
		}
		check(t, remove(page))
		if len(must(s.History.Timeline(ctx, 0, 9))) != 0 || len(found(s, "deadlock")) != 1 {
			t.Error("the entry stayed, or the kept page went")
		}
	}
	check(t, s.Clear(ctx, nil))
	if len(must(s.Collections.List(ctx))) != 0 || onDisk(s, "manual") {
		t.Error("clearing left the collection")
	}
}

func TestKeptPagesAreNotTrimmedAndPushNothingOut(t *testing.T) {
	s := fresh(t)
	s.Limit(1 << 20)
	s.Append(person, pageEntry("read", "Read", prose(0, 500)))
	var pages []CrawlResult
	for i := range 30 {
		pages = append(pages, keptPage(fmt.Sprint("big/", i), "Kept", strings.Repeat("-", 40_000)))
	}
	keep(s, "big", pages...)
	s.Append(person, pageEntry("later", "Later", "text"))
	check(t, s.Close(context.Background(), nil))
	s = beside(t, s)
	if s.History.Size() < 1<<20 || must(s.Collections.List(ctx))[0].Pages != 30 ||
		len(must(s.History.Timeline(ctx, 0, 9))) != 2 {
		t.Errorf("%d bytes, %+v", s.History.Size(), must(s.Collections.List(ctx)))
	}
}

func TestReplacedAndDroppedPagesStayOnlyIfTheyWereRead(t *testing.T) {
	s := fresh(t)
	manual := keptManual(s)
	other := keep(s, "other", keptPage("manual/vacuum", "Vacuuming", "# Vacuuming\n\n## Cost\n\nSet `vacuum_cost` low."))
	read, _ := s.Collections.Kept(ctx, site("manual/locks"), anyItem)
	s.Append(agent, Entry{Item: read})
	update(s, manual, keptPage("manual/locks", "Locks", "zqxnew"))
	now, _ := s.Collections.Kept(ctx, site("manual/locks"), anyItem)
	if now.Text != "zqxnew" || must(s.History.Item(ctx, read.ID)).Text != read.Text {
		t.Errorf("kept %+v", now)
	}
	check(t, s.Collections.Drop(ctx, manual.ID, nil))
	left := must(s.Collections.List(ctx))
	if len(left) != 1 || left[0].Pages != other.Pages || onDisk(s, "zqx") || len(found(s, "deadlock")) != 1 ||
		!slices.Equal(found(s, "vacuum_cost"), []string{"Vacuuming"}) {
		t.Errorf("left %+v", left)
	}
	checkIntegrity(t, s)
}

func TestStagedAndPreviousPagesAreNotFoundAndOnlyOneVersionBackIsKept(t *testing.T) {
	s := fresh(t)
	manual := keep(s, "manual", keptPage("manual/a", "A", "zqxfirst"))
	seen := func() (words []string) {
		page, _ := s.Collections.Kept(ctx, site("manual/a"), anyItem)
		for _, word := range []string{"zqxfirst", "zqxsecond", "zqxthird"} {
			if len(found(s, word)) > 0 {
				words = append(words, word)
			}
		}
		for _, item := range s.Copies(ctx, Page, site("manual/a")) {
			words = append(words, must(s.History.Item(ctx, item.ID)).Text)
		}
		return slices.Compact(append(words, page.Text))
	}
	want := func(word string) {
		t.Helper()
		if got := seen(); !slices.Equal(got, []string{word}) {
			t.Errorf("the library shows %q, want only %s", got, word)
		}
	}
	crawl := must(s.Collections.StartCrawl(ctx, manual.ID, manual.Rules))
	must(crawl.Save(ctx, []CrawlResult{keptPage("manual/a", "A", "zqxsecond")}))
	want("zqxfirst")
	must(crawl.Commit(ctx, true))
	want("zqxsecond")
	must(s.Collections.UndoUpdate(ctx, manual.ID))
	want("zqxfirst")
	must(s.Collections.UndoUpdate(ctx, manual.ID))
	want("zqxsecond")
	update(s, manual, keptPage("manual/a", "A", "zqxthird"))
	want("zqxthird")
	if count := must(read(ctx, s, func(w *txn) int64 { return w.number(`SELECT count(*) FROM items`) })); count != 2 {
		t.Errorf("%d copies are stored, want this one and the one before", count)
	}
	checkIntegrity(t, s)
}

func TestLaterRunTakesACollectionFromAnEarlierOne(t *testing.T) {
	s := fresh(t)
	manual := keptManual(s)
	earlier := must(s.Collections.StartCrawl(ctx, manual.ID, manual.Rules))
	must(beside(t, s).Collections.StartCrawl(ctx, manual.ID, manual.Rules))
	_, saveErr := earlier.Save(ctx, []CrawlResult{keptPage("manual/locks", "Locks", "zqxlate")})
	_, commitErr := earlier.Commit(ctx, true)
	if !strings.Contains(fmt.Sprint(saveErr), "Another forage") || commitErr == nil || len(found(s, "deadlock")) != 1 {
		t.Errorf("the earlier run gave %v and %v", saveErr, commitErr)
	}
}
