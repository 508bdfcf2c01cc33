package structure

import (
	"slices"
	"sort"
	"strings"
)

// maxLines bounds the lines of code that are read.
const maxLines = 500_000

// code is a source file as lines.
type code struct {
	language
	text, mask string
	lines      []line
}

// line is one that is not blank. A comment or a string of several lines is within one.
type line struct {
	Span
	// code is its mask, less the space and comments around that.
	code       string
	indent     int
	afterBlank bool
	// opener is the first bracket that it leaves open, and reach the line that closes it, or else this one.
	opener byte
	reach  int
}

// statement is the lines up to last. Its comments and decorators start at first, and it starts at head.
type statement struct{ first, head, last int }

func newCode(text string, rules language) *code {
	c := &code{language: rules, text: text, mask: maskOf(text, rules)}
	afterBlank := false
	for at := 0; at < len(text) && len(c.lines) < maxLines; {
		end := lineEnd(c.mask, at)
		rest := strings.TrimLeft(c.mask[at:end], " \t")
		if rest != "" {
			margin := text[at : end-len(rest)]
			c.lines = append(c.lines, line{
				Span: Span{at, end}, code: strings.Trim(rest, " \t"+string(inComment)), afterBlank: afterBlank,
				indent: len(margin) + 7*strings.Count(margin, "\t"), reach: len(c.lines),
			})
		}
		at, afterBlank = end+1, rest == ""
	}
	c.matchBrackets()
	return c
}

// matchBrackets passes over a bracket that has no partner, so that one slip does not spoil a file.
func (c *code) matchBrackets() {
	type bracket struct {
		sign  byte
		line  int
		outer *bracket
	}
	var open *bracket
	var atIf []*bracket // each branch of an #if starts with the same brackets open
	for i, l := range c.lines {
		if c.isDirective(i) {
			switch name := strings.TrimLeft(l.code, "# \t"); {
			case strings.HasPrefix(name, "if"):
				atIf = append(atIf, open)
			case strings.HasPrefix(name, "el") && len(atIf) > 0:
				open = atIf[len(atIf)-1]
			case strings.HasPrefix(name, "endif") && len(atIf) > 0:
				atIf = atIf[:len(atIf)-1]
			}
			continue
		}
		for _, sign := range []byte(l.code) {
			for sign == '}' && open != nil && open.sign != '{' {
				open = open.outer
			}
			if closerOf(sign) != 0 {
				open = &bracket{sign, i, open}
			} else if open != nil && sign == closerOf(open.sign) {
				if open.line < i {
					c.lines[open.line].opener, c.lines[open.line].reach = open.sign, i
				}
				open = open.outer
			}
		}
	}
}

func (c *code) isDirective(i int) bool {
	return c.directives && strings.HasPrefix(c.lines[i].code, "#")
}

// isAccess reports a word that Ruby often has at the margin of its class.
func (c *code) isAccess(i int) bool {
	return c.ends && (c.lines[i].code == "private" || c.lines[i].code == "protected")
}

// statements groups the lines from one up to another. Comments that stand alone are one too.
func (c *code) statements(from, to int) (all []statement) {
	first := from
	for i := from; i < to; i++ {
		l := c.lines[i]
		if l.afterBlank && first < i {
			all, first = append(all, statement{first, first, i - 1}), i
		}
		switch {
		case l.code == "":
		case c.isJoint(i), c.isAccess(i):
			first = i + 1
		case c.isPrefix(i, to):
			i = min(l.reach, to-1)
		default:
			last := c.lastLine(i, to)
			all = append(all, statement{first, i, last})
			first, i = last+1, last
		}
	}
	if first < to {
		all = append(all, statement{first, first, to - 1})
	}
	return all
}

// isJoint reports a line that belongs to the statement around it: an else, a closing bracket, a label.
func (c *code) isJoint(i int) bool {
	code := c.lines[i].code
	return c.continues(code) || c.braces && strings.HasSuffix(code, ":") && !strings.HasSuffix(code, "::") &&
		!strings.ContainsAny(code, "(=") &&
		(!strings.Contains(code, " ") || strings.HasPrefix(code, "case "))
}

