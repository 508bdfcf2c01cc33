package words

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxTerms      = 32
	maxTermTokens = 64
)

// Query is what someone typed, as terms that must each be found.
type Query []term

// A term is tokens that must stand together: a word, c++, a run of kanji, or words in quotes.
type term struct {
	tokens []string
	// open says that the last token may be the start of a longer word.
	open bool
}

// Parse reads any text as a query. It is empty if the text holds only punctuation.
func Parse(typed string) Query {
	var query Query
	add := func(text string, quoted bool) {
		tokens := strings.Fields(Index(text))
		if len(tokens) == 0 || len(query) == maxTerms {
			return
		}
		tokens = tokens[:min(len(tokens), maxTermTokens)]
		kind, _ := classAt(tokens[len(tokens)-1], 0)
		query = append(query, term{tokens: tokens, open: !quoted && kind == letter})
	}
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(typed), `"`)
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			add(part, true)
			continue
		}
		for word := range strings.FieldsSeq(part) {
			add(word, false)
		}
	}
	return query
}

// All is the FTS5 expression for every term as a whole word.
func (q Query) All() string { return q.expression(" AND ", maxTokenBytes+1) }

// PrefixExpr is All, but a word of at least that many letters also matches those that it begins.
func (q Query) PrefixExpr(letters int) string { return q.expression(" AND ", letters) }

// Any is the FTS5 expression for at least one term.
func (q Query) Any() string { return q.expression(" OR ", maxTokenBytes+1) }

func (q Query) expression(operator string, prefixFrom int) string {
	phrases := make([]string, len(q))
	for i, t := range q {
		phrases[i] = `"` + strings.Join(t.tokens, " ") + `"`
		if t.open && utf8.RuneCountInString(t.tokens[len(t.tokens)-1]) >= prefixFrom {
			phrases[i] += "*"
		}
	}
	return strings.Join(phrases, operator)
}

var filler = strings.Fields("a about an and are as at be by can did do does for from how i in is it my of on or that the this to was we what when where which who why with")

// WithoutStopWords drops the words that a question is built from, which say nothing of its subject.
func (q Query) WithoutStopWords() Query {
	return slices.DeleteFunc(slices.Clone(q), func(t term) bool { return len(t.tokens) == 1 && slices.Contains(filler, t.tokens[0]) })
}
