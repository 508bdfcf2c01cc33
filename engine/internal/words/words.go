// Package words cuts text into the terms that find and the library match by.
//
// The library stores these terms, so a change to them needs a migration step that rebuilds its index.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind says what a Token is.
type Kind uint8

// The kinds of token.
const (
	// Word is a stem, without case, accents or width.
	Word Kind = iota
	// Identifier is a whole snake_case or camelCase name. Its Parts follow it.
	Identifier
	// Part is a Word inside the Identifier before it.
	Part
	// Operator is a run of symbols, such as ?| or ++, or one symbol from outside ASCII.
	Operator
	// Character is one character of a script that is written without spaces.
	Character
)

// Token is a term and the bytes of the text that it came from.
type Token struct {
	// Term is never empty and holds no space or quotation mark.
	Term       string
	Start, End int
	Kind       Kind
	// Stop marks a word that carries a question's grammar, not its subject.
	Stop bool
}

// Markdown yields the tokens of a page, in order. It skips link targets and the marks of headings, lists, tables and emphasis.
func Markdown(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) { (&scanner{text: text, markdown: true}).scan(yield) }
}

// Plain yields the tokens of text that has no markup, such as a query or a title.
func Plain(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) { (&scanner{text: text}).scan(yield) }
}

type scanner struct {
	text     string
	markdown bool
	// ticks is the number of backticks that opened the code being read, or zero in prose.
	ticks     int
	lineStart int
}

func (s *scanner) inProse() bool { return s.markdown && s.ticks == 0 }

func (s *scanner) scan(yield func(Token) bool) {
	for i, more := 0, true; more && i < len(s.text); {
		start := i
		switch class, size := classAt(s.text, i); class {
		case letter:
			i = s.nameEnd(i)
			more = s.name(start, i, yield)
		case unspaced, symbol:
			i = marksEnd(s.text, i+size)
			token := Token{Term: Fold(s.text[start:i]), Start: start, End: i, Kind: Character}
			if class == symbol {
				token.Kind = Operator
			}
			more = token.Term == "" || yield(token)
		case operator:
			var token Token
			token, i = s.operator(i)
			more = token.Term == "" || yield(token)
		default:
			i = s.skip(i, size)
		}
	}
}

// skip steps over a separator, and follows the markup that it may open or close.
func (s *scanner) skip(i, size int) int {
	const fence = 3
	switch rest := s.text[i:]; {
	case rest[0] == '\n':
		if s.lineStart = i + 1; s.ticks < fence {
			s.ticks = 0
		}
	case rest[0] == '`':
		size = len(rest) - len(strings.TrimLeft(rest, "`"))
		if s.ticks == 0 {
			s.ticks = size
		} else if size == s.ticks {
			s.ticks = 0
		}
	case rest[0] == ']' && s.inProse():
		size = max(LinkTarget(rest), size)
	}
	return i + size
}

// LinkTarget is the length of the "](address)" that text starts with, or zero.
func LinkTarget(text string) int {
	const longest, deepest = 4096, 8
	if !strings.HasPrefix(text, "](") {
		return 0
	}
	depth := 0
	for i := 1; i < min(len(text), longest) && text[i] != '\n' && depth < deepest; i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

type class uint8

const (
	separator class = iota
	// letter covers digits and the underscore too.
	letter
	operator
	symbol
	unspaced
)

// Korean is among them, since its particles are joined to their words.
var unspacedScripts = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

// classAt reads one character. Markdown's backslash counts as part of the one that it escapes.
func classAt(text string, i int) (class, int) {
	c, size := text[i], 1
	if isLower(c) || isUpper(c) || isDigit(c) {
		return letter, 1
	}
	if c < utf8.RuneSelf {
		if c == '\\' && i+1 < len(text) {
			c, size = text[i+1], 2
		}
		switch {
		case c == '_':
			return letter, size
		case c != ' ' && strings.IndexByte(OperatorCharacters, c) >= 0:
			return operator, size
		case c == '`':
			return separator, size
		}
		return separator, 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case r == utf8.RuneError:
		return separator, size
	case r >= 0xe00 && unicode.In(r, unspacedScripts...), r == 'ー':
		return unspaced, size
	case unicode.IsSymbol(r):
		return symbol, size
	case unicode.IsLetter(r), unicode.IsNumber(r), unicode.IsMark(r):
		return letter, size
	}
	return separator, size
}

// marksEnd steps over the combining marks at i.
func marksEnd(text string, i int) int {
	for {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !unicode.IsMark(r) {
			return i
		}
		i += size
	}
}

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool { return c >= '0' && c <= '9' }
