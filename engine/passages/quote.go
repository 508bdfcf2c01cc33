package passages

import (
	"slices"
	"strings"

	"forage/providers/markdown"
)

const (
	// maxLeadIn is the most quoted of the words that lead to code or a list, and maxSequel of what a colon announces.
	maxLeadIn, maxSequel = 240, 700
	// maxTerms bounds the signatures quoted over a definition.
	maxTerms = 600
)

// part is a range within one of a document's blocks.
type part struct {
	markdown.Range
	block int
}

// partsOf gives a hit, shortened to about limit bytes, with its context: a row's caption and header, a definition's
// term, the sentence that leads to code, and what a closing colon announces.
// A tight limit leaves less room for context.
func (r *Ranking) partsOf(hit Hit, limit int) []part {
	d, u := r.documents[hit.Source], hit.unit
	block, quoted := d.blocks[u.block], u.Range
	isLeading, size := limit > guessSize, d.readable(quoted)
	if r.Match == ByMeaning && (size > limit || size > shortParagraph && !isLeading && block.Kind != markdown.Table) {
		quoted, size = hit.Range, d.readable(hit.Range)
	}
	if size > limit {
		if block.Kind == markdown.Fenced && quoted == block.Range() {
			quoted = block.Code().Body
		}
		quoted = r.excerpt(d, quoted, limit)
	}
	parts := []part{{quoted, u.block}}
	add := func(context markdown.Range, block int) {
		if context.Len() > 0 && d.readable(context) <= limit {
			parts = append(parts, part{context, block})
		}
	}
	if terms := d.sections[u.section].terms; r.IsSure() && terms.Len() <= min(maxTerms, limit) {
		for i := d.blockAt(terms.Start); i < len(d.blocks) && d.blocks[i].End() <= terms.End; i++ {
			add(d.blocks[i].Range(), i)
		}
	}
	before := u.block - 1
	for block.Kind == markdown.Item && before >= 0 && d.blocks[before].Kind == markdown.Item {
		before--
	}
	lead, hasLead := d.paragraph(before)
	// A guess by meaning is worth its list or its example only if it leads.
	inFull := r.IsSure() || r.Match == ByMeaning && isLeading
	switch block.Kind {
	case markdown.Table:
		add(block.TableHeader(), u.block)
		if caption, ok := d.caption(u.block); ok {
			add(caption.Range(), before)
		}
	case markdown.Fenced, markdown.Indented:
		if code := block.Code(); code.Closing.Len() > 0 {
			parts = append(parts, part{code.Opening, u.block}, part{code.Closing, u.block})
		}
		if hasLead {
			add(d.lastSentences(lead.Range()), before)
		}
	case markdown.Item:
		if hasLead && inFull && strings.HasSuffix(lead.Text, ":") {
			add(d.lastSentences(lead.Range()), before)
		}
	case markdown.Paragraph, markdown.Verbatim:
		if inFull && (strings.HasSuffix(block.Text, ":") || block.IsBoldLine()) && quoted.End == block.End() {
			parts = append(parts, d.sequel(u.block, min(maxSequel, limit-quoted.Len()))...)
		}
	}
	return parts
}

// paragraph gives block i if it is running text or a caption.
func (d *rankedPage) paragraph(i int) (markdown.Block, bool) {
	if i < 0 || d.blocks[i].Kind != markdown.Paragraph || d.isTitle(i) {
		return markdown.Block{}, false
	}
	return d.blocks[i], true
}

func (d *rankedPage) isTitle(block int) bool {
	entry := d.Contents().EntryAt(d.blocks[block].Offset)
	return entry >= 0 && d.Contents().Entries[entry].Offset == d.blocks[block].Offset
}

func (d *rankedPage) blockAt(offset int) int {
	i, _ := slices.BinarySearchFunc(d.blocks, offset, func(b markdown.Block, offset int) int { return b.Offset - offset })
	return i
}

// sequel gives the code, table or list after a block, as far as there is room.
func (d *rankedPage) sequel(block, room int) (parts []part) {
	for i := block + 1; i < len(d.blocks) && !d.isTitle(i) &&
		(i == block+1 || d.blocks[i].Kind == markdown.Item && d.blocks[i-1].Kind == markdown.Item); i++ {
		next := part{d.blocks[i].Range(), i}
		room -= d.readable(next.Range)
		if room < 0 {
			break
		}
		parts = append(parts, next)
	}
	return parts
}

