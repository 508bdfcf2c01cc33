package font

import (
	"bytes"
	"slices"

	"golang.org/x/image/font/sfnt"

	"forage/providers/internal/pdf/syntax"
)

// builtInEncoding fills texts from the embedded font program, if that has an encoding of its own.
func builtInEncoding(descriptor syntax.Value, texts *[256]string) bool {
	if program := descriptor.Key("FontFile"); program.Exists() {
		return type1Encoding(program.Data(), texts)
	}
	return compactEncoding(descriptor.Key("FontFile3").Data(), texts)
}

// type1Encoding reads the lines "dup 65 /A put" of a Type 1 program.
func type1Encoding(program []byte, texts *[256]string) (found bool) {
	program, _, _ = bytes.Cut(program, []byte("eexec"))
	_, program, _ = bytes.Cut(program, []byte("/Encoding"))
	s := syntax.Scanner{Data: program}
	for token := s.Next(); token.Kind != syntax.End && !token.Is("def"); token = s.Next() {
		if !token.Is("dup") {
			continue
		}
		if code, name := int(s.Next().Number), s.Next(); name.Kind == syntax.Name && code >= 0 && code < len(texts) {
			texts[code], found = namedText(string(name.Bytes), code, ""), true
		}
	}
	return found
}

// cursor reads big-endian numbers, and zeros past the end.
type cursor []byte

func (c *cursor) take(n int) []byte {
	taken := (*c)[:min(max(n, 0), len(*c))]
	*c = (*c)[len(taken):]
	return taken
}

func (c *cursor) number(size int) int { return syntax.BigEndian(c.take(size)) }

// index reads one of the Compact Font Format's arrays of byte strings.
func (c *cursor) index() (items [][]byte) {
	count := c.number(2)
	if count == 0 {
		return nil
	}
	size := c.number(1)
	offsets := cursor(c.take((count + 1) * size))
	for start := offsets.number(size); len(offsets) > 0; {
		end := offsets.number(size)
		items, start = append(items, c.take(end-start)), end
	}
	return items
}

// compactEncoding reads a program in the Compact Font Format (Adobe's Technical Note 5176).
func compactEncoding(program []byte, texts *[256]string) bool {
	const charsetOperator, encodingOperator = 15, 16
	from := func(offset int) cursor { return program[min(max(offset, 0), len(program)):] }
	header := from(2)
	c := from(header.number(1))
	_, dicts, names := c.index(), c.index(), c.index()
	if len(dicts) == 0 {
		return false
	}
	top := compactDict(dicts[0])
	if top[encodingOperator] <= 1 { // a predefined one
		return false
	}
	c = from(top[encodingOperator])
	format := c.number(1)
	codes := compactRuns(&c, c.number(1), 1, format&1)
	ids := make([]int, len(codes))
	for i := range ids {
		ids[i] = i + 1
	}
	if top[charsetOperator] > 2 {
		charset := from(top[charsetOperator])
		ids = compactRuns(&charset, len(codes), 2, min(charset.number(1), 2))
	}
	standard := compactStandardTexts()
	for i, code := range codes[:min(len(codes), len(ids))] {
		if id := ids[i]; id < len(standard) {
			texts[byte(code)] = standard[id]
		} else if own := id - len(standard); own < len(names) {
			texts[byte(code)] = namedText(string(names[own]), code, "")
		}
	}
	return true
}

// compactRuns reads count runs, each a first number and how many follow it.
func compactRuns(c *cursor, count, firstSize, restSize int) (numbers []int) {
	for ; count > 0 && len(numbers) < 256; count-- {
		first := c.number(firstSize)
		for i := range c.number(restSize) + 1 {
			numbers = append(numbers, first+i)
		}
	}
	return numbers
}

// compactDict gives each operator's last operand.
func compactDict(c cursor) map[int]int {
	values, operand := map[int]int{}, 0
	for len(c) > 0 {
		switch b := c.number(1); {
		case b == 12:
			c.take(1)
		case b < 28:
			values[b] = operand
		case b == 28 || b == 29:
			operand = c.number(2 * (b - 27))
		case b == 30: // a real number, which ends with the nibble 15
			for len(c) > 0 && c.number(1)&15 != 15 {
			}
		case b < 247:
			operand = b - 139
		case b < 251:
			operand = (b-247)*256 + c.number(1) + 108
		default:
			operand = -(b-251)*256 - c.number(1) - 108
		}
	}
	return values
}

// compactStandardTexts gives the text of the format's 391 standard names, less the expert glyphs.
func compactStandardTexts() []string {
	encoding := standardFonts["Times"]().encoding
	texts := append([]string{""}, slices.DeleteFunc(encoding[:], func(text string) bool { return text == "" })...)
	for _, r := range "¹¬µ™Ð½±Þ¼÷¦°þ¾²®−ð×³©ÁÂÄÀÅÃÇÉÊËÈÍÎÏÌÑÓÔÖÒÕŠÚÛÜÙÝŸŽáâäàåãçéêëèíîïìñóôöòõšúûüùýÿž" {
		texts = append(texts, string(r))
	}
	texts = append(texts, make([]string, 391-len(texts))...)
	texts[266], texts[267], texts[268] = "ff", "ffi", "ffl"
	return texts
}

// trueTypeTexts reads an embedded font's character map backwards, to give each CID its character.
func trueTypeTexts(descendant syntax.Value) map[int]rune {
	program, err := sfnt.Parse(descendant.Key("FontDescriptor").Key("FontFile2").Data())
	if err != nil {
		return nil
	}
	var buffer sfnt.Buffer
	byGlyph := map[int]rune{}
	for r := rune(0xffff); r >= ' '; r-- {
		if glyph, _ := program.GlyphIndex(&buffer, r); glyph != 0 {
			byGlyph[int(glyph)] = r
		}
	}
	glyphs := cursor(descendant.Key("CIDToGIDMap").Data())
	if len(glyphs) == 0 {
		return byGlyph
	}
	byCID := map[int]rune{}
	for cid := 0; len(glyphs) > 0 && cid < 1<<16; cid++ {
		byCID[cid] = byGlyph[glyphs.number(2)]
	}
	return byCID
}
