package typeset

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"forage/providers/markdown"
)

// A render cannot be cancelled, so nothing larger or deeper than this reaches one.
const (
	maxProse = 8 << 10
	maxCode  = 4 << 10
	maxRow   = 16 << 10
)

// chunk is the Markdown of one piece, with the lists and quotes around it taken off.
type chunk struct {
	// Offset and End bound it in the whole text.
	Offset, End int

	kind   markdown.Kind
	source string
	// lead is the language of code, or the header and divider of a table.
	lead string
	nest []level
	// gap asks for a blank row above.
	gap bool
	// plain is text that is shown line for line, but is not code.
	plain bool
	// label is the kind of the note or warning that the chunk is the title of.
	label string
	// block is the offset of the innermost block, of which the chunk may be only a part.
	block int
	// Entry is the definition or the value that starts here, in a file of code or data.
	Entry *markdown.Entry
	// fence is the size of the opening fence, in the first chunk of some code.
	fence int
}

// longestParagraph is in lines.
const longestParagraph = 20

// level is a quote or list item that a chunk is in.
type level struct {
	marker string
	first  bool
	// alert is the kind of a quote that is a note or a warning.
	alert string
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
	// footnote is the marker of the footnote that an indented block would go on with.
	footnote string
}

// advance steps over a block. It returns the marker to show, since lists are often written 1. 1. 1.
func (s *siblings) advance(block markdown.Block) string {
	before := *s
	*s = siblings{end: block.End()}
	if block.Kind != markdown.Item {
		return quoted
	}
	line, _, _ := strings.Cut(block.Text, "\n")
	s.marker = markdown.Marker(line)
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
// Code is also cut at each of the entries.
func split(block markdown.Block, entries []markdown.Entry, before *siblings, depth int, yield func(chunk) bool) bool {
	adjacent := block.Offset == before.end+1
	tight := adjacent &&
		(depth > 0 || block.Kind == markdown.Verbatim || block.Kind == markdown.Item && before.marker != "")
	footnote := before.footnote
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
	case kind == markdown.Item || kind == markdown.Quote:
		if depth >= markdown.MaxDepth {
			return splitCode(markdown.Block{Kind: markdown.Verbatim, Text: text}, nil, emit)
		}
		return splitNested(block, level{marker: marker, first: true}, depth, emit)
	case kind == markdown.Indented && footnote != "" && depth < markdown.MaxDepth:
		before.footnote = footnote
		return splitNested(block, level{marker: footnote}, depth, emit)
	case kind == markdown.Paragraph && markdown.MayDefineReference(text):
		return splitFootnotes(text, before, emit)
	case kind == markdown.HTML || kind == markdown.PageMark:
		if size, isComment := block.Comment(); isComment {
			return splitProse(text, size, emit)
		}
		return splitCode(block, nil, emit)
	case block.IsCode() || kind == markdown.Verbatim:
		return splitCode(block, entries, emit)
	case kind == markdown.Table:
		return splitTable(block, emit)
	case kind == markdown.Rule || kind == markdown.Header && len(text) <= maxProse:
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

func splitCode(block markdown.Block, entries []markdown.Entry, yield func(chunk) bool) bool {
	block.Offset = 0
	text, code := block.Text, block.Code()
	at, end := code.Body.Start, code.Body.End
	// So many lines are a log or a listing, not a paragraph, and each can be selected alone.
	byLine := block.Kind == markdown.Verbatim && strings.Count(text[:min(end, maxCode)], "\n") > longestParagraph
	for start := 0; at < end; start = at {
		size, next := cut(text[at:end], maxCode)
		if line := strings.IndexByte(text[at:at+size], '\n'); byLine && line >= 0 {
			size, next = line, line+1
		}
		c := chunk{Offset: start, kind: markdown.Fenced, lead: code.Language}
		for ; len(entries) > 0 && entries[0].Offset <= at+size; entries = entries[1:] {
			if entries[0].Offset == at {
				c.Entry = &entries[0]
			} else if entries[0].Offset > at && text[entries[0].Offset-1] == '\n' {
				size, next = entries[0].Offset-at-1, entries[0].Offset-at
				break
			}
		}
		c.End = at + size
		if start == 0 {
			c.fence = at
		}
		c.source = markdown.Unindent(strings.TrimSuffix(text[at:at+size], "\r"), code.Indent)
		c.plain = block.Kind == markdown.Verbatim
		if block.Kind == markdown.HTML {
			c.source = markdown.Preformatted(c.source)
		}
		at += next
		if at >= end {
			c.End = len(text)
		}
		if !yield(c) {
			return false
		}
	}
	return true
}

// splitTable cuts a long table into several, each under the header.
func splitTable(table markdown.Block, yield func(chunk) bool) bool {
	text, lead := table.Text, table.Text[:table.TableHeader().Len()]
	header, _, _ := strings.Cut(lead, "\n")
	if row, _, _ := strings.Cut(text[min(len(lead)+1, len(text)):], "\n"); isSubHeader(header, row) {
		lead = text[:len(lead)+1+len(row)]
	}
	if len(lead) > maxProse {
		return splitProse(text, 0, yield)
	}
	for start, at := 0, min(len(lead)+1, len(text)); start < len(text); start = at {
		row, _, _ := strings.Cut(text[at:], "\n")
		size, next := cut(text[at:], max(tablePart(text[at:]), len(row)))
		c := chunk{Offset: start, End: at + size, kind: markdown.Table, lead: lead, source: text[at : at+size], gap: true}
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
		count, bars = count+1, bars+strings.Count(line, "|")
		if count > 2*partRows || bars > 2*partBars || size+len(line) > 2*maxRow || len(line) > maxRow {
			return max(part-1, 0)
		}
		size += len(line)
		if count <= partRows && bars <= partBars {
			part = size
		}
	}
	return size
}

// splitFootnotes cuts a paragraph at each footnote that it defines, and hangs that from its label.
func splitFootnotes(text string, before *siblings, yield func(chunk) bool) bool {
	start, body := 0, 0
	flush := func(end int) bool {
		return splitProse(text[:end], body, func(c chunk) bool {
			if before.footnote != "" {
				c.nest = []level{{marker: before.footnote, first: c.Offset == body}}
			}
			if c.Offset == body {
				c.Offset = start
			}
			c.block = start
			return yield(c)
		})
	}
	for line := range (markdown.Range{End: len(text)}).Lines(text) {
		if label, size := markdown.FootnoteAt(line.Of(text)); size > 0 {
			if !flush(max(line.Start-1, 0)) {
				return false
			}
			start, body, before.footnote = line.Start, line.Start+size, footnoteMarker(label)
		}
	}
	return flush(len(text))
}

func footnoteMarker(label string) string { return "[" + label + "]" }

// splitNested takes the marks of one quote, item or footnote off its lines and splits what is inside.
func splitNested(block markdown.Block, around level, depth int, yield func(chunk) bool) bool {
	inner := block.Inner()
	content := inner.Text
	if box, isTask := markdown.CutTask(content); isTask && around.marker == bullet {
		around.marker, content = box, content[len(box):]
	}
	skipped := len(inner.Text) - len(content)
	start := func(offset int) int {
		if offset == 0 {
			return 0
		}
		return inner.OuterWithMarks(skipped + offset)
	}
	empty, afterLabel := true, false
	emit := func(c chunk) bool {
		c.Offset, c.End, c.block = start(c.Offset), inner.Outer(skipped+c.End), start(c.block)
		c.nest, c.gap = append([]level{around}, c.nest...), c.gap && !afterLabel
		around.first, empty, afterLabel = false, false, c.label != ""
		return yield(c)
	}
	body, before := 0, siblings{}
	if alert, found := markdown.AlertOf(content); found && around.marker == quoted {
		around.alert, body = alert.Kind, min(alert.Size+1, len(content))
		if !emit(chunk{End: alert.Size, source: alert.Title, label: alert.Kind}) {
			return false
		}
	}
	for block := range markdown.Blocks(content[body:]) {
		block.Offset += body
		if !split(block, nil, &before, depth+1, emit) {
			return false
		}
	}
	return !empty || emit(chunk{End: len(content)})
}
