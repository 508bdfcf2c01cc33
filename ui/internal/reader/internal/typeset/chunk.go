package typeset

import (
	"iter"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"forage/engine/page"
)

// A render cannot be cancelled, so nothing larger or deeper than this reaches one.
const (
	maxProse = 8 << 10
	maxCode  = 4 << 10
	maxRow   = 16 << 10
	maxDepth = 12
)

// chunk is the Markdown of one piece, with the lists and quotes around it taken off.
type chunk struct {
	// Offset and End bound it in the whole text.
	Offset, End int

	kind   page.Kind
	source string
	// lead is the language of code, or the header and divider of a table.
	lead string
	nest []level
	// gap asks for a blank row above.
	gap bool
	// plain is text that is shown line for line, but is not code.
	plain bool
	// block is the offset of the innermost block, of which the chunk may be only a part.
	block int
}

// verbatim is the kind of a paragraph of plain text.
const verbatim page.Kind = 100

// longestParagraph is in lines.
const longestParagraph = 20

func verbatimBlocks(text string) iter.Seq[page.Block] {
	return func(yield func(page.Block) bool) {
		at := 0
		for paragraph := range strings.SplitSeq(text, "\n\n") {
			lines := strings.TrimLeft(paragraph, "\n")
			if lines != "" && !yield(page.Block{Kind: verbatim, Offset: at + len(paragraph) - len(lines), Text: lines}) {
				return
			}
			at += len(paragraph) + 2
		}
	}
}

// level is a quote or list item that a chunk is in.
type level struct {
	marker string
	first  bool
}

// The markers other than numbers.
const (
	quoted   = ">"
	bullet   = "-"
	unticked = "[ ] "
	ticked   = "[x] "
)

func (c chunk) opensItem() bool {
	if len(c.nest) == 0 {
		return false
	}
	inner := c.nest[len(c.nest)-1]
	return inner.first && inner.marker != quoted
}

// siblings is what a block needs to know of the one before it.
type siblings struct {
	end    int
	marker string
	number int
}

// advance steps over a block. It gives the marker to show, since lists are often written 1. 1. 1.
func (s *siblings) advance(block page.Block) string {
	before := *s
	*s = siblings{end: block.End()}
	if block.Kind != page.Item {
		return quoted
	}
	line, _, _ := strings.Cut(block.Text, "\n")
	s.marker = page.Marker(line)
	if len(s.marker) <= 1 {
		s.marker = bullet
		return bullet
	}
	s.number, _ = strconv.Atoi(s.marker[:len(s.marker)-1])
	if s.marker == before.marker {
		s.number = before.number + 1
	}
	return strconv.Itoa(s.number) + "."
}

// split yields the chunks of a block, and reports whether yield wants more.
func split(block page.Block, before *siblings, depth int, yield func(chunk) bool) bool {
	adjacent := block.Offset == before.end+1
	tight := adjacent && (depth > 0 || block.Kind == page.Item && before.marker != "")
	marker, first := before.advance(block), true
	emit := func(c chunk) bool {
		c.Offset, c.End, c.block = c.Offset+block.Offset, c.End+block.Offset, c.block+block.Offset
		if first {
			c.gap, first = !tight, false
		}
		return yield(c)
	}
	text := block.Text
	switch kind := block.Kind; {
	case kind == page.Item || kind == page.Quote:
		if depth >= maxDepth {
			return splitCode(page.Block{Kind: page.Indented, Text: text}, func(c chunk) bool {
				c.plain = true
				return emit(c)
			})
		}
		return splitNested(text, marker, depth, emit)
	case kind == page.Fenced || kind == page.Indented || kind == verbatim:
		return splitCode(block, emit)
	case kind == page.Table:
		return splitTable(text, emit)
	case kind == page.Rule || kind == page.Header && len(text) <= maxProse:
		return emit(chunk{End: len(text), kind: kind, source: text})
	}
	return splitProse(text, 0, emit)
}

func splitProse(text string, at int, yield func(chunk) bool) bool {
	for at < len(text) {
		size, next := cut(text[at:], maxProse)
		if !yield(chunk{Offset: at, End: at + size, source: text[at : at+size]}) {
			return false
		}
		at += next
	}
	return true
}

// cut finds the most natural end for a part of at most limit bytes, and where the next one starts.
func cut(text string, limit int) (size, next int) {
	if len(text) <= limit {
		return len(text), len(text)
	}
	if i := strings.LastIndexByte(text[:limit+1], '\n'); i >= 0 {
		return i, i + 1
	}
	for _, boundary := range []string{". ", "。", ") ", " "} {
		if i := strings.LastIndex(text[:limit], boundary); i > limit/2 {
			return i + len(boundary), i + len(boundary)
		}
	}
	for size = limit; size > limit-utf8.UTFMax && !utf8.RuneStart(text[size]); {
		size--
	}
	return size, size
}

