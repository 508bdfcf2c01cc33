package layout

import (
	"slices"
	"strings"
	"unicode"

	"forage/providers/internal/lazy"
)

var (
	// proseWord matches a word that is too long to be a product of variables.
	proseWord    = lazy.Regexp(`^\PL*\p{Latin}\p{Ll}{2,}\PL*$|\p{Cyrillic}{3}|\p{Lo}`)
	functionName = lazy.Regexp(`^\PL*(arc|arg)?(sin|cos|tan|cot|sec|log|exp|lim|max|min|sup|inf|det|arg|mod|dim)h?\PL*$`)
)

// markFormulas puts a mark in place of each displayed formula that has parts above one another: read
// row by row, it would be another formula.
func (c *column) markFormulas(s *sheet, n norms) {
	var lines []*line
	done := 0
	for i, l := range c.lines {
		if i < done || !slices.ContainsFunc(l.spans, isStacked) || !c.mayBeFormula(l, n) || c.isRow(i) {
			continue
		}
		joins := func(next, edge int) bool {
			return abs(c.lines[next].y-c.lines[edge].y) < 1.5*n.size && c.mayBeFormula(c.lines[next], n) && !c.isRow(next)
		}
		start, end := i, i+1
		for start > done && joins(start-1, start) {
			start--
		}
		for end < len(c.lines) && joins(end, end-1) {
			end++
		}
		// A brace beside words is no formula, and the limits of a sum in a cell belong there.
		isPart := func(i int) bool {
			return i >= done && i < len(c.lines) && slices.ContainsFunc(c.lines[i].spans, isStacked)
		}
		if !slices.ContainsFunc(c.lines[start:end], hasVariables) || s.isRuledOff(bounds(c.lines[start:end]), n) ||
			c.isRow(start-1) && isPart(start-1) || c.isRow(end) && isPart(end) {
			continue
		}
		lines = append(append(lines, c.lines[done:start]...), s.unreadFormula(c.lines[start:end], n))
		done = end
	}
	c.lines = append(lines, c.lines[done:]...)
	for i, l := range c.lines {
		if !l.formula && c.isDisplayed(l, n) {
			if slices.ContainsFunc(l.spans, func(s Span) bool { return s.rewritten }) {
				c.lines[i] = l.withPrefix(s.doubt("formula"), 0)
			}
			c.lines[i].formula = true
		} else if at := slices.IndexFunc(l.spans, isStacked); at >= 0 && !l.formula && hasVariables(l) {
			l.spans[at].Text = s.doubt("formula") + " " + l.spans[at].Text
		}
	}
}

// isRuledOff reports rows with a table's rules close above and below them.
func (s *sheet) isRuledOff(box Box, n norms) bool {
	rules, _ := partition(s.Rules, func(r Box) bool {
		return r.Touches(box.Grown(1.2*n.size)) && r.overlapX(box) > 0.98*box.Width()
	})
	return len(rules) > 1 && union(rules).Height() > 0.8*box.Height()
}

// isRow reports a line that opens with a cell of words, as a table's does.
func (c *column) isRow(i int) bool {
	if i < 0 || i >= len(c.lines) || c.lines[i].table != nil {
		return false
	}
	cells := chunksOf(c.lines[i], nil)
	return len(cells) > 1 && count(cells[0].spans, isProse) == len(cells[0].spans) &&
		unicode.IsUpper(firstRune(cells[0].text()))
}

func isStacked(s Span) bool { return s.stacked }

func hasVariables(l *line) bool {
	return slices.ContainsFunc(l.spans, func(s Span) bool {
		return s.Style&Math != 0 && !isTallSign(&s) || strings.ContainsAny(s.Text, operators+largeOperators)
	})
}

// mayBeFormula reports a line that has no words, or that is set in from the margin and has few.
func (c *column) mayBeFormula(l *line, n norms) bool {
	if l.table != nil || l.heading > 0 || l.leader || l.style&Mono != 0 {
		return false
	}
	allowed := 0
	if l.X0 > c.left+2.5*n.size {
		allowed = max(3, len(l.spans)/4)
	}
	return count(l.spans, isProse) <= allowed
}

func isProse(s Span) bool {
	return len(s.Text) > 2 && s.Style&Math == 0 && proseWord().MatchString(s.Text) && !functionName().MatchString(s.Text)
}

// isDisplayed reports a formula that has a line to itself, and its number if it has one.
func (c *column) isDisplayed(l *line, n norms) bool {
	if l.X0 < c.left+2.5*n.size || !hasMath(l.spans) || !c.mayBeFormula(l, n) {
		return false
	}
	cells := chunksOf(l, nil)
	if len(cells) > 1 {
		return len(cells) == 2 && formulaNumber().MatchString(cells[1].text())
	}
	return abs(l.MiddleX()-(c.left+c.right)/2) < 2*n.size ||
		slices.ContainsFunc(l.spans, func(s Span) bool { return s.rewritten })
}

// unreadFormula is the mark, and the formula's number. In the full text its rows follow, as they are drawn.
func (s *sheet) unreadFormula(rows []*line, n norms) *line {
	texts := []string{s.mark("formula")}
	for _, l := range rows {
		cells := chunksOf(l, nil)
		last := cells[len(cells)-1].text()
		if s.full {
			texts = append(texts, l.text())
		} else if formulaNumber().MatchString(last) && l.X1 > bounds(rows).X1-1 {
			texts = append(texts, strings.TrimLeft(last, ",. "))
		}
	}
	box := bounds(rows)
	l := newLine([]Span{{Text: strings.Join(texts, " "), X0: box.X0, X1: box.X1, Y: rows[0].y, Size: n.size}},
		rows[0].order)
	l.formula = true
	return l
}
