package font

import (
	"cmp"
	"sync"

	"golang.org/x/text/width"

	"forage/providers/internal/pdf/syntax"
)

// composite is a font whose codes take several bytes, and select glyphs by number (CID).
type composite struct {
	font             *Font
	codes, toUnicode *cmap
	// collection is set if the CIDs are Adobe's.
	collection *collection
	// embedded gives the text of each CID by the font's program.
	embedded func() map[int]string
	// claimsUnicode says that the file gives the codes for characters, and inMacintoshOrder that the widths name them.
	claimsUnicode, inMacintoshOrder bool

	widths       map[int]float64
	defaultWidth float64
	// glyphs holds each Glyph that was decoded, by code.
	glyphs sync.Map
}

func (f *Font) loadComposite(v, descendant syntax.Value) {
	c := &composite{
		font: f, codes: loadCMap(v.Key("Encoding")), toUnicode: loadCMap(v.Key("ToUnicode")),
		embedded: sync.OnceValue(func() map[int]string { return f.embeddedTexts(descendant) }),
		widths:   cidWidths(descendant.Key("W")), defaultWidth: 1,
	}
	if !v.Key("Encoding").Exists() {
		c.codes = predefined("Identity-H")
	}
	if descendant.Key("DW").IsNumber() {
		c.defaultWidth = descendant.Key("DW").Float() / 1000
	}
	ordering := descendant.Key("CIDSystemInfo").Key("Ordering").String()
	c.collection = cmp.Or(collections[c.codes.ordering], collections[ordering])
	// Writers also put Identity there for want of a map, so all else that is known comes first.
	if c.toUnicode.ordering == identityOrdering && !v.Key("ToUnicode").IsDict() {
		c.toUnicode, c.claimsUnicode = new(cmap), true
	}
	c.inMacintoshOrder = !v.Key("ToUnicode").Exists() && hasMacintoshOrder(c.widths)
	f.composite, f.Vertical = c, c.codes.vertical
	f.Monospaced = f.Monospaced || c.hasEvenLetters()
}

func (c *composite) hasEvenLetters() bool {
	var letters []Glyph
	for _, r := range c.toUnicode.ranges {
		if len(r.text) != 1 || r.text[0] > 'z' || len(letters) > 1000 {
			continue
		}
		for i := range min(r.high-r.low, 'z') + 1 {
			letters = append(letters, Glyph{Text: string(r.text[0] + rune(i)), Width: c.width(c.codes.cid(r.low + i))})
		}
	}
	// The Latin letters of East Asian fonts are all half an em wide, in prose too.
	return evenWidths(letters) && letters[len(letters)-1].Width > 0.51 && letters[len(letters)-1].Width < 0.9
}

func (f *Font) embeddedTexts(descendant syntax.Value) map[int]string {
	program := f.loadProgram(descendant.Key("FontDescriptor"))
	glyphs := program.byCID
	if list := cursor(descendant.Key("CIDToGIDMap").Data()); len(list) > 0 {
		glyphs = map[int]int{}
		for cid := 0; len(list) > 0 && cid < 1<<16; cid++ {
			glyphs[cid] = list.number(2)
		}
	}
	if glyphs == nil {
		return program.texts
	}
	texts := map[int]string{}
	for cid, glyph := range glyphs {
		texts[cid] = program.texts[glyph]
	}
	return texts
}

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
	text = text[:min(c.codes.codeLength(text), len(text))]
	code := syntax.BigEndian(text)
	if g, ok := c.glyphs.Load(code); ok {
		return g.(Glyph), len(text)
	}
	g := c.decode(code, text)
	c.glyphs.Store(code, g)
	return g, len(text)
}

func (c *composite) decode(code int, bytes []byte) Glyph {
	cid, spelled := c.codes.cid(code), ""
	if c.codes.charset != nil {
		spelled, _ = c.codes.charset.NewDecoder().String(string(bytes))
	}
	if cid == 0 && spelled != "" && c.collection != nil {
		cid = c.collection.cids()[spelled]
	}
	g := c.font.glyph(c.width(cid),
		func() string { return c.toUnicode.text(code) },
		func() string { return spelled },
		func() string { return c.collection.text(cid) },
		func() string { return c.embedded()[cid] },
		func() string { return c.guess(code, cid) })
	// A file that leaves its CJK font to the viewer may also leave out the widths.
	_, listed := c.widths[cid]
	if !listed && g.Width == 1 && c.collection != nil && c.codes.ordering != identityOrdering && isHalfWidth(g.Text) {
		g.Width = 0.5
	}
	return g
}

func (c *composite) guess(code, cid int) string {
	switch r := rune(cid + macintoshOrder); {
	case c.claimsUnicode:
		return string(rune(code))
	case c.inMacintoshOrder && r >= ' ' && r <= '~':
		return string(r)
	}
	return c.toUnicode.between(code)
}

func isHalfWidth(text string) bool {
	properties, _ := width.LookupString(text)
	return properties.Kind() == width.EastAsianNarrow || properties.Kind() == width.EastAsianHalfwidth
}
