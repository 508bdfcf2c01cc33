package layout

import (
	"slices"
	"strings"
	"unicode"

	"forage/providers/internal/lazy"
)

// rowBuilder gathers a table's lines into rows.
type rowBuilder struct {
	rows [][][]*line
	// open holds each column's last chunk, and the row that this went to.
	open []openCell
}

type openCell struct {
	*chunk
	row int
}

// tableRows decides which lines share a row. Where rules separate most rows, they decide; else the text does.
func tableRows(lines [][]*chunk, columns, rules []Box, framed bool) [][][]*line {
	ruledAbove := make([]bool, len(lines))
	bands := 1
	for i := 1; i < len(lines); i++ {
		above := lines[i-1][0].MiddleY()
		ruledAbove[i] = slices.ContainsFunc(lines[i], func(c *chunk) bool { return ruleAcross(rules, c.Box, above) }) ||
			slices.ContainsFunc(lines[i-1], func(c *chunk) bool { return ruleAcross(rules, c.Box, lines[i][0].MiddleY()) })
		if ruledAbove[i] {
			bands++
		}
	}
	b := rowBuilder{open: make([]openCell, len(columns))}
	for start, end := 0, 0; start < len(lines); start = end {
		end++
		for end < len(lines) && !ruledAbove[end] {
			end++
		}
		band := lines[start:end]
		head := start == 0 && end < len(lines) && len(band) <= 6 && 2*len(band) <= len(lines)+1
		whole := (head || bands > 3 || framed && bands > 2) && !holdsRows(band, bands > 3 && !head, head)
		firstRow := len(b.rows)
		for i, chunks := range band {
			if i == 0 || b.spansDiffer(chunks) && (!whole || head) || !whole && b.startsRow(band, i) ||
				head && b.isRecord(chunks) || b.endsHead(chunks[0]) ||
				!head && (b.startsTogether(chunks) || b.followsFigures(chunks)) {
				b.rows = append(b.rows, make([][]*line, len(columns)))
			}
			for _, c := range chunks {
				b.add(c, rules, framed && whole && bands > 3 && b.open[c.first].row < firstRow)
			}
		}
	}
	return slices.DeleteFunc(b.rows, func(row [][]*line) bool { return filledCells(row) == 0 })
}

// ruleAcross reports a horizontal rule between a box and the height y. One that only underlines the box does not count.
func ruleAcross(rules []Box, box Box, y float32) bool {
	top, bottom := min(y, box.MiddleY()), max(y, box.MiddleY())
	return slices.ContainsFunc(rules, func(r Box) bool {
		return r.Y0 == r.Y1 && r.Y0 > top && r.Y0 < bottom && r.X0 < box.MiddleX() && r.X1 > box.MiddleX() &&
			r.Width() > box.Width()+ruleSlack
	})
}

var amount = lazy.Regexp(`^[-+$€£¥ ]*\d[\d.,]*( ?[%€]?$| ?[\pL°][^,;]{0,20}$)`)

// holdsRows reports whether the lines between two rules are several rows: each with a label, and figures beside it.
func holdsRows(band [][]*chunk, ruledRows, head bool) bool {
	full := count(band, func(chunks []*chunk) bool {
		figures := count(chunks[1:], func(c *chunk) bool { return isNumeric(c.text()) && c.spans[0].Text != "(" })
		return figures > 0 && 2*figures >= len(chunks)-1 && (chunks[0].first == 0 || figures > 1)
	})
	labelled := count(band, func(chunks []*chunk) bool {
		return chunks[0].first == 0 && len(chunks) > 1 && !chunks[0].startsLower()
	})
	// Entries have their amounts one under another, whichever column names them.
	amounts := count(band, func(chunks []*chunk) bool {
		last := chunks[len(chunks)-1]
		return len(chunks) > 1 && !chunks[0].startsLower() && amount().MatchString(last.text()) &&
			last.last == band[0][len(band[0])-1].last
	})
	return amounts >= 2 && !head || full >= 2 && (labelled >= 2 || full >= 3 && !head) ||
		!ruledRows && labelled >= 5 || labelled >= 8
}

// add puts a chunk in the last row or, if no rule separates it from the text above, in the cell of that.
func (b *rowBuilder) add(c *chunk, rules []Box, ruled bool) {
	row, above := len(b.rows)-1, b.open[c.first]
	if ruled && above.chunk != nil && above.first == c.first && c.y-above.y < 1.7*c.size &&
		!ruleAcross(rules, c.Box, above.MiddleY()) && !isNumeric(c.text()) {
		row = above.row
	}
	b.rows[row][c.first] = append(b.rows[row][c.first], c.line)
	for column := c.first; column <= c.last; column++ {
		b.open[column] = openCell{c, row}
	}
}

// above is the chunk of the last row that is over c, or nil.
func (b *rowBuilder) above(c *chunk) *chunk {
	if cell := b.open[c.first]; cell.row == len(b.rows)-1 {
		return cell.chunk
	}
	return nil
}

