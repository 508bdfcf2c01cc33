package markdown

import (
	"sort"
	"strconv"
	"strings"
)

// MaxDepth is how many lists and quotes are looked into. What lies deeper is taken as it is written.
const MaxDepth = 12

// Heading gives the level of a Header, and its Markdown without the hashes or underline.
func (b Block) Heading() (level int, title string) {
	title = strings.TrimSpace(b.Text)
	if level := hashes(title); level > 0 {
		title = title[level:]
		if bare := strings.TrimRight(title, "#"); bare == "" || spaceAt(bare, len(bare)-1) {
			title = bare
		}
		return level, title
	}
	if strings.HasSuffix(title, "=") {
		return 1, strings.TrimRight(title, "=")
	}
	return 2, strings.TrimRight(title, "-")
}

const pageMarkStart, pageMarkEnd = "<!-- page ", " -->"

// PageNumber is that of a PageMark, and 0 for any other block.
func (b Block) PageNumber() int {
	rest, starts := strings.CutPrefix(b.Text, pageMarkStart)
	digits, ends := strings.CutSuffix(strings.TrimSpace(rest), pageMarkEnd)
	if !starts || !ends {
		return 0
	}
	number, _ := strconv.Atoi(digits)
	return max(number, 0)
}

// PageMarkBefore finds the last page mark that starts at or before an offset, without a scan from the top.
// Where there is none, the number is 0.
func PageMarkBefore(text string, offset int) (at, number int) {
	at = strings.LastIndex(text[:min(offset+len(pageMarkStart), len(text))], pageMarkStart)
	if at < 0 {
		return 0, 0
	}
	return at, Block{Text: lineAt(text, at)}.PageNumber()
}

// IsCode reports a code block.
func (b Block) IsCode() bool { return b.Kind == Fenced || b.Kind == Indented }

// Code is the parts of a code block.
type Code struct {
	// Opening and Closing are the fence lines, which are empty where it has none.
	Opening, Body, Closing Range
	// Language is in lower case.
	Language string
	// Indent is how many columns of each line's white space are not the code's own.
	Indent int
}

// Code parts a block's fences from its body. A block that is not code is all body.
func (b Block) Code() Code {
	code := Code{Opening: Range{b.Offset, b.Offset}, Body: b.Range(), Closing: Range{b.End(), b.End()}}
	if b.Kind == Indented {
		code.Indent = 4
	}
	if b.Kind != Fenced {
		return code
	}
	opening := lineAt(b.Text, 0)
	fence := FenceOf(opening)
	code.Indent = strings.Index(opening, fence)
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r,{}.:", r) }
	if words := strings.FieldsFunc(opening[code.Indent+len(fence):], isSeparator); len(words) > 0 {
		code.Language = strings.ToLower(words[0])
	}
	code.Opening.End = b.Offset + len(opening)
	code.Body.Start = min(code.Opening.End+1, b.End())
	if last := strings.LastIndexByte(b.Text, '\n'); last >= 0 && ClosesFence(b.Text[last+1:], fence) {
		code.Body.End, code.Closing.Start = max(b.Offset+last, code.Body.Start), b.Offset+last+1
	}
	return code
}

// Unindent takes up to so many columns of white space off each line.
func Unindent(text string, columns int) string {
	if columns == 0 {
		return text
	}
	return strip(text, func(line string, _ bool) int { return indentUpTo(line, columns) }).Text
}

// TableHeader is a Table's first row, with the dashes under it.
func (b Block) TableHeader() Range {
	first := len(lineAt(b.Text, 0)) + 1
	return Range{b.Offset, b.Offset + first + len(lineAt(b.Text, first))}
}

// Cells gives the Markdown of each cell of a table's row.
func Cells(row string) (cells []string) {
	for _, cell := range cellsOf(row) {
		cells = append(cells, strings.ReplaceAll(cell.Of(row), `\|`, "|"))
	}
	return cells
}

