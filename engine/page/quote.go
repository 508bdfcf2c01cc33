package page

import (
	"slices"
	"strings"

	"forage/engine/internal/words"
)

const (
	// maxLeadIn is the most quoted of the words that lead to code or a list, and maxSequel of what a colon announces.
	maxLeadIn, maxSequel = 240, 700
	// maxTerms bounds the signatures quoted over a definition.
	maxTerms = 600
)

// part is a range within one of a document's blocks.
type part struct {
	Range
	block int
}

// partsOf gives a hit, shortened to about limit bytes, with its context: a row's caption and header, a definition's
// term, the sentence that leads to code, and what a closing colon announces. A tight limit leaves less room for context.
func (r *Ranking) partsOf(hit Hit, limit int) []part {
	d, u := r.documents[hit.Source], hit.unit
	block, quoted := d.blocks[u.block], u.Range
	if len(d.text(part{quoted, u.block}, false)) > limit {
		if block.Kind == Fenced && quoted == block.extent() {
			_, quoted, _ = fenceParts(block)
		}
		quoted = r.excerpt(d.Text, quoted, block.Kind, limit)
	}
	parts := []part{{quoted, u.block}}
	add := func(context Range, block int) {
		if context.size() > 0 && len(d.text(part{context, block}, false)) <= limit {
			parts = append(parts, part{context, block})
		}
	}
	if terms := d.sections[u.section].terms; !r.Weak && terms.size() <= min(maxTerms, limit) {
		for i := d.blockAt(terms.Start); i < len(d.blocks) && d.blocks[i].End() <= terms.End; i++ {
			add(d.blocks[i].extent(), i)
		}
	}
	before := u.block - 1
	for block.Kind == Item && before >= 0 && d.blocks[before].Kind == Item {
		before--
	}
	lead, hasLead := d.paragraph(before)
	switch block.Kind {
	case Table:
		add(tableHeader(block), u.block)
		if caption, ok := d.caption(u.block); ok {
			add(caption.extent(), before)
		}
	case Fenced, Indented:
		if opening, _, closing := fenceParts(block); opening.size() > 0 && closing.size() > 0 {
			parts = append(parts, part{opening, u.block}, part{closing, u.block})
		}
		if hasLead {
			add(lastSentences(d.Text, lead.extent()), before)
		}
	case Item:
		if hasLead && !r.Weak && strings.HasSuffix(lead.Text, ":") {
			add(lastSentences(d.Text, lead.extent()), before)
		}
	case Paragraph:
		if !r.Weak && (strings.HasSuffix(block.Text, ":") || isBoldLine(block)) && quoted.End == block.End() {
			parts = append(parts, d.sequel(u.block, min(maxSequel, limit-quoted.size()))...)
		}
	}
	return parts
}

// paragraph gives block i if it is running text or a caption.
func (d *document) paragraph(i int) (Block, bool) {
	if i < 0 || d.blocks[i].Kind != Paragraph || d.isTitle(i) {
		return Block{}, false
	}
	_, isPageMark := PageNumber(d.blocks[i].Text)
	return d.blocks[i], !isPageMark
}

func (d *document) isTitle(block int) bool {
	entry := d.contents.entryAt(d.blocks[block].Offset)
	return entry >= 0 && d.contents.Entries[entry].Offset == d.blocks[block].Offset
}

func (d *document) blockAt(offset int) int {
	i, _ := slices.BinarySearchFunc(d.blocks, offset, func(b Block, offset int) int { return b.Offset - offset })
	return i
}

// sequel gives the code, table or list after a block, as far as there is room.
func (d *document) sequel(block, room int) (parts []part) {
	for i := block + 1; i < len(d.blocks) && !d.isTitle(i) && (i == block+1 || d.blocks[i].Kind == Item && d.blocks[i-1].Kind == Item); i++ {
		next := part{d.blocks[i].extent(), i}
		if room -= len(d.text(next, false)); room < 0 {
			break
		}
		parts = append(parts, next)
	}
	return parts
}

