package ocr

import (
	"fmt"
	"strings"
	"testing"
)

func TestLanguages(t *testing.T) {
	const many = "afr chi_sim chi_tra deu eng fra nor osd"
	for _, c := range [][3]string{
		{"eng osd snum", "", "eng"}, {"deu eng osd", "", "eng deu"}, {"deu osd", "en", "deu"}, {"osd", "en", ""},
		{many, ",", "eng"}, {many, "fr-CH,de-DE, de;q=0.9, en;q=0.8", "fra deu eng"}, {many, "zh-TW", "chi_tra eng"},
		{many, "nb,--oem 0", "nor eng"}, {many, "ja", "eng"},
	} {
		if got := strings.Join(chooseLanguages(strings.Fields(c[0]), c[1]), " "); got != c[2] {
			t.Errorf("%q of %q: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func report(lines ...string) []byte {
	return []byte(`<html><body><div title="bbox 0 0 1000 2000"><div><p>` + strings.Join(lines, "") +
		`</p></div></div></body></html>`)
}

// line takes its title, and then each word's text and box.
func line(title string, confidence int, words ...string) string {
	text := fmt.Sprintf(`<span title="%s; x_size 20">`, title)
	for i := 0; i < len(words); i += 2 {
		text += fmt.Sprintf(`<span title="bbox %s; x_wconf %d">%s</span>`, words[i+1], confidence, words[i])
	}
	return text + "</span>"
}

func TestWordsArePlacedUpright(t *testing.T) {
	for name, hocr := range map[string][]byte{
		"level": report(line("bbox 100 50 300 70; baseline 0 -4", 90, "R&amp;D", "100 50 180 70", "b", "200 50 300 70"),
			line("bbox 0 0 9 9", 5, "~", "0 0 9 9")),
		"up": report(line("bbox 50 1700 70 1900; textangle 90", 90, "R&amp;D", "50 1820 70 1900", "b", "50 1700 70 1800")),
		"over": report(line("bbox 700 1930 900 1950; textangle 180", 90,
			"R&amp;D", "820 1930 900 1950", "b", "700 1930 800 1950")),
		"down": report(line("bbox 930 100 950 300", 90, "R&amp;D", "930 100 950 180", "b", "930 200 950 300")),
	} {
		var got string
		for _, span := range parseHOCR(hocr).placed(0.5).Spans {
			got += fmt.Sprintln(span.Text, span.X0, span.X1, span.Y, span.Size)
		}
		if want := "R&D 50 90 33 10\nb 100 150 33 10\n"; got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestGuessesAreLeftOutAndOwnedUpTo(t *testing.T) {
	page := parseHOCR(report(line("bbox 0 0 900 20", 10, strings.Repeat("~", 30), "0 0 900 20"))).placed(1)
	if len(page.Spans) > 0 || !page.Illegible {
		t.Errorf("%+v", page)
	}
}

func TestWordsAreGivenAsAPDFHasThem(t *testing.T) {
	var got []string
	for _, span := range parseHOCR(report(
		line("bbox 0 0 200 20", 90, "João", "0 0 90 20"),
		line("bbox 0 30 200 50", 90, "e", "0 30 9 50", "Maria:", "20 30 90 50"),
		line("bbox 0 60 200 80", 90, "e", "0 60 9 80", "Item", "20 60 90 80"),
		line("bbox 0 90 200 110", 90, "潮汐", "0 90 40 110", "表", "46 90 66 110", "港", "150 90 170 110"),
		line("bbox 0 120 200 140", 90, "אב", "60 120 90 140", "גד", "0 120 30 140"),
	)).placed(1).Spans {
		got = append(got, span.Text)
	}
	if want := "João e Maria: • Item 潮汐表 港 דג בא"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}

func TestWordsWhoseBoxesOverlapStayApart(t *testing.T) {
	spans := parseHOCR(report(line("bbox 0 0 200 20", 90, "out", "10 0 130 20", "to", "95 0 135 20"))).placed(1).Spans
	if spans[1].X0-spans[0].X1 < spans[0].Size/4 {
		t.Errorf("%+v", spans)
	}
}
