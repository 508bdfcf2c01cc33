package library

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func checkIntegrity(t *testing.T, s *Store) {
	t.Helper()
	check(t, s.readNow(ctx, func(w *txn) {
		if got := list(w, scalar[string], `PRAGMA integrity_check`); len(got) != 1 || got[0] != "ok" {
			t.Errorf("integrity: %q", got)
		}
		if w.number(`SELECT count(*) FROM pragma_foreign_key_check`)+w.number(`SELECT count(*) FROM sessions
			WHERE entries != (SELECT count(*) FROM entries WHERE session = sessions.id)`) != 0 {
			t.Error("rows disagree with each other")
		}
	}))
}

// rawSQL is another program that has the file open.
func rawSQL(t *testing.T, dir, statements string) *sql.DB {
	db := must(sql.Open("sqlite", filepath.Join(dir, "library.db")))
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	must(db.Exec(statements))
	return db
}

func withOnePage(t *testing.T) (dir string) {
	s := New(t.TempDir())
	s.Append(person, pageEntry("a", "A", prose(1, 3000)))
	check(t, s.Close(context.Background(), nil))
	return filepath.Dir(s.path)
}

func TestUnusableFileWarnsAndIsLeftUntouched(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(t *testing.T, dir, path string)
		want  string
	}{
		"newer": {func(t *testing.T, dir, _ string) {
			_ = rawSQL(t, dir, `PRAGMA user_version = 999`).Close()
		}, "newer forage"},
		"not a database": {func(t *testing.T, _, path string) {
			check(t, os.WriteFile(path, []byte(strings.Repeat("my notes\n", 99)), 0o600))
		}, "damaged"},
		"cut short": {func(t *testing.T, _, path string) { check(t, os.Truncate(path, 20000)) }, "damaged"},
		"another program's": {func(t *testing.T, dir, path string) {
			check(t, os.Remove(path))
			_ = rawSQL(t, dir, `CREATE TABLE theirs (x)`).Close()
		}, "not forage's"},
	} {
		t.Run(name, func(t *testing.T) {
			s := openIn(t, withOnePage(t))
			c.spoil(t, filepath.Dir(s.path), s.path)
			before := must(os.ReadFile(s.path))
			if _, ok := s.History.Recall(ctx, Page, site("a"), anyItem); ok || !strings.Contains(s.Warning(), c.want) {
				t.Error("no warning after a look-up")
			}
			s.Append(person, pageEntry("b", "B", "text"))
			_, pinErr := s.Pin(ctx, Item{Pinned: PinnedNote, Note: "x"})
			for _, said := range []any{s.Warning(), pinErr, s.Clear(ctx, nil)} {
				if text := fmt.Sprint(said); !strings.Contains(text, c.want) || !strings.Contains(text, "library.db") {
					t.Errorf("said %q", text)
				}
			}
			_ = s.Close(context.Background(), nil)
			if !bytes.Equal(before, must(os.ReadFile(s.path))) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestUnwritableLibraryWarnsAndStillServes(t *testing.T) {
	for pragma, want := range map[string]string{"query_only = 1": "read-only", "max_page_count = 1": "disk is full"} {
		s := openIn(t, withOnePage(t))
		db := must(s.open())
		conns := make([]*sql.Conn, db.pool.Stats().MaxOpenConnections)
		for i := range conns {
			conns[i] = must(db.pool.Conn(t.Context()))
			must(conns[i].ExecContext(t.Context(), "PRAGMA "+pragma))
		}
		for _, conn := range conns {
			check(t, conn.Close())
		}
		s.Append(person, pageEntry("b", "B", prose(2, 9000)))
		_ = s.Flush()
		if _, ok := s.History.Recall(ctx, Page, site("a"), anyItem); !ok || !strings.Contains(s.Warning(), want) {
			t.Errorf("%s: recalled %v, warning %q", pragma, ok, s.Warning())
		}
		checkIntegrity(t, s)
	}
}

func TestLockedLibraryWarnsServesAndCatchesUp(t *testing.T) {
	dir := withOnePage(t)
	s, holder := openIn(t, dir), rawSQL(t, dir, `BEGIN IMMEDIATE`)
	s.Append(person, pageEntry("b", "B", "text"))
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(s.Warning(), "locked"); jitter() {
		if time.Now().After(deadline) {
			t.Fatal("no warning")
		}
	}
	if _, ok := s.History.Recall(ctx, Page, site("a"), anyItem); !ok {
		t.Error("the stored page was not served")
	}
	if s.Flush() == nil {
		t.Error("flushed through the lock")
	}
	must(holder.Exec(`ROLLBACK`))
	check(t, s.Flush())
	if _, ok := beside(t, s).History.Recall(ctx, Page, site("b"), anyItem); !ok || s.Warning() != "" {
		t.Errorf("written: %v, warning %q", ok, s.Warning())
	}
}

func TestNewerSchemaStopsARunningProcess(t *testing.T) {
	dir := withOnePage(t)
	s := openIn(t, dir)
	must(s.Pin(ctx, Item{Pinned: PinnedNote, Note: "before"}))
	rawSQL(t, dir, `PRAGMA user_version = 999`)
	if _, err := s.Pin(ctx, Item{Pinned: PinnedNote, Note: "after"}); !strings.Contains(fmt.Sprint(err), "newer forage") {
		t.Errorf("got %v", err)
	}
}

func TestRemovedFolderIsNoticedByARunningProcess(t *testing.T) {
	s := openIn(t, withOnePage(t))
	must(s.Pin(ctx, Item{Pinned: PinnedNote, Note: "before"}))
	check(t, os.RemoveAll(filepath.Dir(s.path)))
	must(s.Pin(ctx, Item{Pinned: PinnedNote, Note: "after"}))
	if entries := must(beside(t, s).History.Timeline(ctx, 0, 9)); len(entries) != 1 || entries[0].Item.Note != "after" {
		t.Errorf("got %+v", entries)
	}
}

const writerVariable = "FORAGE_TEST_WRITER"

func TestMain(m *testing.M) {
	if name := os.Getenv(writerVariable); name != "" {
		writeAndAcknowledge(name, os.Args[1])
		return
	}
	os.Exit(m.Run())
}

const writesEach = 12

func writeAndAcknowledge(name, dir string) {
	lockTimeout = time.Minute // on a loaded machine one write can outlast the real limit
	s := New(dir)
	for i := range writesEach {
		word := fmt.Sprintf("%sn%dx", name, i)
		if i%2 == 0 {
			must(s.Pin(ctx, Item{Pinned: PinnedNote, Note: word}))
		} else {
			s.Append(Who{Agent: true, Session: name}, pageEntry(word, word, prose(i, 400)))
			must(0, s.Flush())
		}
		fmt.Println(word)
	}
	must(0, s.Close(context.Background(), nil))
}

func TestKilledWritersLoseNothingAcknowledged(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(6, 16))
	acknowledged := make([][]string, 8)
	var writers sync.WaitGroup
	for n := range acknowledged {
		writer := exec.Command(os.Args[0], dir)
		writer.Env, writer.Stderr = append(os.Environ(), fmt.Sprintf("%s=w%d", writerVariable, n)), os.Stderr
		lines := bufio.NewScanner(must(writer.StdoutPipe()))
		check(t, writer.Start())
		doomed, after, delay := n%2 == 0, random.IntN(writesEach-2), time.Duration(random.IntN(3000))*time.Microsecond
		writers.Go(func() {
			for {
				if doomed && len(acknowledged[n]) == after {
					time.AfterFunc(delay, func() { _ = writer.Process.Kill() })
				}
				if !lines.Scan() {
					break
				}
				acknowledged[n] = append(acknowledged[n], lines.Text())
			}
			if err := writer.Wait(); writer.ProcessState.ExitCode() > 0 || !doomed && len(acknowledged[n]) != writesEach {
				t.Errorf("writer %d made %d writes: %v", n, len(acknowledged[n]), err)
			}
		})
	}
	writers.Wait()
	s := openIn(t, dir)
	checkIntegrity(t, s)
	for _, written := range acknowledged {
		for _, word := range written {
			if len(found(s, word)) != 1 {
				t.Errorf("%s was acknowledged and lost", word)
			}
		}
	}
}

func TestOneFailedRecordDoesNotTakeTheOthers(t *testing.T) {
	dir := withOnePage(t)
	rawSQL(t, dir, `CREATE TRIGGER refuse BEFORE INSERT ON items WHEN new.title = 'Bad' BEGIN
		SELECT raise(ABORT, 'refused'); END`)
	s := openIn(t, dir)
	for _, title := range []string{"Before", "Bad", "After"} {
		s.Append(person, pageEntry(title, title, "zqxqueued"))
	}
	_ = s.Flush()
	got := slices.Sorted(slices.Values(found(s, "zqxqueued")))
	if !slices.Equal(got, []string{"After", "Before"}) || s.Warning() == "" {
		t.Errorf("kept %q, or gave no warning", got)
	}
}
