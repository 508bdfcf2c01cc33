package passages

import (
	"slices"
	"sort"
	"strings"

	"forage/providers/markdown"
)

// gapMark stands wherever some of a section is left out.
const gapMark = "…"

// merge puts ranges in page order, and joins those that have no text between them.
func (d *rankedPage) merge(ranges []markdown.Range) (merged []markdown.Range) {
	slices.SortFunc(ranges, func(a, b markdown.Range) int { return a.Start - b.Start })
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && (r.Start <= merged[last].End || d.isBlank(merged[last].End, r.Start)) {
			merged[last].End = max(merged[last].End, r.End)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// isBlank reports a gap of only white space, or of the empty lines of a quote.
func (d *rankedPage) isBlank(start, end int) bool {
	space := " \t\n"
	if d.blocks[d.blockAt(start)].Kind == markdown.Quote {
		if _, inCode := d.CodeBlockAt(start); !inCode {
			space += ">"
		}
	}
	return strings.TrimLeft(d.Text[start:end], space) == ""
}

// blockAt gives the index of the last block that starts at or before an offset.
func (d *rankedPage) blockAt(offset int) int {
	return max(sort.Search(len(d.blocks), func(i int) bool { return d.blocks[i].Offset > offset })-1, 0)
}

// quote writes the merged ranges of one section as Markdown, with a mark for each gap between them, and at its ends.
func (d *rankedPage) quote(ranges []markdown.Range, links bool) string {
	var out strings.Builder
	for i, r := range ranges {
		if i == 0 {
			out.WriteString(d.markBefore(r.Start))
		} else {
			out.WriteString(d.markBetween(ranges[i-1].End, r.Start))
		}
		if links {
			out.WriteString(r.Of(d.Text))
		} else {
			out.WriteString(d.Unlink(r).Text)
		}
	}
	return out.String() + d.markAfter(ranges[len(ranges)-1].End)
}

// markBefore opens a quote.
func (d *rankedPage) markBefore(start int) string {
	block, mark := d.blockAt(start), d.markOfHead(start)
	if mark == "" && !d.isTitle(block) && d.sectionGoesOn(block, -1) {
		return gapMark + "\n\n"
	}
	return mark
}

// markAfter ends a quote.
func (d *rankedPage) markAfter(end int) string {
	mark := d.markOfTail(end)
	if mark == "" && d.sectionGoesOn(d.blockAt(end-1), 1) {
		return "\n\n" + gapMark
	}
	return mark
}

// markOfHead stands for what a block has before an offset, if anything.
func (d *rankedPage) markOfHead(start int) string {
	switch {
	case d.isMidLine(start):
		return gapMark + " "
	case start > d.blocks[d.blockAt(start)].Offset:
		return d.markLine(start) + "\n"
	}
	return ""
}

// markOfTail stands for what a block has after an offset, if anything.
func (d *rankedPage) markOfTail(end int) string {
	switch {
	case d.isBlank(end, max(end, d.blocks[d.blockAt(end-1)].End())):
		return ""
	case d.isMidLine(end):
		return " " + gapMark
	}
	return "\n" + d.markLine(end+1)
}

// markBetweenBlocks has a line for the blocks that are left out, unless a sentence's mark is next to it.
func (d *rankedPage) markBetweenBlocks(end, start int) string {
	tail, head := d.markOfTail(end), d.markOfHead(start)
	if d.blockAt(end-1)+1 == d.blockAt(start) || tail == " "+gapMark || head == gapMark+" " {
		return tail + "\n\n" + head
	}
	return tail + "\n\n" + gapMark + "\n\n" + head
}

// markBetween stands for a gap, in a way that leaves a table or code still one.
func (d *rankedPage) markBetween(end, start int) string {
	if d.blockAt(end-1) != d.blockAt(start) {
		return d.markBetweenBlocks(end, start)
	}
	switch {
	case !strings.Contains(d.Text[end:start], "\n"), d.isMidLine(end) && d.isMidLine(start):
		return " " + gapMark + " "
	case d.isMidLine(end):
		return " " + gapMark + "\n"
	case d.isMidLine(start):
		return "\n" + d.markLine(start) + " "
	}
	return "\n" + d.markLine(end+1) + "\n"
}

// markLine is the mark as a line like the first with text from an offset on: a row, or as deeply indented.
func (d *rankedPage) markLine(offset int) string {
	kind, margin := d.blocks[d.blockAt(offset)].Kind, " \t"
	if kind == markdown.Table {
		return markdown.TableRow([]string{gapMark})
	}
	if kind == markdown.Quote {
		margin += ">"
	}
	text := len(d.Text) - len(strings.TrimLeft(d.Text[offset:], margin+"\n"))
	line := d.Text[strings.LastIndexByte(d.Text[:text], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, margin))] + gapMark
}

func (d *rankedPage) isMidLine(offset int) bool {
	return offset > 0 && offset < len(d.Text) && d.Text[offset-1] != '\n' && d.Text[offset] != '\n'
}

// sectionGoesOn reports text before (-1) or after (1) a block, short of the next title.
func (d *rankedPage) sectionGoesOn(block, step int) bool {
	for i := block + step; i >= 0 && i < len(d.blocks); i += step {
		if kind := d.blocks[i].Kind; kind != markdown.PageMark && kind != markdown.Rule {
			return !d.isTitle(i)
		}
	}
	return false
}
