package font

import "slices"

// maxMapped bounds the characters that are read from one subtable, whose ranges may be vast.
const maxMapped = 1 << 17

// readTrueType reads a TrueType or OpenType program. A subset may lack any table, which the libraries refuse.
func (p *program) readTrueType(data []byte, textOf func(name string) string) {
	tables, directory := map[string][]byte{}, from(data, 12)
	for range from(data, 4).number(2) {
		tag, _, offset, length := directory.take(4), directory.take(4), directory.number(4), directory.number(4)
		tables[string(tag)] = from(data, offset).take(length)
	}
	p.readCompact(tables["CFF "], textOf)
	p.readNames(tables["post"], textOf)
	p.readCharacters(tables["cmap"])
	p.readBlanks(tables["loca"], from(tables["head"], 50).number(2) == 1)
}

func (p *program) readNames(post []byte, textOf func(name string) string) {
	const withNames = 0x20000
	if from(post, 0).number(4) != withNames {
		return
	}
	c := from(post, 32)
	indexes := cursor(c.take(2 * c.number(2)))
	names := slices.Clone(standardNames["truetype-names"]())
	for len(*c) > 0 && len(names) < maxMapped {
		names = append(names, string(c.take(c.number(1))))
	}
	for glyph := 0; len(indexes) > 0; glyph++ {
		if index := indexes.number(2); index < len(names) {
			p.texts[glyph] = textOf(names[index])
		}
	}
}

// readCharacters reads the character maps backwards.
func (p *program) readCharacters(table []byte) {
	const macintosh, windowsSymbol, windowsUnicode, windowsAllUnicode = 0x10000, 0x30000, 0x30001, 0x3000a
	const maxSubtables = 8
	characters, c := map[int]rune{}, from(table, 2)
	for range min(c.number(2), maxSubtables) {
		encoding := c.number(4)
		isUnicode := encoding < macintosh || encoding == windowsUnicode || encoding == windowsAllUnicode
		for code, glyph := range glyphsByCode(*from(table, c.number(4))) {
			if encoding == macintosh || encoding == windowsSymbol {
				p.byCode[code&0xff] = glyph
			}
			if encoding == windowsSymbol && p.texts[glyph] == "" {
				p.texts[glyph] = string(rune(symbolArea | code&0xff))
			}
			// Of the characters that share a glyph, the lowest is the plainest.
			known, found := characters[glyph]
			if isUnicode && code >= ' ' && (!found || rune(code) < known) {
				characters[glyph] = rune(code)
			}
		}
	}
	for glyph, r := range characters {
		if p.texts[glyph] == "" || !isPrivate(r) {
			p.texts[glyph] = string(r)
		}
	}
}

// glyphsByCode reads a subtable in one of the formats that fonts in PDFs use.
func glyphsByCode(subtable []byte) map[int]int {
	glyphs, left := map[int]int{}, maxMapped
	addRange := func(first, last int, glyphOf func(nth int) int) {
		for code := first; code <= last && left > 0; code, left = code+1, left-1 {
			if glyph := glyphOf(code - first); glyph != 0 {
				glyphs[code] = glyph
			}
		}
	}
	switch c := from(subtable, 6); from(subtable, 0).number(2) {
	case 0:
		addRange(0, 255, func(int) int { return c.number(1) })
	case 6:
		first := c.number(2)
		addRange(first, first+c.number(2)-1, func(int) int { return c.number(2) })
	case 4: // four arrays, with an item for each segment
		size := c.number(2)
		word := func(offset int) int { return from(subtable, offset).number(2) }
		for at := 0; at < size; at += 2 {
			last, first, delta, pointer := word(14+at), word(16+size+at), word(16+2*size+at), 16+3*size+at
			addRange(first, last, func(nth int) int {
				if word(pointer) == 0 {
					return (first + nth + delta) & 0xffff
				}
				if glyph := word(pointer + word(pointer) + 2*nth); glyph != 0 {
					return (glyph + delta) & 0xffff
				}
				return 0
			})
		}
	case 12:
		groups := from(subtable, 16)
		for range min(from(subtable, 12).number(4), len(*groups)/12) {
			first, last, glyph := groups.number(4), groups.number(4), groups.number(4)
			addRange(first, last, func(nth int) int { return glyph + nth })
		}
	}
	return glyphs
}

// readBlanks takes a glyph that has no name and no outline for a space.
func (p *program) readBlanks(offsets cursor, long bool) {
	size := 2
	if long {
		size = 4
	}
	start := offsets.number(size)
	for glyph := 0; len(offsets) >= size && glyph < 1<<16; glyph++ {
		end := offsets.number(size)
		if end == start && p.texts[glyph] == "" && glyph > 0 {
			p.texts[glyph] = " "
		}
		start = end
	}
}
