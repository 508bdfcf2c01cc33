package export

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"testing"

	"forage/engine/library"
	"forage/providers"
)

var (
	ctx    = context.Background()
	person = library.Who{}
)

func fresh(t *testing.T) *library.Store {
	s := library.New(t.TempDir())
	t.Cleanup(func() { _ = s.Close(ctx, nil) })
	return s
}

func site(name string) string { return "https://example.org/" + name }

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

func pageEntry(name, title, text string) library.Entry {
	return library.Entry{Item: library.PageItem(site(name), providers.Page{URL: site(name), Title: title, Text: text})}
}

func answer(s *library.Store, parent int64, question string, body library.Body) int64 {
	return s.Append(person, library.Entry{Item: library.Item{
		Kind: library.Answer, Key: question, Title: question, Parent: parent, Body: body,
	}}).ItemID(ctx)
}

// fromFixture is the library that a release made of one of everything.
func fromFixture(t *testing.T, version int) *library.Store {
	s, file := fresh(t), must(os.Open(fmt.Sprintf("../library/testdata/v%d.db.gz", version)))
	defer file.Close()
	check(t, os.WriteFile(s.History.Path(), must(io.ReadAll(must(gzip.NewReader(file)))), 0o600))
	return s
}
