package reader

import (
	"slices"
	"sort"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/markdown"
	"forage/ui/internal/pane"
	"forage/ui/internal/typeset"
)

const (
	// A text is parsed in slices that double in size, so the first screen waits only for a small one.
	firstSlice, largestSlice = 2 << 10, 128 << 10
	// reparsedPieces is how many pieces before a change are read again: a later line can make a paragraph
	// a heading or a table, or join it to the one above.
	reparsedPieces = 2
	// maxStyled bounds the pieces that keep their rendering.
	maxStyled = 4000
)

// index is a text as pieces. Commands parse and style them, one of each at a time, and only the
// update loop changes the index. Their replies carry its address, so that stale ones are dropped.
type index struct {
	// source is the latest text, and parsed the one that the pieces come from.
	source, parsed *markdown.Document
	// stale says that they may differ, and whole that the pieces reach the end of parsed.
	stale, whole bool
	pieces       []*piece
	// styled lists the pieces that hold a rendering, oldest first.
	styled           []*piece
	parsing, styling bool
	// sideways is how many steps each wide block is scrolled, by its offset.
	sideways map[int]int
}

// piece is a typeset piece with its cached rendering.
type piece struct {
	*typeset.Piece
	// section is the heading, term or definition that the piece is or comes under, if any.
	section *piece
	// around is, for a term, the section that it is in.
	around *piece
	// outlineLevel is a heading's level. A term is below its heading, and below the terms that it helps to describe.
	headingLevel, outlineLevel int

	look   typeset.Look
	styled *typeset.Styled
	format format
	layout typeset.Layout
}

// format is what a layout depends on.
type format struct {
	width     int
	mayScroll bool
}

type parsedMsg struct {
	index    *index
	document *markdown.Document
	kept     int
	pieces   []*typeset.Piece
	whole    bool
}

type styledMsg struct {
	index   *index
	look    typeset.Look
	pieces  []*piece
	styled  []*typeset.Styled
	warning error
}

func newIndex(document *markdown.Document) *index {
	return &index{source: document, parsed: document, sideways: map[int]int{}}
}

// readsLike reports whether a document's text would be parsed under the same rules.
func (x *index) readsLike(doc Content) bool {
	return x.source.Format == doc.Format && slices.Equal(x.source.Definitions, doc.Definitions)
}

// setSource reports whether the text changed.
func (x *index) setSource(document *markdown.Document) bool {
	changed := document.Text != x.source.Text
	x.source, x.stale = document, x.stale || changed
	return changed
}

func (x *index) complete() bool { return x.whole && !x.stale && !x.parsing }

// at returns the piece that holds a source offset, else the next one, else len(pieces).
func (x *index) at(offset int) int {
	return sort.Search(len(x.pieces), func(i int) bool { return x.pieces[i].End > offset || x.pieces[i].Offset >= offset })
}

// piecesOf returns the first and the last piece that a range touches, if they are parsed.
func (x *index) piecesOf(r Range) (first, last int, ok bool) {
	first, last = x.at(r.Start), min(x.at(max(r.End-1, r.Start)), len(x.pieces)-1)
	if last > first && x.pieces[last].Offset >= r.End {
		last--
	}
	return first, last, first < len(x.pieces)
}

// blockAround returns the first and the last piece of the block that the nth is a part of.
func (x *index) blockAround(nth int) (first, last int) {
	first, last = nth, nth
	for first > 0 && x.pieces[first-1].Block() == x.pieces[nth].Block() {
		first--
	}
	for last+1 < len(x.pieces) && x.pieces[last+1].Block() == x.pieces[nth].Block() {
		last++
	}
	return first, last
}

// work starts what is not under way already.
func (x *index) work(look typeset.Look, missing []*piece, upToDate bool) tea.Cmd {
	var style, parse tea.Cmd
	if len(missing) > 0 && !x.styling {
		x.styling = true
		style = x.style(look, missing)
	}
	// A fast stream would otherwise replace its last piece each time before it could be shown.
	if !x.parsing && (!x.whole || x.stale && (upToDate || !x.styling)) {
		x.parsing = true
		parse = x.parse()
	}
	return tea.Batch(style, parse)
}

