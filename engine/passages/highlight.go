package passages

import (
	"slices"

	"forage/engine/words"
	"forage/providers/markdown"
)

// Highlighter gives a function that finds a query's words in plain text, in any of their forms, in order.
// Stop words and synonyms are left out. The function is safe for concurrent use.
func Highlighter(query string) func(text string) []markdown.Range {
	q := newQuery(query)
	isOwnWord := func(term int) bool {
		c := q.concepts[q.terms[term].concept]
		return c.term == term && c.required
	}
	return func(text string) (spans []markdown.Range) {
		for token := range words.Of(text) {
			terms := q.byText[token.Term]
			inLast := len(spans) > 0 && token.Start < spans[len(spans)-1].End
			if !inLast && (slices.ContainsFunc(terms, isOwnWord) || token.Kind == words.Character && terms != nil) {
				spans = append(spans, markdown.Range{Start: token.Start, End: token.End})
			}
		}
		return spans
	}
}
