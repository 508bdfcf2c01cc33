package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// raised reports whether a span of the line is a superscript.
func (l *line) raised(s *Span) bool { return s.Size < 0.92*l.size && l.y-s.Y > 0.18*l.size }

func (l *line) lowered(s *Span) bool { return s.Size < 0.87*l.size && s.Y-l.y > 0.07*l.size }

func (l *line) isScript(s *Span) bool { return (l.raised(s) || l.lowered(s)) && s.Style&Mono == 0 }

// withScripts rewrites the raised and lowered spans of a line, so that 10⁶ does not read as 106.
func (l *line) withScripts(spans []Span) (written []Span) {
	if !slices.ContainsFunc(spans, func(s Span) bool { return l.isScript(&s) }) {
		return spans
	}
	for start, end := 0, 0; start < len(spans); start = end {
		end++
		s := spans[start]
		if l.isScript(&s) {
			for end < len(spans) && l.isScript(&spans[end]) && spans[end].X0-spans[end-1].X1 < 0.5*l.size {
				s.X1 = max(s.X1, spans[end].X1)
				end++
			}
			attached := start > 0 && !s.SpacedFrom(&spans[start-1])
			beforeWord := end < len(spans) && !spans[end].SpacedFrom(&s) && isWord(firstRune(spans[end].Text))
			high, low := partition(spans[start:end], func(s Span) bool { return l.raised(&s) })
			s.Text = subscripts.write(low, attached, beforeWord) + superscripts.write(high, attached, beforeWord)
			// A footnote's link would only lead to its own page.
			s.Style, s.link = s.Style&Struck, nil
		}
		written = append(written, s)
	}
	return written
}

// script is a way to write raised or lowered text: in characters of its own, or after a sign.
type script struct{ sign, plain, small string }

var (
	superscripts = script{"^", "0123456789+-–=(),abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾,ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"}
	subscripts   = script{"_", "0123456789+-–=(),aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎,ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"}
)

// inSmall gives text in the script's own characters, or as it is if one is lacking.
func (sc script) inSmall(text string) (_ string, ok bool) {
	plain, small := []rune(sc.plain), []rune(sc.small)
	letters := []rune(text)
	for i, r := range letters {
		at := slices.Index(plain, r)
		if at < 0 {
			return text, false
		}
		letters[i] = small[at]
	}
	return string(letters), true
}

var ordinalEndings = []string{"st", "nd", "rd", "th", "er", "re", "ème", "TM", "SM"}

func (sc script) write(spans []Span, attached, beforeWord bool) string {
	if len(spans) == 0 {
		return ""
	}
	text := oneLine(spans)
	isMath := hasMath(spans)
	if isMath {
		text = strings.ReplaceAll(text, " ", "")
	}
	letters := count([]rune(text), unicode.IsLetter)
	small, fits := sc.inSmall(text)
	switch {
	case fits && (letters <= 1 || isMath && letters == 2):
		return small
	case !attached, !strings.ContainsFunc(text, isWord) && !strings.Contains(text, "∞"), text[0] == '[',
		slices.Contains(ordinalEndings, text) && !isMath,
		beforeWord && !isMath && unicode.IsUpper(firstRune(text)): // as in the name of LaTeX
		return text
	case !beforeWord && (utf8.RuneCountInString(text) == 1 || letters == len(text)):
		return sc.sign + text
	}
	return sc.sign + "(" + text + ")"
}

// oneLine is the text of part of a formula.
func oneLine(spans []Span) string {
	l := mathLine(spans)
	return plainText(l.withScripts(l.spans))
}

// mathLine has the baseline of its largest span, since indices may be most of it.
func mathLine(spans []Span) *line {
	l := newLine(flattened(slices.Clone(spans)), 0)
	for _, s := range l.spans {
		if s.Size > 1.1*l.size && strings.ContainsFunc(s.Text, isWord) {
			l.y, l.size = s.Y, s.Size
		}
	}
	return l
}

// shrinkExponents gives the size of an index to digits that were raised at their full size.
func shrinkExponents(spans []Span) {
	for i := 1; i < len(spans); i++ {
		before, s := &spans[i-1], &spans[i]
		rise := before.Y - s.Y
		if rise > 0.25*s.Size && rise < 0.6*s.Size && abs(s.X0-before.X1) < wordGap*s.Size &&
			abs(s.Size-before.Size) < 0.08*s.Size &&
			len(s.Text) <= 3 && strings.Trim(s.Text, "-0123456789") == "" && (before.Style|s.Style)&Math == 0 {
			s.Size *= 0.7
		}
	}
}
