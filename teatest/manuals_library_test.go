package teatest

import (
	"fmt"
	"strings"
	"testing"

	"forage/engine/library"
)

func TestTheLibraryOpensAManualAtTheEntryThatWasNamed(t *testing.T) {
	t.Parallel()
	w, python, postgres := libraryWorld(t), serveFolder(t, pythonLibrary), serveFolder(t, postgresManual)
	for _, page := range []string{"pathlib", "subprocess", "functools", "asyncio-task", "asyncio-eventloop"} {
		w.succeed("fetch", python+"/"+page+".html")
	}
	for _, page := range []string{"transaction-iso", "app-pgdump", "sql-droptable", "libpq-exec"} {
		w.succeed("fetch", postgres+"/"+page+".html")
	}
	w.pinNow(library.Item{Pinned: library.PinnedPage, URL: python + "/asyncio-task.html"})
	agent := w.resident()
	for query, want := range map[string]string{
		"pathlib rename":          "pathlib.html#pathlib.Path.rename",
		"subprocess run":          "subprocess.html#subprocess.run",
		"functools lru_cache":     "functools.html#functools.lru_cache",
		"asyncio wait_for":        "asyncio-task.html#asyncio.wait_for",
		"libpq PQexec":            "libpq-exec.html#LIBPQ-PQEXEC ",
		"pg_dump jobs":            "under -j njobs --jobs=njobs",
		"drop table cascade":      "under CASCADE",
		"default isolation level": "transaction-iso.html",
	} {
		result := agent.call("search", searchFor(query, "library"))
		first := fmt.Sprint(result.detail("results", 0, "url"), " ", result.detail("results", 0, "snippet"))
		if !strings.Contains(first, want) {
			t.Errorf("%s: the first result is %s", query, first)
		}
	}
}
