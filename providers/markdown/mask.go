package markdown

import (
	"bytes"
	"html"
	"strings"

	"forage/providers/clean"
)

// The bytes that stand for markup in a masked text. No clean text has them.
const (
	maskMarkup = iota
	// MaskTick stands for the marks around code, which part its signs from the prose as a space does.
	MaskTick
	maskBar
	maskBullet
	// maskSpare is what an escape or an entity has over its character, until it is moved out of the word.
	maskSpare
)

// Masked is the text with a control byte in place of each byte of markup, and with its escapes and entities
// resolved. Every word keeps its offset, so that a caller can read the words and need not know Markdown.
func (d *Document) Masked() string {
	return d.masked.get(func() string {
		if d.IsPlain() {
			return d.Text
		}
		m := masker{out: []byte(d.Text)}
		for block := range d.BlocksFrom(0) {
			m.block(block, 0)
		}
		return string(m.out)
	})
}

// Unmask makes a part of a masked text fit to show.
func Unmask(masked string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case maskMarkup, MaskTick:
			return -1
		case maskBar:
			return '|'
		case maskBullet:
			return '-'
		}
		return r
	}, masked)
}

// PlainLine is the words of a Markdown text, on one line.
func PlainLine(text string) string { return clean.Line(Unmask(Parse(text).Masked())) }

// plainTitle is PlainLine for what is known to be prose.
func plainTitle(prose string) string {
	m := masker{out: []byte(prose)}
	m.prose(prose, 0)
	return clean.Line(Unmask(string(m.out)))
}

// masker writes over a copy of a text.
type masker struct {
	out   []byte
	spans []Span
	// openers holds the unpaired runs of each of emphasisMarks.
	openers [len(emphasisMarks)][]Range
}

const emphasisMarks = "*_~"

func (m *masker) fill(r Range, mask byte) {
	for i := r.Start; i < r.End; i++ {
		m.out[i] = mask
	}
}

// replace masks some bytes wherever they are in a range.
func (m *masker) replace(r Range, marks string, mask byte) {
	for i := r.Start; i < r.End; i++ {
		if strings.IndexByte(marks, m.out[i]) >= 0 {
			m.out[i] = mask
		}
	}
}

func (m *masker) block(b Block, depth int) {
	switch b.Kind {
	case Fenced:
		code := b.Code()
		m.replace(code.Opening, "`~", MaskTick)
		m.replace(code.Closing, "`~", MaskTick)
	case Rule, PageMark:
		m.fill(b.Range(), maskMarkup)
	case Header:
		_, title := b.Heading()
		start := b.Offset + strings.Index(b.Text, title)
		m.replace(Range{b.Offset, start}, "#", maskMarkup)
		m.replace(Range{start + len(title), b.End()}, "#=-", maskMarkup)
		m.prose(title, start)
	case Paragraph:
		if strings.HasPrefix(b.Text, "|") { // rows that were quoted without their header
			m.table(b)
		} else {
			m.prose(b.Text, b.Offset)
		}
	case Table:
		m.table(b)
	case Item, Quote:
		if depth < MaxDepth {
			m.nested(b, depth)
		}
	}
}

func (m *masker) table(b Block) {
	for row := range (Range{0, len(b.Text)}).Lines(b.Text) {
		start, line := b.Offset+row.Start, row.Of(b.Text)
		if DividesTable(line) {
			m.fill(Range{start, start + len(line)}, maskMarkup)
			continue
		}
		// A bar is escaped even in code.
		copy(m.out[start:], strings.ReplaceAll(line, `\|`, string([]byte{'|', maskSpare})))
		end := 0
		for _, cell := range cellsOf(line) {
			m.replace(Range{start + end, start + cell.Start}, "|", maskBar)
			m.prose(cell.Of(line), start+cell.Start)
			end = cell.End
		}
		m.replace(Range{start + end, start + len(line)}, "|", maskBar)
	}
}

func (m *masker) nested(b Block, depth int) {
	inner, outer := b.Inner(), m.out
	m.out = []byte(inner.Text)
	for child := range Blocks(inner.Text) {
		m.block(child, depth+1)
	}
	masked := m.out
	m.out = outer
	for _, line := range inner.lines {
		marks := Range{b.Offset + line.outer, b.Offset + line.outer + line.lost}
		m.replace(marks, ">", maskMarkup)
		m.replace(marks, "-+*", maskBullet)
		copy(m.out[marks.End:], masked[line.inner:line.inner+len(lineAt(inner.Text, line.inner))])
	}
}

