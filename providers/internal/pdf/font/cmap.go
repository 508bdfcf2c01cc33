package font

import (
	"slices"
	"sort"
	"unicode/utf16"

	"forage/providers/internal/pdf/syntax"
)

// cmap maps character codes to text (a ToUnicode CMap) or to glyph numbers (an encoding CMap).
type cmap struct {
	// spaces holds the lowest and highest code of each range, whose length is that of its codes.
	spaces [][2][]byte
	ranges []codeRange
}

type codeRange struct {
	low, high int
	// text or cid belongs to the lowest code; the others count up from it.
	text []rune
	cid  int
}

const maxRanges = 1 << 17

func parseCMap(data []byte) *cmap {
	c, s := new(cmap), syntax.Scanner{Data: data}
	for token := s.Next(); token.Kind != syntax.End; token = s.Next() {
		space, single := token.Is("begincodespacerange"), token.Is("beginbfchar") || token.Is("begincidchar")
		if !space && !single && !token.Is("beginbfrange") && !token.Is("begincidrange") {
			continue
		}
		for low := s.Next(); low.Kind == syntax.String && len(c.ranges) < maxRanges; low = s.Next() {
			high := low
			if !single {
				high = s.Next()
			}
			if !space {
				c.readTargets(&s, syntax.BigEndian(low.Bytes), syntax.BigEndian(high.Bytes))
			} else if len(low.Bytes) == len(high.Bytes) && len(low.Bytes) > 0 && len(c.spaces) < 100 {
				c.spaces = append(c.spaces, [2][]byte{low.Bytes, high.Bytes})
			}
		}
	}
	slices.SortStableFunc(c.ranges, func(a, b codeRange) int { return a.low - b.low })
	return c
}

func (c *cmap) readTargets(s *syntax.Scanner, low, high int) {
	switch target := s.Next(); target.Kind {
	case syntax.ArrayStart:
		for target = s.Next(); target.Kind == syntax.String && len(c.ranges) < maxRanges; target, low = s.Next(), low+1 {
			c.ranges = append(c.ranges, codeRange{low: low, high: low, text: fromUTF16(target.Bytes)})
		}
	case syntax.Name:
		c.ranges = append(c.ranges, codeRange{low: low, high: high, text: []rune(glyphText(string(target.Bytes)))})
	default:
		c.ranges = append(c.ranges, codeRange{low: low, high: high, text: fromUTF16(target.Bytes), cid: int(target.Number)})
	}
}

// maxGlyphText bounds the UTF-16 units of one glyph, so that a small file cannot stand for a huge text.
const maxGlyphText = 32

func fromUTF16(data []byte) []rune {
	if len(data) == 1 {
		return []rune{rune(data[0])}
	}
	units := make([]uint16, min(len(data)/2, maxGlyphText))
	for i := range units {
		units[i] = uint16(syntax.BigEndian(data[2*i:][:2]))
	}
	return utf16.Decode(units)
}

func (c *cmap) find(code int) (codeRange, bool) {
	after := sort.Search(len(c.ranges), func(i int) bool { return c.ranges[i].low > code })
	// Looking back a little finds a range that single codes interrupt.
	for _, r := range slices.Backward(c.ranges[max(after-8, 0):after]) {
		if code <= r.high {
			return r, true
		}
	}
	return codeRange{}, false
}

func (c *cmap) text(code int) string {
	r, _ := c.find(code)
	if len(r.text) == 0 {
		return ""
	}
	last := len(r.text) - 1
	if r.text[last] == 0 && code == r.low || r.text[last] == 0xfffd {
		return ""
	}
	return string(r.text[:last]) + string(r.text[last]+rune(code-r.low))
}

func (c *cmap) cid(code int) int {
	if r, ok := c.find(code); ok {
		return r.cid + code - r.low
	}
	return code
}

// codeLength is how many bytes the first code of text takes.
func (c *cmap) codeLength(text []byte) int {
	for _, space := range c.spaces {
		if text[0] >= space[0][0] && text[0] <= space[1][0] {
			return len(space[0])
		}
	}
	return 2
}
