package syntax

import (
	"bytes"
	"compress/lzw"
	"compress/zlib"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"forage/teatest/fake"
)

// withObject is a file whose catalog has object 3 as /It.
func withObject(object string) string {
	return string(fake.PDF{Catalog: "/It 3 0 R", Objects: []string{object}}.Bytes())
}

func it(t *testing.T, data string) Value {
	t.Helper()
	file, err := Open([]byte(data), "")
	if err != nil {
		t.Fatal(err)
	}
	return file.Trailer().Key("Root").Key("It")
}

func TestObjects(t *testing.T) {
	for written, want := range map[string]string{
		"[1 -.5 +2. --3 4.5.6]":      "[1 -0.5 2 -3 4.56]",
		`(a(b)\)\101\n\` + "\r\nc)":  "a(b))A\nc",
		"<4 1 6>":                    "A`",
		"/A#20b":                     "A b",
		"<</A true%note\n/B[null]>>": "map[A:true B:[<nil>]]",
		"<</A[1 2":                   "map[A:[1 2]]",
		"9 0 R":                      "<nil>",
		"3 0 R":                      "3",
	} {
		if got := fmt.Sprint(it(t, withObject(written)).object); got != want {
			t.Errorf("%q: got %q, want %q", written, got, want)
		}
	}
}

func TestTextStrings(t *testing.T) {
	for _, written := range []string{"\xe9\x84", "\xfe\xff\x00\xe9\x20\x14", "\xff\xfe\xe9\x00\x14\x20", "\ufeffé—"} {
		if got := DecodeText(written); got != "é—" {
			t.Errorf("%q: got %q", written, got)
		}
	}
}

// deflated is text in zlib's format, flushed but perhaps not closed.
func deflated(text string, closed bool) string {
	var out bytes.Buffer
	compressor := zlib.NewWriter(&out)
	fmt.Fprint(compressor, text)
	compressor.Flush()
	if closed {
		compressor.Close()
	}
	return out.String()
}

// counting is long and varied enough to widen LZW's codes.
var counting = fmt.Sprint(rand.New(rand.NewPCG(1, 2)).Perm(300))

func lateChanging(text string) string {
	var out bytes.Buffer
	compressor := lzw.NewWriter(&out, lzw.MSB, 8)
	fmt.Fprint(compressor, text)
	compressor.Close()
	return out.String()
}

const flated = "/Filter/FlateDecode"

var streamCases = []struct {
	name, object, want string
	whole              bool
}{
	{"a length a little short", "<</Length 2>>stream\ntides\nendstream", "tides\n", true},
	{"a length far too long", "<</Length 9999>>stream\r\ntides\nendstream", "tides\n", true},
	{"the keyword within", fake.PDFStream("", "(endstream)"), "(endstream)", true},
	{"no keyword at the end", "<</Length 5>>stream\ntides", "tides", true},
	{"an unclosed dictionary", "<</Length 5 stream\ntides\nendstream", "tides", true},
	{"no header", fake.PDFStream(flated, deflated("tides", true)[2:]), "tides", true},
	{"a line before the header", fake.PDFStream(flated, "\n"+deflated("tides", true)), "tides", true},
	{"never closed", fake.PDFStream(flated, deflated("tides", false)), "tides", true},
	{"nothing to inflate", fake.PDFStream(flated, ""), "", true},
	{"cut short", fake.PDFStream(flated, "x\x9c\x01\x09\x00\xf6\xfftides"), "tides", false},
	{"an unknown filter", fake.PDFStream("/Filter/Own", "tides"), "", false},
	{"ASCII85 in brackets", fake.PDFStream("/Filter/A85", "<~FD58s\nEr~>"), "tides", true},
	{
		"codes that widen late", fake.PDFStream("/Filter/LZWDecode/DecodeParms<</EarlyChange 0>>", lateChanging(counting)),
		counting, true,
	},
	{
		"PNG's predictors, and a short last row",
		fake.PDFStream(flated+"/DecodeParms<</Predictor 12/Columns 2>>",
			deflated("\x01a\x01\x02\x02\x02\x04\x02\x01\x00g", true)),
		"abcdefg", true,
	},
	{
		"TIFF's predictor, after another filter",
		fake.PDFStream("/Filter[/AHx/Fl]/DecodeParms<</Predictor 2/Colors 2/Columns 2>>",
			fmt.Sprintf("%x", deflated("ab\x02\x02", true))),
		"abcd", true,
	},
}

