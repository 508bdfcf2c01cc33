package words

import (
	"iter"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// Snippet is the stretch of a text that best shows a query, as one line.
type Snippet struct {
	Text string
	// Offset is where its first match is in the whole text.
	Offset int
}

type match struct {
	Span
	term  int
	whole bool
}

// matches yields each place where a term stands, in the order that they end.
func (q Query) matches(text string) iter.Seq[match] {
	return func(yield func(match) bool) {
		var recent [maxTermTokens]Span
		var token, earlier []byte
		seen := 0
		for span := range spans(text) {
			recent[seen%maxTermTokens] = span
			seen++
			token = appendFolded(token[:0], text[span.Start:span.End])
		terms:
			for i, t := range q {
				count := len(t.tokens)
				last := t.tokens[count-1]
				whole := len(token) == len(last)
				if count > seen || len(token) < len(last) || !whole && !t.open || string(token[:len(last)]) != last {
					continue
				}
				for j, want := range t.tokens[:count-1] {
					at := recent[(seen-count+j)%maxTermTokens]
					if earlier = appendFolded(earlier[:0], text[at.Start:at.End]); string(earlier) != want {
						continue terms
					}
				}
				if !yield(match{Span{recent[(seen-count)%maxTermTokens].Start, span.End}, i, whole}) {
					return
				}
			}
		}
	}
}

// Marks gives the parts of a text to highlight, in order and apart.
func (q Query) Marks(text string) (marks []Span) {
	for m := range q.matches(text) {
		for len(marks) > 0 && m.Start <= marks[len(marks)-1].End {
			m.Start, marks = min(m.Start, marks[len(marks)-1].Start), marks[:len(marks)-1]
		}
		marks = append(marks, m.Span)
	}
	return marks
}

// Snippet takes about size bytes from the first place where most terms stand together.
func (q Query) Snippet(text string, size int) Snippet {
	// Once there is something to show, a better place is not worth a long walk.
	const patience = 64 << 10
	if telling := q.WithoutStopWords(); len(telling) > 0 {
		q = telling
	}
	var best Snippet
	var window []match
	bestScore := 0
	for m := range q.matches(text) {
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
		if bestScore == 2*len(q) || m.Start > best.Offset+patience {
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
	}
	for start < offset && !utf8.RuneStart(text[start]) {
		start++
	}
	var out []byte
	i := start
	for i < len(text) && (len(out) < size || !utf8.RuneStart(text[i])) {
		skip := max(markupAt(text, i), blockMarkAt(text, i))
		switch c := text[i]; {
		case skip > 0, c == '`', c == '[' && opensLink(text[i:]), c == '\\' && i+1 < len(text) && strings.IndexByte(`\*_[]#+-.!<>|`, text[i+1]) >= 0:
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
	return end > 0 && markupAt(text, end) > 0
}
