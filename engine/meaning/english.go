package meaning

import (
	"unicode"

	"forage/engine/words"
)

const (
	// Of English prose, a third or more is stop words. Of other languages, of code and of logs, far less.
	minStopShare = 0.15
	// A text of fewer words, such as a question, is judged by its alphabet alone.
	minWordsToJudge = 40
	// A long text is judged by samples from all through it.
	samples, sampleBytes = 16, 1024
)

// IsReadable reports whether a text without markup is English enough for the model.
func IsReadable(text string) bool {
	var all, stops, foreign float64
	for start := 0; start < len(text); start += max(len(text)/samples, sampleBytes) {
		for token := range words.Of(text[start:min(start+sampleBytes, len(text))]) {
			switch first := []rune(token.Term)[0]; {
			case token.Kind == words.Part, !unicode.IsLetter(first):
				continue
			case token.Stop:
				stops++
			case !unicode.Is(unicode.Latin, first):
				foreign++
			}
			all++
		}
	}
	return foreign < all/4 && (all < minWordsToJudge || stops >= minStopShare*all)
}
