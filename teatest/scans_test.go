package teatest

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"forage/providers"
	"forage/providers/direct"
	"forage/teatest/fake"
)

var scannedLines = []string{
	"The tide turns twice a day, and at the lowest of the springs the har-",
	"bour empties as the water goes out to the sea beyond the stone wall,",
	"which leaves the boats on the sand.",
}

const scannedText = "the harbour empties as the water goes out to the sea beyond the stone wall, which leaves"

// scannedPDF has a picture of scannedLines as /Page, for these pages to use.
func scannedPDF(t *testing.T, pages ...string) []byte {
	need(t, "pdftoppm", "tesseract")
	draw := exec.Command("pdftoppm", "-gray", "-jpeg", "-r", "200", "-")
	draw.Stdin = bytes.NewReader(fake.PDF{Pages: []string{fake.PDFText(scannedLines...)}}.Bytes())
	picture, err := draw.Output()
	if err != nil {
		t.Fatal(err)
	}
	size, _ := jpeg.DecodeConfig(bytes.NewReader(picture))
	entries := fmt.Sprintf("/Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace/DeviceRGB/Filter/DCTDecode",
		size.Width, size.Height)
	return fake.PDF{
		Objects: []string{fake.PDFStream(entries, string(picture))}, Pages: pages,
		Page: "/Resources<</XObject<</Page 3 0 R>>/Font<</Roman<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>",
	}.Bytes()
}

const scannedPage = "q 612 0 0 792 0 0 cm /Page Do Q"

func TestAScanIsReadOnceItsProgramsAreThere(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	file := scannedPDF(t, fake.PDFText("A page of exact text."), scannedPage)
	url := w.public(w.web.Site.Handle("/a.pdf", func(reply http.ResponseWriter, r *http.Request) {
		reply.Header().Set("ETag", `"1"`)
		http.ServeContent(reply, r, "a.pdf", time.Time{}, bytes.NewReader(file))
	}))
	w.setenv("PATH=" + w.home)
	contains(t, w.tool("fetch", object{"url": url}).text(), "[scan on page 2 not read]", "install pdftoppm", "tesseract")
	onlyScan := w.public(w.web.Site.Serve("/b.pdf", "application/pdf", string(scannedPDF(t, scannedPage))))
	contains(t, w.tool("fetch", object{"url": onlyScan}).text(), "FAILED", "probably scanned", "tesseract")
	// To see it takes only pdftoppm.
	drawer, _ := exec.LookPath("pdftoppm")
	if err := os.Symlink(drawer, filepath.Join(w.home, "pdftoppm")); err != nil {
		t.Fatal(err)
	}
	unnamed := w.public(w.web.Site.Serve("/c", "application/pdf", string(scannedPDF(t, scannedPage))))
	w.expectPictures(w.tool("fetch", object{"url": unnamed, "image": true}), "(1212,1568)", "page 1 of 1")

	w.setenv("PATH=" + os.Getenv("PATH"))
	text := w.tool("fetch", object{"url": url}).text()
	contains(t, text, "exact text.", "[page 2 read by OCR, may have errors]", scannedText, "may be wrong: page 2.")
	excludes(t, text, "page 1 read by OCR", "not read", "install")
	contains(t, w.tool("fetch", object{"url": url}).text(), "Cached", "may be wrong: page 2.")
	if left, _ := os.ReadDir(w.tmp); len(left) > 0 {
		t.Errorf("left in the temporary folder: %v", left)
	}
}

func TestOCRThatRunsOutOfTimeKeepsItsWorkAndSaysWhereToGoOn(t *testing.T) {
	t.Parallel()
	file := scannedPDF(t, fake.PDFText("A page of exact text."), scannedPage, "% again\n"+scannedPage)
	var steps []string
	read := func(allowed time.Duration) providers.Page {
		page, err := direct.Stream(file).Fetch(t.Context(), providers.Access{}, providers.Target{
			URL: providers.FileURL("/a.pdf"), FirstPage: 3, OCRTime: allowed,
			Progress: func(step string) { steps = append(steps, step) },
		})
		if err != nil {
			t.Fatal(err)
		}
		return page
	}
	page := read(-time.Second)
	contains(t, page.Notes[0], "2 scans (pages 2-3)", "again with #page=3")
	if page.Caching.LifetimeUpTo(time.Hour) != 0 || !slices.Contains(steps, "OCR of scanned page 1 of 2") {
		t.Errorf("%+v after %q", page.Caching, steps)
	}
	whole := read(time.Hour)
	again := read(-time.Second)
	if again.Unfinished || again.Text != whole.Text || !strings.Contains(whole.Text, scannedText) {
		t.Errorf("%s\n\nand then\n\n%s", whole.Text, again.Text)
	}
}
