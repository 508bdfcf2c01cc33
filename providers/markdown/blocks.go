package markdown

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
	// HTML is a comment, or an element whose text is not prose, such as <pre>.
	// An unclosed one ends at a blank line.
	HTML
	// PageMark is the comment with which each page of a PDF starts.
	PageMark
	// Verbatim is a paragraph of plain text.
	Verbatim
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

// Range is the block's place in its text.
func (b Block) Range() Range { return Range{b.Offset, b.End()} }

// Blocks splits Markdown lazily, in one pass. Only blank lines lie between blocks, and splitting again
// from the start of any block gives the same blocks from there on.
func Blocks(text string) iter.Seq[Block] { return scanBlocks(text, 0, scanBlock) }

// FirstBlock is the first of Blocks, or an empty one.
func FirstBlock(text string) Block {
	for block := range Blocks(text) {
		return block
	}
	return Block{}
}

// LastBlock is the last of Blocks, or an empty one.
func LastBlock(text string) (last Block) {
	for block := range Blocks(text) {
		last = block
	}
	return last
}

func scanBlocks(text string, from int, scan func(text string, at int, first string) (Kind, int)) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for at := from; at < len(text); {
			line := lineAt(text, at)
			if blank(line) {
				at += len(line) + 1
				continue
			}
			kind, end := scan(text, at, line)
			if !yield(Block{Kind: kind, Offset: at, Text: text[at:end]}) {
				return
			}
			at = end + 1
		}
	}
}

// scanVerbatim ends a paragraph of plain text at a blank line, or after a title's underline.
func scanVerbatim(text string, at int, first string) (Kind, int) {
	const titleLines = 3
	end := at + len(first)
	for lines := 1; end+1 < len(text); lines++ {
		line := lineAt(text, end+1)
		if blank(line) {
			break
		}
		end += len(line) + 1
		if lines < titleLines && underlinedTitle(text[at:end]) != "" {
			break
		}
	}
	return Verbatim, end
}

// underlinedTitle is the title that some plain text is, with a rule under it and perhaps over it, or "".
func underlinedTitle(text string) string {
	title, rest, _ := strings.Cut(text, "\n")
	if underlines(title) {
		title, rest, _ = strings.Cut(rest, "\n")
	}
	if len(rest) < len("---") || !underlines(rest) {
		return ""
	}
	return title
}

// scanBlock finds the kind and the end of the block whose first line starts at offset at.
func scanBlock(text string, at int, first string) (Kind, int) {
	kind, end := KindOf(first), at+len(first)
	switch kind {
	case Header, Rule, PageMark:
		return kind, end
	case HTML:
		return kind, htmlEnd(text, at, first)
	case Fenced:
		fence := FenceOf(first)
		for end+1 < len(text) {
			line := lineAt(text, end+1)
			end += len(line) + 1
			if ClosesFence(line, fence) {
				break
			}
		}
		return kind, end
	case Indented:
		return kind, extend(text, end, func(line string, _ bool) bool { return KindOf(line) == Indented })
	case Quote:
		return kind, extend(text, end, func(line string, afterBlank bool) bool {
			next := KindOf(line)
			return !afterBlank && (next == Quote || next == Paragraph || next == Indented)
		})
	case Item:
		// Two spaces count as nesting under any marker: people write it so, whatever CommonMark says.
		margin, _ := indentOf(first)
		return kind, extend(text, end, func(line string, afterBlank bool) bool {
			indent, _ := indentOf(line)
			return indent >= margin+2 || !afterBlank && KindOf(line) == Paragraph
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
		case blank(line):
			return kind, end
		case kind == Paragraph && underlines(line):
			return Header, end + len(line) + 1
		case kind == Paragraph && DividesTable(line):
			if previous > at {
				return Paragraph, previous - 1
			}
			kind = Table
		case interrupts(line):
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

// KindOf gives the kind of block that a line would start.
func KindOf(line string) Kind {
	indent, rest := indentOf(line)
	switch {
	case rest == "":
		return Paragraph
	case indent >= 4:
		return Indented
	case rest[0]|0x20 >= 'a' && rest[0]|0x20 <= 'z':
		return Paragraph
	case rest[0] == '>':
		return Quote
	case hashes(rest) > 0:
		return Header
	case FenceOf(rest) != "":
		return Fenced
	case isRule(rest):
		return Rule
	case Marker(rest) != "":
		return Item
	case rest[0] != '<':
		return Paragraph
	case Block{Text: line}.PageNumber() > 0:
		return PageMark
	case htmlCloser(strings.TrimSpace(rest)) != "":
		return HTML
	}
	return Paragraph
}

// interrupts reports whether a line ends the paragraph above it. A wrapped line such as
// "1984. That year" does not.
func interrupts(line string) bool {
	kind := KindOf(line)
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
	for digits < min(len(rest), 9) && isDigit(rest[digits]) {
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

// FenceOf is the run of backticks or tildes with which a line opens a code block, or "".
func FenceOf(line string) string {
	_, rest := indentOf(line)
	if n := runOf(rest, '~'); n >= 3 {
		return rest[:n]
	}
	if n := runOf(rest, '`'); n >= 3 && !strings.Contains(rest[n:], "`") {
		return rest[:n]
	}
	return ""
}

// ClosesFence reports whether a line ends the code block that a fence opened.
func ClosesFence(line, fence string) bool {
	indent, rest := indentOf(line)
	n := runOf(rest, fence[0])
	return indent < 4 && n >= len(fence) && blank(rest[n:])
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

// DividesTable reports whether a line is the row of dashes under a table's header.
func DividesTable(line string) bool {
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
