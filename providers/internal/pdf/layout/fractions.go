package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// flattenBars sets fractions and roots on one line, from the innermost out, and takes their bars away.
func (s *sheet) flattenBars() {
	const maxPairs, maxBar = 5_000_000, 300
	bars, _ := partition(s.Rules, func(r Box) bool { return r.Height() == 0 && r.Width() < maxBar })
	if len(bars)*len(s.Spans) > maxPairs {
		bars = nil
	}
	slices.SortStableFunc(bars, func(a, b Box) int { return cmp.Compare(a.Width(), b.Width()) })
	for _, bar := range bars {
		if s.readUnderscore(bar) || s.flattenAt(bar) {
			s.Rules = slices.DeleteFunc(s.Rules, func(r Box) bool { return r == bar })
		}
	}
}

// readUnderscore adds to a word the short rule beside it on its baseline, which is how TeX draws an underscore.
func (s *sheet) readUnderscore(bar Box) bool {
	for i := range s.Spans {
		span := &s.Spans[i]
		if bar.Width() > 0.7*span.Size || abs(bar.Y0-span.Y) > 0.12*span.Size || abs(bar.X0-span.X1) > 0.15*span.Size ||
			strings.HasSuffix(span.Text, "√") {
			continue
		}
		span.Text, span.X1 = span.Text+"_", bar.X1
		return true
	}
	return false
}

// flattenAt looks at each run of spans that were drawn one after another, over and under a bar.
func (s *sheet) flattenAt(bar Box) bool {
	near := func(span *Span) bool {
		return span.X0 > bar.X0-1 && span.X1 < bar.X1+1 && abs(span.Y-bar.Y0) < 1.7*span.Size+3 && span.Style&Mono == 0
	}
	for start, end := 0, 0; start < len(s.Spans); start = max(end, start+1) {
		end = max(end, start)
		for end < len(s.Spans) && near(&s.Spans[end]) {
			end++
		}
		if end == start {
			continue
		}
		before, after := s.spanAt(start-1), s.spanAt(end)
		over, under := partition(s.Spans[start:end], func(span Span) bool { return span.Y < bar.Y0 })
		var flat Span
		switch {
		case len(under) == 0:
		case len(over) > 0:
			flat = fraction(bar, over, under, before, after)
		default:
			flat = barred(bar, under, before)
		}
		if flat.Text != "" && s.hasBarWithin(bar, s.Spans[start:end]) {
			flat = Span{stacked: true}
		}
		// A fraction that cannot be rewritten must not be read row by row.
		if flat.stacked {
			s.Spans[start].stacked = true
		}
		if flat.Text != "" {
			s.Spans = slices.Replace(s.Spans, start, end, flat)
			return true
		}
	}
	return false
}

// hasBarWithin reports another bar among the spans, which could not be flattened.
func (s *sheet) hasBarWithin(bar Box, spans []Span) bool {
	reach := Box{bar.X0 - 1, bar.Y0, bar.X1 + 1, bar.Y0}
	for _, span := range spans {
		reach.Y0, reach.Y1 = min(reach.Y0, span.Y), max(reach.Y1, span.Y)
	}
	return slices.ContainsFunc(s.Rules, func(r Box) bool { return r != bar && reach.Encloses(r) })
}

func (s *sheet) spanAt(i int) Span {
	if i < 0 || i == len(s.Spans) {
		return Span{}
	}
	return s.Spans[i]
}