// prose masks a paragraph, a heading or a cell, which is at an offset of the text.
func (m *masker) prose(text string, offset int) {
	outer := m.out
	m.out = outer[offset : offset+len(text)]
	defer func() { m.out = outer }()
	for i := range m.openers {
		m.openers[i] = m.openers[i][:0]
	}
	m.spans = appendInline(m.spans[:0], text, 0)
	at := 0
	for _, span := range m.spans {
		m.signs(text, Range{at, span.Start})
		at = max(at, m.span(text, span))
	}
	m.signs(text, Range{at, len(text)})
	m.moveSpares()
}

// span masks the markup of a span, and gives the offset from which there is prose again.
func (m *masker) span(text string, span Span) int {
	before, after := Range{span.Start, span.Label.Start}, Range{span.Label.End, span.End}
	switch written := span.Of(text); span.Kind {
	case SpanLink, SpanImage:
		m.fill(before, maskMarkup)
		m.fill(after, maskMarkup)
		return span.Label.Start
	case SpanCode, SpanAutolink:
		m.fill(before, MaskTick)
		m.fill(after, MaskTick)
	case SpanTag:
		// What only looks like a tag stays, as in Vec<String>.
		if strings.HasPrefix(strings.ToLower(written), "<br") {
			m.fill(span.Range, ' ')
		} else if strings.HasPrefix(written, "</") || strings.HasPrefix(written, commentStart) ||
			strings.Contains(written, `="`) {
			m.fill(span.Range, maskMarkup)
		}
	}
	return span.End
}

var isSign = [256]bool{'\\': true, '&': true, '*': true, '_': true, '~': true}

// signs masks the escapes, entities and emphasis in a range, where that is not masked already.
func (m *masker) signs(text string, r Range) {
	for i := r.Start; i < r.End; i++ {
		switch c := m.out[i]; {
		case !isSign[c]:
		case c == '\\' && isPunctuation(byteAt(text, i+1)):
			m.out[i], m.out[i+1] = text[i+1], maskSpare
			i++
		case c == '&':
			i += max(m.entity(text, i)-1, 0)
		case c != '\\':
			run := Range{i, i + runOf(text[i:], c)}
			m.emphasis(text, run)
			i = run.End - 1
		}
	}
}

// entity resolves the one at i, and gives its length.
func (m *masker) entity(text string, i int) int {
	const longest = 36
	written := entityPattern().FindString(text[i:min(i+longest, len(text))])
	if character := clean.Text(html.UnescapeString(written)); len(character) < len(written) {
		m.fill(Range{i, i + len(written)}, maskSpare)
		copy(m.out[i:], character)
	}
	return len(written)
}

// emphasis masks a run of marks if it closes an earlier one. A name such as __init__ is not taken for bold.
func (m *masker) emphasis(text string, run Range) {
	mark, before, after := text[run.Start], byteAt(text, run.Start-1), byteAt(text, run.End)
	if mark == '_' && run.Len() != 1 || mark == '~' && run.Len() != 2 {
		return
	}
	flanks := func(inside, outside byte) bool {
		apart := outside <= ' ' || isPunctuation(outside)
		return inside > ' ' && (apart || !isPunctuation(inside) && mark != '_')
	}
	openers := &m.openers[strings.IndexByte(emphasisMarks, mark)]
	for flanks(before, after) && run.Len() > 0 && len(*openers) > 0 {
		opener := &(*openers)[len(*openers)-1]
		// CommonMark's rule of three keeps the single star in **a*b*** from closing the pair.
		if flanks(after, before) && (opener.Len()+run.Len())%3 == 0 && run.Len()%3 != 0 {
			break
		}
		paired := min(run.Len(), opener.Len())
		m.fill(Range{opener.End - paired, opener.End}, maskMarkup)
		m.fill(Range{run.Start, run.Start + paired}, maskMarkup)
		run.Start, opener.End = run.Start+paired, opener.End-paired
		if opener.Len() == 0 {
			*openers = (*openers)[:len(*openers)-1]
		}
	}
	if run.Len() > 0 && flanks(after, before) {
		*openers = append(*openers, run)
	}
}

// moveSpares moves the spare bytes to the end of their word, so that snake\_case stays one.
func (m *masker) moveSpares() {
	const firstWideByte = 0xe0 // starts the characters of the scripts that have no spaces
	for rest := m.out; ; {
		kept := bytes.IndexByte(rest, maskSpare)
		if kept < 0 {
			return
		}
		end := kept
		for ; end < len(rest) && (rest[end] == maskSpare || rest[end] > ' ' && rest[end] < firstWideByte); end++ {
			if rest[end] != maskSpare {
				rest[kept] = rest[end]
				kept++
			}
		}
		clear(rest[kept:end])
		rest = rest[end:]
	}
}
