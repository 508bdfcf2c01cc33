package layout

import (
	"slices"
	"strings"

	"forage/providers/internal/lazy"
)

var typedRule = lazy.Regexp(`^[-_=–— +]{10,}$`)

// convertTypedTables makes ordinary lines and rules of the tables that were typed in a monospaced
// font. Only a caption, or dots that lead to figures, tells one from a program's output.
func (c *column) convertTypedTables(s *sheet) {
	var lines []*line
	for start, end := 0, 0; start < len(c.lines); start = end {
		end++
		for end < len(c.lines) && c.lines[end].style&c.lines[start].style&Mono != 0 && !isCaption(c.lines[end]) {
			end++
		}
		run := c.lines[start:end]
		captioned := slices.ContainsFunc(c.lines[max(start-1, 0):start+1], func(l *line) bool {
			return isCaption(l) && strings.HasPrefix(l.spans[0].Text, "T")
		})
		if run[0].style&Mono == 0 || count(run, leadsToFigures) < 3 && (!captioned || 2*count(run, hasFigures) <= len(run)) {
			lines = append(lines, run...)
			continue
		}
		for _, l := range run {
			if typedRule().MatchString(l.text()) {
				s.Rules = append(s.Rules, Box{l.X0, l.MiddleY(), l.X1, l.MiddleY()})
				continue
			}
			for i := range l.spans {
				l.spans[i].Style &^= Mono
			}
			if plain := mergeRow([]*line{newLine(l.spans, l.order)}); plain != nil {
				plain.heading, plain.wrapped = l.heading, l.wrapped
				lines = append(lines, plain)
			}
		}
	}
	c.lines = lines
}

// hasFigures reports a line that ends in two numbers.
func hasFigures(l *line) bool {
	n := len(l.spans)
	return n > 2 && figure().MatchString(l.spans[n-1].Text) && figure().MatchString(l.spans[n-2].Text)
}

func leadsToFigures(l *line) bool {
	return slices.ContainsFunc(l.spans, func(s Span) bool { return strings.Contains(s.Text, ".....") }) && hasFigures(l)
}
