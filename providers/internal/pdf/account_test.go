package pdf

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// drawnWord is a word of a random file. noun names the rule that leaves it out, if one does.
type drawnWord struct {
	text, noun string
	page       int
}

// randomFile scatters words over a few pages, in every way that a page can hold one, among rules and curves.
func randomFile(random *rand.Rand) (file []byte, words []drawnWord) {
	var pages []string
	var annotations string
	count := 1 + random.IntN(3)
	for page := 1; page <= count; page++ {
		var content strings.Builder
		for _, cell := range random.Perm(8 * 63)[:5+random.IntN(60)] {
			x, y := 40+60*(cell%8), 20+12*(cell/8)
			word := drawnWord{text: fmt.Sprintf("w%04dw", len(words)), page: page}
			shown := at(x, y, word.text)
			switch random.IntN(20) {
			case 0:
				shown, word.noun = "/OC/Off BDC "+shown+"EMC ", "hidden layer"
			case 1:
				shown, word.noun = at(x+900, y, word.text), "hidden passage"
			case 2:
				shown, word.noun = "q 0 0 1 1 re W n "+shown+"Q ", "hidden passage"
			case 3:
				shown = fmt.Sprintf("q .7 .7 -.7 .7 %d %d cm %sQ ", x, y, at(0, 0, word.text))
			case 4:
				shown = fmt.Sprintf("q 0 1 -1 0 %d %d cm %sQ ", x, y/2, at(0, 0, word.text))
			case 5:
				shown += fmt.Sprintf("%d %d 37 .5 re f ", x, y+3)
			case 6:
				shown += fmt.Sprintf("q 1 0 0 1 .2 .2 cm %sQ ", shown)
			case 7, 8:
				shown += fmt.Sprintf("%d %d 120 36 re %[1]d %[2]d 60 12 re S ", x-4, y-3)
			case 9:
				shown += fmt.Sprintf("q 1 0 0 1 %d %d cm 0 0 m 9 50 l 20 0 l 30 50 l 40 0 l 50 50 l 60 0 l S Q ", x, y)
			case 10:
				shown = strings.Replace(shown, "/Roman 10", "/Bold 16", 1)
			case 11:
				shown = strings.Replace(shown, "/Roman", "/Mono", 1)
			case 12:
				if count == 1 { // all pages share the annotations
					annotations += field(fmt.Sprintf("%d %d %d %d", x, y, x+50, y+12), "/FT/Tx/V("+word.text+")")
					shown = ""
				}
			case 13:
				if count == 1 {
					annotations += "<</Subtype/Highlight/Contents(" + word.text + ")>>"
					shown, word.noun = "", "comment"
				}
			}
			content.WriteString(shown)
			words = append(words, word)
		}
		pages = append(pages, content.String())
	}
	document := markCase{annotations: annotations}.file()
	document.Pages = pages
	return document.Bytes(), words
}

func TestEveryWordIsWrittenOnceOrCounted(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		file, words := randomFile(random)
		usual, _ := read(file, false)
		full, _ := read(file, true)
		// A strike that was meant for one word may end within another.
		usual.Text, full.Text = strings.ReplaceAll(usual.Text, "~~", ""), strings.ReplaceAll(full.Text, "~~", "")
		note := usual.Account.Note("")
		for _, word := range words {
			written := strings.Count(usual.Text, word.text)
			if word.noun == "" && written != 1 || word.noun != "" && (written != 0 || !strings.Contains(note, word.noun)) {
				t.Fatalf("%+v is written %d times, with the note %q, in\n%s", word, written, note, usual.Text)
			}
			if strings.Count(full.Text, word.text) != 1 {
				t.Fatalf("%+v is not once in the full text\n%s", word, full.Text)
			}
		}
		if strings.Contains(usual.Text, " not read]") != strings.Contains(note, "Not read") ||
			strings.Contains(full.Account.Note(""), "Left out") {
			t.Fatalf("the note %q does not fit\n%s", note, usual.Text)
		}
	}
}

// Each file is printed from the source beside it, by make.sh.
func TestFilesFromRealPrograms(t *testing.T) {
	for name, blocks := range map[string][]string{
		"formulas": {
			"The height of the tide is h = aⁿ⁺¹ + xᵢ², where (1/2)x is a half and √(x + 1) ≠ y holds for ∑ᵢ₌₁ⁿ xᵢ. " +
				"It takes 3 1/2 hours, and leaves 10⁻⁶ litres of H₂O, or e^(-x²). So we get",
			"E = a₁ + · · · + aₙ (1)",
			"and then the roots", "[formula on page 1, layout guessed] x = (-b ± √(b² - 4ac))/(2a) (2)",
			"A sum:", "[formula on page 1 not read]",
			"An integral:", "∫₀¹ f(x) dx = 1",
			"A matrix:", "[formula on page 1 not read]",
			"Two cases:", "[formula on page 1 not read] (3)",
			"A limit:", "[formula on page 1 not read]",
			"A binomial:", "[formula on page 1 not read]",
			"That is all.",
		},
		"chromium": {
			"# 一、潮汐", "港口的潮水每天涨落两次，港口的船也每天随潮水涨落两次。",
			"The fee is ~~$100~~$200 a ~~calendar month~~ week.",
			"Berth: [ ] Small [x] Large", "Pay: [ ] Cash [x] Card",
			"[figure on page 1 not read] Jan · Feb · Mar", "Figure 1. Heights",
			"<!-- page 2 -->", "港の潮は一日に二度、港の船も「潮」と一日に二度、上がる。",
		},
		"libreoffice": {
			"Notice is ~~thirty~~ ninety days, and the dose is 10⁻³ g of CO₂.", "- [ ] Tenant [x] Owner",
			"| Payee | Amount |\n|---|---|\n| Chandler | 14.20 |\n| Sailmaker | 61.00 |\n| Harbour office | 38.45 |\n" +
				"| Total | 113.65 |",
			"The next table has one row.", "| Berth | North quay |\n|---|---|",
		},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := os.ReadFile("testdata/printed/" + name + ".pdf")
			if err != nil {
				t.Fatal(err)
			}
			expectText(t, file, strings.Join(blocks, "\n\n"))
		})
	}
}

func TestFullTextHasTheSignsOfAFormulaThatIsNotRead(t *testing.T) {
	file, _ := os.ReadFile("testdata/printed/formulas.pdf")
	if d, _ := read(file, true); !strings.Contains(d.Text, "[formula on page 1 not read] 1 2 3 A = 4 5 6 7 8 9") {
		t.Errorf("got\n%s", d.Text)
	}
}
