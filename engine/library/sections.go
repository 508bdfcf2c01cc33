package library

import (
	"cmp"
	"slices"

	"forage/engine/words"
	"forage/providers/markdown"
)

// A section ends at the first block or line past this many bytes of readable text.
const sectionBytes = 1500

// pageSection is the unit that a page is ranked by.
type pageSection struct {
	markdown.Range
	markdown.Location
	// name is the heading, term or table row's identifier that it starts with, if any.
	name     string
	namesRow bool
	// readable counts the bytes under its title, less link targets; linked, those of them in links.
	readable, linked int
}

// sectionsOf cuts a text at headings, defined terms, rows that define an identifier and a PDF's pages,
// and again where it runs long.
func sectionsOf(page *markdown.Document) (all []pageSection) {
	contents := page.Contents()
	entries, anchorAt := contents.Entries, map[int]string{}
	for id, offset := range page.Anchors {
		anchorAt[offset] = max(anchorAt[offset], id)
	}
	open := func(offset int, name string, namesRow bool) {
		if len(all) < maxSections {
			place := contents.Locate(offset)
			if len(place.Path) > 0 && contents.Entries[0].Level == 1 && place.Fragment == contents.Entries[0].Fragment {
				place.Fragment = "" // the title's section is the whole page
			}
			all = append(all, pageSection{Range: markdown.Range{Start: offset}, Location: place, name: name, namesRow: namesRow})
		}
	}
	for block := range page.BlocksFrom(0) {
		if len(entries) > 0 && entries[0].Offset == block.Offset {
			open(block.Offset, entries[0].Name(), false)
			all[len(all)-1].End, entries = block.End(), entries[1:]
			continue
		}
		if block.Kind == markdown.PageMark {
			open(block.Offset, "", false)
			all[len(all)-1].End = block.End()
			continue
		}
		pieces := block.Range().Lines(page.Text)
		if block.Kind == markdown.Fenced || block.Kind != markdown.Table && len(block.Text) < sectionBytes {
			pieces = slices.Values([]markdown.Range{block.Range()})
		}
		for piece := range pieces {
			if name := definedByRow(page, block, piece); name != "" {
				open(piece.Start, name, true)
				all[len(all)-1].Fragment = cmp.Or(anchorAt[piece.Start], all[len(all)-1].Fragment)
			} else if len(all) == 0 || all[len(all)-1].readable > sectionBytes {
				open(piece.Start, "", false)
			}
			all[len(all)-1].extend(page, piece)
		}
	}
	return all
}

// definedByRow is the identifier, in code, with which a row of a reference table starts.
func definedByRow(page *markdown.Document, block markdown.Block, row markdown.Range) string {
	if block.Kind != markdown.Table {
		return ""
	}
	return identifierOf(page, row)
}

func identifierOf(page *markdown.Document, row markdown.Range) string {
	spans := page.SpansIn(row)
	if len(spans) == 0 || spans[0].Kind != markdown.SpanCode {
		return ""
	}
	line := row.Of(page.Masked())
	for token := range words.Of(line) {
		if token.Kind == words.Identifier && row.Start+token.Start > spans[0].Start {
			return line[token.Start:token.End]
		}
		break
	}
	return ""
}

func (s *pageSection) extend(page *markdown.Document, piece markdown.Range) {
	s.End = piece.End
	s.readable += piece.Len()
	for link := range page.LinksIn(piece) {
		s.readable -= link.End - link.Label.End
		s.linked += link.Label.End - link.Start
	}
}

// isLinkList reports a table of contents or an index, which names everything and explains nothing.
func (s pageSection) isLinkList() bool { return 2*s.linked > s.readable }
