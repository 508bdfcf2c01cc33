package pagetext

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"forage/providers/clean"
)

// marked spells the marker characters as « and ».
var marked = strings.NewReplacer("«", cite, "»", "\ue201").Replace

var handbook = marked(`Handbook (2nd ed.)
| Acme (https://acme.org/a_(b))
«turn3view0» [wordlim: 200] Published: last week; Crawled: today; Content type: text/html; Source: ` +
	`find({"ref_id":"x","pattern":"; Published: never; Total lines: 1"}); Total lines: 90
L10: # Setup
L11:
L12: Read «0† the notes » first.
L13:   * «1†Code†code.acme.org» L14:   * «2†Image: Logo» L15: 
L16: «0†Caches» L2: are fast
L17: 【3†two
lines†x.org】 end
`)

func describe(w Window) (lines []string) {
	for _, line := range w.Lines {
		text := line.Format(func(link Span) string { return fmt.Sprintf("<%d|%s|%s>", link.Link, link.Text, link.Host) })
		lines = append(lines, fmt.Sprintf("%d@%s %s", line.Number, line.PDFPage, text))
	}
	return lines
}

func TestPageWindow(t *testing.T) {
	w := Parse(handbook)
	got := fmt.Sprintf("%s;%s;%s;%s;%d", w.Ref, w.Title, w.URL, w.Published, w.Total)
	if want := "turn3view0;Handbook (2nd ed.) | Acme;https://acme.org/a_(b);last week;90"; got != want {
		t.Errorf("header: %s", got)
	}
	want := []string{
		"10@ # Setup", "11@ ", "12@ Read <0|the notes|> first.", "13@   * <1|Code|code.acme.org>",
		"14@   * <2|Image: Logo|>", "15@ ",
		"16@ <0|Caches|> L2: are fast", "17@ <3|two lines|x.org> end",
	}
	if got := describe(w); !slices.Equal(got, want) {
		t.Errorf("lines: %q", got)
	}
}

func TestOtherReplies(t *testing.T) {
	for output, want := range map[string]string{
		" (https://a.org/p.pdf)\n【turn1view0】 Number of pages: 2; Total lines: 2\nL0@P0: a\n" +
			"L1@P0-1: b": `turn1view0 https://a.org/p.pdf "" ["0@0 a" "1@0-1 b"]`,
		"T (https://a.org/)\n«turn1view0» Source: open({}); Redirected to URL: https://b.org/; Total lines: " +
			"0\nNone": `turn1view0 https://b.org/ "None" []`,
		"«turn2time0» The time is 9:15":      `turn2time0  "The time is 9:15" []`,
		"Something \x1b[2Jnew «turn0x1»here": `  "Something new here" []`,
	} {
		w := Parse(marked(output))
		if got := fmt.Sprintf("%s %s %q %q", w.Ref, w.URL, w.Note, describe(w)); got != want {
			t.Errorf("%q gave %s", output, got)
		}
	}
}

func FuzzParseLetsNoMarkerOrControlThrough(f *testing.F) {
	f.Add(handbook)
	f.Add("()\n【turn0view0】 Source: (\nL99999999999: \x1b]0;x\a")
	f.Fuzz(func(t *testing.T, output string) {
		w := Parse(output)
		all := strings.Join(append(describe(w), w.Title, w.URL, w.Note, w.Published, Plain(output)), "")
		if strings.ContainsAny(all, "\ue200\ue201\ue202") || strings.ContainsFunc(all, clean.Unsafe) || w.Total < 0 {
			t.Errorf("got %q", all)
		}
	})
}
