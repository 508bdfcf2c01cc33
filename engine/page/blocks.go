// Package page works on a page's Markdown as plain text: its blocks, its outline, the passages that
// match a query, and the parts that fit a budget. Every offset is in bytes, and lines end in LF.
package page

import (
	"iter"
	"strings"
)

// Kind is what a block is, as told by its first lines.
type Kind uint8

// The kinds of block.
const (
	Paragraph Kind = iota
	// Header is a heading, with hashes or underlined.
	Header
	// Fenced is a code block with its fences. An unclosed one runs to the end of the text.
	Fenced
	Indented
	// Item is one top-level list item, with everything nested in it.
	Item
	Quote
	Table
	Rule
)

// Block is a top-level piece of a Markdown text that can be read alone.
type Block struct {
	Kind   Kind
	Offset int
	// Text is whole lines, without the last line end.
	Text string
}

// End is the offset just past the block.
func (b Block) End() int { return b.Offset + len(b.Text) }

// Blocks splits text lazily, in one pass. Only blank lines lie between blocks, and splitting again
// from the start of any block gives the same blocks from there on.
func Blocks(text string) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for at := 0; at < len(text); {
			line := lineAt(text, at)
			if blank(line) {
				at += len(line) + 1
				continue
			}
			kind, end := scanBlock(text, at, line)
			if !yield(Block{Kind: kind, Offset: at, Text: text[at:end]}) {
				return
			}
			at = end + 1
		}
	}
}

// scanBlock finds the kind and the end of the block whose first line starts at offset at.
func scanBlock(text string, at int, first string) (Kind, int) {
	kind, end := opens(first), at+len(first)
	switch kind {
	case Header, Rule:
		return kind, end
	case Fenced:
		fence := fenceOf(first)
		for end+1 < len(text) {
			line := lineAt(text, end+1)
			end += len(line) + 1
			if indent, rest := indentOf(line); indent < 4 && closes(rest, fence) {
				break
			}
		}
		return kind, end
	case Indented:
		return kind, extend(text, end, func(line string, _ bool) bool { return opens(line) == Indented })
	case Quote:
		return kind, extend(text, end, func(line string, afterBlank bool) bool {
			next := opens(line)
			return !afterBlank && (next == Quote || next == Paragraph || next == Indented)
		})
	case Item:
		// Two spaces count as nesting under any marker: people write it so, whatever CommonMark says.
		margin, _ := indentOf(first)
		return kind, extend(text, end, func(line string, afterBlank bool) bool {
			indent, _ := indentOf(line)
			return indent >= margin+2 || !afterBlank && opens(line) == Paragraph
		})
	}
	return scanParagraph(text, at, end)
}

// scanParagraph also finds tables and underlined headings, which only a later line gives away.
func scanParagraph(text string, at, end int) (Kind, int) {
	kind, previous := Paragraph, at
	for end+1 < len(text) {
		line := lineAt(text, end+1)
		switch {
		case kind == Paragraph && underlines(line):
			return Header, end + len(line) + 1
		case kind == Paragraph && dividesTable(line):
			if previous > at {
				return Paragraph, previous - 1
			}
			kind = Table
		case blank(line) || interrupts(line):
			return kind, end
		}
		previous, end = end+1, end+len(line)+1
	}
	return kind, end
}

// extend moves end over each following line that belongs, and over blank lines between them.
func extend(text string, end int, belongs func(line string, afterBlank bool) bool) int {
	for at := end + 1; at < len(text); {
		line := lineAt(text, at)
		if !blank(line) {
			if !belongs(line, at > end+1) {
				break
			}
			end = at + len(line)
		}
		at += len(line) + 1
	}
	return end
}

// opens gives the kind of block that a line would start.
func opens(line string) Kind {
	indent, rest := indentOf(line)
	switch {
	case rest == "":
		return Paragraph
	case indent >= 4:
		return Indented
	case rest[0] == '>':
		return Quote
	case hashes(rest) > 0:
		return Header
	case fenceOf(rest) != "":
		return Fenced
	case isRule(rest):
		return Rule
	case Marker(rest) != "":
		return Item
	}
	return Paragraph
}

// interrupts reports whether a line ends the paragraph above it. A wrapped line such as
// "1984. That year" does not.
func interrupts(line string) bool {
	kind := opens(line)
	if kind == Item {
		marker := Marker(line)
		return len(marker) == 1 || len(marker) == 2 && marker[0] == '1'
	}
	return kind != Paragraph && kind != Indented
}

// Marker is the list marker that starts a line, such as "-" or "12.", or "".
func Marker(line string) string {
	_, rest := indentOf(line)
	digits := 0
	for digits < min(len(rest), 9) && rest[digits] >= '0' && rest[digits] <= '9' {
		digits++
	}
	ends := ".)"
	if digits == 0 {
		ends = "-+*"
	}
	if digits == len(rest) || strings.IndexByte(ends, rest[digits]) < 0 || !spaceAt(rest, digits+1) {
		return ""
	}
	return rest[:digits+1]
}

// hashes is the level of a heading written with hashes, or 0.
func hashes(rest string) int {
	if level := runOf(rest, '#'); level <= 6 && spaceAt(rest, level) {
		return level
	}
	return 0
}

// fenceOf is the run of backticks or tildes with which a line opens a code block, or "".
func fenceOf(line string) string {
	_, rest := indentOf(line)
	if n := runOf(rest, '~'); n >= 3 {
		return rest[:n]
	}
	if n := runOf(rest, '`'); n >= 3 && !strings.Contains(rest[n:], "`") {
		return rest[:n]
	}
	return ""
}

func closes(rest, fence string) bool {
	n := runOf(rest, fence[0])
	return n >= len(fence) && blank(rest[n:])
}

func isRule(rest string) bool {
	mark := rest[0]
	if mark != '-' && mark != '*' && mark != '_' {
		return false
	}
	for i := range len(rest) {
		if rest[i] != mark && !spaceAt(rest, i) {
			return false
		}
	}
	return strings.Count(rest, rest[:1]) >= 3
}

func underlines(line string) bool {
	indent, rest := indentOf(line)
	return indent < 4 && rest != "" && (rest[0] == '=' || rest[0] == '-') && blank(rest[runOf(rest, rest[0]):])
}

// dividesTable reports whether a line is the row of dashes under a table's header.
func dividesTable(line string) bool {
	return strings.TrimLeft(line, "|-: \t\r") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

func lineAt(text string, at int) string {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return text[at : at+n]
	}
	return text[at:]
}

// indentOf gives the columns of white space that start a line, and the rest of it.
func indentOf(line string) (columns int, rest string) {
	for i := range len(line) {
		switch line[i] {
		case ' ', '\r':
			columns++
		case '\t':
			columns += 4 - columns%4
		default:
			return columns, line[i:]
		}
	}
	return columns, ""
}

func blank(line string) bool {
	_, rest := indentOf(line)
	return rest == ""
}

func runOf(s string, c byte) (n int) {
	for n < len(s) && s[n] == c {
		n++
	}
	return n
}

// spaceAt reports whether s has white space, or its end, at i.
func spaceAt(s string, i int) bool {
	return i >= len(s) || s[i] == ' ' || s[i] == '\t' || s[i] == '\r'
}

// CloseFence ends a code block that text leaves open, which would swallow whatever is put after it.
func CloseFence(text string) string {
	for block := range Blocks(text + "\n\nafter") {
		if block.Kind == Fenced && block.End() > len(text) {
			return text + "\n" + fenceOf(lineAt(block.Text, 0))
		}
	}
	return text
}
