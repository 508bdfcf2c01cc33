package typeset

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"forage/engine/passages"
	"forage/providers/clean"
	"forage/providers/markdown"
)

// Part is a sentence of a piece, or a row of a table.
type Part struct {
	// At and End bound it in the piece's Text.
	At, End int
	Source  markdown.Range
}

// Parts cuts a piece of a document into its sentences or rows. Any other piece is one part.
func (p *Piece) Parts(document *markdown.Document) (parts []Part) {
	switch {
	case p.IsTable() && len(p.nest) == p.Depth():
		parts = p.tableRows(document.Text)
	case p.plain, p.kind == markdown.Paragraph && !p.Term && !p.IsLabel():
		parts = p.sentences(document)
	}
	if len(parts) == 0 {
		return []Part{{End: len(p.Text), Source: markdown.Range{Start: p.Offset, End: p.End}}}
	}
	return parts
}

func (p *Piece) tableRows(text string) (rows []Part) {
	for i, start := range p.rowStarts {
		line, _, _ := strings.Cut(text[start.offset:p.End], "\n")
		source := markdown.Range{Start: start.offset, End: start.offset + len(line)}
		row := Part{min(start.at, len(p.Text)), len(p.Text), source}
		if i+1 < len(p.rowStarts) {
			row.End = max(p.rowStarts[i+1].at-1, row.At)
		}
		rows = append(rows, row)
	}
	return rows
}

// sentences cuts only where the Markdown up to there reads as it does in the whole, so never inside a link,
// code or emphasis.
func (p *Piece) sentences(document *markdown.Document) (parts []Part) {
	start, at := len(p.source)-len(strings.TrimLeftFunc(p.source, unicode.IsSpace)), p.skipSpace(0)
	add := func(end, size int) {
		source := markdown.Range{Start: p.offsetOf(start, document.Text), End: p.offsetOf(end, document.Text)}
		parts = append(parts, Part{at, at + size, source})
	}
	for end := range possibleStops(p.source) {
		rest := strings.TrimLeftFunc(p.source[end:], unicode.IsSpace)
		read := p.reads(document, p.source[start:end])
		if rest != "" && strings.HasPrefix(p.Text[at:], read) && isSentence(read, rest) {
			add(end, len(read))
			start, at = len(p.source)-len(rest), p.skipSpace(at+len(read))
		}
	}
	if at < len(p.Text) {
		add(len(strings.TrimRightFunc(p.source, unicode.IsSpace)), len(p.Text)-at)
	}
	return parts
}

const stops, wideStops = ".?!", "。？！"

// possibleStops yields the end of each word that has a stop in it.
func possibleStops(source string) iter.Seq[int] {
	return func(yield func(int) bool) {
		hasStop := false
		for i, r := range source {
			switch {
			case strings.ContainsRune(wideStops, r):
				if !yield(i + utf8.RuneLen(r)) {
					return
				}
			case unicode.IsSpace(r) && hasStop:
				if hasStop = false; !yield(i) {
					return
				}
			case strings.ContainsRune(stops, r):
				hasStop = true
			}
		}
	}
}

// isSentence reports whether some words end one, given what follows. Quotes and footnotes may come after the stop.
func isSentence(words, rest string) bool {
	words = strings.TrimRight(words, `"')”’⁰¹²³⁴⁵⁶⁷⁸⁹`)
	for strings.HasSuffix(words, "]") && strings.Contains(words, "[") {
		words = words[:strings.LastIndexByte(words, '[')]
	}
	stop, size := utf8.DecodeLastRuneInString(words)
	return strings.ContainsRune(wideStops, stop) ||
		passages.EndsSentence(words[:len(words)-size], string(stop)+" "+rest[:1])
}

// reads is what Text would be for a part of the piece's source.
func (p *Piece) reads(document *markdown.Document, source string) string {
	if p.plain {
		return clean.Text(source)
	}
	in := inline{document: document}
	in.cell(clean.Text(source), 0)
	return string(in.text)
}

func (p *Piece) skipSpace(at int) int {
	return len(p.Text) - len(strings.TrimLeftFunc(p.Text[at:], unicode.IsSpace))
}

// offsetOf maps an offset of the piece's source to the whole text, whose lines may start with the marks of a list
// or a quote, but end alike.
func (p *Piece) offsetOf(at int, text string) int {
	end, rest := p.End, p.source[at:]
	for range strings.Count(rest, "\n") {
		end = max(strings.LastIndexByte(text[:end], '\n'), p.Offset)
	}
	line, _, _ := strings.Cut(rest, "\n")
	return max(end-len(line), p.Offset)
}
