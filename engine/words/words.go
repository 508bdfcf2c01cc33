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

type Kind uint8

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
	// Stop marks a stop word, such as "the".
	Stop bool
}

// Of yields the tokens of a text that has no markup, in order: a query, a title or a masked page.
func Of(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for i, more := 0, true; more && i < len(text); {
			start := i
			switch class, size := classAt(text, i); class {
			case letter:
				i = nameEnd(text, i)
				more = yieldName(text[:i], start, yield)
			case unspaced, symbol:
				i = marksEnd(text, i+size)
				token := Token{Term: Fold(text[start:i]), Start: start, End: i, Kind: Character}
				if class == symbol {
					token.Kind = Operator
				}
				more = token.Term == "" || yield(token)
			case operator:
				var token Token
				token, i = operatorAt(text, i)
				more = token.Term == "" || yield(token)
			default:
				i += size
			}
		}
	}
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
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer,
	unicode.Myanmar,
}

func classAt(text string, i int) (class, int) {
	switch c := text[i]; {
	case isLower(c) || isUpper(c) || isDigit(c) || c == '_':
		return letter, 1
	case c > ' ' && strings.IndexByte(OperatorCharacters, c) >= 0:
		return operator, 1
	case c < utf8.RuneSelf:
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
