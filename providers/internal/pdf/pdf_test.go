package pdf

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/ascii85"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"forage/providers/clean"
	"forage/providers/internal/pdf/syntax"
	"forage/providers/markdown"
	"forage/teatest/fake"
)

const sentence = "The tide turns twice a day."

func readAll(data []byte) (Result, error) { return read(data, false) }

func read(data []byte, full bool) (Result, error) {
	file, err := Open(data, "", func(target string) string { return clean.Line(target) })
	if err != nil {
		return Result{}, err
	}
	return file.Read(context.Background(), Request{First: 1, Last: file.Pages(), Limit: 1 << 20, Full: full})
}

// expectText compares a file's text, less the mark of its first page.
func expectText(t *testing.T, data []byte, want string) Result {
	t.Helper()
	d, err := readAll(data)
	if got := strings.TrimPrefix(d.Text, "<!-- page 1 -->\n\n"); err != nil || got != want {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
	return d
}

func samples(t testing.TB) map[string][]byte {
	names, _ := filepath.Glob("testdata/*.pdf")
	files := map[string][]byte{}
	for _, name := range names {
		files[filepath.Base(name)], _ = os.ReadFile(name)
	}
	if len(files) == 0 {
		t.Fatal("no samples")
	}
	return files
}

func TestEncryptedAndPackedFiles(t *testing.T) {
	for name, data := range samples(t) {
		t.Run(name, func(t *testing.T) {
			if strings.HasPrefix(name, "locked") {
				if _, err := readAll(data); !errors.Is(err, ErrEncrypted) {
					t.Errorf("got %v", err)
				}
				return
			}
			if d := expectText(t, data, sentence); d.Title != "Tide tables" {
				t.Errorf("the title is %q", d.Title)
			}
			expectText(t, bytes.ReplaceAll(data, []byte("startxref"), []byte("         ")), sentence)
		})
	}
}

func TestDamageThatViewersForgive(t *testing.T) {
	whole := string(fake.PDF{Pages: []string{fake.PDFText(sentence)}}.Bytes())
	for name, file := range map[string]string{
		"junk before the header": "\ufeff\r\n\r\n" + whole,
		"no index or trailer":    whole[:strings.Index(whole, "xref")],
		"line ends converted":    strings.ReplaceAll(whole, "\n", "\r\n"),
		"a wrong length":         strings.Replace(whole, "/Length 6", "/Length 1", 1),
		"an index that loops": strings.Replace(whole, "/Size",
			fmt.Sprintf("/Prev %d/Size", strings.Index(whole, "xref")), 1),
		"pages that loop": strings.Replace(whole, "/Kids[", "/Kids[2 0 R ", 1),
	} {
		t.Run(name, func(t *testing.T) { expectText(t, []byte(file), sentence) })
	}
}

func TestUpdateReplacesAnObject(t *testing.T) {
	file := fake.PDF{Pages: []string{fake.PDFText("Draft")}}.Bytes()
	object := "4 0 obj\n" + fake.PDFStream("", fake.PDFText("Final")) + "\nendobj\n"
	expectText(t, fmt.Appendf(file, "%sxref\n4 1\n%010d 00000 n \ntrailer<</Root 1 0 R/Prev %d>>\nstartxref\n%d\n%%%%EOF",
		object, len(file), bytes.Index(file, []byte("xref")), len(file)+len(object)), "Final")
}

func TestCutFileNamesItsLostPages(t *testing.T) {
	file := fake.PDF{Pages: []string{fake.PDFText(sentence), fake.PDFText("Lost"), fake.PDFText("Lost too")}}.Bytes()
	d := expectText(t, file[:bytes.Index(file, []byte("\n6 0 obj"))], sentence+
		"\n\n<!-- page 2 -->\n\n[damaged part on page 2 not read]\n\n<!-- page 3 -->\n\n[damaged part on page 3 not read]")
	expectNote(t, d, "Not read, and marked in the text: 2 damaged parts (pages 2-3).")
}

func expectNote(t *testing.T, d Result, want string) {
	t.Helper()
	if got := strings.TrimSpace(d.Account.Note("")); got != want {
		t.Errorf("the note is %q, want %q", got, want)
	}
}

func TestCorruptContentIsNamed(t *testing.T) {
	file := fake.PDF{
		Objects: []string{fake.PDFStream("/Filter/FlateDecode", "x\x9c\xff\xff\xff")},
		Pages:   []string{fake.PDFText(sentence), ""},
	}.Bytes()
	expectText(t, bytes.Replace(file, []byte("/Contents 7"), []byte("/Contents 3"), 1),
		sentence+"\n\n<!-- page 2 -->\n\n[damaged part on page 2 not read]")
}

// withForm is a file whose page draws one form, which may draw itself as /Form.
func withForm(entries, data string) []byte {
	return fake.PDF{
		Objects: []string{fake.PDFStream("/Subtype/Form"+entries, data)}, Page: "/Resources<</XObject<</Form 3 0 R>>>>",
		Pages: []string{"/Form Do"},
	}.Bytes()
}

func TestFilters(t *testing.T) {
	content := fake.PDFText(sentence)
	var deflated, printable bytes.Buffer
	compressor, encoder := zlib.NewWriter(&deflated), ascii85.NewEncoder(&printable)
	fmt.Fprint(compressor, content)
	compressor.Close()
	fmt.Fprint(encoder, &deflated)
	encoder.Close()
	// Nine-bit codes: one to clear the table, each byte as itself, and one to end.
	bits := "100000000"
	for _, c := range []byte(content) {
		bits += fmt.Sprintf("%09b", c)
	}
	bits += "100000001"
	codes := make([]byte, len(bits)/8+1)
	for i, bit := range []byte(bits) {
		codes[i/8] |= (bit - '0') << (7 - i%8)
	}
	for filter, data := range map[string]string{
		"[/ASCII85Decode/FlateDecode]": printable.String() + "~>",
		"/FlateDecode":                 deflated.String()[:deflated.Len()-4], // without its checksum
		"/ASCIIHexDecode":              fmt.Sprintf("% x>", content),
		"/RunLengthDecode":             string([]byte{byte(len(content) - 1)}) + content + "\xfe \x80",
		"/LZWDecode":                   string(codes),
	} {
		t.Run(filter, func(t *testing.T) { expectText(t, withForm("/Filter"+filter, data), sentence) })
	}
}

func TestFormThatDrawsItselfEnds(t *testing.T) {
	expectText(t, withForm("", fake.PDFText(sentence)+"/Form Do"), sentence)
}

func TestReadingStopsAtTheLimit(t *testing.T) {
	page := fake.PDFText(sentence)
	file, _ := Open(fake.PDF{Pages: []string{page, page, page, page, page}}.Bytes(), "", nil)
	if d, err := file.Read(t.Context(), Request{First: 1, Last: 5, Limit: len(sentence) + 5}); err != nil || d.Last != 2 {
		t.Errorf("stopped after %d: %v", d.Last, err)
	}
}

func TestPrintedLabels(t *testing.T) {
	file := fake.PDF{Catalog: "/PageLabels<</Kids[<</Nums[0<</P(Cover)>> 1<</S/r/St 3>> 3<</S/D/St 4>>]>>" +
		"<</Nums[4<</S/D>> 5<</S/A/St 27/P(App. )>> 6<</S/R/St 9>>]>>]>>"}
	for page := range 7 {
		file.Pages = append(file.Pages, fake.PDFText(strings.Repeat("Ebb. ", page+1)))
	}
	d, _ := readAll(file.Bytes())
	document := markdown.Document{Text: d.Text, Anchors: d.Anchors}
	for i, want := range []string{"Cover", "iii", "iv", "", "1", "App. AA", "IX"} {
		if got := document.Label(i + 1); got != want {
			t.Errorf("page %d is labelled %q, want %q", i+1, got, want)
		}
	}
	pages := map[string]int{"page=iv": 3, "page=1": 1, "label=1": 5, "label=4": 4, "page=App.%20AA": 6}
	for fragment, page := range pages {
		if offset, found := document.Resolve(fragment); !found || offset != d.Anchors[fmt.Sprint("page=", page)] {
			t.Errorf("#%s is at %d, not at page %d", fragment, offset, page)
		}
	}
	if _, found := document.Resolve("page=ix"); found {
		t.Error("found a label that no page has")
	}
}

func TestBookmarksTagsAndLinks(t *testing.T) {
	file := fake.PDF{Objects: []string{"", "", "<</S/Titre/P<</S/Sect>>>>"}, Pages: []string{
		fake.PDFText("Tides", "", "See the charts or the web for all of the rest."),
		"/H <</MCID 0>> BDC BT /Roman 12 Tf 72 650 Td (Tagged) Tj ET EMC " + fake.PDFText("2.1 Charts", "", sentence),
	}}
	file.Objects[0] = "<</Title(Tides)/Dest[" + file.PageRef(1) + "/Fit]/First 4 0 R/Next 3 0 R>>"
	file.Objects[1] = "<</Title<feff004300680061007200740073>/A<</S/GoTo/D(charts)>>>>"
	file.Catalog = "/Outlines<</First 3 0 R>>/Names<</Dests<</Kids[<</Names[(charts)<</D[" + file.PageRef(2) +
		"/Fit]>>]>>]>>>>" +
		"/StructTreeRoot<</RoleMap<</Titre/H1>>/ParentTree<</Nums[0[5 0 R]]>>>>"
	file.Page = "/StructParents 0/Annots[<</Subtype/Link/Rect[116 568 151 582]/Dest(charts)>><</Subtype/Link/Rect[166 " +
		"568 210 582]/A<</URI(https://a.org/)>>>>]"
	d, err := readAll(file.Bytes())
	for _, want := range []string{
		"# Tides\n\nSee the [charts](#page=2) or [the web](https://a.org/) for", "\n# Tagged\n\n## 2.1 Charts\n",
	} {
		if !strings.Contains(d.Text, want) {
			t.Errorf("no %q in %q, %v", want, d.Text, err)
		}
	}
}

// checkSafe reads any bytes. It may refuse them, but not break, nor give a text that could steer a terminal.
func checkSafe(t *testing.T, data []byte) {
	d, err := read(data, len(data)%2 == 0)
	refused := errors.Is(err, syntax.ErrDamaged) || errors.Is(err, ErrEncrypted) || errors.Is(err, ErrProtected)
	if err != nil && !refused || d.Text != clean.Text(d.Text) {
		t.Fatalf("%v, %q from %q", err, d.Text, data)
	}
}

func TestMutatedFilesAreReadOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	seeds := [][]byte{samples(t)["object-streams.pdf"], samples(t)["aes-128.pdf"]}
	for _, c := range textCases {
		seeds = append(seeds, c.file())
	}
	for i := range 400 {
		data := bytes.Clone(seeds[i%len(seeds)])
		for range 1 + random.IntN(6) {
			data[random.IntN(len(data))] = "0129-. /[]<>()\\R\x1b\xff"[random.IntN(18)]
		}
		checkSafe(t, data)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(samples(f)["object-streams.pdf"])
	for _, c := range textCases {
		f.Add(c.file())
	}
	for _, c := range markCases {
		f.Add(c.file().Bytes())
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 10 {
		file, _ := randomFile(random)
		f.Add(file)
	}
	f.Fuzz(checkSafe)
}
