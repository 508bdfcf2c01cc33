package font

// The operators of a compact program's top dictionary. Those of two bytes count from escape.
const (
	charsetOperator, encodingOperator, glyphsOperator = 15, 16, 17

	escape      = 1200
	cidOperator = escape + 30
)

// readCompact reads a program in the Compact Font Format (Adobe's Technical Note 5176).
func (p *program) readCompact(data []byte, textOf func(name string) string) {
	c := from(data, from(data, 2).number(1))
	_, dicts, ownNames := c.index(), c.index(), c.index()
	if len(dicts) == 0 {
		return
	}
	top := compactDict(dicts[0])
	// The charset gives each glyph but the first a CID, or the number of its name.
	count := from(data, top[glyphsOperator]).number(2) - 1
	var ids []int
	if offset := top[charsetOperator]; offset > 2 {
		charset := from(data, offset)
		ids = charset.runs(count, count, 2, min(charset.number(1), 2))
	} else if offset == 0 {
		for id := range count {
			ids = append(ids, id+1)
		}
	}
	if _, keyedByCID := top[cidOperator]; keyedByCID {
		p.byCID = map[int]int{}
		for i, cid := range ids {
			p.byCID[cid] = i + 1
		}
		return
	}
	standard, byID := standardNames["compact-names"](), map[int]int{}
	for i, id := range ids {
		byID[id] = i + 1
		if id < len(standard) {
			p.texts[i+1] = textOf(standard[id])
		} else if own := id - len(standard); own < len(ownNames) {
			p.texts[i+1] = textOf(string(ownNames[own]))
		}
	}
	if offset := top[encodingOperator]; offset > 1 { // not a predefined one
		p.readCompactEncoding(from(data, offset), byID)
	}
}

func (p *program) readCompactEncoding(c *cursor, glyphsByID map[int]int) {
	const inRanges, hasSupplement = 1, 0x80
	format := c.number(1)
	for i, code := range c.runs(c.number(1), 256, 1, format&inRanges) {
		p.byCode[code] = i + 1
	}
	if format&hasSupplement != 0 {
		for range c.number(1) {
			code := c.number(1)
			p.byCode[code] = glyphsByID[c.number(2)]
		}
	}
}

// runs reads count runs, or as many as make up limit numbers. Each is a first number and how many follow it.
func (c *cursor) runs(count, limit, firstSize, restSize int) (numbers []int) {
	for ; count > 0 && len(numbers) < limit; count-- {
		first := c.number(firstSize)
		for i := range c.number(restSize) + 1 {
			numbers = append(numbers, first+i)
		}
	}
	return numbers
}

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

// compactDict gives each operator's last operand.
func compactDict(c cursor) map[int]int {
	values, operand := map[int]int{}, 0
	for len(c) > 0 {
		switch b := c.number(1); {
		case b == 12:
			values[escape+c.number(1)] = operand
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