func splitCode(block page.Block, yield func(chunk) bool) bool {
	text, at, end, indent, language := block.Text, 0, len(block.Text), 4, ""
	switch block.Kind {
	case verbatim:
		indent = 0
	case page.Fenced:
		opening, _, _ := strings.Cut(text, "\n")
		fence := strings.TrimLeft(opening, " \r")
		info := strings.TrimLeft(fence, fence[:1])
		at, indent, fence = len(opening)+1, len(opening)-len(fence), fence[:len(fence)-len(info)]
		if words := strings.FieldsFunc(info, func(r rune) bool { return strings.ContainsRune(" \t\r,{}.:", r) }); len(words) > 0 {
			language = strings.ToLower(words[0])
		}
		last := strings.LastIndexByte(text, '\n')
		if closing := strings.TrimSpace(text[last+1:]); strings.HasPrefix(closing, fence) && strings.Trim(closing, fence[:1]) == "" {
			end = last
		}
	}
	// So many lines are a log or a listing, not a paragraph, and each can be selected alone.
	byLine := block.Kind == verbatim && strings.Count(text[:min(end, maxCode)], "\n") > longestParagraph
	for start := 0; at < end; start = at {
		size, next := cut(text[at:end], maxCode)
		if line := strings.IndexByte(text[at:at+size], '\n'); byLine && line >= 0 {
			size, next = line, line+1
		}
		c := chunk{Offset: start, End: at + size, kind: page.Fenced, lead: language, source: strings.TrimSuffix(text[at:at+size], "\r")}
		c.plain = block.Kind == verbatim
		if indent > 0 {
			c.source = strip(c.source, func(line string, _ bool) int { return indentUpTo(line, indent) }).text
		}
		if at += next; at >= end {
			c.End = len(text)
		}
		if !yield(c) {
			return false
		}
	}
	return true
}

// splitTable cuts a long table into several, each under the header.
func splitTable(text string, yield func(chunk) bool) bool {
	header, rest, _ := strings.Cut(text, "\n")
	divider, _, _ := strings.Cut(rest, "\n")
	lead := text[:len(header)+1+len(divider)]
	if row, _, _ := strings.Cut(text[min(len(lead)+1, len(text)):], "\n"); isSubHeader(header, row) {
		lead = text[:len(lead)+1+len(row)]
	}
	if len(lead) > maxProse {
		return splitProse(text, 0, yield)
	}
	for start, at := 0, min(len(lead)+1, len(text)); start < len(text); start = at {
		row, _, _ := strings.Cut(text[at:], "\n")
		size, next := cut(text[at:], max(tablePart(text[at:]), len(row)))
		c := chunk{Offset: start, End: at + size, kind: page.Table, lead: lead, source: text[at : at+size], gap: true}
		if len(row) > maxRow {
			c.End, c.source = at, ""
			if start == 0 && !yield(c) || !splitProse(text[:at+size], at, yield) {
				return false
			}
		} else if !yield(c) {
			return false
		}
		at += next
	}
	return true
}

// tablePart is the size of the rows that go under one header. It is cells that take time to style, and
// a part has columns of its own width, so all that is left stays together if it is not much more.
func tablePart(rows string) int {
	const partRows, partBars = 50, 400
	size, part, count, bars := 0, 0, 0, 0
	for line := range strings.Lines(rows) {
		if count, bars = count+1, bars+strings.Count(line, "|"); count > 2*partRows || bars > 2*partBars || size+len(line) > 2*maxRow || len(line) > maxRow {
			return max(part-1, 0)
		}
		if size += len(line); count <= partRows && bars <= partBars {
			part = size
		}
	}
	return size
}

// splitNested takes the marks of one quote or item off its lines and splits what is inside.
func splitNested(text, marker string, depth int, yield func(chunk) bool) bool {
	margin := 0
	inner := strip(text, func(line string, first bool) int {
		switch {
		case marker == quoted:
			rest, found := strings.CutPrefix(strings.TrimLeft(line, " \r"), quoted)
			if !found {
				return 0
			}
			return len(line) - len(rest) + indentUpTo(rest, 1)
		case !first:
			return indentUpTo(line, margin)
		}
		written := page.Marker(line)
		margin = strings.Index(line, written) + len(written)
		margin += indentUpTo(line[margin:], 4)
		if box := strings.ToLower(line[margin:min(margin+len(ticked), len(line))]); marker == bullet && (box == ticked || box == unticked) {
			marker = box
			return margin + len(box)
		}
		return margin
	})
	first, before := true, siblings{}
	emit := func(c chunk) bool {
		c.Offset, c.End, c.block = inner.outer(c.Offset, true), inner.outer(c.End, false), inner.outer(c.block, true)
		c.nest, first = append([]level{{marker, first}}, c.nest...), false
		return yield(c)
	}
	for block := range page.Blocks(inner.text) {
		if !split(block, &before, depth+1, emit) {
			return false
		}
	}
	return !first || emit(chunk{End: len(inner.text)})
}

// stripped is a text less the start of each line.
type stripped struct {
	text  string
	lines []strippedLine
}

type strippedLine struct{ inner, outer, lost int }

func strip(text string, prefix func(line string, first bool) int) stripped {
	var s stripped
	var out strings.Builder
	out.Grow(len(text))
	at := 0
	for line := range strings.SplitSeq(text, "\n") {
		if at > 0 {
			out.WriteByte('\n')
		}
		lost := prefix(line, at == 0)
		s.lines = append(s.lines, strippedLine{out.Len(), at, lost})
		out.WriteString(line[lost:])
		at += len(line) + 1
	}
	s.text = out.String()
	return s
}

// outer maps an offset back to the first text. With marks, the start of a line takes in what it lost.
func (s stripped) outer(offset int, marks bool) int {
	line := s.lines[sort.Search(len(s.lines), func(i int) bool { return s.lines[i].inner > offset })-1]
	if marks && offset == line.inner {
		return line.outer
	}
	return line.outer + line.lost + offset - line.inner
}

// indentUpTo counts the bytes of white space in the first columns of a line.
func indentUpTo(line string, columns int) (n int) {
	for ; columns > 0 && n < len(line) && (line[n] == ' ' || line[n] == '\t'); n++ {
		if columns--; line[n] == '\t' {
			columns -= 3
		}
	}
	return n
}
