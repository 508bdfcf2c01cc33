package reader

import (
	"slices"
	"strings"
	"testing"

	"forage/providers/markdown"

	tea "github.com/charmbracelet/bubbletea"
)

var lockModes = []string{
	"ACCESS SHARE", "ROW SHARE", "ROW EXCL.", "SHARE UPDATE EXCL.", "SHARE", "SHARE ROW EXCL.", "EXCL.", "ACCESS EXCL.",
}

const lockRows = "| ACCESS SHARE | | | | | | | | X |\n| SHARE UPDATE EXCL. | | | | X | X | X | X | X |\n"

// lockTable has its header in two rows, and mergedLockTable in one.
var (
	lockTable = "| Requested Lock Mode | Existing Lock Mode | | | | | | | |\n" + strings.Repeat("|-", 9) + "|\n| | " +
		strings.Join(lockModes, " | ") + " |\n" + lockRows

	mergedLockTable = "| Requested Lock Mode | Existing Lock Mode: " + strings.Join(lockModes, " | Existing Lock Mode: ") +
		" |\n" + strings.Repeat("|-", 9) + "|\n" + lockRows
)

func TestAMatrixUnderASpanningHeaderFitsEightyColumns(t *testing.T) {
	for _, table := range []string{lockTable, mergedLockTable} {
		equal(t, "the view", "\n"+show(t, table, 78, 20).screen(), `
                   │ Existing Lock Mode
 Requested Lock    │ ACCESS│ ROW  │ ROW  │ SHARE │ SHARE│ SHARE│ EXCL.│ ACCESS
 Mode              │ SHARE │ SHARE│ EXCL.│ UPDATE│      │ ROW  │      │ EXCL.
                   │       │      │      │ EXCL. │      │ EXCL.│      │ 
 ──────────────────┼───────┼──────┼──────┼───────┼──────┼──────┼──────┼───────
 ACCESS SHARE      │       │      │      │       │      │      │      │ X
 SHARE UPDATE EXCL.│       │      │      │ X     │ X    │ X    │ X    │ X`)
	}
}

func TestATableShownAsAListLosesNoLabel(t *testing.T) {
	long := strings.Repeat("long ", 12) + "label"
	for table, want := range map[string]string{
		lockTable:       "Requested Lock Mode: ACCESS SHARE Existing Lock Mode: ACCESS EXCL.: X ─",
		mergedLockTable: "Requested Lock Mode: ACCESS SHARE Existing Lock Mode: ACCESS EXCL.: X ─",
		"a|" + long + "|\n-|-|-\nunbreakable|uncompressible|indivisible": "a: unbreakable " + long +
			": uncompressible Column 3: indivisible",
	} {
		if got := strings.Join(strings.Fields(printed(t, table, 30)), " "); !strings.Contains(got, want) {
			t.Errorf("want %q in %q", want, got)
		}
	}
}

func TestAWideTableScrollsByWholeColumnsBesideItsFirst(t *testing.T) {
	h := show(t, "Prose.\n\n|name"+numbered("|heading%02d", 12)+"\n"+strings.Repeat("|-", 13)+"\n|first"+
		numbered("|[v%02d](/%[1]d)", 12), 40, 10)
	h.wantOnScreen(" first │ v01       │ v02       │›")
	h.keys("L")
	h.wantOnScreen(" Prose.\n\n name  │‹heading02 │ heading03 │›")
	h.send(click(10, 4))
	equal(t, "followed", last[FollowEvent](h, h.events).URL, "https://example.org/2")
	h.keys(slices.Repeat([]string{"L"}, 20)...)
	h.wantOnScreen(" first │‹v11       │ v12")
	h.wantOffScreen("›")
	h.send(tea.MouseMsg{Button: tea.MouseButtonWheelLeft})
	h.wantOnScreen("‹v10")
	h.keys("/", "v05", "enter")
	h.wantOnScreen("v05")
	h.keys("reader.wrap")
	h.wantOnScreen("▌name: first\n▌heading01: v01")
}

func TestWideCodeScrollsAndLosesNothing(t *testing.T) {
	h := show(t, "```\nshort\n"+numbered("語word%02d ", 20)+"end\n```", 30, 10)
	h.wantOnScreen("   short\n   語word01 語word02 語word03›")
	var seen string
	for range 20 {
		seen += h.screen()
		h.wantFit()
		h.keys("L")
	}
	for word := range strings.FieldsSeq(numbered("語word%02d ", 20)) {
		if !strings.Contains(seen, word) {
			t.Errorf("%s never showed", word)
		}
	}
	h.wantOnScreen("word20 end")
	h.wantOffScreen("›")
	h.keys("/", "word02", "enter")
	h.wantOnScreen("語word02")
	h.keys("reader.wrap")
	h.wantOnScreen("↪ 語word04")
}

func TestATableOfSomeDozensOfRowsIsNotCut(t *testing.T) {
	row := "| [name %[1]d](https://example.org/" + strings.Repeat("long/", 20) + ") | %[1]d |\n"
	equal(t, "headers", strings.Count(printed(t, "| Name | Value |\n|-|-|\n"+numbered(row, 90), 60), "Value"), 1)
	equal(t, "headers of a long one",
		strings.Count(printed(t, "| Name | Value |\n|-|-|\n"+numbered(row, 190), 60), "Value"), 3)
}

func TestATablesHeaderStaysInViewAndHidesNoRowFromPaging(t *testing.T) {
	text := "Intro.\n\n| Name | Value |\n|-|-|\n" + numbered("| row%02d | x |\n", 60) + "\n" +
		numbered("After %d.\n\n", 10)
	h := show(t, text, 40, 12)
	h.keys("d")
	equal(t, "the top", h.topLine(), "Name  │ Value")
	h.wantOffScreen("row01")
	for _, way := range [][2]string{{"g", "f"}, {"G", "b"}} {
		seen := ""
		h.keys(way[0])
		for range 12 {
			seen += h.screen()
			h.keys(way[1])
		}
		for row := range strings.FieldsSeq(numbered("row%02d ", 60)) {
			if !strings.Contains(seen, row) {
				t.Errorf("%s never showed %s", way[1], row)
			}
		}
	}
	h.run(h.Reset(Content{Document: markdown.Parse(text)}, strings.Index(text, "| row30")))
	equal(t, "the top at a row's offset", h.topLine(), "row30 │ x")
}

func TestPlainTextWrapsBetweenWords(t *testing.T) {
	h := newHost(t, 30, 10)
	h.run(h.Reset(Content{Document: &markdown.Document{
		Text: "A line of plain text which continues.", Format: markdown.FormatPlain,
	}}, 0))
	h.wantOnScreen("which \n ↪ continues.")
	h.keys("c")
	h.wantNotice("no code")
}
