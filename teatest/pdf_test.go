package teatest

import (
	"fmt"
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

func TestLongPDFOpensAtThePageAskedFor(t *testing.T) {
	t.Parallel()
	var file fake.PDF
	for n := 1; n <= 60; n++ {
		file.Pages = append(file.Pages, fmt.Sprintf("BT /Bold 18 Tf 72 630 Td (Harbour %d) Tj ET ", n)+
			fake.PDFText(fmt.Sprintf("The tide rises by %d feet here.", n)))
	}
	file.Catalog = "/PageLabels<</Nums[0<</S/r>> 4<</S/D>>]>>"
	w := newWorld(t)
	url := w.web.Site.Serve("/tides.pdf", "application/pdf", string(file.Bytes()))
	a := w.app(80, 24, ui.Options{Pane: "fetch"})
	a.search(url + "#page=30")
	a.see("direct ✓", "by 30 feet", "p. 26 (30 of 60)")
	a.lose("<!--")
	a.press("g")
	a.see("by 1 feet", "p. i (1 of 60)", ": go to page")
	a.press(":")
	a.search("36")
	a.see("by 40 feet", "p. 36 (40 of 60)")
	contains(t, w.succeed("fetch", "--section", url+"#page=iv"), "by 4 feet")
	contains(t, w.succeed("fetch", "--outline", url), "(page 5, printed 1)")
}
