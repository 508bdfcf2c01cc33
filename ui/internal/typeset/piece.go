// Package typeset turns Markdown into terminal rows in three steps, each kept apart so that it can be
// cached. Parse cuts the text into small pieces of clean words, a Look has glamour style one piece,
// and Styled.Layout wraps that to a width.
package typeset

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"forage/providers/clean"
	"forage/providers/markdown"
)

// Piece is a paragraph, heading, table, rule or stretch of code, small enough to style at once.
// It never changes, so any goroutine may read it.
type Piece struct {
	chunk
	// Text is the words as they read. Positions in a piece are bytes into it.
	Text string
	// Folded is Text as Fold gives it.
	Folded string
	Links  []Link
	// Level is that of a heading, else 0.
	Level int
	// Term says that the piece is a defined term.
	Term bool
	// Page is the page of a PDF that the piece starts on, else 0.
	Page int
	// Start and Next are where to resume parsing at this piece and after it.
	Start, Next Cursor
	// cells holds a table's rows. Prose is one cell, and code has none.
	cells [][]cell
	// rewrites are the formulas and emoji that Text does not have as they were written.
	rewrites []rewrite
	// A table has one or two header rows, and a checkpoint for each of the others. Code has one for each line.
	headerRows int
	rowStarts  []checkpoint
}

type Link struct {
	// Target is as the page wrote it, so it may be relative.
	Target string
	// Number is a footnote's, or one that Options.Numbered asked for; else 0.
	Number  int
	At, End int
	// Footnote says that the label is a number in brackets, which then serves as the link's own.
	Footnote bool
	// Figure says that the target is a picture, which the page shows here.
	Figure bool
}

// Cursor is a place between two pieces. The zero value is the start of a text.
type Cursor struct {
	block, skip int
	before      siblings
	links       int
	page        int
	// footnote is the number that the next piece stands under.
	footnote string
	// inDescription is for definitions that are inferred.
	started, afterTerm, inDescription bool
}

type Options struct {
	// KeepReferences shows the defining lines, for a stream whose links went out before them.
	KeepReferences bool
	// Numbered, if set, picks the links that are followed by a number, for a text that is printed.
	Numbered func(label, target string) bool
	// Entries, of a page that is one block of code, each start a piece.
	Entries []markdown.Entry
}

// Parse yields the pieces of a document from a cursor on. Those that would show nothing are left out.
func Parse(document *markdown.Document, from Cursor, options Options) iter.Seq[*Piece] {
	return func(yield func(*Piece) bool) {
		at, definitions := from, definitionScanner{ahead: document.Definitions}
		for block := range document.BlocksFrom(from.block) {
			at.block = block.Offset
			if block.Kind == markdown.PageMark {
				at.page = block.PageNumber()
				continue
			}
			if number := document.FootnoteNumber(block); number != "" && !options.KeepReferences {
				at.footnote = number
				continue
			}
			after, seen := at.before, 0
			more := split(block, options.Entries, &after, 0, func(c chunk) bool {
				seen++
				if seen <= at.skip {
					return true
				}
				c.gap = c.gap && at.started
				if at.footnote != "" {
					c.nest = []level{{marker: footnoteMarker(at.footnote), first: true}}
				}
				p := &Piece{chunk: c, Start: at, Page: at.page}
				at.footnote = ""
				p.read(document, options)
				at.skip = seen
				if p.Text == "" && c.kind != markdown.Rule && !c.opensItem() {
					return true
				}
				if len(document.Definitions) > 0 {
					definitions.apply(p, block, at.afterTerm)
				} else {
					at.inDescription = p.inferDefinition(document.IsTerm(block, at.afterTerm), at.inDescription)
				}
				if at.afterTerm && !p.Term && p.Depth() > 0 {
					p.gap = false // a description hangs from its term
				}
				at.afterTerm = p.Term
				at.links, at.started = p.number(at.links, options.Numbered), true
				p.Next = at
				return yield(p)
			})
			if !more {
				return
			}
			at.before, at.skip = after, 0
		}
	}
}

