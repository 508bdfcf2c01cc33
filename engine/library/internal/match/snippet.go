package match

import (
	"iter"
	"math/bits"
	"strings"
	"unicode/utf8"

	"forage/engine/words"
	"forage/providers/markdown"
)

// Snippet is the stretch of a text that best shows a query, as one line.
type Snippet struct {
	Text string
	// Offset is where its first match is in the whole text.
	Offset int
}

type match struct {
	markdown.Range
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
					start = min(start, earlier.Start)
					if earlier.Term != want {
						continue phrases
					}
				}
				if !yield(match{markdown.Range{Start: start, End: token.End}, i, whole}) {
					return
				}
			}
		}
	}
}

// Marks gives the parts of a plain line to highlight, in order and apart.
func (q Query) Marks(text string) (marks []markdown.Range) {
	for m := range q.matches(words.Of(text)) {
		for len(marks) > 0 && m.Start <= marks[len(marks)-1].End {
			last := marks[len(marks)-1]
			m.Start, m.End = min(m.Start, last.Start), max(m.End, last.End)
			marks = marks[:len(marks)-1]
		}
		marks = append(marks, m.Range)
	}
	return marks
}

// Snippet takes about size bytes of a masked text, from the first place where most terms stand together.
func (q Query) Snippet(text string, size int) Snippet {
	// Once there is a match, look only this far for a better one.
	const lookAhead = 64 << 10
	q = q.WithoutStopWords()
	var best Snippet
	var window []match
	bestScore := 0
	for m := range q.matches(words.Of(text)) {
		for len(window) > 0 && m.End-window[0].Start > size*2/3 {
			window = window[1:]
		}
		window = append(window, m)
		var begun, whole uint
		for _, m := range window {
			begun |= 1 << m.term
			if m.whole {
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

// excerpt is about size bytes of a masked text as one plain line, starting a little before offset.
func excerpt(text string, offset, size int) string {
	const lead, longestWord = 14, 1000 // a short lead, so that a narrow list still shows the match
	lineStart := strings.LastIndexByte(text[:offset], '\n') + 1
	before := markdown.Unmask(text[markdown.RuneStart(text, max(lineStart, offset-longestWord)):offset])
	start := max(len(before)-lead, 0)
	if start > 0 {
		start += strings.IndexByte(before[start:], ' ') + 1
		// A dotted name is shown whole.
		if name := strings.LastIndexByte(before[:start], ' ') + 1; start-name < 2*lead && before[start-1] < utf8.RuneSelf {
			start = name
		}
	}
	line, rest := before[markdown.RuneStart(before, start):], text[offset:]
	for len(line) < size && rest != "" {
		end := max(markdown.RuneStart(rest, size), min(len(rest), 1))
		line, rest = squeeze(line+markdown.Unmask(rest[:end])), rest[end:]
	}
	shown := line[:markdown.RuneStart(line, size)]
	isCut := len(shown) < len(line) || rest != ""
	shown = strings.TrimSpace(shown)
	if strings.TrimSpace(before[:start]) != "" {
		shown = "…" + shown
	}
	if isCut {
		shown += "…"
	}
	return shown
}

// squeeze makes each run of white space one space.
func squeeze(text string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(text+"."), " "), ".")
}
