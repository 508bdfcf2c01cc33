package markdown

import (
	"strings"

	"forage/providers/internal/lazy"
)

// These bounds keep a scan linear.
const longestTickRun, deepestParentheses = 32, 32

// inlineScanner finds the spans of one paragraph, heading or cell.
type inlineScanner struct {
	text  string
	spans []Span
	// brackets are those still open. The first inactive of them are around a link, so only an image can close them.
	brackets      []bracket
	inactive      int
	hasReferences bool
	// undecided is where the first span starts that the end of the text may have cut short.
	undecided int
	// unclosedTicks and unclosedTags remember the searches for a closer that failed.
	unclosedTicks [longestTickRun + 1]bool
	unclosedTags  map[string]bool
}

type bracket struct {
	start   int
	isImage bool
}

var startsSpan = [256]bool{'\\': true, '`': true, '<': true, '!': true, '[': true, ']': true}

func (s *inlineScanner) scan() {
	s.undecided = len(s.text)
	for i := 0; i < len(s.text); {
		if !startsSpan[s.text[i]] {
			i++
			continue
		}
		switch rest := s.text[i:]; {
		case rest[0] == '\\':
			i += 2
		case rest[0] == '`':
			i = s.code(i)
		case rest[0] == '<':
			i = s.angleBracket(i)
		case rest[0] == '[':
			i = s.openBracket(i)
		case strings.HasPrefix(rest, "!["):
			s.brackets = append(s.brackets, bracket{start: i, isImage: true})
			i += 2
		case rest[0] == ']' && len(s.brackets) > 0:
			i = s.closeBracket(i)
		default:
			i++
		}
	}
}

var referencePattern = lazy.Regexp(
	`\A\[([^\]^\\\n](?:[^\]\\\n]|\\.)*)\]:[ \t]*\n?[ \t]*<?([^\s<>]+)>?(?:[ \t]+["'(].*["')])?[ \t]*(?m:$)`)

// reference reads the definition at i, if there is one. The first must start the text. The rest need only
// start a line, since one faulty line among many should not undo those after it.
func (s *inlineScanner) reference(i int) (end int, found bool) {
	const longest = 8 << 10
	before := strings.TrimRight(s.text[:i], " ")
	if before != "" && (!s.hasReferences || !strings.HasSuffix(before, "\n")) {
		return i, false
	}
	rest := s.text[i:min(i+longest, len(s.text))]
	if !MayDefineReference(lineAt(rest, 0)) {
		return i, false
	}
	at := referencePattern().FindStringSubmatchIndex(rest)
	if at == nil || at[1] == longest {
		return i, false
	}
	s.spans = append(s.spans, Span{
		SpanReference, Range{i, i + at[1]}, Range{i + at[2], i + at[3]}, Range{i + at[4], i + at[5]},
	})
	s.hasReferences = true
	return i + at[1], true
}

// Each of these reads what starts at i, and gives the offset after it.

func (s *inlineScanner) openBracket(i int) int {
	if end, found := s.reference(i); found {
		return end
	}
	s.brackets = append(s.brackets, bracket{start: i})
	return i + 1
}

func (s *inlineScanner) code(i int) int {
	ticks := runOf(s.text[i:], '`')
	if ticks > longestTickRun || s.unclosedTicks[ticks] {
		return i + ticks
	}
	for at := i + ticks; ; {
		next := strings.IndexByte(s.text[at:], '`')
		if next < 0 {
			s.unclosedTicks[ticks], s.undecided = true, min(s.undecided, i)
			return i + ticks
		}
		closing := at + next
		at = closing + runOf(s.text[closing:], '`')
		if at-closing != ticks {
			continue
		}
		if at == len(s.text) {
			s.undecided = min(s.undecided, i)
		}
		s.spans = append(s.spans, Span{Kind: SpanCode, Range: Range{i, at}, Label: Range{i + ticks, closing}})
		return at
	}
}

func (s *inlineScanner) angleBracket(i int) int {
	rest := s.text[i:min(i+longestTag, len(s.text))]
	span := Span{Kind: SpanTag, Range: Range{i, i}}
	switch name, size := tagAt(rest); {
	case strings.HasPrefix(rest, commentStart):
		if end := s.findCloser(i+2, commentEnd); end >= 0 {
			span.End = end + len(commentEnd)
		}
	case name == "":
		span.Kind, span.End = SpanAutolink, i+len(autolinkPattern().FindString(rest))
		span.Label, span.Target = Range{i + 1, span.End - 1}, Range{i + 1, span.End - 1}
	case name == "code" || name == "pre":
		span.End = i + size
		if end := s.findCloser(span.End, "</"+name+">"); end >= 0 {
			span = Span{Kind: SpanCode, Range: Range{i, end + len("</>") + len(name)}, Label: Range{i + size, end}}
		}
	default:
		span = s.tag(i, name, size)
	}
	if span.Len() == 0 {
		return i + 1
	}
	s.spans = append(s.spans, span)
	if span.Kind == SpanCode {
		s.tagsIn(span.Label)
	}
	return span.End
}

