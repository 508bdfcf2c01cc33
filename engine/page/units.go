package page

import (
	"slices"
	"strings"

	"forage/engine/internal/words"
)

const (
	// Prose past maxProse bytes, and code past maxCode, is ranked in pieces of about pieceSize.
	maxProse, maxCode, pieceSize = 1800, 2500, 700
	// maxCaption is the longest paragraph that may be a table's caption.
	maxCaption = 300
)

// document is a source cut into what is ranked, with what each part holds of one query.
type document struct {
	Source
	contents *Contents
	blocks   []Block
	sections []section
	units    []unit
}

// section is the text under one title, or under several in a row, up to the next title or page mark.
type section struct {
	// terms is where its defined terms are, if it has any.
	terms Range
	// title tallies its own titles, and above what gives it context: the titles over it, and a signature's parameters.
	title, above, body tally
	score, coverage    float64
}

// unit is a paragraph, a list item, a table's row or a code block, or a piece of a long one.
type unit struct {
	Range
	// block and section are indexes into the document's, and position counts the section's units before it.
	block, section, position int
	tally
	// header tallies a row's caption and column names, and opensTable marks the first row.
	header     *tally
	opensTable bool
}

func newDocument(source Source, q *query) *document {
	d := &document{Source: source, contents: ContentsOf(source.Text, source.Anchors), blocks: slices.Collect(Blocks(source.Text)), sections: []section{{}}}
	entries, names := d.contents.Entries, make([]tally, 0, len(d.contents.Entries))
	position := 0
	for i, block := range d.blocks {
		_, isPageMark := PageNumber(block.Text)
		isTitle := len(names) < len(entries) && entries[len(names)].Offset == block.Offset
		switch last := d.sections[len(d.sections)-1]; {
		case position > 0 && isTitle:
			d.sections, position = append(d.sections, section{}), 0
		case position > 0 && isPageMark:
			d.sections, position = append(d.sections, section{title: last.title, above: last.above}), 0
		}
		s := &d.sections[len(d.sections)-1]
		if isTitle {
			if i == 0 || !d.isTitle(i-1) {
				*s = section{} // it may have carried a title over a page mark
			}
			entry := entries[len(names)]
			names = append(names, q.countName(entry.Name()))
			s.addTitle(entry, names, entries, q)
		}
		// A title counts through the text under it, unless the page ends there.
		if isPageMark || block.Kind == Rule || isTitle && i+1 < len(d.blocks) {
			continue
		}
		header := d.headerTally(i, q)
		for n, extent := range unitsOf(source.Text, block) {
			u := unit{Range: extent, block: i, section: len(d.sections) - 1, position: position, header: header, opensTable: header != nil && n == 0}
			if block.Kind == Fenced || block.Kind == Indented {
				u.tally = q.count(words.Plain(extent.of(source.Text)))
			} else {
				u.tally = q.count(words.Markdown(extent.of(source.Text)))
			}
			s.body.merge(u.tally)
			d.units = append(d.units, u)
			position++
		}
	}
	return d
}

// headerTally is nil unless the block is a table.
func (d *document) headerTally(block int, q *query) *tally {
	if d.blocks[block].Kind != Table {
		return nil
	}
	header := q.count(words.Markdown(lineAt(d.blocks[block].Text, 0)))
	if caption, ok := d.caption(block); ok {
		header.merge(q.count(words.Markdown(caption.Text)))
	}
	return &header
}

// caption is the short paragraph right above a table.
func (d *document) caption(table int) (Block, bool) {
	paragraph, ok := d.paragraph(table - 1)
	return paragraph, ok && len(paragraph.Text) <= maxCaption
}

// addTitle takes in an entry, whose name is the last that names tallies.
func (s *section) addTitle(entry Entry, names []tally, entries []Entry, q *query) {
	if !entry.IsTerm() || s.terms.End == 0 {
		s.terms, s.above = Range{}, tally{}
		for i := entry.parent; i >= 0; i = entries[i].parent {
			s.above.merge(names[i])
		}
	}
	s.title.merge(names[len(names)-1])
	if entry.IsTerm() {
		if s.terms.End == 0 {
			s.terms.Start = entry.Offset
		}
		s.terms.End = entry.body
		s.above.merge(q.count(words.Plain(strings.TrimPrefix(entry.Title, entry.Name()))))
	}
}

func (t *tally) merge(other tally) {
	for _, o := range other.found {
		t.add(o.term, o.count)
	}
	t.length += other.length
	t.hasPhrase = t.hasPhrase || other.hasPhrase
}

func unitsOf(text string, block Block) (units []Range) {
	switch {
	case block.Kind == Table && tableHeader(block).End < block.End():
		for at := tableHeader(block).End + 1; at < block.End(); {
			row := Range{at, at + len(lineAt(text, at))}
			if at = row.End + 1; row.size() > largeBlock {
				units = append(units, split(text, row, pieceSize, false)...)
			} else {
				units = append(units, row)
			}
		}
		return units
	case block.Kind == Fenced && len(block.Text) > maxCode:
		_, body, _ := fenceParts(block)
		return split(text, body, pieceSize, false)
	case block.Kind != Fenced && len(block.Text) > maxProse && len(WithoutLinks(block.Text)) > maxProse:
		return split(text, block.extent(), pieceSize, true)
	}
	return []Range{block.extent()}
}

// tableHeader is a table's first row, with the dashes under it.
func tableHeader(table Block) Range {
	first := len(lineAt(table.Text, 0)) + 1
	return Range{table.Offset, table.Offset + first + len(lineAt(table.Text, first))}
}

// linkFactor discounts text whose lines are only links, and most of all those within the page:
// a table of contents names everything and explains nothing.
func linkFactor(text string) float64 {
	const otherPage, samePage = 0.5, 0.15
	lines, worth := 0.0, 0.0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		switch lines++; {
		case !strings.HasPrefix(strings.TrimPrefix(line, Marker(line)+" "), "[") || !strings.HasSuffix(line, ")"):
			worth++
		case strings.Contains(line, "](#"):
			worth += samePage
		default:
			worth += otherPage
		}
	}
	return worth / max(lines, 1)
}