// startsTogether reports a line with a label and other cells, each of which follows a gap or nothing.
func (b *rowBuilder) startsTogether(chunks []*chunk) bool {
	return len(chunks) > 2 && chunks[0].first == 0 && b.above(chunks[0]) != nil && !chunks[0].startsLower() &&
		!slices.ContainsFunc(chunks[1:], func(c *chunk) bool {
			above := b.above(c)
			return above != nil && c.y-above.y < 1.6*c.size || c.startsLower()
		})
}

// followsFigures reports a line of several cells under a row that has figures, none of which goes on with its cell.
func (b *rowBuilder) followsFigures(chunks []*chunk) bool {
	figures := count(chunks, func(c *chunk) bool { return b.above(c) != nil && isNumeric(b.above(c).text()) })
	return len(chunks) > 2 && figures >= 2 && b.above(chunks[0]) != nil &&
		!goesOn(b.above(chunks[0]).line, chunks[0].line) &&
		!slices.ContainsFunc(chunks, func(c *chunk) bool { return c.spans[0].Text == "(" })
}

// notAmount matches the figures that heads have: a year, a column's number, or a unit such as thousands.
var notAmount = lazy.Regexp(`^\D*((19|20)\d\d\b.*|\(\d\)|0+\D*)$`)

// isRecord reports a label and its amounts, which are no part of the head over them.
func (b *rowBuilder) isRecord(chunks []*chunk) bool {
	label, above := chunks[0], b.above(chunks[0])
	amounts := count(chunks[1:], func(c *chunk) bool {
		return isNumeric(c.text()) && hasDigit(c.line) && !notAmount().MatchString(c.text()) && b.above(c) != nil
	})
	return label.first == 0 && !isNumeric(label.text()) && amounts > 0 && 2*amounts >= len(chunks)-1 &&
		(above == nil || !goesOn(above.line, label.line)) && label.style&Bold == 0
}

// endsHead reports plain words under a bold head.
func (b *rowBuilder) endsHead(c *chunk) bool {
	above := b.above(c)
	return len(b.rows) == 1 && above != nil && above.style&^c.style&Bold != 0 &&
		unicode.IsUpper(firstRune(c.spans[0].Text))
}

// isLabelled reports a label and its value.
func isLabelled(chunks []*chunk) bool {
	return len(chunks) == 2 && (chunks[0].style&^chunks[1].style&Bold != 0 || endsInColon(chunks[0].line))
}

// spansDiffer reports a line whose cells divide one of the row above.
func (b *rowBuilder) spansDiffer(chunks []*chunk) bool {
	for i := 1; i < len(chunks); i++ {
		if above := b.above(chunks[i]); above != nil && above == b.above(chunks[i-1]) {
			return true
		}
	}
	return false
}

// startsRow judges by the text whether a line opens a row, or holds the rest of the cells above.
func (b *rowBuilder) startsRow(band [][]*chunk, i int) bool {
	chunks, previous := band[i], band[i-1]
	first := chunks[0]
	step := first.y - previous[0].y
	if step > 1.7*first.size {
		return true
	}
	if isBulletSign(first.spans[0].Text) && len(first.spans) > 1 && b.above(first) != nil &&
		!slices.ContainsFunc(chunks, func(c *chunk) bool { return !isBulletSign(c.spans[0].Text) }) {
		return false // lists go on in their cells
	}
	under, fresh := 0, 0
	for _, c := range chunks {
		above := b.above(c)
		switch {
		case above == nil:
			continue
		case isNumeric(c.text()) && isNumeric(above.text()) && c.spans[0].Text != "(":
			return true
		case !goesOn(above.line, c.line):
			fresh++
		}
		under++
	}
	row := b.rows[len(b.rows)-1]
	switch {
	case under == 0: // cells that are centred on the height of their row
		return step > 0.85*first.size &&
			(first.first == 0 || len(chunks) > 1 && !isNumeric(first.text()) && isNumeric(chunks[len(chunks)-1].text()))
	case first.first > 0:
		return fresh == under && under > 1 && (under >= filledCells(row)-1 || isLabelled(chunks)) && len(b.rows) > 1 ||
			isNumeric(first.text()) && len(b.rows) > 1 && fresh > 0
	case b.above(first) == nil:
		return len(b.rows) > 1 || fresh > 0 && isNumeric(chunks[len(chunks)-1].text())
	case goesOn(b.above(first).line, first.line):
		// A label in lower case opens a row all the same, if the other cells do.
		return len(chunks) > 1 && under > 1 && (fresh > 0 || b.above(first).startsLower() && len(chunks) == filledCells(row))
	}
	return step > 0.85*first.size || len(chunks) > 1
}

// goesOn reports whether a line of a cell reads as the rest of the one above it.
func goesOn(above, c *line) bool {
	last := above.spans[len(above.spans)-1].Text
	return c.startsLower() && c.spans[0].Style&Mono == 0 || c.spans[0].Text == "(" ||
		len(last) > 1 && strings.ContainsRune(",-/", lastRune(last)) && unicode.IsLetter(firstRune(last)) ||
		above.style&Bold == c.style&Bold && slices.Contains([]string{
			"and", "or", "of", "the", "for", "in", "to", "with", "&",
		}, last)
}
