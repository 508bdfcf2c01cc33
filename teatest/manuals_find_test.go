package teatest

import (
	"slices"
	"sort"
	"strings"
	"testing"

	"forage/engine/passages"
	"forage/providers/markdown"
)

// manualQuestions are model-labelled: a page, a question, and words of the passage that answers it.
var manualQuestions = map[string][][3]string{
	pythonLibrary: {
		{
			"asyncio-task.html", "how do I run a blocking function in a separate thread",
			"Asynchronously run function *func* in a separate thread",
		},
		{"asyncio-task.html", "protect a task from being cancelled", "asyncio.shield(aw)"},
		{"stdtypes.html", "remove a prefix from a string", "str.removeprefix(prefix"},
		{"stdtypes.html", "number of bits needed to represent an integer", "int.bit_length()"},
		{"os.html", "create directories recursively", "os.makedirs(name"},
		{"os.html", "how many CPUs does the system have", "os.cpu_count()"},
		{"re.html", "make the dot match newlines", "re.DOTALL`**"},
		{"re.html", "negative lookbehind", "Matches if the current position in the string is not preceded"},
		{"subprocess.html", "is shell=True a security risk", "# Security Considerations"},
		{"datetime.html", "parse an ISO 8601 string into a datetime", "datetime.fromisoformat(date_string)"},
		{
			"argparse.html", "options that cannot be used together, mutually exclusive",
			"add_mutually_exclusive_group(required=False)",
		},
		{"sqlite3.html", "access columns of a row by name", "# Access by name."},
		{"functools.html", "limit the size of the memoization cache", "lru_cache(maxsize=128"},
		{"pathlib.html", "get the file extension", "PurePath.suffix`**"},
		{"logging.html", "stop messages being passed to ancestor loggers", "**`propagate`**"},
	},
	postgresManual: {
		{
			"sql-createindex.html", "build an index without blocking writes",
			"without taking any locks that prevent concurrent inserts",
		},
		{
			"sql-createtable.html", "delete referencing rows when the referenced row is deleted",
			"Delete any rows referencing the deleted row",
		},
		{"sql-createtable.html", "table that skips the write-ahead log", "**`UNLOGGED`**"},
		{"sql-select.html", "skip rows that are locked", "With `SKIP LOCKED`"},
		{
			"sql-altertable.html", "add a constraint without scanning existing rows", "this potentially-lengthy scan is skipped",
		},
		{"sql-copy.html", "CSV file with a header line", "Specifies that the file contains a header line"},
		{"functions-string.html", "split a string at a delimiter and take the nth field", "`split_part` ("},
		{"functions-json.html", "remove null fields from an object", "`jsonb_strip_nulls` ("},
		{"functions-datetime.html", "pause execution for some seconds", "Delaying Execution\n"},
		{"functions-admin.html", "terminate another session", "`pg_terminate_backend` ("},
		{"runtime-config-client.html", "abort queries that take too long", "**`statement_timeout` ("},
		{"runtime-config-resource.html", "memory used by a sort before writing temporary files", "**`work_mem` ("},
		{"runtime-config-logging.html", "log slow statements by their duration", "**`log_min_duration_statement` ("},
		{"app-pgdump.html", "dump only the schema, no data", "Dump only the object definitions"},
		{"app-psql.html", "show how long each statement takes", "`\\timing ["},
	},
}

func TestFindAnswersQuestionsOnManuals(t *testing.T) {
	t.Parallel()
	asked, answered, shown, whole := 0, 0, 0, 0
	for folder, questions := range manualQuestions {
		read := manualReader(t, folder)
		for _, q := range questions {
			text, question, answer := read(q[0]).Text, q[1], q[2]
			if !strings.Contains(text, answer) {
				t.Errorf("%s does not hold %q", q[0], answer)
			}
			ranking := passages.Rank(question, markdown.Parse(text))
			sections := ranking.Passages(passages.Selection{Links: true})
			place := slices.IndexFunc(sections, func(s passages.Passage) bool {
				// Some answers are a title, which a passage gives in its path.
				entries := markdown.Parse(text).Contents().Entries
				title := entries[max(sort.Search(len(entries), func(i int) bool { return entries[i].Offset > s.Best })-1, 0)]
				titleLine, _, _ := strings.Cut(text[title.Offset:], "\n")
				return strings.Contains(titleLine+"\n"+s.Text, answer)
			})
			asked++
			if place >= 0 && place < 3 {
				answered++
			} else {
				t.Logf("%s: %q is answered at place %d (0 is nowhere)", q[0], question, place+1)
			}
			for _, section := range sections {
				shown += len(section.Text)
			}
			whole += len(text)
		}
	}
	t.Logf("%d of %d answered in the first three passages; all passages shown are %.1f%% of the pages", answered, asked,
		100*float64(shown)/float64(whole))
	if answered < 27 || shown*10 > whole {
		t.Errorf("want 27 answers in a tenth of the bytes; got %d in %d of %d", answered, shown, whole)
	}
}

func TestQuotesOfTheManualsKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		folder, page, query string
		want                []string
	}{
		{postgresManual, "errcodes-appendix.html", "40P01 unique_violation", []string{
			"| … |\n| **Class 23 — Integrity Constraint Violation** |  |\n| … |\n| `23505` | `unique_violation` |\n| … |\n" +
				"| **Class 40 — Transaction Rollback** |  |\n| … |\n| `40P01` | `deadlock_detected` |\n",
		}},
		{pythonLibrary, "tomllib.html", "local date-time", []string{"|---|---|\n| table | dict |", "| array | list |"}},
		{pythonLibrary, "datetime.html", "fromisoformat fractional seconds T separator", []string{
			"with the following exceptions:\n\n1. Time zone", "\n2. The `T`", "\n3. Ordinal", "\n4. Fractional hours",
		}},
	} {
		ranking := passages.Rank(c.query, manualReader(t, c.folder)(c.page).Document())
		if ranking.Weak {
			t.Errorf("%q is weak", c.query)
		}
		contains(t, ranking.Passages(passages.Selection{})[0].Text, c.want...)
	}
}
