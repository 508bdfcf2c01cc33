package passages

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"forage/providers/markdown"
)

func findIn(page *markdown.Document, query string, budget int) []Passage {
	return Rank(query, page).Passages(Selection{Fits: func(quotes []Passage) bool {
		size := 0
		for _, quote := range quotes {
			size += len(quote.Text)
		}
		return size <= budget
	}})
}

func TestADefinitionComesBeforeItsUses(t *testing.T) {
	const definition = "@cached\ndef check_output(args):\n    return run(args).stdout"
	page := markdown.Parse(markdown.Fence(`"""Call def check_output, as check_output(args) or check_output([])."""`+"\n\n"+
		"def check_output_twice():\n    check_output(1)\n    check_output(2)\n\n"+definition+"\n\n"+
		"class Pool:\n    def wait(self):\n        pass\n\n"+
		"class Lock:\n    def wait(self):\n        Pool.wait(self)", "python"))
	for _, query := range []string{"def check_output", "check_output", "check_output()", "checkOutput"} {
		got := findIn(page, query, 4000)[0]
		if got.Text != markdown.Fence(definition, "python") || fmt.Sprint(got.Lines, got.Fragment) != "[[7 9]]L7-L9" ||
			!slices.Equal(got.Path, []string{"check_output"}) || got.Offset != strings.Index(page.Text, definition) {
			t.Errorf("%s: got %+v", query, got)
		}
	}
	for query, want := range map[string]string{"Pool.wait": "Pool wait", "Lock.wait": "Lock wait", "class Pool": "Pool"} {
		if got := findIn(page, query, 4000); strings.Join(got[0].Path, " ") != want {
			t.Errorf("%s: got %+v", query, got)
		}
	}
}

func TestALongDefinitionKeepsWhatHoldsAStatement(t *testing.T) {
	waits := numbered(300, "\t\twait(%d)\n")
	page := markdown.Parse(markdown.Fence("package p\n\n// Moor moors.\nfunc (b *Boat) Moor(\n\tberth int,\n) {\n"+
		"\tif calm {\n"+waits+"\t} else {\n"+waits+"\t\tneedle(\n\t\t\t1)\n"+waits+"\t}\n}", "go"))
	got := findIn(page, "needle", 500)[0].Text
	const start = "```go\n…\nfunc (b *Boat) Moor(\n\tberth int,\n) {\n\tif calm {\n\t\t…\n\t} else {\n\t\t…\n"
	if !strings.HasPrefix(got, start) || !strings.Contains(got, "wait(299)\n\t\tneedle(\n\t\t\t1)\n\t\twait(0)") ||
		!strings.HasSuffix(got, "\t\t…\n\t}\n}\n```") {
		t.Errorf("got %s", got)
	}
}

func TestADefinitionComesWithItsConditions(t *testing.T) {
	for language, c := range map[string]struct{ file, want string }{
		"python": {
			"import os\n\nif windows:\n    a = 1\nelif mac:\n    a = 2\nelse:\n    def needle():\n        pass",
			"if windows:\n    …\nelif mac:\n    …\nelse:\n    def needle():\n        pass",
		},
		"c": {
			"#ifndef A_H\n#define A_H\n#ifdef A\n#endif\n#ifdef WIN\nint a(void);\n#else\nint needle(void);\n#endif\n#endif",
			"#ifdef WIN\n…\n#else\nint needle(void);",
		},
	} {
		page := markdown.Parse(markdown.Fence(c.file, language))
		if got := findIn(page, "needle", 4000)[0]; got.Text != markdown.Fence(c.want, language) {
			t.Errorf("got %s", got.Text)
		}
	}
}

func TestAFileThatHasOnlyTheWordsOfAThingIsNoSureMatch(t *testing.T) {
	source := markdown.Parse(markdown.Fence("def run(a):\n    return os.fsencode(a)", "python"))
	log := &markdown.Document{Text: numbered(600, "10:00:00 GET /items/%d status=200\n"), Format: markdown.FormatPlain}
	about := `{"summary": "Issues", "description": "` + numbered(40, "Delete no issues %d. ") + `"}`
	api := markdown.Parse(markdown.Fence("{\n\"/{repo}/issues\": {\n\"get\": "+about+"\n}\n}", "json"))
	for _, c := range []struct {
		page         *markdown.Document
		there, wrong string
	}{
		{source, "def run", "def fsencode"},
		{log, "status=200", "status=500"},
		{api, "GET /{repo}/issues", "DELETE /{repo}/issues"},
	} {
		if wrong := Rank(c.wrong, c.page); !wrong.Weak || !slices.Equal(wrong.Unwritten, []string{c.wrong}) {
			t.Errorf("%s: weak is %v, with %q unwritten", c.wrong, wrong.Weak, wrong.Unwritten)
		}
		if Rank(c.there, c.page).Weak {
			t.Errorf("%s is weak", c.there)
		}
	}
}

func TestEachDocumentOfAYAMLFileIsOneAnswer(t *testing.T) {
	const document = "kind: Deployment\nmetadata:\n  name: web%d\nspec:\n  replicas: 1%d\n"
	got := findIn(markdown.Parse(markdown.Fence(numbered(20, "---\n"+document), "yaml")), "web7 replicas", 4000)[0]
	if got.Text != "```yaml\n"+strings.ReplaceAll(document, "%d", "7")+"```" || got.Path[0] != "Deployment web7" {
		t.Errorf("got %+v", got)
	}
}

