// Package wordpiece cuts text into the tokens of an uncased BERT model.
package wordpiece

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Token is a line of the vocabulary.
type Token uint16

// The tokens for a word that cannot be spelled, and those that open and close a text. No text yields the last two.
const Unknown, Opening, Closing Token = 100, 101, 102

// A word of more letters than maxWordLength is Unknown.
const maxWordLength = 100

// Vocabulary has the pieces that begin a word, and those that go on with one.
type Vocabulary struct {
	first, further map[string]Token
	// longest is the bytes of the longest piece.
	longest int
}

// Parse reads vocab.txt.
func Parse(lines string) *Vocabulary {
	v := &Vocabulary{first: make(map[string]Token, strings.Count(lines, "\n")), further: map[string]Token{}}
	var token Token
	for piece := range strings.SplitSeq(lines, "\n") {
		if rest, isFurther := strings.CutPrefix(piece, "##"); isFurther {
			v.further[rest] = token
		} else {
			v.first[piece] = token
		}
		v.longest = max(v.longest, len(piece))
		token++
	}
	return v
}

// Append adds a text's tokens.
func (v *Vocabulary) Append(tokens []Token, text string) []Token {
	for word := range wordsOf(text) {
		tokens = v.appendWord(tokens, word)
	}
	return tokens
}

// appendWord takes the longest piece that fits, again and again.
func (v *Vocabulary) appendWord(tokens []Token, word []byte) []Token {
	if len(word) > maxWordLength && utf8.RuneCount(word) > maxWordLength {
		return append(tokens, Unknown)
	}
	before := len(tokens)
	for pieces := v.first; len(word) > 0; pieces = v.further {
		token, size := longestPiece(pieces, word[:min(len(word), v.longest)])
		if size == 0 {
			return append(tokens[:before], Unknown)
		}
		tokens, word = append(tokens, token), word[size:]
	}
	return tokens
}

func longestPiece(pieces map[string]Token, word []byte) (_ Token, size int) {
	for size = len(word); size > 0; size-- {
		if token, found := pieces[string(word[:size])]; found {
			return token, size
		}
	}
	return Unknown, 0
}

// wordsOf yields words in lower case and without accents. A mark of punctuation is a word, and so is a Chinese
// character. Each is valid until the next.
func wordsOf(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		word := make([]byte, 0, 64)
		flush := func() bool {
			whole := word
			word = word[:0]
			return len(whole) == 0 || yield(whole)
		}
		for _, r := range norm.NFD.String(text) {
			more := true
			switch {
			case r >= 'a' && r <= 'z':
				word = append(word, byte(r))
			case r == ' ', r == '\t', r == '\n', r == '\r', r > unicode.MaxASCII && unicode.Is(unicode.Z, r):
				more = flush()
			case isIgnored(r):
			case standsAlone(r):
				more = flush() && yield(utf8.AppendRune(word, r))
			default:
				word = utf8.AppendRune(word, unicode.ToLower(r))
			}
			if !more {
				return
			}
		}
		flush()
	}
}

func isIgnored(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' '
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Mn)
}

func standsAlone(r rune) bool {
	if r < unicode.MaxASCII {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	return unicode.IsPunct(r) || unicode.Is(chinese, r)
}

// chinese is the ranges that the reference tokenizer counts, which are not quite Unicode's.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1},
		{Lo: 0xf900, Hi: 0xfaff, Stride: 1}},
	R32: []unicode.Range32{{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1}},
}
