// Package marker removes the private-use markers that Codex leaves in text, such as
// U+E200 cite U+E202 turn0search1 U+E201.
package marker

import (
	"regexp"
	"strings"
	"sync"
)

const (
	Open  = "\ue200"
	Close = "\ue201"
	Next  = "\ue202"
)

// maxHeldBytes bounds what a stream holds back, so that a stray Open cannot hide the rest of an answer.
const maxHeldBytes = 2048

// A whole marker, the start of one that never closes, or a stray character.
var pattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(Open + `\w*(?:` + Next + `[^` + Open + Close + `\n]*)?` + Close +
		`|` + Open + `\w*(?:` + Next + `\w*)+|[` + Open + Close + Next + `]`)
})

// Strip removes whole markers and stray marker characters.
func Strip(text string) string {
	if !strings.Contains(text, Open[:2]) {
		return text
	}
	return pattern().ReplaceAllString(text, "")
}

// Stream strips text that arrives in pieces.
type Stream struct{ pending string }

// Add returns what of the text so far is safe to show, holding back an unfinished marker.
func (s *Stream) Add(piece string) string {
	text := s.pending + piece
	s.pending = ""
	at := strings.LastIndex(text, Open)
	if at >= 0 && len(text)-at < maxHeldBytes && !strings.ContainsAny(text[at:], Close+"\n") {
		text, s.pending = text[:at], text[at:]
	}
	return Strip(text)
}
