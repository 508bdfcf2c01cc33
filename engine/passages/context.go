package passages

import (
	"slices"
	"strings"

	"forage/providers/markdown"
)

// The bounds of what is quoted with a hit, in bytes. A tight limit lowers them.
const (
	// A table or a list of up to maxShort comes whole.
	maxShort = 1200
	// A lead-in is its last sentence, and those before that up to maxLeadIn.
	maxLeadIn = 240
	// maxSequel bounds each thing that follows: an example, an exception or a warning.
	maxSequel = 700
	// maxTerms bounds the signatures over a definition.
	maxTerms = 600
)

// How many things may follow a hit, head it, and share its lead-in.
const maxSequels, maxGroups, maxExamples = 3, 4, 12

var (
	// exceptionWords open a sentence that narrows the one before it, and that makes no sense without it.
	exceptionWords = strings.Split("however,but,except,unless,otherwise,nevertheless,nonetheless,conversely,"+
		"in contrast,by contrast,on the other hand,an exception,one exception,the exception,the exceptions,"+
		"the only exception,as an exception,exception,exceptions,this does not,this doesn t,this is not,this only,"+
		"this applies only,this rule,that said,even so", ",")
	// warningWords open one that must be read with what is before it.
	warningWords = strings.Split("note,warning,caution,important,danger,attention,beware,caveat,deprecated,"+
		"availability,be careful,be aware,take care,keep in mind,bear in mind,please note,do not,don t,never", ",")
	// asideWords title a box that adds to a rule, and does not narrow it.
	asideWords = strings.Split("see also,tip,hint,example", ",")
)

// surroundings gathers what some pieces need, so that they mean in a quote what they mean on their page.
type surroundings struct {
	*rankedPage
	// limit bounds each thing that is added.
	limit  int
	ranges []markdown.Range
}

// surround adds a run of pieces, and what it needs at each level of the tree above it.
func (s *surroundings) surround(run []*piece) {
	whole := markdown.Range{Start: run[0].Start, End: run[len(run)-1].End}
	s.ranges = append(s.ranges, whole)
	for _, p := range run {
		s.addFrames(p)
	}
	for p := run[0]; p.parent != nil; p = p.parent {
		s.addLeadIn(p, whole)
	}
	for p := run[len(run)-1]; p.parent != nil; p = p.parent {
		s.addSequels(p, whole)
	}
}

// addFrames adds what heads a piece and those that hold it, and the rest of a short table or list.
func (s *surroundings) addFrames(p *piece) {
	for ; p.parent != nil; p = p.parent {
		s.addGroups(p)
		parent := p.parent
		s.ranges = append(s.ranges, parent.frame...)
		switch {
		case s.comesWhole(parent):
			s.ranges = append(s.ranges, parent.Range)
		case parent.shape == rowShape:
			s.addFirstCell(parent)
		case parent.is(markdown.Item, markdown.Quote) && p.index > 0:
			s.addStart(parent.children[0], maxLeadIn)
		}
	}
}

// addGroups adds what heads a piece, and the nearest few that head that.
func (s *surroundings) addGroups(p *piece) {
	for range maxGroups {
		p = p.group
		if p == nil {
			return
		}
		s.addStart(p, maxLeadIn)
	}
}

// comesWhole reports a short table or list.
func (s *surroundings) comesWhole(p *piece) bool {
	return (p.shape == listShape || p.is(markdown.Table)) && s.sizeOf(p) <= min(maxShort, 2*s.limit)
}

func (s *surroundings) addFirstCell(row *piece) {
	first, _ := firstCell(row.source.Text)
	if at := strings.Index(row.Of(s.Text), first); at >= 0 && len(first) <= maxLeadIn {
		s.ranges = append(s.ranges, markdown.Range{Start: row.Start, End: row.Start + at + len(first)})
	} else {
		s.addStart(row, maxLeadIn)
	}
}

// addLeadIn adds the words that lead to a list, a table or code, that announce a piece, or that it is an exception to.
func (s *surroundings) addLeadIn(p *piece, quoted markdown.Range) {
	lead := p.sibling(-1)
	for distance := 1; distance < maxExamples && lead.is(markdown.Fenced, markdown.Indented, markdown.Table) &&
		p.is(lead.source.Kind); distance++ {
		lead = lead.sibling(-1)
	}
	if !lead.isRunningText() {
		return
	}
	switch {
	case p.shape == listShape || p.is(markdown.Table, markdown.Fenced, markdown.Indented):
		s.addEnd(lead, maxLeadIn)
	case announces(lead.Of(s.Text)), p.Start == quoted.Start && s.opensWith(p, exceptionWords), s.isWarningBox(p):
		s.addEnd(lead, 0)
	}
}