// sentences splits a range at the ends of sentences and lines, and splits again what is longer than limit.
func (d *rankedPage) sentences(whole markdown.Range, limit int) (all []markdown.Range) {
	text := d.Masked()
	for start, i := whole.Start, whole.Start; i < whole.End; i++ {
		rest := text[i:whole.End]
		stops := len(rest) > 2 && strings.IndexByte(".?!", rest[0]) >= 0 && rest[1] == ' ' && (rest[2] < 'a' || rest[2] > 'z')
		if stops || rest[0] == '\n' || i == whole.End-1 || strings.HasSuffix(text[start:i+1], "。") {
			if sentence := (markdown.Range{Start: start, End: i + 1}); d.readable(sentence) > limit {
				all = append(all, d.split(sentence, max(limit/2, minExcerpt/2))...)
			} else if trimmed := strings.TrimRight(sentence.Of(text), " \n"); trimmed != "" {
				all = append(all, markdown.Range{Start: start, End: start + len(trimmed)})
			}
			start = i + 1
			if stops {
				start++
			}
		}
	}
	return all
}

// lastSentences is the end of a paragraph.
func (d *rankedPage) lastSentences(paragraph markdown.Range) markdown.Range {
	for _, sentence := range d.sentences(paragraph, maxLeadIn) {
		if end := (markdown.Range{Start: sentence.Start, End: paragraph.End}); d.readable(end) <= maxLeadIn {
			return end
		}
	}
	return markdown.Range{}
}

// excerpt finds the run of sentences or lines, within limit, that holds the most of the query.
func (r *Ranking) excerpt(d *rankedPage, whole markdown.Range, limit int) markdown.Range {
	all := d.sentences(whole, limit)
	tallies, sizes := make([]tally, len(all)), make([]int, len(all))
	for i, sentence := range all {
		tallies[i], sizes[i] = d.count(sentence, r.query), d.readable(sentence)+1
	}
	best, bestScore := whole, -1.0
	for first := range all {
		var held tally
		last, size := first, sizes[first]
		held.merge(tallies[first])
		for last+1 < len(all) && size+sizes[last+1] <= limit {
			last++
			held.merge(tallies[last])
			size += sizes[last]
		}
		score := 0.0
		for _, o := range held.found {
			t := r.query.terms[o.term]
			score += t.weight * r.query.concepts[t.concept].weight * r.rarity[o.term]
		}
		if score > bestScore+1e-9 {
			best, bestScore = markdown.Range{Start: all[first].Start, End: all[last].End}, score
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

func (d *rankedPage) adjoins(a, b markdown.Range) bool {
	return strings.TrimSpace(d.Text[a.End:b.Start]) == ""
}

// quote joins parts into Markdown in which tables and code are still whole.
func (d *rankedPage) quote(parts []part, links bool) string {
	var out strings.Builder
	midLine := func(offset int) bool {
		return offset > 0 && offset < len(d.Text) && d.Text[offset-1] != '\n' && d.Text[offset] != '\n'
	}
	for i, p := range parts {
		switch kind := d.blocks[p.block].Kind; {
		case i == 0:
		case d.adjoins(parts[i-1].Range, p.Range):
			out.WriteString(d.Text[parts[i-1].End:p.Start])
		case kind == markdown.Table && parts[i-1].block == p.block:
			out.WriteString("\n")
		case kind == markdown.Fenced && parts[i-1].block == p.block:
			out.WriteString("\n…\n")
		case midLine(parts[i-1].End) || midLine(p.Start):
			out.WriteString("\n\n")
		default:
			out.WriteString("\n\n…\n\n")
		}
		if midLine(p.Start) && (i == 0 || !d.adjoins(parts[i-1].Range, p.Range)) {
			out.WriteString("… ")
		}
		if links {
			out.WriteString(p.Of(d.Text))
		} else {
			out.WriteString(d.Unlink(p.Range).Text)
		}
		if midLine(p.End) && (i+1 == len(parts) || !d.adjoins(p.Range, parts[i+1].Range)) {
			out.WriteString(" …")
		}
	}
	return out.String()
}
