package pdf

import (
	"fmt"
	"strings"
	"testing"

	"forage/teatest/fake"
)

// at shows 10-point text.
func at(x, y int, text string) string {
	return fmt.Sprintf("BT /Roman 10 Tf %d %d Td (%s) Tj ET ", x, y, text)
}

// chinese shows text in a font whose characters are all one em wide.
func chinese(x, y float64, text string) string {
	var codes strings.Builder
	for _, r := range text {
		fmt.Fprintf(&codes, "%04x", r)
	}
	return fmt.Sprintf("BT /Song 10 Tf %g %g Td <%s> Tj ET ", x, y, &codes)
}

func field(rect, entries string) string {
	return "<</Subtype/Widget/Rect[" + rect + "]" + entries + ">>"
}

// markCase is a page. Object 3 is a layer that is off, 4 one that is on, and 5 an appearance that shows "25%".
type markCase struct{ name, content, annotations, want, note string }

func (c markCase) file() fake.PDF {
	return fake.PDF{
		Objects: []string{"<</Type/OCG>>", "<</Type/OCG>>", fake.PDFStream("/BBox[0 0 99 14]", at(0, 2, "25%"))},
		Catalog: "/OCProperties<</OCGs[3 0 R 4 0 R]/D<</OFF[3 0 R]>>>>",
		Fonts:   "/Song<<" + composite("UniGB-UCS2-H", "") + ">>",
		Resources: "/Properties<</Off 3 0 R/On 4 0 R/Either<</Type/OCMD/OCGs[3 0 R 4 0 R]>>" +
			"/Both<</Type/OCMD/VE[/And 3 0 R 4 0 R]>>>>" +
			"/ExtGState<</Multiply<</BM/Multiply>>>>/ColorSpace<</Ink[/Separation/Black]>>",
		Page: "/Annots[" + c.annotations + "]", Pages: []string{c.content},
	}
}

// choice has room for a box at 100 and at 150.
var choice = at(72, 600, "Fare:") + at(113, 600, "Day") + at(163, 600, "Week")

const (
	twoBoxes = "100 599 9 9 re 150 599 9 9 re S "
	states   = "/AP<</N<</On 5 0 R>>>>"
)

