package layout

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Gaps, in ems.
const (
	// wordGap is the smallest gap between two words.
	wordGap = 0.11
	// fragmentGap is wider than most spaces, and narrower than the gutter between columns.
	fragmentGap = 0.8
)

// line is spans on one baseline: at first a fragment with no wide gap, later a column's whole line.
// A table stands among the lines as one without spans.
type line struct {
	Box
	spans []Span
	// y and size are those of most of its text, and style holds the traits that nearly all of it has.
	y, size float32
	style   Style
	// letters counts its bytes, and monoLetters those that are monospaced.
	letters, monoLetters int
	// order is its place in the order of drawing.
	order int
	// leader says that a row of dots was taken out of it.
	leader bool
	// heading is the level that a bookmark or a tag gives it. wrapped says that it goes on from the line before.
	heading int
	wrapped bool
	table   *table
	// formula says that it is a displayed one, with its mark.
	formula bool
	// running says that it is part of a running head.
	running bool
}

func newLine(spans []Span, order int) *line {
	l := &line{spans: spans, order: order, Box: spans[0].Box()}
	var bold, italic, best int
	for i := range spans {
		s := &spans[i]
		l.X0, l.X1 = min(l.X0, s.X0), max(l.X1, s.X1)
		n := len(s.Text)
		l.letters += n
		if s.Style&Mono != 0 {
			l.monoLetters += n
		}
		if s.Style&Bold != 0 {
			bold += n
		}
		if s.Style&Italic != 0 {
			italic += n
		}
		// A vote for the commonest size, in one pass. Code within prose is often smaller, and counts for little.
		n *= 8
		if s.Style&Mono != 0 {
			n = 1
		}
		if abs(s.Size-l.size) < 0.1 && abs(s.Y-l.y) < 1 {
			best += n
		} else if n > best {
			l.y, l.size, best = s.Y, s.Size, n-best
		} else {
			best -= n
		}
	}
	if bold > 0 && 10*bold >= 9*(l.letters-l.monoLetters) && (l.monoLetters == 0 || spans[0].Style&Bold != 0) {
		l.style |= Bold
	}
	if 10*italic >= 8*l.letters {
		l.style |= Italic
	}
	if 10*l.monoLetters >= 9*l.letters {
		l.style |= Mono
	}
	l.Y0, l.Y1 = l.y-0.75*l.size, l.y+0.2*l.size
	return l
}

// SpacedFrom reports whether a space stands between a span and the one before.
func (s *Span) SpacedFrom(before *Span) bool {
	gap := s.X0 - before.X1
	if s.isBox() || before.isBox() {
		return true
	}
	if isIdeograph(firstRune(s.Text)) && isIdeograph(lastRune(before.Text)) {
		return gap > 0.45*s.Size || s.Spaced && gap > 0.2*s.Size
	}
	return gap > wordGap*max(s.Size, before.Size)*1.25 || s.Spaced && gap > 0.02*s.Size || gap < -s.Size
}

func (s *Span) isBox() bool { return s.Text == EmptyBox || s.Text == TickedBox }

func plainText(spans []Span) string {
	if len(spans) == 1 {
		return spans[0].Text
	}
	size := len(spans)
	for i := range spans {
		size += len(spans[i].Text)
	}
	var text strings.Builder
	text.Grow(size)
	for i := range spans {
		if i > 0 && spans[i].SpacedFrom(&spans[i-1]) {
			text.WriteByte(' ')
		}
		text.WriteString(spans[i].Text)
	}
	return text.String()
}

func (l *line) text() string { return plainText(l.spans) }

// firstWord is the spans before the first space.
func (l *line) firstWord() []Span {
	end := 1
	for end < len(l.spans) && !l.spans[end].SpacedFrom(&l.spans[end-1]) {
		end++
	}
	return l.spans[:end]
}

func (l *line) firstWordWidth() float32 {
	word := l.firstWord()
	if isIdeograph(firstRune(word[0].Text)) { // a line may end after any character, but not before a stop
		return 1.4 * l.size
	}
	return word[len(word)-1].X1 - word[0].X0
}

// runsOn reports a sentence of several words that goes on in the line below.
func runsOn(above, l *line) bool {
	return len(above.spans) > 3 && !above.endsSentence() && l.startsLower() && l.spans[0].Style&Mono == 0
}

// endsSentence looks past closing quotes, brackets and the marks of footnotes.
func (l *line) endsSentence() bool {
	for i := len(l.spans) - 1; i >= 0; i-- {
		if text := strings.TrimRight(l.spans[i].Text, `)]"'”’»）」』`); text != "" && !l.raised(&l.spans[i]) {
			// In code within prose, a stop is part of a name.
			return strings.ContainsRune(".!?:。！？：", lastRune(text)) && (l.spans[i].Style&Mono == 0 || l.style&Mono != 0)
		}
	}
	return false
}

func endsInColon(l *line) bool {
	return len(l.spans) > 0 && strings.ContainsRune(":：", lastRune(l.spans[len(l.spans)-1].Text))
}

func (l *line) startsLower() bool { return unicode.IsLower(firstRune(l.spans[0].Text)) }

func firstRune(s string) rune { r, _ := utf8.DecodeRuneInString(s); return r }
func lastRune(s string) rune  { r, _ := utf8.DecodeLastRuneInString(s); return r }

// isIdeograph reports a character of the scripts that are written without spaces, or their punctuation.
func isIdeograph(r rune) bool {
	return r >= 0x2e80 && r <= 0x9fff || r >= 0xf900 && r <= 0xfaff || r >= 0xfe30 && r <= 0xfe4f ||
		r >= 0xff00 && r <= 0xffef || r >= 0x20000 && r <= 0x3ffff
}

func isHangul(r rune) bool { return r >= 0xac00 && r <= 0xd7a3 }

// IsCJK reports a character of Chinese, Japanese or Korean.
func IsCJK(r rune) bool { return isIdeograph(r) || isHangul(r) }

func bounds(lines []*line) Box {
	box := lines[0].Box
	for _, l := range lines[1:] {
		box = box.Union(l.Box)
	}
	return box
}

// partition splits a list in two, keeping its order.
func partition[T any](items []T, test func(T) bool) (yes, no []T) {
	for _, item := range items {
		if test(item) {
			yes = append(yes, item)
		} else {
			no = append(no, item)
		}
	}
	return yes, no
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// commonest is the key with the greatest count; of equals, the least.
func commonest[K cmp.Ordered](counts map[K]int) (best K) {
	most := 0
	for key, n := range counts {
		if n > most || n == most && key < best {
			best, most = key, n
		}
	}
	return best
}

// withPrefix is the line with one more word before it.
func (l *line) withPrefix(text string, style Style) *line {
	word := Span{Text: text, X0: l.X0 - l.size, X1: l.X0 - l.size/3, Y: l.y, Size: l.size, Style: style}
	return newLine(append([]Span{word}, l.spans...), l.order)
}
