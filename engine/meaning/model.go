package meaning

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"forage/engine/meaning/internal/matrix"
	"forage/engine/meaning/internal/wordpiece"
)

const (
	// Width is how many numbers a vector has.
	Width          = matrix.Width
	vocabularySize = 30_522
	// maxTokens is the most of a text that is read, as in the model's training. Two more open and close it.
	maxTokens = matrix.MaxRows - 2
	// maxTextBytes is more than maxTokens can stand for, but for a text that is mostly spaces.
	maxTextBytes = 16 * maxTokens
)

// Vector is what a token or a text means. The product of two of unit length is their cosine.
type Vector = matrix.Row

// Model is a BERT encoder. It is safe for concurrent use.
type Model struct {
	// layers comes first so that the weights lie on the bounds of cache lines.
	layers       [6]layer
	positions    [matrix.MaxRows]Vector
	firstSegment Vector
	norm         matrix.Norm
	words        [vocabularySize]matrix.Quantized
	vocabulary   *wordpiece.Vocabulary
}

type layer struct {
	query, key, value, mix    [1]matrix.Linear
	widen, narrow             [4]matrix.Linear
	attentionNorm, outputNorm matrix.Norm
}

// Embed gives each text's vector, at unit length, using up to cores at once.
func (m *Model) Embed(ctx context.Context, texts []string, cores int) ([]Vector, error) {
	vectors := make([]Vector, len(texts))
	err := spread(ctx, len(texts), cores, func(i int) {
		m.encode(m.tokensOf(texts[i]), func(states []Vector) { vectors[i] = meanOf(states) })
	})
	return vectors, err
}

func (m *Model) tokensOf(text string) []wordpiece.Token {
	tokens := m.vocabulary.Append(nil, text[:min(len(text), maxTextBytes)])
	return tokens[:min(len(tokens), maxTokens)]
}

// meanOf is at unit length.
func meanOf(rows []Vector) (mean Vector) {
	for i := range rows {
		mean.Add(&rows[i], 1)
	}
	mean.ToUnit()
	return mean
}

// spread does count jobs, in order, on up to cores at once. It stops between jobs when ctx ends.
func spread(ctx context.Context, count, cores int, job func(i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(max(cores, 1), count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				job(i)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

// encoder is the working space of one core, 2.5 MB.
type encoder struct {
	attention     matrix.Attention
	states        [matrix.MaxRows]Vector
	inputs, inner [matrix.MaxRows]matrix.Quantized
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// encode lends use a vector for the opening, each token, and the closing.
func (m *Model) encode(tokens []wordpiece.Token, use func(states []Vector)) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	states := e.states[:len(tokens)+2]
	states[0], states[len(states)-1] = m.words[wordpiece.Opening].Row(), m.words[wordpiece.Closing].Row()
	for i, token := range tokens {
		states[i+1] = m.words[token].Row()
	}
	for i := range states {
		states[i].Add(&m.positions[i], 1)
		states[i].Add(&m.firstSegment, 1)
		m.norm.Apply(&states[i])
	}
	for i := range m.layers {
		e.attend(&m.layers[i], states)
		e.feedForward(&m.layers[i], states)
	}
	use(states)
}

func (e *encoder) attend(l *layer, states []Vector) {
	a, count := &e.attention, len(states)
	inputs := quantize(e.inputs[:], states)
	project(a.Queries[:count], &l.query[0], inputs)
	project(a.Keys[:count], &l.key[0], inputs)
	project(a.Values[:count], &l.value[0], inputs)
	a.Apply(count)
	l.mix[0].AddTo(states, quantize(e.inner[:], a.Queries[:count]))
	for i := range states {
		l.attentionNorm.Apply(&states[i])
	}
}

// feedForward works through the wide inner layer a quarter at a time, which keeps it in the cache.
func (e *encoder) feedForward(l *layer, states []Vector) {
	inputs, quarter := quantize(e.inputs[:], states), e.attention.Queries[:len(states)]
	for part := range l.widen {
		project(quarter, &l.widen[part], inputs)
		for i := range quarter {
			quarter[i].GELU()
		}
		l.narrow[part].AddTo(states, quantize(e.inner[:], quarter))
	}
	for i := range states {
		l.outputNorm.Apply(&states[i])
	}
}

func project(out []Vector, l *matrix.Linear, in []matrix.Quantized) {
	clear(out)
	l.AddTo(out, in)
}

func quantize(space []matrix.Quantized, rows []Vector) []matrix.Quantized {
	for i := range rows {
		space[i].Set(&rows[i])
	}
	return space[:len(rows)]
}
