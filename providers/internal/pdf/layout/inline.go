package layout

import (
	"slices"
	"strings"
	"unicode"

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
		if r.target == "" {
			writeRun(out, runs, i)
		} else {
			out.Marked(markdown.LinkTo(r.target), func() { writeRun(out, runs, i) })
		}
	}
}

// runs joins lines, undoing their hyphenation.
func (w *writer) runs(lines []*line, plain Style) (runs []run) {
	for i, l := range lines {
		spans := inReadingOrder(l.spans)
		for j := range spans {
			s := &spans[j]
			next := run{style: s.Style &^ plain, spaced: j > 0 && s.spacedFrom(&spans[j-1])}
			if s.link != nil {
				next.target = s.link.Target
			}
			if next.style&Mono != 0 {
				next.style = Mono
			}
			text := s.Text
			if l.raised(s) && next.style != Mono {
				// A footnote's link would only lead to its own page.
				text, next.style, next.target = superscript(text), 0, ""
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
			last.text = append(last.text, text...)
		}
	}
	return runs
}

// writeRun marks a run as code, or as emphasis where Markdown would take it so: around whole words.
func writeRun(out *markdown.Writer, runs []run, i int) {
	r := runs[i]
	text := strings.ReplaceAll(string(r.text), "\u00ad", "")
	core := strings.TrimRight(text, ",;: ")
	joins := func(neighbour run, edge func(string) rune) bool {
		return neighbour.style != 0 || isWord(edge(string(neighbour.text)))
	}
	switch {
	case r.style == Mono && text != "":
		out.Code(straightQuotes.Replace(text))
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

// superscript raises a number or a small letter. Words stay as they are: "1st", and TeX's own name.
func superscript(text string) string {
	const digits, letters = "0123456789+-–,", "abcdefghijkmnoprstuvwxyz"
	plain, raised := []rune(digits+letters), []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻,ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
	if len(text) > 1 && strings.Trim(text, digits) != "" {
		return text
	}
	return strings.Map(func(r rune) rune {
		if i := slices.Index(plain, r); i >= 0 {
			return raised[i]
		}
		return r
	}, text)
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
