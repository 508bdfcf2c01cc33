// Package match turns typed text into FTS5 expressions, and finds its words again for snippets and highlights.
// A query has no syntax that could be mistyped.
package match

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"forage/engine/words"
)

const (
	maxPhrases     = 32
	maxPhraseTerms = 64
)

// Index gives what is stored of a text: its terms in order, then the parts of its identifiers,
// which would otherwise break up phrases.
func Index(tokens iter.Seq[words.Token]) string {
	terms, parts := IndexApart(tokens)
	return terms + parts
}

// IndexApart is Index with the parts by themselves.
func IndexApart(tokens iter.Seq[words.Token]) (string, string) {
	var terms, parts strings.Builder
	for token := range tokens {
		out := &terms
		if token.Kind == words.Part {
			out = &parts
		}
		out.WriteString(token.Term)
		out.WriteByte(' ')
	}
	return terms.String(), parts.String()
}

// Query is what someone typed, as phrases that must each be found.
type Query []Phrase

// A Phrase is terms that must stand together: a word, os.wait, c++, a run of kanji, or words in quotes.
type Phrase struct {
	terms []string
	// tokens has the terms with the parts of identifiers.
	tokens []words.Token
	// prefix is the last word as typed, if it may be the start of a longer one.
	prefix string
	quoted bool
}

// Parse reads any text as a query. It is empty if the text holds only punctuation.
func Parse(typed string) (query Query) {
	add := func(text string, quoted bool) {
		phrase := Phrase{quoted: quoted}
		for token := range words.Of(text) {
			if len(phrase.terms) == maxPhraseTerms {
				break
			}
			phrase.tokens = append(phrase.tokens, token)
			if token.Kind == words.Part {
				continue
			}
			phrase.terms, phrase.prefix = append(phrase.terms, token.Term), ""
			if !quoted && (token.Kind == words.Word || token.Kind == words.Identifier) {
				phrase.prefix = words.Fold(text[token.Start:token.End])
			}
		}
		if len(phrase.terms) > 0 && len(query) < maxPhrases {
			query = append(query, phrase)
		}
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

// Expr is the FTS5 expression for the phrase.
func (p Phrase) Expr() string { return quote(p.terms...) }

func quote(terms ...string) string { return `"` + strings.Join(terms, " ") + `"` }

// AllExpr matches what has every phrase.
func (q Query) AllExpr() string { return q.join(" AND ", Phrase.Expr) }

// AnyExpr matches what has at least one phrase.
func (q Query) AnyExpr() string { return q.join(" OR ", Phrase.Expr) }

// PhraseExpr matches what has the whole query as it was typed.
func (q Query) PhraseExpr() string { return q.join(" + ", Phrase.Expr) }

// PrefixExpr is AllExpr, but a word of at least that many letters also matches those that it begins.
func (q Query) PrefixExpr(letters int) string {
	return q.join(" AND ", func(p Phrase) string {
		if utf8.RuneCountInString(p.prefix) < letters {
			return p.Expr()
		}
		last := len(p.terms) - 1
		begun := quote(append(p.terms[:last:last], p.prefix)...) + "*"
		if p.prefix == p.terms[last] {
			return begun
		}
		return "(" + p.Expr() + " OR " + begun + ")"
	})
}

func (q Query) join(operator string, expr func(Phrase) string) string {
	exprs := make([]string, len(q))
	for i, phrase := range q {
		exprs[i] = expr(phrase)
	}
	return strings.Join(exprs, operator)
}

// WithoutStopWords drops the words that a question is built from, unless it has no others.
func (q Query) WithoutStopWords() Query {
	rest := slices.DeleteFunc(slices.Clone(q), func(p Phrase) bool { return len(p.tokens) == 1 && p.tokens[0].Stop })
	if len(rest) == 0 {
		return q
	}
	return rest
}

// IsLiteral reports a query that means only what it spells: it has quotes, or nothing but names and operators.
func (q Query) IsLiteral() bool {
	return slices.ContainsFunc(q, func(p Phrase) bool { return p.quoted }) ||
		!slices.ContainsFunc(q.WithoutStopWords(), Phrase.isPlain)
}

// IsSentence reports a query that is put in plain words, not in keywords or with a name.
func (q Query) IsSentence() bool {
	return len(q.WithoutStopWords()) < len(q) && !slices.ContainsFunc(q, func(p Phrase) bool { return !p.isPlain() })
}

func (p Phrase) isPlain() bool {
	return !slices.ContainsFunc(p.tokens, func(token words.Token) bool { return token.Kind != words.Word })
}

// Pieces is what a partial match is scored by: each phrase, and each word or pair of characters in one.
func (q Query) Pieces() (pieces Query) {
	add := func(terms ...string) {
		if len(pieces) < maxPhrases &&
			!slices.ContainsFunc(pieces, func(p Phrase) bool { return slices.Equal(p.terms, terms) }) {
			pieces = append(pieces, Phrase{terms: terms})
		}
	}
	for _, phrase := range q.WithoutStopWords() {
		add(phrase.terms...)
		for i, token := range phrase.tokens {
			switch {
			case token.Kind == words.Character && i > 0 && phrase.tokens[i-1].Kind == words.Character:
				add(phrase.tokens[i-1].Term, token.Term)
			case token.Kind != words.Character && token.Kind != words.Operator && !token.Stop && len(token.Term) > 1:
				add(token.Term)
			}
		}
	}
	return pieces
}
