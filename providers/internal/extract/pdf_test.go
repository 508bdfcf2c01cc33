package extract

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"forage/providers/wire"
)

// pdfOf writes a PDF with a page for each text, and more entries in its trailer.
func pdfOf(trailer string, pages ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", "<</Title(Tide tables)>>"}
	kids := ""
	for _, page := range pages {
		content := "BT /F1 12 Tf 14 TL 72 720 Td (" + strings.ReplaceAll(page, "\n", ") Tj T* (") + ") Tj ET"
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F1 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids, len(pages))
	file, index := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d/Root 1 0 R/Info 4 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", file, index, len(objects)+1, trailer, len(file))
}

// TestPDFs is one test because the engine is compiled once in a process.
func TestPDFs(t *testing.T) {
	if testing.Short() {
		t.Skip("compiling the PDF engine takes several seconds")
	}
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	xdg.Reload()
	pdfEngine = new(lazyPDFium)
	file := pdfOf("", "Heights\nThe tide turns twice a day, and the har-\nbour empties as it goes out to the sea\n# of boats: 4", "", "Last page")

	t.Run("the first use says why it is slow, and can be given up", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		said := ""
		_, err := Read(ctx, Source{URL: &url.URL{}, Body: []byte(file), Progress: func(step string) { said = step; cancel() }})
		if !errors.Is(err, context.Canceled) || !strings.Contains(said, "first use") {
			t.Errorf("said %q, then %v", said, err)
		}
	})
	t.Run("page by page", func(t *testing.T) {
		document := read(t, "/t.pdf", "application/octet-stream", file)
		same(t, document.Title, "Tide tables")
		same(t, document.Text, "## Page 1\n\nHeights\n\nThe tide turns twice a day, and the harbour empties as it goes out to the sea\n\\# of boats: 4\n\n## Page 3\n\nLast page")
		same(t, document.Text[document.Anchors["page=3"]:], "## Page 3\n\nLast page")
		same(t, strings.Join(document.Notes, ""), "No text on 1 of the 3 pages: blank, or scanned.")
	})
	t.Run("the compiled form is cached", func(t *testing.T) {
		files, _ := filepath.Glob(filepath.Join(cache, "forage", "pdfium", "*", "*"))
		if len(files) == 0 {
			t.Fatal("nothing was cached")
		}
		if info, err := os.Stat(files[0]); err != nil || info.Size() == 0 {
			t.Errorf("%s is empty: %v", files[0], err)
		}
	})
	t.Run("what cannot be read says why", func(t *testing.T) {
		key := "<" + strings.Repeat("ab", 32) + ">"
		_, err := tryRead("/", pdfType, pdfOf("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+key+"/U"+key+">>", "Secret"))
		fails(t, err, wire.Auth, "encrypted")
		_, err = tryRead("/", pdfType, pdfOf("", "", ""))
		fails(t, err, wire.Schema, "scanned")
		_, err = tryRead("/", pdfType, file[:60])
		fails(t, err, wire.Schema, "damaged")
	})
}
