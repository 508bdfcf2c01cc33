package meaning

import (
	"context"
	"math"
	"runtime"
	"slices"

	"forage/engine/meaning/internal/matrix"
	"forage/engine/meaning/internal/wordpiece"
	"forage/engine/words"
)

// maxQuestionTokens bounds the work for a question that is a whole paragraph.
const maxQuestionTokens = 64

// Question is a text to find an answer to: first Skim every text, then Read the likeliest.
type Question struct {
	// Focus is the length of the mean of its token vectors, as a share of theirs. It is high if it is about one thing.
	Focus float32

	model  *Model
	mean   Vector
	tokens []askedToken
}

type askedToken struct {
	id wordpiece.Token
	// vector is at unit length.
	vector Vector
	// weight is its share of a token match.
	weight float32
	// isGrammar marks a stop word or a mark of punctuation.
	isGrammar bool
}

// Ask encodes a question.
func (m *Model) Ask(text string) *Question {
	ids := m.tokensOf(text)
	ids = ids[:min(len(ids), maxQuestionTokens)]
	q := &Question{model: m, tokens: make([]askedToken, len(ids))}
	var content []wordpiece.Token
	for word := range words.Of(text[:min(len(text), maxTextBytes)]) {
		if !word.Stop && word.Kind != words.Operator {
			content = m.vocabulary.Append(content, text[word.Start:word.End])
		}
	}
	m.encode(ids, func(states []Vector) {
		q.mean = meanOf(states)
		var along, lengths float32
		for i := range states {
			along, lengths = along+states[i].Dot(&q.mean), lengths+states[i].Length()
			states[i].ToUnit()
		}
		q.Focus = along / lengths
		for i, id := range ids {
			q.tokens[i] = askedToken{id: id, vector: states[i+1], isGrammar: !slices.Contains(content, id)}
		}
	})
	return q
}

// weigh makes a token count by how rare it is in English, times how rare it is in so many texts.
// holders counts the texts that have each token.
func (q *Question) weigh(holders []int, texts int) {
	var sum float32
	for i := range q.tokens {
		t := &q.tokens[i]
		t.weight = float32(rarityInEnglish(t.id) * math.Log(1+float64(texts+1)/float64(holders[t.id]+1)))
		sum += t.weight
	}
	for i := range q.tokens {
		q.tokens[i].weight /= sum
	}
}

// rarityInEnglish is the smooth inverse frequency, from near 0 to 1. After its single characters, the vocabulary is
// in order of frequency, which Zipf's law then gives.
func rarityInEnglish(id wordpiece.Token) float64 {
	const firstWord, ofCharacter, smoothing, harmonicSum = 1996, 0.02, 0.001, 10.8
	if id < firstWord {
		return ofCharacter
	}
	return smoothing / (smoothing + 1/(harmonicSum*float64(id-firstWord+1)))
}

// tokenMatch is the weighted mean of each of the question's tokens' best cosine.
func (q *Question) tokenMatch(best []float32) (match float32) {
	for i := range q.tokens {
		match += q.tokens[i].weight * best[i]
	}
	return match
}

// raise keeps the higher of each pair.
func raise(best, cosines []float32) {
	for i, cosine := range cosines {
		if cosine > best[i] {
			best[i] = cosine
		}
	}
}

// ReadingBudget is how many tokens Read gets through in about a third of a second on two cores.
// Without the kernels in assembly it is more time for fewer, since fewer still would seldom hold the answer.
func ReadingBudget() int {
	if matrix.IsTuned() {
		return 5000
	}
	return 1200
}

// Text is a few sentences, and the titles that give them context.
type Text struct {
	Titles    string
	Sentences []string
}

// Likeness is how near some tokens are to the question.
type Likeness struct {
	// Cosine is of the two means. TokenMatch is the weighted mean of each question token's highest cosine.
	Cosine, TokenMatch float32
	Tokens             int
}

// Reading is the likeness of a text as a whole, and of each of its sentences in it.
type Reading struct {
	Likeness
	Sentences []Likeness

	// best is each question token's highest cosine.
	best []float32
}

// Read encodes each text once, on every core.
func (q *Question) Read(ctx context.Context, texts []Text) ([]Reading, error) {
	readings := make([]Reading, len(texts))
	err := spread(ctx, len(texts), runtime.GOMAXPROCS(0), func(i int) { readings[i] = q.read(texts[i]) })
	return readings, err
}

func (q *Question) read(text Text) (r Reading) {
	ids := q.model.tokensOf(text.Titles)
	ends := []int{len(ids)}
	for _, sentence := range text.Sentences {
		ids = append(ids, q.model.tokensOf(sentence)...)
		ids = ids[:min(len(ids), maxTokens)]
		ends = append(ends, len(ids))
	}
	q.model.encode(ids, func(states []Vector) {
		mean, inner := meanOf(states), states[1:]
		_, r.best = q.compare(inner[:ends[0]])
		for i := range text.Sentences {
			likeness, best := q.compare(inner[ends[i]:ends[i+1]])
			r.Sentences = append(r.Sentences, likeness)
			raise(r.best, best)
		}
		r.Likeness = Likeness{mean.Dot(&q.mean), q.tokenMatch(r.best), len(ids)}
	})
	return r
}

func (q *Question) compare(states []Vector) (_ Likeness, best []float32) {
	best = make([]float32, len(q.tokens))
	for i := range states {
		length := states[i].Length()
		for j := range best {
			best[j] = max(best[j], states[i].Dot(&q.tokens[j].vector)/length)
		}
	}
	mean := meanOf(states)
	return Likeness{mean.Dot(&q.mean), q.tokenMatch(best), len(states)}, best
}

// WorstMatch is the cosine of the question's word that the texts have least like: "Slack", on a page about logging.
func (q *Question) WorstMatch(readings []Reading) float32 {
	best := make([]float32, len(q.tokens))
	for _, r := range readings {
		raise(best, r.best)
	}
	worst := float32(1)
	for i, t := range q.tokens {
		if !t.isGrammar {
			worst = min(worst, best[i])
		}
	}
	return worst
}
