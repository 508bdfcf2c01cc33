package library

import (
	"compress/gzip"
	"context"
	"database/sql"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var writeFixture = flag.Bool("write-fixture", false, "keep a database of the present format in testdata")

func fixturePath(name string) string { return filepath.Join("testdata", name+".db.gz") }

// fromFixture is a library that has not been opened yet.
func fromFixture(t *testing.T, name string) *Store {
	s, file := openIn(t, t.TempDir()), must(os.Open(fixturePath(name)))
	defer file.Close()
	check(t, os.WriteFile(s.path, must(io.ReadAll(must(gzip.NewReader(file)))), 0o600))
	return s
}

// Each format leaves a database in testdata, which every later one must open with nothing lost.
func TestDatabaseOfEveryVersionStillOpens(t *testing.T) {
	if *writeFixture {
		s := fresh(t)
		research(t, s)
		keptManual(s)
		makeVectors(s)
		check(t, s.Close(context.Background(), nil))
		file := must(os.Create(fixturePath(fmt.Sprint("v", len(migrations)))))
		packed := gzip.NewWriter(file)
		must(packed.Write(must(os.ReadFile(s.path))))
		check(t, packed.Close())
		check(t, file.Close())
	}
	for version := 1; version <= len(migrations); version++ {
		s := fromFixture(t, fmt.Sprint("v", version))
		checkRowsSurvive(t, s)
		session := must(s.Sessions.Current(ctx))
		page, _ := s.History.Recall(ctx, Page, site("tasks"), anyItem)
		answer, _ := s.History.Recall(ctx, Answer, "q", anyItem)
		if session.Place != page.ID || page.Anchors["raises"] != 38 || string(answer.Payload) != `{"a":1}` {
			t.Errorf("version %d lost something: %+v, %+v, %+v", version, session, page, answer)
		}
		if len(found(s, "c++ 東京")) != 2 || must(s.Sessions.Named(ctx, agent.Session)).Entries != 1 {
			t.Errorf("version %d: found %q", version, found(s, "c++ 東京"))
		}
		pins := must(s.Pins.Ordered(ctx, Everything))
		if !slices.ContainsFunc(pins, func(pin Entry) bool { return pin.Item.Parent == answer.ID }) {
			t.Errorf("version %d: no pin knows its answer", version)
		}
		if version > 1 && !slices.Equal(found(s, "vacuum_cost"), []string{"Vacuuming"}) {
			t.Errorf("version %d lost its collection", version)
		}
		check(t, s.DeleteSession(ctx, session.ID, nil))
		checkIntegrity(t, s)
	}
}

// v1-binary was left by the commands, the app and a tool call of the first release.
func TestLibraryOfTheFirstReleaseOpensWhole(t *testing.T) {
	s := fromFixture(t, "v1-binary")
	checkRowsSurvive(t, s)
	calls := map[int64][]string{}
	for _, entry := range must(s.History.Timeline(ctx, 0, Everything)) {
		calls[entry.Call] = append(calls[entry.Call], entry.Item.Provider)
	}
	if len(calls) != 6 || !strings.Contains(fmt.Sprint(calls), "[brave tavily]") {
		t.Errorf("calls: %v", calls)
	}
	if got := found(s, "harbour masters"); !slices.Equal(got, []string{"Ask the harbour master."}) {
		t.Errorf("found %q", got)
	}
	hits := must(s.History.Find(ctx,
		Query{Text: "slack water", Limit: 5, Accept: func(i Item) bool { return i.Kind == Page }}))
	if len(hits) != 1 || hits[0].Fragment != "slack-water" {
		t.Errorf("found %+v", hits)
	}
	checkIntegrity(t, s)
}

// checkRowsSurvive migrates a library, and compares every value that it held before.
func checkRowsSurvive(t *testing.T, s *Store) {
	t.Helper()
	texts := func(db *sql.DB, query string) (all []string) {
		rows := must(db.Query(query))
		defer rows.Close()
		for rows.Next() {
			all = append(all, "")
			check(t, rows.Scan(&all[len(all)-1]))
		}
		check(t, rows.Err())
		return all
	}
	old, before := rawSQL(t, filepath.Dir(s.path), `SELECT 1`), map[string][]string{}
	const queries = `SELECT 'SELECT ' || group_concat('quote("' || c.name || '")', ' || ') || ' FROM ' ||
		t.name || ' ORDER BY 1'
		FROM pragma_table_list t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT IN ('state', 'sections') AND t.name NOT LIKE 'sqlite%' GROUP BY t.name`
	for _, query := range texts(old, queries) {
		before[query] = texts(old, query)
	}
	check(t, old.Close())
	for query, want := range before {
		if got := texts(must(s.open()).pool, query); !slices.Equal(got, want) {
			t.Errorf("%s\ngave %q,\nwas  %q", query, got, want)
		}
	}
	if len(before) < 5 {
		t.Errorf("compared only %d tables", len(before))
	}
}

func TestMigrationRunsOnceAndAFailedOneChangesNothing(t *testing.T) {
	dir, released := withOnePage(t), migrations
	defer func() { migrations = released }()
	migrations = append(released[:len(released):len(released)], `DELETE FROM entries; NOT SQL;`)
	if _, err := openIn(t, dir).Sessions.Current(ctx); err == nil {
		t.Error("a broken step passed")
	}
	migrations[len(released)] = `UPDATE items SET title = title || '!';`
	for range 2 {
		if entries := must(openIn(t, dir).History.Timeline(ctx, 0, 9)); len(entries) != 1 || entries[0].Item.Title != "A!" {
			t.Errorf("got %+v", entries)
		}
	}
}
