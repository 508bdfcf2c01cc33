package library

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"forage/providers"
)

func TestMovedFileHoldsEverythingAndANewOneStarts(t *testing.T) {
	for name, c := range map[string]struct {
		use     func(*testing.T, *Store)
		entries int
	}{
		"a pin, at once": {func(_ *testing.T, s *Store) { must(s.Pin(ctx, Item{Pinned: PinnedNote, Note: "mine"})) }, 1},
		"pages, once idle": {func(t *testing.T, s *Store) {
			for i := range 20 {
				s.Append(person, pageEntry(fmt.Sprint(i), "Page", prose(i, 200)))
			}
			check(t, s.Flush())
			eventually(t, "an empty log", func() bool { return must(os.Stat(s.path+"-wal")).Size() == 0 })
		}, 20},
	} {
		t.Run(name, func(t *testing.T) {
			s, moved := fresh(t), openIn(t, t.TempDir())
			c.use(t, s)
			check(t, os.Rename(s.path, moved.path))
			other := beside(t, s)
			must(other.Pin(ctx, Item{Pinned: PinnedNote, Note: "new"}))
			copied := openIn(t, t.TempDir())
			check(t, os.WriteFile(copied.path, must(os.ReadFile(moved.path)), 0o600))
			check(t, s.Close(context.Background(), nil))
			other.Append(person, pageEntry("later", "Later", "text"))
			check(t, other.Flush())
			for store, want := range map[*Store]int{copied: c.entries, moved: c.entries, beside(t, s): 2} {
				if got := must(store.History.Timeline(ctx, 0, Everything)); len(got) != want {
					t.Errorf("%d entries, want %d", len(got), want)
				}
				checkIntegrity(t, store)
			}
		})
	}
}

func withPages(t *testing.T, count int) *Store {
	s := fresh(t)
	for i := range count {
		s.Append(person, pageEntry(fmt.Sprint(i), "Page", "text"))
	}
	check(t, s.Flush())
	return s
}

func TestLongDeletionLetsOthersPinAndCanBeStopped(t *testing.T) {
	for name, remove := range map[string]func(context.Context, *Store, func(Progress)) error{
		"session": func(ctx context.Context, s *Store, progress func(Progress)) error {
			return s.DeleteSession(ctx, 1, progress)
		},
		"everything": func(ctx context.Context, s *Store, progress func(Progress)) error {
			return s.Clear(ctx, progress)
		},
	} {
		t.Run(name, func(t *testing.T) {
			const pages = 140
			s := withPages(t, pages)
			stopped, stop := context.WithCancel(ctx)
			var last Progress
			err := remove(stopped, s, func(p Progress) { last = p; stop() })
			if left := must(s.Sessions.Current(ctx)).Entries; !errors.Is(err, context.Canceled) || last.Total != pages ||
				left == 0 || left != pages-last.Done {
				t.Errorf("%v after %+v, with %d left", err, last, left)
			}
			checkIntegrity(t, s)

			pinned := false
			check(t, remove(ctx, s, func(Progress) {
				if !pinned {
					pinned = must(beside(t, s).Pin(ctx, Item{Pinned: PinnedNote, Note: "meanwhile"})).Item.ID != 0
				}
			}))
			if left := must(s.History.Timeline(ctx, 0, Everything)); len(left) != 1 || left[0].Item.Note != "meanwhile" {
				t.Errorf("left %+v", left)
			}
			checkIntegrity(t, s)
		})
	}
}

func TestStoppedScrubIsFinishedByTheNextWriter(t *testing.T) {
	s := withPages(t, 3)
	s.Append(agent, pageEntry("a", "A", "zqxword"))
	stopped, stop := context.WithCancel(ctx)
	_ = s.DeleteSession(stopped, must(s.Sessions.Named(ctx, agent.Session)).ID, func(Progress) { stop() })
	check(t, s.Close(context.Background(), nil))
	if !onDisk(s, "zqx") {
		t.Fatal("nothing was left to scrub")
	}
	beside(t, s).Append(person, pageEntry("b", "B", "text"))
	eventually(t, "the word to leave the file", func() bool { return !onDisk(s, "zqx") })
}