// addSequels adds what a piece announces, and the exceptions and warnings that follow it.
func (s *surroundings) addSequels(p *piece, quoted markdown.Range) {
	toItsEnd := p.End == quoted.End
	for range maxSequels {
		next := p.sibling(1)
		if next == nil {
			return
		}
		if isAnnounced := toItsEnd && s.leadsTo(p, next); !isAnnounced && !s.narrows(next) {
			return
		}
		s.addStart(next, maxSequel)
		p, toItsEnd = next, s.sizeOf(next) <= min(maxSequel, s.limit)
	}
}

// leadsTo reports a piece that is the lead-in of the next. An example's need not end in a colon,
// but a minor guess gets the example only if its sentence is unfinished.
func (s *surroundings) leadsTo(p, next *piece) bool {
	if !p.isRunningText() {
		return false
	}
	text := p.Of(s.Text)
	runsOn := !strings.HasSuffix(text, ".")
	return announces(text) || next.is(markdown.Fenced, markdown.Indented) && (runsOn || s.limit > guessSize)
}

// announces reports text that ends in a colon, or is a label in bold.
func announces(text string) bool {
	bare := strings.TrimRight(text, "*_ ")
	return strings.HasSuffix(bare, ":") || strings.HasSuffix(bare, "：") || isBold(strings.TrimLeft(text, "> "))
}

// narrows reports an exception or a warning.
func (s *surroundings) narrows(p *piece) bool {
	if p.isRunningText() || p.is(markdown.Quote) {
		return s.opensWith(p, exceptionWords) || s.opensWith(p, warningWords) || s.isWarningBox(p)
	}
	return false
}

// isWarningBox reports a quote with a title, which is how a page's warnings are written in any language.
func (s *surroundings) isWarningBox(p *piece) bool {
	return p.is(markdown.Quote) && len(s.childrenOf(p)) > 1 && p.children[0].source.IsBoldLine() &&
		!s.opensWith(p, asideWords)
}

// opensWith looks at a piece's first words. "However" may come a few words in.
func (s *surroundings) opensWith(p *piece, phrases []string) bool {
	const opening = 80
	text := strings.ToLower(s.plain(markdown.Range{Start: p.Start, End: min(p.End, p.Start+opening)}))
	text, _, _ = strings.Cut(text, ". ")
	if strings.Contains(text, ", however") {
		text = "however"
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && r != '_' })
	text = strings.Join(words, " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(text, phrase+" ") })
}

func (p *piece) isRunningText() bool {
	return p != nil && (p.shape == sentenceShape || p.is(markdown.Paragraph, markdown.Verbatim))
}

// addStart adds a piece or, if it is over size, as many of its first parts as fit.
func (s *surroundings) addStart(p *piece, size int) {
	size = min(size, s.limit)
	if s.sizeOf(p) <= size || s.comesWhole(p) {
		s.ranges = append(s.ranges, p.Range)
		return
	}
	children := s.childrenOf(p)
	if len(children) == 0 {
		if s.sizeOf(p) <= s.limit { // half a sentence would be worse than none
			s.ranges = append(s.ranges, p.Range)
		}
		return
	}
	before := len(s.ranges)
	for _, child := range children {
		// A title alone says nothing, so the first part after it is added as the first part is.
		isFirst := child.index == 0 || child.index == 1 && children[0].source.IsBoldLine()
		if s.sizeOf(child) > size {
			if isFirst {
				s.addStart(child, size)
			}
			break
		}
		s.ranges = append(s.ranges, child.Range)
		size -= s.sizeOf(child)
	}
	if len(s.ranges) > before {
		s.ranges = append(s.ranges, p.frame...)
	}
}

// addEnd adds the last sentence of running text, and those before it as far as size.
func (s *surroundings) addEnd(p *piece, size int) {
	sentences := s.childrenOf(p)
	if len(sentences) == 0 {
		sentences = []*piece{p}
	}
	room := s.limit
	for _, sentence := range slices.Backward(sentences) {
		if s.sizeOf(sentence) > room {
			return
		}
		s.ranges = append(s.ranges, markdown.Range{Start: sentence.Start, End: p.End})
		size -= s.sizeOf(sentence)
		room = min(size, s.limit)
	}
}

// addTerms adds the defined terms of a unit's section.
func (s *surroundings) addTerms(u *unit) {
	if terms := s.sections[u.section].terms; terms.Len() > 0 && terms.Len() <= min(maxTerms, s.limit) {
		s.ranges = append(s.ranges, terms)
	}
}

// addFirstLine adds the names of a file's columns.
func (s *surroundings) addFirstLine(body markdown.Range) {
	if header, _, _ := strings.Cut(body.Of(s.Text), "\n"); len(header) <= s.limit {
		s.ranges = append(s.ranges, markdown.Range{Start: body.Start, End: body.Start + len(header)})
	}
}

// addOpening adds the first words of a unit's section, which say what the section is about.
func (s *surroundings) addOpening(u *unit) {
	opening := s.treeOf(u).children[0]
	if opening.Range == u.Range {
		opening = opening.sibling(1)
	}
	if opening.isRunningText() {
		s.addStart(opening, maxLeadIn/2)
	}
}
