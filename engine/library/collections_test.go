package library

import (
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
	collection := must(s.SaveCollection(ctx, Collection{Name: name, Root: site(name + "/"), Rules: Rules{MaxPages: 5000, Exclude: []string{"old/*"}}}))
	must(s.SaveCrawl(ctx, collection.ID, results))
	return must(s.FinishCrawl(ctx, collection.ID))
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
	if manual.Pages != 2 || manual.Bytes == 0 || manual.Unfinished || len(must(s.TimelineContext(ctx, 0, 9))) != 0 || len(s.VisitedContext(ctx, []string{site("manual/locks")})) != 0 {
		t.Errorf("got %+v", manual)
	}
	for _, remove := range []func(Item) error{
		func(page Item) error { return s.DeleteContext(ctx, page.ID) },
		func(Item) error { return s.DeleteSessionContext(ctx, must(s.CurrentContext(ctx)).ID, nil) },
	} {
		page, _ := s.Kept(ctx, site("manual/moved"), anyItem)
		if id := s.Append(person, Entry{Item: page}).ItemID(ctx); id != page.ID || page.Title != "Locks" {
			t.Fatalf("read %+v as item %d", page, id)
		}
		check(t, remove(page))
		if len(must(s.TimelineContext(ctx, 0, 9))) != 0 || len(found(s, "deadlock")) != 1 {
			t.Error("the entry stayed, or the kept page went")
		}
	}
	check(t, s.ClearContext(ctx, nil))
	if len(must(s.Collections(ctx))) != 0 || onDisk(s, "manual") {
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
	check(t, s.Close())
	if s = beside(t, s); s.Size() < 1<<20 || must(s.Collections(ctx))[0].Pages != 30 || len(must(s.TimelineContext(ctx, 0, 9))) != 2 {
		t.Errorf("%d bytes, %+v", s.Size(), must(s.Collections(ctx)))
	}
}

func TestReplacedAndDroppedPagesStayOnlyIfTheyWereRead(t *testing.T) {
	s := fresh(t)
	manual := keptManual(s)
	other := keep(s, "other", keptPage("manual/vacuum", "Vacuuming", "# Vacuuming\n\n## Cost\n\nSet `vacuum_cost` low."))
	read, _ := s.Kept(ctx, site("manual/locks"), anyItem)
	s.Append(agent, Entry{Item: read})
	must(s.SaveCrawl(ctx, manual.ID, []CrawlResult{keptPage("manual/locks", "Locks", "zqxnew")}))
	if now, _ := s.Kept(ctx, site("manual/locks"), anyItem); now.Text != "zqxnew" || must(s.ItemContext(ctx, read.ID)).Text != read.Text {
		t.Errorf("kept %+v", now)
	}
	check(t, s.DropCollection(ctx, manual.ID, nil))
	left := must(s.Collections(ctx))
	if len(left) != 1 || left[0].Pages != other.Pages || onDisk(s, "zqx") || len(found(s, "deadlock")) != 1 || !slices.Equal(found(s, "vacuum_cost"), []string{"Vacuuming"}) {
		t.Errorf("left %+v", left)
	}
	checkIntegrity(t, s)
}
