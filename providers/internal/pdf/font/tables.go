package font

import (
	"archive/zip"
	_ "embed"
	"io/fs"
	"strconv"
	"strings"
	"sync"
)

//go:embed tables.zip
var tablesZip string

var tables = sync.OnceValue(func() *zip.Reader {
	archive, _ := zip.NewReader(strings.NewReader(tablesZip), int64(len(tablesZip)))
	return archive
})

// table reads a file that tables.sh packed, or returns nil.
func table(name string) []byte {
	data, _ := fs.ReadFile(tables(), name)
	return data
}

// lazily gives a function for each name, which parses that table on first use.
func lazily[T any](parse func([]byte) T, names ...string) map[string]func() T {
	tables := map[string]func() T{}
	for _, name := range names {
		tables[name] = sync.OnceValue(func() T { return parse(table(name)) })
	}
	return tables
}

var (
	glyphLists    = lazily(parseGlyphList, "glyphlist.txt", "zapfdingbats.txt", "tex.txt")
	standardNames = lazily(parseNames, "compact-names", "truetype-names")
	standardFonts = lazily(parseMetrics, "Helvetica", "Helvetica-Bold", "Times", "Times-Bold", "Times-Italic",
		"Times-Bold-Italic", "Symbol", "ZapfDingbats")
)

func parseNames(data []byte) []string { return strings.Fields(string(data)) }

func parseGlyphList(data []byte) map[string]string {
	texts := map[string]string{}
	for line := range strings.Lines(string(data)) {
		if name, codes, ok := strings.Cut(line, ";"); ok && line[0] != '#' {
			texts[name] = fromHex(strings.Join(strings.Fields(codes), ""), 4)
		}
	}
	return texts
}

// fromHex reads characters written with so many digits each, or returns "".
func fromHex(digits string, each int) string {
	if len(digits)%each != 0 {
		return ""
	}
	var text []rune
	for ; digits != ""; digits = digits[each:] {
		code, err := strconv.ParseUint(digits[:each], 16, 21)
		if err != nil {
			return ""
		}
		text = append(text, rune(code))
	}
	return string(text)
}

// metrics describes one of the fonts that every viewer has, and that files therefore need not. Widths are in ems.
type metrics struct {
	// encoding is the text of each code, and codeWidths its width.
	encoding   [256]string
	codeWidths [256]float64
	// widths are by text.
	widths map[string]float64
}

func parseMetrics(data []byte) *metrics {
	m := &metrics{widths: map[string]float64{}}
	for line := range strings.Lines(string(data)) {
		fields := strings.Fields(line)
		width, _ := strconv.ParseFloat(fields[1], 64)
		text := glyphText(fields[2])
		if text != "" {
			m.widths[text] = width / 1000
		}
		if code, _ := strconv.Atoi(fields[0]); code >= 0 {
			m.encoding[code], m.codeWidths[code] = text, width/1000
		}
	}
	return m
}
