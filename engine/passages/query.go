package passages

import (
	"iter"
	"slices"
	"strings"

	"forage/engine/words"
)

type query struct {
	text string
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
	// weight is 1 for the word itself, and less for a synonym or another spelling.
	weight float64
}

// The weights of a query's concepts and terms, where a plain word has 1.
const (
	exactWeight    = 1.3
	operatorWeight = 2.5
	// partWeight is for the words inside an identifier, and pairWeight for two words in a row.
	partWeight, pairWeight = 0.25, 0.4
	fillerWeight           = 0.2
	synonymWeight          = 0.7
	// compoundWeight is for one word written as two, or two as one.
	compoundWeight = 0.95
)

// maxQueryTokens bounds the work for a query that is a whole paragraph.
const maxQueryTokens = 200

func newQuery(text string) *query {
	q := &query{text: text, byText: map[string][]int{}, byPair: map[[2]string]int{}}
	tokens := slices.Collect(words.Of(text))
	tokens = tokens[:min(len(tokens), maxQueryTokens)]
	onlyGrammar := !slices.ContainsFunc(tokens, func(t words.Token) bool { return !t.Stop && !isFiller(t.Term) })
	isCharacter := func(i int) bool { return i >= 0 && i < len(tokens) && tokens[i].Kind == words.Character }
	identifier, previous, previousConcept := -1, words.Token{}, -1
	for i, token := range tokens {
		before, written, after := text[:token.Start], text[token.Start:token.End], text[token.End:]
		if token.Kind != words.Part {
			q.phrase = append(q.phrase, token.Term)
		}
		// A stop word counts when it is written as code: COPY FROM, dict.get, any().
		isCode := onlyGrammar || len(written) > 1 && written == strings.ToUpper(written) ||
			strings.HasSuffix(before, ".") || strings.HasSuffix(before, "`") || strings.HasPrefix(after, "(")
		isContraction := len(written) <= 2 && i > 0 &&
			slices.Contains([]string{"'", "’"}, text[min(tokens[i-1].End, token.Start):token.Start])
		c := concept{written: written, weight: 1, required: true, partOf: -1}
		switch {
		case isContraction, token.Stop && !isCode, written == "=" && i > 0 && tokens[i-1].End == token.Start:
			continue
		case token.Kind == words.Identifier:
			c.weight, c.exact = exactWeight, true
			identifier = q.add(token.Term, c)
			q.addOtherCase(identifier, text, tokens[i+1:])
			continue // its parts follow, and make the pairs
		case token.Kind == words.Operator:
			c.weight, c.exact = operatorWeight, true
		case token.Kind == words.Part:
			c.weight, c.required, c.partOf = partWeight, false, identifier
		case isCharacter(i) && (isCharacter(i-1) || isCharacter(i+1)), isFiller(token.Term) && !isCode:
			c.weight, c.required = fillerWeight, false
		}
		added := q.add(token.Term, c)
		if c.required && token.Kind == words.Word {
			q.addVariants(added, written)
		}
		switch {
		case isCharacter(i) && isCharacter(i-1): // a script written without spaces is matched by pairs of characters
			q.addPair(previous.Term, token.Term,
				concept{written: text[previous.Start:token.End], weight: 1, required: true, partOf: -1})
		case previousConcept >= 0:
			q.addPair(previous.Term, token.Term, concept{weight: pairWeight, partOf: -1})
			if previous.End+1 == token.Start && previous.Kind == words.Word && token.Kind == words.Word {
				compound := termOf(text[previous.Start:previous.End] + written)
				q.addVariant(compound, previousConcept, compoundWeight)
				q.addVariant(compound, added, compoundWeight)
			}
		}
		previous, previousConcept = token, added
	}
	return q
}

// add gives the index of the concept for a token. A repeat keeps the weightier of its uses.
func (q *query) add(text string, c concept) int {
	for _, i := range q.byText[text] {
		if known := &q.concepts[q.terms[i].concept]; known.term == i {
			c.term = i
			if c.weight > known.weight {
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

// addVariants lets a word be matched by its synonyms, and by the two words that it may be made of, as in "time zone".
func (q *query) addVariants(concept int, word string) {
	for _, synonym := range synonymsOf(q.terms[q.concepts[concept].term].text) {
		q.addVariant(synonym, concept, synonymWeight)
	}
	const shortest, longest = 3, 20
	for at := shortest; at <= len(word)-shortest && len(word) <= longest; at++ {
		halves := [2]string{termOf(word[:at]), termOf(word[at:])}
		if _, known := q.byPair[halves]; !known {
			q.byPair[halves], q.terms = len(q.terms), append(q.terms, term{concept: concept, weight: compoundWeight})
			for _, half := range halves {
				q.byText[half] = append([]int{}, q.byText[half]...) // not nil, so that count looks for the pair
			}
		}
	}
}

// addOtherCase lets snake_case match camelCase, and the reverse. The identifier's parts are the first of rest.
func (q *query) addOtherCase(concept int, text string, rest []words.Token) {
	var parts []string
	for ; len(rest) > 0 && rest[0].Kind == words.Part; rest = rest[1:] {
		parts = append(parts, text[rest[0].Start:rest[0].End])
	}
	if len(parts) > 1 {
		q.addVariant(termOf(strings.Join(parts, "")), concept, compoundWeight)
		q.addVariant(termOf(strings.Join(parts, "_")), concept, compoundWeight)
	}
}

func (q *query) addVariant(text string, concept int, weight float64) {
	if !slices.ContainsFunc(q.byText[text], func(i int) bool { return q.terms[i].concept == concept }) {
		q.addTerm(term{text, concept, weight})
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
	t, folded := q.count(words.Of(name)), strings.ToLower(name)
	for _, c := range q.concepts {
		if text := q.terms[c.term].text; c.required && !c.exact && len(text) >= shortest && strings.Contains(folded, text) &&
			!slices.ContainsFunc(t.found, func(o occurrence) bool { return o.term == c.term }) {
			t.add(c.term, insideNameCount)
		}
	}
	return t
}
