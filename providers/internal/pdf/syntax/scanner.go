package syntax

import "bytes"

type Kind uint8

const (
	End Kind = iota
	Number
	Name
	String
	Keyword
	ArrayStart
	ArrayEnd
	DictStart
	DictEnd
)

// Token is a word of PDF's syntax, which files, content streams and CMaps share.
type Token struct {
	Kind   Kind
	Number float64
	// Bytes is the decoded name or string, or the keyword. It must not be changed.
	Bytes []byte
}

// Is reports whether the token is this keyword.
func (t Token) Is(keyword string) bool { return t.Kind == Keyword && string(t.Bytes) == keyword }

// Scanner splits Data into tokens, from Offset on. It accepts any bytes.
type Scanner struct {
	Data   []byte
	Offset int
}

const (
	regular = iota
	space
	delimiter
)

var class = [256]uint8{
	0: space, '\t': space, '\n': space, '\f': space, '\r': space, ' ': space,
	'(': delimiter, ')': delimiter, '<': delimiter, '>': delimiter, '[': delimiter, ']': delimiter,
	'{': delimiter, '}': delimiter, '/': delimiter, '%': delimiter,
}

// IsSpace reports whether PDF counts c as white space.
func IsSpace(c byte) bool { return class[c] == space }

// Next returns the next token, whose kind is End when there is none.
func (s *Scanner) Next() Token {
	for s.Offset < len(s.Data) {
		c := s.Data[s.Offset]
		if class[c] == regular {
			if c <= '9' && (c >= '0' || c == '-' || c == '.' || c == '+') {
				return s.number()
			}
			return Token{Kind: Keyword, Bytes: s.word()}
		}
		s.Offset++
		switch c {
		case '%':
			for s.Offset < len(s.Data) && s.Data[s.Offset] != '\n' && s.Data[s.Offset] != '\r' {
				s.Offset++
			}
		case '/':
			return Token{Kind: Name, Bytes: unescapeName(s.word())}
		case '(':
			return Token{Kind: String, Bytes: s.literal()}
		case '[':
			return Token{Kind: ArrayStart}
		case ']':
			return Token{Kind: ArrayEnd}
		case '<':
			if s.skip('<') {
				return Token{Kind: DictStart}
			}
			digits, _, _ := bytes.Cut(s.Data[s.Offset:], []byte(">"))
			s.Offset = min(s.Offset+len(digits)+1, len(s.Data))
			return Token{Kind: String, Bytes: unhex(digits)}
		case '>':
			if s.skip('>') {
				return Token{Kind: DictEnd}
			}
		}
	}
	return Token{}
}

func (s *Scanner) skip(c byte) bool {
	if s.Offset < len(s.Data) && s.Data[s.Offset] == c {
		s.Offset++
		return true
	}
	return false
}

func (s *Scanner) word() []byte {
	start := s.Offset
	for s.Offset < len(s.Data) && class[s.Data[s.Offset]] == regular {
		s.Offset++
	}
	return s.Data[start:s.Offset]
}

// number is as lenient as viewers are: "--5", "1.2.3" and "0-4" all occur, and so does "12Tf".
func (s *Scanner) number() Token {
	value, divisor, sign, fraction := 0.0, 1.0, 1.0, false
	for start := s.Offset; s.Offset < len(s.Data); s.Offset++ {
		switch c := s.Data[s.Offset]; {
		case c >= '0' && c <= '9':
			if value < 1e15 && divisor < 1e15 {
				value = value*10 + float64(c-'0')
				if fraction {
					divisor *= 10
				}
			}
		case c == '.':
			fraction = true
		case c == '-' && s.Offset == start:
			sign = -1
		case c != '-' && c != '+':
			return Token{Kind: Number, Number: sign * value / divisor}
		}
	}
	return Token{Kind: Number, Number: sign * value / divisor}
}

func (s *Scanner) literal() []byte {
	start, depth, escaped := s.Offset, 1, false
	for ; s.Offset < len(s.Data) && depth > 0; s.Offset++ {
		switch s.Data[s.Offset] {
		case '\\':
			s.Offset, escaped = s.Offset+1, true
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	s.Offset = min(s.Offset, len(s.Data))
	text := s.Data[start:max(start, s.Offset-1)]
	if escaped {
		return unescapeString(text)
	}
	return text
}

func unescapeString(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' || i+1 == len(text) {
			out = append(out, text[i])
			continue
		}
		i++
		switch c := text[i]; c {
		case 'n':
			out = append(out, '\n')
		case 'r':
			out = append(out, '\r')
		case 't':
			out = append(out, '\t')
		case 'b':
			out = append(out, '\b')
		case 'f':
			out = append(out, '\f')
		case '\r':
			if i+1 < len(text) && text[i+1] == '\n' {
				i++
			}
		case '\n':
		case '0', '1', '2', '3', '4', '5', '6', '7':
			code := c - '0'
			for digits := 1; digits < 3 && i+1 < len(text) && text[i+1] >= '0' && text[i+1] <= '7'; digits++ {
				i++
				code = code<<3 | (text[i] - '0')
			}
			out = append(out, code)
		default:
			out = append(out, c)
		}
	}
	return out
}

func unescapeName(name []byte) []byte {
	if bytes.IndexByte(name, '#') < 0 {
		return name
	}
	var out []byte
	for i := 0; i < len(name); i++ {
		if name[i] == '#' && i+2 < len(name) {
			out = append(out, unhex(name[i+1:i+3])...)
			i += 2
		} else {
			out = append(out, name[i])
		}
	}
	return out
}

// unhex skips what is not a digit, and pads an odd count with a zero.
func unhex(digits []byte) []byte {
	out, high := make([]byte, 0, (len(digits)+1)/2), true
	for _, c := range digits {
		switch {
		case c >= '0' && c <= '9':
			c -= '0'
		case c|0x20 >= 'a' && c|0x20 <= 'f':
			c = c | 0x20 - 'a' + 10
		default:
			continue
		}
		if high {
			out = append(out, c<<4)
		} else {
			out[len(out)-1] |= c
		}
		high = !high
	}
	return out
}
