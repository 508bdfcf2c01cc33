package font

import (
	"cmp"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"

	"forage/providers/internal/pdf/syntax"
)

// composite is a font whose codes take several bytes, and select glyphs by number (CID).
type composite struct {
	name string
	// charset is set when the codes are those of a known character set. Else codes maps them to CIDs.
	charset   encoding.Encoding
	codes     *cmap
	toUnicode *cmap
	// cidText gives the text of a CID, where toUnicode has none.
	cidText      func(cid int) string
	widths       map[int]float64
	defaultWidth float64
	// glyphs holds each Glyph that was decoded, by code.
	glyphs sync.Map
}

func (f *Font) loadComposite(v, descendant syntax.Value, name string) {
	encodingName := v.Key("Encoding").String()
	c := &composite{
		name: name, charset: charsetOf(encodingName), codes: parseCMap(v.Key("Encoding").Data()),
		toUnicode: parseCMap(v.Key("ToUnicode").Data()),
		widths:    cidWidths(descendant.Key("W")), defaultWidth: 1,
	}
	if width := descendant.Key("DW"); width.IsNumber() {
		c.defaultWidth = width.Float() / 1000
	}
	if collection, ok := collections["Adobe-"+descendant.Key("CIDSystemInfo").Key("Ordering").String()+"-UCS2"]; ok {
		c.cidText = func(cid int) string { return collection().text(cid) }
	} else if strings.HasPrefix(v.Key("ToUnicode").String(), "Identity") {
		c.cidText = func(cid int) string { return string(rune(cid)) }
	} else {
		texts := sync.OnceValue(func() map[int]rune { return trueTypeTexts(descendant) })
		c.cidText = func(cid int) string { return string(cmp.Or(texts()[cid], '\ufffd')) }
	}
	f.composite, f.Vertical = c, strings.HasSuffix(encodingName, "-V") || v.Key("Encoding").Key("WMode").Int() == 1
	var letters []Glyph
	for _, r := range c.toUnicode.ranges {
		if len(r.text) != 1 || r.text[0] > 'z' {
			continue
		}
		for i := range min(r.high-r.low, 'z') + 1 {
			letters = append(letters, Glyph{Text: string(r.text[0] + rune(i)), Width: c.width(c.codes.cid(r.low + i))})
		}
	}
	// The Latin letters of East Asian fonts are all half an em wide, in prose too.
	f.Monospaced = f.Monospaced ||
		evenWidths(letters) && letters[len(letters)-1].Width > 0.51 && letters[len(letters)-1].Width < 0.9
}

// charsetOf knows the predefined CMaps by their names, such as UniJIS-UTF16-H and GBK-EUC-H.
func charsetOf(name string) encoding.Encoding {
	switch {
	case strings.Contains(name, "UCS2"), strings.Contains(name, "UTF16"):
		return utf16BE
	case strings.Contains(name, "RKSJ"):
		return japanese.ShiftJIS
	case strings.HasPrefix(name, "EUC"):
		return japanese.EUCJP
	case strings.HasPrefix(name, "GB"):
		return simplifiedchinese.GB18030
	case strings.Contains(name, "B5"):
		return traditionalchinese.Big5
	case strings.HasPrefix(name, "KSC"):
		return korean.EUCKR
	}
	return nil
}

var utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

func cidWidths(list syntax.Value) map[int]float64 {
	const cids = 1 << 16
	widths, filled := map[int]float64{}, 0
	for i := 0; i+1 < list.Len(); i += 2 {
		first, next := max(list.Index(i).Int(), 0), list.Index(i+1)
		if !next.IsNumber() {
			for j, width := range next.All() {
				widths[first+j] = width.Float() / 1000
			}
			continue
		}
		i++
		for cid := first; cid <= next.Int() && filled < cids; cid, filled = cid+1, filled+1 {
			widths[cid] = list.Index(i+1).Float() / 1000
		}
	}
	return widths
}

func (c *composite) width(cid int) float64 {
	if width, ok := c.widths[cid]; ok {
		return width
	}
	return c.defaultWidth
}

func (c *composite) next(text []byte) (Glyph, int) {
	text = text[:min(c.codeLength(text), len(text))]
	code := syntax.BigEndian(text)
	if g, ok := c.glyphs.Load(code); ok {
		return g.(Glyph), len(text)
	}
	g := c.decode(code, text)
	c.glyphs.Store(code, g)
	return g, len(text)
}

func (c *composite) codeLength(text []byte) int {
	switch first := text[0]; {
	case c.charset == nil:
		return c.codes.codeLength(text)
	case c.charset == utf16BE && first >= 0xd8 && first <= 0xdb:
		return 4
	case c.charset != utf16BE && first < 0x80, c.charset == japanese.ShiftJIS && first >= 0xa0 && first < 0xe0:
		return 1
	}
	return 2
}

func (c *composite) decode(code int, bytes []byte) Glyph {
	text := c.toUnicode.text(code)
	if c.charset == nil {
		cid := c.codes.cid(code)
		if text == "" {
			text = c.cidText(cid)
		}
		return Glyph{Text: tidy(text, c.name), Width: c.width(cid)}
	}
	decoded, _ := c.charset.NewDecoder().Bytes(bytes)
	g := Glyph{Text: tidy(cmp.Or(text, string(decoded)), c.name), Width: c.defaultWidth}
	if code < 0x7f {
		// Each of Adobe's collections starts with ASCII, from the space on.
		g.Width = cmp.Or(c.widths[code-' '+1], 0.5)
	}
	return g
}
