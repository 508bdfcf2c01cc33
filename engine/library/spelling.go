package library

import (
	"slices"

	"forage/engine/library/internal/match"
	"forage/engine/words"
)

// More unknown words than this are another subject or language, not typos.
const maxMisspelled = 2

// collectRespelled replaces each word that no page has by its commonest neighbour, and searches again.
func (f *finder) collectRespelled(typed match.Query) {
	var wrong []words.Token
	for token := range words.Of(f.query.Text) {
		if token.Kind <= words.Identifier && !token.Stop &&
			f.number(`SELECT 1 FROM text_words WHERE text_words MATCH ? LIMIT 1`, `"`+token.Term+`"`) == 0 {
			wrong = append(wrong, token)
			if len(wrong) > maxMisspelled {
				return
			}
		}
	}
	for i, token := range wrong {
		const commonest = `SELECT term FROM text_terms WHERE term IN (SELECT value FROM json_each(?))
			ORDER BY doc DESC LIMIT 1`
		if !f.row([]any{&wrong[i].Term}, commonest, f.jsonOf(match.Neighbours(f.query.Text[token.Start:token.End]))) {
			return
		}
		typed = typed.Replace(token.Term, wrong[i].Term)
	}
	if len(wrong) == 0 {
		return
	}
	f.collectWhole(typed)
	if len(f.hits) == 0 {
		return
	}
	// The index has only stems, and words that the caller may not see, so the spelling comes from a hit.
	first, respelled := f.hits[0], f.query.Text
	text := f.quote(&first)
	text += "\n\n" + first.Heading + "\n\n" + first.Item.Title
	for _, token := range slices.Backward(wrong) {
		respelled = respelled[:token.Start] + match.SpellingIn(text, token.Term) + respelled[token.End:]
	}
	for i := range f.hits {
		f.hits[i].Respelled = respelled
	}
}
