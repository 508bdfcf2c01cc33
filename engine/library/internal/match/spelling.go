package match

import (
	"slices"
	"strings"

	"forage/engine/words"
)

const (
	// A shorter word is one typo away from too many others.
	minRespelled, maxRespelled = 4, 32
	// maxEnding is how much of an unfinished word may lie past its stem, as in "cancellati".
	maxEnding = 5
)

// Neighbours lists the terms of the words that are one typo away from a token: a letter lost,
// added or wrong, two letters swapped, or an ending left unfinished.
func Neighbours(token string) (terms []string) {
	word := words.Fold(token)
	if len(word) < minRespelled || len(word) > maxRespelled ||
		strings.ContainsFunc(word, func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }) {
		return nil
	}
	var spellings []string
	for i := range len(word) + 1 {
		before, after := word[:i], word[i:]
		for _, letter := range strings.Split("abcdefghijklmnopqrstuvwxyz_", "") {
			spellings = append(spellings, before+letter+after, before+letter+after[min(1, len(after)):])
		}
		if len(after) > 0 {
			spellings = append(spellings, before+after[1:])
		}
		if len(after) > 1 {
			spellings = append(spellings, before+after[1:2]+after[:1]+after[2:])
		}
		if len(before) > minRespelled && len(after) <= maxEnding {
			terms = append(terms, before)
		}
	}
	for token := range words.Of(strings.Join(spellings, " ")) {
		if token.Kind != words.Part {
			terms = append(terms, token.Term)
		}
	}
	return terms
}

// Replace gives the query with one term in place of another.
func (q Query) Replace(old, term string) (replaced Query) {
	for _, phrase := range q {
		terms := slices.Clone(phrase.terms)
		for i := range terms {
			if terms[i] == old {
				terms[i] = term
			}
		}
		replaced = append(replaced, Phrase{terms: terms, tokens: phrase.tokens})
	}
	return replaced
}

// SpellingIn is how a text writes a term, or the term itself if the text lacks it.
func SpellingIn(text, term string) string {
	for token := range words.Of(text) {
		if token.Term == term {
			return words.Fold(text[token.Start:token.End])
		}
	}
	return term
}