func cellsOf(row string) (cells []Range) {
	row = strings.TrimRight(row, " \t\r\n")
	start := len(row) - len(strings.TrimPrefix(strings.TrimLeft(row, " \t\r"), "|"))
	for i := start; start < len(row); i++ {
		if i == len(row) || row[i] == '|' && (i == 0 || row[i-1] != '\\') {
			cells, start = append(cells, Range{start, i}), i+1
		}
	}
	return cells
}

// Inner is what a list item or a quote holds, without the marks and indents of its lines.
type Inner struct {
	Text  string
	lines []innerLine
}

// innerLine ties the start of a line of Text to that in the block, where it has so many more bytes first.
type innerLine struct{ inner, outer, lost int }

// Inner takes the marks off an Item or a Quote, or the indent off an Indented block.
func (b Block) Inner() Inner {
	if b.Kind == Indented {
		return strip(b.Text, func(line string, _ bool) int { return indentUpTo(line, b.Code().Indent) })
	}
	if b.Kind == Quote {
		return strip(b.Text, func(line string, _ bool) int {
			indent, rest := indentOf(line)
			if indent >= 4 || !strings.HasPrefix(rest, ">") {
				return 0
			}
			return len(line) - len(rest) + 1 + indentUpTo(rest[1:], 1)
		})
	}
	margin := itemMargin(lineAt(b.Text, 0))
	return strip(b.Text, func(line string, first bool) int {
		if first {
			return min(margin, len(line))
		}
		return indentUpTo(line, margin)
	})
}

// itemMargin is where the text of a list item starts. More than four spaces after its marker start code.
func itemMargin(line string) int {
	marker := Marker(line)
	end := strings.Index(line, marker) + len(marker)
	if spaces, rest := indentOf(line[end:]); spaces > 4 || rest == "" {
		return end + 1
	}
	return end + indentUpTo(line[end:], 4)
}

// Outer maps an offset of Text to one of the block's text.
func (in Inner) Outer(offset int) int {
	line := in.lineOf(offset)
	return line.outer + line.lost + offset - line.inner
}

// OuterWithMarks is Outer, but the start of a line takes in the marks that it lost.
func (in Inner) OuterWithMarks(offset int) int {
	if line := in.lineOf(offset); offset == line.inner {
		return line.outer
	}
	return in.Outer(offset)
}

func (in Inner) lineOf(offset int) innerLine {
	return in.lines[sort.Search(len(in.lines), func(i int) bool { return in.lines[i].inner > offset })-1]
}

// strip takes a prefix, whose length the function gives, off each line.
func strip(text string, prefix func(line string, first bool) int) Inner {
	if !strings.Contains(text, "\n") {
		lost := prefix(text, true)
		return Inner{text[lost:], []innerLine{{lost: lost}}}
	}
	lines := make([]innerLine, 0, strings.Count(text, "\n")+1)
	var out strings.Builder
	out.Grow(len(text))
	at := 0
	for line := range strings.SplitSeq(text, "\n") {
		if at > 0 {
			out.WriteByte('\n')
		}
		lost := prefix(line, at == 0)
		lines = append(lines, innerLine{out.Len(), at, lost})
		out.WriteString(line[lost:])
		at += len(line) + 1
	}
	return Inner{out.String(), lines}
}

// indentUpTo counts the bytes of white space in the first columns of a line.
func indentUpTo(line string, columns int) (n int) {
	for ; columns > 0 && n < len(line) && (line[n] == ' ' || line[n] == '\t'); n++ {
		columns--
		if line[n] == '\t' {
			columns -= 3
		}
	}
	return n
}

// CutTask takes the box of a task list's item, such as "[x] ", off the start of its Inner text.
func CutTask(text string) (box string, found bool) {
	box = strings.ToLower(text[:min(len(text), len("[ ] "))])
	return box, box == "[ ] " || box == "[x] "
}