var markCases = []markCase{
	{name: "a strike", content: at(72, 600, "In ten days") + "83 603 14 .5 re f", want: "In ~~ten~~ days"},
	{name: "a strike within a word", content: at(72, 600, "1030") + "72 603 m 83 603 l S", want: "~~10~~30"},
	{
		name: "a strike by a reader", content: at(72, 600, "In ten days"), want: "In ~~ten~~ days",
		annotations: "<</Subtype/StrikeOut/QuadPoints[83 608 97 608 83 598 97 598]>>",
	},
	{name: "a sloping strike", content: at(72, 600, "In ten days") + "83 599 m 97 607 l S", want: "In ~~ten~~ days"},
	{
		name: "a strike through a row", content: at(72, 600, "Rope") + at(172, 600, "14") + "50 603 m 300 603 l S",
		want: "~~Rope 14~~",
	},
	{name: "an overline", content: at(72, 600, "CS") + "72 609 13.9 .5 re f", want: "C\u0305S\u0305"},
	{
		name: "an exponent at full size", content: "BT /Roman 10 Tf 72 600 Td (Up to 10) Tj 4 Ts (6) Tj ET",
		want: "Up to 10⁶",
	},
	{name: "an underline", content: at(72, 600, "In ten days") + "83 598.5 14 .5 re f", want: "In ten days"},
	{name: "a line that goes on", content: at(172, 600, "Mean") + "72 603 m 400 603 l S", want: "Mean"},
	{
		name: "a title on a divider", want: "Part two",
		content: "72 603 m 400 603 l S 1 g 198 596 42 14 re f 0 g " + at(200, 600, "Part two"),
	},
	{
		name: "TeX's underscore", content: at(72, 600, "max") + "91.5 600 3 .4 re f " + at(95, 600, "size"), want: "max_size",
	},
	{name: "a marker pen", content: "12 w 72 603 m 96 603 l S " + at(72, 600, "Mean"), want: "Mean"},
	{name: "a white line", content: "1 G 72 603 m 96 603 l S " + at(72, 600, "Mean"), want: "Mean"},
	{
		name:    "a line painted over",
		content: "72 603 m 96 603 l S 1 g 70 596 30 14 re f 0 g " + at(72, 600, "Mean"), want: "Mean",
	},

	{
		name: "a drawn cross", content: choice + twoBoxes + "150 599 m 159 608 l 150 608 m 159 599 l S",
		want: "Fare: [ ] Day [x] Week",
	},
	{name: "a drawn tick", content: choice + twoBoxes + "101 604 m 104 600 l 111 611 l S", want: "Fare: [x] Day [ ] Week"},
	{name: "a typed cross", content: choice + twoBoxes + at(151, 600, "X"), want: "Fare: [ ] Day [x] Week"},
	{name: "a box filled in", content: choice + twoBoxes + "151 600 7 7 re f", want: "Fare: [ ] Day [x] Week"},
	{
		name: "a tick that is a picture", content: choice + twoBoxes + "q 8 0 0 8 100.5 599.5 cm /Scan Do Q",
		want: "Fare: [x] Day [ ] Week",
	},
	{
		name: "a white tick", content: choice + twoBoxes + "1 G 101 604 m 104 600 l 108 607 l S",
		want: "Fare: [ ] Day [ ] Week",
	},
	{
		name: "a box of four lines", want: "Fare: [ ] Day Week",
		content: choice + "100 599 m 109 599 l 100 608 m 109 608 l 100 599 m 100 608 l 109 599 m 109 608 l S",
	},
	{
		name: "a tick and a cross with no box", want: "Fare: ✓ Day ✗ Week",
		content: choice + "100 603 m 103 600 l 108 608 l 150 600 m 157 607 l 150 607 m 157 600 l S",
	},
	{
		name: "a ring around a choice", content: choice, want: "Fare: Day [circled] Week",
		annotations: "<</Subtype/Circle/Rect[110 596 136 611]>>",
	},
	{
		name: "letters in boxes", content: at(72, 600, "Code:") + twoBoxes + at(101, 600, "E") + at(151, 600, "X"),
		want: "Code: E X",
	},
	{name: "a drawn bullet", content: "62 601 3.5 3.5 re f " + at(72, 600, "Moor"), want: "- Moor"},
	{name: "swatches", content: choice + "1 0 0 rg 100 599 9 9 re 150 599 9 9 re B", want: "Fare: Day Week"},
	{
		name: "check boxes over printed ones", content: choice + twoBoxes, want: "Fare: [ ] Day [x] Week",
		annotations: field("100 599 109 608", "/FT/Btn/AS/Off"+states) + field("150 599 159 608", "/FT/Btn/AS/On"+states),
	},
	{
		name: "radio buttons that share a value", content: choice, want: "Fare: [x] Day [ ] Week",
		annotations: field("100 599 109 608", "/Parent<</FT/Btn/V/On>>"+states) +
			field("150 599 159 608", "/Parent<</FT/Btn/V/On>>/AP<</N<</Other 5 0 R>>>>"),
	},
	{
		name: "a value with no appearance", content: at(72, 600, "Port:"), want: "Port: Dover",
		annotations: field("104 598 203 612", "/FT/Tx/V(Dover)"),
	},
	{
		name: "a value that a script formats", content: at(72, 600, "Rate:"), want: "Rate: 25%",
		annotations: field("104 598 203 612", "/FT/Tx/V(0.25)/AA<</F<<>>>>/AP<</N 5 0 R>>"),
	},
	{
		name: "choices by their names", content: at(72, 600, "Ports:"), want: "Ports: Dover, Wick",
		annotations: field("104 580 203 630", "/FT/Ch/V[(d)(Wick)]/Opt[[(d)(Dover)](Hull)(Wick)]"),
	},
	{
		name: "a password", content: at(72, 600, "Key:"), want: "Key:",
		annotations: field("104 598 203 612", "/FT/Tx/Ff 8192/V(secret)"),
	},
	{
		name: "a stamp over the text", content: at(72, 600, "The whole of the fee"), want: "The whole of the fee\n\n25%",
		annotations: "<</Subtype/Stamp/Rect[80 598 179 612]/AP<</N 5 0 R>>>>",
	},
	{
		name: "a comment and a hidden field", content: at(72, 600, "Fee"), want: "Fee",
		annotations: "<</Subtype/Text/Contents(Too high)>>" + field("104 598 203 612", "/F 2/FT/Tx/V(7)"),
		note:        "Left out: 1 comment (page 1); 1 hidden field (page 1).",
	},

	{
		name: "layers", want: "On Either", note: "Left out: 1 hidden layer (page 1).",
		content: "/OC/On BDC " + at(72, 600, "On") + "EMC /OC/Off BDC /P BMC " + at(72, 580, "Off") + "EMC " +
			at(72, 560, "Too") + "EMC /OC/Either BDC " + at(88, 600, "Either") + "EMC /OC/Both BDC " +
			at(72, 540, "Both") + "EMC",
	},
	{
		name:    "text that is clipped away",
		content: "q 0 590 612 30 re W n " + at(72, 600, "Seen") + at(72, 500, "Unseen") + "Q",
		want:    "Seen", note: "Left out: 1 hidden passage (page 1).",
	},
	{
		name: "a figure whited out", content: at(72, 600, "Fee 50") + "1 g 90 597 20 12 re f 0 g " + at(92, 600, "90"),
		want: "Fee 90", note: "Left out: 1 hidden passage (page 1).",
	},
	{name: "a highlight over text", content: at(72, 600, "Fee") + "/Multiply gs 1 1 0 rg 70 597 30 12 re f", want: "Fee"},
	{
		name: "white on white", content: at(72, 600, "Fee") + "1 g " + at(92, 600, "waived"), want: "Fee",
		note: "Left out: 1 hidden passage (page 1).",
	},
	{name: "white on black", content: "70 590 99 20 re f 1 g " + at(72, 600, "Fee"), want: "Fee"},
	{name: "black as a tint of ink", content: "/Ink cs 1 scn " + at(72, 600, "Fee"), want: "Fee"},
	{name: "text with no font", content: "BT 72 600 Td (Fee) Tj ET", want: "Fee"},
	{
		name: "a picture", content: at(72, 600, "Above") + "q 200 0 0 90 72 490 cm /Scan Do Q " + at(72, 470, "Below"),
		want: "Above\n\n[figure on page 1 not read]\n\nBelow", note: "Not read, and marked in the text: 1 figure (page 1).",
	},
	{
		name: "a chart", want: "[figure on page 1 not read] May · June\n\nThe tide turns twice in each day.",
		content: "100 600 m 100 500 l 300 500 l S 100 510 m 130 590 l 160 520 l 190 580 l 220 530 l 250 570 l 280 510 l S " +
			"BT /Roman 7 Tf 100 490 Td (May) Tj 150 0 Td (June) Tj ET " + at(72, 400, "The tide turns twice in each day."),
		note: "Not read, and marked in the text: 1 figure (page 1).",
	},

	{
		name: "overprinting in passes", want: "水位：高",
		content: chinese(72, 600, "水位") + chinese(72.3, 600.3, "水位") + chinese(72.3, 600, "水位：高"),
	},
	{
		name: "ruby", content: chinese(72, 600, "港の潮は一日に二度変わる") + "q .5 0 0 .5 0 0 cm " + chinese(144, 1220, "みなと") + "Q",
		want: "港の潮は一日に二度変わる", note: "Left out: 1 ruby annotation (page 1).",
	},
	{name: "a hollow box and a tick", content: chinese(72, 600, "□ 是 √ 否"), want: "- □ 是 √ 否"},
	{
		name: "vertical writing, a character at a time", want: "朝潮満ち\n\n夕潮引く",
		content: chinese(300, 600, "朝") + chinese(300, 590, "潮") + chinese(300, 580, "満") + chinese(300, 570, "ち") +
			chinese(280, 600, "夕") + chinese(280, 590, "潮") + chinese(280, 580, "引") + chinese(280, 570, "く"),
	},
}

