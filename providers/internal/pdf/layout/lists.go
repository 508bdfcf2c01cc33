package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"forage/providers/internal/lazy"
	"forage/providers/internal/unread"
)

var pageList = lazy.Regexp(`^(\d+|[ivxlc]+|[A-Z]-\d+)([,–-] ?\d+)*,?$`)

// isEntry reports a title that leads to page numbers, by dots or by a link.
func (c *column) isEntry(l *line) bool {
	if len(l.spans) < 2 {
		return false
	}
	end := &l.spans[len(l.spans)-1]
	linked := func(s *Span) bool { return s.link != nil && IsPageLink(s.link.Target) }
	// Among entries with dots, a chapter's may have none.
	if !l.leader && (!linked(&l.spans[0]) && !linked(end) && (!c.hasLeaders || l.style&Bold == 0) ||
		end.X0-l.spans[len(l.spans)-2].X1 < end.Size ||
		end.X1 < c.right-2*end.Size) {
		return false
	}
	cells := chunksOf(l, nil)
	last := cells[len(cells)-1].text()
	return pageList().MatchString(last) && (len(cells) == 2 || len(cells) == 3 && !isNumeric(cells[1].text()))
}

const (
	// answerSigns open items as bullets do, but say something, and so are written.
	answerSigns = "□❑❏☐☑☒✓✔✗✘\ufffd"
	bullets     = "•◦▪▫■●○◆◇♦‣⁃∙·▶►▸▷➢➤➔❖" + answerSigns
)

func isBulletSign(text string) bool { return strings.Contains(bullets, text) }
func isListMarker(text string) bool { return isBullet(text) || enumerator().MatchString(text) }

func (b *block) isSiblingOf(other *block) bool {
	return b.kind == item && abs(b.indent-other.indent) < 1
}

var opposites = map[string]string{"●": "○", "○": "●", "■": "□"}

// keepChoices tells the items whose signs are those of a choice: some filled, and some hollow.
func keepChoices(blocks []*block) {
	for start, end := 0, 0; start < len(blocks); start = end {
		first := blocks[start]
		markers := []string{first.marker}
		for end++; end < len(blocks) && first.kind == item && blocks[end].isSiblingOf(first); end++ {
			if !slices.Contains(markers, blocks[end].marker) && isBullet(blocks[end].marker) {
				markers = append(markers, blocks[end].marker)
			}
		}
		for _, b := range blocks[start:end] {
			opposite := opposites[b.marker]
			b.isAnswer = b.marker != "" && strings.Contains(answerSigns, b.marker) ||
				opposite != "" && (slices.Contains(markers, opposite) || strings.Contains(b.text(), opposite))
		}
	}
}

func isDash(marker string) bool { return strings.Contains("-–—*∗", marker) }
func isBullet(marker string) bool {
	return marker != "" && (isBulletSign(marker) || isDash(marker))
}

var enumerator = lazy.Regexp(`^(\d{1,3}[.)]|[a-z][.)]|[ivx]{2,4}[.)]|\((\d{1,2}|[a-z]|[ivx]{2,4})\)|\[\d{1,3}\])$`)

// listMarker splits off the bullet or the number that opens a line, if one does.
func listMarker(l *line) (marker string, rest []Span) {
	word, first := l.firstWord(), l.spans[0]
	if sign := string(firstRune(first.Text)); isBulletSign(sign) && sign != first.Text && sign != unread.Unknown {
		first.Text, first.X0 = first.Text[len(sign):], first.X0+0.5*first.Size
		return sign, append([]Span{first}, l.spans[1:]...)
	}
	if isBulletSign(first.Text) && first.Text != unread.Unknown {
		word = word[:1]
	}
	if len(word) == len(l.spans) || len(word) > 3 || len(first.Text) > 5 {
		return "", nil
	}
	marker, rest = plainText(word), l.spans[len(word):]
	switch {
	case marker == "o" && first.Style&Mono != 0 && rest[0].Style&Mono == 0: // Word's second level
		return "◦", rest
	case first.Style&Mono != 0 && l.style&Mono == 0 && isDash(marker):
	case isBullet(marker), !unicode.IsLetter(lastRune(marker)) && enumerator().MatchString(marker):
		return marker, rest
	}
	return "", nil
}

// withoutLeaders takes out the dot leaders before a number.
func withoutLeaders(spans []Span) (kept []Span, found bool) {
	const leastDots = 5
	trim := func(text string) string { return strings.TrimRight(text, ".·…") }
	for i := 0; i < len(spans); i++ {
		word := spans[i]
		word.Text = trim(word.Text)
		dots, end := utf8.RuneCountInString(spans[i].Text[len(word.Text):]), i+1
		for ; end < len(spans) && trim(spans[end].Text) == ""; end++ {
			dots += utf8.RuneCountInString(spans[end].Text)
		}
		before, after, within := strings.Cut(word.Text, ".....")
		// A long title leaves room for only a few, before its page number.
		few := end-i > 2 && spans[end-1].Text != "·" && end == len(spans)-1 &&
			spans[end].X0-spans[end-1].X1 > 0.3*word.Size &&
			strings.Trim(spans[end].Text, "0123456789") == ""
		if dots < leastDots && !within && !few {
			if found {
				kept = append(kept, spans[i:end]...)
			}
			i = end - 1
			continue
		}
		if !found {
			kept, found = slices.Clone(spans[:i]), true
		}
		after = strings.TrimLeft(after, ".")
		if before != "" {
			word.Text, word.X1 = before, min(word.X1, word.X0+0.5*word.Size*float32(len(before)))
			kept = append(kept, word)
		}
		if after != "" {
			word.Text, word.X0, word.X1 = after, spans[i].X1-0.5*word.Size*float32(len(after)), spans[i].X1
			kept = append(kept, word)
		}
		i = end - 1
	}
	return kept, found
}
