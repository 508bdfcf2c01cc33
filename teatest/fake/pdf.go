package fake

import (
	"fmt"
	"strings"
)

// PDF describes a small PDF file. Its objects are numbered: the catalog 1, the list of pages 2, the
// Objects from 3 on, and then each page and its content.
type PDF struct {
	// Pages holds the content stream of each page, which is 612 by 792 points.
	// It may use the fonts /Roman, /Bold and /Mono, and the image /Scan.
	Pages []string
	// These are more entries for the catalog, the trailer, each page, and each page's fonts and resources.
	Catalog, Trailer, Page, Fonts, Resources string
	Objects                                  []string
}

// PDFText is content that shows lines of 12-point text from the top left of a page.
func PDFText(lines ...string) string {
	return "BT /Roman 12 Tf 14 TL 72 600 Td (" + strings.Join(lines, ") Tj T* (") + ") Tj ET "
}

// PDFScan is content that covers a page with an image.
const PDFScan = "q 612 0 0 792 0 0 cm /Scan Do Q "

// PDFStream is a stream object, with more entries for its dictionary.
func PDFStream(entries, data string) string {
	return fmt.Sprintf("<</Length %d%s>>\nstream\n%s\nendstream", len(data), entries, data)
}

// PageRef is a reference to a page, counted from 1.
func (p PDF) PageRef(number int) string { return fmt.Sprintf("%d 0 R", len(p.Objects)+1+2*number) }

// Bytes writes the file.
func (p PDF) Bytes() []byte {
	objects := append([]string{"<</Type/Catalog/Pages 2 0 R" + p.Catalog + ">>", ""}, p.Objects...)
	var kids strings.Builder
	for i, content := range p.Pages {
		kids.WriteString(p.PageRef(i+1) + " ")
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Contents %d 0 R%s>>", len(objects)+2, p.Page),
			PDFStream("", content))
	}
	objects = append(objects, PDFStream("/Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray", "x"))
	fonts := p.Fonts
	for _, font := range [][2]string{{"Roman", "Helvetica"}, {"Bold", "Helvetica-Bold"}, {"Mono", "Courier"}} {
		fonts += fmt.Sprintf("/%s<</Type/Font/Subtype/Type1/BaseFont/%s/Encoding/WinAnsiEncoding>>", font[0], font[1])
	}
	objects[1] = fmt.Sprintf(
		"<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 612 792]/Resources<</Font<<%s>>/XObject<</Scan %d 0 R>>%s>>>>",
		&kids, len(p.Pages), fonts, len(objects), p.Resources)
	file, index := []byte("%PDF-1.4\n"), fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index = fmt.Appendf(index, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", index, len(objects)+1,
		p.Trailer, len(file))
}