func TestMarksThatChangeTheMeaning(t *testing.T) {
	for _, c := range markCases {
		t.Run(c.name, func(t *testing.T) { expectNote(t, expectText(t, c.file().Bytes(), c.want), c.note) })
	}
}

// Fields are drawn after the page, which must not make their answers a second column.
func TestAnswersStayBesideTheirLabels(t *testing.T) {
	var form markCase
	for i := range 10 {
		form.content += at(72, 600-20*i, fmt.Sprintf("Label %c", 'A'+i))
		form.annotations += field(fmt.Sprintf("300 %d 400 %d", 598-20*i, 612-20*i), fmt.Sprintf("/FT/Tx/V(Answer %c)", 'A'+i))
	}
	if d, _ := readAll(form.file().Bytes()); !strings.Contains(d.Text, "| Label C | Answer C |") {
		t.Errorf("got\n%s", d.Text)
	}
}

func TestAStampOnSomePagesIsKeptOnEach(t *testing.T) {
	stamp, text := "q .7 .7 -.7 .7 99 99 cm "+at(0, 0, "VOID")+"Q ", at(72, 400, sentence)
	for want, pages := range map[int][]string{1: {text + stamp, text + stamp}, 2: {text + stamp, text, text + stamp}} {
		if d, _ := readAll(fake.PDF{Pages: pages}.Bytes()); strings.Count(d.Text, "VOID") != want {
			t.Errorf("it is not %d times in\n%s", want, d.Text)
		}
	}
}

func TestATableWithBarsIsStillATable(t *testing.T) {
	content := at(72, 620, "Port") + at(140, 620, "Share")
	for i, port := range []string{"Dover", "Hull", "Wick"} {
		content += at(72, 600-20*i, port) + at(140, 600-20*i, "10%") + fmt.Sprintf("90 %d %d 4 re f ", 592-20*i, 80+30*i)
	}
	if d, _ := readAll(fake.PDF{Pages: []string{content}}.Bytes()); !strings.Contains(d.Text, "| Hull | 10% |") {
		t.Errorf("got\n%s", d.Text)
	}
}
