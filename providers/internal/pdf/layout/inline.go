package layout

import (
	"slices"
	"strings"
	"unicode"

	"forage/providers/internal/symbols"
	"forage/providers/markdown"
)

// run is a stretch of text in one style, under one link.
type run struct {
	text   []byte
	style  Style
	target string
	// spaced says that a space comes before it.
	spaced bool
}

// inline writes lines as one, without the styles in plain.
func (w *writer) inline(out *markdown.Writer, lines []*line, plain Style) {
	runs := w.runs(lines, plain|w.plain)
	for i, r := range runs {
		if r.spaced {
			out.Space()
		}
		write := func() { writeRun(out, runs, i) }
		if r.style&Struck != 0 {
			write = marked(out, markdown.Struck, write)
		}
		if r.target != "" {
			write = marked(out, markdown.LinkTo(r.target), write)
		}
		write()
	}
}

func marked(out *markdown.Writer, mark markdown.Mark, content func()) func() {
	return func() { out.Marked(mark, content) }
}

// runs joins lines, undoing their hyphenation.
func (w *writer) runs(lines []*line, plain Style) (runs []run) {
	for i, l := range lines {
		if l.letters <= 8 { // the index may be the most of it, as in V_CC
			l = mathLine(l.spans)
		}
		spans := l.withScripts(inReadingOrder(l.spans))
		for j := range spans {
			s := &spans[j]
			next := run{style: s.Style &^ (plain | Math), spaced: j > 0 && s.SpacedFrom(&spans[j-1])}
			if s.link != nil {
				next.target = s.link.Target
			}
			if next.style&Mono != 0 {
				next.style &= Mono | Struck
			}
			if j == 0 && i > 0 {
				last := &runs[len(runs)-1]
				var cut int
				next.spaced, cut = w.words.join(lines[i-1], l)
				last.text = last.text[:max(len(last.text)-cut, 0)]
			}
			// A term and the first word of its description are not one piece of code.
			apart := j > 0 && next.style == Mono && s.X0-spans[j-1].X1 > 1.3*s.Size
			if len(runs) == 0 || apart || runs[len(runs)-1].style != next.style || runs[len(runs)-1].target != next.target {
				runs, next.spaced = append(runs, next), false
			}
			last := &runs[len(runs)-1]
			if next.spaced {
				last.text = append(last.text, ' ')
			}
			last.text = append(last.text, s.Text...)
		}
	}
	return runs
}

// writeRun marks a run as code, or as emphasis where Markdown would take it so: around whole words.
func writeRun(out *markdown.Writer, runs []run, i int) {
	r := runs[i]
	r.style &^= Struck
	text := symbols.Ticks(strings.ReplaceAll(string(r.text), "\u00ad", ""))
	core := strings.TrimRight(text, ",;: ")
	joins := func(neighbour run, edge func(string) rune) bool {
		return neighbour.style != 0 || isWord(edge(string(neighbour.text)))
	}
	switch {
	case r.style == Mono && strings.TrimSpace(text) != "":
		out.Code(straightQuotes.Replace(strings.TrimSpace(text)))
	case r.style == 0, !isWord(firstRune(core)),
		i > 0 && !r.spaced && joins(runs[i-1], lastRune),
		core == text && i+1 < len(runs) && !runs[i+1].spaced && joins(runs[i+1], firstRune),
		// Single italic letters are the variables of formulas, and read better bare.
		!slices.ContainsFunc(strings.Fields(core), func(word string) bool { return count([]rune(word), isWord) > 1 }):
		out.Text(text)
	default:
		out.Marked(emphasisOf[r.style], func() { out.Text(core) })
		out.Text(text[len(core):])
	}
}

var emphasisOf = map[Style]markdown.Mark{
	Bold: markdown.Strong, Italic: markdown.Emphasis, Bold | Italic: markdown.StrongEmphasis,
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
