package structure

import (
	"strings"

	"forage/providers/internal/lazy"
)

// What a mask has in place of each byte of a comment and of a string, their line ends too.
const inComment, inString = '\x01', '\x02'

// maxLiteral bounds the search for the end of what may not be a literal at all.
const maxLiteral = 500

var character = lazy.Regexp(`^'(?:[^\\'\n]|\\.[^'\n]{0,8})'`)

type masker struct {
	language
	text string
	mask []byte
	// heredocEnds are the words that end the strings which start on the next line.
	heredocEnds []string
}

// maskOf gives a text of the same length, in which only code is left.
func maskOf(text string, rules language) string {
	m := masker{language: rules, text: text, mask: []byte(text)}
	for at := 0; at < len(text); {
		at = m.step(at, 0)
	}
	return string(m.mask)
}

// step passes one word, sign, comment or string. depth counts the strings that it is in.
func (m *masker) step(at, depth int) (next int) {
	if isWordByte(m.text[at]) || m.text[at] == ' ' {
		return at + 1
	}
	filler, end := byte(inComment), m.commentEnd(at)
	if end == at {
		filler, end = inString, m.stringEnd(at, depth)
	}
	if end == at && m.text[at] == '\\' { // it escapes a quote, or joins two lines
		filler, end = ' ', min(at+2, len(m.text))
	}
	for i := at; i < end && depth == 0; i++ {
		m.mask[i] = filler
	}
	return max(end, at+1)
}

func (m *masker) commentEnd(at int) int {
	rest, before := m.text[at:], m.before(at)
	switch {
	case m.slashes && strings.HasPrefix(rest, "//"):
		return lineEnd(m.text, at)
	case m.slashes && strings.HasPrefix(rest, "/*"):
		return m.past("*/", at+2)
	case m.hashes && rest[0] == '#' && (m.interpolation != "$(" || isSpace(before)): // not a shell's $#
		return lineEnd(m.text, at)
	case m.percents && before == '\n' && strings.HasPrefix(rest, "=begin"):
		return m.past("\n=end", at)
	}
	return at
}

func (m *masker) stringEnd(at, depth int) int {
	rest, sign := m.text[at:], m.text[at:at+1]
	near := rest[:min(len(rest), maxLiteral)]
	switch {
	case sign == "\n":
		return m.heredocsEnd(at)
	case m.percents && (m.before(at) == '$' || m.before(at) == '?' && isSpace(m.before(at-1))): // as in $' and ?'
	case m.triples && (strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''")):
		return m.closed(at+3, rest[:3], depth)
	case m.rawPrefixes && sign == `"` && m.rawCloser(at) != "":
		return m.past(m.rawCloser(at), at+1)
	case strings.Contains(m.rawQuotes, sign) && m.before(at) != '$':
		return m.past(sign, at+1)
	case strings.Contains(m.longQuotes, sign), strings.Contains(m.rawQuotes, sign):
		return m.closed(at+1, sign, depth)
	case strings.Contains(m.quotes, sign):
		return at + quotedLength(rest)
	case sign == "'":
		return at + len(character().FindString(near))
	case m.regexps && sign == "/" && m.expectsValue(at):
		return at + quotedLength(near)
	case m.percents && sign == "%" && m.expectsValue(at):
		return m.percentEnd(at)
	case m.heredoc != nil && strings.HasPrefix(rest, "<<") && m.before(at) != '<' &&
		!strings.HasPrefix(rest, "<<self"):
		if match := m.heredoc().FindStringSubmatch(near); match != nil {
			m.heredocEnds = append(m.heredocEnds, match[1])
		}
	}
	return at
}

func (m *masker) before(at int) byte {
	if at == 0 {
		return '\n'
	}
	return m.text[at-1]
}

// past is the offset after the next closer, or the end of the text.
func (m *masker) past(closer string, from int) int {
	if length := strings.Index(m.text[from:], closer); length >= 0 {
		return from + length + len(closer)
	}
	return len(m.text)
}

// closed is past for a string that has escapes, and may have code in it.
func (m *masker) closed(at int, closer string, depth int) int {
	interpolates := m.interpolation != "" && closer != "'" && depth < maxDepth
	for at < len(m.text) {
		switch rest := m.text[at:]; {
		case rest[0] == '\\':
			at += 2
		case strings.HasPrefix(rest, closer):
			return at + len(closer)
		case interpolates && strings.HasPrefix(rest, m.interpolation):
			at = m.bracketsEnd(at+1, func(at int) int { return m.step(at, depth+1) })
		default:
			at++
		}
	}
	return len(m.text)
}

// bracketsEnd is the offset past the bracket that closes the one at an offset.
func (m *masker) bracketsEnd(at int, step func(at int) int) int {
	opener, open := m.text[at], 1
	for at++; at < len(m.text) && open > 0; at = step(at) {
		switch m.text[at] {
		case opener:
			open++
		case closerOf(opener):
			open--
		}
	}
	return min(at, len(m.text))
}

// quotedLength measures a string or a regular expression. It is 0 if that does not end on its line.
func quotedLength(text string) int {
	inClass := false
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[0] == '/' && (text[i] == '[' || text[i] == ']'):
			inClass = text[i] == '['
		case text[i] == text[0] && !inClass:
			return i + 1
		}
	}
	return 0
}

// rawCloser is what ends the string at a quote, if that is a raw one of Rust or C++.
func (m *masker) rawCloser(at int) string {
	const longestTag = 16
	prefix := strings.TrimRight(m.text[:at], "#")
	if !m.directives && strings.HasSuffix(prefix, "r") {
		return `"` + m.text[len(prefix):at]
	}
	tag, _, opens := strings.Cut(m.text[at+1:min(at+2+longestTag, len(m.text))], "(")
	if m.directives && m.before(at) == 'R' && opens {
		return ")" + tag + `"`
	}
	return ""
}

// expectsValue tells a sign that opens a literal from an operator.
func (m *masker) expectsValue(at int) bool {
	before := strings.TrimRight(m.text[:at], " \t")
	if before == "" || strings.Contains("\n(,=:[!&|?{;~>", before[len(before)-1:]) {
		return true
	}
	// After a word, as in return /a/, the spacing tells.
	return len(before) < at && isWordByte(before[len(before)-1]) && at+1 < len(m.text) &&
		!isSpace(m.text[at+1]) && m.text[at+1] != '=' && !strings.HasSuffix(before, "def")
}

func (m *masker) percentEnd(at int) int {
	opener := at + 1
	if opener < len(m.text) && strings.IndexByte("qQwWiIrx", m.text[opener]) >= 0 {
		opener++
	}
	if opener == len(m.text) || closerOf(m.text[opener]) == 0 {
		return at
	}
	return m.bracketsEnd(opener, func(at int) int {
		if m.text[at] == '\\' {
			return at + 2
		}
		return at + 1
	})
}

// heredocsEnd passes the strings that the line before a line end has announced.
func (m *masker) heredocsEnd(at int) int {
	for len(m.heredocEnds) > 0 && at < len(m.text) {
		end := lineEnd(m.text, at+1)
		if strings.Trim(m.text[at+1:end], " \t;,)") == m.heredocEnds[0] {
			m.heredocEnds = m.heredocEnds[1:]
		}
		at = end
	}
	return at
}

func lineEnd(text string, at int) int {
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(text)
}

// closerOf is 0 for what is no opening bracket.
func closerOf(opener byte) byte {
	switch opener {
	case '(':
		return ')'
	case '[':
		return ']'
	case '{':
		return '}'
	}
	return 0
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\n' }

func isWordByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b == '_' || b == '$' || b >= 0x80
}
