package layout

import (
	"slices"
	"strings"

	"forage/providers/internal/lazy"
)

var noteMark = lazy.Regexp(`^(\d{1,3}|[a-z]|[*∗†‡§¶⋆]{1,3})$`)

// takeFootnotes removes the small lines at the foot of the column that open with a mark, or stand under a short rule.
func (c *column) takeFootnotes(rules []Box, n norms) (notes []*block) {
	start, ruled := len(c.lines), false
	for i := len(c.lines) - 1; i > 0 && !ruled; i-- {
		l, above := c.lines[i], c.lines[i-1]
		if l.table != nil || l.heading > 0 || l.size > 1.02*n.size || endsInCell(l) {
			break
		}
		ruled = slices.ContainsFunc(rules, func(r Box) bool {
			return r.Height() == 0 && r.Y0 > above.Y1+1 && r.Y0 < l.y-0.5*l.size && l.y-r.Y0 < 3*l.size &&
				r.X0 < l.X0+2 && r.X0 > c.left-2*l.size && r.Width() > 2*l.size && r.Width() < 0.55*(c.right-c.left)
		})
		small := l.size < 0.96*n.size && l.style&Mono == 0
		if mark, _ := footnoteMark(l, ruled); mark != "" && (ruled || small && l.y-above.y > 1.4*l.size) ||
			ruled && small && start < len(c.lines) {
			start = i
		} else if !small && l.style&Mono == 0 && len(c.lines)-i > 8 {
			break
		}
	}
	if start < len(c.lines) && !ruled &&
		slices.ContainsFunc(c.lines[start:], func(l *line) bool { return l.size > 0.98*n.size }) {
		return nil
	}
	lines := c.lines[start:]
	c.lines = c.lines[:start]
	markOf := func(i int) (string, []Span) {
		return footnoteMark(lines[i], ruled && (i == 0 || lines[i-1].endsSentence()))
	}
	for from, to := 0, 0; from < len(lines); from = to {
		for to++; to < len(lines); to++ {
			if mark, _ := markOf(to); mark != "" {
				break
			}
		}
		note := &column{lines: slices.Clone(lines[from:to]), left: c.left, right: c.right, widest: c.widest, isNote: true}
		if mark, rest := markOf(from); mark != "" {
			raised, _ := superscripts.inSmall(mark)
			note.lines[0] = newLine(rest, 0).withPrefix(raised, 0)
		}
		n.size = lines[from].size
		notes = append(notes, note.blocks(n)...)
	}
	for _, b := range notes {
		b.aside = true
	}
	return notes
}

// footnoteMark splits off a line's raised mark or, where a footnote is expected, its plain number.
func footnoteMark(l *line, expected bool) (mark string, rest []Span) {
	if len(l.spans) < 2 {
		return "", nil
	}
	first := &l.spans[0]
	if l.raised(first) && noteMark().MatchString(first.Text) {
		return first.Text, l.spans[1:]
	}
	mark = strings.TrimSuffix(first.Text, ".")
	if expected && noteMark().MatchString(mark) && !l.startsLower() {
		return mark, l.spans[1:]
	}
	return "", nil
}

// endsInCell reports a row of a table, by the figure that stands far apart at its end.
func endsInCell(l *line) bool {
	last := len(l.spans) - 1
	return last > 0 && l.spans[last].X0-l.spans[last-1].X1 > 3*l.size && isNumeric(l.spans[last].Text)
}
