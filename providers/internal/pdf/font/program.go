package font

import (
	"bytes"
	"slices"

	"forage/providers/internal/pdf/syntax"
)

// program is what an embedded font says about its glyphs, which it knows by number.
type program struct {
	// texts are by the glyphs' names, or by the characters that lead to them.
	texts map[int]string
	// byCode is the program's own encoding, and byCID is set in one that is keyed by CID.
	byCode, byCID map[int]int
}

// loadProgram reads the font that a descriptor embeds, if any.
func (f *Font) loadProgram(descriptor syntax.Value) *program {
	p := &program{texts: map[int]string{}, byCode: map[int]int{}}
	// A file's word for the format is often wrong, so its first bytes decide.
	data := slices.Concat(descriptor.Key("FontFile").Data(), descriptor.Key("FontFile2").Data(),
		descriptor.Key("FontFile3").Data())
	switch start := string(data[:min(len(data), 4)]); {
	case start == "":
	case start == "\x00\x01\x00\x00", start == "true", start == "OTTO":
		p.readTrueType(data, f.namedText)
	case start[0] == 1:
		p.readCompact(data, f.namedText)
	default:
		p.readType1(data, f.namedText)
	}
	return p
}

// readType1 reads the lines "dup 65 /A put" of a Type 1 program. Its glyphs are numbered by their codes.
func (p *program) readType1(data []byte, textOf func(name string) string) {
	data, _, _ = bytes.Cut(data, []byte("eexec"))
	_, data, _ = bytes.Cut(data, []byte("/Encoding"))
	s := syntax.Scanner{Data: data}
	for token := s.Next(); token.Kind != syntax.End && !token.Is("def"); token = s.Next() {
		if !token.Is("dup") {
			continue
		}
		code, name := int(s.Next().Number), s.Next()
		if name.Kind == syntax.Name && code >= 0 && code < 256 {
			p.byCode[code], p.texts[code] = code, textOf(string(name.Bytes))
		}
	}
}

// cursor reads big-endian numbers, and zeros past the end.
type cursor []byte

func (c *cursor) take(n int) []byte {
	taken := (*c)[:min(max(n, 0), len(*c))]
	*c = (*c)[len(taken):]
	return taken
}

func (c *cursor) number(size int) int { return syntax.BigEndian(c.take(size)) }

// from starts at an offset, which may be out of bounds.
func from(data []byte, offset int) *cursor {
	c := cursor(data)
	c.take(offset)
	return &c
}
