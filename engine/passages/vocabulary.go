package passages

import (
	_ "embed"
	"strings"
	"sync"

	"forage/engine/words"
)

// fillers are common words of questions. They count for little, and are never reported as missing.
const fillers = `actually also am any anything been being best but didn doesn don else even ever get give ` +
	`good got had happen has
have he her here his isn just know like may might much must need no not one our out please possible really say see she
some something still such tell than them then these they thing those too up us use very want way were whether won work`

// synonyms has a line for each group of words that technical writing uses for one another. It is model-written.
//
//go:embed synonyms.txt
var synonyms string

var fillerTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for token := range words.Of(fillers) {
		terms[token.Term] = true
	}
	return terms
})

func isFiller(term string) bool { return fillerTerms()[term] }

var synonymTerms = sync.OnceValue(func() map[string][]string {
	related := map[string][]string{}
	for group := range strings.Lines(synonyms) {
		for word := range words.Of(group) {
			for other := range words.Of(group) {
				related[word.Term] = append(related[word.Term], other.Term)
			}
		}
	}
	return related
})

// synonymsOf gives the terms that may stand for one.
// The stemmer leaves comparatives alone, so "oldest" gets those of "old".
func synonymsOf(term string) []string {
	known := synonymTerms()
	if known[term] != nil {
		return known[term]
	}
	for _, ending := range []string{"est", "er"} {
		base, ok := strings.CutSuffix(term, ending)
		if n := len(base); known[base] == nil && n > 2 && base[n-1] == base[n-2] {
			base = base[:n-1] // bigger
		}
		if ok && known[base] != nil && len(base) > 2 {
			return known[base]
		}
	}
	return nil
}

func termOf(word string) string {
	for token := range words.Of(word) {
		return token.Term
	}
	return ""
}
