package font

import (
	"cmp"
	"slices"
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"forage/providers/internal/pdf/syntax"
)

// cmap maps character codes to text (a ToUnicode CMap) or to glyph numbers (an encoding CMap).
type cmap struct {
	// spaces holds the lowest and highest code of each range, whose length is that of its codes.
	spaces [][2][]byte
	// ranges are in the order of their lowest codes.
	ranges []codeRange
	// parent has the codes that this lacks.
	parent *cmap
	// ordering names the collection of glyphs that the numbers belong to.
	ordering string
	vertical bool
	// charset is set if the codes are themselves Unicode.
	charset encoding.Encoding
}

type codeRange struct {
	low, high int
	// text or cid belongs to the lowest code; the others count up from it.
	text []rune
	cid  int
	// outer is the index of the nearest earlier range that ends later, or -1.
	outer int
}

const maxRanges, maxSpaces = 1 << 17, 100

// loadCMap reads a stream, or the name of a predefined CMap.
func loadCMap(v syntax.Value) *cmap {
	if !v.IsDict() {
		return predefined(v.String())
	}
	c, base := parseCMap(v.Data()), v.Key("UseCMap")
	if base.IsDict() {
		c.use(parseCMap(base.Data()))
	} else if base.Exists() {
		c.use(predefined(base.String()))
	}
	c.vertical = c.vertical || v.Key("WMode").Int() == 1
	return c
}

func (c *cmap) use(parent *cmap) {
	c.parent, c.charset, c.vertical = parent, parent.charset, c.vertical || parent.vertical
	c.ordering = cmp.Or(parent.ordering, c.ordering)
	if len(c.spaces) < maxSpaces {
		c.spaces = append(c.spaces, parent.spaces...)
	}
}

func parseCMap(data []byte) *cmap {
	c, s := new(cmap), syntax.Scanner{Data: data}
	var name, parent string
	for token := s.Next(); token.Kind != syntax.End; token = s.Next() {
		switch {
		case token.Is("begincodespacerange"):
			c.readSpaces(&s)
		case token.Is("beginbfchar"), token.Is("begincidchar"):
			c.readRanges(&s, true)
		case token.Is("beginbfrange"), token.Is("begincidrange"):
			c.readRanges(&s, false)
		case token.Is("usecmap"):
			parent = name
		case name == "Ordering" && token.Kind == syntax.String:
			c.ordering = string(token.Bytes)
		case name == "WMode":
			c.vertical = token.Number == 1
		}
		name = ""
		if token.Kind == syntax.Name {
			name = string(token.Bytes)
		}
	}
	if parent != "" {
		c.use(predefined(parent))
	}
	slices.SortStableFunc(c.ranges, func(a, b codeRange) int { return cmp.Compare(a.low, b.low) })
	for i := range c.ranges {
		outer := i - 1
		for outer >= 0 && c.ranges[outer].high <= c.ranges[i].high {
			outer = c.ranges[outer].outer
		}
		c.ranges[i].outer = outer
	}
	return c
}

func (c *cmap) readSpaces(s *syntax.Scanner) {
	for low := s.Next(); low.Kind == syntax.String; low = s.Next() {
		high := s.Next()
		if size := len(low.Bytes); size == len(high.Bytes) && size > 0 && size <= 4 && len(c.spaces) < maxSpaces {
			c.spaces = append(c.spaces, [2][]byte{low.Bytes, high.Bytes})
		}
	}
}

func (c *cmap) readRanges(s *syntax.Scanner, singles bool) {
	for first := s.Next(); first.Kind == syntax.String; first = s.Next() {
		low := syntax.BigEndian(first.Bytes)
		high := low
		if !singles {
			high = syntax.BigEndian(s.Next().Bytes)
		}
		target := s.Next()
		if target.Kind != syntax.ArrayStart {
			c.add(low, high, target)
			continue
		}
		for target = s.Next(); target.Kind == syntax.String || target.Kind == syntax.Name; target = s.Next() {
			c.add(low, low, target)
			low++
		}
	}
}

func (c *cmap) add(low, high int, target syntax.Token) {
	r := codeRange{low: low, high: high, cid: int(target.Number)}
	switch {
	case target.Kind == syntax.Name:
		r.text = []rune(glyphText(string(target.Bytes)))
	case target.Kind == syntax.String && len(target.Bytes) == 0: // a further glyph of a letter that takes several
		r.text = []rune(blank)
	case target.Kind == syntax.String:
		r.text, r.cid = fromUTF16(target.Bytes), syntax.BigEndian(target.Bytes)
	}
	if len(c.ranges) < maxRanges {
		c.ranges = append(c.ranges, r)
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

// after is the index of the first range that starts above a code.
func (c *cmap) after(code int) int {
	return sort.Search(len(c.ranges), func(i int) bool { return c.ranges[i].low > code })
}

// find gives the innermost range that holds a code.
func (c *cmap) find(code int) (codeRange, bool) {
	const maxNesting = 64
	for at, depth := c.after(code)-1, 0; at >= 0 && depth < maxNesting; at, depth = c.ranges[at].outer, depth+1 {
		if code <= c.ranges[at].high {
			return c.ranges[at], true
		}
	}
	if c.parent != nil {
		return c.parent.find(code)
	}
	return codeRange{}, false
}

// text is "" for a code that the map lacks.
func (c *cmap) text(code int) string {
	r, found := c.find(code)
	switch last := len(r.text) - 1; {
	case !found:
		return ""
	case last < 0: // some writers give characters as they would glyph numbers
		return string(rune(r.cid + code - r.low))
	case r.text[last] == utf8.RuneError:
		return ""
	default:
		return string(r.text[:last]) + string(r.text[last]+rune(code-r.low))
	}
}

// cid is 0, the missing glyph, for a code that the map lacks.
func (c *cmap) cid(code int) int {
	if r, found := c.find(code); found {
		return r.cid + code - r.low
	}
	return 0
}

// codeLength is how many bytes the first code of text takes: those of the space that matches most of them.
func (c *cmap) codeLength(text []byte) int {
	length, best := 2, 0
	for _, space := range c.spaces {
		low, high, matched := space[0], space[1], 0
		for matched < min(len(low), len(text)) && text[matched] >= low[matched] && text[matched] <= high[matched] {
			matched++
		}
		if matched == len(low) {
			return matched
		}
		if matched > best {
			length, best = len(low), matched
		}
	}
	return length
}
