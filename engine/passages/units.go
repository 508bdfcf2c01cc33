package passages

import (
	"slices"
	"strings"

	"forage/engine/words"
	"forage/providers/markdown"
)

const (
	// Prose past maxProse bytes, and code past maxCode, is ranked in pieces of about pieceSize.
	maxProse, maxCode, pieceSize = 1800, 2500, 700
)

// rankedPage is a source cut into what is ranked, with what each part holds of one query.
type rankedPage struct {
	*markdown.Document
	blocks   []markdown.Block
	sections []section
	units    []unit
	// isProse says that the model can read it. It is set only when the words are not sure.
	isProse bool
	// lower is the masked text in lower case, once a name has been looked for in it.
	lower string
	// trees has the places to cut each section that has been quoted.
	trees []*piece
	// In a file, entryRoots has those of each definition or value, and directives the preprocessor's lines.
	entryRoots map[*markdown.Entry]*piece
	directives []markdown.Range
}

// section is the text under one title, or under several in a row, up to the next title or page mark.
type section struct {
	// terms is where its defined terms are, if it has any.
	terms markdown.Range
	// title tallies its own titles, and above what gives it context: the titles over it, and a signature's parameters.
	title, above, body tally
	score, coverage    float64
	// nameShare says how nearly the query names it, if it is a definition or a value in a file.
	nameShare float64
}

// unit is a paragraph, a list item, a table's row or a code block, or a piece of a long one.
type unit struct {
	markdown.Range
	// block and section are indexes into the document's, and position counts the section's units before it.
	block, section, position int
	tally
	// header tallies a row's caption and column names, and opensTable marks the first row.
	header     *tally
	opensTable bool
	// isLone marks lines of a file that are a section to themselves.
	isLone bool
}

func newRankedPage(source *markdown.Document, q *query) *rankedPage {
	d := &rankedPage{Document: source, blocks: source.Blocks()}
	switch file := d.File(); {
	case d.hasEntries():
		d.addEntries(q)
	case file.IsCode() && file.Body.Len() > maxCode:
		for _, record := range d.records(file.Body) {
			d.addLoneUnit(record, section{}, q)
		}
	default:
		d.addBlocks(q, isLog)
	}
	return d
}

// addBlocks cuts a page at its titles and blocks, and a log into its records.
func (d *rankedPage) addBlocks(q *query, isLog func(markdown.Block) bool) {
	d.sections = []section{{}}
	entries := d.Contents().Entries
	names := make([]tally, 0, len(entries))
	position := 0
	for i, block := range d.blocks {
		isPageMark := block.Kind == markdown.PageMark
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
		if isPageMark || block.Kind == markdown.Rule || isTitle && i+1 < len(d.blocks) {
			continue
		}
		if isLog(block) {
			titles, first := section{title: s.title, above: s.above}, len(d.units)
			for _, record := range d.records(block.Range()) {
				d.addLoneUnit(record, titles, q)
			}
			d.units[first].position = position
			d.sections, position = append(d.sections, titles), position+1
			continue
		}
		header := d.headerTally(i, q)
		for n, extent := range d.unitsOf(block) {
			u := unit{
				Range: extent, block: i, section: len(d.sections) - 1, position: position, header: header,
				opensTable: header != nil && n == 0,
			}
			u.tally = d.count(extent, q)
			s.body.merge(u.tally)
			d.units = append(d.units, u)
			position++
		}
	}
}

// headerTally is nil unless the block is a table.
func (d *rankedPage) headerTally(block int, q *query) *tally {
	if d.blocks[block].Kind != markdown.Table {
		return nil
	}
	header := d.count(d.blocks[block].TableHeader(), q)
	if caption, ok := d.caption(block); ok {
		header.merge(d.count(caption.Range(), q))
	}
	return &header
}

func (d *rankedPage) count(r markdown.Range, q *query) tally {
	if len(q.terms) == 0 {
		return tally{}
	}
	return q.count(words.Of(r.Of(d.Masked())))
}

// readable counts the bytes of a range, less its images and the targets of its links.
func (d *rankedPage) readable(r markdown.Range) int { return len(d.Unlink(r).Text) }

// caption is the short paragraph right above a table.
func (d *rankedPage) caption(table int) (markdown.Block, bool) {
	if table == 0 || d.isTitle(table-1) {
		return markdown.Block{}, false
	}
	return d.blocks[table-1], d.blocks[table-1].MayBeCaption()
}

func (d *rankedPage) isTitle(block int) bool { return d.startsEntry(d.blocks[block].Offset) }

func (d *rankedPage) startsEntry(offset int) bool {
	entry := d.Contents().EntryAt(offset)
	return entry >= 0 && d.Contents().Entries[entry].Offset == offset
}

// addTitle takes in an entry, whose name is the last that names tallies.
func (s *section) addTitle(entry markdown.Entry, names []tally, entries []markdown.Entry, q *query) {
	if !entry.IsTerm() || s.terms.End == 0 {
		s.terms, s.above = markdown.Range{}, tally{}
		for i := entry.Parent; i >= 0; i = entries[i].Parent {
			s.above.merge(names[i])
		}
	}
	s.title.merge(names[len(names)-1])
	if entry.IsTerm() {
		if s.terms.End == 0 {
			s.terms.Start = entry.Offset
		}
		s.terms.End = entry.Body
		s.above.merge(q.count(words.Of(strings.TrimPrefix(entry.Title, entry.Name()))))
	}
}

func (t *tally) merge(other tally) {
	for _, o := range other.found {
		t.add(o.term, o.count)
	}
	t.length += other.length
	t.hasPhrase = t.hasPhrase || other.hasPhrase
}

func (d *rankedPage) unitsOf(block markdown.Block) (units []markdown.Range) {
	switch {
	case block.Kind == markdown.Table && block.TableHeader().End < block.End():
		rows := markdown.Range{Start: block.TableHeader().End + 1, End: block.End()}
		for row := range rows.Lines(d.Text) {
			if row.Len() > largeBlock {
				units = append(units, d.split(row, pieceSize)...)
			} else {
				units = append(units, row)
			}
		}
		return units
	case block.Kind == markdown.Fenced && len(block.Text) > maxCode:
		return d.split(block.Code().Body, pieceSize)
	case block.Kind != markdown.Fenced && len(block.Text) > maxProse && d.readable(block.Range()) > maxProse:
		return d.split(block.Range(), pieceSize)
	}
	return []markdown.Range{block.Range()}
}

// linkFactor discounts text whose lines are only links, and most of all those within the page:
// a table of contents names everything and explains nothing.
func (d *rankedPage) linkFactor(r markdown.Range) float64 {
	lines, worth := 0.0, 0.0
	for line := range r.Lines(d.Text) {
		if strings.TrimSpace(line.Of(d.Text)) != "" {
			lines++
			worth += d.lineWorth(line)
		}
	}
	return worth / max(lines, 1)
}

func (d *rankedPage) lineWorth(line markdown.Range) float64 {
	const otherPage, samePage = 0.5, 0.15
	links := slices.Collect(d.LinksIn(line))
	if len(links) == 0 {
		return 1
	}
	before := d.Text[line.Start:links[0].Start]
	after := strings.TrimSpace(d.Text[min(links[len(links)-1].End, line.End):line.End]) // a link may run on past it
	switch {
	case strings.TrimSpace(before) != markdown.Marker(before), after != "" && !strings.HasSuffix(after, ")"):
		return 1
	case slices.ContainsFunc(links, func(link markdown.Span) bool {
		return strings.HasPrefix(link.Target.Of(d.Text), "#")
	}):
		return samePage
	}
	return otherPage
}
