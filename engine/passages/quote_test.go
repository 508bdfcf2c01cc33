package passages

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"forage/providers/markdown"
)

// numbered repeats a line, with its number for each %d.
func numbered(count int, line string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(line, "%d", strconv.Itoa(i)))
	}
	return text.String()
}

func TestAQuoteKeepsItsMeaning(t *testing.T) {
	filler := strings.TrimSpace(numbered(200, "The harbour has berth %d. "))
	rows, items := numbered(60, "| code%d | a berth in the harbour |\n"), numbered(60, "- A berth in harbour %d\n")
	functions := numbered(120, "def berth%d():\n    return 1\n\n")
	for name, c := range map[string]struct{ page, want string }{
		"a row has its group": {
			"| Code | Name |\n|---|---|\n| **Tides** |  |\n" + rows + "| **Winds** |  |\n| lone |  |\n" + rows +
				"| 7 | needle |\n" + rows,
			"| Code | Name |\n|---|---|\n| … |\n| **Winds** |  |\n| … |\n| 7 | needle |\n| … |",
		},
		"a row with no name has the last that has one": {
			"| Code | Name |\n|---|---|\n" + rows + "| ebb | a |\n|  | b |\n|  | needle |\n",
			"| Code | Name |\n|---|---|\n| … |\n| ebb | a |\n| … |\n|  | needle |",
		},
		"a long row has its first cell": {
			"| Code | Name |\n|---|---|\n| ebb | " + filler + " A needle. " + filler + " |\n",
			"| Code | Name |\n|---|---|\n| ebb … ",
		},
		"an item has a lead-in that ends in a full stop": {
			filler + " None of these is allowed.\n\n" + items + "- A needle\n" + items,
			" None of these is allowed.\n\n…\n\n- A needle\n\n…",
		},
		"a nested item has the one that holds it": {
			"- Never at sea:\n" + markdown.Indent(items+items+items+"- A needle\n"+items, "  "),
			"- Never at sea:\n  …\n  - A berth",
		},
		"a lead-in has the start of a long example": {
			"Thread the needle so:\n\n```python\n" + functions + "```",
			"def berth25():\n    return 1\n…\n```",
		},
		"a rule has its exception and its warning": {
			"A needle may be carried aboard by anyone at all.\n\nHowever, not in a gale.\n\n> **Achtung**\n>\n> Spitz.\n\n" +
				"The harbour is deep.",
			"at all.\n\nHowever, not in a gale.\n\n> **Achtung**\n>\n> Spitz.\n\n…",
		},
		"a rule does not have a tip": {
			"A needle may be carried aboard by anyone at all.\n\n> **See also**\n>\n> Thread.",
			"at all.\n\n…",
		},
		"an exception has its rule": {
			"Berths are free. Carry what you like.\n\nOtherwise a needle is taken from you at the gate of the harbour.",
			"… Carry what you like.\n\nOtherwise a needle",
		},
		"a statement has what holds it": {
			"Code:\n\n```go\nfunc moor(\n\tboat Boat,\n) {\n\tif calm {\n" + numbered(400, "\t\ttie(%d)\n") + "\t} else {\n" +
				numbered(400, "\t\twait(%d)\n") + "\t\tneedle()\n" + numbered(400, "\t\twait(%d)\n") + "\t}\n}\n```",
			"```go\nfunc moor(\n\tboat Boat,\n) {\n\tif calm {\n\t\t…\n\t} else {\n\t\t…\n\t\twait(",
		},
		"nested code has its fences": {
			"1. Type this:\n\n   ```sh\n" + numbered(900, "   tie %d\n") + "   needle\n   ```",
			"   needle\n   ```",
		},
		"code has the lead-in of the blocks above it": {
			"Never run these:\n\n```\nsink\n```\n\n```\nneedle\n```", "Never run these:\n\n…\n\n```\nneedle",
		},
		"a setting has its section": {
			"Set:\n\n```toml\n[a]\n" + numbered(400, "k%d = 1\n") + "[b]\n" + numbered(400, "k%d = 1\n") + "needle = 1\n```",
			"```toml\n…\n[b]\n…\n",
		},
		"a change has its file and its hunk": {
			"See:\n\n```diff\n+++ a.c\n@@ -1 +1 @@\n-a\n@@ -9 +9 @@\n" + numbered(900, "+k%d\n") + "-needle\n```",
			"```diff\n+++ a.c\n…\n@@ -9 +9 @@\n…\n",
		},
		"a stub that opens its section has what follows": {
			"## Sails\n\nNew in needle 3.2.\n\nSews a sail.", "New in needle 3.2.\n\nSews a sail.",
		},
		"a stub has its subject": {
			"**`thread()`**\n\nSews a sail.\n\nIt is slow.\n\nNew in needle 3.2.",
			"**`thread()`**\n\nSews a sail.\n\n…\n\nNew in needle 3.2.",
		},
	} {
		found := find(c.page, "needle")
		if len(found) != 1 || !strings.Contains(found[0].Text, c.want) || !strings.Contains(found[0].Text, "needle") {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func TestCodeIsCutBetweenStatements(t *testing.T) {
	for _, statement := range []string{
		"# Ties %d.\n@cached\ndef moor%d(boat):\n    '''Moors.\n\nIt ties.\n'''\n\n    return boat\n",
		"if tide%d:\n    go()\nelse:\n    stay()\n",
		"int moor%d(void)\n{\n  return 1;\n}\n",
		"SELECT boat%d\nFROM harbour\nWHERE calm;\n",
		"UPDATE boat%d SET a = 0,\nb = 1\nWHERE calm;\n",
		"DELETE FROM boat%d\nWHERE sunk\n",
		">>> for boat in harbour%d:\n...     print(boat)\nskiff\nyawl\n",
		"moor --berth %d \\\n--fast\n",
	} {
		page := "Some code:\n\n```\n" + numbered(200, statement) + "```"
		d := Rank("", markdown.Parse(page)).documents[0]
		for i, got := range d.childrenOf(d.treeOf(&d.units[0]).children[1]) {
			if want := strings.ReplaceAll(statement, "%d", strconv.Itoa(i)); got.Of(page)+"\n" != want {
				t.Fatalf("got %q, want %q", got.Of(page), want)
			}
		}
	}
}

func TestASentenceDoesNotEndInCodeALinkOrAnAbbreviation(t *testing.T) {
	want := []string{"Ask [Lee. She](https://a.org) knows.", "Type `a. B` to\nstart.", "Not big boats, e.g. Yawls."}
	page := strings.Join(want, " ")
	d := Rank("", markdown.Parse(page)).documents[0]
	var got []string
	for _, sentence := range d.childrenOf(d.treeOf(&d.units[0]).children[0]) {
		got = append(got, sentence.Of(page))
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("got %q", got)
	}
}

func TestAStubThatMatchesOnlyACommonPhraseIsLeftOut(t *testing.T) {
	page := numbered(5, "**`berth%d()`**\n\nTies a boat to the quay.\n\nNew in version 3.%d.\n\n") +
		"**`needle()`**\n\nSews a sail.\n\nNew in version 3.9."
	found := find(page, "needle new in version")
	if len(found) != 1 || !strings.HasSuffix(found[0].Text, "New in version 3.9.") {
		t.Errorf("got %+v", found)
	}
}

func TestAShortenedParagraphKeepsTheWordsThatItsTitleLacks(t *testing.T) {
	page := markdown.Parse("## Security\n\nEvery sign of the shell can safely be passed on, and is secure at all times. " +
		"With `shell=True` it is for you to quote each of them as it needs.")
	if got := findIn(page, "shell=True security", 100); len(got) != 1 || !strings.Contains(got[0].Text, "shell=True") {
		t.Errorf("got %+v", got)
	}
}

// pageWriter makes a page whose words are w0, w1 and so on, so that a quote shows what it left out.
type pageWriter struct {
	*rand.Rand
	count int
}

func (w *pageWriter) word() string {
	w.count++
	return "w" + strconv.Itoa(w.count-1)
}

// some writes a few things, or now and then very many.
func (w *pageWriter) some(most int, separator string, write func() string) string {
	things := make([]string, 1+w.IntN(3)+w.IntN(4)/3*w.IntN(most))
	for i := range things {
		things[i] = write()
	}
	return strings.Join(things, separator)
}

func (w *pageWriter) sentence() string {
	opening, stop := []string{"A ", "The ", "However ", "Note "}[w.IntN(4)], []string{".", ":"}[w.IntN(5)/4]
	return opening + w.some(20, " ", w.word) + stop
}

func (w *pageWriter) statement(depth int) string {
	if depth > 1 || w.IntN(3) > 0 {
		return w.word() + "()"
	}
	name, body := w.word(), w.some(60, "\n", func() string { return w.statement(depth + 1) })
	return name + " {\n" + markdown.Indent(body, "  ") + "\n}"
}

func (w *pageWriter) block(depth int) string {
	inner := func() string {
		return w.sentence() + "\n\n" + w.some(2, "\n\n", func() string { return w.block(depth + 1) })
	}
	switch kind := w.IntN(7); {
	case kind == 0:
		header := markdown.TableRow([]string{w.word(), w.word()}) + "\n" + markdown.TableDivider(2) + "\n"
		return header + w.some(90, "\n", func() string {
			if w.IntN(9) == 0 {
				return markdown.TableRow([]string{"**" + w.word() + "**", ""})
			}
			return markdown.TableRow([]string{w.word(), w.sentence()})
		})
	case kind == 1:
		return markdown.Fence(w.some(60, "\n", func() string { return w.statement(0) }), "c")
	case kind == 2:
		return w.some(60, "\n", func() string { return markdown.ListItem("- ", w.sentence()) })
	case kind == 3 && depth < 2:
		return w.some(2, "\n", func() string { return markdown.ListItem("1. ", inner()) })
	case kind == 4 && depth < 2:
		return markdown.BlockQuote(inner())
	}
	return w.some(60, []string{" ", "\n"}[w.IntN(2)], w.sentence)
}

var wordOrMark = regexp.MustCompile(`w\d+|…`)

// checkQuote wants the words of a section, from first to last, in order, and a mark exactly where some are missing.
func checkQuote(t *testing.T, page, quote string, first, last int) {
	t.Helper()
	next, isMarked := first, false
	for _, token := range wordOrMark.FindAllString(quote+" w"+strconv.Itoa(last+1), -1) {
		if token == gapMark {
			isMarked = true
			continue
		}
		number, _ := strconv.Atoi(token[1:])
		if number < next || number > next && !isMarked {
			t.Fatalf("w%d follows w%d in:\n%s", number, next-1, quote)
		}
		next, isMarked = number+1, false
	}
	for run := range strings.SplitSeq(quote, gapMark) {
		if !strings.Contains(page, strings.Trim(run, " \n|>")) {
			t.Fatalf("the page does not say %q, in:\n%s", run, quote)
		}
	}
	if strings.Count(quote, "```")%2 != 0 || strings.Count(quote, "{") != strings.Count(quote, "}") {
		t.Fatalf("code is left open in:\n%s", quote)
	}
}

func TestAQuoteIsItsPageInOrderWithEveryGapMarked(t *testing.T) {
	for seed := range uint64(60) {
		w := &pageWriter{Rand: rand.New(rand.NewPCG(seed, 26))}
		var page string
		var starts []int
		for section := range 2 {
			starts = append(starts, w.count)
			page += fmt.Sprintf("## %d\n\n%s\n\n", section, w.some(4, "\n\n", func() string { return w.block(0) }))
		}
		starts = append(starts, w.count)
		document := markdown.Parse(page)
		for try := range 8 {
			ranking := Rank(w.some(4, " ", func() string { return "w" + strconv.Itoa(w.IntN(w.count)) }), document)
			if try%2 == 0 { // as the model would, choose a sentence of each
				d := ranking.documents[0]
				for i, hit := range ranking.Hits {
					sentences := d.sentencesToRead(&stretch{Range: hit.Range, unit: hit.unit})
					ranking.Match, ranking.Hits[i].Range = ByMeaning, sentences[w.IntN(len(sentences))]
				}
			}
			budget := 300 + w.IntN(4000)
			quotes := ranking.Passages(Selection{Fits: func(quotes []Passage) bool {
				return len(quotes[0].Text)+len(quotes[len(quotes)-1].Text) <= 2*budget
			}})
			if len(quotes) == 0 {
				t.Fatalf("seed %d: nothing is quoted in %d bytes", seed, budget)
			}
			for _, passage := range quotes {
				section, _ := strconv.Atoi(passage.Path[0])
				checkQuote(t, page, passage.Text, starts[section], starts[section+1]-1)
			}
		}
	}
}
