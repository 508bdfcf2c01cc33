package match

import (
	"iter"
	"math/bits"
	"strings"
	"unicode/utf8"

	"forage/engine/internal/words"
)

// Snippet is the stretch of a text that best shows a query, as one line.
type Snippet struct {
	Text string
	// Offset is where its first match is in the whole text.
	Offset int
}

// Span is a range of bytes.
type Span struct{ Start, End int }

type match struct {
	Span
	term  int
	whole bool
}

// matches yields each place where a phrase stands.
func (q Query) matches(tokens iter.Seq[words.Token]) iter.Seq[match] {
	return func(yield func(match) bool) {
		var recent [maxPhraseTerms]words.Token
		seen := 0
		for token := range tokens {
			if token.Kind != words.Part {
				recent[seen%maxPhraseTerms] = token
				seen++
			}
		phrases:
			for i, phrase := range q {
				count, start := len(phrase.terms), token.Start
				whole := token.Term == phrase.terms[count-1]
				if count > seen || !whole && (phrase.prefix == "" || !strings.HasPrefix(token.Term, phrase.prefix)) {
					continue
				}
				for j, want := range phrase.terms[:count-1] {
					earlier := recent[(seen-count+j)%maxPhraseTerms]
					if start = min(start, earlier.Start); earlier.Term != want {
						continue phrases
					}
				}
				if !yield(match{Span{Start: start, End: token.End}, i, whole}) {
					return
				}
			}
		}
	}
}

// Marks gives the parts of a plain line to highlight, in order and apart.
func (q Query) Marks(text string) (marks []Span) {
	for m := range q.matches(words.Plain(text)) {
		for len(marks) > 0 && m.Start <= marks[len(marks)-1].End {
			last := marks[len(marks)-1]
			m.Span, marks = Span{Start: min(m.Start, last.Start), End: max(m.End, last.End)}, marks[:len(marks)-1]
		}
		marks = append(marks, m.Span)
	}
	return marks
}

// Snippet takes about size bytes from the first place where most terms stand together.
func (q Query) Snippet(text string, size int) Snippet {
	// Once there is something to show, a better place is not worth a long walk.
	const lookAhead = 64 << 10
	q = q.WithoutStopWords()
	var best Snippet
	var window []match
	bestScore := 0
	for m := range q.matches(words.Markdown(text)) {
		for len(window) > 0 && m.End-window[0].Start > size*2/3 {
			window = window[1:]
		}
		window = append(window, m)
		var begun, whole uint
		for _, m := range window {
			if begun |= 1 << m.term; m.whole {
				whole |= 1 << m.term
			}
		}
		if score := bits.OnesCount(begun) + bits.OnesCount(whole); score > bestScore {
			bestScore, best = score, Snippet{Offset: window[0].Start}
		}
		if bestScore == 2*len(q) || m.Start > best.Offset+lookAhead {
			break
		}
	}
	best.Text = excerpt(text, best.Offset, size)
	return best
}

// excerpt is about size bytes of Markdown as one plain line, starting a little before offset.
func excerpt(text string, offset, size int) string {
	const lead = 14 // short, so that a narrow list still shows the match
	lineStart := strings.LastIndexByte(text[:offset], '\n') + 1
	start := max(offset-lead, lineStart)
	if start > lineStart {
		start += strings.IndexByte(text[start:offset], ' ') + 1
		// A dotted name is shown whole.
		if name := strings.LastIndexAny(text[:start], " \n") + 1; start-name < 2*lead && text[start-1] < utf8.RuneSelf {
			start = name
		}
	}
	for start < offset && !utf8.RuneStart(text[start]) {
		start++
	}
	var out []byte
	i := start
	for i < len(text) && (len(out) < size || !utf8.RuneStart(text[i])) {
		skip := max(markupAt(text, i), blockMarkAt(text, i))
		switch c := text[i]; {
		case skip > 0, c == '`', c == '*' && isEmphasis(text, i), c == '[' && opensLink(text[i:]), c == '\\' && i+1 < len(text) && strings.IndexByte(`\*_[]#+-.!<>|`, text[i+1]) >= 0:
		case c != ' ' && c != '\n' && c != '\t':
			out = append(out, c)
		case len(out) > 0 && out[len(out)-1] != ' ':
			out = append(out, ' ')
		}
		i += max(skip, 1)
	}
	line := strings.TrimSpace(string(out))
	if start > lineStart {
		line = "…" + line
	}
	if i < len(text) {
		line += "…"
	}
	return line
}

// blockMarkAt is the length of the heading or quote mark that starts a line at i, or zero.
func blockMarkAt(text string, i int) int {
	if i > 0 && text[i-1] != '\n' {
		return 0
	}
	rest := strings.TrimLeft(text[i:], "#>")
	if !strings.HasPrefix(rest, " ") {
		return 0
	}
	return len(text) - i - len(rest)
}

func opensLink(text string) bool {
	end := strings.IndexByte(text[:min(len(text), 256)], ']')
	return end > 0 && words.LinkTarget(text[end:]) > 0
}

// markupAt is the length of the bold mark, line break or link target at i, or zero.
func markupAt(text string, i int) int {
	for _, mark := range []string{"**", "<br>"} {
		if strings.HasPrefix(text[i:], mark) {
			return len(mark)
		}
	}
	return words.LinkTarget(text[i:])
}

// isEmphasis reports a star at either end of *one word*.
func isEmphasis(text string, i int) bool {
	const inWord = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_\\"
	before, after := strings.TrimRight(text[:i], inWord), strings.TrimLeft(text[i+1:], inWord)
	return len(before) < i && strings.HasSuffix(before, "*") || len(after) < len(text)-i-1 && strings.HasPrefix(after, "*")
}
