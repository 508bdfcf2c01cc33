// Package words cuts text into the tokens that the library indexes, searches for and highlights.
// One tokenizer serves all three, so a query has no syntax that could be mistyped.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Symbols are the ASCII marks that count as tokens, so that c++ and c# differ from c.
const Symbols = "+#*&%@$=<>~^"

const maxTokenBytes = 64

// Span is a range of bytes.
type Span struct{ Start, End int }

type class uint8

const (
	separator class = iota
	letter
	// single is a token by itself: a symbol, or a character of a script written without spaces.
	single
)

var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

func classAt(text string, i int) (class, int) {
	if c := text[i]; c < utf8.RuneSelf {
		switch {
		case c|0x20 >= 'a' && c|0x20 <= 'z', c >= '0' && c <= '9':
			return letter, 1
		case c != ' ' && strings.IndexByte(Symbols, c) >= 0:
			return single, 1
		}
		return separator, 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case r == utf8.RuneError:
		return separator, size
	case r >= 0xe00 && unicode.In(r, unspaced...), r == 'ー', unicode.IsSymbol(r):
		return single, size
	case unicode.IsLetter(r), unicode.IsNumber(r), unicode.IsMark(r):
		return letter, size
	}
	return separator, size
}

// spans yields each token's place, passing over Markdown's link targets and bold marks.
func spans(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for i := 0; i < len(text); {
			if skip := markupAt(text, i); skip > 0 {
				i += skip
				continue
			}
			kind, size := classAt(text, i)
			start := i
			if i += size; kind == separator {
				continue
			}
			for i < len(text) {
				next, size := classAt(text, i)
				if (kind != letter || next != letter) && (text[i] < utf8.RuneSelf || !isMark(text[i:])) {
					break
				}
				i += size
			}
			if !yield(Span{start, i}) {
				return
			}
		}
	}
}

func isMark(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsMark(r)
}

// markupAt is the length of the bold mark or link target at i, or zero.
func markupAt(text string, i int) int {
	const longestTarget = 2048
	switch rest := text[i:]; {
	case rest[0] == '*' && strings.HasPrefix(rest, "**"):
		return 2
	case rest[0] == ']' && (strings.HasPrefix(rest, "](http") || strings.HasPrefix(rest, "](#")):
		return strings.IndexByte(rest[:min(len(rest), longestTarget)], ')') + 1
	}
	return 0
}

// appendFolded adds a token without its case, accents and width.
func appendFolded(out []byte, token string) []byte {
	start := len(out)
	for i := range min(len(token), maxTokenBytes) {
		c := token[i]
		if c >= utf8.RuneSelf {
			return appendFoldedRunes(out[:start], token)
		}
		if c >= 'A' && c <= 'Z' {
			c |= 0x20
		}
		out = append(out, c)
	}
	return out
}

func appendFoldedRunes(out []byte, token string) []byte {
	limit := len(out) + maxTokenBytes
	for _, r := range norm.NFKD.String(token) {
		if r < utf8.RuneSelf {
			if kind, _ := classAt(string(r), 0); kind == separator {
				continue
			}
		}
		if accent := r >= 0x300 && r <= 0x36f || r == 0xfe0f; !accent && len(out) < limit {
			out = utf8.AppendRune(out, unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return out
}

// Index gives the tokens of the texts, parted by spaces.
func Index(texts ...string) string {
	size := 0
	for _, text := range texts {
		size += len(text) + 1
	}
	out := make([]byte, 0, size)
	for _, text := range texts {
		for span := range spans(text) {
			out = append(appendFolded(out, text[span.Start:span.End]), ' ')
		}
	}
	return string(out)
}