// read fills in the piece from its Markdown. This is the only way in for the page's text.
func (p *Piece) read(document *markdown.Document, options Options) {
	source := clean.Text(p.source)
	in := inline{document: document, inTable: p.kind == markdown.Table}
	switch p.kind {
	case markdown.Rule:
	case markdown.Fenced:
		in.text = []byte(expandTabs(source))
		p.markLines(string(in.text))
	case markdown.Table:
		for i, line := range strings.Split(clean.Text(p.lead), "\n") {
			if i != 1 { // the divider
				p.cells = append(p.cells, in.row(line, strong))
			}
		}
		p.headerRows = len(p.cells)
		offset := p.End - len(source)
		for line := range strings.Lines(source) {
			// A space will separate the row from the text before it.
			p.rowStarts = append(p.rowStarts, checkpoint{len(in.text) + min(len(in.text), 1), max(offset, p.Offset)})
			p.cells, offset = append(p.cells, in.row(line, 0)), offset+len(line)
		}
	case markdown.Header:
		p.Level, source = markdown.Block{Text: source}.Heading()
		p.cells = [][]cell{{in.cell(source, 0)}}
	default:
		if !options.KeepReferences {
			source = markdown.WithoutReferences(source)
		}
		p.cells = [][]cell{{in.cell(source, 0)}}
	}
	p.Text, p.Links, p.rewrites = string(in.text), in.links, in.rewrites
	p.Folded = Fold(p.Text)
}

// number counts the piece's links on from last, and returns the new last.
func (p *Piece) number(last int, numbered func(label, target string) bool) int {
	for i, link := range p.Links {
		if !link.Footnote && numbered != nil && numbered(p.Text[link.At:link.End], link.Target) {
			last++
			p.Links[i].Number = last
		}
	}
	return last
}

// IsCode reports whether the piece is code, which a blank line does not end.
func (p *Piece) IsCode() bool { return p.kind == markdown.Fenced }

// IsCodeBlock is true of code that the page marked as such, and not plain text that is shown line for line.
func (p *Piece) IsCodeBlock() bool { return p.IsCode() && !p.plain }

// Nesting counts the lists, quotes and descriptions that the piece is in.
func (p *Piece) Nesting() int { return len(p.nest) }

// IsLabel reports the title of a note or a warning.
func (p *Piece) IsLabel() bool { return p.label != "" }

// IsFootnote reports whether the piece is in one.
func (p *Piece) IsFootnote() bool {
	return slices.ContainsFunc(p.nest, func(l level) bool { return strings.HasSuffix(l.marker, "]") })
}

// IsCaptionOf reports whether the piece names the next one, as "Table 2. Sizes" does.
func (p *Piece) IsCaptionOf(next *Piece) bool {
	return markdown.Block{Kind: p.kind, Text: p.source}.IsCaptionOf(markdown.Block{Kind: next.kind})
}

// IsTable reports whether the piece is a table, or a part of one.
func (p *Piece) IsTable() bool { return p.kind == markdown.Table }

// LineBreaks counts those that the piece has at any width.
func (p *Piece) LineBreaks() int {
	if p.IsTable() {
		return strings.Count(p.Text, "\n") + len(p.rowStarts)
	}
	return strings.Count(p.Text, "\n")
}

// Block is the same for all the parts of long code, a long table or a long paragraph.
func (p *Piece) Block() int { return p.block }

// Same reports whether two pieces, from two versions of a text, look alike and are in one place.
func (p *Piece) Same(other *Piece) bool {
	return p.Start == other.Start && p.Offset == other.Offset && p.End == other.End && p.kind == other.kind &&
		p.Term == other.Term && p.Entry == other.Entry &&
		p.source == other.source && p.lead == other.lead && slices.Equal(p.nest, other.nest) &&
		slices.Equal(p.Links, other.Links)
}

// Fold prepares text for matching: lower case, on one line, with every byte where it was.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' {
			return ' '
		}
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
			return lower
		}
		return r
	}, text)
}

func expandTabs(code string) string {
	if !strings.Contains(code, "\t") {
		return code
	}
	var out strings.Builder
	column := 0
	for _, r := range code {
		switch r {
		case '\t':
			out.WriteString("    "[column%4:])
			column = 0
			continue
		case '\n':
			column = -1
		}
		out.WriteRune(r)
		column++
	}
	return out.String()
}