func (x *index) parse() tea.Cmd {
	msg := parsedMsg{index: x, document: x.source, kept: len(x.pieces), whole: true}
	if x.stale {
		before, after := x.parsed.Text, x.source.Text
		same := strings.LastIndexByte(after[:sharedPrefix(before, after)], '\n') + 1
		msg.kept, x.stale = max(x.at(same)-reparsedPieces, 0), false
		if markdown.MayDefineReference(before[same:]) || markdown.MayDefineReference(after[same:]) ||
			x.parsed.File().IsCode() || x.source.File().IsCode() {
			msg.kept = 0
		}
	}
	var from typeset.Cursor
	until := firstSlice
	if msg.kept > 0 {
		last := x.pieces[msg.kept-1]
		from, until = last.Next, last.End+min(last.End, largestSlice)+firstSlice
	}
	if msg.kept < len(x.pieces) {
		until = max(until, x.pieces[len(x.pieces)-1].End+firstSlice) // what was in view stays there
	}
	return func() tea.Msg {
		var options typeset.Options
		if file := msg.document.File(); file.IsCode() && file.Closing.Len() > 0 {
			options.Entries = msg.document.Contents().Entries
		}
		for p := range typeset.Parse(msg.document, from, options) {
			msg.pieces = append(msg.pieces, p)
			if p.End >= until {
				msg.whole = false
				break
			}
		}
		return msg
	}
}

func sharedPrefix(a, b string) (n int) {
	limit := min(len(a), len(b))
	for step := limit; step > 0; step /= 2 {
		for n+step <= limit && a[n:n+step] == b[n:n+step] {
			n += step
		}
		if n == limit {
			break
		}
	}
	return n
}

// applyParsed returns the number of unchanged pieces.
func (x *index) applyParsed(msg parsedMsg) int {
	kept, fresh := msg.kept, msg.pieces
	for len(fresh) > 0 && kept < len(x.pieces) && x.pieces[kept].Same(fresh[0]) {
		kept, fresh = kept+1, fresh[1:]
	}
	x.pieces = slices.Delete(x.pieces, kept, len(x.pieces))
	for _, p := range fresh {
		x.append(p)
	}
	x.parsed, x.whole, x.parsing = msg.document, msg.whole, false
	return kept
}

func (x *index) append(parsed *typeset.Piece) {
	p := &piece{Piece: parsed}
	if len(x.pieces) > 0 {
		before := x.pieces[len(x.pieces)-1]
		p.section, p.headingLevel = before.section, before.headingLevel
	}
	for p.section != nil && p.section.Term && p.section.Depth() >= p.Depth() { // its description is over
		p.section = p.section.around
	}
	if p.Level > 0 {
		p.section, p.headingLevel, p.outlineLevel = p, p.Level, p.Level
	} else if p.Term {
		p.section, p.around, p.outlineLevel = p, p.section, p.headingLevel+1+p.Depth()
	} else if p.Entry != nil {
		p.section, p.outlineLevel = p, p.Entry.Depth+1
	}
	x.pieces = append(x.pieces, p)
}

func (x *index) style(look typeset.Look, pieces []*piece) tea.Cmd {
	return func() tea.Msg {
		msg := styledMsg{index: x, look: look, pieces: pieces}
		for _, p := range pieces {
			styled, warning := look.Style(p.Piece)
			msg.styled = append(msg.styled, styled)
			if warning != nil {
				msg.warning = warning
			}
		}
		return msg
	}
}

func (x *index) applyStyled(msg styledMsg) tea.Cmd {
	x.styling = false
	if len(x.styled) > maxStyled {
		for _, p := range x.styled[:maxStyled/4] {
			p.dropStyle()
		}
		x.styled = slices.Delete(x.styled, 0, maxStyled/4)
	}
	for i, p := range msg.pieces {
		p.look, p.styled, p.layout = msg.look, msg.styled[i], typeset.Layout{}
	}
	x.styled = append(x.styled, msg.pieces...)
	if msg.warning != nil {
		return pane.Send(pane.Failure(msg.warning))
	}
	return nil
}

func (p *piece) ready(look typeset.Look) bool { return p.styled != nil && p.look == look }

// keepStyled drops the rendering of every piece that is not in some lines.
func (x *index) keepStyled(lines []line) {
	x.styled = slices.DeleteFunc(x.styled, func(p *piece) bool {
		shown := slices.ContainsFunc(lines, func(l line) bool { return l.piece == p })
		if !shown {
			p.dropStyle()
		}
		return !shown
	})
}

func (p *piece) dropStyle() { p.styled, p.layout = nil, typeset.Layout{} }

// rows lays out a piece that is ready.
func (p *piece) rows(f format) []typeset.Row {
	if p.layout.Rows == nil || p.format != f {
		p.layout, p.format = p.styled.Layout(f.width, f.mayScroll), f
	}
	return p.layout.Rows
}
