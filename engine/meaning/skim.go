package meaning

import (
	"context"
	"runtime"

	"forage/engine/meaning/internal/wordpiece"
)

// skimBatch is how many texts or tokens make one job.
const skimBatch = 256

// Skim gives the TokenMatch and Tokens of count texts by the model's table of words alone, which takes no account of
// their context and is hundreds of times quicker than Read. It also learns which of the question's tokens are rare
// in them. text may be called from several goroutines.
func (q *Question) Skim(ctx context.Context, count int, text func(i int) string) ([]Likeness, error) {
	texts := make([][]wordpiece.Token, count)
	if err := inBatches(ctx, count, func(i int) { texts[i] = q.model.tokensOf(text(i)) }); err != nil {
		return nil, err
	}
	holders, lastHolder := make([]int, vocabularySize), make([]int, vocabularySize)
	for i, ids := range texts {
		for _, id := range ids {
			if lastHolder[id] != i+1 {
				holders[id], lastHolder[id] = holders[id]+1, i+1
			}
		}
	}
	q.weigh(holders, count)
	cosines, err := q.staticCosines(ctx, holders)
	if err != nil {
		return nil, err
	}
	skimmed := make([]Likeness, count)
	return skimmed, inBatches(ctx, count, func(i int) {
		var best [maxQuestionTokens]float32
		for _, id := range texts[i] {
			raise(best[:], cosines[id])
		}
		skimmed[i] = Likeness{TokenMatch: q.tokenMatch(best[:]), Tokens: len(texts[i])}
	})
}

// staticCosines compares each token that has holders, by its row in the table of words, with each of the question's.
func (q *Question) staticCosines(ctx context.Context, holders []int) ([][]float32, error) {
	// What all words have in common says nothing of any. A sample shows it well enough.
	const step = 32
	table := q.model.words[:]
	var common Vector
	for id := 0; id < len(table); id += step {
		row := table[id].Row()
		common.Add(&row, step/float32(len(table)))
	}
	cosines := make([][]float32, len(table))
	return cosines, inBatches(ctx, len(table), func(id int) {
		if holders[id] == 0 {
			return
		}
		row := table[id].Row()
		row.Add(&common, -1)
		row.ToUnit()
		cosines[id] = make([]float32, len(q.tokens))
		for i := range q.tokens {
			cosines[id][i] = row.Dot(&q.tokens[i].vector)
		}
	})
}

func inBatches(ctx context.Context, count int, job func(i int)) error {
	return spread(ctx, (count+skimBatch-1)/skimBatch, runtime.GOMAXPROCS(0), func(batch int) {
		for i := batch * skimBatch; i < min((batch+1)*skimBatch, count); i++ {
			job(i)
		}
	})
}
