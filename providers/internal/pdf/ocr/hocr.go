package ocr

import (
	"bytes"
	"encoding/xml"
	"strconv"
	"strings"

	"forage/providers/clean"
	"forage/providers/internal/pdf/layout"
)

// hocrPage is tesseract's report, in pixels from the picture's top left corner.
type hocrPage struct {
	box   layout.Box
	lines []hocrLine
}

type hocrLine struct {
	box layout.Box
	// angle is how far the text is turned anticlockwise: 0, 90, 180 or 270.
	angle int
	// height is from the descenders to the ascenders, and rise from the box's bottom to the middle of the baseline.
	height, rise float32
	slope        float32
	words        []hocrWord
}

type hocrWord struct {
	text       string
	box        layout.Box
	confidence float32
}

// properties is an element's title, such as "bbox 0 0 80 20; x_wconf 96".
type properties string

// numbers has zeros for those that are missing.
func (p properties) numbers(name string) (numbers [4]float32) {
	for property := range strings.SplitSeq(string(p), ";") {
		fields := strings.Fields(property)
		for i := 1; i < min(len(fields), len(numbers)+1) && fields[0] == name; i++ {
			number, _ := strconv.ParseFloat(fields[i], 32)
			numbers[i-1] = float32(number)
		}
	}
	return numbers
}

func (p properties) box() layout.Box {
	n := p.numbers("bbox")
	return layout.Box{X0: n[0], Y0: n[1], X1: n[2], Y1: n[3]}
}

func parseHOCR(hocr []byte) (page hocrPage) {
	var report struct {
		Page struct {
			Title properties `xml:"title,attr"`
			Lines []struct {
				Title properties `xml:"title,attr"`
				Words []struct {
					Title properties `xml:"title,attr"`
					Text  string     `xml:",chardata"`
				} `xml:"span"`
			} `xml:"div>p>span"`
		} `xml:"body>div"`
	}
	_ = xml.NewDecoder(bytes.NewReader(hocr)).Decode(&report) // what came before a fault still holds
	page.box = report.Page.Title.box()
	for _, found := range report.Page.Lines {
		line := hocrLine{
			box: found.Title.box(), angle: int(found.Title.numbers("textangle")[0]), height: found.Title.numbers("x_size")[0],
		}
		baseline := found.Title.numbers("baseline")
		line.slope, line.rise = baseline[0], -baseline[1]-baseline[0]*line.box.Width()/2
		// Text that runs down the page is read as it is, with no angle given.
		if line.angle == 0 && line.box.Height() > 1.5*max(line.height, line.box.Width()) {
			line.angle = 270
		}
		for _, word := range found.Words {
			if text := clean.Line(word.Text); text != "" {
				line.words = append(line.words, hocrWord{text, word.Title.box(), word.Title.numbers("x_wconf")[0]})
			}
		}
		if len(line.words) > 0 {
			page.lines = append(page.lines, line)
		}
	}
	return page
}

// confidence is the mean over the letters, from 0 to 100.
func (p hocrPage) confidence() float32 {
	var sum, letters float32
	for _, line := range p.lines {
		for _, word := range line.words {
			sum, letters = sum+word.confidence*float32(len(word.text)), letters+float32(len(word.text))
		}
	}
	return sum / max(letters, 1)
}