// sentences splits a range at the ends of sentences and lines, and splits again what is longer than limit.
func sentences(text string, whole Range, limit int) (all []Range) {
	for start, i := whole.Start, whole.Start; i < whole.End; i++ {
		rest := text[i:whole.End]
		i += max(words.LinkTarget(rest)-1, 0)
		stops := len(rest) > 2 && strings.IndexByte(".?!", rest[0]) >= 0 && rest[1] == ' ' && (rest[2] < 'a' || rest[2] > 'z')
		if stops || rest[0] == '\n' || i == whole.End-1 || strings.HasSuffix(text[start:i+1], "。") {
			if sentence := (Range{start, i + 1}); len(WithoutLinks(sentence.of(text))) > limit {
				all = append(all, split(text, sentence, max(limit/2, minExcerpt/2), false)...)
			} else if trimmed := strings.TrimRight(sentence.of(text), " \n"); trimmed != "" {
				all = append(all, Range{start, start + len(trimmed)})
			}
			if start = i + 1; stops {
				start++
			}
		}
	}
	return all
}

// lastSentences is the end of a paragraph.
func lastSentences(text string, paragraph Range) Range {
	for _, sentence := range sentences(text, paragraph, maxLeadIn) {
		if end := (Range{sentence.Start, paragraph.End}); len(WithoutLinks(end.of(text))) <= maxLeadIn {
			return end
		}
	}
	return Range{}
}

// excerpt finds the run of sentences or lines, within limit, that holds the most of the query.
func (r *Ranking) excerpt(text string, whole Range, kind Kind, limit int) Range {
	tokens := words.Markdown
	if kind == Fenced || kind == Indented {
		tokens = words.Plain
	}
	all := sentences(text, whole, limit)
	tallies, sizes := make([]tally, len(all)), make([]int, len(all))
	for i, sentence := range all {
		tallies[i], sizes[i] = r.query.count(tokens(sentence.of(text))), len(WithoutLinks(sentence.of(text)))+1
	}
	best, bestScore := whole, -1.0
	for first := range all {
		var held tally
		last, size := first, sizes[first]
		for held.merge(tallies[first]); last+1 < len(all) && size+sizes[last+1] <= limit; held.merge(tallies[last]) {
			last++
			size += sizes[last]
		}
		score := 0.0
		for _, o := range held.found {
			t := r.query.terms[o.term]
			score += t.weight * r.query.concepts[t.concept].weight * r.rarity[o.term]
		}
		if score > bestScore+1e-9 {
			best, bestScore = Range{all[first].Start, all[last].End}, score
		}
	}
	return best
}

// mergeParts puts parts in page order, and joins those of a block that overlap.
func mergeParts(parts []part) (merged []part) {
	slices.SortFunc(parts, func(a, b part) int { return a.Start - b.Start })
	for _, p := range parts {
		if last := len(merged) - 1; last >= 0 && merged[last].block == p.block && p.Start <= merged[last].End+1 {
			merged[last].End = max(merged[last].End, p.End)
		} else {
			merged = append(merged, p)
		}
	}
	return merged
}

func (d *document) adjoins(a, b Range) bool { return strings.TrimSpace(d.Text[a.End:b.Start]) == "" }

func (d *document) text(p part, links bool) string {
	if kind := d.blocks[p.block].Kind; links || kind == Fenced || kind == Indented {
		return p.of(d.Text)
	}
	return without(d.Text, p.Range, appendLinkMarkup(nil, d.Text, p.Range))
}

// quote joins parts into Markdown in which tables and code are still whole.
func (d *document) quote(parts []part, links bool) string {
	var out strings.Builder
	midLine := func(offset int) bool {
		return offset > 0 && offset < len(d.Text) && d.Text[offset-1] != '\n' && d.Text[offset] != '\n'
	}
	for i, p := range parts {
		switch kind := d.blocks[p.block].Kind; {
		case i == 0:
		case d.adjoins(parts[i-1].Range, p.Range):
			out.WriteString(d.Text[parts[i-1].End:p.Start])
		case kind == Table && parts[i-1].block == p.block:
			out.WriteString("\n")
		case kind == Fenced && parts[i-1].block == p.block:
			out.WriteString("\n…\n")
		case midLine(parts[i-1].End) || midLine(p.Start):
			out.WriteString("\n\n")
		default:
			out.WriteString("\n\n…\n\n")
		}
		if midLine(p.Start) && (i == 0 || !d.adjoins(parts[i-1].Range, p.Range)) {
			out.WriteString("… ")
		}
		out.WriteString(d.text(p, links))
		if midLine(p.End) && (i+1 == len(parts) || !d.adjoins(p.Range, parts[i+1].Range)) {
			out.WriteString(" …")
		}
	}
	return out.String()
}