// fraction is empty unless the parts are centred on the bar, and the line goes on beside it.
func fraction(bar Box, over, under []Span, before, after Span) Span {
	onAxis := func(s Span) bool {
		return s.Y-bar.Y0 > 0.1*s.Size && s.Y-bar.Y0 < 0.45*s.Size && bar.overlapX(s.Box()) > -3*s.Size
	}
	top, bottom := mathLine(over), mathLine(under)
	size := max(top.size, bottom.size)
	flat := Span{X0: bar.X0, X1: bar.X1, Y: bar.Y0 + 0.25*size, Size: size, Style: Math, rewritten: true}
	switch {
	case abs(top.MiddleX()-bar.MiddleX()) > 0.3*size, abs(bottom.MiddleX()-bar.MiddleX()) > 0.3*size,
		max(top.Width(), bottom.Width()) < bar.Width()-size:
		return Span{}
	case onAxis(before):
		flat.Y, flat.Size = before.Y, before.Size
	case onAxis(after):
		flat.Y, flat.Size = after.Y, after.Size
	case !hasMath(over) && !hasMath(under):
		return Span{}
	}
	if !isOneRow(top) || !isOneRow(bottom) {
		return Span{stacked: true}
	}
	flat.Text = grouped(over) + "/" + grouped(under)
	switch {
	case onAxis(before) && unicode.IsDigit(lastRune(before.Text)) && strings.Trim(flat.Text, "0123456789") == "/":
		flat.Spaced = true // a mixed number
	case strings.HasSuffix(before.Text, "/"), strings.HasPrefix(after.Text, "/"), strings.HasPrefix(after.Text, "!"),
		!strings.ContainsRune(operators+"-±,.;)]}", firstRune(after.Text)) && after.X0-bar.X1 < 0.5*flat.Size &&
			(onAxis(after) && !isProse(after) || isTallSign(&after)),
		(isWord(lastRune(before.Text)) || before.rewritten) && bar.X0-before.X1 < 0.35*flat.Size && onAxis(before):
		flat.Text = "(" + flat.Text + ")"
	}
	return flat
}

// barred is what stands under the bar of a root or an overline, or else is empty.
func barred(bar Box, under []Span, before Span) Span {
	l := mathLine(under)
	flat := Span{X0: bar.X0, X1: bar.X1, Y: l.y, Size: l.size, Style: Math}
	flat.rewritten = slices.ContainsFunc(under, func(s Span) bool { return s.rewritten })
	isRoot := strings.HasSuffix(before.Text, "√") && abs(before.X1-bar.X0) < 0.2*l.size
	switch {
	case !isOneRow(l) || l.Width() < bar.Width()-0.5*l.size:
		flat.stacked = isRoot
	case isRoot:
		flat.Text = bracketed(oneLine(under))
	case l.y-bar.Y0 > 0.97*l.size:
	case hasMath(under) && l.letters >= 8:
		flat.Text = "overline" + bracketed(oneLine(under))
	case hasMath(under), isSignalName(l, bar):
		for _, r := range oneLine(under) {
			flat.Text += string(r) + "\u0305"
		}
	}
	return flat
}

// isSignalName reports a word in capitals that a bar just covers, which in a data sheet means "not".
func isSignalName(l *line, bar Box) bool {
	text := l.text()
	return len(l.spans) == 1 && len(text) > 1 && unicode.IsUpper(firstRune(text)) && text == strings.ToUpper(text) &&
		abs(l.X0-bar.X0)+abs(l.X1-bar.X1) < 0.2*l.size
}

// isOneRow reports spans that are all on their line's baseline, or are its indices.
func isOneRow(l *line) bool {
	return !slices.ContainsFunc(l.spans, func(s Span) bool {
		return abs(s.Y-l.y) > 0.7*l.size || abs(s.Y-l.y) > 0.2*l.size && !l.isScript(&s)
	})
}

// grouped puts brackets around all but one number or one word.
func grouped(spans []Span) string {
	text := oneLine(spans)
	isNumber, isName := strings.Trim(text, "0123456789.") == "", !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) || unicode.Is(unicode.Lm, r)
	})
	if isNumber || isName && (len([]rune(text)) == 1 || len(text) > 3 && !hasMath(spans)) {
		return text
	}
	return bracketed(text)
}

// bracketed adds no second pair of brackets.
func bracketed(text string) string {
	if inside, opens := strings.CutPrefix(text, "("); opens && strings.IndexAny(inside, "()") == len(inside)-1 {
		return text
	}
	return "(" + text + ")"
}
