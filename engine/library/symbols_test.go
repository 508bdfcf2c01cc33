package library

import (
	"fmt"
	"strings"
	"testing"
)

func TestASymbolLeadsToItsDefinition(t *testing.T) {
	s := fresh(t)
	const table = "| Function | Does |\n|---|---|\n| `stop_tide(port)` | Stops it |\n| `turn_tide(port)` | Turns it |"
	functions := "# Functions\n\nThere are two.\n\n" + table
	manual := keep(s, "manual",
		keptPage("notes", "Notes", "# Notes\n\n## Changes\n\n### 1.2. tide_dump\n\nFaster.\n\n## Examples\n\nNone."),
		keptPage("dump", "tide_dump", "# tide_dump\n\nDumps.\n\n## tide_dumpall\n\nDumps all."),
		keptPage("sea", "sea", "# sea — Water\n\n## sea.Tide.turn\n\nTurns.\n\n## DROP ANCHOR\n\nDrops."),
		keptPage("functions", "Functions", functions))
	symbols := must(s.Collections.Symbols(t.Context(), nil))
	for typed, want := range map[string]string{
		"tide_dump": "tide_dump dump, tide_dump notes, tide_dumpall dump", "turn()": "sea.Tide.turn sea, turn_tide functions",
		"sea turn": "sea.Tide.turn sea", "drop anchor": "DROP ANCHOR sea", "sea": "sea sea, sea.Tide.turn sea",
		"examples": "", "ide": "", "s": "", " ": "",
	} {
		var got []string
		for _, symbol := range symbols.Match(typed, 3) {
			page, _, _ := strings.Cut(strings.TrimPrefix(symbol.URL, site("")), "#")
			got = append(got, symbol.Name+" "+page)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
	if row := symbols.Match("turn_tide", 1)[0]; !strings.HasPrefix(functions[row.Offset:], "| `turn_tide") {
		t.Errorf("a row opens at %+v", row)
	}
	if must(s.Collections.Symbols(t.Context(), symbols)) != symbols {
		t.Error("they were read again")
	}
	check(t, s.Collections.Drop(t.Context(), manual.ID, nil))
	if left := must(s.Collections.Symbols(t.Context(), symbols)).Match("sea", 3); len(left) > 0 {
		t.Errorf("a dropped manual left %v", left)
	}
}

func BenchmarkMatchAmong100000Symbols(b *testing.B) {
	var symbols Symbols
	for i := range uint64(100_000) {
		name := fmt.Sprintf("%s.%s.%s_%s", word(i%300), word(i%5000), word(i%40), word(i))
		symbols.all = append(symbols.all, Symbol{Name: name, folded: name})
	}
	for _, typed := range []string{word(1)[:2], word(7) + "_" + word(47), word(3) + " " + word(9)} {
		b.Run(typed, func(b *testing.B) {
			for b.Loop() {
				symbols.Match(typed, 20)
			}
		})
	}
}
