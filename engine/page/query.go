package page

import (
	"iter"
	"slices"
	"strings"

	"forage/engine/internal/words"
)

// query is what to look for.
type query struct {
	// concepts are the things asked about. Each is matched by the best of its terms.
	concepts []concept
	terms    []term
	// byText finds the terms that are one token, and byPair those that are two in a row.
	byText map[string][]int
	byPair map[[2]string]int
	// phrase is every token in order, to be found as it stands.
	phrase []string
}

type concept struct {
	// written is the word as the query has it.
	written string
	weight  float64
	// required marks a word whose absence makes a passage a poorer answer. The rest only add to a score.
	required bool
	// exact marks an identifier or an operator.
	exact bool
	// partOf is the identifier that this word is part of, or -1.
	partOf int
	// term is the word itself, among the terms.
	term int
}

type term struct {
	text    string
	concept int
	// weight is 1 for the word itself, and less for a synonym.
	weight float64
}

// maxQueryTokens bounds the work for a query that is a whole paragraph.
const maxQueryTokens = 200

func newQuery(text string) *query {
	q := &query{byText: map[string][]int{}, byPair: map[[2]string]int{}}
	tokens := slices.Collect(words.Plain(text))
	tokens = tokens[:min(len(tokens), maxQueryTokens)]
	onlyGrammar := !slices.ContainsFunc(tokens, func(t words.Token) bool { return !t.Stop && !isFiller(t.Term) })
	isCharacter := func(i int) bool { return i >= 0 && i < len(tokens) && tokens[i].Kind == words.Character }
	identifier, previous := -1, ""
	for i, token := range tokens {
		written := text[token.Start:token.End]
		if token.Kind != words.Part {
			q.phrase = append(q.phrase, token.Term)
		}
		// In capitals, a word of grammar is a keyword, as in COPY FROM.
		keyword := onlyGrammar || len(written) > 1 && written == strings.ToUpper(written)
		switch {
		case token.Stop && !keyword:
			continue
		case token.Kind == words.Identifier:
			identifier = q.add(token.Term, concept{written: written, weight: exactWeight, required: true, exact: true, partOf: -1})
		case token.Kind == words.Operator:
			q.add(token.Term, concept{written: written, weight: operatorWeight, required: true, exact: true, partOf: -1})
		case token.Kind == words.Part:
			q.add(token.Term, concept{written: written, weight: partWeight, partOf: identifier})
		case token.Kind == words.Character && (isCharacter(i-1) || isCharacter(i+1)), isFiller(token.Term) && !keyword:
			q.add(token.Term, concept{written: written, weight: fillerWeight, partOf: -1})
		default:
			q.addSynonyms(q.add(token.Term, concept{written: written, weight: 1, required: true, partOf: -1}))
		}
		if token.Kind == words.Identifier {
			continue // its parts follow, and make the pairs
		}
		// A script written without spaces is matched by pairs of characters.
		if isCharacter(i) && isCharacter(i-1) {
			q.addPair(previous, token.Term, concept{written: text[tokens[i-1].Start:token.End], weight: 1, required: true, partOf: -1})
		} else if previous != "" {
			q.addPair(previous, token.Term, concept{weight: pairWeight, partOf: -1})
		}
		previous = token.Term
	}
	return q
}

// add gives the index of the concept for a token. A repeat keeps the weightier of its uses.
func (q *query) add(text string, c concept) int {
	for _, i := range q.byText[text] {
		if known := &q.concepts[q.terms[i].concept]; known.term == i {
			if c.term = i; c.weight > known.weight {
				*known = c
			}
			return q.terms[i].concept
		}
	}
	c.term = q.addTerm(term{text, len(q.concepts), 1})
	q.concepts = append(q.concepts, c)
	return len(q.concepts) - 1
}

func (q *query) addTerm(t term) int {
	q.byText[t.text] = append(q.byText[t.text], len(q.terms))
	q.terms = append(q.terms, t)
	return len(q.terms) - 1
}

func (q *query) addPair(first, second string, c concept) {
	if _, known := q.byPair[[2]string{first, second}]; !known {
		c.term, q.byPair[[2]string{first, second}] = len(q.terms), len(q.terms)
		q.terms, q.concepts = append(q.terms, term{concept: len(q.concepts), weight: 1}), append(q.concepts, c)
	}
}

func (q *query) addSynonyms(concept int) {
	for _, synonym := range synonymsOf(q.terms[q.concepts[concept].term].text) {
		if !slices.ContainsFunc(q.byText[synonym], func(i int) bool { return q.terms[i].concept == concept }) {
			q.addTerm(term{synonym, concept, synonymWeight})
		}
	}
}

// occurrence is how much of one term a text has.
type occurrence struct {
	term  int
	count float64
}

// tally is what a text holds of a query.
type tally struct {
	found []occurrence
	// length counts its words.
	length    int
	hasPhrase bool
}

func (t *tally) add(term int, count float64) {
	for i := range t.found {
		if t.found[i].term == term {
			t.found[i].count += count
			return
		}
	}
	t.found = append(t.found, occurrence{term, count})
}

func (q *query) count(tokens iter.Seq[words.Token]) (t tally) {
	previous, matched := "", 0
	for token := range tokens {
		if token.Kind != words.Part && len(q.phrase) > 1 && !t.hasPhrase {
			if token.Term != q.phrase[matched] {
				matched = 0
			}
			if token.Term == q.phrase[matched] {
				matched++
			}
			t.hasPhrase = matched == len(q.phrase)
		}
		terms := q.byText[token.Term]
		for _, term := range terms {
			t.add(term, 1)
		}
		if token.Kind != words.Part && token.Kind != words.Operator {
			t.length++
		}
		switch {
		case token.Kind == words.Identifier, terms == nil && token.Stop:
		case terms == nil:
			previous = ""
		default:
			if pair, ok := q.byPair[[2]string{previous, token.Term}]; ok {
				t.add(pair, 1)
			}
			previous = token.Term
		}
	}
	return t
}

// countName is count for a title, where a word is also found inside a longer name, as "prefix" is in "removeprefix".
func (q *query) countName(name string) tally {
	const shortest = 4
	t, folded := q.count(words.Plain(name)), strings.ToLower(name)
	for _, c := range q.concepts {
		if text := q.terms[c.term].text; c.required && !c.exact && len(text) >= shortest && strings.Contains(folded, text) &&
			!slices.ContainsFunc(t.found, func(o occurrence) bool { return o.term == c.term }) {
			t.add(c.term, insideNameCount)
		}
	}
	return t
}