func TestAnOperationIsOneAnswer(t *testing.T) {
	operation := func(summary string) any {
		return map[string]any{
			"summary": summary, "description": numbered(30, "It has issues, in repository %d. "),
			"parameters": []any{map[string]string{"name": "state", "in": "query"}},
		}
	}
	text, _ := json.MarshalIndent(map[string]any{"openapi": "3.1.0", "paths": map[string]any{
		"/issues": map[string]any{"get": operation("List issues of every repository")},
		"/repos/{repo}/issues": map[string]any{
			"get": operation("List repository issues"), "post": operation("Create an issue"),
		},
		"/repos/{repo}/issues/{issue}": map[string]any{"get": operation("Get an issue")},
	}}, "", "  ")
	page := markdown.Parse(markdown.Fence(string(text), "json"))
	for query, want := range map[string]string{
		"GET /repos/{repo}/issues parameters": "paths /repos/{repo}/issues get",
		"post /repos/{repo}/issues":           "paths /repos/{repo}/issues post",
		"list repository issues":              "paths /repos/{repo}/issues get",
		"get an issue":                        "paths /repos/{repo}/issues/{issue} get",
	} {
		got := findIn(page, query, 4000)[0]
		opened, _ := page.LineRange(got.Fragment)
		if strings.Join(got.Path, " ") != want || !strings.Contains(got.Text, `"state"`) ||
			got.Text != "```json\n"+opened.Of(page.Text)+"```" {
			t.Errorf("%s: got %+v", query, got)
		}
	}
	got := findIn(page, "GET /issues parameters", 400)[0].Text
	if !strings.Contains(got, "\"get\": {\n        …\n        \"parameters\": [") || !strings.Contains(got, `"state"`) {
		t.Errorf("short of room, got %s", got)
	}
}

func TestALogIsRankedByItsRecords(t *testing.T) {
	noise := numbered(100, "2026-03-01 10:00:00 INFO served item %d\n")
	for _, record := range []string{
		"2026-03-01 10:00:01 ERROR no payment\nTraceback (most recent call last):\n" +
			numbered(8, "  File \"pay.py\", line %d, in charge\n") + "OSError: needle",
		"[10:00:01] ERROR no payment\njava.io.IOException: closed\n" + numbered(8, "\tat a.Pay.charge(Pay.java:%d)\n") +
			"Caused by: a needle\n\t... 3 more",
		"Mar  1 10:00:01 host pay[7]: a needle was lost",
	} {
		page := &markdown.Document{Text: noise + record + "\n" + noise, Format: markdown.FormatPlain}
		got := findIn(page, "needle", 4000)
		lines := [2]int{101, 101 + strings.Count(record, "\n")}
		if len(got) != 1 || got[0].Text != "…\n"+record+"\n…" || got[0].Offset != len(noise) || got[0].Lines[0] != lines ||
			got[0].Fragment != markdown.LineFragment(lines) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestAWrappedParagraphIsNoLog(t *testing.T) {
	text := numbered(30, "and so it is that the boat of the harbour was tied to berth %d\n")
	if isLog(markdown.Block{Kind: markdown.Verbatim, Text: text}) {
		t.Error("it was taken for one")
	}
}

func (w *pageWriter) value(depth int) string {
	if depth > 2 || w.IntN(3) == 0 {
		return strconv.Quote(w.word())
	}
	return "{\n" + markdown.Indent(w.some(12, ",\n", func() string {
		return strconv.Quote(w.word()) + ": " + w.value(depth+1)
	}), "  ") + "\n}"
}

func TestAQuoteOfAFileIsItsEntryInOrderWithEveryGapMarked(t *testing.T) {
	for seed := range uint64(120) {
		w := &pageWriter{Rand: rand.New(rand.NewPCG(seed, 57))}
		function := func() string {
			name, body := w.word(), w.some(60, "\n", func() string { return w.statement(0) })
			return fmt.Sprintf("func %s() {\n%s\n}", name, markdown.Indent(body, "  "))
		}
		var text string
		if seed%2 == 0 {
			text = markdown.Fence(w.some(6, "\n\n", function), "go")
		} else {
			text = markdown.Fence(fmt.Sprintf("{\n%q: %s\n}", w.word(), w.value(0)), "json")
		}
		page := markdown.Parse(text)
		for range 6 {
			word := "w" + strconv.Itoa(w.IntN(w.count))
			quotes := findIn(page, word, 300+w.IntN(3000))
			if len(quotes) == 0 || !slices.Contains(wordOrMark.FindAllString(quotes[0].Text, -1), word) {
				t.Fatalf("seed %d: %s is not in %+v", seed, word, quotes)
			}
			for _, quote := range quotes {
				entry, _ := page.LineRange(quote.Fragment)
				all := wordOrMark.FindAllString(entry.Of(text), -1)
				first, _ := strconv.Atoi(all[0][1:])
				checkQuote(t, text, strings.Trim(quote.Text, "`gojsn"), first, first+len(all)-1)
			}
		}
	}
}
