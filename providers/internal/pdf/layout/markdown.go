package layout

import (
	"context"
	"strconv"
	"strings"

	"forage/providers/internal/pdf/parallel"
)

// writer writes single blocks as Markdown.
type writer struct {
	words vocabulary
	// plain is the styles that mean nothing in this document.
	plain Style
}

func write(ctx context.Context, blocks []*block, n norms) Result {
	w := &writer{words: vocabularyOf(blocks)}
	if n.typewritten {
		w.plain = Mono
	}
	texts := make([]string, len(blocks))
	parallel.For(ctx, len(blocks), func(i int) { texts[i] = w.block(blocks[i]) })
	var out strings.Builder
	var list openItems
	marks := map[int]int{}
	for i, b := range blocks {
		newPage := i == 0 || b.page > blocks[i-1].page
		if i > 0 && (newPage || !b.isTightAfter(blocks[i-1])) {
			out.WriteByte('\n')
		}
		if newPage {
			marks[b.page], list = out.Len(), nil
			out.WriteString("<!-- page " + strconv.Itoa(b.page) + " -->\n\n")
		}
		indent := list.nest(b)
		for line := range strings.SplitSeq(texts[i], "\n") {
			if line != "" {
				out.WriteString(indent + line)
			}
			out.WriteByte('\n')
		}
	}
	return Result{Text: strings.TrimSuffix(out.String(), "\n"), Marks: marks}
}

func (b *block) isTightAfter(previous *block) bool {
	return b.kind == previous.kind && (b.kind == entry || b.kind == item && (isBullet(b.marker) == isBullet(previous.marker) || abs(b.indent-previous.indent) > b.first().size))
}

func (w *writer) block(b *block) string {
	switch b.kind {
	case heading:
		return strings.Repeat("#", min(b.level, maxLevel)) + " " + w.inline(b.lines, Bold|Italic|Mono)
	case item:
		marker, label := b.markdownMarker(), ""
		if marker == bullet && !isBullet(b.marker) {
			label = escape(b.marker, false) + " "
		}
		return marker + escapeStart(label+w.inline(b.lines, 0))
	case entry:
		return bullet + escapeStart(w.inline(withEllipsis(b.lines), Italic|Mono))
	case code:
		text := listing(b.lines)
		fence := strings.Repeat("`", max(3, longestRun(text, '`')+1))
		return fence + "\n" + text + fence
	case tabular:
		return w.table(b.first().table)
	}
	return escapeStart(w.inline(b.lines, 0))
}

const bullet = "- "

// markdownMarker is an item's number or, since Markdown counts in no other way, a bullet.
func (b *block) markdownMarker() string {
	if number := strings.TrimRight(b.marker, ".)"); number != "" && strings.Trim(number, "0123456789") == "" {
		return number + ". "
	}
	return bullet
}

// openItems holds the items that later blocks may belong to, from the outermost in.
type openItems []*block

// nest closes the items that do not hold a block, and returns the indentation of those that do.
func (list *openItems) nest(b *block) string {
	const maxNesting = 6
	listed, width := b.kind == item || b.kind == entry, 0
	for i, open := range *list {
		inside := b.indent > open.textIndent-2 && open.textIndent > open.indent && !b.aside && b.kind != heading && b.kind != tabular
		if listed {
			// Numbers are set flush right, so their texts tell better whether items are siblings.
			inside = b.indent > open.indent+2 && b.textIndent > open.textIndent+0.7*b.first().size
		} else if len(b.lines) > 1 && b.kind == paragraph {
			inside = inside && b.lines[1].X0 > b.first().X0-2
		}
		if !inside || (open.kind == entry) != (b.kind == entry) || i == maxNesting {
			*list = (*list)[:i]
			break
		}
		width += len(open.markdownMarker())
	}
	if listed {
		*list = append(*list, b)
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
