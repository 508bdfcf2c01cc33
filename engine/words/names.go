package words

import "strings"

func nameEnd(text string, i int) int {
	for i < len(text) {
		class, size := classAt(text, i)
		if class != letter {
			break
		}
		i += size
	}
	return i
}

// yieldName yields the run of letters that ends a text, as a Word or as an Identifier and its Parts.
func yieldName(text string, start int, yield func(Token) bool) bool {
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
	for ; first < len(text) && len(text)-start <= maxTermBytes; first, last = nextPart(text, last) {
		if !yieldTerm(text, first, last, Part, yield) {
			return false
		}
	}
	return true
}

func yieldTerm(text string, start, end int, kind Kind, yield func(Token) bool) bool {
	stem := stemOf(text[start:end])
	return stem.term == "" || yield(Token{
		Term: stem.term, Start: start, End: end, Kind: kind, Stop: stem.stop && kind != Identifier,
	})
}

// nextPart finds the first part of a name at or after i.
func nextPart(name string, i int) (start, end int) {
	start = len(name) - len(strings.TrimLeft(name[i:], "_"))
	for end = min(start+1, len(name)); end < len(name) && name[end] != '_' && !humpAt(name, end); {
		end++
	}
	return start, end
}

// humpAt reports a new word at the G of taskGroup or the S of HTTPServer, but not in URLs or IPv6.
func humpAt(name string, i int) bool {
	return isUpper(name[i]) && (isLower(name[i-1]) || i+2 < len(name) && isLower(name[i+1]) && isLower(name[i+2]))
}
