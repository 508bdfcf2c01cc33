package layout

import (
	"context"
	"strings"

	"forage/providers/internal/pdf/parallel"
	"forage/providers/internal/symbols"
	"forage/providers/markdown"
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
			out.WriteString(markdown.MarkPage(b.page) + "\n\n")
		}
		out.WriteString(markdown.Indent(texts[i], list.nest(b)) + "\n")
	}
	return Result{Text: strings.TrimSuffix(out.String(), "\n"), Marks: marks}
}

func (b *block) isTightAfter(previous *block) bool {
	return b.kind == previous.kind && (b.kind == entry ||
		b.kind == item && (isBullet(b.marker) == isBullet(previous.marker) || abs(b.indent-previous.indent) > b.first().size))
}

func (w *writer) block(b *block) string {
	var out markdown.Writer
	out.BreakBlock()
	switch b.kind {
	case heading:
		out.Heading(b.level, func() { w.inline(&out, b.lines, Bold|Italic|Mono) })
	case item:
		marker := b.markdownMarker()
		out.Item(marker, false, func() {
			if marker == markdown.Bullet && (!isBullet(b.marker) || b.isAnswer) {
				out.Text(symbols.Ticks(b.marker) + " ")
			}
			w.inline(&out, b.lines, 0)
		})
	case entry:
		out.Item(markdown.Bullet, false, func() { w.inline(&out, withEllipsis(b.lines), Italic|Mono) })
	case code:
		return markdown.Fence(strings.TrimSuffix(listing(b.lines), "\n"), "")
	case tabular:
		return w.table(b.first().table)
	default:
		w.inline(&out, b.lines, 0)
	}
	return out.String()
}

// markdownMarker is an item's number or, since Markdown counts in no other way, a bullet.
func (b *block) markdownMarker() string {
	if number := strings.TrimRight(b.marker, ".)"); number != "" && strings.Trim(number, "0123456789") == "" {
		return number + ". "
	}
	return markdown.Bullet
}

// openItems holds the items that later blocks may belong to, from the outermost in.
type openItems []*block

// nest closes the items that do not hold a block, and returns the indentation of those that do.
func (list *openItems) nest(b *block) string {
	const maxNesting = 6
	listed, width := b.kind == item || b.kind == entry, 0
	for i, open := range *list {
		inside := b.indent > open.textIndent-2 && open.textIndent > open.indent && !b.aside && b.kind != heading &&
			b.kind != tabular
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
	var out markdown.Writer
	var lines []string
	if t.doubt != "" {
		lines = []string{t.doubt, ""}
	}
	widths := t.widths()
	plain := Bold | Italic // in the header
	for i, row := range t.rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = out.Cell(func() {
				for _, part := range parts(cell, widths[j], i == 0) {
					w.inline(&out, part, plain)
					out.BreakLine()
				}
			})
		}
		lines, plain = append(lines, markdown.TableRow(cells)), 0
		if i == 0 {
			lines = append(lines, markdown.TableDivider(len(row)))
		}
	}
	return strings.Join(lines, "\n")
}
