package reader

import (
	"slices"
	"strings"
	"unicode"

	"forage/ui/internal/typeset"
)

// Section names the heading or the term that is being read, unless that is itself at the top of the view.
// The first level is the page's title, except in a PDF.
func (m *Model) Section() string {
	top := slices.IndexFunc(m.frame.lines, func(l line) bool { return !l.gap })
	if top < 0 {
		return ""
	}
	read := m.frame.lines[top].piece
	if nth, shows := m.focusInView(); shows {
		read = m.index.pieces[nth]
	}
	if read.IsFootnote() { // they follow the last section, but are not part of it
		return "Footnotes"
	}
	section := read.section
	if section == nil || section == m.frame.lines[top].piece || section.Level == 1 && section.Page == 0 {
		return ""
	}
	return section.name()
}

// focusInView is the piece where the marked passage starts, if that shows; else the first that does.
// A jump leaves a few rows above its target, which may be the end of another section or page.
func (m *Model) focusInView() (nth int, shows bool) {
	if marked, ok := m.marked(); ok {
		nth = m.index.at(marked.Start)
		if m.frame.first() <= nth && nth <= m.frame.last() && nth < len(m.index.pieces) {
			return nth, true
		}
	}
	return m.frame.first(), false
}

// definitionEnd is the last piece that describes the nth, a term, or else nth. Of a long definition, such as
// a class, the terms nested in it are left out.
func (x *index) definitionEnd(nth int) int {
	const longest = 4 << 10
	term, pieces, next := x.pieces[nth], x.pieces, nth+1
	for next < len(pieces) && pieces[next].Term && pieces[next].Depth() == term.Depth() { // they share a description
		next++
	}
	end, own := nth, 0
	for ; next < len(pieces) && pieces[next].Depth() > term.Depth(); next++ {
		if own == 0 && pieces[next].Term && end > nth {
			own = end
		}
		if end = next; own > 0 && pieces[end].End-term.Offset > longest {
			return own
		}
	}
	return end
}

// introduced is the last piece of the code, table or list that the nth leads to with a colon, or else nth.
func (x *index) introduced(nth int) int {
	lead, end := x.pieces[nth], nth
	if lead.IsCodeBlock() || lead.Term || lead.Level > 0 || !strings.HasSuffix(lead.Text, ":") {
		return nth
	}
	if next := x.pieces[nth+1]; next.IsCodeBlock() || next.IsTable() {
		_, end = x.blockAround(nth + 1)
	}
	for end+1 < len(x.pieces) && x.pieces[end+1].Nesting() > lead.Nesting() {
		end++
	}
	return end
}

func (x *index) followsItsTerm(nth int) bool {
	return nth > 0 && x.pieces[nth-1].Term && x.pieces[nth].section == x.pieces[nth-1]
}

// sectionEnd is the last piece of the text under the nth, a heading, before the next heading or term.
func (x *index) sectionEnd(nth int) int {
	isTitle := func(i int) bool {
		p := x.pieces[i]
		return p.section == p && (i+1 == len(x.pieces) || !p.IsCaptionOf(x.pieces[i+1].Piece))
	}
	for nth+1 < len(x.pieces) && (isTitle(nth) || !isTitle(nth+1)) {
		nth++
	}
	return nth
}

// nextHeading brings the nearest heading below or above the top of the view to the top.
func (m *Model) nextHeading(direction int) {
	here := m.currentPlace()
	nth := m.index.at(here.offset)
	if below := here.at > 0 || here.down > 0; direction > 0 && here.down >= 0 || direction < 0 && !below {
		nth += direction
	}
	for ; nth >= 0 && nth < len(m.index.pieces); nth += direction {
		if p := m.index.pieces[nth]; p.Level > 0 || p.Entry != nil {
			m.goTo(viewTop{offset: p.Offset})
			return
		}
	}
	if direction < 0 {
		m.goTo(viewTop{})
	}
}

// isNamed reports whether each of some folded words is whole in a heading or a term, before any parameters.
func (p *piece) isNamed(words []string) bool {
	spaced := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
		}), " ") + " "
	}
	name := spaced(typeset.Fold(p.shortTitle()))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, spaced(word)) })
}

func (p *piece) foldedTitle() string {
	if p.Entry != nil {
		return typeset.Fold(p.Entry.Title)
	}
	return p.Folded
}

// shortTitle is a heading, or a term without its parameters, on one line.
func (p *piece) shortTitle() string {
	if p.Entry != nil {
		return p.Entry.Title
	}
	title := strings.ReplaceAll(p.Text, "\n", " ")
	if i := strings.IndexByte(title, '('); p.Term && i > 0 && title[i-1] != ' ' {
		return title[:i]
	}
	return title
}

// name is the short title, less what a signature has before its function's name.
func (p *piece) name() string {
	title := p.shortTitle()
	if p.Entry == nil && len(title) < len(p.Text) {
		return title[strings.LastIndexByte(title, ' ')+1:]
	}
	return title
}