var (
	continuations       = strings.Fields("else elif elsif except finally catch where")
	continuationsByWord = strings.Fields("end rescue ensure when then fi do done esac")
)

// continues reports a line that cannot start a statement.
func (c *code) continues(code string) bool {
	word := code[:wordEnd(code, 0)]
	if word == "" {
		return strings.Contains(")]}>", code[:1]) || code == "{"
	}
	if rest := code[len(word):]; strings.HasPrefix(rest, " =") || c.bare && strings.HasPrefix(rest, "(") {
		return false // a variable or a method of that name
	}
	return slices.Contains(continuations, word) || c.ends && slices.Contains(continuationsByWord, word)
}

// isPrefix reports a decorator, an attribute, or a macro that stands for one.
func (c *code) isPrefix(i, to int) bool {
	l := c.lines[i]
	if c.typed && !c.isDirective(i) && strings.ToUpper(l.code) == l.code && l.reach == i {
		return isWordByte(l.code[0]) && !strings.ContainsAny(l.code, ";{,=") &&
			(i+1 == to || !strings.HasPrefix(c.lines[i+1].code, "{"))
	}
	return strings.Contains("@#[", l.code[:1]) && !c.ends && (l.code[0] != '[' || c.typed) &&
		len(c.tokens(Span{l.Start, c.lines[l.reach].End})) == 0
}

// lastLine finds the end of the statement that starts on a line.
func (c *code) lastLine(head, to int) int {
	last := head
	for !c.isDirective(head) {
		for c.lines[last].reach > last && c.lines[last].reach < to {
			last = c.lines[last].reach
		}
		next := c.nextCode(last, to)
		if next == to || !c.runsOn(c.lines[head], c.lines[last], c.lines[next]) {
			break
		}
		last = next
	}
	return last
}

func (c *code) nextCode(after, to int) int {
	next := after + 1
	for next < to && (c.lines[next].code == "" || c.isDirective(next) || c.isAccess(next)) {
		next++
	}
	return next
}

// runsOn reports whether the next line belongs to a statement that has come from head to last.
func (c *code) runsOn(head, last, next line) bool {
	switch {
	case c.braces && strings.HasSuffix(last.code, ";"):
		return strings.HasPrefix(next.code, "else")
	case c.braces && strings.Contains(")]}", next.code[:1]): // it closes something that is around this
		return false
	case c.continues(next.code), c.braces && next.code[0] == '{' && !strings.HasSuffix(last.code, "},"):
		return next.indent >= head.indent || c.braces
	case c.braces && strings.HasSuffix(last.code, "}"):
		return next.indent > head.indent && !isWordByte(next.code[0])
	case c.braces && (strings.Contains("=?:&|", last.code[len(last.code)-1:]) || strings.HasSuffix(last.code, "=>")):
		return true
	case strings.HasSuffix(last.code, ",") && (last.reach == head.reach || !c.typed): // an item of a list
		return next.indent > head.indent
	}
	return next.indent > head.indent || c.semicolons && !next.afterBlank
}

// signatureEnd is the line on which a statement's body opens, or else its last.
func (c *code) signatureEnd(s statement) int {
	for i := s.head; i < s.last; {
		switch l := c.lines[i]; {
		case l.reach == i && c.braces:
			i++
		case l.reach == i, l.opener == '{', l.reach >= s.last:
			return i
		default:
			i = l.reach
		}
	}
	return s.last
}

func (c *code) body(s statement) []statement { return c.statements(c.signatureEnd(s)+1, s.last+1) }

func (c *code) span(first, last int) Span { return Span{c.lines[first].Start, c.lines[last].End} }

func (c *code) Parts(of Span) (parts []Span) {
	lineAt := func(offset int) int {
		return sort.Search(len(c.lines), func(i int) bool { return c.lines[i].Start >= offset })
	}
	inside := c.statements(lineAt(of.Start), lineAt(of.End))
	if len(inside) == 1 && c.lines[inside[0].head].code != "" {
		inside = c.body(inside[0])
	} else if len(inside) == 1 {
		return nil
	}
	for _, s := range inside {
		parts = append(parts, c.span(s.first, s.last))
	}
	return parts
}
