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

// table reads a file that tables.sh packed, or returns nil.
func table(name string) []byte {
	archive, err := zip.NewReader(strings.NewReader(tablesZip), int64(len(tablesZip)))
	if err != nil {
		return nil
	}
	data, _ := fs.ReadFile(archive, name)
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
	glyphLists    = lazily(parseGlyphList, "glyphlist.txt", "zapfdingbats.txt")
	collections   = lazily(parseCMap, "Adobe-Japan1-UCS2", "Adobe-GB1-UCS2", "Adobe-CNS1-UCS2", "Adobe-Korea1-UCS2")
	standardFonts = lazily(parseMetrics, "Helvetica", "Helvetica-Bold", "Times", "Times-Bold", "Times-Italic",
		"Times-Bold-Italic", "Symbol", "ZapfDingbats")
)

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
	var text []rune
	for ; len(digits) >= each; digits = digits[each:] {
		code, err := strconv.ParseUint(digits[:each], 16, 21)
		if err != nil {
			return ""
		}
		text = append(text, rune(code))
	}
	return string(text)
}

// metrics describes one of the fonts that every viewer has, and that files therefore need not.
type metrics struct {
	// encoding is the text of each code.
	encoding [256]string
	// widths are in ems, by text.
	widths map[string]float64
}

func parseMetrics(data []byte) *metrics {
	m := &metrics{widths: map[string]float64{}}
	for line := range strings.Lines(string(data)) {
		fields := strings.Fields(line)
		width, _ := strconv.ParseFloat(fields[1], 64)
		text := glyphText(fields[2])
		if text == "" {
			text = glyphLists["zapfdingbats.txt"]()[fields[2]]
		}
		m.widths[text] = width / 1000
		if code, _ := strconv.Atoi(fields[0]); code >= 0 {
			m.encoding[code] = text
		}
	}
	return m
}

// texGlyphs are names in TeX's fonts that Adobe's list lacks, or gives to private characters.
var texGlyphs = map[string]string{
	"angbracketleft": "⟨", "angbracketright": "⟩", "bardbl": "‖", "prime": "′", "lscript": "ℓ", "epsilon1": "ε",
	"rho1": "ϱ", "pi1": "ϖ",
	"mapsto": "↦", "owner": "∋", "negationslash": "\u0338", "lessmuch": "≪", "greatermuch": "≫", "similarequal": "≃",
	"openbullet": "◦",
	"floorleft":  "⌊", "floorright": "⌋", "ceilingleft": "⌈", "ceilingright": "⌉", "latticetop": "⊤",
	"turnstileleft": "⊢", "nabla": "∇",
	"squaresolid": "■", "square": "□", "triangle": "△", "triangleright": "▷", "triangleleft": "◁", "diamondmath": "⋄",
	"star": "⋆", "check": "✓",
	"circlecopyrt": "◯", "circledot": "⊙", "visiblespace": "␣", "dotlessj": "ȷ", "vector": "→", "Rfractur": "ℜ",
	"Ifractur": "ℑ", "mu": "μ", "Delta": "Δ", "Omega": "Ω",
}

// Variants of a glyph are named after it: summationdisplay, parenleftBig, Asmall, oneoldstyle.
var variantSuffixes = []string{
	"display", "text", "bigg", "Bigg", "big", "Big", "small", "oldstyle", "wide", "serif", "sans",
}

// glyphText is the text that a glyph's name stands for, by Adobe's rules, or "".
func glyphText(name string) string {
	name, _, _ = strings.Cut(name, ".")
	if first, rest, ligature := strings.Cut(name, "_"); ligature {
		return glyphText(first) + glyphText(rest)
	}
	if text, ok := texGlyphs[name]; ok {
		return text
	}
	list := glyphLists["glyphlist.txt"]()
	if text, ok := list[name]; ok && !strings.ContainsFunc(text, isPrivate) {
		return text
	}
	for _, suffix := range variantSuffixes {
		if base, ok := strings.CutSuffix(name, suffix); ok {
			return list[base]
		}
	}
	if digits, ok := strings.CutPrefix(name, "uni"); ok {
		return fromHex(digits, 4)
	}
	if digits, ok := strings.CutPrefix(name, "u"); ok && len(digits) >= 4 {
		return fromHex(digits, len(digits))
	}
	return ""
}

func isPrivate(r rune) bool { return r >= 0xe000 && r <= 0xf8ff }
