package words

import "strings"

func (s *scanner) nameEnd(i int) int {
	for i < len(s.text) {
		class, size := classAt(s.text, i)
		if class != letter {
			break
		}
		i += size
	}
	return i
}

// name yields a run of letters as a Word, or as an Identifier and its Parts.
func (s *scanner) name(start, end int, yield func(Token) bool) bool {
	text := s.text[:end]
	if emphasised := end-start > 2 && text[start] == '_' && text[start+1] != '_' && text[end-1] == '_' && text[end-2] != '\\'; emphasised && s.inProse() {
		start, text = start+1, text[:end-1]
	}
	first, last := nextPart(text, start)
	if first == len(text) {
		return true
	}
	if first == start && last == len(text) {
		return yieldTerm(text, start, last, Word, yield)
	}
	if !yieldTerm(text, start, len(text), Identifier, yield) {
		return false
	}
	// A longer run is a hash or encoded data.
	for ; first < len(text) && end-start <= maxTermBytes; first, last = nextPart(text, last) {
		if !yieldTerm(text, first, last, Part, yield) {
			return false
		}
	}
	return true
}

func yieldTerm(text string, start, end int, kind Kind, yield func(Token) bool) bool {
	stem := stemOf(text[start:end])
	return stem.term == "" || yield(Token{Term: stem.term, Start: start, End: end, Kind: kind, Stop: stem.stop && kind != Identifier})
}

// nextPart finds the first part of a name at or after i.
func nextPart(name string, i int) (start, end int) {
	start = len(name) - len(strings.TrimLeft(name[i:], `\_`))
	for end = min(start+1, len(name)); end < len(name) && name[end] != '_' && name[end] != '\\' && !humpAt(name, end); {
		end++
	}
	return start, end
}

// humpAt reports a new word at the G of taskGroup or the S of HTTPServer, but not in URLs or IPv6.
func humpAt(name string, i int) bool {
	return isUpper(name[i]) && (isLower(name[i-1]) || i+2 < len(name) && isLower(name[i+1]) && isLower(name[i+2]))
}
