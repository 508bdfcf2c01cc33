package layout

import (
	"slices"
	"strings"

	"forage/providers/internal/lazy"
)

var (
	formulaNumber = lazy.Regexp(`^[,.]? ?\([A-Z]?[\d.]{1,5}[a-z]?\)$`)
	figure        = lazy.Regexp(`^[^\pL=]*\d[^\pL=]*( ?\pL{1,3})?$`)
	word          = lazy.Regexp(`\p{Latin}{2}|\p{Cyrillic}|\p{Lo}|\p{Greek}{4}|^[-–—✓✗xX•☐☑☒]$|\p{Lu}\d`)
)

// isConvincing tells a table without a grid from other text that happens to line up: a few
// terms with long descriptions, numbered formulas, or names side by side.
func (t *table) isConvincing(box Box, rules []Box) bool {
	var rows, lines, figures, words, longest, formulas, linked int
	for _, row := range t.rows {
		if filledCells(row) > 1 {
			rows++
		}
		for column, cell := range row {
			lines += len(cell)
			if len(cell) == 0 {
				continue
			}
			if link := cell[0].spans[0].link; link != nil && IsPageLink(link.Target) {
				linked++
			}
			longest = max(longest, len(cell))
			switch text := cell[0].text(); {
			case column == len(row)-1 && formulaNumber().MatchString(text),
				strings.ContainsAny(text, "∑∫∏√") && len(text) < 12, text == "=":
				formulas++
			case column > 0 && figure().MatchString(text):
				figures++
			case column == 0 && figure().MatchString(text), word().MatchString(text): // a number in the first column is a label
				words++
			}
		}
	}
	ruled := count(rules, func(r Box) bool { return r.overlapX(box) > 0.9*box.Width() }) >= 2 ||
		slices.ContainsFunc(rules, func(r Box) bool {
			return r.X0 > box.X0 && r.X1 < box.X1 && r.Y0 < box.Y0+ruleSlack && r.Y1 > box.Y1-2*ruleSlack
		})
	columns, filled := len(t.rows[0]), t.filled()
	switch {
	case linked == filled: // a table of contents
		return false
	case ruled:
		return true
	case 2*filled < len(t.rows)*columns, 2*(words+figures) <= filled, formulas > 0 && 4*(words+figures) < 3*filled,
		longest > 2 && filled < 2*rows+rows/2, !t.linesUp():
		return false
	case columns > 2:
		return rows >= 3 || figures >= columns-1 || t.isHeadAndRow()
	}
	return rows >= 3 && 10*lines <= 12*filled
}

// isHeadAndRow reports two rows of short cells, of which the first is bold or has words over figures.
func (t *table) isHeadAndRow() bool {
	isFigures := func(cell []*line) bool { return hasDigit(cell[0]) }
	isBold := func(cell []*line) bool { return cell[0].style&Bold != 0 }
	head, row := t.rows[0], t.rows[1]
	if t.filled() != 2*len(head) || len(t.rows) != 2 || filledCells(head) != filledCells(row) {
		return false
	}
	return count(head, isFigures) == 0 && 2*count(row, isFigures) >= len(row) ||
		count(head, isBold) == len(head) && count(row, isBold) == 0 && count(row, isFigures) > 0
}

// linesUp reports that most cells beyond the first column share an edge or a middle with the next one in their column.
func (t *table) linesUp() bool {
	aligned, cells := 0, 0
	for column := 1; column < len(t.rows[0]); column++ {
		var firsts []*line
		for _, row := range t.rows {
			firsts = append(firsts, row[column][:min(len(row[column]), 1)]...)
		}
		cells += max(len(firsts)-1, 1)
		for i := 1; i < len(firsts); i++ {
			a, b := firsts[i-1], firsts[i]
			if a.misalignment(b.Box) < 0.6*a.size || isFigure(b) {
				aligned++
			}
		}
	}
	return 2*aligned >= cells
}
