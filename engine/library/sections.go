package library

import (
	"cmp"
	"slices"
	"strings"

	"forage/engine/internal/words"
	"forage/engine/page"
)

// A section ends at the first block or line past this many bytes of readable text.
const sectionBytes = 1500

// pageSection is the unit that a page is ranked by.
type pageSection struct {
	page.Range
	page.Place
	// name is the heading, term or table row's identifier that it starts with, if any.
	name     string
	namesRow bool
	// readable counts the bytes under its title, less link targets; linked, those of them in links.
	readable, linked int
}

// sectionsOf cuts a text at headings, defined terms, rows that define an identifier and a PDF's pages, and again where it runs long.
func sectionsOf(text string, anchors map[string]int) (all []pageSection) {
	contents := page.ContentsOf(text, anchors)
	entries, anchorAt := contents.Entries, map[int]string{}
	for id, offset := range anchors {
		anchorAt[offset] = max(anchorAt[offset], id)
	}
	open := func(offset int, name string, namesRow bool) {
		if len(all) < maxSections {
			place := contents.PlaceOf(offset)
			if len(place.Path) > 0 && contents.Entries[0].Level == 1 && place.Fragment == contents.Entries[0].Fragment {
				place.Fragment = "" // the title's section is the whole page
			}
			all = append(all, pageSection{Range: page.Range{Start: offset}, Place: place, name: name, namesRow: namesRow})
		}
	}
	for block := range page.Blocks(text) {
		if len(entries) > 0 && entries[0].Offset == block.Offset {
			open(block.Offset, entries[0].Name(), false)
			all[len(all)-1].End, entries = block.End(), entries[1:]
			continue
		}
		if _, isMark := page.PageNumber(block.Text); isMark {
			open(block.Offset, "", false)
			all[len(all)-1].End = block.End()
			continue
		}
		pieces := strings.Lines(block.Text)
		if block.Kind == page.Fenced || block.Kind != page.Table && len(block.Text) < sectionBytes {
			pieces = slices.Values([]string{block.Text})
		}
		offset := block.Offset
		for piece := range pieces {
			if name := definedByRow(piece); name != "" || len(all) == 0 || all[len(all)-1].readable > sectionBytes {
				if open(offset, name, name != ""); name != "" {
					all[len(all)-1].Fragment = cmp.Or(anchorAt[offset], all[len(all)-1].Fragment)
				}
			}
			offset += len(piece)
			last := &all[len(all)-1]
			readable, linked := measure(piece)
			last.End, last.readable, last.linked = offset, last.readable+readable, last.linked+linked
		}
	}
	return all
}

// definedByRow is the identifier, in code, with which a row of a reference table starts.
func definedByRow(line string) string {
	if strings.HasPrefix(line, "|") && strings.HasPrefix(strings.TrimLeft(line, "| *"), "`") {
		for token := range words.Markdown(line) {
			if token.Kind == words.Identifier {
				return line[token.Start:token.End]
			}
			break
		}
	}
	return ""
}

func measure(markdown string) (readable, linked int) {
	for {
		at := strings.Index(markdown, "](")
		if at < 0 {
			return readable + len(markdown), linked
		}
		readable, linked = readable+at, linked+at-max(strings.LastIndexByte(markdown[:at], '['), 0)
		markdown = markdown[at+max(words.LinkTarget(markdown[at:]), 2):]
	}
}

// isLinkList reports a table of contents or an index, which names everything and explains nothing.
func (s pageSection) isLinkList() bool { return 2*s.linked > s.readable }
