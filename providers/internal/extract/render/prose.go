package render

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"forage/providers/internal/extract/dom"
)

// prose writes a text with its white space collapsed, and escapes only what could be read as Markdown.
func (w *writer) prose(n *html.Node) {
	text := WithoutBinary(n.Data)
	for at := 0; at < len(text); {
		first, size := utf8.DecodeRuneInString(text[at:])
		if unicode.IsSpace(first) {
			w.space()
			at += size
			continue
		}
		w.begin(first)
		if size = plainRun(text[at:]); size > 0 {
			w.write(text[at : at+size])
		} else {
			size = w.special(text[at:], n)
		}
		at += size
	}
}

// plainRun is the length of the words, with single spaces between them, that text starts with.
func plainRun(text string) (size int) {
	for i := range len(text) {
		switch c := text[i]; {
		case c >= utf8.RuneSelf, c|0x20 >= 'a' && c|0x20 <= 'z', c >= '0' && c <= '9', c == ',':
			size = i + 1
		case c != ' ' || i > size:
			return size
		}
	}
	return size
}

// protectEntity keeps text that is about an entity from being read as one. Its semicolon is next.
func (w *writer) protectEntity() {
	line := w.out[w.textStart:]
	if before := bytes.TrimRight(line, entityLetters); len(before) < len(line) && bytes.HasSuffix(before, []byte("&")) {
		w.out = slices.Insert(w.out, w.textStart+len(before), []byte("amp;")...)
	}
}

const entityLetters = "#0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// special writes the ASCII sign that text starts with, and returns how much of text it used.
func (w *writer) special(text string, n *html.Node) int {
	if delimiter := w.texDelimiter(text, n); delimiter != "" {
		w.write(delimiter)
		return len(delimiter)
	}
	switch c := text[0]; {
	case w.texEnd != "":
		if c == '\\' && len(text) > 1 && (text[1] == '\\' || text[1] == '$') {
			w.write(text[:2])
			return 2
		}
	case c == ';':
		w.protectEntity()
	case w.lastRune() == ']' && !w.inLink() && (c == '(' || c == ':' && w.out[w.blockStart] == '['):
		w.escapeLast()
	case w.isMarkup(text):
		w.write(`\`)
	}
	w.write(text[:1])
	return 1
}

// isMarkup reports whether the sign that text starts with could be Markdown here. What follows text is unknown.
func (w *writer) isMarkup(text string) bool {
	last := w.lastRune()
	next, _ := utf8.DecodeRuneInString(text[1:])
	atEnd, startsLine := len(text) == 1, last == '\n' && w.layout == inFlow
	beforeSpace := atEnd || unicode.IsSpace(next)
	switch text[0] {
	case '`':
		return true
	case '\\':
		return atEnd || next < utf8.RuneSelf && !dom.IsWordRune(next) && next != ' '
	case '*':
		return last != ' ' || !unicode.IsSpace(next) || len(w.opened) > 0
	case '_':
		return !dom.IsWordRune(last) || !dom.IsWordRune(next)
	case '~':
		return last != ' ' && last != '\n' && (last != '(' || !dom.IsWordRune(next)) || next == '~'
	case '[', ']':
		return w.inLink()
	case '<':
		return atEnd || next == '/' || next == '!' || next == '?' || next < utf8.RuneSelf && unicode.IsLetter(next)
	case '#':
		return startsLine && (beforeSpace || next == '#') || w.layout == inHeading && last == ' ' && (beforeSpace || next == '#')
	case '>', '|':
		return startsLine
	case '-', '+', '=':
		return startsLine && (beforeSpace || next == rune(text[0]))
	case '.', ')':
		const longestNumber = 9
		line := w.out[w.textStart:]
		return beforeSpace && w.layout == inFlow && len(line) > 0 && len(line) <= longestNumber && len(bytes.Trim(line, "0123456789")) == 0
	}
	return false
}

// A formula's end is looked for this far ahead, in bytes and in nodes.
const longestTeX, mostTeXNodes = 2000, 40

// texDelimiter returns the delimiter with which text opens or closes a formula, if it does.
// TeX that a page leaves for MathJax is written as it is: escapes would change it.
func (w *writer) texDelimiter(text string, n *html.Node) string {
	if end := w.texEnd; end != "" {
		if !strings.HasPrefix(text, end) {
			return ""
		}
		w.texEnd = ""
		return end
	}
	if text[0] != '$' && text[0] != '\\' {
		return ""
	}
	text = text[:min(len(text), longestTeX)]
	for _, pair := range [][2]string{{"$$", "$$"}, {`\(`, `\)`}, {`\[`, `\]`}} {
		if rest, ok := strings.CutPrefix(text, pair[0]); ok && comesSoon(pair[1], rest, n) {
			w.texEnd = pair[1]
			return pair[0]
		}
	}
	if rest, ok := strings.CutPrefix(text, `\begin{`); ok {
		if name, _, _ := strings.Cut(rest, "}"); comesSoon(`\end{`+name+"}", rest, n) {
			w.texEnd = `\end{` + name + "}"
			return `\begin{`
		}
	}
	// Two prices are no formula: it has TeX's signs, no space just inside its dollars, and no digit after them.
	formula, after, closed := strings.Cut(text[1:], "$")
	if text[0] == '$' && closed && strings.ContainsAny(formula, `\_^*<`) && formula == strings.TrimSpace(formula) && after == strings.TrimLeft(after, "0123456789") {
		w.texEnd = "$"
		return "$"
	}
	return ""
}

func comesSoon(delimiter, text string, n *html.Node) bool {
	for range mostTeXNodes {
		if strings.Contains(text[:min(len(text), longestTeX)], delimiter) {
			return true
		}
		if n = n.NextSibling; n == nil || dom.IsBlock(n) {
			break
		}
		text = n.Data
	}
	return false
}
