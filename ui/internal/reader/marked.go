package reader

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
)

// nowhere is the revealed range of a reader that has none.
var nowhere = blockAt(-1)

// blockAt is the empty range that stands for the block at an offset.
func blockAt(offset int) Range { return Range{Start: offset, End: offset} }

// marked is the passage that has the bar beside it, and that a pin takes. It is the selection, or else the first
// in view of what was jumped to or copied, the find's match and the query's passage.
func (m *Model) marked() (Range, bool) {
	if s, ok := m.mode.(*selection); ok {
		return s.source(m), true
	}
	var candidates []Range
	if m.revealed.Len() > 0 {
		candidates = append(candidates, m.revealed)
	} else if m.revealed != nowhere {
		candidates = append(candidates, m.wholeBlocks(m.revealed))
	}
	if f := &m.find; f.found && !is[*findBox](m.mode) && m.frame.shows(f.match.position) {
		candidates = append(candidates, m.wholeBlocks(blockAt(m.index.pieces[f.match.nth].OffsetAt(f.match.at))))
	}
	if passage, ok := m.currentPassage(); ok {
		candidates = append(candidates, m.wholeBlocks(passage))
	}
	for _, r := range candidates {
		if r.Len() > 0 && r.End <= len(m.index.parsed.Text) && slices.Contains(m.frame.linesIn(r), true) {
			return r, true
		}
	}
	return Range{}, false
}

// wholeBlocks widens a range to whole paragraphs, code blocks or rows of a table. It is empty until those are parsed.
func (m *Model) wholeBlocks(r Range) Range {
	x := m.index
	first, last, ok := x.piecesOf(r)
	if !ok {
		return Range{}
	}
	switch isFile := x.parsed.File().IsCode(); {
	case isFile && r.Len() > 0: // the whole file is one block
		return r
	case !isFile && x.pieces[first].IsCodeBlock():
		first, _ = x.blockAround(first)
		_, last = x.blockAround(last)
	case first == last && x.pieces[first].IsTable():
		rows := x.pieces[first].Parts(x.parsed)
		if r.Start < rows[0].Source.Start {
			break
		}
		whole := rows[0].Source
		for _, row := range rows {
			if row.Source.Start <= r.Start {
				whole = row.Source
			} else if row.Source.Start < r.End {
				whole.End = row.Source.End
			}
		}
		return whole
	}
	return Range{Start: x.pieces[first].Offset, End: x.pieces[last].End}
}

// quotable is the marked passage, with what it introduces if it ends on a term, a caption, a label or a colon,
// or is only a heading. The opening of a definition comes with its term. It is named in a word.
func (m *Model) quotable() (r Range, name string, ok bool) {
	x := m.index
	r, ok = m.marked()
	first, last, parsed := x.piecesOf(r)
	if !ok || !parsed {
		return r, "", false
	}
	p, end, name := x.pieces[last], last, "passage"
	switch hasNext := last+1 < len(x.pieces); {
	case p.Term && x.definitionEnd(last) > last:
		end, name = x.definitionEnd(last), "definition"
	case hasNext && (p.IsLabel() || p.IsCaptionOf(x.pieces[last+1].Piece)):
		if _, end = x.blockAround(last + 1); x.pieces[end].IsTable() {
			name = "table"
		}
	case hasNext && x.introduced(last) > last && r.End == p.End:
		end = x.introduced(last)
	case first == last && (p.Level > 0 || p.Term):
		end, name = x.sectionEnd(last), "section"
	case p.IsCodeBlock() && p.Block() == x.pieces[first].Block():
		name = "code"
	case p.IsTable() && r.Start > p.Offset && first == last:
		name = "rows"
	}
	if end > last {
		r.End = x.pieces[end].End
	}
	if opening := x.pieces[first]; x.followsItsTerm(first) && r.Start == opening.Offset && !m.narrowed() {
		r.Start = opening.section.Offset
	}
	return r, name, true
}

// pinKey says what it would pin.
func (m *Model) pinKey() keymap.Binding {
	name := "page"
	if _, marked, ok := m.quotable(); ok {
		name = marked
	} else if m.doc().Answer != nil || !m.doc().hasAddress() {
		name = "all"
	}
	return keys.pin.Described("pin " + name)
}

// pin keeps what is marked, else the page.
func (m *Model) pin(withNote bool) tea.Cmd {
	where, _, ok := m.quotable()
	if !ok {
		return m.pinPage(withNote)
	}
	doc, text, offset := m.originOf(where)
	pin := doc.newPin(withNote)
	pin.Kind, pin.Text, pin.Offset = "passage", text, offset
	pin.Locate = func() library.Place { return doc.placeOf(offset) }
	m.mode = reading{}
	return pane.Send(pin)
}

// originOf gives a passage's text, with the page that it comes from and its offset there.
func (m *Model) originOf(where Range) (page Content, text string, offset int) {
	var quotes []Quote
	for _, quote := range m.doc().Quotes {
		if quote.Start < where.End && where.Start < quote.End {
			quotes = append(quotes, quote)
		}
	}
	if len(quotes) != 1 {
		return *m.doc(), m.excerptOf(where), where.Start
	}
	quote := quotes[0]
	page, text, offset = quote.Page, quote.Text, min(quote.Offset, len(quote.Page.Text))
	if !page.IsPlain() {
		text = m.excerptOf(Range{Start: max(where.Start, quote.Start), End: min(where.End, quote.End)})
	}
	if at := Nearest(page.Text, text, offset); at >= 0 {
		offset = at
	}
	return page, text, offset
}

func (m *Model) pinPage(withNote bool) tea.Cmd {
	doc, pin := m.doc(), m.doc().newPin(withNote)
	switch {
	case doc.Answer != nil:
		pin = *doc.Answer
		pin.WithNote = withNote
	case !doc.hasAddress():
		pin.Kind, pin.Text = "answer", doc.export(doc.Text)
	}
	return pane.Send(pin)
}

func (d Content) newPin(withNote bool) pane.PinMsg {
	return pane.PinMsg{
		Kind: "page", URL: d.URL, Title: d.Title, Audience: d.Audience, Stored: d.Stored, WithNote: withNote,
	}
}
