package structure

import (
	"strings"

	"forage/providers/internal/lazy"
)

// A definition shows what it is within this many bytes and tokens.
const maxHeadBytes, maxTokens = 4000, 32

var operator = lazy.Regexp(`^ ?(?:\(\)|[-+*/%^&|~!=<>,[\]]+|\b[\w:]+)`)

// tokens cuts the start of a statement, up to its first brace or semicolon. A qualified name is one token, and so is
// all that is in a pair of parentheses. Decorators, attributes, subscripts and type parameters are left out.
func (c *code) tokens(of Span) (tokens []string) {
	text := c.mask[of.Start:min(of.End, of.Start+maxHeadBytes)]
	for at := 0; at < len(text) && len(tokens) < maxTokens; {
		end, isKept := tokenEnd(text, at)
		if isKept || text[at] == '[' && c.bare { // a computed name
			tokens = append(tokens, c.text[of.Start+at:of.Start+end])
		}
		if text[at] == '{' || text[at] == ';' {
			break
		}
		at = end
	}
	return tokens
}

func tokenEnd(text string, at int) (end int, isKept bool) {
	switch rest := text[at:]; {
	case strings.HasPrefix(rest, "\n#if"), strings.HasPrefix(rest, "\n#e"):
		return lineEnd(text, at+1), false
	case isSpace(rest[0]), rest[0] == inComment, rest[0] == '?':
		return at + 1, false
	case strings.HasPrefix(rest, "::"):
		return at + 2, false
	case rest[0] == inString:
		return len(text) - len(strings.TrimLeft(rest, string(inString))), true
	case rest[0] == '(', rest[0] == '[':
		return groupEnd(text, at), rest[0] == '('
	case strings.HasPrefix(rest, "#["), strings.HasPrefix(rest, "#!["):
		return groupEnd(text, at+strings.IndexByte(rest, '[')), false
	case strings.HasPrefix(rest, "@interface"):
		return at + len("@interface"), true
	case rest[0] == '@':
		end = nameEnd(text, at+1)
		if strings.HasPrefix(text[end:], "(") {
			end = groupEnd(text, end)
		}
		return end, false
	case rest[0] == '<':
		end = typeParametersEnd(text, at)
		return max(end, at+1), end == at
	case strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "=="):
		return at + 2, true
	}
	return max(nameEnd(text, at), at+1), true
}

func wordEnd(text string, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}

// nameEnd passes a name such as a.b, a::~b, #a, git-log or operator<<.
func nameEnd(text string, start int) int {
	at := start
	for {
		word := at
		for word < min(at+len("::~"), len(text)) && strings.IndexByte(".:~#-", text[word]) >= 0 {
			word++
		}
		end := wordEnd(text, word)
		if end == word || text[at:word] == ":" {
			break
		}
		at = end
	}
	switch name, rest := text[start:at], text[at:]; {
	case name == "operator" || strings.HasSuffix(name, "::operator"):
		return at + len(operator().FindString(rest))
	case name == "macro_rules" && strings.HasPrefix(rest, "!"):
		return at + 1
	}
	return at
}

// groupEnd is the offset past the bracket that closes the one at an offset, or the end of the text.
func groupEnd(text string, at int) int {
	opener, open := text[at], 0
	for ; at < len(text); at++ {
		switch text[at] {
		case opener:
			open++
		case closerOf(opener):
			open--
		}
		if open == 0 {
			return at + 1
		}
	}
	return at
}

// typeParametersEnd is at itself if the < there is only an operator.
func typeParametersEnd(text string, at int) int {
	open := 0
	for i := at; i < len(text); i++ {
		switch {
		case text[i] == '(', text[i] == '{' && text[i-1] == ' ' && i+1 < len(text) && text[i+1] == ' ':
			i = groupEnd(text, i) - 1
		case text[i] == '{', text[i] == ';':
			return at
		case text[i] == '<':
			open++
		case text[i] == '>' && text[i-1] != '-' && text[i-1] != '=':
			open--
		}
		if open == 0 {
			return i + 1
		}
	}
	return at
}

// isName takes a quoted or computed name too.
func isName(token string) bool {
	token = strings.TrimLeft(token, `.:~#["'`)
	return token != "" && isWordByte(token[0]) && (token[0] < '0' || token[0] > '9')
}

func isGroup(token string) bool { return strings.HasPrefix(token, "(") }

// isUpper reports the name of a constant or a macro.
func isUpper(name string) bool { return strings.ToUpper(name) == name && strings.ToLower(name) != name }
