package layout

import (
	"slices"
	"strings"
	"unicode"
)

// takeRuby leaves out the readings that stand in small kana over Japanese words, and would break into the line.
func (s *sheet) takeRuby(n norms) {
	const maxReadings = 2000
	var readings []string
	all := slices.Clone(s.fragments)
	s.fragments = slices.DeleteFunc(s.fragments, func(l *line) bool {
		isKana := func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) }
		if l.size > 0.65*n.size || !isKana(firstRune(l.spans[0].Text)) || len(readings) == maxReadings {
			return false
		}
		isReading := slices.ContainsFunc(all, func(base *line) bool {
			return l.size < 0.65*base.size && base.y-l.y > 0.4*base.size && base.y-l.y < 1.4*base.size &&
				l.overlapX(base.Box) > 0
		})
		if isReading {
			readings = append(readings, l.text())
		}
		return isReading
	})
	if len(readings) > 0 {
		s.Omitted = append(s.Omitted, Omitted{"ruby annotation", strings.Join(readings, " ")})
	}
}
