package page

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// A section ends at the first block past sectionSize bytes of readable text.
	sectionSize = 1200
	// A block past largeBlock bytes is searched in pieces.
	largeBlock = 4000
	// A code block is never cut, unless it is too large for any reply, as a whole source file may be.
	hugeCode = 40_000
	// termLevel puts a defined term below every heading.
	termLevel = 7
)

// sections splits text at headings and defined terms, and splits again what is too long to read at once.
func sections(text string) (all []Section) {
	var (
		levels []int
		path   []string
		// size is the readable bytes under the last section's titles, or -1 when it is closed.
		size = -1
	)
	for block := range Blocks(text) {
		heading, titled := titleOf(block)
		if titled {
			depth, _ := slices.BinarySearch(levels, heading.Level)
			levels, path = append(levels[:depth], heading.Level), append(path[:depth:depth], heading.Title)
		}
		if len(block.Text) > largeBlock && block.Kind != Indented && (block.Kind != Fenced || len(block.Text) > hugeCode) {
			all, size = append(all, pieces(block, path)...), -1
			continue
		}
		// An example stays with the words that introduce it.
		full := size > sectionSize && (block.Kind != Fenced || size > largeBlock)
		if size < 0 || full || titled && (size > 0 || block.Kind == Header) {
			all, size = append(all, Section{Offset: block.Offset}), 0
		}
		last := &all[len(all)-1]
		last.Path, last.Text = path, text[last.Offset:block.End()]
		if !titled {
			size += len(withoutTargets(block.Text))
		}
	}
	return all
}

// titleOf reads a heading, or a defined term: one line that is all bold, and not a label such as "Returns:".
func titleOf(block Block) (heading Heading, ok bool) {
	line := block.Text
	switch {
	case block.Kind == Header:
		heading = headingOf(block)
	case block.Kind == Paragraph && len(line) > 4 && len(line) < maxTitle && !strings.Contains(line, "\n") &&
		strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") && (line[2] == '`' || strings.Count(line, "**") == 2) &&
		!strings.HasSuffix(line, ":**"):
		heading = Heading{Level: termLevel, Title: strings.Join(strings.Fields(withoutMarkup(line)), " ")}
	}
	return heading, heading.Title != ""
}

// pieces cuts a large block between lines, though not inside code that is nested in it.
func pieces(block Block, path []string) (all []Section) {
	text, offset, opening, closing := block.Text, block.Offset, "", ""
	if first, rest, ok := strings.Cut(text, "\n"); ok && block.Kind == Fenced {
		opening, closing = first+"\n", "\n"+fenceOf(first)
		text, offset = strings.TrimSuffix(rest, closing), offset+len(opening)
	}
	for text != "" {
		end := pieceEnd(text, block.Kind != Fenced)
		all = append(all, Section{Path: path, Offset: offset, Text: opening + strings.TrimRight(text[:end], "\n") + closing})
		text, offset = text[end:], offset+end
	}
	return all
}

func pieceEnd(text string, nestsCode bool) (end int) {
	fence := ""
	for end < len(text) && (end < sectionSize || fence != "") {
		// Looking no further than this keeps one enormous line from being scanned again for each piece.
		window := text[end:min(end+largeBlock, len(text))]
		line := lineAt(window, 0)
		if len(line) == largeBlock && fence == "" {
			return end + breakIn(line)
		}
		bare := strings.TrimLeft(line, "> \t")
		bare = strings.TrimSpace(strings.TrimPrefix(bare, Marker(bare)))
		switch {
		case fence != "" && closes(bare, fence):
			fence = ""
		case fence == "" && nestsCode:
			fence = fenceOf(bare)
		}
		end += min(len(line)+1, len(window))
	}
	return end
}

// breakIn finds a place to cut a long line: after a sentence, else a word, else a character.
func breakIn(line string) int {
	for _, stop := range []string{". ", "。", " "} {
		if at := strings.Index(line[sectionSize:], stop); at >= 0 {
			return sectionSize + at + len(stop)
		}
	}
	at := sectionSize
	for at < len(line) && !utf8.RuneStart(line[at]) {
		at++
	}
	return at
}
