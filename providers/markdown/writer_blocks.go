package markdown

import "strings"

// Lines writes whole lines of Markdown, such as a code block or a table's row. Lines in a row have no gap between them.
func (w *Writer) Lines(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		w.EndLine()
		w.newLine(w.gap == blockGap)
		w.write(line)
		w.placeAnchors()
		w.gap = lineGap
	}
}

// Rule puts a horizontal rule before the next block, if there is one before it too.
func (w *Writer) Rule() { w.ruleAhead = len(w.out) > 0 }

// Heading writes content as one line behind hashes.
func (w *Writer) Heading(level int, content func()) {
	w.layout = inHeading
	written := w.indented(indent{first: Heading(level, "")}, content)
	w.layout = inFlow
	if written {
		w.placeAnchors() // a permalink that holds the id may come after the words
	}
}

// Quote writes content as a block quote.
func (w *Writer) Quote(content func()) { w.indented(indent{first: "> ", rest: "> "}, content) }

// Item writes content behind a list's marker, and reports whether there was any.
// A tight item has no blank line before it.
func (w *Writer) Item(marker string, tight bool, content func()) bool {
	return w.indented(indent{first: marker, rest: strings.Repeat(" ", len(marker)), item: true, tight: tight}, content)
}

func (w *Writer) indented(marker indent, content func()) (written bool) {
	// Each line repeats its indentation, so this keeps a small page from becoming a huge text.
	if len(w.indents) >= MaxDepth && w.layout == inFlow {
		content()
		return true
	}
	w.indents = append(w.indents, marker)
	content()
	last := len(w.indents) - 1
	written = w.indents[last].started
	w.indents = w.indents[:last]
	return written
}

// Cell empties the writer, and gives what content then writes as one cell of a table. Its anchors go on waiting.
func (w *Writer) Cell(content func()) string {
	*w = Writer{out: w.out[:0], layout: inCell, waiting: w.waiting}
	content()
	return strings.ReplaceAll(w.String(), "|", `\|`)
}

// InHeading and InCell report a place that is one line, and so can hold no block.
func (w *Writer) InHeading() bool { return w.layout == inHeading }
func (w *Writer) InCell() bool    { return w.layout == inCell }

// InItem reports that the innermost list or quote being written is a list.
func (w *Writer) InItem() bool { return len(w.indents) > 0 && w.indents[len(w.indents)-1].item }

// StartsTopBlock reports that the next text starts a block that is in no other.
func (w *Writer) StartsTopBlock() bool {
	return w.layout == inFlow && w.gap == blockGap && len(w.indents) == 0
}

// Touches reports that the next text follows the last with no gap.
func (w *Writer) Touches() bool { return w.gap == noGap }

// Anchor makes an id lead to the line of the next text.
func (w *Writer) Anchor(id string) { w.waiting = append(w.waiting, id) }

// TakeAnchors takes over the ids that wait in the writer of a row's cells.
func (w *Writer) TakeAnchors(cells *Writer) {
	w.waiting, cells.waiting = append(w.waiting, cells.waiting...), cells.waiting[:0]
}

// Anchors gives each id the offset of its line.
func (w *Writer) Anchors() map[string]int { return w.anchors }

// Len is the number of bytes so far, and LineStart the offset of the last line.
func (w *Writer) Len() int       { return len(w.out) }
func (w *Writer) LineStart() int { return w.lineStart }

// String ends the line, and gives all that was written.
func (w *Writer) String() string {
	w.EndLine()
	return string(w.out)
}