func TestStreams(t *testing.T) {
	for _, c := range streamCases {
		if got, whole := it(t, withObject(c.object)).Decode(); string(got) != c.want || whole != c.whole {
			t.Errorf("%s: got %q, %v, want %q, %v", c.name, got, whole, c.want, c.whole)
		}
	}
}

// updated adds objects to a file, and an index with these entries and more for its trailer.
func updated(file, objects, entries, trailer string) string {
	return fmt.Sprintf("%s%s\nxref\n%s\ntrailer<</Root 1 0 R/Prev %d%s>>\nstartxref\n%d\n%%%%EOF\n",
		file, objects, entries, strings.Index(file, "xref"), trailer, len(file)+len(objects)+1)
}

// indexCases are files in which /It is "new".
func indexCases() map[string]string {
	old, fresh := withObject("(old)"), withObject("(new)")
	pack := "\n8 0 obj" + fake.PDFStream("/Type/ObjStm/N 1/First 4", "3 0 (new)") + "endobj\n"
	index := "9 0 obj" + fake.PDFStream("/Type/XRef/W[1 2 0]/Index[3 1 8 1]/Filter/AHx",
		fmt.Sprintf("020008 01%04x", len(old)+1)) + "endobj"
	hybrid := updated(old, pack+index, "0 0", fmt.Sprint("/XRefStm ", len(old)+len(pack)))
	entry := fmt.Sprintf("%010d 00000 n", strings.Index(fresh, "3 0 obj"))
	return map[string]string{
		"an update":                   updated(old, "3 0 obj(new)endobj", fmt.Sprintf("3 1 %d 0 n", len(old)), ""),
		"an update at a wrong offset": updated(old, "3 0 obj(new)endobj", "3 1 7 0 n", ""),
		"a hybrid index":              hybrid,
		"a lost hybrid index":         strings.ReplaceAll(hybrid, "startxref", ""),
		"an object that is left out":  strings.Replace(fresh, entry, "0000000000 00000 n", 1),
		"no index, and a PDF within":  fresh[:strings.Index(fresh, "xref")] + "7 0 obj" + fake.PDFStream("", old) + "endobj",
	}
}

func TestIndexes(t *testing.T) {
	for name, file := range indexCases() {
		if got := it(t, file).String(); got != "new" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestPasswords(t *testing.T) {
	for revision := 2; revision <= 6; revision++ {
		data, err := os.ReadFile(fmt.Sprintf("testdata/revision-%d.pdf", revision))
		if err != nil {
			t.Fatal(err)
		}
		for password, want := range map[string]error{"flüt": nil, "the owner": nil, "": ErrEncrypted, "flut": ErrEncrypted} {
			file, err := Open(data, password)
			if !errors.Is(err, want) || err == nil && file.Trailer().Key("Info").Key("Title").Text() != "Tides" {
				t.Errorf("revision %d with %q: %v", revision, password, err)
			}
		}
		sealed := bytes.Replace(data, []byte("/Standard"), []byte("/OwnSeals"), 1)
		if _, err := Open(sealed, ""); !errors.Is(err, ErrProtected) {
			t.Errorf("revision %d under another handler: %v", revision, err)
		}
	}
}

func FuzzOpen(f *testing.F) {
	for _, c := range streamCases {
		f.Add([]byte(withObject(c.object)))
	}
	for _, file := range indexCases() {
		f.Add([]byte(file))
	}
	locked, _ := os.ReadFile("testdata/revision-4.pdf")
	f.Add(locked)
	f.Fuzz(func(_ *testing.T, data []byte) {
		file, err := Open(data, "the owner")
		if err != nil {
			return
		}
		for number := range file.index {
			v := file.value(reference(number))
			_, _ = v.Data(), v.Text()
		}
	})
}
