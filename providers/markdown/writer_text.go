package markdown

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text writes prose with its white space collapsed, and escapes only what could be read as Markdown.
func (w *Writer) Text(text string) { w.words(text, true) }

// Unescaped is Text for what escapes would change, such as TeX.
func (w *Writer) Unescaped(text string) { w.words(text, false) }

func (w *Writer) words(text string, escape bool) {
	for at := 0; at < len(text); {
		first, size := utf8.DecodeRuneInString(text[at:])
		if unicode.IsSpace(first) {
			w.Space()
			at += size
			continue
		}
		w.begin(first)
		size = plainRun(text[at:])
		if size == 0 && escape {
			w.escape(text[at:])
		}
		size = max(size, 1)
		w.write(text[at : at+size])
		at += size
	}
}

// plainRun is the length of the words, with single spaces between them, that text starts with.
func plainRun(text string) (size int) {
	for i := range len(text) {
		switch c := text[i]; {
		case c >= utf8.RuneSelf, c|0x20 >= 'a' && c|0x20 <= 'z', isDigit(c), c == ',':
			size = i + 1
		case c != ' ' || i > size:
			return size
		}
	}
	return size
}

// escape writes what the ASCII sign that text starts with needs before it, if anything.
func (w *Writer) escape(text string) {
	switch c := text[0]; {
	case c == ';':
		w.protectEntity()
	case w.lastRune() == ']' && !w.InLink() && (c == '(' || c == ':' && w.out[w.blockStart] == '['):
		w.escapeLast()
	case w.isMarkup(text):
		w.write(`\`)
	}
}

// protectEntity keeps text that is about an entity from being read as one. Its semicolon is next.
func (w *Writer) protectEntity() {
	const entityLetters = "#0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	line := w.out[w.textStart:]
	if before := bytes.TrimRight(line, entityLetters); len(before) < len(line) && bytes.HasSuffix(before, []byte("&")) {
		w.out = slices.Insert(w.out, w.textStart+len(before), []byte("amp;")...)
	}
}

// isMarkup reports whether the sign that text starts with could be Markdown here. What follows text is unknown.
func (w *Writer) isMarkup(text string) bool {
	last := w.lastRune()
	next, _ := utf8.DecodeRuneInString(text[1:])
	atEnd, startsLine := len(text) == 1, last == '\n' && w.layout == inFlow
	beforeSpace := atEnd || unicode.IsSpace(next)
	switch text[0] {
	case '`':
		return true
	case '\\':
		return atEnd || next < utf8.RuneSelf && !isWordRune(next) && next != ' '
	case '*':
		return last != ' ' || !unicode.IsSpace(next) || len(w.opened) > 0
	case '_':
		return !isWordRune(last) || !isWordRune(next)
	case '~':
		return last != ' ' && last != '\n' && (last != '(' || !isWordRune(next)) || next == '~'
	case '[', ']':
		return w.InLink()
	case '<':
		return atEnd || mayFollowTagStart(next)
	case '#':
		return (beforeSpace || next == '#') && (startsLine || w.layout == inHeading && last == ' ')
	case '>', '|':
		return startsLine
	case '-', '+', '=':
		return startsLine && (beforeSpace || next == rune(text[0]))
	case '.', ')':
		const longestNumber = 9
		line := w.out[w.textStart:]
		isNumber := len(line) > 0 && len(line) <= longestNumber && len(bytes.Trim(line, "0123456789")) == 0
		return isNumber && beforeSpace && w.layout == inFlow
	}
	return false
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Raw writes Markdown as it is.
func (w *Writer) Raw(text string) {
	first, _ := utf8.DecodeRuneInString(text)
	w.begin(first)
	w.write(text)
}

// Image writes an image, whose description is plain text.
func (w *Writer) Image(description, url string) {
	if description == "" {
		w.Raw("![](" + Target(url) + ")")
	} else {
		w.Raw("!" + Link(description, url))
	}
}

// Code writes one line of code, which is not empty, within prose.
func (w *Writer) Code(code string) {
	const longestJoined = 200
	w.begin('`')
	if w.codeEnd == len(w.out) && w.lastCode != "" {
		// Two spans that touch would read as one with backticks in it.
		if len(w.lastCode) < longestJoined {
			w.out, code = w.out[:w.codeStart], w.lastCode+code
		} else {
			w.write(" ")
		}
	}
	ticks, padding := strings.Repeat("`", longestTicks(code)+1), ""
	if code[0] == '`' || code[len(code)-1] == '`' {
		padding = " "
	}
	w.codeStart, w.lastCode = len(w.out), code
	for _, part := range []string{ticks, padding, code, padding, ticks} {
		w.write(part)
	}
	w.codeEnd = len(w.out)
}

// Formula writes one line of TeX as GitHub does: as code between dollars.
func (w *Writer) Formula(tex string) {
	w.Raw("$")
	w.Code(tex)
	w.write("$")
}

// Mark is what stands around a run of text.
type Mark struct{ open, close string }

// The marks of emphasis.
var (
	Strong         = Mark{"**", "**"}
	Emphasis       = Mark{"*", "*"}
	StrongEmphasis = Mark{"***", "***"}
	Struck         = Mark{"~~", "~~"}
)

// LinkTo is the mark of a link. Links do not nest, so ask InLink first.
func LinkTo(url string) Mark { return Mark{"[", "](" + Target(url) + ")"} }

// Marked puts a mark around what content writes, unless that has it already.
func (w *Writer) Marked(m Mark, content func()) {
	if slices.Contains(w.wanted, m) {
		content()
		return
	}
	w.wanted = append(w.wanted, m)
	content()
	w.wanted = w.wanted[:len(w.wanted)-1]
}

// InLink reports that a link's label is being written.
func (w *Writer) InLink() bool {
	return slices.ContainsFunc(w.wanted, func(m Mark) bool { return m.open == "[" })
}
