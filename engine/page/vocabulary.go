package page

import (
	_ "embed"
	"strings"
	"sync"

	"forage/engine/internal/words"
)

// fillers are what a question says around its subject. They count for little, and are never reported as missing.
const fillers = `actually also am any anything been being best but d didn doesn don else even ever get give go good got had happen has
have he her here his isn just know let like ll look m make may might much must need no not one our out please possible re really s say
see she some something still such t tell than them then these they thing those too try up us use ve very want way were whether while won work`

// synonyms has a line for each group of words that technical writing uses for one another. It is model-written.
//
//go:embed synonyms.txt
var synonyms string

var fillerTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for token := range words.Plain(fillers) {
		terms[token.Term] = true
	}
	return terms
})

func isFiller(term string) bool { return fillerTerms()[term] }

var synonymTerms = sync.OnceValue(func() map[string][]string {
	related := map[string][]string{}
	for group := range strings.Lines(synonyms) {
		for word := range words.Plain(group) {
			for other := range words.Plain(group) {
				related[word.Term] = append(related[word.Term], other.Term)
			}
		}
	}
	return related
})

func synonymsOf(term string) []string { return synonymTerms()[term] }
