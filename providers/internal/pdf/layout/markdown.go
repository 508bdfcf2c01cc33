package layout

import (
	"strconv"
	"strings"
)

// writer writes blocks as Markdown.
type writer struct {
	strings.Builder
	words vocabulary
	// plain is the styles that mean nothing in this document.
	plain Style
	// list holds the open items, from the outermost in.
	list []openItem
}

type openItem struct {
	*block
	// width is that of its marker in the Markdown, by which what it holds is indented.
	width int
}

func write(blocks []*block, n norms) Result {
	w, marks := &writer{words: vocabularyOf(blocks)}, map[int]int{}
	if n.typewritten {
		w.plain = Mono
	}
	var previous *block
	for _, b := range blocks {
		newPage := previous == nil || b.page > previous.page
		if previous != nil && (newPage || !b.isTightAfter(previous)) {
			w.WriteByte('\n')
		}
		if newPage {
			marks[b.page], w.list = w.Len(), nil
			w.WriteString("<!-- page " + strconv.Itoa(b.page) + " -->\n\n")
		}
		w.block(b)
		previous = b
	}
	return Result{Text: strings.TrimSuffix(w.String(), "\n"), Marks: marks}
}

func (b *block) isTightAfter(previous *block) bool {
	return b.kind == previous.kind && (b.kind == entry || b.kind == item && (isBullet(b.marker) == isBullet(previous.marker) || abs(b.indent-previous.indent) > b.first().size))
}

func (w *writer) block(b *block) {
	indent := w.nest(b)
	text := ""
	switch b.kind {
	case heading:
		text = strings.Repeat("#", min(b.level, maxLevel)) + " " + w.inline(b.lines, Bold|Italic|Mono)
	case item:
		marker, label := "- ", ""
		if number := strings.TrimRight(b.marker, ".)"); strings.Trim(number, "0123456789") == "" {
			marker = number + ". "
		} else if !isBullet(b.marker) {
			label = escape(b.marker, false) + " "
		}
		w.list = append(w.list, openItem{b, len(marker)})
		text = marker + escapeStart(label+w.inline(b.lines, 0))
	case entry:
		w.list = append(w.list, openItem{b, len("- ")})
		text = "- " + escapeStart(w.inline(withEllipsis(b.lines), Italic|Mono))
	case code:
		text = listing(b.lines)
		fence := strings.Repeat("`", max(3, longestRun(text, '`')+1))
		text = fence + "\n" + text + fence
	case tabular:
		text = w.table(b.first().table)
	default:
		text = escapeStart(w.inline(b.lines, 0))
	}
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" {
			w.WriteString(indent + line)
		}
		w.WriteByte('\n')
	}
}

// nest closes the items that do not hold a block, and returns the indentation of those that do.
func (w *writer) nest(b *block) string {
	const maxNesting = 6
	if b.kind == heading || b.kind == tabular || b.aside && b.kind != item {
		w.list = nil
	}
	width := 0
	for i, open := range w.list {
		inside := b.indent > open.textIndent-2 && open.textIndent > open.indent
		if b.kind == item || b.kind == entry {
			// Numbers are set flush right, so their texts tell better whether items are siblings.
			inside = b.indent > open.indent+2 && b.textIndent > open.textIndent+0.7*b.first().size
		} else if len(b.lines) > 1 && b.kind == paragraph {
			inside = inside && b.lines[1].X0 > b.first().X0-2
		}
		if !inside || (open.kind == entry) != (b.kind == entry) || i == maxNesting {
			w.list = w.list[:i]
			break
		}
		width += open.width
	}
	return strings.Repeat(" ", width)
}

// withEllipsis puts three dots before an entry's page numbers.
func withEllipsis(lines []*line) []*line {
	last := lines[len(lines)-1]
	cells := chunksOf(last, nil)
	at := len(last.spans) - len(cells[len(cells)-1].spans)
	before := last.spans[at-1]
	dots := Span{Text: "…", X0: before.X1 + before.Size/4, X1: before.X1 + before.Size/4, Y: last.y, Size: last.size}
	last.spans = append(append(last.spans[:at:at], dots), last.spans[at:]...)
	return lines
}

func (w *writer) table(t *table) string {
	var text strings.Builder
	for i, row := range t.rows {
		plain := Style(0)
		if i == 0 {
			plain = Bold | Italic
		}
		for _, cell := range row {
			text.WriteString("| " + strings.ReplaceAll(w.inline(cell, plain), "|", `\|`) + " ")
		}
		if text.WriteString("|\n"); i == 0 {
			text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func longestRun(text string, c byte) (longest int) {
	run := 0
	for i := range len(text) {
		if run++; text[i] != c {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
