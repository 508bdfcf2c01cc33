package layout

import (
	"strings"
	"unicode"
)

// vocabulary counts a document's words, in lower case.
// It tells which hyphens at the ends of lines belong to their words.
type vocabulary map[string]int

func vocabularyOf(blocks []*block) vocabulary {
	v := vocabulary{}
	for _, b := range blocks {
		for i, l := range b.lines {
			spans := l.spans
			if i > 0 && len(spans) > 0 && endsInHyphen(b.lines[i-1]) {
				spans = spans[1:]
			}
			for _, s := range spans {
				if b.kind != code && !strings.HasSuffix(s.Text, "-") {
					v[wordKey(s.Text)]++
				}
			}
		}
	}
	return v
}

func wordKey(text string) string {
	return strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
}

// koreanEndings are the particles and verb endings that far more often end a word than stand within one.
const koreanEndings = "은는을를에의과와며다면할된및"

// join says whether a space goes between two lines, and how many bytes to cut from the end of the first.
func (v vocabulary) join(above, below *line) (spaced bool, cut int) {
	end, start := &above.spans[len(above.spans)-1], &below.spans[0]
	last, first := lastRune(end.Text), firstRune(start.Text)
	switch {
	case last == '\u00ad':
		return false, len("\u00ad")
	case last == '-' && end.Text == "-" && len(above.spans) > 1 && !end.SpacedFrom(&above.spans[len(above.spans)-2]):
		// A hyphen in another font than its word was added by hyphenation.
		before := above.spans[len(above.spans)-2]
		if before.Style == start.Style && unicode.IsLetter(lastRune(before.Text)) && unicode.IsLower(first) {
			return false, 1
		}
		return false, 0
	case last == '-' && len(end.Text) > 1:
		head := strings.TrimSuffix(end.Text, "-")
		if start.Text == "and" || start.Text == "or" || start.Text == "und" { // "pre- and post-war"
			if v[wordKey(head+start.Text)] > 0 {
				return false, 1
			}
			return true, 0
		}
		if unicode.IsLetter(lastRune(head)) && unicode.IsLetter(first) && v.isBroken(head, start.Text, end.Style&Mono != 0) {
			return false, 1
		}
		return false, 0
	case isHangul(last) && isHangul(first): // a line may end within a word
		isWhole := strings.ContainsRune(koreanEndings, last) || v[wordKey(end.Text)] > 1 && v[wordKey(start.Text)] > 1
		return start.Spaced || isWhole && v[wordKey(end.Text+start.Text)] == 0, 0
	case isIdeograph(last) != isIdeograph(first) && start.Spaced:
		return true, 0
	case isIdeograph(last) || isIdeograph(first), (last == '—' || last == '–') && len(end.Text) > len("—"):
		return false, 0
	case end.link != nil && start.link != nil && end.link.Target == start.link.Target &&
		strings.Contains(end.link.Target, strings.Trim(end.Text, "(<")+start.Text[:1]):
		return false, 0
	}
	return last != '/' && last != '_' || len(end.Text) == 1, 0
}

// isBroken reports whether head and tail are the halves of one word, and not two words of a compound.
func (v vocabulary) isBroken(head, tail string, code bool) bool {
	whole, compound := v[wordKey(head+tail)], v[wordKey(head+"-"+tail)]
	switch {
	case whole+compound > 0:
		return whole > compound
	case code, unicode.IsLower(lastRune(head)) != unicode.IsLower(firstRune(tail)),
		strings.Contains(head, "-") && v[wordKey(tail)] > 0:
		return false
	}
	head, tail = wordKey(head), wordKey(tail)
	return len(head) < 4 || len(tail) < 4 || v[head] == 0 || v[tail] == 0
}
