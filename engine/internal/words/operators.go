package words

import "strings"

// OperatorCharacters are the ASCII marks that an Operator is made of.
const OperatorCharacters = "+-*/<>=~!@#%^&|?:$"

const (
	// A longer run is a ruler or a drawing.
	maxOperatorBytes = 4
	maxIndent        = 64
	// punctuation is an operator only when it stands by itself, or in a run.
	punctuation = "-/?!:"
)

var entities = [...]struct {
	spelling  string
	character byte
}{{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}}

// operator reads the run of symbols at start. Its Term is empty if it is only punctuation or markup.
func (s *scanner) operator(start int) (_ Token, end int) {
	run := make([]byte, 0, 16)
	for end = start; end < len(s.text); {
		class, size := classAt(s.text, end)
		if class != operator || size == 1 && s.isMarkup(end) {
			break
		}
		character := s.text[end+size-1]
		for _, entity := range entities {
			if s.inProse() && strings.HasPrefix(s.text[end:], entity.spelling) {
				character, size = entity.character, len(entity.spelling)
			}
		}
		run, end = append(run, character), end+size
	}
	if end == start {
		return Token{}, start + 1
	}
	token := Token{Term: string(run), Start: start, End: end, Kind: Operator}
	spaceBefore, spaceAfter := s.isGap(start-1), s.isGap(end)
	if s.ticks == 0 && !spaceBefore && spaceAfter {
		// The sentence's own mark, as in "Why C++?"
		token.Term = strings.TrimRight(token.Term, "?!:")
		token.End -= len(run) - len(token.Term)
	}
	switch term := token.Term; {
	case len(term) > maxOperatorBytes,
		len(term) == 1 && strings.Contains(punctuation, term) && (!spaceBefore || !spaceAfter),
		len(term) > 2 && strings.Trim(term, "-:") == "",
		s.inProse() && spaceAfter && strings.Trim(term, "#>-+*") == "" && s.opensLine(start):
		return Token{}, end
	}
	return token, end
}

// isMarkup reports a star of emphasis or a table's bar.
func (s *scanner) isMarkup(i int) bool {
	switch s.text[i] {
	case '*':
		return s.inProse() && (i == 0 || s.text[i-1] != ' ' || !strings.HasPrefix(s.text[i:], "* "))
	case '|':
		return s.inProse() && strings.HasPrefix(strings.TrimLeft(s.text[s.lineStart:min(i+1, s.lineStart+maxIndent)], " >"), "|")
	}
	return false
}

func (s *scanner) isGap(i int) bool {
	return i < 0 || i >= len(s.text) || strings.IndexByte(" \t\r\n`", s.text[i]) >= 0
}

func (s *scanner) opensLine(i int) bool {
	return i-s.lineStart < maxIndent && strings.TrimLeft(s.text[s.lineStart:i], " \t>") == ""
}
