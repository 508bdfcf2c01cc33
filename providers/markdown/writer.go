package markdown

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// layout is the kind of place being written. A heading and a table's cell are each one line.
type layout int

const (
	inFlow layout = iota
	inHeading
	inCell
)

// gap is what must come before the next text. A wider gap takes the place of a narrower one.
type gap int

const (
	noGap gap = iota
	spaceGap
	lineGap
	blockGap
)

// indent is what a quote, a list's item or a heading puts before its first line, and before the rest.
type indent struct {
	first, rest string
	item        bool
	// tight says that no blank line comes before it.
	tight   bool
	started bool
}

// Writer writes Markdown piece by piece. It writes gaps, indents and marks only when text follows,
// so an empty element leaves nothing behind. The zero value is ready for use.
type Writer struct {
	out     []byte
	layout  layout
	gap     gap
	indents []indent
	// ruleAhead says that a horizontal rule comes before the next block.
	ruleAhead bool
	// lineStart is the offset of the last line, and textStart that of its text, after the indents.
	lineStart, textStart int
	// blockStart is the textStart of the paragraph's first line.
	blockStart int
	// wanted are the marks around the next text, and opened those around the last.
	wanted, opened []Mark
	// waiting are the ids that lead to the next text.
	waiting []string
	anchors map[string]int
	// lastCode is the last code span, from codeStart to codeEnd, which an adjacent one joins.
	lastCode           string
	codeStart, codeEnd int
}

// Space parts the next text from the last.
func (w *Writer) Space() { w.gap = max(w.gap, spaceGap) }

// BreakBlock makes the next text start a block.
func (w *Writer) BreakBlock() { w.gap = blockGap }

// BreakLine ends a line; twice in a row ends the paragraph.
func (w *Writer) BreakLine() { w.gap = min(max(w.gap, spaceGap)+1, blockGap) }

func (w *Writer) write(text string) {
	if len(text) > cap(w.out)-len(w.out) {
		w.out = slices.Grow(w.out, max(len(text), len(w.out), 128)) // append alone would copy a long page many times
	}
	w.out = append(w.out, text...)
}

func (w *Writer) lastRune() rune {
	if len(w.out) == w.textStart {
		return '\n'
	}
	r, _ := utf8.DecodeLastRune(w.out)
	return r
}

// EndLine closes the marks that are open. Those still wanted open again on the next line.
func (w *Writer) EndLine() { w.closeMarks(0) }

func (w *Writer) closeMarks(keep int) {
	for i := len(w.opened) - 1; i >= keep; i-- {
		w.write(w.opened[i].close)
	}
	w.opened = w.opened[:keep]
}

func (w *Writer) newLine(blankBefore bool) {
	if w.ruleAhead {
		w.ruleAhead = false
		all := w.indents
		w.indents = all[:w.startedIndents()]
		w.newLine(true)
		w.write("---")
		w.indents = all
	} else if started := w.startedIndents(); started < len(w.indents) && w.indents[started].tight {
		blankBefore = false
	}
	if len(w.out) > 0 {
		w.write("\n")
		if blankBefore {
			for _, in := range w.indents[:w.startedIndents()] {
				w.write(in.rest)
			}
			w.out = append(bytes.TrimRight(w.out, " "), '\n')
		}
	}
	w.lineStart = len(w.out)
	w.writeIndents()
}

func (w *Writer) startedIndents() (count int) {
	for count < len(w.indents) && w.indents[count].started {
		count++
	}
	return count
}

func (w *Writer) writeIndents() {
	for i := range w.indents {
		if in := &w.indents[i]; in.started {
			w.write(in.rest)
		} else {
			w.write(in.first)
			in.started = true
		}
	}
	w.textStart = len(w.out)
}

func (w *Writer) placeAnchors() {
	if w.layout == inCell {
		return // they lead to the row, which is not written yet
	}
	for _, id := range w.waiting {
		if w.anchors == nil {
			w.anchors = map[string]int{}
		}
		if _, taken := w.anchors[id]; !taken {
			w.anchors[id] = w.lineStart
		}
	}
	w.waiting = w.waiting[:0]
}

// begin writes all that is owed before a text that starts with first.
func (w *Writer) begin(first rune) {
	if w.layout == inHeading && w.startedIndents() == len(w.indents) {
		w.gap = min(w.gap, spaceGap)
	}
	if w.gap >= lineGap {
		w.EndLine()
	}
	shared := 0
	for shared < min(len(w.opened), len(w.wanted)) && w.opened[shared] == w.wanted[shared] {
		shared++
	}
	if shared < len(w.opened) {
		// Emphasis cannot close between punctuation and a letter, nor just where another opens.
		inner := w.lastRune()
		if len(w.opened)-shared > 1 {
			inner = '*'
		}
		touchesLetter := shared == len(w.wanted) && !isWordRune(inner) && isWordRune(first)
		touchesMark := shared < len(w.wanted) && w.wanted[shared].open[0] == w.opened[shared].close[0]
		if w.opened[shared].open != "[" && touchesLetter || touchesMark {
			w.Space()
		}
		w.closeMarks(shared)
	}
	w.writeGap()
	w.openMarks(first)
	w.placeAnchors()
}

func (w *Writer) writeGap() {
	switch {
	case w.layout == inCell && w.gap >= lineGap:
		if len(w.out) > 0 {
			w.write(" <br> ")
		}
		w.writeIndents()
	case w.gap == lineGap && len(w.out) > 0:
		w.write("  ")
		w.newLine(false)
	case w.gap >= lineGap:
		w.newLine(true)
		w.blockStart = w.textStart
	case w.gap == spaceGap && len(w.out) > w.textStart:
		w.write(" ")
	}
	w.gap = noGap
}

func (w *Writer) openMarks(first rune) {
	for i := len(w.opened); i < len(w.wanted); i++ {
		m := w.wanted[i]
		beforePunctuation := unicode.IsPunct(first) || unicode.IsSymbol(first) || i+1 < len(w.wanted)
		switch last := w.lastRune(); {
		case m.open == "[":
			if last == '!' {
				w.escapeLast()
			}
		case beforePunctuation && isWordRune(last): // nor can it open between a letter and punctuation
			w.write(" ")
		}
		w.write(m.open)
		w.opened = append(w.opened, m)
	}
}

func (w *Writer) escapeLast() {
	last := len(w.out) - 1
	w.out = append(w.out[:last], '\\', w.out[last])
}
