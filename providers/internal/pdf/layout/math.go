package layout

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// largeOperators may have limits over and under them.
	largeOperators = "∑∏∐∫∮⋃⋂⋁⋀⨁⨂"
	// tallSigns are those that TeX hangs from their tops, above the baseline of their line.
	tallSigns = largeOperators + "√()[]{}⟨⟩|‖⌊⌋⌈⌉"
	// bracketPieces build a bracket around several rows.
	bracketPieces = "⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭"
	operators     = "=≠≈≡<>≤≥+×·→⇒∈"
)

func isTallSign(s *Span) bool { return s.Style&Math != 0 && strings.Contains(tallSigns, s.Text) }

func isOpening(s *Span) bool { return s.Text == "(" || s.Text == "[" || s.Text == "{" }

func hasMath(spans []Span) bool {
	return slices.ContainsFunc(spans, func(s Span) bool { return s.Style&Math != 0 })
}

// flattenMath sets formulas on one line as far as that is faithful, and flags the parts that are left stacked.
// It goes by the order of drawing, which for a formula is the order of reading.
func (s *sheet) flattenMath() {
	s.dropBracketPieces()
	s.flattenBars()
	s.Spans = flattened(s.Spans)
	var bracket Span
	for i := 1; i < len(s.Spans); i++ {
		before, span := &s.Spans[i-1], &s.Spans[i]
		if isTallSign(before) {
			bracket = *before
		}
		if abs(before.Y-span.Y) > 0.4*span.Size && (areStacked(before, span) || isNextRow(&bracket, before, span)) {
			before.stacked, span.stacked = true, true
		}
	}
}

// dropBracketPieces leaves a flag on what a built-up bracket opens.
func (s *sheet) dropBracketPieces() {
	isPiece := func(s Span) bool { return s.Text[0] >= utf8.RuneSelf && strings.Trim(s.Text, bracketPieces) == "" }
	for i := 1; i < len(s.Spans); i++ {
		before, span := &s.Spans[i-1], &s.Spans[i]
		if isPiece(*before) && span.X0 > before.X0 && span.X0 < before.X1+2*span.Size {
			span.stacked = true
		}
	}
	s.Spans = slices.DeleteFunc(s.Spans, isPiece)
}

// isNextRow reports a span that goes back to a bracket, under what came after it.
func isNextRow(bracket, before, s *Span) bool {
	return isOpening(bracket) && before.Y-bracket.Y < s.Size && s.Y > before.Y &&
		s.Y-bracket.Y < 2.5*s.Size && s.X0 > bracket.X1-1 && s.X0 < min(before.X1, bracket.X1+1.5*s.Size)
}

// flattened changes spans so that tall signs stand on their lines, and indices are one span beside their base.
func flattened(spans []Span) []Span {
	if !hasMath(spans) {
		return spans
	}
	for i := range spans {
		if isTallSign(&spans[i]) {
			spans[i].Y = baselineOf(spans, i)
		}
	}
	// A tall bar is drawn as several, one over another.
	spans = slices.CompactFunc(spans, func(a, b Span) bool {
		return isTallSign(&a) && a.Text == b.Text && abs(a.X0-b.X0) < 0.1
	})
	kept := spans[:0]
	for i := 0; i < len(spans); {
		base, end := spans[i], indicesEnd(spans, i)
		indices := spans[i+1 : end]
		// Nothing is an index of a bracket that opens: it is around rows, or is itself raised.
		base.stacked = base.stacked || len(indices) > 0 && isTallSign(&base) && isOpening(&base)
		isMath := len(indices) > 0 && (hasMath(spans[i:end]) || hasMath(kept[max(len(kept)-2, 0):]))
		if !isMath || isAnnotated(&base, indices) {
			kept, i = append(kept, base), i+1
			continue
		}
		high, low := partition(indices, func(s Span) bool { return s.Y < base.Y-0.1*base.Size })
		reach := newLine(indices, 0).X1
		beforeWord := end < len(spans) && spans[end].X0-reach < wordGap*base.Size && isWord(firstRune(spans[end].Text))
		text := subscripts.write(low, true, beforeWord) + superscripts.write(high, true, beforeWord)
		kept = append(kept, base, Span{Text: text, X0: base.X1, X1: reach, Y: base.Y, Size: base.Size, Style: Math})
		i = end
	}
	return kept
}

// baselineOf finds the line of a hanging sign, from the nearest span of its size on either side.
func baselineOf(spans []Span, at int) float32 {
	const reach = 12
	sign := &spans[at]
	for _, step := range []int{-1, 1} {
		for i := at + step; i >= max(at-reach, 0) && i < min(at+reach, len(spans)); i += step {
			other := &spans[i]
			if other.Size < 0.9*sign.Size || step > 0 && isTallSign(other) {
				continue
			}
			drop := other.Y - sign.Y
			if drop > -0.1*sign.Size && drop < 3*sign.Size && sign.Box().overlapX(other.Box()) > -4*sign.Size {
				return other.Y
			}
			break
		}
	}
	return sign.Y
}

// indicesEnd follows the small spans that are to the right of a base, and off its line.
func indicesEnd(spans []Span, at int) (end int) {
	const maxIndices = 40
	base, reach := &spans[at], spans[at].X1
	for end = at + 1; end < min(at+maxIndices, len(spans)); end++ {
		s := &spans[end]
		rise := abs(base.Y - s.Y)
		if s.Size > 0.87*base.Size || s.X0 < base.X1-0.3*base.Size || s.X0 > reach+0.5*base.Size ||
			rise > 1.4*base.Size || rise < 0.07*base.Size || s.Style&Mono != 0 {
			break
		}
		reach = max(reach, s.X1)
	}
	return end
}

// isAnnotated reports that the small spans after a sign belong to what follows it, as the limit over a sum does.
func isAnnotated(base *Span, small []Span) bool {
	return !isTallSign(base) && (abs(base.Y-small[0].Y) > 0.9*base.Size || small[0].X0 > base.X1+0.2*base.Size)
}

// areStacked reports a limit over or under its operator, or a sign after which the formula goes up
// to the first of several rows.
func areStacked(before, s *Span) bool {
	size, rise := max(before.Size, s.Size), before.Y-s.Y
	gap := -before.Box().overlapX(s.Box())
	if (before.Style|s.Style)&Mono != 0 || abs(rise) > 6*size || gap > 2*size {
		return false
	}
	takesLimits := func(sign, limit *Span) bool {
		return limit.Size < 0.87*sign.Size && gap < 0.5*size && abs(rise) > 0.5*size && abs(rise) < 2*size &&
			(strings.ContainsAny(sign.Text, largeOperators) || sign.Text == "=" && gap < 0 && limit.Y < sign.Y-0.5*size ||
				functionName().MatchString(sign.Text))
	}
	opensRows := rise > 0 && s.X0 > before.X0 && s.Size > 0.87*before.Size &&
		(isTallSign(before) || strings.Contains(operators, before.Text))
	return opensRows || takesLimits(before, s) || takesLimits(s, before) ||
		isTallSign(before) && s.X0 > before.X0 && s.X0 < before.X1+size && s.Size > 0.87*before.Size
}