func TestRecordsAreWrittenAfterALockWithNoFurtherCall(t *testing.T) {
	dir := withOnePage(t)
	s, holder := openIn(t, dir), rawSQL(t, dir, `BEGIN IMMEDIATE`)
	for i := range 5 {
		s.Append(agent, pageEntry(fmt.Sprint(i), "Page", "text"))
	}
	if s.Flush() == nil {
		t.Fatal("flushed through the lock")
	}
	must(holder.Exec(`ROLLBACK`))
	other := beside(t, s)
	eventually(t, "five more entries", func() bool { return len(must(other.History.Timeline(ctx, 0, 9))) == 6 })
}

func TestCancelEndsTheWaitForALock(t *testing.T) {
	dir := withOnePage(t)
	rawSQL(t, dir, `BEGIN IMMEDIATE`)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := openIn(t, dir).Pin(cancelled, Item{Pinned: PinnedNote, Note: "x"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestReadOnlyLibraryOfAnyFormatIsListedReadAndSearched(t *testing.T) {
	for version := 1; version <= len(migrations); version++ {
		s := fromFixture(t, fmt.Sprint("v", version))
		before := must(os.ReadFile(s.path))
		check(t, os.Chmod(s.path, 0o400))
		page, _ := s.History.Recall(ctx, Page, site("tasks"), anyItem)
		if len(must(s.Sessions.List(ctx, 9))) != 2 || page.Text == "" || len(found(s, "c++ 東京")) != 2 {
			t.Errorf("version %d: read %+v", version, page)
		}
		if _, err := s.Pin(ctx, Item{Pinned: PinnedNote, Note: "x"}); !strings.Contains(fmt.Sprint(err), "read-only") {
			t.Errorf("version %d: pinning gave %v", version, err)
		}
		check(t, s.Close(context.Background(), nil))
		if string(before) != string(must(os.ReadFile(s.path))) || len(must(os.ReadDir(filepath.Dir(s.path)))) != 1 {
			t.Errorf("version %d: the folder was changed", version)
		}
	}
}

func TestPinnedAnswerCitesItsOwnSources(t *testing.T) {
	s := fresh(t)
	answer := func(source string) int64 {
		return s.Append(person, Entry{Item: Item{
			Kind: Answer, Key: "q", Title: "Which?", Body: Body{Text: "That.", Results: []providers.Result{{URL: site(source)}}},
		}}).ItemID(ctx)
	}
	first, _ := answer("first"), answer("second")
	pin := must(s.History.Item(ctx, must(s.Pin(ctx, Item{Pinned: PinnedAnswer, Title: "Which?", Parent: first})).Item.ID))
	if pin.Text != "That." || len(pin.Results) != 1 || pin.Results[0].URL != site("first") {
		t.Errorf("got %+v", pin)
	}
}

// A real full disk takes root to make.
func TestDeletingWorksOnAFullDisk(t *testing.T) {
	dir := t.TempDir()
	if err := exec.Command("mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", dir).Run(); err != nil {
		t.Skip("cannot mount a small file system: ", err)
	}
	t.Cleanup(func() { check(t, exec.Command("umount", dir).Run()) })
	s := openIn(t, dir)
	for i := range 6 {
		s.Append(Who{Agent: i%2 == 0}, pageEntry(fmt.Sprint(i), "Page", prose(i, 300)+strings.Repeat("-", 200_000)))
	}
	check(t, s.Close(context.Background(), nil))
	for left, remove := range []func(*Store) error{
		func(s *Store) error { return s.DeleteSession(ctx, 1, nil) },
		func(s *Store) error { return s.Clear(ctx, nil) },
	} {
		if os.WriteFile(filepath.Join(dir, fmt.Sprint("filler", left)), make([]byte, 12<<20), 0o600) == nil {
			t.Fatal("the disk is not full")
		}
		s = openIn(t, dir)
		check(t, remove(s))
		if got := len(must(s.History.Timeline(ctx, 0, 9))); got != 3*(1-left) {
			t.Errorf("%d entries are left", got)
		}
		check(t, s.Close(context.Background(), nil))
	}
}