func (s *inlineScanner) tag(i int, name string, size int) Span {
	span := Span{Kind: SpanTag, Range: Range{i, i + size}}
	if name == "a" || name == "img" {
		if at := tagTargetPattern().FindStringSubmatchIndex(span.Of(s.text)); at != nil {
			span.Target = Range{i + at[2], i + at[3]}
		}
	}
	return span
}

// tagsIn finds the tags within <code>, which may link a name there.
func (s *inlineScanner) tagsIn(code Range) {
	for i := code.Start; i < code.End; i++ {
		if s.text[i] != '<' {
			continue
		}
		if name, size := tagAt(s.text[i:code.End]); size > 0 {
			s.spans = append(s.spans, s.tag(i, name, size))
			i += size - 1
		}
	}
}

func (s *inlineScanner) closeBracket(i int) int {
	last := len(s.brackets) - 1
	opening, active := s.brackets[last], last >= s.inactive
	s.brackets, s.inactive = s.brackets[:last], min(s.inactive, last)
	target, end, ok := s.target(i + 1)
	if !ok && end >= len(s.text) {
		s.undecided = min(s.undecided, opening.start)
	}
	switch {
	case ok && opening.isImage:
		s.spans = append(s.spans, Span{SpanImage, Range{opening.start, end}, Range{opening.start + 2, i}, target})
	case ok && active:
		s.spans = append(s.spans, Span{SpanLink, Range{opening.start, end}, Range{opening.start + 1, i}, target})
		s.inactive = last
	default:
		return i + 1
	}
	return end
}

func (s *inlineScanner) findCloser(from int, closer string) int {
	if s.unclosedTags[closer] {
		return -1
	}
	if at := indexTag(s.text[from:], closer); at >= 0 {
		return from + at
	}
	if s.unclosedTags == nil {
		s.unclosedTags = map[string]bool{}
	}
	s.unclosedTags[closer] = true
	return -1
}

// target reads the `(address "title")` at i. If that is not there, end is how far the text fitted.
func (s *inlineScanner) target(i int) (target Range, end int, ok bool) {
	if s.byteAt(i) != '(' {
		return target, i, false
	}
	start := s.skipSpace(i + 1)
	if s.byteAt(start) == '<' {
		end = s.skipTo(start+1, "<>\n")
		target, ok = Range{start + 1, end}, s.byteAt(end) == '>'
		end++
	} else {
		end, ok = s.addressEnd(start)
		target = Range{start, end}
	}
	if !ok {
		return target, end, false
	}
	next := s.skipSpace(end)
	if opener := s.byteAt(next); next > end && (opener == '"' || opener == '\'' || opener == '(') {
		closer := strings.ReplaceAll(string(opener), "(", ")")
		next = s.skipTo(next+1, string(opener)+closer)
		if s.byteAt(next) != closer[0] {
			return target, next, false
		}
		next = s.skipSpace(next + 1)
	}
	if s.byteAt(next) != ')' {
		return target, next, false
	}
	return target, next + 1, true
}

func (s *inlineScanner) addressEnd(i int) (end int, balanced bool) {
	depth := 0
	for ; i < len(s.text) && s.text[i] > ' ' && depth <= deepestParentheses; i++ {
		switch c := s.text[i]; {
		case c == '\\' && isPunctuation(s.byteAt(i+1)):
			i++
		case c == '(':
			depth++
		case c == ')' && depth == 0:
			return i, true
		case c == ')':
			depth--
		}
	}
	return i, depth == 0
}

// skipTo finds the first of some bytes that is not escaped, or the end of the text.
func (s *inlineScanner) skipTo(i int, stops string) int {
	for ; i < len(s.text) && strings.IndexByte(stops, s.text[i]) < 0; i++ {
		if s.text[i] == '\\' && isPunctuation(s.byteAt(i+1)) {
			i++
		}
	}
	return i
}

func (s *inlineScanner) skipSpace(i int) int {
	for i < len(s.text) && s.text[i] <= ' ' {
		i++
	}
	return i
}

// byteAt is 0 outside the text.
func (s *inlineScanner) byteAt(i int) byte { return byteAt(s.text, i) }

func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isPunctuation(c byte) bool {
	return c > ' ' && c < 0x7f && !isDigit(c) && (c|0x20 < 'a' || c|0x20 > 'z')
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
