package layout

import (
	"slices"
	"strings"
	"unicode"
)

// run is a stretch of text in one style, under one link.
type run struct {
	text   []byte
	style  Style
	target string
	// spaced says that a space comes before it.
	spaced bool
}

// inline writes lines as one line of Markdown, without the styles in plain.
func (w *writer) inline(lines []*line, plain Style) string {
	var text strings.Builder
	runs := w.runs(lines, plain|w.plain)
	for start, end := 0, 0; start < len(runs); start = end {
		target := runs[start].target
		for end++; end < len(runs) && runs[end].target == target; {
			end++
		}
		// A link right after an exclamation mark would be an image.
		if runs[start].spaced && start > 0 || target != "" && strings.HasSuffix(text.String(), "!") {
			text.WriteByte(' ')
		}
		if target != "" {
			text.WriteByte('[')
		}
		for i := start; i < end; i++ {
			if runs[i].spaced && i > start {
				text.WriteByte(' ')
			}
			part := styled(runs, i)
			// A parenthesis after a bracket would make a link.
			if before := text.String(); strings.HasPrefix(part, "(") && strings.HasSuffix(before, "]") {
				text.WriteByte('\\')
			}
			text.WriteString(part)
		}
		if target != "" {
			text.WriteString("](" + target + ")")
		}
	}
	return text.String()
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

// styled marks a run as code, or as emphasis where Markdown would take it so: around whole words.
func styled(runs []run, i int) string {
	r := runs[i]
	text := strings.ReplaceAll(string(r.text), "\u00ad", "")
	if r.style == Mono && text != "" {
		text = straightQuotes.Replace(text)
		ticks := strings.Repeat("`", longestRun(text, '`')+1)
		if len(ticks) > 1 {
			text = " " + text + " "
		}
		return ticks + text + ticks
	}
	if r.style == 0 {
		return escape(text, r.target != "")
	}
	core := strings.TrimRight(text, ",;: ")
	joinedBefore := i > 0 && !r.spaced && (runs[i-1].style != 0 || isWord(lastRune(string(runs[i-1].text))))
	joinedAfter := core == text && i+1 < len(runs) && !runs[i+1].spaced && (runs[i+1].style != 0 || isWord(firstRune(string(runs[i+1].text))))
	// Single italic letters are the variables of formulas, and read better bare.
	if joinedBefore || joinedAfter || !isWord(firstRune(core)) || !slices.ContainsFunc(strings.Fields(core), func(word string) bool { return count([]rune(word), isWord) > 1 }) {
		return escape(text, r.target != "")
	}
	stars := strings.Repeat("*", int(r.style&Bold)*2+int(r.style&Italic)/2)
	return stars + escape(core, r.target != "") + stars + text[len(core):]
}

// escape keeps text from being read as Markdown, with no more backslashes than that takes.
func escape(text string, inLink bool) string {
	if !strings.ContainsAny(text, "\\*_`[]<&~") {
		return text
	}
	var out strings.Builder
	for i, r := range text {
		before, after := lastRune(text[:i]), firstRune(text[min(i+1, len(text)):])
		special := false
		switch r {
		case '`':
			special = true
		case '\\':
			special = !isWord(after) && after != ' '
		case '*':
			special = before != ' ' || after != ' '
		case '_':
			special = !isWord(before) || !isWord(after)
		case '[':
			special = inLink || after == '^'
		case ']':
			special = inLink || after == '(' || after == ':'
		case '<':
			special = unicode.IsLetter(after) || after == '/' || after == '!' || after == '?'
		case '&':
			special = after == '#' || unicode.IsLetter(after) && strings.Contains(text[i:min(i+10, len(text))], ";")
		case '~':
			special = after == '~'
		}
		if special {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

var blockStart = pattern(`^(#{1,6}( |$)|[>|]|[-+*]( |$)|[-=_ ]+$|\d{1,9}[.)]( |$))`)

// escapeStart keeps a paragraph from being read as another kind of block.
func escapeStart(text string) string {
	if text == "" || unicode.IsLetter(firstRune(text)) || !blockStart().MatchString(text) {
		return text
	}
	rest := strings.TrimLeft(text, "0123456789")
	return text[:len(text)-len(rest)] + `\` + rest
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
